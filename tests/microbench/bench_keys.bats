# SPDX-License-Identifier: GPL-2.0-only
# Tests of the scenario keys that help to explain what a packet costs.

load ../helpers

@test "a range shows where reallocation starts" {
	run -0 counted encap:headroom=78..81 inline:headroom=55,56 encap:segs=1..16x4 --json --samples 100
	holds '.results | map([.scenario, .reallocs_per_packet]) == [
		["encap:headroom=78", 1], ["encap:headroom=79", 1], ["encap:headroom=80", 0], ["encap:headroom=81", 0],
		["inline:headroom=55", 1], ["inline:headroom=56", 0],
		["encap:segs=1", 0], ["encap:segs=4", 0], ["encap:segs=16", 1]]'
	holds '.results[0].baseline.scenario == "forward6:headroom=78"'
}

@test "many rows give one table, and show picks a histogram from them" {
	counted encap:headroom=32..256+8 --samples 20 -o result.json >table
	[[ $(grep -c '^encap:headroom' table) == 29 && $(<table) != *│* ]]
	srv6bench show result.json encap:headroom=40 | grep │
	fails 1 'no result' srv6bench show result.json encap:headroom=41
}

@test "each key changes what the kernel does, as the counters show" {
	run -0 counted --json --samples 300 encap:cloned=on encap:dst_cache=cold encap:path=local \
		encap4:path=local,dst_cache=cold forward6:cloned=on encap:flows=1000 encap:vlan=7
	holds '.results | map([.reallocs_per_packet, .lookups_per_packet]) ==
		[[1, 1], [0, 2], [0, 1], [0, 2], [1, 1], [0, 1], [0, 1]]'
}

@test "every combination of keys comes out right, on both kernels" {
	for kernel in 6.1 6.12; do
		run -0 srv6bench run --attach "$GUESTS/$kernel" --json --samples 20 \
			{forward4,encap4,inline}:size=49,1500,flows=300,path=forward,local \
			{forward6,encap4,inline,l2encap}:vlan=4094,reorder_hdr=on,off,headroom=18,flows=2 \
			l2encap.red:cloned=on,dst_cache=cold,free_cpu=other,headroom=2048,size=1500 \
			encap:path=local,headroom=14,free_cpu=other
		holds '.results | length == 22 and all(.forwarded == 20)'
	done
}

@test "a combination that means nothing is refused" {
	fails 1 'no Ethernet header' srv6bench run l2encap:path=local
	fails 1 'two CPUs' srv6bench run encap:free_cpu=other --on count
	fails 1 'two CPUs' srv6bench run encap:free_cpu=other --on uml
	fails 2 'second CPU' counted encap:free_cpu=other
	fails 1 'needs vlan=' srv6bench run encap:reorder_hdr=off
	fails 1 path=local srv6bench run encap:vlan=5,path=local
	fails 1 'at least 18' srv6bench run encap:vlan=5,headroom=17
	fails 1 "no key 'dst_cache'" srv6bench run forward6:dst_cache=cold
}

# bats test_tags=quick
@test "a bad range is refused" {
	fails 1 "range's end" srv6bench run encap:headroom=64..32
	fails 1 "range's step" srv6bench run encap:headroom=32..64+0
	fails 1 "range's factor" srv6bench run encap:headroom=32..64x1
	fails 1 'a step' srv6bench run encap:flows=1..60000
	fails 1 headroom srv6bench run encap:headroom=0..20
	fails 1 segs srv6bench run encap:segs=1,
}
