# SPDX-License-Identifier: GPL-2.0-only
# Tests of the differential check with more faults, more seeds and other machines.
# uml/differential.bats has the basic tests.
# shellcheck disable=SC2016 # awk expands its own fields

load ../helpers

HIDDEN=(--patch "$PATCHES/hidden-faults.patch")

@test "equal kernels never differ, whatever the seed" {
	local seed
	for seed in {2..11}; do
		srv6bench check differential --on uml --kernel 6.12 --kernel 6.12 --seed "$seed"
	done
}

@test "the patches that only make the kernel faster pass" {
	srv6bench check --patch "$PATCHES/linkdown-order.patch" --on uml
	needs_l2_fault
	run -0 --separate-stderr srv6bench check --patch "$PATCHES/l2-fix.patch" --on uml --json
	holds '.checks[] | select(.name == "l2encap-realloc") | .fixes | length == 4'
}

@test "a wrong device for netfilter, a device's reference and a missing RCU lock are each found" {
	run -3 srv6bench check differential "${HIDDEN[@]}" --on uml --append ipv6.fault=5
	[[ $output == *"IPv6 input hook sees a packet: input device none, was p"*'nf_hooks_lwtunnel=1'* ]]
	run -3 srv6bench check differential "${HIDDEN[@]}" --on uml --append ipv6.fault=6 --no-sanitizers
	[[ $output == *'unregister_netdevice: waiting for lo'*'encap seg6 mode'* ]]
	run -3 srv6bench check differential "${HIDDEN[@]}" --on uml --append ipv6.fault=7
	[[ $output == *'suspicious RCU usage'*'net/ipv6/seg6_local.c:'* ]]
}

@test "a stale pointer, a stale control block and a second mistake in a checksum are each found" {
	run -3 srv6bench check differential "${HIDDEN[@]}" --on uml --append ipv6.fault=9
	[[ $output == *'use-after-free in '*'net/ipv6/seg6_local.c:'*'flavors psp'*'cloned until the next allocation'*'Freed by'* ]]
	run -3 srv6bench check differential "${HIDDEN[@]}" --on uml --append ipv6.fault=10 --no-sanitizers
	[[ $output == *'action End.D'*'destination options / SRH'* ]]
	run -3 srv6bench check differential "${HIDDEN[@]}" --on uml --append ipv6.fault=11
	[[ $output == *'skb->csum'*'its error'*'psp'* ]]
}

@test "x86 kernels are compared too, with sanitizers and lines" {
	run -0 --separate-stderr srv6bench check differential "${HIDDEN[@]}" --on emulated --json
	holds '.checks[0] | (.evidence | contains("with sanitizers")) and .untested_lines != []'
	fails 2 'treat packets differently' srv6bench ab End "${HIDDEN[@]}" --on count --append ipv6.fault=1
}

@test "Debian's kernels are compared without a build" {
	run -0 --separate-stderr srv6bench check differential --kernel 6.1 --kernel 6.1 --on emulated --duration 30 --json
	holds '.checks[0].skipped | any(contains("two kernels that srv6bench builds")) and any(contains("several paths"))'
}

@test "make mutate tells a mutant that is caught from one that cannot be" {
	local -a numbers
	make -sC "$TESTS/.." O="$BUILD" mutate ONLY=none
	words_of numbers awk -F '\t' '$4 == "advance_nextseg" || $5 ~ /^pr_info|IP6SKB_L3SLAVE/ { print $1 }' "$BUILD/mutate/mutants"
	run -0 make -sC "$TESTS/.." O="$BUILD" mutate ONLY="${numbers[*]}"
	[[ $output == *'caught 4 of 4 mutants'* && $(grep -c survived "$BUILD/mutate/outcomes") == 1 ]]
	grep -F 'VRF port (sdif) none, was p4' "$BUILD/mutate/outcomes"
}
