# SPDX-License-Identifier: GPL-2.0-only
# Tests that every figure appears in the right column or place, in each output format.
# shellcheck disable=SC2154 # run sets stderr
# bats file_tags=quick

load ../helpers

# row NAME: prints the first line of $output that starts with NAME, with single spaces between
# words.
row() {
	grep -m 1 "^ *$1 " <<<"$output" | xargs
}

@test "printed: a result, as text and as CSV" {
	run -0 srv6bench show "$TESTS/samples/result-1.json"
	[[ $(row fib6) == 'fib6 1235 1275 1314 26 - -' ]]
	[[ $(row encap) == 'encap 3499 3499 3499 0 0 1 +556 1.19x' ]]
	[[ $output == *'empty window of 5; '*'step is 1.'* ]]
	run -0 srv6bench show "$TESTS/samples/result-1.json" --csv
	[[ ${lines[0]} == *,samples,min,p50,p90,p95,p99,p999,max,mean,mad,p50_ns,reallocs_per_packet,lookups_per_packet,routes,addresses,hits,misses,* ]]
	[[ ${lines[1]} == *,30000,1095,1235,1275,1281,1314,1364,4543,1231,26,,,,50000,30000,30000,0,,,, ]]
	[[ ${lines[2]} == *,3502,0,,0,1,,,,,,,, ]]
}

@test "printed: a comparison, as text, for a commit and as CSV" {
	local sample=$TESTS/samples/comparison-1.json
	run -0 srv6bench compare "$sample"
	[[ $(row l2encap) == 'l2encap 1599.4 1078.3 -32.6% -51.6..-6.1% 1 -> 0 1 faster' ]]
	[[ $output == *'after: '*l2-fix.patch && ${output%%after: *} != *l2-fix* ]]
	run -0 srv6bench compare "$sample" --format commit
	[[ $(row l2encap) == 'l2encap 1599.4 1078.3 -32.6% -51.6..-6.1% faster' ]]
	run -0 srv6bench compare "$sample" --csv
	[[ ${lines[1]} == '"l2encap","cycles",1690,1170,-32.5776'*',-51.576'*',-6.1247'*',"paired","faster",1599.38'*',1078.'* ]]
}

@test "printed: a saved comparison still says that its sides treated packets differently" {
	jq '.output_differences = ["the hop limit differs"]' "$TESTS/samples/comparison-1.json" >differs.json
	for command in show 'compare --format commit' 'compare --json'; do
		# shellcheck disable=SC2086 # it is a list of words
		run --separate-stderr srv6bench $command differs.json
		[[ $output == *'the hop limit differs'* ]]
	done
}

@test "printed: rates, with their margins and their marks" {
	jq '.results[1] |= (.mrr.generator_bound = true | .ndr_pps = null | .pdr.unsettled = true)' \
		"$TESTS/samples/throughput-1.json" >marked.json
	run -0 srv6bench show marked.json
	[[ $(row l2encap) == 'l2encap 30.6 +-60.5 28.9 +-47.3 28.9 +-47.3 66190 206 1' ]]
	[[ $(row encap) == 'encap 37.7 +-64.0* 30.8 +-17.6? - 54337 206 0' ]]
	[[ $output == *'allows 0.5% loss'*'last 0.2 s'*'* The generator'*'? The trials'*'- No run'* ]]
	run -0 srv6bench show marked.json --csv
	[[ ${lines[8]} == '"l2encap",pdr,"emulated pps",28926,5264,-18368,76220,0,,206,1' ]]
}

@test "printed: a timed sweep is drawn where its paired changes put it, and not where it drifted" {
	local -a heights
	jq '.request.scenarios = ["encap"] | .points[].result.results |= [.[1] | .unit = "cycles"]
		| .points[1] |= (.reference = "6.1" | .comparisons |= [.[1] | .change = -50])' \
		"$TESTS/samples/sweep-1.json" >timed.json
	run -0 srv6bench show timed.json
	[[ $(row 6.12) == '6.12 - - -50.0% exact slower' ]]
	srv6bench show timed.json --svg out.svg
	# The horizontal axis is at y=296, and y grows downwards in SVG.
	words_of heights sed -n 's/^<circle .* cy="\([0-9.]*\)".*/\1/p' out.svg
	holds '. > 0.499 and . < 0.501' <(jq -n "(296 - ${heights[1]}) / (296 - ${heights[0]})")
}

@test "printed: another table or another clock is told, and a clock's jitter is not" {
	jq '.environment.clock_khz = 2000000' "$TESTS/samples/result-1.json" >a
	jq '.environment |= (.clock_khz = 2000500 | .timer_overhead = 6)' a >jitter
	jq '.environment.clock_khz = 3000000 | .results[0].table_hash = "other"' a >other
	run -0 --separate-stderr srv6bench compare a jitter
	[[ -z $stderr ]]
	run -0 --separate-stderr srv6bench compare a other
	[[ $stderr == *'clock_khz differs: 2000000 before, 3000000 after'*'fib6: table_hash differs'* ]]
}

# bats test_tags=long
@test "a cost over plain forwarding is the quotient of the two medians" {
	run -0 counted l2encap --samples 100 --json
	holds '.results[0] | (.baseline.ratio - .p50 / .baseline.p50 | fabs) < 0.001 and .baseline.ratio > 1'
}
