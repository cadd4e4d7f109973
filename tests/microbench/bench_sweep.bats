# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2154 # run sets stderr

load ../helpers

@test "a sweep reports a kernel that fails, keeps the rest, and resumes" {
	local -a sweep=(srv6bench sweep l2encap --on count --kernel 6.12 --append '' --append mitigations=off -o sweep.json)
	"${sweep[@]}" 3>&- &
	eventually test -e sweep.json
	kill -KILL $!
	holds '.points | length == 1' sweep.json

	run -2 --separate-stderr "${sweep[@]}" --kernel ./missing --append-for './missing=x=1'
	[[ $stderr == *'cannot show what a CPU mitigation costs'*'6.12: kept from'*'2 of 4 could not'* ]]
	[[ $stderr != *'mitigations=off: kept'* && $output == *'./missing x=1'*"failed: there is no directory"* ]]
	holds '.points | map(.label) == ["6.12", "6.12 mitigations=off", "./missing x=1", "./missing mitigations=off x=1"]' sweep.json
	holds '.points[1] | (.result.environment.boot_parameters | endswith("mitigations=off")) and .comparisons[0].method == "exact"' sweep.json
	[[ $(srv6bench show sweep.json) == "$output" ]]

	cp sweep.json kept.json
	fails 1 'other than this sweep' "${sweep[@]}" --seed 2
	cmp sweep.json kept.json
}

# bats test_tags=quick
@test "a stored sweep of format 1 opens whole" {
	diff <(srv6bench show --json "$TESTS/samples/sweep-1.json") "$TESTS/samples/sweep-1.json"
}

@test "a sweep or a bisection that makes no sense is refused" {
	fails 1 twice srv6bench sweep fib4 --kernel 6.1 --kernel 6.1
	fails 1 'one of the kernels' srv6bench sweep fib4 --kernel 6.1 --append-for 6.2=x
	fails 1 '--good and --bad' srv6bench bisect fib4 --good v1
	git init -q repo
	git -C repo -c user.name=test -c user.email=test@localhost commit -q --allow-empty -m one
	fails 1 "revision 'v9'" srv6bench bisect fib4 --kernel ./repo --good v9 --bad HEAD
	fails 1 ancestor srv6bench bisect fib4 --kernel ./repo --good HEAD --bad HEAD
	fails 1 'one scenario' srv6bench bisect fib4 fib6 --kernel ./repo --good HEAD --bad HEAD
}
