# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Sets up the node on which the sample ownership record and undo file in tests/samples were made.

ip -batch - <<-END
	link add name lan index 50 type veth peer name peer index 51
	link set peer addrgenmode none up
	link set lan addrgenmode none up
	address add 10.0.1.1/24 dev lan
	nexthop add id 1 via 10.0.1.2 dev lan
	route add 10.8.0.0/16 nhid 1
	route add 10.7.0.0/16 via 10.0.1.2
	rule add priority 900 from 10.9.0.0/16 lookup 100
	neigh add 10.0.1.2 lladdr 02:00:00:00:00:02 dev lan
END

# srv6ctl uses such a file only if its name has the inode number of this namespace, and its contents
# have the cookie of this namespace. Find out both.
INODE=$(stat -Lc %i /proc/self/ns/net)
apply 'sysctl set net.ipv4.conf.peer.proxy_arp=1' >/dev/null
# shellcheck disable=SC2034 # the tests use it
COOKIE=$(sed -n '1s/.* //p' "/run/srv6ctl/record-$INODE")
apply "$NOTHING" >/dev/null
