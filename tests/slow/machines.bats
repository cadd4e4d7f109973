# SPDX-License-Identifier: GPL-2.0-only
# Tests of each kind of machine (--on), with kernels that srv6bench builds from source.
# shellcheck disable=SC2154,SC2016 # run sets stderr; an inner shell expands its own variables

load ../helpers

@test "7.3 runs under count, emulated and uml" {
	for machine in count emulated uml; do
		run -0 --separate-stderr srv6bench run fib4 fib6 encap l2encap --kernel 7.3 --on $machine --samples 900 --json
		holds '(.environment.kernel | startswith("7.3")) and (.results | length == 4 and all(.p50 > 0))'
		holds '.results[2:] | map(.forwarded) == [900, 900]'
	done
	holds '.environment | .clock == "tsc" and .clock_khz > 100000 and .cpu >= 0'
}

# vulnerabilities MODEL OPTION...: prints the CPU vulnerabilities that a guest reports on that CPU
# model. itlb_multihit is left out, since it describes how KVM would protect this kernel from its
# own guests, and a small kernel has no KVM.
vulnerabilities() {
	mkdir -p bin
	printf '#!/bin/sh\nexec %s -cpu %s "$@"\n' "$(command -v qemu-system-x86_64)" "$1" >bin/qemu-system-x86_64
	chmod +x bin/*
	PATH=$PWD/bin:$PATH srv6bench lab --on emulated "${@:2}" -- sh -c 'cd /sys/devices/system/cpu/vulnerabilities; grep . * | grep -v ^itlb_multihit' </dev/null
}

@test "a small kernel mitigates what a stock one does" {
	for series in 6.1 6.12; do
		for model in qemu64 EPYC-Rome EPYC-Milan Skylake-Server; do
			vulnerabilities $model --kernel $series >stock.txt
			vulnerabilities $model --kernel $series --config small >small.txt
			grep '^spectre_v2:Mitigation' small.txt
			diff stock.txt small.txt
		done
		srv6bench run encap --kernel $series --config small --on emulated --samples 300
	done
}

@test "UML runs where /dev/shm is small or noexec, and says so if there is no room anywhere" {
	local options
	srv6bench lab --prepare --on uml --kernel 7.3 >/dev/null
	for options in size=64m noexec; do
		run -0 --separate-stderr env -u TMPDIR unshare -rm sh -ec "mount -t tmpfs -o $options none /dev/shm
			exec srv6bench run fib6:routes=200000 --on uml --kernel 7.3 --samples 300 --json"
		holds '.results[0].routes == 200000'
	done
	fails 2 'set TMPDIR' env TMPDIR=/dev/shm unshare -rm sh -ec '
		program=$(command -v srv6bench) cache=${XDG_CACHE_HOME:-$HOME/.cache}/srv6bench
		mount --bind -o ro "$cache" "$cache"
		mount -t tmpfs -o size=64m none /dev/shm
		for dir in /tmp /var/tmp; do mount --bind -o ro $dir $dir; done
		exec "$program" run encap --on uml --kernel 7.3'
}

@test "on PREEMPT_RT, another CPU allocates the packets without a warning" {
	local rt=EXPERT=y,PREEMPT_RT=y,DEBUG_KERNEL=y,DEBUG_ATOMIC_SLEEP=y
	run -0 --separate-stderr srv6bench run encap:free_cpu=other --on emulated --config-add $rt --samples 300 --json
	holds '(.environment.kernel_build | contains("PREEMPT_RT")) and .results[0].forwarded == 300'
}

@test "a configuration that cannot run in the lab is refused before it is built" {
	fails 2 'cannot run in the lab without CONFIG_VIRTIO_CONSOLE' srv6bench lab --prepare --on emulated --config-add VIRTIO_CONSOLE=n
	[[ $stderr != *'files compiled'* ]]
}

@test "a KASAN kernel, whose quarantine holds freed memory, shows a leak only where there is one" {
	local -a kernel=(--on uml --config-add KASAN=y --base-patch "$PATCHES/trouble.patch")
	srv6bench check leak "${kernel[@]}"
	run -3 srv6bench check leak "${kernel[@]}" --append ipv6.trouble=4
	[[ $output == *'allocated in make_trouble'* ]]
}
