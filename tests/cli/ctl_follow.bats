# SPDX-License-Identifier: GPL-2.0-only
# srv6ctl ping and trace, on the uSID network of the examples.
# shellcheck disable=SC2016 # the guest's shell expands these

load ../helpers
load usid

@test "probes follow any segment list with only CAP_NET_RAW, and tcpdump decodes them" {
	run -0 in_usid_network <<-'END'
		before=$(ip -n pe1 -d route show table all; srv6ctl -n pe1 export node || :)
		public_srv6ctl
		work=$(mktemp -d)
		on p2 tcpdump --immediate-mode -lnvv -i to-pe1 'ip6 and not multicast' >"$work/decoded" 2>"$work/started" &
		until grep -qs listening "$work/started"; do sleep 0.1; done
		raw() { on pe1 setpriv --reuid=65534 --regid=65534 --clear-groups --inh-caps=+net_raw --ambient-caps=+net_raw srv6ctl "$@"; }
		fails 2 CAP_NET_RAW on pe1 setpriv --reuid=65534 --regid=65534 --clear-groups srv6ctl ping 10.0.5.2 vrf blue
		raw --json trace 10.0.5.2 vrf blue
		raw --json trace 2001:db8:5::2 segs fcbb:bbbb:3::,fcbb:bbbb:4:5:d046:: vrf blue mode encap.red 2>"$work/note"
		has "$(<"$work/note")" 'the outer source is fcbb:bbbb:1::1'
		raw --json ping 10.0.5.2 vrf blue segs 3 [ fcbb:bbbb:3:: fcbb:bbbb:4:: fcbb:bbbb:5:d046:: ] count 2 interval 0.1 size 1500 2>/dev/null
		on pe2 sysctl -qw net.ipv6.conf.{all,to-p3}.seg6_enabled=1
		raw --json trace fcbb:bbbb:5::1 mode inline segs fcbb:bbbb:3:4::
		until grep -q 'fcbb:bbbb:5::1.*echo request' "$work/decoded"; do sleep 0.1; done
		decoded=$(<"$work/decoded")
		has "$decoded" 'segleft=1, last-entry=0, flags=0x0, tag=0, [0]fcbb:bbbb:4:5:d046::) IP6'
		has "$decoded" '2001:db8:1::1 > 2001:db8:5::2: [icmp6 sum ok] ICMP6, echo request'
		has "$decoded" '10.0.1.1 > 10.0.5.2: ICMP echo request'
		has "$decoded" '[0]fcbb:bbbb:5::1, [1]fcbb:bbbb:3:4::) [icmp6 sum ok] ICMP6, echo request'
		[[ $decoded != *@(bad|wrong|invalid|truncated)* ]]
		is "$(ip -n pe1 -d route show table all; srv6ctl -n pe1 export node || :)" "$before"
	END
	holds '.[0].flows[0] | .outer_source == "fcbb:bbbb:1::1" and .loss == null and .mtu.size == 1500 and .mtu.hop == 2 and
		(.hops | map([.from, .usids])) == [["fd00:12::2", ["5", "d046"]], ["10.0.5.1", null], ["10.0.5.2", null]]'
	holds '.[1].flows[0].hops | map([.segment, .segments_left]) == [["fcbb:bbbb:4:5:d046::", 0], ["fcbb:bbbb:5:d046::", 0], [null, null], [null, null]]'
	holds '.[2] | .transmitted == 2 and .received == 2 and .size == 1500 and .loss == null'
	holds '.[3].flows[0] | .mtu.size == 8960 and (.hops | map(.answer)) == ["time-exceeded", "time-exceeded", "reply"]'
}

