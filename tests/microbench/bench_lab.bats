# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2016,SC2154 # the guest's shell expands its own variables; run sets stderr

load ../helpers

@test "a guest hands back stdout, stderr and the status, and takes stdin" {
	run -7 --separate-stderr guest sh -c 'cat; echo err >&2; exit 7' <<<'in'
	[[ $output == in && $stderr == err ]]
	head -c 300000 /dev/urandom >noise
	guest cat <noise >echoed
	cmp noise echoed
	run -0 guest printf '%s|' 'a b' '$HOME' '"' ''
	[[ $output == 'a b|$HOME|"||' ]]
	run -127 guest no-such-program
}

@test "a guest starts here, cannot write here, and has no network" {
	mkdir 'a "b"'
	cd 'a "b"'
	echo hello >file
	run -0 srv6bench lab --kernel 6.1 --append srv6test=1 -- sh -c \
		'cat file; ! touch new 2>/dev/null && touch /run/new && ls /sys/class/net; uname -r; cat /proc/cmdline'
	[[ ${lines[0]} == hello && ${lines[1]} == lo && ${lines[2]} == 6.1.* && ${lines[3]} == *srv6test=1 ]]
	[[ ! -e new ]]
}

@test "a guest that panics is an error that shows its console, but not its boot" {
	fails 2 'Kernel panic' srv6bench lab --append loglevel=8 -- sh -c 'echo c >/proc/sysrq-trigger'
	[[ $stderr == *sysrq_handle_crash*'source lines need debug information'* && $stderr != *'Run /init'* ]]
}

@test "a guest is resumed where it need not be an independent boot, and boots if its saved state is bad" {
	local -a boot=(srv6bench lab --on emulated --append "srv6test=$SRANDOM" -- sh -c 'dmesg | head -n 300 | cksum; date +%s; cat file')
	local first entry
	echo old >file
	run -0 "${boot[@]}"
	first=${lines[0]}
	echo new >file
	run -0 "${boot[@]}"
	[[ ${lines[0]} == "$first" && ${lines[2]} == new ]]
	((EPOCHSECONDS - lines[1] < 10))

	# Truncate the saved guest and update its manifest to match, so that only QEMU can notice
	# the damage.
	entry=$(grep -rlaF --include=image "${boot[5]}" "${XDG_CACHE_HOME:-$HOME/.cache}/srv6bench/guests")
	truncate -s 1M "$entry"
	(cd "${entry%/*}" && cksum ./image | sed 's/ /:/' >.manifest)
	run -0 "${boot[@]}"
	[[ ${lines[0]} != "$first" && $(stat -c %s "$entry") -gt 10000000 ]]
}

@test "a guest that hangs is an error" {
	fails 2 hangs srv6bench lab --timeout 3 --append 'rdinit=/none rootdelay=600' -- true
}

@test "a kernel that cannot be had is refused" {
	mkdir empty
	fails 1 "no kernel '3.99'" srv6bench lab --kernel 3.99 -- true
	fails 1 'no directory' srv6bench lab --kernel ./missing -- true
	fails 1 empty srv6bench lab --kernel ./empty -- true
}

@test "a script's failure is seen though the caller ignores SIGCHLD" {
	fails 1 "no directory" env --ignore-signal=CHLD srv6bench lab --prepare --kernel ./missing
}

@test "killing srv6bench ends its guest" {
	srv6bench lab -- sleep 600 3>&- &
	local pid=$! qemu
	eventually pgrep -P $pid qemu >found
	qemu=$(<found)
	kill -KILL $pid
	gone() { [[ $(ps -o state= -p "$qemu") != [RSD] ]]; }
	eventually gone
}

# bats test_tags=slow
@test "make kmod builds the module for a given kernel" {
	make -s -C "$TESTS/.." kmod O="$PWD/out" KDIR="$(srv6bench lab --prepare --kernel 6.1 --json | jq -r .build)"
	[[ $(modinfo -F vermagic out/srv6bench.ko) == 6.1.* ]]
}
