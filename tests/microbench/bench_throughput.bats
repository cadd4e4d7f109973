# SPDX-License-Identifier: GPL-2.0-only
# Tests of throughput measurements without an external traffic generator, and of flame graphs.
# shellcheck disable=SC2154 # run sets stderr

load ../helpers

@test "both generators overload the forwarder, and every packet is accounted for" {
	for generator in local pktgen; do
		run -0 --separate-stderr srv6bench throughput l2encap --on emulated --gen $generator \
			--method srperf --runs 1 --duration 0.2 --json
		holds '.results[0] | .unit == "emulated pps" and .mrr_pps > 0 and .ticks_per_packet > 0 and (.mrr.generator_bound | not)'
		holds '.results[0].trials | length > 20 and all(.received <= .sent + 1 and .sent <= .offered)'
		holds '.results[0].trials[0] | .pps == 12254901 and .received < .sent / 2'
	done
	holds '.results[0].headroom == 80'
	[[ $stderr == *'cannot show the L2 fix'* ]]
}

@test "an emulated guest measures only the MRR, unless more is asked for" {
	run -0 --separate-stderr srv6bench throughput encap --on emulated --duration 0.1 -o rates.json
	[[ ${lines[0]} == *MRR* && ${lines[0]} != *PDR* && $output == *'--method mlr finds'* ]]
	holds '.environment.method == "mrr" and (.results[0] | .mrr_pps > 0 and .pdr_pps == null and (.trials | length) == 9)' rates.json
	run -0 --separate-stderr srv6bench compare rates.json rates.json --json
	holds '(.comparisons | map(.scenario)) == ["encap (MRR)"] and all(.warnings[]; contains("left out") | not)'
}

@test "the load probe loses nothing that fits its queue, and refuses one CPU for both" {
	in_guest <<-'END'
		router
		has "$(probe 'load dev=in dst=b::2 rate=100 ms=2000 cpu=0 forward_cpu=1' | awk -F'[ =]' '{ print ($6 == $8 && $6 > 100) }')" 1
		refused 'load dev=in dst=b::2 rate=100 cpu=0 forward_cpu=0' 'other than cpu=0'
		refused 'load dev=in dst=b::2 forward_cpu=1' 'needs rate='
	END
}

# bats test_tags=quick
@test "what a generator cannot do is refused" {
	fails 1 'forwards no packet' srv6bench throughput fib4
	fails 1 'cannot honour headroom=' srv6bench throughput encap:headroom=64 --gen pktgen
	fails 1 'another to forward' srv6bench throughput encap --on count
	fails 1 'no guest' srv6bench throughput encap --gen trex://127.0.0.1 --on emulated
	fails 1 'unknown generator' srv6bench throughput encap --gen iperf
}

# bats test_tags=quick
@test "a stored throughput result opens whole, compares, draws and exports" {
	local sample=$TESTS/samples/throughput-1.json
	diff <(srv6bench show --json "$sample") "$sample"
	srv6bench show "$sample" --svg out.svg --csv >out.csv
	[[ $(xmllint --xpath 'string(/)' out.svg) == *'thousands of emulated pps'*PDR* ]]
	grep "^\"encap\",mrr,\"emulated pps\",$(jq '.results[1].mrr_pps' "$sample")," out.csv

	jq '.results[1] |= (.mrr_pps = 1000 | .mrr.runs = [990, 1000, 1010])' "$sample" >slow.json
	run -3 --separate-stderr srv6bench compare "$sample" slow.json --json
	holds '.comparisons | map(select(.regression) | [.scenario, .verdict]) == [["encap (MRR)", "slower"]]'
	fails 1 'cannot compare' srv6bench compare "$sample" "$TESTS/samples/result-1.json"
}

@test "flame shows pskb_expand_head under seg6_do_srh only where headroom is short" {
	for headroom in 14 206; do
		srv6bench flame encap:headroom=$headroom --on emulated --kernel 6.12 --duration 2 -o $headroom
		xmllint --noout $headroom.svg
	done
	grep -q 'seg6_do_srh[^;]*;pskb_expand_head' 14.folded
	grep -q seg6_do_srh 206.folded
	run -1 grep 'seg6_do_srh.*pskb_expand_head' 206.folded
	run -0 srv6bench flame 206.folded 14.folded --json
	holds '.functions[] | select(.function == "pskb_expand_head") | .after > .before'
}

# bats test_tags=quick
@test "a function counts once in a stack that it is in twice" {
	printf 'a;b;a 1\r\n\r\na;c<d> 3\r\n' >before
	printf 'a;b 1\n' >after
	run -0 srv6bench flame before after --json
	holds '.functions == [{function: "b", before: 25, after: 100}, {function: "c<d>", before: 75, after: 0}, {function: "a", before: 100, after: 100}]'
	echo 'no count' >after
	fails 1 'after: line 1' srv6bench flame before after
	printf 'a 1\rb 2\r' >after
	fails 1 'after: line 1' srv6bench flame before after
}