# This one runs on Linux 6.1, the oldest kernel that has uSID.
@test "trace: a signed route, a first segment of this node, a VRF that hides the underlay, and equal-cost paths" {
	KERNEL=6.1 in_usid_network <<-'END'
		route() { srv6ctl -n pe1 route replace 10.0.5.0/24 vrf blue metric 100 "$@"; }
		for node in pe1 p1 pe2; do echo secret | srv6ctl -n $node hmac set 7 sha256; done
		on p1 sysctl -qw net.ipv6.conf.to-pe1.seg6_require_hmac=1
		route segs fcbb:bbbb:2::,fcbb:bbbb:5:d046:: hmac 7 dev to-p1
		check 0 '.flows[0] | .first_segment == "fcbb:bbbb:2::" and (.hops | length == 3)' pe1 trace 10.0.5.2 vrf blue

		route mode encap.red segs fcbb:bbbb:1:3:4:5:d046:: dev to-p1
		check 0 '.flows[0] | .dev == "to-p2" and .first_segment == "fcbb:bbbb:3:4:5:d046::"' pe1 trace 10.0.5.2 vrf blue

		route nexthop mode encap.red segs fcbb:bbbb:2:5:d046:: dev to-p1 nexthop mode encap.red segs fcbb:bbbb:3:9:d046:: dev to-p2
		check 3 '(.flows | map(.received)) == [1, 0] and .loss.node == "fd00:13::3"' pe1 ping 10.0.5.2 vrf blue count 1

		# p2 reaches pe2 by p3, or by a way that leads nowhere. 32 flows all take one way once in 2^31.
		route mode encap.red segs fcbb:bbbb:3:5:d046:: dev to-p2
		ip -n p2 route replace fcbb:bbbb:5::/48 nexthop via fd00:34::4 nexthop via fd00:13::1
		ip -n pe1 -6 rule add iif to-p2 to fcbb:bbbb:5::/48 prohibit
		check 3 '.transmitted == 32 and .received > 0 and .received < 32 and (.loss.message | test("firewall"))' \
			pe1 ping 10.0.5.2 vrf blue flows 32 count 1 size 1500

		# The host's own packets still pass, but those of the customer do not.
		ip -n pe1 -6 route add unreachable default vrf blue metric 4278198272
		on pe1 ping -qc1 -w20 -I blue 2001:db8:5::2 >/dev/null
		check 3 '.flows[0].loss.message | test("do not leave this host: there is no route to fcbb:bbbb:2:5:d046::")' \
			pe1 trace 2001:db8:5::2 vrf blue
	END
}

# bats test_tags=slow
@test "trace: a loop, a reply that this host drops, a dead neighbour, and an MTU that nobody reports" {
	in_usid_network <<-'END'
		loss() { check 3 ".flows[0] | $1" pe1 trace "${2:-10.0.5.2}" vrf blue "${@:3}"; }
		repair() { srv6ctl -n "$1" apply --force "examples/usid/$1.conf" >/dev/null; }

		ip -n p1 route replace fcbb:bbbb:5::/48 via fd00:12::1
		loss '(.hops | length) == 3 and .loss.direction == "forward" and (.loss.message | test("routing loop"))'
		repair p1

		ip -n pe1 route del fcbb:bbbb:1:d046::/64
		loss '.loss.direction == "return" and (.loss | has("node") | not) and (.loss.message | test("fcbb:bbbb:1:d046::"))'
		ip -n pe1 route add fcbb:bbbb:1:d046::/64 encap seg6local action End.DX4 nh4 10.0.1.2 dev to-p1
		check 0 '.flows[0].mtu | .link_mtu == 1500 and .hop == 2' pe1 trace 10.0.5.2 vrf blue
		repair pe1

		on pe1 sysctl -qw net.ipv4.ip_forward=0
		check 0 '.flows[0].remark | test("Forwarding is off")' pe1 trace 10.0.5.2 vrf blue
		loss '.loss.direction == "forward" and .hops[-1].answer == "host-unreachable"' 2001:db8:5::99
		loss '.mtu.size == 1500 and .hops[-1].answer == "too-big"' 2001:db8:5::2 size 1501

		# veth takes 4 bytes more than its MTU. The way back must not be the limit.
		ip -n pe2 link set to-p1 mtu 1400
		srv6ctl -n pe2 route del 10.0.1.0/24 vrf blue metric 100
		loss '.mtu == {size: 1364, upper_bound: false, silent: true, node: "fd00:12::2", hop: 1}'
	END
}

# bats test_tags=slow
@test "trace tells the causes of a silence apart" {
	in_usid_network <<-'END'
		loss() { check 3 ".flows[0].loss | $1" pe1 trace 10.0.5.2 vrf blue; }
		repair() { srv6ctl -n "$1" apply --force "examples/usid/$1.conf" >/dev/null; }

		tries=0
		ip -n p1 route del fcbb:bbbb:1::/48
		loss '.direction == "return" and .node == "fd00:12::2"'
		repair p1
		ip -n pe2 route replace fcbb:bbbb:5:d046::/64 encap seg6local action End.DT6 vrftable 10 dev blue
		loss '.direction == "unknown" and .node == "fd00:25::5" and (.message | test("drops IPv4"))'
		ip -n pe2 route replace fcbb:bbbb:5:d046::/64 encap seg6local action End dev sids
		loss '.node == "fd00:25::5" and (.message | test("next hop for an unused SID"))'
		repair pe2
		on h2 sysctl -qw net.ipv4.icmp_echo_ignore_all=1
		loss '.node == "10.0.5.1" and (.message | test("works in both directions as far as"))'

		# p1 has a second way to pe2, which discards. Half of all outer sources take that way.
		on h2 sysctl -qw net.ipv4.icmp_echo_ignore_all=0
		ip -n p1 link add hole up type dummy
		ip -n p1 route replace fcbb:bbbb:5::/48 nexthop via fd00:25::5 nexthop via fe80::1 dev hole
		while json=$(srv6ctl -n pe1 --json trace 10.0.5.2 vrf blue segs fcbb:bbbb:2:5:d046:: tunsrc fcbb:bbbb:1::1:$tries); do
			((++tries < 30))
		done
		has "$json" 'One of several equal-cost paths is broken'
		ip -n p1 route replace fcbb:bbbb:5::/48 via fd00:25::5

		# The customer's packets take every error that p1 may send.
		on p1 sysctl -qw net.ipv6.icmp.ratelimit=4000
		ip -n p1 route del fcbb:bbbb:2::/48
		on h1 ping -q -i 0.002 -W 0.002 10.0.5.2 >/dev/null &
		sleep 1
		loss '.direction == "forward" and .node == "fd00:12::2" and (.message | test("no route and no SID"))'
	END
}

