# SPDX-License-Identifier: GPL-2.0-only
# A broken kernel gets no figure and no verdict, and fails the check that is about its fault.
# shellcheck disable=SC2154 # run sets stderr

load ../helpers

# broken PATCH SCENARIO TEXT CHECK...: `ab` refuses it with that text, and those checks fail.
broken() {
	local check
	local -a kernel=(--on uml --patch "$TESTS/../patches/$1.patch")
	fails 2 "$3" srv6bench ab "$2" "${kernel[@]}" --runs 2
	refusal=$stderr
	run -3 --separate-stderr srv6bench check "${kernel[@]}" --json
	for check in "${@:4}"; do
		holds ".checks[] | select(.name == \"$check\") | .status == \"fail\""
	done
	holds '.checks | all(.skipped == [])'
}

@test "a look-up that finds a shorter prefix is refused, with the address and both prefixes" {
	broken shallow-match6 fib6 'the look-up of ' fib-match
	[[ $refusal =~ found\ [0-9a-f:]+/[0-9]+,\ but\ the\ table\ gives\ [0-9a-f:]+/[0-9]+ ]]
	fails 2 'but the table gives' srv6bench run fib6 --on uml --setup true --patch "$TESTS/../patches/shallow-match6.patch"
}

@test "an entry point that strays from the table is refused, and the others are not" {
	broken coarse-output4 fib4:path=output 'the look-up of ' fib-match
	holds '.checks | map(select(.name == "fib-match").failures[]) | all(contains("path=output"))'
}

@test "a fault in some flows is refused, with the flow and the byte" {
	broken corrupt-flows encap:flows=64 'flow 6: packets came out wrong: byte 7 of the SRH' flows
}

@test "a fault that only a cold route shows is refused" {
	fails 2 'the route was cold' srv6bench run inline --on uml --patch "$TESTS/../patches/corrupt-cold.patch"
}

@test "an outer header without the label, the class or the hop limit is refused" {
	broken no-flow-label encap 'a packet with a traffic class' unusual-headers
	broken no-class encap 'a packet with a traffic class' unusual-headers
	broken fixed-hop-limit encap 'a packet with a traffic class' unusual-headers drops
}

@test "a behaviour that ignores its parameter is refused" {
	broken ignore-nh6 End.X 'beside decoy routes' next-hop unusual-headers
	broken ignore-table End.T 'beside decoy routes' next-hop unusual-headers
}

@test "a behaviour that lets a bad packet through, or forgets a step, is refused" {
	broken no-hmac-check End 'a wrong HMAC: it must be dropped' drops
	broken early-decap End.DT46 'a segment still left: it must be dropped' drops
	broken no-advance End.B6.Encaps 'packets came out wrong' behaviours next-hop unusual-headers
}

@test "a leak of buffers, or of 16 bytes, is refused with its size" {
	broken leak-buffers encap 'the kernel leaks' leak
	[[ $refusal =~ about\ 4[0-9]{3}\ bytes\ a\ packet ]]
	broken leak-objects fib6 'the kernel leaks' leak
	[[ $refusal =~ about\ 1[4-8]\ bytes\ a\ look-up ]]
}

@test "a kernel that refuses every seg6 route fails the checks, and skips none" {
	broken refuse-routes encap "version and configuration do have it" \
		encap-realloc dst-cache tunsrc vlan-mac-header wire-format behaviours flows next-hop unusual-headers drops leak
}
