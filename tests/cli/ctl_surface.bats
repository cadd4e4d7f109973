# SPDX-License-Identifier: GPL-2.0-only
# Tests of seg6local, HMAC keys, nexthops and VRFs on a real kernel. ip and tcpdump verify the
# results. The behaviours that get no packet here are covered by srv6bench's built-in scenarios.

load ../helpers

@test "each behaviour is the same route, whether ip or srv6ctl wrote it" {
	in_guest <<-'END'
		dummies d0
		srv6ctl vrf add red table 9
		echo 1 >/proc/sys/net/vrf/strict_mode
		n=0
		lines=$(while read -r action; do
			echo "route add fd0$((n / 10)):$((n++ % 10 + 1))::/48 encap seg6local action $action dev d0"
		done <<<'End
			End.X nh6 fc00::1
			End.T table 7
			End.DX2 oif d0
			End.DX4 nh4 10.0.0.1
			End.DX6 nh6 fc00::2
			End.DT4 vrftable 9
			End.DT6 table main
			End.DT6 vrftable 9
			End.DT46 vrftable 9 count
			End.B6 srh segs f1::,f2::
			End.B6.Encaps srh segs f1::,f2:: hmac 5
			End flavors next-csid lblen 24 nflen 24')
		ip -batch - <<<"$lines"
		theirs=$(ip -d -6 route)
		is "$(srv6ctl route show encap seg6local | sed 's/^/route add /; s/ metric 1024//')" "$lines"
		srv6ctl route flush encap seg6local
		srv6ctl batch <<<"$lines"
		is "$(ip -d -6 route)" "$theirs"
	END
}

@test "End.DT46, End.B6, End.B6.Encaps, psp and a nexthop group carry a packet" {
	run -0 in_guest <<-'END'
		router
		echo 1 >/proc/sys/net/ipv4/ip_forward
		srv6ctl vrf add red table 9
		echo 1 >/proc/sys/net/vrf/strict_mode
		ip addr add 198.18.0.9/32 dev in
		srv6ctl batch <<<'route add e1::/16 encap seg6local action End.DT46 vrftable 9 count dev red
			route add e2::/16 encap seg6local action End.B6 srh segs f1::a dev out
			route add e3::/16 encap seg6local action End.B6.Encaps srh segs f1::b,f1::c dev out
			route add e4::/16 encap seg6local action End flavors psp dev out
			route add c1::/16 dev out vrf red
			route add 10.1.0.0/16 dev out vrf red
			route add c1::/16 segs e1:: dev out
			route add 10.1.0.0/16 segs e1:: dev out
			route add c2::/16 segs e2::,f1:: dev out
			route add c3::/16 segs e3::,f1:: dev out
			route add c4::/16 segs e4::,f1::d dev out
			-6 nexthop add id 1 segs f1::e dev out
			nexthop add id 2 group 1
			route add c5::/16 nhid 2
			route add c6::/16 nexthop segs f1::f via fe80::1 dev out nexthop segs f1::f via fe80::2 dev out'
		for dst in c1::1 10.1.0.1 c2::1 c3::1 c4::1 c5::1 c6::1; do
			passes $dst
			captured | tail -c +$([[ $dst == c1::1 ]] && echo 1 || echo 25)
		done | tcpdump -Z root -nt -r - 2>/dev/null
		srv6ctl -s route show e1::/16
		ip -s -6 route show e1::/16
	END
	[[ ${lines[0]} == 'IP6 '*' > c1::1.'* && ${lines[0]} != *RT6* ]]
	[[ ${lines[1]} == 'IP '*' > 10.1.0.1.'* ]]
	[[ ${lines[2]} == *'> f1::a: RT6'*'[1]f1::a) RT6'* ]]
	[[ ${lines[3]} == *'> f1::b: RT6'*'[0]f1::c, [1]f1::b) IP6 12:3::2 > f1::: RT6'*'segleft=0'* ]]
	[[ ${lines[4]} == 'IP6 12:3::2 > f1::d: IP6 '* ]]
	[[ ${lines[5]} == *'> f1::e: RT6'* && ${lines[6]} == *'> f1::f: RT6'* ]]
	[[ ${lines[7]} =~ (packets\ [1-9][0-9]*\ bytes\ [0-9]+\ errors\ 0) && ${lines[8]} == *"${BASH_REMATCH[1]}"* ]]
}

@test "what a kernel silently drops is noticed, undone, and given its version" {
	KERNEL=6.1 in_guest <<-'END'
		dummies d0
		srv6ctl route add e1::/48 encap seg6local action End.T table 5 dev d0
		before=$(kernel_state)
		fails 2 'Linux 6.3' srv6ctl route replace e1::/48 encap seg6local action End flavors psp dev d0
		fails 2 'Linux 6.6' srv6ctl route replace e1::/48 encap seg6local action End.X nh6 f1:: flavors next-csid dev d0
		is "$(kernel_state)" "$before"
	END
	in_guest <<-'END'
		dummies d0
		srv6ctl batch <<<'route add e1::/48 segs f1:: dev d0
			nexthop add id 1 segs f1:: dev d0'
		before=$(kernel_state)
		fails 2 'Linux 6.17' srv6ctl route replace e1::/48 encap seg6local action End.X nh6 fe80::1 oif d0 dev d0
		fails 2 'Linux 7.1' srv6ctl route add 10.0.0.0/8 encap seg6 tunsrc fd00::1 segs f1:: dev d0
		fails 2 'Linux 7.1' srv6ctl nexthop replace id 1 encap seg6 tunsrc fd00::1 segs f2:: dev d0
		fails 2 'line 2: ' srv6ctl batch --force <<<'
			route replace e1::/48 encap seg6 tunsrc fd00::1 segs f2:: dev d0'
		is "$(kernel_state)" "$before"
	END
}

@test "a secret comes from a file or stdin, and is hidden unless asked for" {
	in_guest <<-'END'
		printf 'one\r\n' | srv6ctl hmac set 1 sha256
		srv6ctl sr hmac set 2 sha1 file <(printf two)
		has "$(ip sr hmac show | sort | xargs)" 'hmac 1 algo sha256 secret one hmac 2 algo sha1 secret two'
		is "$(srv6ctl hmac show | sort | xargs)" 'hmac 1 sha256 hmac 2 sha1'
		has "$(srv6ctl --json hmac show --secrets)" '{"hmac":2,"algo":"sha1","secret":"two"}'
		fails 1 'never a word' srv6ctl hmac set 3 sha1 hunter2
		fails 1 empty srv6ctl hmac set 3 sha1 </dev/null
		srv6ctl hmac del 1
		fails 2 'no key 1' srv6ctl hmac del 1
		is "$(ip sr hmac show | wc -l)" 1
	END
}

@test "nexthops and VRFs agree with ip in both directions" {
	in_guest <<-'END'
		dummies d0
		ip link set lo up
		lines='nexthop add id 1 encap seg6 mode encap segs f1::,f2:: via fe80::1 dev d0
			nexthop add id 2 encap seg6local action End.T table 5 via fe80::2 dev d0 proto static
			nexthop add id 3 blackhole
			nexthop add id 4 group 1/2,7
			nexthop add id 5 group 1/2 type resilient buckets 8 idle_timer 60 unbalanced_timer 0'
		show() { ip nexthop | sed 's/unbalanced_time .*//'; }
		ip -batch - <<<"$lines"
		theirs=$(show)
		is "$(srv6ctl nexthop | sed 's/^/nexthop add /')" "$(tr -d '\t' <<<"$lines")"
		srv6ctl nexthop flush
		silent show
		srv6ctl -b - <<<"$lines"
		is "$(show)" "$theirs"
		srv6ctl vrf add red table 9
		has "$(ip -d link show up dev red)" 'vrf table 9'
		ip link add blue type vrf table 8
		is "$(srv6ctl --json vrf show blue)" '[{"ifname":"blue","table":8,"up":false}]'
		fails 2 strict_mode=1 srv6ctl route add e1:: encap seg6local action End.DT4 vrftable 9 dev d0
		srv6ctl vrf del blue
		is "$(srv6ctl vrf)" 'red table 9 up'
	END
}

@test "ip's spellings do with srv6ctl what they do with ip" {
	in_guest <<-'END'
		for tool in ip srv6ctl; do
			ip netns add $tool
			ip -n $tool -b - <<<$'link add d0 up type dummy\nlink set lo up'
			$tool -netns $tool -6 ro a fd01::/16 dev d0 encap seg6 mode encap segs f1::
			$tool -n $tool -family inet6 r add default encap seg6 mode inline segs f1:: dev d0 t 7 pri 9
			$tool -net $tool route rep to 10/8 encap seg6 mode encap segs f1:: dev d0 prot static
			$tool -n $tool -6 route add local e1::1 encap seg6local count action End dev lo table 5
			$tool -n $tool -6 next a id 3 encap seg6 mode encap segs f2:: dev d0
			$tool -n $tool sr tun set fd00::1
			state+=("$(ip -n $tool -d -b - <<<$'route show table all proto boot\nroute\nnexthop\nsr tunsrc show')")
			ip netns del $tool
		done
		has "${state[0]}" 'action End'
		is "${state[1]}" "${state[0]}"
	END
}

# Each of these functions prints a random part of a route, in the syntax of `route show`.
pick() { echo -n "${*:RANDOM % $# + 1:1}"; }
maybe() { ((RANDOM % 3)) || echo -n " $*"; }
random_segments() {
	printf ' segs f1::%x' $((RANDOM + 1))
	for ((left = RANDOM % 8 ? RANDOM % 4 : RANDOM % 120; left; left--)); do
		printf ',f2::%x' $((RANDOM + 1))
	done
	maybe hmac $((RANDOM + 1))
}
random_encap() {
	case $1$((RANDOM % 5)) in
	?0) ;;
	61) pick ' encap seg6local action End'{,'.X nh6 f3::1','.T table 77','.DX2 oif d1','.DX4 nh4 10.9.9.9','.DX6 nh6 ::','.DT'{4,6,46}' vrftable 9'}{,' count'} ;;
	62) pick ' encap seg6local action End'{,'.X nh6 f3::1'}" flavors next-csid lblen $((RANDOM % 8 * 8 + 8)) nflen $((RANDOM % 4 * 8 + 8))" ' encap seg6local action End flavors psp' ;;
	63) pick ' encap seg6 mode inline' ' encap seg6local action End.B6'{,.Encaps}' srh' && random_segments ;;
	*) pick ' encap seg6 mode '{,l2}encap{,.red} && random_segments ;;
	esac
}
random_route() {
	local family=$((RANDOM % 2 ? 4 : 6)) paths=$((RANDOM % 4 ? 0 : RANDOM % 3 + 2)) via
	if ((family == 4)); then printf '11.%d.0.0/%d' "$1" $((RANDOM % 16 + 16)); else printf 'fd00:%x::/%d' "$1" $((RANDOM % 96 + 32)); fi
	via=' via fe80::' && ((family == 6)) || via=' via inet6 fe80::'
	((paths)) || { random_encap $family && echo -n "${via}9 dev d$((RANDOM % 2))"; }
	pick ' table '{5,1000,4000000000}
	maybe proto static
	echo -n " metric $((RANDOM + 1))"
	maybe "mtu $((RANDOM % 100 + 1300))"
	maybe hoplimit lock 9
	((family == 4)) || maybe pref high
	for ((; paths; paths--)); do
		echo -n ' nexthop' && random_encap $family && echo -n "$via$paths dev d0 weight $((RANDOM % 256 + 1))"
	done
	echo
}

