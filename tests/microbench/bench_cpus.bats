# SPDX-License-Identifier: GPL-2.0-only
# Tests of which CPUs a measurement runs on. unit/cpus.c tests the choice on other CPU topologies.
# shellcheck disable=SC2154,SC2016 # run sets stderr; the guest's shell expands its own variables

load ../helpers

# list_threads PID: prints NAME=CPUS for each thread of the QEMU that is a child of PID.
list_threads() {
	local qemu
	qemu=$(pgrep -P "$1" qemu) || return
	awk '/^Name/ { sub(/^Name:\t/, ""); name = $0 } /^Cpus_allowed_list/ { print name "=" $2 }' /proc/"$qemu"/task/*/status
}

# watch_pinning THREAD COMMAND...: runs the command. Once QEMU has a thread named THREAD and all its
# threads are pinned, their list is saved in ./threads.
watch_pinning() {
	"${@:2}" >result.json 3>&- &
	is_pinned() { list_threads "$1" >threads && ! grep -q '=.*[-,]' threads && grep -q "^$2=" threads; }
	eventually is_pinned $! "$1"
	wait $!
}

@test "run gives its guest one vCPU, pinned, and records the CPU" {
	watch_pinning 'ALL CPUs/TCG' srv6bench run encap --on emulated --samples 20000 --json
	holds '.environment | .cpus == 1 and (.cpu_kind | IN("uniform", "performance")) and (.boot_parameters | contains("noreplace-smp"))' result.json
	[[ $(grep "=$(jq .environment.cpu result.json)\$" threads | cut -d= -f1) == 'ALL CPUs/TCG' ]]
}

@test "throughput pins the forwarder's vCPU and the sender's to two CPUs" {
	watch_pinning 'CPU 1/TCG' srv6bench throughput forward6 --on emulated --duration 0.3 --json
	holds '.environment | .cpus == 2 and .cpu != .second_cpu' result.json
	[[ $(grep "=$(jq .environment.cpu result.json)\$" threads | cut -d= -f1) == 'CPU 1/TCG' ]]
	grep -x "CPU 0/TCG=$(jq .environment.second_cpu result.json)" threads
}

@test "two emulated CPUs that run at once boot one by one, and survive patches to the code that they run" {
	run -0 --separate-stderr srv6bench throughput forward6 --on emulated --duration 0.3 --setup '
		dmesg | grep "smp: Brought up" >&2
		echo "online: $(cat /sys/devices/system/cpu/online)" >&2
		mount -t tracefs tracefs /sys/kernel/tracing && cd /sys/kernel/tracing && echo 0 >tracing_on || exit
		taskset -c 1 sh -c "while :; do : >/dev/null; done" &
		taskset -pc 0 $$ >/dev/null
		for state in $(yes "1 0" | head -n 40); do echo $state >events/kmem/enable || exit; done
		kill $!
		echo "traps: $(dmesg | grep -c "stale breakpoint")" >&2'
	[[ $stderr == *'Brought up 1 node, 1 CPU'*'online: 0-1'* ]]
	# QEMU 7.2 runs a few stale breakpoints (see kmod/emulator.c). If the module did not discard
	# the stale translation, there would be thousands of traps.
	[[ $stderr =~ traps:\ ([0-9]+) ]]
	((BASH_REMATCH[1] < 100))
}

@test "on the host, no CPU is taken that is offline or outside the cpuset" {
	run -0 in_guest <<-'END'
		load_module
		taskset -c 0 srv6bench run encap --on host --samples 300 --json
		srv6bench run encap:free_cpu=other --on host --cpu 0 --samples 300 --json
		fails 2 'needs a second CPU' taskset -c 1 srv6bench run encap:free_cpu=other --on host
		fails 2 'needs a second CPU' taskset -c 1 srv6bench throughput encap --on host
		fails 1 'cannot run on that CPU' taskset -c 1 srv6bench run encap --on host --cpu 0

		router
		has "$(probe 'packet dev=in dst=b::2 samples=9 cpu=1 free_cpu=other alloc_cpu=0')" forwarded=9
		refused 'packet dev=in dst=b::2 cpu=1 free_cpu=other alloc_cpu=1' 'other than cpu=1'
		refused 'packet dev=in dst=b::2 cpu=1 free_cpu=other alloc_cpu=9' 'must be an online CPU'
		refused 'packet dev=in dst=b::2 alloc_cpu=0' 'needs free_cpu=other'
	END
	holds 'map(.environment | [.cpu, .second_cpu]) == [[0, null], [0, 1]]'
}

@test "KVM is the default only if a VM can be made, and the reason is given" {
	# The emulated CPU has the svm flag, so the choice depends on /dev/kvm alone. Try a missing
	# one, and one that opens but is not KVM.
	run -0 --separate-stderr srv6bench lab --on emulated -- sh -c '
		export XDG_CACHE_HOME=/run/tmp
		rm -f /dev/kvm
		srv6bench run nonsense
		ln -s null /dev/kvm
		srv6bench run nonsense
		srv6bench run encap --on kvm; echo $?'
	[[ $stderr == *'using --on count: KVM needs /dev/kvm, which cannot be opened'* ]]
	[[ $stderr == *'using --on count: KVM cannot make a virtual machine'*'--on count and --on uml work anywhere' ]]
	[[ $output == 2 ]]
}

@test "a result in cycles says that they are the TSC's, at which rate, and on which CPU" {
	jq '.results[].unit = "cycles" | .environment += { clock_khz: 2600123, cpu: 5, cpu_kind: "efficiency", governor: "powersave" }' \
		"$TESTS/samples/result-1.json" >new.json
	run -0 srv6bench show new.json
	[[ $output == *'Cycles are ticks of the TSC, at 2600 MHz'*'Timed on CPU 5, one of the efficiency cores, under the powersave governor.'* ]]

	jq 'del(.environment.cpu, .environment.cpu_kind)' new.json >old.json
	jq '.environment.cpu_kind = "performance"' new.json >other.json
	run -2 --separate-stderr srv6bench compare old.json new.json --format commit
	[[ $stderr != *cpu* && $(xargs <<<"$output") == *'ticks of the TSC, at 2600 MHz'* ]]
	run -2 --separate-stderr srv6bench compare other.json new.json
	[[ $stderr == *'cpu_kind differs'* ]]
}
