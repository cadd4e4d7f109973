# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2016 # jq and the guest's shell expand their own variables

load ../helpers

@test "every packet scenario forwards every packet, verified" {
	mapfile -t names < <(srv6bench list --json | jq -r '.[] | select(.kind == "packet") | .name')
	((${#names[@]} >= 8))
	for kernel in 6.1 6.12; do
		run -0 srv6bench run --attach "$GUESTS/$kernel" --json --samples 600 "${names[@]}" \
			encap:segs=127 inline:segs=126 encap.red:segs=2 l2encap.red:segs=3,tunsrc=off
		holds ".results | length == ${#names[@]} + 4 and all(.forwarded == 600 and .unit == \"ticks\")"
	done
}

@test "counts are the same in two guests, and rank as the code says they must" {
	local -a scenarios=(forward6 encap encap:cloned=on encap:tunsrc=off encap:segs=8 --samples 2000)
	counted "${scenarios[@]}" -o first.json
	srv6bench run "${scenarios[@]}" --on count --kernel 6.12 -o second.json
	holds 'map(.results | map(.p50)) | .[0] == .[1]' first.json second.json
	holds '.results | map(.p50) | .[0] < .[1] and .[1] < .[2] and .[1] < .[3] and .[1] < .[4]' first.json
	holds '.results | .[1].baseline.extra == .[1].p50 - .[0].p50' first.json
	holds '.results | all(.unit == "instructions") and map(.reallocs_per_packet) == [0, 0, 1, 0, 0]' first.json
	holds '.format == 1 and (.environment | .machine == "count" and .init_on_alloc and .timer_overhead > 0
		and (.kernel | startswith("6.12.")) and (.compiler | contains("gcc"))
		and .vulnerabilities.meltdown and .seed == 1)' first.json
}

@test "with no route to the first segment, the run fails and writes nothing" {
	fails 2 'packets were dropped' counted encap --setup 'srv6ctl route del f1::/16' -o result.json
	[[ ! -e result.json ]]
}

@test "packets that come out wrong fail the run" {
	fails 2 'source address' counted encap --setup 'srv6ctl tunsrc unset'
	fails 2 'segment list' counted encap:segs=2 --setup 'srv6ctl route replace b::/64 segs f1::,f9:: dev out'
	fails 2 '78 bytes, not 142' counted encap --setup 'srv6ctl route replace b::/64 via 12:2::1'
}

@test "generated tables give a spread, and the seed decides it" {
	for name in 1 1-again 2; do
		counted fib4:routes=3000 fib6:routes=3000 --samples 3000 --seed "${name%-*}" -o "$name.json"
	done
	holds '.results | all(.routes == 3000 and .hits == 3000 and .addresses == 3000 and .p90 > .min)' 1.json
	holds 'map(.results | map([.table_hash, .p50])) | .[0] == .[1] and .[0] != .[2]' 1.json 1-again.json 2.json
}

@test "a table may be compressed, untidy and of both families" {
	printf '\xef\xbb\xbfprefix\r\n10.0.0.0/8\r\n# a note\r\n\r\n10.0.0.1/8\r\n2001:DB8::/32\r\n::/0' | xz >table
	counted fib4 fib6 --table table --samples 100 -o result.json
	holds '.results | map(.routes) == [1, 2]' result.json
}

@test "a real IPv6 view is loaded whole" {
	needs_tables
	run -0 counted fib6 --table "$SRV6_TABLES/v6-2026.txt.gz" --json
	holds '.results[0] | .routes == 246175 and .addresses >= 10000 and .misses == 0'
}

# bats test_tags=quick
@test "a bad table is refused before anything boots" {
	printf '10.0.0.0/8\n10.1.0.0/33\n' >bad
	seq -f '10.0.%g.0/24' 0 255 | gzip | head -c 300 >cut.gz
	echo 10.0.0.0/8 >v4
	: >empty
	fails 1 'bad: line 2' srv6bench run fib4 --table bad
	fails 1 truncated srv6bench run fib4 --table cut.gz
	fails 1 empty srv6bench run fib4 --table empty
	fails 1 'No such file' srv6bench run fib4 --table missing
	fails 1 'no IPv6 prefix' srv6bench run fib6 --table v4
	fails 1 'look-up scenarios' srv6bench run encap --table v4
}

# bats test_tags=quick
@test "a bad scenario or option is refused before anything boots" {
	fails 1 'expected one of: fib4' srv6bench run encpa
	fails 1 "no key 'segs'" srv6bench run forward6:segs=2
	fails 1 127 srv6bench run encap:segs=128
	fails 1 "'maybe'" srv6bench run encap:tunsrc=maybe
	fails 1 repeats srv6bench run encap encap:segs=1
	fails 1 --samples srv6bench run encap --samples 0
	fails 1 'running kernel' srv6bench run encap --on host --kernel 6.1
	fails 1 emulated srv6bench run encap --on count --cpu 0
	fails 1 'cannot write' srv6bench run encap -o missing/result.json
}

@test "show prints a saved result as run did" {
	counted fib6:routes=100 encap --samples 500 -o result.json >printed
	srv6bench show result.json | diff - printed
	diff <(srv6bench show --json - <result.json) result.json
	grep -E '^encap .* \+[0-9]+ +1\.[0-9]+x$' printed
}

# bats test_tags=quick
@test "a stored result of format 1 opens whole" {
	srv6bench show --json "$TESTS/samples/result-1.json" | diff - "$TESTS/samples/result-1.json"
	run -0 srv6bench show "$TESTS/samples/result-1.json"
	[[ $output == *"50th=$(jq '.results[0].p50' "$TESTS/samples/result-1.json") "* ]]
}

# bats test_tags=quick
@test "a damaged result is refused, with the reason" {
	damaged() {
		jq "$2" "$TESTS/samples/result-1.json" >damaged.json
		fails 1 "$1" srv6bench show damaged.json
	}
	damaged newer '.format = 99'
	damaged "'p50' is missing" 'del(.results[0].p50)'
	damaged 'add up' '.results[0].histogram.counts[0] += 1'
	damaged 'out of order' '.results[0].p50 = 1'
	damaged 'unknown unit' '.results[0].unit = "ns"'
	damaged 'not a result' '.results'
	head -c 500 "$TESTS/samples/result-1.json" >cut.json
	fails 1 'cut.json: line' srv6bench show cut.json
}

@test "--on host loads the module, and leaves nothing, even when killed" {
	in_guest <<-'END'
		[[ ! -d $files ]] || rmmod srv6bench
		has "$(srv6bench run encap --on host --samples 300 --json)" '"machine": "host"'
		[[ ! -d $files ]]
		srv6bench run encap --on host --samples 10000000 &
		until [[ -d $files ]]; do sleep 0.1; done
		sleep 2
		kill -KILL $!
		for _ in {1..300}; do [[ ! -d $files ]] || sleep 0.1; done
		[[ ! -d $files ]]
		is "$(ip -br link | cut -d' ' -f1; ip netns)" lo
	END
}
