# SPDX-License-Identifier: GPL-2.0-only
# Tests that figures which are printed together are consistent, and that unreliable figures are
# marked.
# shellcheck disable=SC2154,SC2016 # run sets stderr; jq expands its own variables
# bats file_tags=quick

load ../helpers

SAMPLE=$TESTS/samples/comparison-1.json

# timed ROUNDS [FILTER]: prints the result of one side of a paired run, changed by the jq filter.
# ROUNDS is a JSON array that has, for each boot, an array of the figures of its rounds.
timed() {
	jq --argjson rounds "$(jq -n "$1")" ".before | .results[0] |= (.rounds = \$rounds | .runs = (\$rounds | map(.[0] | round))) | ${2:-.}" "$SAMPLE"
}

# quotient_is_change ROW: checks that the change in a table's row is the quotient of its after and
# before figures, to the last printed decimal.
quotient_is_change() {
	awk '{ off = ($3 / $2 - 1) * 100 - $4; exit !(off > -0.06 && off < 0.06 && $2 > 0) }' <<<"$1"
}

@test "before and after give the change, also where the medians are far from it" {
	# Imitate a machine whose speed swings, so that a side's median depends on which swing it
	# falls in.
	timed '[[800, 810, 1600, 1650, 820], [1700, 1610, 805, 790, 1500]]' >a
	timed '[[815, 1500, 1630, 1680, 834], [900, 1640, 819, 805, 1528]]' >b
	for format in text commit; do
		quotient_is_change "$(srv6bench compare a b --format $format | grep '^ *l2encap ')"
	done
	run -3 --separate-stderr srv6bench compare a b --json
	holds '.comparisons[0] | .before.p50 == .after.p50 and .change > 1.5 and
		((.after.estimate / .before.estimate - 1) * 100 - .change | fabs) < 0.001'
	jq 'del(.environment.pairing, .results[0].rounds) | .results[0].runs = [1000, 1100, 1700]' a >unpaired
	quotient_is_change "$(srv6bench compare unpaired b | grep '^l2encap ')"
}

@test "a sweep of times shows a change only beside the figures that it is of" {
	jq '.points[1].reference = "6.1" | .points[1].comparisons[] |= (.method = "paired" | .change = -0.11 | .before.estimate = 1100 | .after.estimate = 1098.79)' \
		"$TESTS/samples/sweep-1.json" >sweep.json
	run -0 --separate-stderr srv6bench show sweep.json encap
	[[ ${lines[1]} == *first*this*change* && ${lines[2]} == *'the reference' ]]
	[[ $(xargs <<<"${lines[3]}") == *' 1100 1098.8 -0.11% '* ]]
}

@test "one step of the clock is no difference, and gives no interval of zero width" {
	local step='.environment.clock_step = 26'
	timed '[[780, 780], [780, 780]]' "$step | .results[0] |= ((.min, .p50) = 780)" >a
	timed '[[806, 806], [806, 806]]' "$step | .results[0] |= ((.min, .p50) = 806)" >b
	run -0 --separate-stderr srv6bench compare a b --json
	holds '.comparisons[0] | .method == "paired" and .interval[0] < 0 and .verdict == "no difference shown"'
	jq 'del(.environment.pairing)' a >unpaired
	run -0 --separate-stderr srv6bench compare unpaired b --json
	holds '.comparisons[0] | .method == "unpaired" and .interval[0] < 0 and .interval[1] > 6'
}

@test "counts that differ between boots are not called exact" {
	jq '.results |= [.[1]]' "$TESTS/samples/result-1.json" >a
	jq '.results[0].runs = [3499, 3500]' a >b
	run -2 --separate-stderr srv6bench compare a b --json
	holds '.comparisons[0] | .method == "none" and .verdict == "no verdict"'
	[[ $stderr == *'counts differ from boot to boot'* ]]
	run -0 srv6bench show b
	[[ $output == *'range from 3499 to 3500'* ]]
}

