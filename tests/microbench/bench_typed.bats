# SPDX-License-Identifier: GPL-2.0-only
# Tests of saved results that lack a field, contradict themselves, or come from a later release.
# shellcheck disable=SC2154 # run sets stderr
# bats file_tags=quick

load ../helpers

# refused SAMPLE FILTER TEXT: changes the sample with the jq filter, and checks that show refuses it
# with TEXT.
refused() {
	jq "$2" "$TESTS/samples/$1-1.json" >changed.json
	fails 1 "$3" srv6bench show changed.json
}

# bats test_tags=long
@test "a required field that is missing is an error that names it, and never a 0" {
	local key
	for key in loss trial_seconds generator kernel machine; do
		refused throughput "del(.environment.$key)" "'$key' is missing"
	done
	for key in pdr_pps pdr trials unit scenario; do
		refused throughput "del(.results[1].$key)" "'$key' is missing"
	done
	for key in timer_overhead clock_step; do
		refused result "del(.environment.$key)" "'$key' is missing"
	done
	for key in routes addresses hits misses table runs mad; do
		refused result "del(.results[0].$key)" "'$key' is missing"
	done
	for key in forwarded headroom baseline.extra baseline.ratio; do
		refused result "del(.results[1].$key)" "'${key#*.}' is missing"
	done
	for key in change verdict method interval; do
		refused sweep "del(.points[1].comparisons[0].$key)" "'$key' is missing"
	done
	refused sweep 'del(.request.scenarios)' "'scenarios' is missing"
	refused sweep 'del(.points[0].label)' "'label' is missing"
	refused throughput 'del(.results[0].mrr.generator_bound)' "'generator_bound' is missing"
	refused throughput 'del(.results[0].trials[3].sent)' "item 4: in 'trials': 'sent' is missing"
}

@test "a field of the wrong type is an error that names it" {
	refused result '.results[1].reallocs_per_packet = "0"' "'reallocs_per_packet' is not a number"
	refused result '.results[1].headroom = -1' "'headroom' is not a count"
	refused result '.results[0].runs = [null]' "'runs'"
	refused result '.results[0].keys.routes = []' "'routes' is not a number"
	refused result '.environment.setup = 1' "'setup' is not a text"
	refused result '.skipped = [{scenario: "End"}]' "'reason' is missing"
	refused throughput '.environment.loss = null' "'loss' is missing"
	refused comparison '.comparisons[0].verdict = "quicker"' "'verdict' has the unknown value"
}

@test "a result that contradicts itself is refused" {
	refused result '.results[1].forwarded = 0' "'forwarded' is 0, but 30000 packets were timed"
	refused result '.results += [.results[1]]' "encap, is that of an earlier result"
	refused result '.results[1].unit = "cycles"' "its 'unit' is cycles"
	refused result '.results[0].hit = .results[0]' "both 'hit' and 'miss'"
	refused throughput '.results[0].mrr.runs[0] = null' "'mrr_pps' or its runs"
	refused sweep '.points[1].error = "and yet a result"' "one of 'result' and 'error'"
}

@test "an optional field that is missing is left out of what is printed" {
	jq '.points[0].result | del(.results[1] | .reallocs_per_packet, .baseline)' "$TESTS/samples/sweep-1.json" >result.json
	run -0 srv6bench show result.json
	[[ $output == *'cache=warm; about 0.8 MB of kernel memory'$'\n'* && $output != *'addresses match'* ]]
	grep -E '^encap +3439 +3439 +3439 +0 +- +1$' <<<"$output"
}

@test "whole numbers may be written with a point" {
	sed -E 's/^( *("[a-z0-9_]*": )?[0-9]+)(,?)$/\1.0\3/' "$TESTS/samples/result-1.json" >pointed.json
	grep -q '"format": 1.0' pointed.json
	srv6bench show pointed.json >printed
	diff printed <(srv6bench show "$TESTS/samples/result-1.json")
	refused result '.results[0].samples = 30000.5' "'samples' is not a count"
	refused result '.format = "1"' "'format' is not the number 1"
}

@test "keys of a later release are kept, and a later kind of result is named" {
	jq '.later = 1 | .environment.later = [2] | .results[1].later = {a: 3}' "$TESTS/samples/result-1.json" >later.json
	run -0 srv6bench show later.json encap --json
	holds '.later == 1 and .environment.later == [2] and (.results | map(.later) == [{a: 3}])'
	run -0 srv6bench compare later.json later.json --json
	holds '.after.results[1].later.a == 3'
	refused result '.results[0].kind = "latency"' "its 'kind', latency, is unknown"
}

@test "a rate that fell is slower by a positive amount, and ab is not offered for it" {
	local sample=$TESTS/samples/throughput-1.json
	jq '.results[1] |= (.mrr_pps = 1000 | .mrr.runs = [990, 1000, 1010])' "$sample" >slow.json
	run -3 srv6bench compare "$sample" slow.json
	[[ $output == *'regression: encap (MRR) is 97.32% slower'* && $output == *'did not take turns'* ]]
	[[ $output != *"'srv6bench ab'"* ]]
	run -0 --separate-stderr srv6bench compare slow.json "$sample" --json
	holds '.comparisons[] | select(.scenario == "encap (MRR)") | .verdict == "faster" and .change > 3000'

	jq '.results[1].pdr.generator_bound = true' "$sample" >bound.json
	run -0 --separate-stderr srv6bench compare "$sample" bound.json --json
	holds '.comparisons | length == 8 and all(.scenario != "encap (PDR)")'
	[[ $stderr == *'encap (PDR) is left out'* ]]
}

@test "a median of 0, in any run, has no change" {
	jq '.before | .results[0].runs[1] = 0' "$TESTS/samples/comparison-1.json" >zero.json
	jq '.after | del(.environment.pairing)' "$TESTS/samples/comparison-1.json" >after.json
	fails 1 'median of 0' srv6bench compare zero.json after.json
}

# bats test_tags=long
@test "what is measured now names its kind, and reads back as it was printed" {
	counted fib6-48:routes=600,batch=2 l2encap --samples 200 -o result.json >printed
	holds '.results | map(.kind) == ["lookup", "packet"]' result.json
	holds '.results[0] | .hits + .misses == 400 and .hit.samples * 2 == .hits' result.json
	diff <(srv6bench show result.json) printed
}
