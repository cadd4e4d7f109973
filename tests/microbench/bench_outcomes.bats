# SPDX-License-Identifier: GPL-2.0-only
# Tests of packets that are not simply forwarded, of deferred work, and of the params of scenario
# files. tests/slow/outcomes.bats has the tests with patched kernels.
# shellcheck disable=SC2154,SC2016 # run sets stderr; a scenario file expands its own variables

load ../helpers

EXAMPLES=$TESTS/../examples
ROUTE6='config route add b::/64 via 12:2::1 dev out'
FEW=(--samples 16)

# scenario NAME LINE...: writes the lines to NAME.scenario.
scenario() {
	printf '%s\n' "${@:2}" >"$1.scenario"
}

# refused TEXT LINE...: checks that a scenario with these lines is refused with TEXT, before any
# guest boots. The variable KEYS, if set, is appended to the file's name.
refused() {
	scenario bad "${@:2}"
	fails 1 "$1" srv6bench run "bad.scenario${KEYS-}" --kernel /nonexistent
}

# pcap FILE HEX...: writes a capture file with these Ethernet frames, given in hexadecimal.
pcap() {
	local frame len
	{
		echo d4c3b2a1 02000400 00000000 00000000 ffff0000 01000000
		for frame in "${@:2}"; do
			frame=${frame// /}
			printf -v len '%02x%02x0000' $((${#frame} / 2 % 256)) $((${#frame} / 512))
			echo "00000000 00000000 $len $len $frame"
		done
	} | tr -d ' \n' | tr a-f A-F | basenc -d --base16 >"$1"
}

# Writes several scenarios, each of which takes its expected outcome as a param.
make_cases() {
	scenario firewall 'param outcome=drop' "$ROUTE6" 'outcome $outcome' 'send udp dst=b::2' \
		"shell nft add table inet t && nft add chain inet t c '{ type filter hook prerouting priority -300; policy drop; }'"
	scenario closed 'param outcome=reply' 'shell sysctl -qw net.ipv4.icmp_ratemask=0' 'outcome $outcome' \
		'send udp src=198.18.1.1 dst=198.18.1.2'
	scenario big 'param outcome=reply' 'config tunsrc set 12:3::2' 'config route add f1::/16 via 12:2::1 dev out' \
		'config route add b::/64 segs f1:: dev out' 'config link set dev out mtu 1500' 'outcome $outcome' \
		'send udp dst=b::2 size=1500'
	scenario routed 'param outcome=forward' "$ROUTE6" 'outcome $outcome' 'send udp dst=b::2'
}

@test "each outcome gives a figure, and the result says what became of the packet" {
	make_cases
	run -0 --separate-stderr counted {firewall,closed,big}.scenario "$EXAMPLES/udp-socket.scenario" "${FEW[@]}" --json
	holds '.results[0] | .outcomes.drop == 1 and .forwarded == 0 and .keys.outcome == "drop"'
	holds '.results[0].drops | length == 1 and .[0].reason == "NETFILTER_DROP" and (.[0].function | startswith("nf"))'
	holds '.results[1].answers == ["ICMP Destination Unreachable, code 3"]'
	holds '.results[2].answers == ["ICMPv6 Packet Too Big, code 0, to 12:3::2 and not to the sender"]'
	holds '.results[3] | .outcomes.socket == 1 and .deferred > 100 and (.verified[0] | startswith("every byte of each payload"))'
}

@test "a wrong outcome is an error that says what happened instead" {
	make_cases
	fails 2 'line 4, to b::2: packets were dropped, in nf' counted firewall.scenario:outcome=forward
	[[ $stderr == *"a line 'outcome' above it"* ]]
	fails 2 'the answer is missing: packets were dropped, in nf' counted firewall.scenario:outcome=reply
	fails 2 'no socket received the payload: packets were dropped' counted firewall.scenario:outcome=socket
	fails 2 'NO_SOCKET, and 1 answer left by a sink' counted closed.scenario:outcome=drop
	fails 2 'PKT_TOO_BIG, and 1 answer left by a sink' counted big.scenario:outcome=drop
	fails 2 'the drop is missing: packets were forwarded' counted routed.scenario:outcome=drop
	fails 2 'the answer is missing: packets were forwarded' counted routed.scenario:outcome=reply
	fails 2 'no socket received the payload: packets were forwarded' counted routed.scenario:outcome=socket

	scenario limited 'outcome reply' 'send udp src=198.18.1.1 dst=198.18.1.2'
	fails 2 'a rate limit may be at work' counted limited.scenario
	scenario passing "$ROUTE6" 'outcome socket' 'send tcp dst=b::2 size=100'
	fails 2 "TCP's handshake failed" counted passing.scenario
	scenario unrouted 'write udp dst=c::1'
	fails 2 'there is no route to the destination' counted unrouted.scenario
}

@test "a forwarded packet's fragments are no answer, and an answer's fragments are not the packet" {
	local small='config link set dev out mtu 576' ping
	scenario cut "$small" 'outcome reply' 'send udp dst=198.18.2.1 size=1500'
	fails 2 'line 3, to 198.18.2.1: the answer is missing: packets were forwarded' counted cut.scenario

	# An echo request of 1000 bytes from 198.18.1.1.
	printf -v ping '%s %01944d' '020000000001 020000000007 0800 450003e8 00000000 4001e8ed c6120101 c6120102 0800f7ff 00000000' 0
	pcap ping.pcap "$ping"
	scenario pong 'config link set dev in mtu 576' 'outcome reply' 'capture ping.pcap'
	run -0 counted pong.scenario "${FEW[@]}" --json
	holds '.results[0].verified | index("that no fragment is missing")'
	sed -i /outcome/d pong.scenario
	fails 2 'and 1 answer left by a sink' counted pong.scenario
}

@test "a socket's failure names its line" {
	scenario long "$ROUTE6" 'config link set dev out mtu 1280' 'write udp dst=b::2' 'write tcp dst=b::2 size=3000'
	fails 2 'line 4, to b::2: the write left as 3 packets, not 1' counted long.scenario
	scenario lost 'config route add blackhole 10.0.0.0/8' 'write udp dst=10.1.1.1'
	fails 2 'line 2, to 10.1.1.1: cannot connect the socket: the kernel calls it invalid' counted lost.scenario
}

@test "a changed payload fails a socket's outcome and a write's" {
	local mangle="shell nft add table inet t && nft add chain inet t c '{ type filter hook \$hook priority 0; }' &&"
	mangle+=' nft add rule inet t c udp dport 9 @th,64,16 set 0x0201 @th,80,16 set 0x0205'
	# The rule writes two 16-bit words with the same sum as the old ones, so the UDP checksum
	# stays right.
	scenario in 'param hook=input' "$mangle" 'outcome socket' 'send udp dst=12:1::2'
	fails 2 'that the socket received are not the payload' counted in.scenario
	scenario out 'param hook=output' "$mangle" "$ROUTE6" 'write udp dst=b::2'
	fails 2 'does not end in the payload that was written' counted out.scenario
}

@test "the catalogue's sockets, error and drop are verified, with GSO and bursts" {
	run -0 --separate-stderr counted write-{udp,tcp:gso=4} End.DT6-socket End.DT6-socket:proto=tcp,burst=4 \
		too-big bad-hmac "${FEW[@]}" --json
	holds '.results | length == 6 and all(.kind == "outcome" and .p50 > 500)'
	holds '[.results[] | .expect] == [true, true, false, false, true, false]'
	holds '.results[1].verified[1] | startswith("every byte of its 4 frames")'
	holds '.results[5].drops[0].function | test("^input_action_end")'
}

@test "a write leaves as tcpdump expects, in fragments too, and then serves as its own expectation" {
	scenario host 'config route add 10.0.0.0/8 via 198.18.2.1 dev out' "$ROUTE6" 'config link set dev out mtu 1500' \
		'write udp dst=b::2 size=3000' 'write tcp dst=10.0.0.1 dport=80 size=140' 'send udp dst=10.0.0.1 size=64'
	counted host.scenario "${FEW[@]}" --output-pcap host.pcap
	run -0 --separate-stderr tcpdump -nvvr - <host.pcap
	[[ $(grep -c '12:2::2 > b::2: frag' <<<"$output") == 3 ]]
	[[ $output == *'198.18.2.2.49152 > 10.0.0.1.80: Flags [P.], cksum 0x'????' (correct)'*'length 100'* ]]

	echo 'expect host.pcap' >>host.scenario
	run -0 counted host.scenario "${FEW[@]}" --json
	holds '.results[0] | .expect and .outcomes.written == 2 and (.verified | index("that no fragment is missing"))'
	sed 's/dport=80/dport=81/' host.scenario >other.scenario
	fails 2 'it came out wrong, unlike host.pcap, frame 4' counted other.scenario
}

@test "a packet may cross a veth into a second namespace, a bridge, and a queue that delays it" {
	pcap arp.pcap 'ffffffffffff 020000000007 0806 0001 0800 06 04 0001 020000000007 0a000001 000000000000 0a000002'
	scenario bridge 'device p1 p2 p3' \
		'shell ip link add br0 up type bridge && for p in p1 p2 p3; do ip link set $p master br0; done' \
		'shell bridge fdb add 02:00:00:00:00:01 dev p2 master static' \
		'send udp dev=p1 src=10.0.0.1 dst=10.0.0.2 dmac=02:00:00:00:00:01' 'outcome forward copies=2' \
		'capture arp.pcap dev=p1'
	scenario delayed "$ROUTE6" 'shell tc qdisc add dev out root netem delay 1ms' 'send udp dst=b::2'
	run -0 --separate-stderr counted "$EXAMPLES/container.scenario" {bridge,delayed}.scenario "${FEW[@]}" --json
	holds '.results[0] | .outcomes.socket == 1 and .deferred > 1000'
	holds '.results[1].verified | index("that they left by: p2, p3")'
	holds '.results[2].deferred > 100'

	grep -v ^outcome bridge.scenario >flooded.scenario
	fails 2 'a packet came out more than once' counted flooded.scenario
	# A namespace that a scenario names must not be visible outside that scenario.
	silent guest ip netns list </dev/null
}

@test "send makes an SRH, and a file takes burst= and gso=" {
	scenario end 'config route add f2::/16 via 12:2::1 dev out' 'config route add f1::/128 encap seg6local action End dev out' \
		'send tcp dst=10.0.0.1 size=200 segs=f1::,f2::'
	counted end.scenario:burst=4 "${FEW[@]}" --output-pcap end.pcap
	run -0 --separate-stderr tcpdump -nvr - <end.pcap
	[[ $(grep -c '12:1::1 > f2::: RT6.*segleft=0.*\[0\]f2::, \[1\]f1::' <<<"$output") == 4 ]]

	scenario plain "$ROUTE6" 'send tcp dst=b::2 size=1000'
	# This needs a guest of its own. Earlier tests change the allocator's state, and so the count of a GSO packet.
	run -0 --separate-stderr srv6bench run plain.scenario:gso=8 forward6:proto=tcp,size=1000,gso=8 --on count \
		"${FEW[@]}" --json
	holds '.results | (.[0].p50 / .[1].p50 - 1 | fabs) < 0.02'
}

@test "a param is a key of its file, with lists and ranges" {
	scenario table 'param routes=1 net=b::' 'shell for i in $(seq $routes); do ip route add ${net}$i via 12:2::1; done' \
		'send udp dst=${net}1 flows=$routes'
	run -0 counted table.scenario table.scenario:routes=2..8x2,net=c:: "${FEW[@]}" --json
	holds '[.results[] | [.keys.routes, .keys.net, .frames]] == [[1, "b::", 1], [2, "c::", 2], [4, "c::", 4], [8, "c::", 8]]'
	holds '[.results[].inputs_hash] | unique | length == 4'
}

@test "deferred work is reported beside the samples, explain shows both, and compare judges their sum" {
	counted End End.X "${FEW[@]}" -o before.json
	holds '.results | .[0].deferred == 0 and .[1].deferred > 100' before.json
	run -0 --separate-stderr srv6bench explain End.X -o profile.json
	[[ $output == *'more instructions are deferred'*dst_destroy* ]]
	holds '.[0].results[1] as $run | .[1].results[0] |
		(.instructions - $run.p50 | fabs) < 20 and (.deferred_instructions - $run.deferred | fabs) < 20' before.json profile.json
	[[ $(srv6bench explain profile.json) == "$output" ]]

	jq '.results[0] |= (.deferred = 500 | .deferred_runs = [500])' before.json >after.json
	run -3 --separate-stderr srv6bench compare before.json after.json --json
	holds '.comparisons[0] | .verdict == "slower" and .after.estimate - .before.estimate == 500 and .after.p50 == .before.p50'

	# Batched work shows only in a long series of operations (deferred_sustained), and that
	# figure varies a little between runs.
	jq '.results[1].deferred_sustained += 100' before.json >batched.json
	run -3 --separate-stderr srv6bench compare before.json batched.json --json
	holds '.comparisons[1] | .after.estimate - .before.estimate == 100 and .interval[0] < .change'
	jq '.results[1].deferred_sustained += 10' before.json >varied.json
	run -0 --separate-stderr srv6bench compare before.json varied.json --json
	holds '.comparisons[1] | .change == 0 and .interval == [0, 0]'

	# A result that has no count of deferred work, as from an earlier release, is compared by
	# its samples alone.
	jq 'del(.results[] | .deferred, .deferred_runs, .deferred_sustained)' before.json >old.json
	run -0 --separate-stderr srv6bench compare old.json before.json --json
	holds '.comparisons[1].change == 0 and (.warnings[0] | test("End.X defers .* which is left out"))'
}

@test "the deferred work of frames that differ is their mean, however rare one sort is" {
	local short='send udp dst=10.0.0.1 size=64' long='send udp dst=10.0.0.1 size=1500'
	local host=('shell ip route add local 10.0.0.0/8 dev lo' 'outcome socket')
	scenario short "${host[@]}" "$short"
	scenario long "${host[@]}" "$long"
	scenario eighth "${host[@]}" "$short flows=7" "$long"
	scenario late "${host[@]}" "$short flows=90" "$long flows=30"
	scenario many "${host[@]}" "$short flows=1500" "$long flows=500"
	run -0 counted {short,long,eighth,late,many}.scenario "${FEW[@]}" --json
	holds '[.results[].deferred] | . as [$short, $long] | $long > $short + 300 and
		(.[2:] | map((. - $short) / ($long - $short)) as [$a, $b, $c] |
			($a - 1 / 8 | fabs) < 0.02 and ($b - 1 / 4 | fabs) < 0.02 and ($c - 1 / 4 | fabs) < 0.02)'
}

@test "neither the wait in a queue nor the number of samples changes a count" {
	scenario queue 'param delay=2ms' "$ROUTE6" 'shell tc qdisc add dev out root netem delay $delay' 'send udp dst=b::2'
	run -0 counted queue.scenario:delay=2ms,50ms --samples 4 --json
	holds '.results | .[0].deferred > 500 and (.[1].deferred / .[0].deferred - 1 | fabs) < 0.05'
	# In the shared guest, the cost of freeing varies with what other tests have left in the allocator.
	srv6bench run End.X --on count --kernel 6.12 --samples 250 -o few.json
	srv6bench run End.X --on count --kernel 6.12 -o many.json
	run -0 --separate-stderr srv6bench compare few.json many.json --json
	holds '.comparisons[0].verdict == "no difference shown"'
}

@test "explain traces a whole burst" {
	scenario plain "$ROUTE6" 'send udp dst=b::2'
	run -0 --separate-stderr srv6bench explain plain.scenario:burst=2 --json
	holds '.results[0] | .burst == 2 and (.functions[] | select(.function == "ip6_forward") | .calls) == 2'
}

@test "two results that drop in different places are reported" {
	scenario lost 'outcome drop' 'send udp dst=b::2'
	counted lost.scenario "${FEW[@]}" --setup 'ip route add blackhole b::/64' -o before.json
	counted lost.scenario "${FEW[@]}" --setup 'sysctl -qw net.ipv6.conf.in.disable_ipv6=1' -o after.json
	run --separate-stderr srv6bench compare before.json after.json
	[[ $stderr == *'the two sides drop in different places: before, in '*'; after, in ip6_rcv_core(), for the reason IPV6DISABLED'* ]]
}

# bats test_tags=quick
@test "outcomes, writes and params that make no sense are refused with their line" {
	refused "line 1: unknown outcome 'lost'" 'outcome lost' 'send udp dst=b::2'
	refused "the 'outcome' in line 2 is for the packets of the lines after it" 'send udp dst=b::2' 'outcome drop'
	refused "the 'outcome' in line 1" 'outcome drop' 'outcome reply' 'send udp dst=b::2'
	refused "line 2: 'outcome socket' needs UDP, or TCP with a payload" 'outcome socket' 'send tcp dst=b::2 size=60'
	refused "takes no 'outcome reply'" 'outcome reply' 'write udp dst=b::2'
	refused "takes no 'outcome drop'" 'outcome drop' 'write tcp dst=b::2'
	refused "unknown key 'segs'" 'write udp dst=b::2 segs=f1::'
	refused 'dmacs= needs dmac=' 'send udp dst=b::2 dmacs=2'
	refused 'line 1' 'send udp dst=b::2 dmac=02:00'
	refused 'line 1' 'send udp dst=b::2 segs=f1::,10.0.0.1'
	KEYS=:burst=4 refused 'line 1: burst= is for a received frame' 'write udp dst=b::2'
	KEYS=:gso=4 refused 'no tag or tunnel' 'send udp dst=b::2 segs=f1::'
	KEYS=:gso=4 refused 'TCP needs a size of at least 148' 'write tcp dst=b::2'

	refused "'n' needs a default" 'param n' 'send udp dst=b::2'
	refused "there is a param 'n' already" 'param n=1 n=2' 'send udp dst=b::2'
	refused "every file has the key 'burst'" 'param burst=1' 'send udp dst=b::2'
	KEYS=:m=1 refused "has no key 'm'; it takes headroom" 'param n=1' 'send udp dst=b::2'
	KEYS=:n=1,n=2 refused "'n' is given twice" 'param n=1' 'send udp dst=b::2'
	KEYS=':n=1;reboot' refused "the value of 'n' must be" 'param n=1' 'shell echo $n' 'send udp dst=b::2'
	KEYS=:n=70000 refused 'line 2: flows must be' 'param n=1' 'send udp dst=b::2 flows=$n'
}

# bats test_tags=quick
@test "cpus= is refused where contention cannot be timed, and throughput takes only forwarding" {
	fails 1 'contention between CPUs shows only in real time' srv6bench run End:cpus=2 --on count
	fails 1 'contention between CPUs shows only in real time' srv6bench ab fib4:churn=on --on emulated
	fails 1 'cpus= cannot go with free_cpu=other' srv6bench run encap:cpus=2,free_cpu=other
	fails 1 'cpus= needs the module' srv6bench run fib4:cpus=2,path=bpf
	fails 1 'throughput is of packets that are received and forwarded' srv6bench throughput bad-hmac --on emulated
}