# bats test_tags=quick
@test "ping and trace refuse what they cannot send" {
	fails 1 'the destination is missing' srv6ctl ping count 1
	fails 1 "unknown word 'count'" srv6ctl trace ::1 count 1
	fails 1 'no routable unicast address' srv6ctl ping ff02::1
	fails 1 'use mode encap' srv6ctl ping 10.0.0.1 segs f1:: mode inline
	fails 1 'Ethernet frames' srv6ctl trace b::1 mode l2encap size 100 segs f1::
	fails 1 'only from an installed route' srv6ctl ping b::1 segs f1:: hmac 1
	fails 1 "needs 'segs'" srv6ctl ping b::1 mode encap
	fails 1 "src '10.0.0.1'" srv6ctl ping b::1 src 10.0.0.1
	fails 1 'size' srv6ctl ping b::1 size 63
	fails 1 'interval must be' srv6ctl ping b::1 interval nan
	in_namespace <<-'END'
		fails 2 "give 'segs'" srv6ctl trace b::1
		fails 1 "no device 'red'" srv6ctl ping b::1 vrf red
	END
}

# example N: prints the Nth example of the section EXAMPLE in srv6ctl.conf(5).
example() {
	sed -n '/^.SH EXAMPLE/,/^.SH WHAT/p' "$TESTS/../man/srv6ctl.conf.5" |
		awk -v wanted="$1" '/^.EE/ { inside = 0 } inside && n == wanted; /^.EX/ { inside = 1; n++ }' |
		sed "s/\\\\-/-/g; s/\\\\e/\\\\/g; s/\\\\(aq/'/g"
}

# bats test_tags=slow
@test "the L3VPN of srv6ctl.conf(5) works, and its firewall keeps a customer away from the SIDs" {
	local pe1 p1 isolation firewall
	pe1=$(example 2) p1=$(example 3) isolation=$(example 5) firewall=$(example 6)
	in_source_tree <<-END
		$(declare -p pe1 p1 isolation firewall)
		$(cat <<-'SCRIPT'
			for node in h1 pe1 p1 pe2; do ip netns add $node; done
			ip -n pe1 link add eth2 type veth peer name eth0 netns h1
			ip -n p1 link add eth1 type veth peer name eth1 netns pe1
			ip -n p1 link add eth2 type veth peer name eth1 netns pe2
			ip -n pe2 link add eth2 type dummy
			srv6ctl -n p1 apply - <<<"$p1"
			srv6ctl -n pe1 apply - <<<"$pe1"$'\n'"$isolation"$'\naddress add fe80::1/64 dev eth2'
			sed -E 's/:1:/:X:/; s/:5:/:1:/; s/:X:/:5:/; s/fd00:12::1/fd00:25::5/; s/fd00:12/fd00:25/
				s/10.0.1.1/10.0.5.1/; s/10.0.5.0/10.0.1.0/' <<<"$pe1" | srv6ctl -n pe2 apply -
			printf '%s\n' 'link set eth0 up' 'address add 10.0.1.2/24 dev eth0' 'route add default via 10.0.1.1' \
				'address add 2001:db8:1::2/64 dev eth0 nodad' 'route add default via fe80::1 dev eth0' | srv6ctl -n h1 apply -
			ip netns exec h1 ping -qc1 -w30 10.0.5.1
			silent srv6ctl -n pe1 doctor --ignore counters
			srv6ctl -n pe1 trace 10.0.5.1 vrf blue

			# intrusions: pings a SID from the customer's host, and prints how many packets p1 passed on.
			intrusions() {
				counted() { srv6ctl -n p1 -s -j route show encap seg6local | jq '.[0].encap.stats64.packets'; }
				local before
				before=$(counted)
				ip netns exec h1 ping -qc1 -W3 fcbb:bbbb:2:5:d046:: >/dev/null || true
				echo $(($(counted) - before))
			}
			is "$(intrusions)" 1
			ip netns exec pe1 nft -f - <<<"$firewall"
			is "$(intrusions)" 0
			ip netns exec h1 ping -qc1 -w30 10.0.5.1
		SCRIPT
		)
	END
}
