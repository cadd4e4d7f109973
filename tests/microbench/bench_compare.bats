# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2016,SC2154 # jq expands its own variables; run sets stderr
# bats file_tags=quick

load ../helpers

# result UNIT MEDIAN...: prints a result for the scenario encap, with one boot for each MEDIAN.
result() {
	jq --arg unit "$1" '($ARGS.positional | map(tonumber)) as $runs | .results |= [.[1] | .unit = $unit
		| .runs = $runs | (.min, .p50, .p90, .p95, .p99, .p999, .max) = $runs[0]]' \
		"$TESTS/samples/result-1.json" --args "${@:2}"
}

@test "counts are compared exactly, and a regression beyond the threshold exits 3" {
	result instructions 1000 >a
	result instructions 1020 >b
	run -0 srv6bench compare a a --json
	holds '.comparisons[0] | .change == 0 and .verdict == "no difference shown" and .method == "exact"'
	run -3 --separate-stderr srv6bench compare a b --json
	holds '.comparisons[0] | .change == 2 and .interval == [2, 2] and .verdict == "slower"'
	[[ $stderr == *'regression: encap'* ]]
	run -0 srv6bench compare a b --threshold 2.5
	[[ $output == *slower* ]]
	run -0 srv6bench compare b a
	[[ $output == *faster* ]]
}

@test "times are judged by their boots, and one boot gives no verdict" {
	result cycles 1000 >one
	result cycles 2000 >twice
	run -2 --separate-stderr srv6bench compare one twice --json
	holds '.comparisons[0] | .verdict == "no verdict" and .interval == null and .change == 100'
	[[ $stderr == *'use --runs'*'cannot rule out a regression in encap' ]]
	run -0 srv6bench show one twice

	result cycles 1000 1100 900 >a
	result cycles 1005 1105 905 >near
	result cycles 2000 2200 1800 >far
	run -0 --separate-stderr srv6bench compare a near --json
	holds '.comparisons[0] | .verdict == "no difference shown" and .interval[0] < 0'
	# Computed by hand: the standard error of the logarithms is 0.08197, and Student's t is
	# 2.776 for 4 degrees of freedom.
	run -3 --separate-stderr srv6bench compare a far --json
	holds '.comparisons[0].interval | map(round) == [59, 151]'
	run -3 --separate-stderr srv6bench compare a far
	[[ $(tr '\n' ' ' <<<"$output") == *'No cause is named: a saved result holds no trace'* ]]

	result cycles 1000 9000 >wild
	run -2 --separate-stderr srv6bench compare a wild --json
	holds '.comparisons[0] | .verdict == "no difference shown" and .change > 100'
}

# bats test_tags=long
@test "the mean is judged where samples differ by nature, though the median stays" {
	local slower='ip -6 route replace b::/64 encap seg6 mode encap segs f1::,f1::2,f1::3,f1::4 dev out'
	local -a sides=(mixed.scenario 'fib6:routes=300,path=input' --samples 400)
	printf '%s\n' 'config tunsrc set 12:3::2' 'config route add f1::/16 via 12:2::1 dev out' \
		'config route add b::/64 via 12:2::1 dev out' 'send udp dst=f1::2 flows=9' 'send udp dst=b::2' >mixed.scenario
	counted "${sides[@]}" -o before.json
	counted "${sides[@]}" -o again.json
	counted mixed.scenario --samples 400 --setup "$slower" -o after.json
	run -0 --separate-stderr srv6bench compare before.json again.json --threshold 0 --json
	holds '.comparisons[] | .verdict == "no difference shown" and .method == "exact"'
	holds '.before.results[] | .mixture'
	run -3 --separate-stderr srv6bench compare before.json after.json --json
	holds '.comparisons[0] | .before.p50 == .after.p50 and .verdict == "slower" and .change > 1.5'
	holds '.comparisons[0].after.estimate == .after.results[0].run_means[0]'
	run -3 srv6bench compare before.json after.json
	[[ $output == *'Mean instructions an operation'* ]]

	run -0 srv6bench show before.json mixed.scenario --json
	holds '.results | map(.scenario) == ["mixed.scenario"]'
}

# bats test_tags=long
@test "the mean is judged where only it has moved, also for times and for one sample in 500" {
	result cycles 1000 1001 999 | jq '.results[0].run_means = [1010, 1011, 1009]' >a
	jq '.results[0].run_means[] += 101' a >b
	run -3 --separate-stderr srv6bench compare a b --json
	holds '.comparisons[0] | .method == "unpaired" and (.change | round) == 10'
	result instructions 1000 | jq '.results[0] |= (.mean = 1000 | .run_means = [1000])' >a
	jq '.results[0] |= (.mean = 1100 | (.p999, .max) = 51000)' a >b
	run -3 --separate-stderr srv6bench compare a b --json
	holds '.comparisons[0].change == 10'
}

@test "rounds that took turns are paired, so that a drift cancels" {
	paired() {
		result cycles 1000 2000 3000 | jq --argjson by "$1" '.environment.pairing = "p" |
			.results[0].rounds = (.results[0].runs | map([., . * 1.5, . * 2, . * 3] | map(. * $by)))'
	}
	paired 1 >a
	paired 1.03 >b
	run -3 --separate-stderr srv6bench compare a b --json
	holds '.comparisons[0] | .method == "paired" and .verdict == "slower" and (.change - 3 | fabs) < 0.001'
}

