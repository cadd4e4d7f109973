# SPDX-License-Identifier: GPL-2.0-only

load ../helpers

@test "stock kernels have no faults but the known ones, and a check with a failing case fails" {
	has_only_released_faults --attach "$GUESTS/6.1"
	holds '[.checks[].skipped[]] | all(startswith("End:psp=on"))'
	has_only_released_faults --attach "$GUESTS/6.12"
	holds '.checks | all(.skipped == [])'
	echo "$output" >all.json
	run --separate-stderr srv6bench check --attach "$GUESTS/6.12" gso --json
	holds ".checks == [$(jq '.checks[] | select(.name == "gso")' all.json)]"
}

# bats test_tags=quick
@test "a check that does not exist is refused" {
	fails 1 'expected one of: encap-realloc' srv6bench check realloc
}

@test "a kernel on which nothing can be checked does not pass" {
	run -2 srv6bench check tunsrc --append ipv6.disable=1
	[[ $output == *'skip  tunsrc'*'no check could be made'* ]]
}
