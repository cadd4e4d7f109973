# SPDX-License-Identifier: GPL-2.0-only
# Tests with patches that affect sockets, drops, deferred work and contention, mostly on UML
# kernels. A verdict on UML depends on this machine's timing, so the tests assert only that there
# are figures, and what is counted.
# shellcheck disable=SC2154 # run sets stderr

load ../helpers

EXAMPLES=$TESTS/../examples

# caused_by FUNCTION PATCH ARGUMENT...: checks that ab gives figures for the patch, and names the
# function among the causes.
caused_by() {
	run --separate-stderr srv6bench ab "${@:3}" --patch "$PATCHES/$2.patch" --on uml --runs 3 --json
	holds '.comparisons[0] | .before.estimate > 0 and .after.estimate > 0'
	holds ".causes[0].functions | map(.function) | index(\"$1\")"
}

@test "ab gives a figure and a cause for UDP's receive path and TCP's output" {
	caused_by pskb_expand_head udp-condense "$EXAMPLES/udp-socket.scenario"
	caused_by pskb_expand_head xmit-realloc "$EXAMPLES/tcp-host.scenario"
}

@test "ab gives a figure and a cause for ICMP's rate limit and for freeing a dropped packet" {
	caused_by icmp_global_allow icmp-limit-lock "$EXAMPLES/icmp-limit.scenario"
	caused_by sk_skb_reason_drop wipe-dropped bad-hmac
	# ab has relinked these kernels, so they cannot name their own functions, and srv6bench must
	# do it.
	holds '.after.results[0].drops[0].function | test("^input_action_end")'
}

@test "ab gives a figure and a cause for VXLAN's table" {
	caused_by __vxlan_find_mac vxlan-buckets "$EXAMPLES/vxlan.scenario:entries=100000"
	holds '.causes[0].change < -1000'
}

@test "work that a patch moves into an RCU callback still counts" {
	caused_by finish_end_later end-in-rcu End
	holds '.causes[0] | .after - .deferred_after < .before and .after > .before'
	holds '.comparisons[0] | .before.deferred == 0 and .after.deferred > 0 and .after.estimate > .after.p50'
}

@test "an exact count has the bulk free of kfree_rcu(), and a rare callback beside the usual ones" {
	run -3 --separate-stderr srv6bench ab End End.X End.DX6 --on count --kernel 6.12 --patch "$PATCHES/bulk-callbacks.patch" --json
	holds '.comparisons | map(.verdict) == ["slower", "slower", "no difference shown"]'
	holds '.comparisons | .[0].before.deferred == 0 and .[0].after.deferred > 0'
	holds '.comparisons | .[1].after.deferred - .[1].before.deferred > 60 and .[2].change == 0'
}

@test "work is counted whole if it is queued again, restarts, sleeps, or interrupts a write" {
	run -0 --separate-stderr srv6bench run End write-udp End.DT6 End.T --on count --kernel 6.12 \
		--patch "$PATCHES/awkward-work.patch" --json
	# Each iteration of the loops in the patch takes two instructions.
	holds '.results | map(.deferred_sustained // .deferred) | all(.[:3][]; . >= 2000 and . < 2200) and .[3] >= 20000 and .[3] < 20200'
}

@test "a chain of callbacks is counted to its end, also if threads invoke the callbacks" {
	local chain=(End --on count --kernel 6.12 --patch "$PATCHES/callback-chain.patch" --json)
	srv6bench run "${chain[@]}" >softirq.json
	srv6bench run "${chain[@]}" --config-add RCU_EXPERT=y,RCU_NOCB_CPU=y --append rcu_nocbs=all >thread.json
	# The last loop takes 4000 instructions, and three callbacks and a kfree() add a few
	# hundred.
	holds 'all(.[].results[0]; (.deferred_sustained // .deferred) | . >= 4300 and . < 5000)' softirq.json thread.json
}

@test "route changes are counted if threads invoke the callbacks" {
	run -0 --separate-stderr srv6bench run route-add4:routes=2000 --on count --kernel 6.12 --append rcu_nocbs=all --json
	holds '.results[0].deferred > 100'
}

@test "the UML of 7.3 runs packets, sockets, look-ups and route changes on two CPUs" {
	run -0 --separate-stderr srv6bench run {End.X,write-tcp,End.DT6-socket,bad-hmac,fib6}:cpus=2 fib4:churn=on \
		route-add6:cpus=2,routes=2000 --on uml --kernel 7.3 --samples 3000 --json
	holds '[.results[].scaling.cpus] == [2, 2, 2, 2, 2, 1, 2] and all(.results[]; .scaling.factor > 0)'
	holds '.environment.cpus == 2'
	fails 1 'the UML of Linux 6.12 has only one CPU' srv6bench run End:cpus=2 --on uml --kernel 6.12
}

@test "work counts if the CPUs share its work item, if another CPU queues its callback, or if its worker moves" {
	run -0 --separate-stderr srv6bench run End:cpus=2 End.T End.X --on uml --kernel 7.3 --patch "$PATCHES/other-cpu.patch" \
		--samples 3000 --json
	# On a machine of any speed, each scenario's deferred work spins for 20 ms at least once in
	# 1024 operations.
	holds '([.results[].deferred] | min) * 1024 / .environment.clock_khz > 19'
}

@test "a guest's second CPU adds nothing to a trace of code that reads the time" {
	srv6bench explain write-tcp:cpus=2 --on uml --kernel 7.3 --json >one.json
	srv6bench explain write-tcp --shared --on uml --kernel 7.3 --json >two.json
	holds 'map(.results[0].instructions) | .[0] == .[1]' one.json two.json
}

@test "two files are compared on the same machine, also if only one has cpus=" {
	run --separate-stderr srv6bench ab "$EXAMPLES"/encap.scenario{,:cpus=2} --on uml --kernel 7.3 --runs 2 --samples 600 --json
	holds '[.before, .after] | map(.environment.cpus) == [2, 2] and .[1].results[0].scaling.cpus == 2'
}

@test "a counter that the CPUs share is named as the cause" {
	caused_by seg6_local_input shared-counter End:cpus=2 --kernel 7.3
	holds '.comparisons[0] | .before.scaling > 0 and .after.scaling > 0'
	holds '.causes[0].newly_shared == ["seg6_local_packets, written by seg6_local_input, with an atomic operation"]'
}
