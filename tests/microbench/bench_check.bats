# SPDX-License-Identifier: GPL-2.0-only

load ../helpers

@test "stock kernels fail exactly the two checks of the L2 reallocation" {
	for kernel in 6.1 6.12; do
		run -3 srv6bench check --attach "$GUESTS/$kernel" --json
		holds '.checks | map(select(.status != "pass") | [.name, .status]) ==
			[["l2encap-realloc", "fail"], ["realloc-once", "fail"]]'
		holds '.checks | length >= 7 and all(.skipped == [])'
		holds '.checks | map(.failures[]) | all(startswith("l2encap"))'
	done
}

@test "a known fault fails its check only where that is named" {
	run -3 srv6bench check --attach "$GUESTS/6.12" checksum --json
	holds '.checks[0] | .known_failures == [] and (.failures | all(contains("csum=complete: skb->csum")))'
	holds '.checks[0].failures | map(split(":")[0]) ==
		["l2encap", "l2encap.red", "End", "End.X", "End.T", "End.next-csid", "End.B6.Encaps", "End"]'
	holds '.checks[0].failures[-1] | startswith("End:psp=on,")'
}

@test "check prints the evidence and the fix, as text and as TAP" {
	run -3 srv6bench check --attach "$GUESTS/6.12" tunsrc l2encap-realloc
	[[ $output == *'fail  l2encap-realloc'*'a packet: 1, not 0'*'fixed by bf515c9fae87'*'pass  tunsrc'* ]]
	run -3 srv6bench check --attach "$GUESTS/6.12" tunsrc l2encap-realloc --tap
	[[ $(grep -v '^#' <<<"$output") == $'TAP version 13\n1..2\nnot ok 1 - l2encap-realloc\nok 2 - tunsrc' ]]
	srv6bench check --attach "$GUESTS/6.12" tunsrc
	fails 1 'expected one of: encap-realloc' srv6bench check realloc
}

@test "a kernel on which nothing can be checked does not pass" {
	run -2 srv6bench check tunsrc --append ipv6.disable=1
	[[ $output == *'skip  tunsrc'*'no check could be made'* ]]
}