@test "disturbed rounds are told, their runs are left out, and too few good ones give no verdict" {
	local busy='.results[0].disturbance = {rounds: 200, repeats: 70, disturbed: 120}'
	timed '[[800], [801], [802], [1500]]' "$busy | .results[0].disturbed_runs = [3]" >a
	timed '[[824], [825], [827], [1400]]' "$busy | .results[0].disturbed_runs = [3]" >b
	run -3 --separate-stderr srv6bench compare a b
	[[ $(tr -s ' \n' ' ' <<<"$output") == *'+3.0% '*slower*'from 3 boots a side'*'repeated 70 times, and 120 of the 200 stayed disturbed'* ]]
	run -3 --separate-stderr srv6bench compare a b --format commit
	[[ $(tr -s ' \n' ' ' <<<"$output") == *'in 3 boots a side'* && $output != *'4 boots'* ]]
	jq '.results[0].disturbed_runs = [0, 1, 3]' b >spoilt
	run -2 --separate-stderr srv6bench compare a spoilt --json
	holds '.comparisons[0] | .verdict == "no verdict" and .interval == null and (.regression | not)'
	[[ $stderr == *'too few undisturbed runs for a verdict'* ]]
	jq '.results[0].rounds[][] *= 2' spoilt >twice
	run -3 --separate-stderr srv6bench compare a twice
	[[ $stderr == *'to be those of a quiet machine'* ]]
	run -0 srv6bench show spoilt
	[[ $output == *'most rounds stayed disturbed'* ]]
}

@test "a disturbed boot counts if both sides were slowed alike, and not if its pairs disagree" {
	local busy='.results[0].disturbed_runs = [1, 2, 3]'
	timed '[800, 1400, 1410, 1420] | map([. + range(8)])' "$busy" >a
	timed '[824, 1440, 1453, 1462] | map([. + range(8)])' "$busy" >alike
	timed '[824, 1440, 1453, 1462] | map([. * 1.25 + range(4), . * 0.8 + range(4)])' "$busy" >apart
	run -3 --separate-stderr srv6bench compare a alike --json
	holds '.comparisons[0] | .verdict == "slower" and .change > 2.8 and .change < 3.1'
	[[ $stderr == *'to be those of a quiet machine'* ]]
	run -2 --separate-stderr srv6bench compare a apart --json
	holds '.comparisons[0].verdict == "no verdict"'
}

@test "a few layouts that are far off do not move the change" {
	timed '[range(8) | [800 + .]]' '.environment.layouts = 8' >a
	timed '[816, 818, 817, 820, 821, 820, 930, 940] | map([.])' '.environment.layouts = 8' >b
	run -3 --separate-stderr srv6bench compare a b
	quotient_is_change "$(grep -E '^l2encap' <<<"$output")"
	[[ $output == *' +2.1% '* ]]
}

@test "two builds that each had one layout get room for it in their interval" {
	timed '[[800], [801], [802]]' '.environment.layouts = 1' >a
	timed '[[812], [813], [815]]' '.environment.layouts = 1' >b
	run -3 --separate-stderr srv6bench compare a b
	jq '.environment.tree = "other"' b >built
	run -0 --separate-stderr srv6bench compare a built --json
	holds '.comparisons[0] | .verdict == "no difference shown" and .interval[1] > 5.5'
	sed -i 's/"layouts": 1/"layouts": 3/' a built
	run -3 --separate-stderr srv6bench compare a built
}

@test "boots that share a layout are not taken for independent ones" {
	local width='.comparisons[0].interval | .[1] - .[0]' own
	timed '[[800], [810], [820], [830], [800], [810], [820], [830]]' '.environment.layouts = 8' >a
	timed '[[830], [810], [800], [820], [830], [810], [800], [820]]' '.environment.layouts = 8' >b
	run -0 --separate-stderr srv6bench compare a b --json
	own=$(jq "$width" <<<"$output")
	sed -i 's/"layouts": 8/"layouts": 2/' a b
	run -0 --separate-stderr srv6bench compare a b --json
	holds "($width) / $own | . > 1.99 and . < 2.01"
}

