# SPDX-License-Identifier: GPL-2.0-only
# Tests of scenario files with every command, and on kernels with extra configuration options.
# shellcheck disable=SC2154 # run sets stderr

load ../helpers

EXAMPLES=$TESTS/../examples
TUNNELS=(--on uml --config-add 'IPV6_RPL_LWTUNNEL=y,CONFIG_IPV6_IOAM6_LWTUNNEL=y')

@test "the examples of RPL and IOAM give the headers that tcpdump expects" {
	srv6bench run "${TUNNELS[@]}" "$EXAMPLES/rpl.scenario" --output-pcap rpl.pcap
	[[ $(tcpdump -nr - <rpl.pcap) == *'RT6 (len='*', type=3'* ]]
	run -0 --separate-stderr srv6bench run "${TUNNELS[@]}" "$EXAMPLES/ioam.scenario" --output-pcap ioam.pcap --json
	holds '.environment.config_add == ["CONFIG_IPV6_RPL_LWTUNNEL=y", "CONFIG_IPV6_IOAM6_LWTUNNEL=y"]'
	[[ $(tcpdump -nvr - <ioam.pcap) == *'> f1::1: HBH'*0x31* ]]
}

@test "ab gives the figure and the cause of a second reallocation in RPL and in IOAM" {
	for tunnel in rpl ioam; do
		run -3 --separate-stderr srv6bench ab "${TUNNELS[@]}" --patch "$PATCHES/$tunnel-realloc.patch" \
			"$EXAMPLES/$tunnel.scenario:headroom=22" --runs 6 --json
		holds '.comparisons[0] | .before.reallocs_per_packet == 1 and .after.reallocs_per_packet == 2'
		holds '.causes[0] | tostring | contains("pskb_expand_head")'
		holds '.after.results[0].verified | index("the same bytes out of both sides")'
	done
}

@test "an option that Kconfig drops, or does not know, is named" {
	fails 1 'Kconfig dropped CONFIG_CLS_U32_PERF=y' srv6bench lab --prepare --on uml --config-add CLS_U32_PERF=y
	fails 1 'has no option CONFIG_NO_SUCH' srv6bench lab --prepare --on uml --config-add NO_SUCH=y
}

@test "--config-add, given twice, is for each side" {
	run --separate-stderr srv6bench ab forward6 --on uml --config-add '' "${TUNNELS[@]:2}" --runs 1 --json
	holds '(.before.environment | has("config_add") | not) and (.after.environment.config_add | length) == 2'
}

@test "ab compares two set-ups, or two files, on one kernel" {
	cp "$EXAMPLES/encap.scenario" .
	grep -v tunsrc encap.scenario >no-tunsrc.scenario
	run -3 --separate-stderr srv6bench ab encap.scenario no-tunsrc.scenario --json -o two.json
	holds '.comparisons | length == 1 and .[0].scenario == "encap.scenario vs no-tunsrc.scenario" and .[0].change > 10'
	holds '.warnings == [] and (.causes[0] | tostring | contains("ipv6_dev_get_saddr"))'
	run -3 srv6bench compare two.json

	setups=(--setup '' --setup 'ip sr tunsrc set ::' --on uml --runs 4)
	fails 2 'give --output-differs' srv6bench ab encap.scenario "${setups[@]}"
	run -3 --separate-stderr srv6bench ab encap.scenario "${setups[@]}" --output-differs
	[[ $output == *'by:'*'ip sr tunsrc'*ipv6_dev_get_saddr* && $stderr != *'setup differs'* ]]
}

@test "ab takes the mean of mixed frames, and traces those of a minority too" {
	slow='config route add c::/64 segs f1::,f2::,f3:: dev out'
	printf '%s\n' "$(grep ^config "$EXAMPLES/encap.scenario")" "$slow" >routes
	printf '%s\n' 'send udp dst=b::1 flows=9000' 'send udp dst=c::1 flows=3000' | cat routes - >blocks.scenario
	run --separate-stderr srv6bench ab blocks.scenario --setup '' --setup 'ip -6 route replace c::/64 encap seg6 mode encap segs f1::,f2::,f3::,f4::,f5::,f6::,f7::,f8::,f9::,fa::,fb::,fc:: dev out' \
		--output-differs --on uml --runs 2 --json
	holds '.after.results[0] | .mixture and (.rounds | map(length) == [1, 1])'
	holds '.causes[0] | tostring | contains("pskb_expand_head")'
}

@test "ab refuses a kernel that corrupts some of a file's flows" {
	sed 's/size=64/flows=300/' "$EXAMPLES/encap.scenario" >flows.scenario
	fails 2 'treat packets differently: p1 sends a frame: SRH tag 1, was 0' srv6bench ab flows.scenario --on uml --patch "$PATCHES/corrupt-flows.patch"
}

@test "explain, sweep, throughput and flame take a file" {
	cp "$EXAMPLES/encap.scenario" plain
	run -0 --separate-stderr srv6bench explain encap ./plain --on uml --json
	holds '.results | .[0].instructions == .[1].instructions'
	run -0 --separate-stderr srv6bench explain "$EXAMPLES/l3vpn.scenario" --on uml --json
	holds '.results[0].operations == 8'

	sweep=(sweep ./plain --on uml --runs 2 --append '' --append init_on_alloc=0 -o sweep.json)
	srv6bench "${sweep[@]}"
	holds '.points | length == 2 and all(.result.results[0].kind == "file")' sweep.json
	echo 'send udp dst=b::3' >>plain
	fails 1 'something other than this sweep' srv6bench "${sweep[@]}"

	run -0 --separate-stderr srv6bench throughput "$EXAMPLES/l3vpn.scenario" encap4:routes=100,flows=50 --runs 1 --duration 0.1 --json
	holds '.results | all(.mrr_pps > 1000) and (.[0].inputs_hash | length) == 16'
	srv6bench flame "$EXAMPLES/l3vpn.scenario" --duration 2
	grep -q vrf_l3_rcv l3vpn.scenario.folded
}

@test "a capture of 100,000 frames goes through a million routes" {
	printf '%s\n' 'config route add 0.0.0.0/0 via 198.18.2.1' \
		'send udp dst=20.1.0.0 flows=50000 size=1400' 'send tcp dst=20.2.0.0 flows=50000' >make.scenario
	srv6bench run make.scenario --on uml --output-pcap large.pcap
	awk 'BEGIN { for (i = 0; i < 2^20; i++) printf "route add %d.%d.%d.0/24 via 198.18.2.1\n", 16 + i / 65536, i / 256 % 256, i % 256 }' >large.conf
	printf '%s\n' 'include large.conf' 'capture large.pcap' 'expect large.pcap ignore hoplimit' >large.scenario
	run -0 --separate-stderr srv6bench run large.scenario --on uml --json
	holds '.results[0] | .frames == 100000 and .samples == 100000 and .expect'
	silent find "${XDG_CACHE_HOME:-$HOME/.cache}/srv6bench" -maxdepth 1 -name 'request.*' -newer make.scenario
}

@test "a million flows go through a million routes" {
	run -0 --separate-stderr srv6bench run forward4:routes=1000000,flows=1000000 --on uml --json
	holds '.results[0] | .routes == 1000000 and .flows == 1000000 and .samples == 1000000'
}
