#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-only
# An SRv6 L3VPN in three namespaces. Run it as root, or as `srv6bench lab -- docs/l3vpn.sh`.
#
#   VRF red, 10.0.1.1 [ pe1 ] core --- west [ p ] east --- core [ pe2 ] VRF red, 10.0.2.1
#                   fc00:1::/32          fc00:f::/32          fc00:2::/32
set -euo pipefail

made=()
trap 'for node in "${made[@]}"; do ip netns del "$node"; done' EXIT

# Create the three nodes and the links between them. srv6ctl sets up everything else, from one
# configuration for each node.
for node in pe1 p pe2; do
	ip netns add $node
	made+=("$node")
done
ip -n p link add west type veth peer name core netns pe1
ip -n p link add east type veth peer name core netns pe2

srv6ctl -n p apply - <<END
sysctl set net.ipv6.conf.all.forwarding=1
sysctl set net.ipv6.conf.west.accept_dad=0
sysctl set net.ipv6.conf.east.accept_dad=0
link set west mtu 9000 up
link set east mtu 9000 up
address add fd00:1::f/64 dev west
address add fd00:2::f/64 dev east
route add fc00:1::/32 via fd00:1::1
route add fc00:2::/32 via fd00:2::1
route add fc00:f::/32 encap seg6local action End count dev west
END

# edge THIS OTHER: prints the configuration of edge router number THIS, whose peer is number OTHER.
edge() {
	cat <<-END
		sysctl set net.ipv4.ip_forward=1
		sysctl set net.ipv6.conf.all.forwarding=1
		sysctl set net.ipv4.conf.all.rp_filter=0
		sysctl set net.ipv4.conf.red.rp_filter=0
		sysctl set net.ipv6.seg6_flowlabel=1
		sysctl set net.vrf.strict_mode=1

		sysctl set net.ipv6.conf.core.accept_dad=0
		link set core mtu 9000 up
		address add fd00:$1::1/64 dev core
		tunsrc set fd00:$1::1
		route add fc00::/16 via fd00:$1::f
		route add blackhole fc00:$1::/32

		link add red type vrf table 100
		address add 10.0.$1.1/32 dev red
		address add 2001:db8:$1::1/128 dev red
		route add fc00:$1::100 encap seg6local action End.DT46 vrftable 100 dev red
		route add 10.0.$2.0/24 vrf red segs fc00:f::,fc00:$2::100 dev core
		route add 2001:db8:$2::/48 vrf red segs fc00:f::,fc00:$2::100 dev core
	END
}
edge 1 2 | srv6ctl -n pe1 apply -
edge 2 1 | srv6ctl -n pe2 apply -

for node in pe1 p pe2; do
	srv6ctl -n $node doctor
done
ip netns exec pe1 ping -q -c 1 -w 30 -I red 10.0.2.1
ip netns exec pe1 ping -q -c 1 -w 30 -I red 2001:db8:2::1
srv6ctl -n p -s route show encap seg6local
