# SPDX-License-Identifier: GPL-2.0-only
# Tests of scenario files. tests/slow/files.bats has the tests that must build a kernel, and most of
# the tests with `ab`.
# shellcheck disable=SC2154 # run sets stderr

load ../helpers

EXAMPLES=$TESTS/../examples
SEG6='config route add f1::/16 via 12:2::1 dev out
config route add b::/64 segs f1:: dev out'

# scenario NAME LINE...: writes the lines to NAME.scenario.
scenario() {
	printf '%s\n' "${@:2}" >"$1.scenario"
}

# refused TEXT LINE...: checks that a scenario with these lines is refused with TEXT, before any
# guest boots.
refused() {
	scenario bad "${@:2}"
	fails 1 "$1" srv6bench run bad.scenario --kernel /nonexistent
}

@test "a file that spells out encap counts as the catalogue's does, and says what was verified" {
	run -0 counted encap "$EXAMPLES/encap.scenario"{,:headroom=14} --json
	holds '.results | (.[1].p50 / .[0].p50 - 1 | fabs) < 0.01'
	holds '.results[1] | .kind == "file" and .expect == false and .baseline.scenario == "forward6"'
	holds '.results[1].verified[0] | startswith("only the arrival")'
	holds '.results[2] | .reallocs_per_packet == 1 and .baseline.scenario == "forward6:headroom=14"'
	[[ $(jq -r '.results[1].scenario_text' <<<"$output") == "$(<"$EXAMPLES/encap.scenario")" ]]
}

@test "the examples of an L3VPN's edge and of a capture give the frames that tcpdump expects" {
	counted "$EXAMPLES/l3vpn.scenario" --output-pcap edge.pcap
	cmp edge.pcap "$EXAMPLES/from-edge.pcap"
	run -0 --separate-stderr tcpdump -nvvr - <edge.pcap
	[[ $(grep -c 'fd00:1::1 > fc00:f::: RT6.*segleft=1' <<<"$output") == 8 ]]
	[[ $output == *'10.0.2.5.9: [udp sum ok]'*'2001:db8:2::5.9: Flags [.], cksum 0x'????' (correct)'* ]]

	run -0 counted "$EXAMPLES/capture.scenario" --samples 3 --json
	holds '.results[0] | .samples == 8 and (.verified | index("that they left by: out"))'
	holds '.results[0] | .frames == 8 and .expect and (.verified[1] | startswith("every byte of its 8"))'
	[[ $(tcpdump -nr - <"$EXAMPLES/to-edge.pcap" | grep -c '> fc00:2::100: RT6.*segleft=0') == 8 ]]
}

@test "a file of format 1 runs, and has the hash that its stored results have" {
	run -0 --separate-stderr counted "$TESTS/samples/scenario-1.scenario" --samples 10 --json
	holds '.results[0] | .frames == 5 and .expect and .inputs_hash == "37950d88db0d9e78"'
}

@test "the example of a firewall costs more than its baseline, and its drop is named" {
	run -0 counted "$EXAMPLES/netfilter.scenario" --json
	holds '.results[0].baseline.extra > 100'
	cp "$EXAMPLES"/{netfilter.scenario,firewall.nft} .
	echo 'send tcp dst=b::3 dport=23' >>netfilter.scenario
	fails 2 'netfilter.scenario, line 8, to b::3: packets were dropped, in nf' counted netfilter.scenario
	[[ $stderr == *"NETFILTER_DROP; if that is meant, a line 'outcome'"*'; the doctor finds no fault' ]]
}

@test "a dropped frame of a capture is named, with the kernel's reason and the doctor's finding" {
	scenario lost 'config route add fc00:f::/32 segs f1:: dev out' "capture $EXAMPLES/from-edge.pcap filter greater 1000"
	fails 2 'from-edge.pcap, frame 5, to fc00:f::: packets were dropped' counted lost.scenario --output-pcap none.pcap
	[[ $stderr == *IP_INNOROUTES*'the doctor finds:'*f1::* ]]
	[[ $(tcpdump -r - <none.pcap | wc -l) == 0 ]]
}

@test "of a capture on all devices only the received frames are sent, and it says so" {
	local ip='45000014 00000000 40fd65eb 0a000001 0a000002' packet_type
	{
		echo d4c3b2a1 02000400 00000000 00000000 ffff0000 14010000
		for packet_type in 00 04 04; do
			echo "00000000 00000000 28000000 28000000 0800 0000 00000002 0001 $packet_type 06 0000000000000000 $ip"
		done
	} | tr -d ' \n' | tr a-f A-F | basenc -d --base16 >any.pcap
	scenario any 'config route add 10.0.0.2/32 dev out' 'capture any.pcap filter ip or ip6 or vlan'
	run -0 --separate-stderr counted any.scenario --samples 3 --json
	holds '.results[0].frames == 1'
	[[ $stderr == *'any.pcap: left out 2 outgoing frames of 3'* ]]
}