@test "the means of rounds show a cost of few packets, though stalls have spoilt the means of the boots" {
	result cycles 1000 1000 1000 1000 | jq '.environment.pairing = "p" | .results[0] |= (.run_means = [1010, 1300, 1010, 1200]
		| .rounds = [range(4) | [999, 1001, 998, 1002]] | .round_means = [range(4) | [1010, 1012, 1011, 1900]])' >a
	jq '.results[0] |= (.run_means = [1300, 1040, 1250, 1040] | .round_means = [range(4) | [1900, 1042, 1041, 1040]])' a >b
	run -3 --separate-stderr srv6bench compare a b --json
	holds '.comparisons[0] | .method == "paired" and (.change | round) == 3'
	jq '.results[0].round_means |= .[1:]' a >b
	fails 1 "'round_means' and 'runs' differ" srv6bench compare a b
}

@test "every difference in the environments is told" {
	result instructions 1000 >a
	jq '.environment |= (.kernel = "7.0" | .init_on_alloc = false | .vulnerabilities.mds = "Odd" | .new = 1)
		| .results += [.results[0] | .scenario = "inline"]' a >b
	run -0 --separate-stderr srv6bench compare a b
	for text in 'kernel differs' init_on_alloc vulnerabilities.mds 'new differs' 'inline was measured only after'; do
		[[ $stderr == *"$text"* ]]
	done
	run -0 --separate-stderr srv6bench compare a a
	[[ -z $stderr ]]
}

# bats test_tags=long
@test "a change in only the hits, or a scenario that no longer runs, is a regression" {
	counted fib6-128:routes=4000 encap --samples 5000 -o a
	jq '.results[0].hit |= ((.min, .p50, .p90, .p95, .p99, .p999, .max, .runs[0], .run_means[0]) *= 2)' a >b
	run -3 --separate-stderr srv6bench compare a b --json
	holds '.comparisons | map([.scenario, .change]) ==
		[["fib6-128:routes=4000", 0], ["fib6-128:routes=4000 (hits)", 100], ["fib6-128:routes=4000 (misses)", 0], ["encap", 0]]'
	jq '.skipped = [{scenario: "encap", reason: "gone"}] | del(.results[1]) | .results[0].keys.pattern = "list"' a >b
	run -3 srv6bench compare a b
	[[ $output == *'the value of a key differs'*'encap no longer runs'* ]]
}

@test "what cannot be compared is refused" {
	result instructions 1000 >a
	result cycles 1000 >timed
	jq '.results[0].scenario = "inline"' a >other
	head -c 200 a >cut.json
	fails 1 'instructions with cycles' srv6bench compare a timed
	fails 1 'no scenario in common' srv6bench compare a other
	fails 1 'cut.json: line' srv6bench compare a cut.json
	fails 1 'second result' srv6bench compare a
	fails 1 percentage srv6bench compare a a --threshold 2,5
}

@test "the block for a commit message keeps to 72 columns" {
	result cycles 100000 110000 900000 | jq --arg long "$(printf 'long%.0s' {1..30})" \
		'.results += [.results[0] | .scenario = "encap:" + $long | .keys.segs = 2] | .environment.append = $long' >a
	jq '.results[].reallocs_per_packet = 1' a >b
	srv6bench compare b a --format commit >block
	grep 'reallocations a packet: 1 -> 0' block
	(($(wc -L <block) <= 72))
}

# bats test_tags=long
@test "ab compares two sets of boot parameters, and compare reads what it saved" {
	srv6bench ab forward6 encap:cloned=on --on count --append '' --append init_on_alloc=0 -o ab.json >printed
	holds '.comparisons | .[0].change == 0 and .[1].verdict == "faster"' ab.json
	holds '.before.environment.init_on_alloc and (.after.environment.init_on_alloc | not)' ab.json
	diff <(srv6bench compare ab.json) printed
}

@test "a stored comparison of format 1 opens whole" {
	run -0 srv6bench compare "$TESTS/samples/comparison-1.json" --json
	holds ". == $(<"$TESTS/samples/comparison-1.json")"
}

@test "ab refuses sides that it cannot make" {
	fails 1 'own guests' srv6bench ab encap --on host
	fails 1 'once for each side' srv6bench ab encap --kernel 6.1 --kernel 6.1 --kernel 6.12
	fails 1 'given 2 times' srv6bench run encap --kernel 6.1 --kernel 6.12
}

@test "a patch that does not apply, and a tree that does not build, are clear errors" {
	export XDG_CACHE_HOME=$PWD/cache
	mkdir -p tree/net
	touch tree/Kconfig tree/net/Kconfig
	printf 'VERSION = 9\nPATCHLEVEL = 9\nallnoconfig:\n\t@echo broken on purpose; false\n' >tree/Makefile
	fails 1 'l2-fix.patch does not apply' srv6bench ab encap --kernel ./tree --patch "$TESTS/../patches/l2-fix.patch"
	fails 1 'no such file' srv6bench ab encap --kernel ./tree --patch missing.patch
	fails 1 'git repository' srv6bench run encap --kernel ./tree --rev HEAD
	fails 1 'not a kernel configuration' srv6bench run encap --kernel ./tree --config tree/Makefile
	fails 2 'broken on purpose' srv6bench run encap --kernel ./tree --on uml
	[[ $(find tree -type f | wc -l) == 3 ]]
}
