# SPDX-License-Identifier: GPL-2.0-only
# Tests that measure patches to the control plane, and that time two commands.
# shellcheck disable=SC2154 # run sets stderr

load ../helpers

@test "ab catches a patch that slows insertion, and only where it does" {
	run -3 --separate-stderr srv6bench ab route-add4 route-add6 --on uml --patch "$PATCHES/slow-insert.patch" --runs 6 --json
	holds '.comparisons | .[0].verdict == "slower" and .[0].change > 2 * (.[1].change | fabs)'
}

@test "ab counts the control plane in several boots, since its counts differ between them" {
	run --separate-stderr srv6bench ab encap route-add4:routes=500 --on count --setup true --setup : --json
	holds '.comparisons | map(.method) == ["exact", "paired"] and .[1].before.runs == 6'
}

@test "ab refuses a kernel that loses routes" {
	fails 2 '.99.0/24: the kernel took it, but has lost it' srv6bench ab route-add4 --on uml --patch "$PATCHES/lose-routes.patch"
}

@test "seg6 routes of IPv6 load under UML, though its atomic memory runs short" {
	run -0 --separate-stderr srv6bench run route-{add,replace}6:segs=2,routes=20000 fib6:path=bpf --on uml --json
	holds '.results | length == 3'
}

@test "ab pairs two files that time a command" {
	echo 'time true' >quick.scenario
	echo 'time sleep 0.05' >slow.scenario
	run -3 --separate-stderr srv6bench ab quick.scenario slow.scenario --on uml --runs 3 --samples 5 --json
	holds '.comparisons[0] | .method == "paired" and .after.estimate - .before.estimate > 40000'
}
