# SPDX-License-Identifier: GPL-2.0-only
# Tests of ab, check and explain on a UML kernel that is built from Debian's source, with and
# without a fault.
# shellcheck disable=SC2154,SC2016 # run sets stderr; awk, jq and the guest's shell expand their own variables

load ../helpers

SLOWER=(--on uml --patch "$PATCHES/always-expand.patch")

@test "uml gives histograms in cycles, and carries large data both ways" {
	run -0 --separate-stderr srv6bench run fib4 encap --on uml --json
	holds '.results | length == 2 and all(.unit == "cycles" and .p50 > 0 and .max > .min)'
	head -c 500000 /dev/urandom >noise
	srv6bench lab --on uml -- cat <noise >echoed
	cmp noise echoed
}

@test "uml boots on a host with AMX" {
	boots_with_amx 6.12
}

@test "an agent that dies under uml is an error at once, not a hang" {
	fails 2 console srv6bench lab --on uml -- sh -c 'kill -KILL $(pidof srv6bench)'
	[[ $stderr != *hangs* ]]
}

# The verdict depends on this machine's timing, so the test asserts only what is counted.
@test "ab takes turns, counts the reallocation, and ends with its cause" {
	run --separate-stderr srv6bench ab forward6 encap "${SLOWER[@]}" --runs 4 --format commit -o ab.json
	[[ $output == *'reallocations a packet: 0 -> 1'* ]]
	[[ $output == *'Traced, encap goes from'*'pskb_expand_head (new)'*'A trace of forward6 has the same'* ]]
	[[ ${lines[0]} == '  scenario '* ]]
	(($(sed -n '/ boots a side/,/^Warning/{/^Warning/q; p}' <<<"$output" | wc -l) <= 6 && $(wc -L <<<"$output") <= 72))
	holds '.comparisons | all(.method == "paired" and .before.runs == 4)' ab.json
	srv6bench show ab.json | grep 'pskb_expand_head (new)'
}

# The test wraps ld in a script that records a checksum of each layout's linker script, and then
# links as usual.
@test "the two sides share each boot's layout, and no later boot or measurement has it again" {
	mkdir bin
	cat >bin/ld <<-END
		#!/bin/bash
		[[ \$* == */dev/fd/3* ]] || exec $(command -v ld) "\$@"
		script=\$(cat /dev/fd/3)
		cksum <<<"\$script" >>"$PWD/scripts"
		exec $(command -v ld) "\$@" 3<<<"\$script"
	END
	chmod +x bin/ld
	for _ in 1 2; do
		PATH=$PWD/bin:$PATH run --separate-stderr srv6bench ab encap --on uml --runs 2 --samples 600 --json
		holds '[.before, .after] | all(.environment.layouts == 2)'
	done
	[[ $(sort scripts | uniq -c | awk '{ print $1 }' | paste -sd ' ') == '2 2 2 2' ]]
}

# A guest gets its channels as the descriptors 100 to 105, and the relinked kernel is a descriptor too.
@test "a relinked kernel boots even if the lower descriptors are all in use" {
	run --separate-stderr bash -c 'for ((fd = 3; fd < 100; fd++)); do eval "exec $fd</dev/null"; done
		exec srv6bench run encap --on uml --runs 2 --samples 600 --json'
	holds '.environment.layouts == 2'
}

@test "explain traces a change of a route, and sweep gives the functions behind each commit's step" {
	run -0 --separate-stderr srv6bench explain route-add4:routes=500 --on uml --patch "$PATCHES/slow-insert.patch" --json
	holds '.difference.functions[0] | .function == "fib_table_insert" and .change >= 6000'
	run -0 --separate-stderr srv6bench sweep encap "${SLOWER[@]}" --runs 2 --causes -o sweep.json
	[[ $output == *'base: '*' instructions'*'1: always-expand.patch: '*'from the one before'*'pskb_expand_head (new)'* ]]
	[[ $(srv6bench show sweep.json 2>/dev/null) == *"${output#*'base: '}" ]]
}

@test "work that a patch moves out of a route change, or adds after a BPF look-up, is counted" {
	run --separate-stderr srv6bench ab route-add4:routes=500 fib4:path=bpf,routes=50 --on uml --runs 2 --json \
		--base-patch "$PATCHES/slow-insert.patch" --patch "$PATCHES/insert-later.patch"
	holds '.comparisons | .[0].after.deferred > 0 and .[1].before.deferred == 0 and .[1].after.deferred > 0'
	holds '.causes[0] | .change > 0 and .deferred_after - .deferred_before > 6000'
	holds '.causes[0].functions | map(select(.change > 3000).function) | sort == ["spin_in_callback", "spin_in_worker"]'
}

@test "work that a patch defers once in 2048 packets is counted" {
	run -0 --separate-stderr srv6bench run End End.DT6 --on uml --patch "$PATCHES/end-in-batches.patch" --samples 1000 --json
	holds '.results | .[0].deferred > 0 and .[1].deferred == 0'
}

