# SPDX-License-Identifier: GPL-2.0-only
# Tests of route look-ups in full Internet routing tables.

load ../helpers

SEVEN=(fib4-view fib4-view2017 fib4-32 fib6-view fib6-view2017 fib6-48 fib6-128)

@test "the seven scenarios run under uml, with nanoseconds, load time and memory" {
	run -0 --separate-stderr srv6bench run "${SEVEN[@]}" fib6-48:cache=cold --on uml --json
	holds '.results | map(.routes) == [1050000, 500000, 500000, 260000, 40000, 40000, 40000, 40000]'
	holds '.results | all(.load_seconds > 0 and .table_bytes > 0)'
	# shellcheck disable=SC2016 # jq's variable
	holds '.environment.clock_khz as $khz | .results | all(.p50_ns * $khz / 1e6 - .p50 | fabs < 2)'
}

@test "generated views come within 10% of the real ones, in instructions" {
	needs_tables
	for pair in fib4-view:v4-2026.txt fib4-view2017:v4-2017.pfx2as fib6-view:v6-2026.txt fib6-view2017:v6-2017.pfx2as; do
		run -0 --separate-stderr srv6bench run "${pair%:*}" "${pair%%-*}" --table "$SRV6_TABLES/${pair#*:}.gz" \
			--on count --config small --json
		holds '.results | .[0].table == "generated" and .[1].table != "generated" and (.[0].p50 / .[1].p50 - 1 | fabs) < 0.1'
	done
}

@test "the link-down reordering saves instructions for IPv4, and none for IPv6" {
	run -0 --separate-stderr srv6bench ab fib4 fib6 --on count --patch "$PATCHES/linkdown-order.patch" --json
	# The mean counts of two boots differ by up to 0.001%, even with one kernel.
	holds '.comparisons | .[0].verdict == "faster" and .[1].verdict == "no difference shown" and (.[1].change | fabs) < 0.01'
}
