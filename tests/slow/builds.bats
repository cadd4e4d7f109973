# SPDX-License-Identifier: GPL-2.0-only
# Tests of the kernels that srv6bench builds from source.
# shellcheck disable=SC2154 # run sets stderr

load ../source

@test "ab of the L2 fix: l2encap is faster, forward6 is unchanged, and the tree is untouched" {
	needs_l2_fault
	touch stamp
	sed 's/$/\r/' "$PATCHES/l2-fix.patch" >'my "fix".patch'
	run -0 --separate-stderr srv6bench ab forward6 l2encap --on count --kernel "$TREE" --patch 'my "fix".patch' --json
	holds '.comparisons[0].change == 0'
	holds '.comparisons[1] | .verdict == "faster" and .before.reallocs_per_packet == 1 and .after.reallocs_per_packet == 0'
	holds '.after.environment.patches == ["my \"fix\".patch"]'
	silent find "$TREE" -newer stamp
}

@test "ab of a kernel against itself shows exactly no change" {
	run -0 --separate-stderr srv6bench ab fib4 fib6 forward4 encap l2encap inline --on count --config small --json
	holds '.comparisons | length == 6 and all(.verdict == "no difference shown" and .method == "exact")'
	holds '.comparisons[2:] | all(.change == 0)'
}

@test "ab finds a cost that only every 8th packet of one flow has" {
	run -3 --separate-stderr srv6bench ab encap --on count --base-patch "$PATCHES/trouble.patch" \
		--append '' --append ipv6.trouble=5 --json
	holds '.comparisons[0] | .before.p50 == .after.p50 and (.after.estimate - .before.estimate | . > 120 and . < 130)'
}

@test "objects that kfree_rcu() holds back are no leak, but objects that are never freed are" {
	local -a kernel=(--on count --patch "$PATCHES/trouble.patch")
	srv6bench run encap "${kernel[@]}" --append ipv6.trouble=6
	fails 2 'the kernel leaks: it keeps about 0.32 bytes' srv6bench run encap "${kernel[@]}" --append ipv6.trouble=4
}

@test "an oops of an x86 kernel comes with functions and lines" {
	fails 2 'the guest died' srv6bench run encap --on count --patch "$PATCHES/trouble.patch" --append ipv6.trouble=3
	[[ $stderr =~ RIP:\ [^\ ]*make_trouble\+0x[^\ ]*\ \(net/ipv6/seg6_iptunnel.c:[0-9]+\) ]]
	[[ $stderr =~ \ seg6_input\+0x[^\ ]*\ \(net/ipv6/seg6_iptunnel.c:[0-9]+\) ]]
}

@test "ab takes two revisions, and run takes uncommitted work" {
	in_tree apply "$PATCHES/always-expand.patch"
	run -0 --separate-stderr srv6bench run encap --on count --kernel "$TREE" --json
	holds '.results[0].reallocs_per_packet == 1'
	in_tree commit -qam 'always expand'
	run -3 --separate-stderr srv6bench ab encap --on count --kernel "$TREE" --rev base --rev HEAD --json
	holds '.comparisons[0].regression and (.after.environment.source | contains("always expand"))'
	fails 1 "no revision 'nosuch'" srv6bench run encap --kernel "$TREE" --rev nosuch
}

@test "--kernel takes a build directory" {
	local build
	in_tree apply "$PATCHES/spin.patch"
	echo "/* $RANDOM$RANDOM */" >>"$TREE/net/ipv6/seg6_iptunnel.c"
	build=$(srv6bench lab --prepare --on count --kernel "$TREE" --json | jq -r .build)
	run -0 srv6bench lab --kernel "$build" -- ls /sys/module/kernel/parameters
	[[ $output == *seg6_spin* ]]
}

@test "--config takes the user's own, and adds what the lab needs" {
	grep -v 'HOSTFS\|INIT_ON_ALLOC' "$(srv6bench lab --prepare --on uml --json | jq -r .root)/.config" | gzip >config.gz
	run -0 --separate-stderr srv6bench run encap --on uml --config config.gz --json
	holds '.environment | (.init_on_alloc | not) and .config == "config.gz"'
}

@test "a kernel that does not build, or does not boot, is a clear error" {
	echo 'not C' >>"$TREE/net/ipv6/seg6_iptunnel.c"
	fails 2 'does not build' srv6bench run encap --on uml --kernel "$TREE"
	[[ $stderr == *seg6_iptunnel.c:*error* ]]

	in_tree checkout -qf base
	echo 'static int __init die(void) { panic("on purpose"); } late_initcall(die);' >>"$TREE/net/ipv6/seg6_iptunnel.c"
	fails 2 'did not boot' srv6bench run encap --on uml --kernel "$TREE"
	[[ $stderr == *'on purpose'* ]]
}