@test "expect compares every byte but those ignored, and wrong frames are still saved" {
	scenario first "$SEG6" 'send udp dst=b::2 flows=3'
	counted first.scenario --output-pcap first.pcap
	scenario labelled 'shell echo 1 >/proc/sys/net/ipv6/seg6_flowlabel' "$(<first.scenario)" 'expect first.pcap'
	fails 2 'it came out wrong, unlike first.pcap, frame 1: byte 1' counted labelled.scenario --output-pcap wrong.pcap
	[[ $(tcpdump -nvr - <wrong.pcap | grep -c flowlabel) == 3 ]]
	sed '$s/$/ ignore flowlabel/' labelled.scenario >ignoring.scenario
	run -0 counted ignoring.scenario --json
	holds '.results[0].verified[1] | contains("(ignoring flowlabel)")'
	scenario fewer "$SEG6" 'send udp dst=b::2 flows=2' 'expect first.pcap'
	fails 2 '3 frames are expected, but 2 came out' counted fewer.scenario

	scenario elsewhere 'device eth1' 'config route add f1::/16 dev eth1' "${SEG6#*$'\n'}" 'config tunsrc set 12:2::2' \
		'send udp dst=b::2 flows=3' 'expect first.pcap'
	fails 2 'in the Ethernet header' counted elsewhere.scenario
	fails 1 'would overwrite first.pcap' counted ignoring.scenario --output-pcap ./first.pcap
}

@test "files as people save them read like a clean one, and compare warns only of a real difference" {
	mkdir 'a dir:x=1'
	echo 'route add f1::/16 via 12:2::1 dev out' >clean.conf
	printf '\xef\xbb\xbfroute\tadd  f1::/16 via 12:2::1 dev out \r\n\r\n' >'a dir:x=1/my routes'
	cp "$EXAMPLES/from-edge.pcap" .
	gzip <from-edge.pcap >'a dir:x=1/edge.gz'
	scenario clean 'include clean.conf' 'config route add ::/0 segs f1:: dev out' 'capture from-edge.pcap'
	printf '%b' '\xef\xbb\xbf# caf\xe9 "x"\r\n\tinclude\t"my routes"\r\n\r\n' \
		'config route add ::/0 \\\r\n\tsegs f1:: dev out # all\r\n capture  edge.gz # as saved' >'a dir:x=1/saved'
	sed 's/segs f1::/&,f2::/' clean.scenario >other.scenario
	counted clean.scenario 'a dir:x=1/saved':headroom=206,207 other.scenario -o all.json
	holds '.results | .[0].inputs_hash == .[1].inputs_hash and .[0].p50 == .[1].p50' all.json
	for i in 0 1 3; do
		jq ".results |= [.[$i] | .scenario = \"s/\"]" all.json >$i.json
	done
	run -0 srv6bench compare 0.json 1.json --json
	holds '.warnings == []'
	run --separate-stderr srv6bench compare 0.json 3.json
	[[ $stderr == *'s/: inputs_hash differs'* ]]
}

