# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2016 # the guest's shell expands its own variables

load ../helpers

@test "a guest hands back stdout, stderr and the status, and takes stdin" {
	run -7 --separate-stderr guest sh -c 'cat; echo err >&2; exit 7' <<<'in'
	# shellcheck disable=SC2154 # set by run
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

@test "a guest that panics is an error that shows its console" {
	fails 2 'Kernel panic' srv6bench lab -- sh -c 'echo c >/proc/sysrq-trigger'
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

@test "killing srv6bench ends its guest" {
	srv6bench lab -- sleep 600 3>&- &
	local pid=$! qemu
	eventually pgrep -P $pid qemu >found
	qemu=$(<found)
	kill -KILL $pid
	gone() { [[ $(ps -o state= -p "$qemu") != [RSD] ]]; }
	eventually gone
}

@test "make kmod builds the module for a given kernel" {
	make -s -C "$TESTS/.." kmod O="$PWD/out" KDIR="$(srv6bench lab --prepare --kernel 6.1 --json | jq -r .build)"
	[[ $(modinfo -F vermagic out/srv6bench.ko) == 6.1.* ]]
}
