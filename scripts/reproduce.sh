#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-only
# Repeats the measurements of published studies under UML, and prints each published result next to
# ours.
# Usage: reproduce.sh [PART...]
# shellcheck disable=SC2016 # jq expands its own variables
set -euo pipefail
shopt -s inherit_errexit
cd "$(dirname "$0")/../patches"

RUNS=10
SEVEN=(fib6-view fib6-view2017 fib6-48 fib6-128 fib4-view fib4-view2017 fib4-32)
ROUND='def short: . * 100 | round / 100; def signed: if . > 0 then "+\(.)" else . + 0 end;'

heading() {
	printf '\n| %s | published | ours |\n|---|---|---|\n' "$1"
}

# rate A B OPTION...: prints the packet rate of scenario A divided by that of B. Each scenario is
# measured against plain forwarding, in alternating rounds.
rate() {
	srv6bench run "$1" "$2" --on uml --runs $RUNS --json "${@:3}" |
		jq '.results | map(.baseline.ratio // 1) | .[1] / .[0]'
}

# row NAME PUBLISHED A B OPTION...: prints a table row with the published ratio and ours.
row() {
	local ours
	ours=$(rate "${@:3}")
	LC_ALL=C printf '| %s | %s | %.2f |\n' "$1" "$2" "$ours"
}

part_l2() {
	heading 'rate of l2encap over encap'
	row 'before the fix, init_on_alloc=1' 0.69 l2encap encap --append init_on_alloc=1
	row 'before the fix, init_on_alloc=0' 0.83 l2encap encap --append init_on_alloc=0
	row 'after the fix, init_on_alloc=1' 0.99 l2encap encap --append init_on_alloc=1 --patch l2-fix.patch
	row 'after the fix, init_on_alloc=0' 1.02 l2encap encap --append init_on_alloc=0 --patch l2-fix.patch
}

part_tunsrc() {
	heading 'rate with tunsrc over without'
	for mode in encap encap4 l2encap; do
		row "$mode" 'above 1' "$mode" "$mode:tunsrc=off"
	done
}

part_2017() {
	# Turn init_on_alloc off, since the kernel did not have that option until 2019.
	local -a common=(encap:size=1000 forward6:size=1000 --append init_on_alloc=0)

	heading 'rate of encap over plain IPv6, 1000 bytes'
	row 'a reallocation for every packet' 0.58 "${common[@]}" --patch always-expand.patch --patch no-input-cache.patch
	row 'skb_cow_head() instead' 0.75 "${common[@]}" --patch no-input-cache.patch
	row 'and a dst_cache on input' 0.89 "${common[@]}"
}

part_linkdown() {
	printf '\n| link-down test order | published | before | after | change | 95%% interval | verdict |\n'
	echo '|---|---|---|---|---|---|---|'
	for machine in count uml; do
		local -a scenarios=(fib4 fib6)
		# Match the published method, which used ascending addresses in batches of 24.
		[[ $machine == count ]] || scenarios=('fib4-32:routes=4096,pattern=linear,batch=24' fib4)
		srv6bench ab "${scenarios[@]}" --on $machine --patch linkdown-order.patch --threshold 100 --json |
			jq -r "$ROUND"'.before.results[0].unit as $unit | .comparisons[] |
				"| \(.scenario), \($unit) | \(if .scenario | startswith("fib4-32") then "132 to 126" else "" end)" +
				" | \(.before.estimate | short) | \(.after.estimate | short) | \(.change | short)%" +
				" | \(if .interval[0] == .interval[1] then "exact" else .interval | map(short) | join(" to ") + "%" end) | \(.verdict) |"'
	done
}

# Compares Linux 5.10, 6.1 and 7.2 with 6.12. Each kernel gets only one run, since an old UML takes
# minutes to load these tables.
part_kernels() {
	srv6bench sweep "${SEVEN[@]}" --on uml --runs 1 --kernel 6.12 --kernel 5.10 --kernel 6.1 --kernel 7.2 --json |
		jq -r "$ROUND"'.points as $points |
			"\n| cycles | \($points | map(.result.environment.kernel) | join(" | ")) |", "|---|---|---|---|---|",
			(.request.scenarios | to_entries[] | .key as $row | .value as $name |
				"| \(.value) | \($points[0].result.results[$row].run_means[0] | round) | " + ($points[1:] | map(.comparisons[] | select(.scenario == $name) |
					"\(.change | round | signed)%") | join(" | ")) + " |")'
}

part_patterns() {
	printf '\n| cycles | linear: hits | hit | miss | per prefix: hit |\n|---|---|---|---|---|\n'
	for scenario in "${SEVEN[@]}"; do
		srv6bench run "$scenario:pattern=linear,prefix" --on uml --json | jq -r --arg name "$scenario" "$ROUND"'.results |
			"| \($name) | \(.[0] | 100 * .hits / .samples | short)% | \(.[0] | .hit.p50 // if .hits > 0 then .p50 else "" end)" +
			" | \(.[0] | .miss.p50 // if .misses > 0 then .p50 else "" end) | \(.[1].p50) |"'
	done
}

(($#)) || set -- l2 tunsrc 2017 linkdown kernels patterns
srv6bench run forward6 --on uml --samples 300 --json |
	jq -r '.environment | "\(.source), under UML on \(.cpu_model); the clock steps by \(.clock_step)"'
for part; do
	"part_$part"
done