@test "a wrong line is named before anything boots" {
	refused "bad.scenario, line 2: unknown word 'route'; expected one of: config" '' 'route add b::/64 dev out'
	refused "line 1: nothing follows 'shell'" 'shell # later'
	refused "line 3: there is no device 'eth1'" "send udp \\" 'dst=b::2' 'send udp dst=b::2 dev=eth1'
	refused "line 2: unknown word 'next'" "device eth1 # C:\\" 'next line'
	refused "line 1: there is a device 'out' already" 'device eth1 out'
	refused "line 1: 'send' needs dst=" 'send tcp size=100'
	refused 'line 1: size must be a number from 60 to 1500' 'send tcp dst=b::2 size=59'
	refused "line 1: unknown key 'port'" 'send udp dst=b::2 port=1'
	refused 'line 1: src' 'send udp dst=b::2 src=10.0.0.1'
	refused 'line 1: gone.conf: cannot read it' 'include gone.conf'
	refused 'line 1: bad.scenario: it is no pcap or pcapng file' 'capture bad.scenario'
	refused 'line 2: 8 frames are expected, but 9 are sent' 'send udp dst=b::2 flows=9' "expect $EXAMPLES/to-edge.pcap"
	refused "line 1: unknown field 'ttl'; expected one of: flowlabel" 'ignore flowlabel,ttl'
	refused "line 2: unknown scenario 'plain'" 'send udp dst=b::2' 'baseline plain'
	refused 'line 2: a baseline must send packets' 'send udp dst=b::2' 'baseline fib6'
	refused 'bad.scenario sends nothing' "$SEG6"
	head -c 1000 "$EXAMPLES/from-edge.pcap" >cut.pcap
	refused 'line 1: cut.pcap, frame 5: the file is damaged or truncated' 'capture cut.pcap'
	mapfile -t many < <(yes 'send udp dst=b::2 flows=65000' | head -16)
	refused 'line 16: a scenario takes at most 1000000 frames' "${many[@]}"
	fails 1 "the line 'capture ./cut.pcap'" srv6bench run ./cut.pcap
	fails 1 "has no key 'segs'; it takes headroom" srv6bench run "$EXAMPLES/encap.scenario:segs=2"
	cp "$EXAMPLES/encap.scenario" .
	for command in run:-o ab:--svg explain:--svg explain:--callgrind sweep:-o throughput:-o; do
		fails 1 'would overwrite encap.scenario' srv6bench "${command%:*}" encap.scenario "${command#*:}" encap.scenario
	done
	fails 1 'would overwrite encap.scenario' srv6bench review "$PATCHES/dead-code.patch" encap.scenario --html encap.scenario
	fails 1 'takes one scenario' srv6bench run encap l2encap --output-pcap out.pcap
	fails 1 'cannot send a scenario file' srv6bench throughput "$EXAMPLES/encap.scenario" --gen pktgen
}

@test "a line that the kernel under test refuses is named too" {
	scenario device '# nothing declares it' 'send udp dst=b::2' 'config tunsrc set ::1:1' 'config route add b::/64 dev eth9'
	fails 1 'device.scenario, line 4: ' counted device.scenario
	[[ $stderr == *eth9* ]]
	printf '\nroute add b::/64 dev out\nroute add b::/64 dev out\n' >twice.conf
	scenario twice 'include twice.conf' 'send udp dst=b::2'
	fails 2 'twice.conf, line 3: ' counted twice.scenario
	scenario command 'send udp dst=b::2' 'shell echo its words >&2; exit 7'
	fails 2 $'its words\nsrv6bench: command.scenario, line 2: the command failed with status 7' counted command.scenario
}

@test "a mirror's copy of a dropped packet is no arrival, and a command has the namespace's /sys" {
	scenario mirror 'device mon' 'shell test -d /sys/class/net/mon && tc qdisc add dev in ingress' \
		'shell tc filter add dev in ingress matchall action mirred egress mirror dev mon' 'send udp dst=dead::1'
	fails 2 'only a copy of it reached a sink' counted mirror.scenario --samples 10
}

@test "on the host, a shell line needs --allow-shell" {
	scenario marks "$SEG6" 'shell touch /run/tmp/marked' 'send udp dst=b::2'
	for command in run throughput flame; do
		fails 1 'marks.scenario, line 3: this command would run as root' srv6bench $command marks.scenario --on host
	done
	guest sh -ec "! test -e /run/tmp/marked
		srv6bench run '$PWD/marks.scenario' --on host --samples 10 --allow-shell
		rm /run/tmp/marked" </dev/null
}

@test "a file's frames may be tagged, and have any checksum state" {
	scenario tagged 'config vlan add v5 link in id 5 reorder_hdr off up' "$SEG6" 'send tcp dst=b::2 vlan=5' 'send udp dst=b::2 size=1500'
	counted tagged.scenario --output-pcap tagged.pcap
	echo 'expect tagged.pcap' | cat tagged.scenario - >expecting.scenario
	run -0 counted expecting.scenario:csum=partial,complete --samples 10 --json
	holds '.results | map(.keys.csum) == ["partial", "complete"] and .[0].p50 > .[1].p50'
}

@test "ab refuses two sides that give a file's frames different bytes" {
	fails 2 "line 5, to b::2: the output of the second side differs from the first's: byte 1" \
		srv6bench ab "$EXAMPLES/encap.scenario" --setup '' --setup 'echo 1 >/proc/sys/net/ipv6/seg6_flowlabel'
	fails 1 '--setup is given 3 times' srv6bench ab encap --setup : --setup : --setup :
	fails 1 'OPTION=VALUE' srv6bench ab encap --config-add NETFILTER
}