@test "random routes survive words, netlink, the kernel, show, and an export in JSON" {
	RANDOM=${SEED:-8986}
	for n in {1..150}; do random_route "$n"; done >routes
	in_guest >shown <<-END
		PATH='$BUILD/sanitized':\$PATH
		dummies d0 d1
		srv6ctl vrf add red table 9
		echo 1 >/proc/sys/net/vrf/strict_mode
		sed 's/^/route add /' <<<'$(<routes)' | srv6ctl batch
		srv6ctl route show table all | grep -v 'proto kernel'
		text=\$(srv6ctl export) json=\$(srv6ctl --json export)
		printf 'route flush table %s\n' 5 1000 4000000000 | srv6ctl batch
		has "\$(srv6ctl apply - <<<"\$json")" '150 added'
		is "\$(srv6ctl export)" "\$text"
		srv6ctl diff - <<<"\$text"
	END
	diff <(sort routes) <(sort shown)
}

@test "get explains a packet's way, and the largest packet that it names just fits" {
	run -0 in_guest <<-'END'
		router
		ip link set dev out mtu 1400
		srv6ctl route get b::1 >&2
		srv6ctl --json route get b::1
		probe 'packet dev=in dst=b::1 size=1336 samples=1' >/dev/null
		refused 'packet dev=in dst=b::1 size=1337 samples=1' dropped
	END
	[[ $output == *'matches b::/64 '*'source 12:3::2 (tunsrc)'*'f1:: via fe80::1 dev out'*'overhead 64 '*'packet 1336'* ]]
	output=${lines[-1]}
	holds '.[0] | .match.dst == "b::/64" and (.way[0] | .outer_source == "12:3::2" and .largest_inner == 1336)'
}

