#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-only
# An SRv6 L3VPN in three namespaces. Run it as root, or as `srv6bench lab -- docs/l3vpn.sh`.
#
#   VRF red, 10.0.1.1 [ pe1 ] core --- west [ p ] east --- core [ pe2 ] VRF red, 10.0.2.1
#                   fc00:1::/32          fc00:f::/32          fc00:2::/32
set -euo pipefail

made=()
trap 'for node in "${made[@]}"; do ip netns del "$node"; done' EXIT

# Links and addresses are ip's.
for node in pe1 p pe2; do
	ip netns add $node
	made+=("$node")
	ip netns exec $node sysctl -qw net.ipv6.conf.all.forwarding=1 net.ipv4.ip_forward=1 \
		net.ipv4.conf.{all,default}.rp_filter=0 net.ipv6.conf.default.accept_dad=0
done
ip -n p -batch - <<END
link add west mtu 9000 up type veth peer name core mtu 9000 netns pe1
link add east mtu 9000 up type veth peer name core mtu 9000 netns pe2
addr add fd00:1::f/64 dev west
addr add fd00:2::f/64 dev east
END

srv6ctl -n p apply - <<END
route add fc00:1::/32 via fd00:1::1
route add fc00:2::/32 via fd00:2::1
route add fc00:f::/32 encap seg6local action End count dev west
END

# edge THIS OTHER
edge() {
	srv6ctl -n "pe$1" vrf add red table 100
	ip netns exec "pe$1" sysctl -qw net.vrf.strict_mode=1 net.ipv6.seg6_flowlabel=1
	ip -n "pe$1" -batch - <<-END
		link set core up
		addr add fd00:$1::1/64 dev core
		addr add 10.0.$1.1/32 dev red
		addr add 2001:db8:$1::1/128 dev red
	END
	srv6ctl -n "pe$1" apply - <<-END
		tunsrc set fd00:$1::1
		route add fc00::/16 via fd00:$1::f
		route add blackhole fc00:$1::/32
		route add fc00:$1::100 encap seg6local action End.DT46 vrftable 100 dev red
		route add 10.0.$2.0/24 vrf red segs fc00:f::,fc00:$2::100 dev core
		route add 2001:db8:$2::/48 vrf red segs fc00:f::,fc00:$2::100 dev core
	END
}
edge 1 2
edge 2 1

for node in pe1 p pe2; do
	srv6ctl -n $node doctor
done
ip netns exec pe1 ping -q -c 1 -w 30 -I red 10.0.2.1
ip netns exec pe1 ping -q -c 1 -w 30 -I red 2001:db8:2::1
srv6ctl -n p -s route show encap seg6local
