# SPDX-License-Identifier: GPL-2.0-only
# Tests of srv6bench explain, on Debian's kernel under QEMU. tests/uml and tests/slow test it with
# kernels built from source, with source lines and under UML.

load ../helpers

setup_file() {
	export BOTH=$BATS_FILE_TMPDIR/both.json ONE=$BATS_FILE_TMPDIR/one.json
	srv6bench explain encap encap:cloned=on --shared --cpu-model qemu64 -o "$BOTH" >"$BATS_FILE_TMPDIR/printed"
	srv6bench show "$BOTH" encap --json >"$ONE"
}

@test "a trace has the instructions that run counts, and its functions add up to them" {
	counted encap encap:cloned=on --samples 50 --json >counted.json
	holds '[.[0].results, .[1].results] | transpose | length == 2 and all(.[0].instructions - .[1].p50 | fabs <= 12)' "$BOTH" counted.json
	holds '.results[] | .instructions == ([.functions[].self] | add)' "$BOTH"
	holds '.results[] | .instructions == (.functions[] | select(.function == "time_receive") | .total)' "$BOTH"
	holds '.results[0] | .returns > 60 and .indirect_calls > 2 and .atomics == 3 and .written_cachelines > 20
		and .data_cachelines > .written_cachelines and .code_cachelines > 200' "$BOTH"
	# sink_xmit is a function of the module. Each of these two functions must be called exactly
	# once for a packet.
	holds '.results[0].functions | map(select(.function == ("sink_xmit", "seg6_do_srh")) | .calls) == [1, 1]' "$BOTH"
	holds '[.results[].functions[].function | contains(".")] | any | not' "$BOTH"
}

# bats test_tags=slow
@test "a guest that has just been saved, and one that is resumed, give the same profile" {
	for guest in saved resumed; do
		srv6bench explain forward6 --append "srv6test=$BATS_TEST_TMPDIR" --json >$guest.json
	done
	holds '.[0].results[0].functions == .[1].results[0].functions' saved.json resumed.json
}

@test "the difference puts the zeroing of the new buffer first, and adds up however it is cut" {
	holds '.difference | (.functions[0].function | startswith("memset")) and .change == ([.functions[].change] | add)' "$BOTH"
	grep -E '^ +\+[0-9]+ +0 +[0-9]+  pskb_expand_head \(new\)$' "$BATS_FILE_TMPDIR/printed"
	run -0 srv6bench explain "$BOTH" --top 3
	[[ $(awk 'NR > 2 && NR < 7 { sum += $1 } END { print sum }' <<<"$output") == "$(jq .difference.change "$BOTH")" ]]
	[[ ${lines[5]} == *' other functions' ]]
}

@test "saved profiles open again, alone, by name and as a pair" {
	srv6bench show "$BOTH" | diff - "$BATS_FILE_TMPDIR/printed"
	srv6bench show "$BOTH" --json | diff - "$BOTH"
	srv6bench show "$BOTH" encap:cloned=on --json >second.json
	run -0 srv6bench explain second.json "$ONE" --json
	holds ".difference.change == -$(jq .difference.change "$BOTH")"
	run -0 srv6bench explain "$ONE" --tree
	[[ $output == *' time_receive'$'\n'*'   netif_receive_skb'$'\n'*' seg6_do_srh'$'\n'*' sink_xmit'* ]]
	fails 1 "'srv6bench explain' compares two" srv6bench compare "$ONE" second.json
	fails 1 'hold 3 profiles' srv6bench explain "$BOTH" "$ONE"
	fails 1 'has no lines' srv6bench explain "$ONE" --lines
	fails 1 "not a file of 'explain -o'" srv6bench explain "$TESTS/samples/result-1.json"
}

@test "an operand's content says whether it is a profile or a scenario" {
	mkdir saved.json.d
	cp "$ONE" profile.scenario
	diff <(srv6bench explain profile.scenario) <(srv6bench explain - <"$ONE")
	diff <(srv6bench explain <(cat "$ONE")) <(srv6bench show "$ONE")
	printf 'config route add b::/64 via 12:2::1 dev out\nsend udp dst=b::2\n' >saved.json.d/x.scenario
	run -0 --separate-stderr srv6bench explain saved.json.d/x.scenario <(cat saved.json.d/x.scenario) -o two.json --json
	holds '.results | length == 2 and .[0].instructions == .[1].instructions'
	run -0 --separate-stderr srv6bench show two.json saved.json.d/x.scenario --json
	holds '.results | map(.scenario) == ["saved.json.d/x.scenario"]'
}

@test "a profile that contradicts itself is refused" {
	for damage in '.instructions += 1' '.functions[0].total += 1' '.calls[1].depth = 5' '.calls = []' \
		'.operations = 2' 'del(.returns)'; do
		jq ".results[0] |= ($damage)" "$ONE" >damaged.json
		fails 1 'result 1 is damaged' srv6bench show damaged.json
	done
}

@test "callgrind_annotate reads the same figures, and any name stays text" {
	srv6bench explain "$ONE" --callgrind callgrind.out >/dev/null
	callgrind_annotate --inclusive=yes --threshold=100 callgrind.out | tr -d , >annotated
	grep -E "^ *$(jq '.results[0].instructions' "$ONE") .*PROGRAM TOTALS" annotated
	grep -E "^ *$(jq '.results[0].functions[] | select(.function == "seg6_do_srh") | .total' "$ONE") .*:seg6_do_srh$" annotated

	sed 's|"seg6_do_srh"|"seg6_do_srh</title>\&\\nfn=x"|' "$ONE" >odd.json
	srv6bench explain odd.json --svg odd.svg --callgrind odd.out >/dev/null
	xmllint --xpath '//*[local-name() = "title"]/text()' odd.svg | grep -F 'seg6_do_srh&lt;/title&gt;&amp;'
	run -1 grep -x 'fn=x' odd.out
}

@test "two CPUs share no line for encap, but the lock of a qdisc; and Safe RET has its estimate" {
	holds '.results[0].shared_cachelines == []' "$BOTH"
	run -0 --separate-stderr srv6bench explain encap --shared --setup 'tc qdisc add dev out root pfifo' \
		--cpu-model EPYC-Milan -o queued.json
	holds '.results[0].shared_cachelines | length <= 4 and any(.atomic and (.functions | index("_raw_spin_lock")))' queued.json
	[[ $(tr -s ' \n' ' ' <<<"$output") == *'spec_rstack_overflow: '*'Safe RET'*'An estimate, not measured here'* ]]
	holds '.results[0] | (.functions[] | select(.function == "srso_alias_safe_ret") | .calls) == .returns' queued.json
}

@test "what cannot be traced is refused before anything boots" {
	fails 1 '--on host cannot be traced' srv6bench explain encap --on host
	fails 1 '--on kvm cannot be traced' srv6bench explain encap --on kvm
	fails 1 'not --attach' srv6bench explain encap --attach "$GUESTS/count"
	fails 1 'takes no batch=' srv6bench explain fib4:batch=24
	fails 1 'these are 3' srv6bench explain encap:segs=1..3
	fails 1 '--callgrind holds one profile' srv6bench explain encap encap:cloned=on --callgrind out
	fails 1 "cannot emulate a CPU 'EPYC,+avx'" srv6bench run encap --cpu-model EPYC,+avx
	fails 1 '--cpu-model needs an emulated CPU' srv6bench run encap --cpu-model EPYC --on uml
	fails 2 'add --config small' srv6bench explain encap --lines
}
