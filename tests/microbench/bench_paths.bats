# SPDX-License-Identifier: GPL-2.0-only
# Tests of the scenario keys that make a packet take more of the real data path, such as ecmp, vrf
# and rules.

load ../helpers

@test "multipath, a VRF and rules each cost more than one plain route" {
	run -0 counted encap4 encap4:{ecmp=3,vrf=on,rules=1,rules=50} forward6:ecmp=3,nhid=off,on,flows=96 --samples 200 --json
	# shellcheck disable=SC2016 # the variable is jq's
	holds '.results | .[0].p50 as $plain | .[1:5] | all(.p50 > $plain)'
	holds '.results | .[4].p50 > .[3].p50 + 49 * 10'
	holds '.results | [.[1, 5, 6].verified] | all(index("their spread over 3 paths"))'
	holds '.results | .[0].keys | .ecmp == 1 and (has("routes") | not)'
	holds '.results[1] | .keys.ecmp == 3 and .baseline.scenario == "forward4:ecmp=3"'
}

@test "a kernel that uses one path of several, or a shorter prefix, is refused" {
	fails 2 'took only 1 of the 2 paths' counted forward4:ecmp=2,flows=64 \
		--setup 'ip route replace 198.19.0.0/16 via 198.18.2.100'
	printf '%s\n' 20.0.0.0/8 20.1.0.0/16 >two.txt
	fails 2 'the packet to 20.1.' counted forward4:flows=50 --table two.txt --setup 'ip route del 20.1.0.0/16'
}

@test "packets go through --table to many destinations, and so does the baseline" {
	printf '%s\n' 0.0.0.0/0 198.18.0.0/15 198.18.1.0/24 20.1.0.0/16 20.1.2.3/32 >table.txt
	run -0 counted encap4:flows=300 --table table.txt --samples 300 --json --output-pcap out.pcap
	holds '.results[0] | .routes == 5 and .flows == 300 and .keys.table == "on" and .table == "table.txt"'
	holds '.results[0].baseline.scenario == "forward4:flows=300,table=on"'
	[[ $(tcpdump -nr - <out.pcap | grep -oP '> \K[0-9.]+(?=\.9: UDP)' | sort -u | wc -l) == 300 ]]
	tcpdump -nr - <out.pcap | grep '> f1::20: .*> 20.1.2.3.9:'

	run -0 counted inline:routes=500,flows=100 --json
	holds '.results[0] | .routes == 500 and .table == "generated" and .samples == 2000'
	run -0 counted fib4 forward4 --table table.txt --samples 50 --json
	holds '.results[1] | has("routes") | not'
}

@test "a behaviour's flows have other next segments, and go on by several paths, a table or rules" {
	run -0 counted End:flows=3 --samples 30 --json --output-pcap out.pcap
	[[ $(tcpdump -nr - <out.pcap | grep -oP '12:1::1 > \K[^ ]+(?=: RT6)' | xargs) == 'f1:: f1::1 f1::2' ]]
	run -0 counted End End.{X,DT4,B6.Encaps}:ecmp=2,flows=64 End{,.DT6}:routes=200,flows=50 End.T:rules=20 --samples 64 --json
	holds '.results | [.[1:4][].verified] | all(index("their spread over 2 paths"))'
	holds '.results | [.[4:6][].verified] | all(any(contains("longest prefix")))'
	holds '.results[0].keys.flows == 1'
	fails 1 'cannot go with flows=' srv6bench run End:burst=4,flows=2
	fails 1 ecmp srv6bench run End.DX2:ecmp=2
}

@test "a GSO packet and a burst come out as consecutive segments" {
	for key in gso burst; do
		run -0 counted encap4:proto=tcp,size=140,$key=3 --samples 20 --json --output-pcap $key.pcap
		holds '.results[0].reallocs_per_packet == null'
	done
	cmp gso.pcap burst.pcap
	run -0 --separate-stderr tcpdump -nSvvr - <gso.pcap
	[[ $output == *'id 0,'*'(correct), seq 4294967280:84'*'id 1,'*'(correct), seq 84:184'*'id 2,'*'(correct), seq 184:284'* ]]
}

@test "a burst's sample is the mean of its packets, and GRO merges those of TCP" {
	run -0 counted encap encap:burst=16,proto=udp,tcp --samples 50 --json
	holds '.results | .[1].p50 < 1.2 * .[0].p50 and .[1].p50 > .[0].p50 / 3'
	holds '.results[2].lookups_per_packet == 1 / 16'
}

@test "the PSP flavor takes the SRH off" {
	counted End:psp=on --samples 10 --output-pcap out.pcap
	[[ $(tcpdump -nr - <out.pcap) == *'IP6 12:1::1 > f1::: IP6 12:1::1.9 > b::2.9: UDP'* ]]
}

# bats test_tags=quick
@test "keys that do not go together are refused" {
	fails 1 'gso must be at most 41' srv6bench run encap:gso=42,size=1500
	fails 1 'a GSO packet has csum=partial' srv6bench run encap:gso=2,csum=none
	fails 1 'size must be at least 60' srv6bench run encap:proto=tcp,size=59
	fails 1 'burst= cannot go with cloned=on' srv6bench run End:burst=2,cloned=on
	fails 1 'vrf= cannot go with path=local' srv6bench run encap:vrf=on,path=local
	fails 1 'csum=complete is for a received packet' srv6bench run encap:csum=complete,path=local
	fails 1 'up to 1000000 with --table' srv6bench run encap:flows=65001
	fails 1 'routes= needs table=on' srv6bench run encap:table=off,routes=5
	fails 1 'takes no batch=, cache= or free_cpu=' srv6bench explain encap:free_cpu=other
	fails 1 'cannot honour gso=' srv6bench throughput encap:gso=2
}
