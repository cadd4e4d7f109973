# SPDX-License-Identifier: GPL-2.0-only
# Tests that a broken kernel gets no figure and no verdict, and fails the check for its fault.
# uml/broken.bats has a few more such tests.
# shellcheck disable=SC2154 # broken sets refusal

load ../helpers

@test "an entry point that strays from the table is refused, and the others are not" {
	broken coarse-output4 fib4:path=output 'the look-up of ' fib-match
	holds '.["fib-match"].failures | all(contains("path=output"))'
}

@test "a fault that only a cold route shows is refused" {
	fails 2 'the route was cold' srv6bench run inline --on uml --patch "$PATCHES/corrupt-cold.patch"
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
	[[ $refusal =~ about\ [0-9]{4}\ bytes\ a\ packet ]]
	broken leak-objects fib6 'the kernel leaks' leak
	[[ $refusal =~ about\ 16\ bytes\ a\ look-up ]]
}

@test "a kernel that refuses every seg6 route fails the checks, and skips none" {
	broken refuse-routes encap "version and configuration do have it" \
		encap-realloc dst-cache tunsrc vlan-mac-header wire-format behaviours flows next-hop unusual-headers drops leak
}
