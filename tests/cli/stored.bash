# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# The node on which the stored samples of the ownership record and of the undo file were made.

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

# A stored file counts only if it has this namespace's inode in its name, and its cookie inside.
INODE=$(stat -Lc %i /proc/self/ns/net)
apply 'sysctl set net.ipv4.conf.peer.proxy_arp=1' >/dev/null
# shellcheck disable=SC2034 # the tests use it
COOKIE=$(sed -n '1s/.* //p' "/run/srv6ctl/record-$INODE")
apply "$NOTHING" >/dev/null
