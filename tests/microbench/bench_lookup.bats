# SPDX-License-Identifier: GPL-2.0-only
# Tests of the route look-up scenarios, and of how they are measured.
# shellcheck disable=SC2016 # jq expands its own variables

load ../helpers

@test "linear look-ups match two in three of the /48s, and about one in 400 of the /128s" {
	run -0 counted fib6-48:pattern=linear fib6-128:pattern=linear --json
	holds '.results | all(.routes == 40000 and .table == "generated")'
	holds '.results[0] | .hits == 20000 and .misses == 10000 and .hit.samples == 20000 and .miss.samples == 10000'
	holds '.results[1] | (.samples / .hits) as $one_in | $one_in > 300 and $one_in < 550'
}

@test "routes= scales each of the seven, and takes a range" {
	run -0 counted {fib4-view,fib4-view2017,fib4-32,fib6-view,fib6-view2017,fib6-48,fib6-128}:routes=10..1000x100 \
		--samples 500 --json
	holds '.results | map(.routes) == [range(7) | 10, 1000]'
	holds '.results | map(.keys.pattern) | unique == ["prefix", "uniform"]'
	holds '.results | map(select(.keys.pattern == "prefix")) | all(.misses == 0)'
	holds '.results | all(.load_seconds == null and .p50_ns == null)'
}

@test "every entry point agrees with the table on what hits, on both kernels" {
	for kernel in 6.1 6.12; do
		run -0 srv6bench run --attach "$GUESTS/$kernel" --samples 900 --json \
			{fib4,fib6-48}:routes=3000,pattern=linear,path=table,output,input
		holds '.results | .[:3], .[3:] | (map(.hits) | unique | length == 1) and .[0].hits > 0 and .[0].misses > 0'
	done
}

@test "the table alone costs less than the entry points above it" {
	run -0 counted {fib4,fib6}:routes=1000,path=table,output,input --samples 1000 --json
	holds '.results | map(.p50) | .[0] < .[1] and .[0] < .[2] and .[3] < .[4] and .[3] < .[5]'
}

@test "a batch is a mean of only hits or only misses, and is labelled" {
	counted fib6-48:routes=1000,batch=1,24 --samples 600 -o result.json >printed
	holds '.results | .[1].hits + .[1].misses == 600 * 24' result.json
	holds '.results | (.[1].hit.mean - .[0].hit.mean | fabs) < 30 and (.[1].miss.mean - .[0].miss.mean | fabs) < 30' result.json
	grep 'mean of 24 look-ups' printed
}

@test "the user's addresses are looked up as they are, repeats included" {
	echo 10.0.0.0/8 >table
	printf 'address\n10.0.0.1\n11.0.0.1\n2001:db8::1\n10.0.0.1\n' >addresses
	run -0 --separate-stderr counted fib4 --table table --addresses addresses --samples 300 --json
	holds '.results[0] | .addresses == 2 and .hits == 200 and .misses == 100 and .keys.pattern == "list"'
	fails 1 'not a prefix' srv6bench run fib4 --addresses table
	fails 1 'needs --addresses' srv6bench run fib4:pattern=list
	fails 1 'real CPU' srv6bench run fib4:cache=cold --on count
}

@test "a table's kernel memory is its own, not an earlier one's" {
	run -0 counted fib6-48:routes=20000,10000 --samples 100 --json
	holds '.results | map(.table_bytes / .routes) | all(. > 200 and . < 1000) and (.[0] / .[1] - 1 | fabs) < 0.15'
}
