# SPDX-License-Identifier: GPL-2.0-only
# Tests of --on kvm with the real kvm_amd module, which runs inside a guest because QEMU emulates
# AMD's virtualisation. Timings mean nothing there, so the tests assert only what is counted.
# shellcheck disable=SC2154,SC2016 # run sets stderr; the guest's shell expands its own variables

load ../helpers

setup_file() {
	srv6bench lab --prepare --on count --config small >/dev/null
}

# with_kvm MACHINE: runs the script from stdin in a guest of that kind, with kvm_amd loaded and our
# cache available.
with_kvm() {
	srv6bench lab --on "$1" --cpu-model EPYC -- env -u SRV6BENCH_MODULE "XDG_CACHE_HOME=${XDG_CACHE_HOME:-$HOME/.cache}" \
		bash -ec "modprobe kvm_amd; sysctl -qw vm.overcommit_memory=1; $(cat)" </dev/null
}

@test "KVM is the default of run and check, and a warning about the CPU does not stop the boot" {
	run -0 --separate-stderr with_kvm count <<-'END'
		srv6bench run encap --config small --samples 600 --json
		srv6bench check tunsrc dst-cache --config small --append noxsave --json
	END
	holds 'map(.environment.machine) == ["kvm", "kvm"]'
	holds '.[0].results[0] | .unit == "cycles" and .forwarded == 600 and .p50 > 0'
	holds '.[1].checks | length == 2 and all(.status == "pass")'
	[[ $stderr != *WARNING* || $stderr == *'during its boot, and went on'* ]]
}

@test "ab under KVM takes turns, and traces the same kernels on an emulated CPU" {
	run --separate-stderr with_kvm count <<-'END'
		srv6bench ab encap:cloned=on --config small --append noxsave --append 'noxsave init_on_alloc=0' \
			--runs 2 --samples 600 --timeout 600 --json
	END
	holds '.before.environment.machine == "kvm" and .comparisons[0].method == "paired"'
	holds '.causes[0] | .change < 0 and (.functions[0].function | startswith("memset"))'
	[[ $(srv6bench show - <<<"$output") == *'Traced on an emulated CPU, encap:cloned=on goes from'* ]]
}

# Only an emulated guest has two CPUs. In such a guest, KVM's timer interrupts arrive faster than
# they can be handled, unless the inner QEMU delivers them itself (kernel-irqchip=off).
@test "KVM's vCPU is pinned to the timed CPU, and QEMU's other threads to the other" {
	mkdir bin
	printf '#!/bin/sh\nexec %s "$@" -machine kernel-irqchip=off -cpu qemu64,-kvmclock\n' \
		"$(command -v qemu-system-x86_64)" >bin/qemu-system-x86_64
	chmod +x bin/*
	run -0 --separate-stderr with_kvm emulated <<-'END'
		PATH=$PWD/bin:$PATH srv6bench run encap --config small --samples 300 --timeout 600 --json --setup 'sleep 5' &
		threads() { cat /proc/"$(pgrep -P $! qemu)"/task/*/status 2>/dev/null | grep -E '^(Name|Cpus_allowed_list)' | cut -f 2 | paste -d = - -; }
		until threads >/run/threads && grep -qx 'CPU 0/KVM=1' /run/threads && ! grep -q '=0-1' /run/threads; do
			kill -0 $!
			sleep 1
		done
		wait $!
		cat /run/threads >&2
	END
	holds '.environment | .machine == "kvm" and .cpu == 1'
	[[ $(grep '=1$' <<<"$stderr") == 'CPU 0/KVM=1' && $stderr == *=0* ]]
}
