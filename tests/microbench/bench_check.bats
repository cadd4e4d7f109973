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

# bats test_tags=quick
@test "what needs two kernels is refused with one, before anything is built" {
	local option
	fails 1 "'differential' compares two kernels; give --patch" srv6bench check differential
	for option in --output-differs --no-sanitizers --seed=2 --duration=5 --replay=x --reproducers=x; do
		fails 1 "${option%=*} means nothing with one kernel" srv6bench check "$option"
	done
	fails 1 "--seed means nothing without the check 'differential'" srv6bench check gso --patch y --seed 2
	fails 1 'no --on, --cpu, or choice of kernel' srv6bench check --attach x --patch y
	fails 1 'uses the running kernel' srv6bench check --on host --patch y
	fails 1 'cannot save reproducers in /dev/null' srv6bench check --patch y --reproducers /dev/null
}

# bats test_tags=quick
@test "a reproducer that is damaged is refused, with the step and the key" {
	# replay FILTER TEXT: changes the sample reproducer with the jq filter, and checks that
	# --replay refuses it with TEXT.
	replay() {
		jq "$1" "$TESTS/samples/reproducer-1.json" >changed.json
		fails 1 "$2" srv6bench check --replay changed.json --patch missing.patch
	}
	replay '.format = 2' 'from a newer srv6bench'
	replay 'del(.steps)' "not a reproducer of 'srv6bench check'"
	replay '.steps = []' 'from 1 to 2048 steps'
	replay '.steps[2].data = "0g"' "item 3: 'data' is not pairs of hexadecimal digits"
	replay '.steps[2].data = "00" * 40000' "item 3: 'data' has more than"
	replay '.steps[2].arguments = [4294967296]' 'item 3: argument 1 has more than 32 bits'
	replay '.steps[2].operation = "exec"' "'operation'"
	fails 1 "takes no check's name" srv6bench check gso --replay changed.json --patch y
}