@test "lines are taken as ip and sysctl print them, and a VRF's name stands for its table" {
	in_guest <<-'END'
		dummies d0
		srv6ctl batch <<<'link add red up type vrf table 100
			sysctl -w net.vrf.strict_mode=1
			sysctl net.ipv6.seg6_flowlabel = 1
			route add a::/64 segs f1::,f2:: hmac 26 dev d0
			route add b::/64 mode inline segs f1::,f2:: dev d0
			route add c::/64 encap seg6local action End.B6 srh segs f1:: hmac 16 dev d0
			route add d::/64 encap seg6local action End.DT46 vrftable red count dev red
			route add e::/48 nexthop segs f1:: via fe80::1 dev d0 nexthop segs f2:: via fe80::2 dev d0
			route add 10.0.0.0/8 mode encap.red segs f1:: dev d0 table red
			rule add priority 5 lookup red'
		is "$(srv6ctl sysctl net.ipv6.seg6_flowlabel)" net.ipv6.seg6_flowlabel=1
		has "$(ip rule)" 'lookup 100'
		listing() { ip -o -s route show table all | grep encap | tr -d '\\'; }
		before=$(listing)
		has "$before" 'vrftable 100 packets'
		srv6ctl batch <<<$'route del a::/64 encap seg6 dev d0\nroute del c::/64 encap seg6local\nroute flush e::/48'
		fails 2 'no such route' srv6ctl route del b::/64 encap seg6 mode encap
		fails 2 'no such route' srv6ctl batch <<<'route del 10.0.0.0/8 encap seg6 mode encap table red'
		is "$(srv6ctl --dry-run batch <<<'route del b::/64 encap seg6 mode inline')" 'route delete b::/64 encap seg6 mode inline'
		srv6ctl batch <<<'route del b::/64 encap seg6 mode inline'
		srv6ctl route del d::/64 encap seg6local
		srv6ctl route del 10.0.0.0/8 encap seg6 mode encap.red table red
		fails 1 '' listing
		srv6ctl batch <<<"route add ${before//$'\n'/$'\n'route add }"
		is "$(listing)" "$before"

		ip route add 10.0.0.0/8 dev d0
		fails 2 'no such route' srv6ctl route del 10.0.0.0/8 encap seg6
		fails 2 'no such route' srv6ctl batch <<<'route del a::/64 encap seg6local'
		fails 1 "'segs 3' is followed by 2" srv6ctl route add f::/64 segs 3 [ f1:: f2:: ] dev d0
		fails 1 "']' after the segments is missing" srv6ctl route add f::/64 segs 1 [ f1:: dev d0
		fails 1 "table 'blue' is no number" srv6ctl route show table blue
	END
}

@test "a delete or a flush never takes the route that differs only in its encapsulation" {
	in_guest <<-'END'
		dummies d0
		srv6ctl batch <<<$'route add a::/64 dev d0\nroute append a::/64 segs f1:: dev d0'
		before=$(kernel_state)
		for line in 'route del a::/64 encap seg6' 'route del a::/64 segs f1:: dev d0' 'route flush encap seg6'; do
			fails 2 'would delete another route to a::/64' srv6ctl $line
			fails 2 'would delete another route to a::/64' srv6ctl batch <<<"$line"
		done
		is "$(kernel_state)" "$before"
		srv6ctl batch <<<$'route del a::/64 dev d0\nroute append a::/64 dev d0\nroute del a::/64 encap seg6'
		is "$(srv6ctl route show a::/64)" 'a::/64 dev d0 metric 1024'
	END
}

# bats test_tags=quick
# shellcheck disable=SC2154 # bats' run sets stderr
@test "with --json, each error is JSON, wherever the option stands" {
	run -1 --separate-stderr srv6ctl route add --nosuch $'\xff"' --json
	output=$stderr holds '.status == 1 and (.error | startswith("unknown option"))'
	run -1 --separate-stderr srv6ctl --json batch <<<$'route add "x\xff"\nroute add y'
	output=$stderr holds 'length == 3 and all(.status == 1) and (.[1].error | test("line 2"))'
}

@test "the L3VPN example pings across its three nodes" {
	run -0 guest bash -c "$(<"$TESTS/../docs/l3vpn.sh")"
	[[ $output == *' 1 received'*' 1 received'*'action End count packets '[1-9]* ]]
	[[ $output != *fault* && $output != *note* ]]
}