@test "work that a patch leaves to a delayed work item, a timer or an hrtimer is counted" {
	local patched=(--on uml --patch "$PATCHES/work-in-timers.patch" --json)
	run -0 --separate-stderr srv6bench run End End.T End.DT6 route-add4:routes=500 encap --samples 1000 "${patched[@]}"
	holds '.results | all(.[:4][]; .deferred > 0) and .[4].deferred == 0'
	for pair in End=spin_in_delayed_work End.T=spin_in_timer End.DT6=spin_in_hrtimer route-add4:routes=500=spin_after_inserts; do
		run -0 --separate-stderr srv6bench explain "${pair%=*}" "${patched[@]}"
		holds ".difference.functions | any(.function == \"${pair##*=}\" and .change > 2000)"
	done
}

@test "work at the end of a chain of callbacks and work items is counted" {
	run -0 --separate-stderr srv6bench explain End --on uml --patch "$PATCHES/callback-chain.patch" --json
	holds '.difference.functions | any(.function == "spin_in_last_callback" and .change > 4000)'
}

@test "a trace of TCP's write is the same however long its steps take" {
	srv6bench explain write-tcp --on uml --json >quick.json
	local pids=() i
	for i in 1 2 3 4 5 6; do
		srv6bench explain write-tcp --on uml --json >"slow$i.json" &
		pids+=($!)
	done
	for i in "${pids[@]}"; do wait "$i"; done
	holds 'map(.results[0] | [.instructions, .deferred_instructions]) | length == 7 and (unique | length == 1)' quick.json slow?.json
}

@test "a UML without SMP is refused where two CPUs are needed" {
	fails 1 'the UML of Linux 6.12 has only one CPU' srv6bench explain encap --shared --on uml
}

@test "ab says why it names no cause" {
	run --separate-stderr srv6bench ab fib4:routes=100,batch=4 "${SLOWER[@]}" --runs 2
	[[ $(tr '\n' ' ' <<<"$output") == *'No cause is named: fib4:routes=100,batch=4: a trace is of one operation'* ]]
}

@test "explain finds the line of a patch" {
	run -0 --separate-stderr srv6bench explain encap "${SLOWER[@]}" --lines
	[[ $(grep -A 2 'line, with all' <<<"$output") == *'net/ipv6/seg6_iptunnel.c:'*'err = pskb_expand_head(skb, tot_len'* ]]
}

# NF_HOOK() is inlined into several functions that call each other, so its lines could be counted
# more than once.
@test "a line's figure in a difference counts no instruction twice" {
	srv6bench explain encap4 l2encap.red --on uml --lines -o both.json >/dev/null
	run -0 srv6bench explain both.json --lines --top 2000
	[[ $output == *'in NF_HOOK(), inlined into ip_rcv()'* ]]
	awk '$4 ~ /:[0-9]+,$/ { print "[" $2 "," $3 "]" }' <<<"$output" | jq -s --slurpfile both both.json '
		{ rows: ., whole: $both[0].results | map(.instructions) }' >rows.json
	holds '.whole as [$before, $after] | .rows | length > 100 and all(.[0] <= $before and .[1] <= $after)' rows.json
}

@test "explain shows UML's own code apart, and the rest has no slow stand-ins for x86's code" {
	run -0 --separate-stderr srv6bench explain End.X --on uml --lines -o profile.json
	run ! grep -E '[0-9]  [a-z_]*_signals|in [a-z_]*_signals' <<<"$output"
	run -0 srv6bench explain profile.json --lines
	[[ $(awk 'NR > 1 && !NF { exit } { sum += $1 } END { print sum }' <<<"$output") == "$(jq '.results[0].instructions' profile.json)" ]]
	# The output gives three totals for UML's own code: for the operation's functions, for the
	# functions of its deferred work, and for the source lines of both.
	diff <(awk "/UML's own code/ { print \$1 }" <<<"$output") <(jq '.results[0] | [., .deferred] |
		map([.functions[] | select(.function | test("_signals")).self] | add) | .[], add' profile.json)
	holds '.results[0] | .indirect_calls < 30 and all(.functions[].function; IN("memcmp", "memcpy_orig") | not)' profile.json
}

@test "check prints the evidence and the fix, as text and as TAP" {
	run -3 srv6bench check "${SLOWER[@]}" tunsrc encap-realloc
	[[ $output == *'fail  encap-realloc'*'a packet: 1, not 0'*'fixed by 19d5a26f5ef8'*'pass  tunsrc'* ]]
	run -3 --separate-stderr srv6bench check "${SLOWER[@]}" tunsrc encap-realloc --tap
	[[ $(grep -v '^#' <<<"$output") == $'TAP version 13\n1..2\nnot ok 1 - encap-realloc\nok 2 - tunsrc' ]]
}