@test "equal counts of two builds say that the path is untouched" {
	jq '.environment.tree = "other" | .results[0].min -= 1' "$TESTS/samples/result-1.json" >built
	run -0 --separate-stderr srv6bench compare "$TESTS/samples/result-1.json" built
	[[ $(tr -s ' \n' ' ' <<<"$output") == *'taken from the path of encap. '* ]]
}

@test "a mean above the 95th percentile, and runs that disagree, are remarked on" {
	jq '.before | .results[0] |= (.mean = .p50 | .runs = [1690, 1700])' "$SAMPLE" >calm
	run -0 srv6bench show calm
	[[ $output != *warning* ]]
	jq '.results[0] |= (.mean = .p95 + 1 | .runs = [931, 1739])' calm >rough
	run -0 srv6bench show rough
	[[ $output == *'range from 931 to 1739'*'the mean is above the 95th percentile'* ]]
}

@test "the commit text has what a reviewer asks for" {
	jq '.after.environment.governor = "powersave" | (.before, .after).environment.clock_khz = 2000000' "$SAMPLE" >ab.json
	srv6bench compare ab.json --format commit >block
	(($(wc -L <block) <= 72))
	[[ $(head -n 2 block) == '  scenario '*$'\n  l2encap '* ]]
	(($(sed '1,/^$/d; /^Warning/,$d' block | wc -l) <= 6))
	output=$(tr -s ' \n' ' ' <block)
	for text in 'User-Mode Linux' 'compiler and configuration: gcc' 'small configuration' 'init_on_alloc=1' \
		'l2encap: H.Encaps.L2 of an IPv6 frame, packets of 64 bytes, 1 segment, 206 bytes of headroom' \
		'nanoseconds: 799.69 -> 539.17' 'Warning: governor differs'; do
		[[ $output == *"$text"* ]] || { echo "no '$text' in: $output" && return 1; }
	done
}

@test "the commit text's command gives a shell the same words again" {
	local -a words=(ab --patch "it's \"\$(false)\" # $(printf 'läng%.0s' {1..7})")
	jq --args '(.before, .after).environment |= (.command = $ARGS.positional |
		del(.cpu_model, .compiler, .config, .patches, .init_on_alloc))' -- "${words[@]}" <"$SAMPLE" >ab.json
	srv6bench compare ab.json --format commit >block
	(($(LC_ALL=C.UTF-8 wc -L <block) <= 72))
	sed -n '/^  srv6bench /,/[^\\]$/{p;/[^\\]$/q}' block >pasted
	diff <(bash -c 'srv6bench() { printf "%s\n" "$@"; }; . ./pasted') <(printf '%s\n' "${words[@]}")
}

@test "show draws both sides of a comparison, and takes a scenario's name for any file" {
	jq '(.before, .after) |= (.results += [.results[0] | .scenario = "inline" | del(.keys)])' "$SAMPLE" >ab.json
	run -0 srv6bench show ab.json
	[[ $output == *'l2encap, before:'*▒*'l2encap, after:'*▒*'inline, before:'*"▒ the row's samples"*faster* ]]
	run -0 srv6bench show ab.json inline
	[[ $output == *'inline, after:'* && $output != *$'\n'l2encap* ]]
	run -0 srv6bench show ab.json inline --json
	holds '[.comparisons[], .before.results[], .after.results[]] | map(.scenario) == ["inline", "inline", "inline"]'
	run -0 --separate-stderr srv6bench show "$TESTS/samples/sweep-1.json" encap --json
	holds '.request.scenarios == ["encap"] and ([.points[].result.results[].scenario] | unique == ["encap"])'
	fails 1 "no result for 'nosuch'" srv6bench show ab.json nosuch
}
