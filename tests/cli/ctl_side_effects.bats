# SPDX-License-Identifier: GPL-2.0-only
# For some changes the kernel also removes or alters other objects. These tests check that apply and
# undo repair those side effects.
# bats file_tags=quick

load ../helpers

# Prints a script that runs the script from stdin on a node whose two links are up, each with an
# IPv4 and an IPv6 address.
on_node() {
	cat "$TESTS/cli/node.bash" - <<-END
		for link in 1 2; do
			printf '%s\n' "link set eth\$link addrgenmode none up" "address add 10.0.\$link.1/24 dev eth\$link" \
				"address add fd00:\$link::1/64 dev eth\$link nodad"
		done | ip -batch -
		undone() {
			fails 2 'the earlier state is restored' srv6ctl batch <<<"\$1"\$'\n'"\$REFUSED"
		}
		$(cat)
	END
}

@test "every configured neighbour is exported, and comes back with its link" {
	on_node <<-'END' | in_namespace
		ip -batch - <<<'neigh add 10.0.1.3 dev eth1 lladdr 02:00:00:00:00:03 nud noarp
			neigh add 10.0.1.4 dev eth1 lladdr 02:00:00:00:00:04 nud noarp extern_learn
			neigh add 10.0.1.5 dev eth1 managed'
		before=$(srv6ctl neighbour show | sort)
		is "$before" '10.0.1.3 dev eth1 lladdr 02:00:00:00:00:03 nud noarp
		10.0.1.4 dev eth1 lladdr 02:00:00:00:00:04 nud noarp extern_learn
		10.0.1.5 dev eth1 managed'
		is "$(srv6ctl export node 2>/dev/null | grep -c '^neighbour add 10\.0\.1\.[345] ')" 3
		undone $'link set eth1 down\nlink set eth1 up'
		is "$(srv6ctl neighbour show | sort)" "$before"
	END
}

@test "apply does not succeed with an object that the kernel stores under another key" {
	on_node <<-'END' | in_namespace
		ip tuntap add name t0 mode tun
		ip -batch - <<<$'link set t0 up\naddress add 10.3.0.1/24 dev t0'
		fails 2 'the kernel stores it in another form' apply 'neighbour add 10.3.0.2 lladdr 02:00:00:00:00:02 dev t0'
		silent ip neigh show dev t0 nud permanent
	END
}

@test "a connected route that NetworkManager has made is exported, and comes back with its link" {
	on_node <<-'END' | in_namespace
		ip address add 10.7.0.1/24 dev eth1 noprefixroute
		ip route add 10.7.0.0/24 dev eth1 proto kernel scope link src 10.7.0.1 metric 100
		has "$(srv6ctl export node 2>/dev/null)" 'route add 10.7.0.0/24'
		before=$(node_state)
		undone $'link set eth1 down\nlink set eth1 up'
		has_state "$before"
	END
}

@test "an undo restores the choice of an IPv6 source, and the protocol of each path" {
	on_node <<-'END' | in_namespace
		ip address add fd00:2::7/64 dev eth2 nodad
		before=$(ip -6 route get fd00:2::9)
		undone 'address del fd00:2::1/64 dev eth2'
		is "$(ip -6 route get fd00:2::9)" "$before"

		ip route add fd88::/32 via fd00:1::2 proto static
		ip route append fd88::/32 via fd00:2::2 proto bgp
		undone 'route del fd88::/32'
		ip route del fd88::/32 via fd00:2::2 proto bgp
		ip route del fd88::/32 via fd00:1::2 proto static
	END
}

@test "an undo restores the kernel's own addresses where the kernel does not make them again" {
	on_node <<-'END' | in_namespace
		addresses() { ip -6 -br address show dev "$1" | xargs -n 1 | grep : | sort; }
		ip link set lo up
		undone 'link set lo mtu 1000'
		is "$(addresses lo)" ::1/128

		ip -batch - <<<'link set eth1 down
			link set eth1 address 02:00:00:00:00:01 addrgenmode eui64
			link set eth1 up'
		soon eval '[[ $(addresses eth1) ]]'
		undone 'link set eth1 down'
		is "$(addresses eth1)" fe80::ff:fe00:1/64
		ip link set eth1 addrgenmode none
		undone 'link set eth1 down'
		is "$(addresses eth1)" fe80::ff:fe00:1/64
		ip link set eth1 address 02:00:00:00:00:02 addrgenmode eui64
		undone 'link set eth1 down'
		has "$(addresses eth1)" fe80::ff:fe00:1/64
	END
}

@test "an undo restores a device's IPv6 token, and takes a bridge's timers for no change" {
	on_node <<-'END' | in_namespace
		ip token set ::77 dev eth1
		undone 'link set eth1 mtu 1200'
		is "$(ip token get dev eth1)" 'token ::77 dev eth1'

		ip -batch - <<<$'link add br0 type bridge stp_state 1\nlink set eth2 master br0\nlink set br0 up'
		for _ in {1..5}; do
			undone 'sysctl set net.ipv6.conf.all.disable_ipv6=1'
		done
	END
}

@test "removing the line for forwarding gives each device its earlier forwarding" {
	on_node <<-'END' | in_namespace
		sysctl -qw net.ipv4.ip_forward=0 net.ipv6.conf.all.forwarding=0
		sysctl -qw net.ipv{4,6}.conf.eth1.forwarding=1
		before=$(node_state)
		apply $'sysctl set net.ipv4.ip_forward=1\nsysctl set net.ipv6.conf.all.forwarding=1'
		apply "$NOTHING"
		has_state "$before"
	END
}

@test "a device's own IPv6 MTU and neighbour sysctls outlast whatever makes the kernel reset them" {
	on_node <<-'END' | in_namespace
		sysctls() { sysctl net.ipv6.conf.eth1.mtu net.ipv6.neigh.eth1.{retrans_time_ms,ucast_solicit}; }
		soon eval 'ip link show eth1 | grep -q "state UP"'
		sysctl -qw net.ipv6.conf.eth1.mtu=1400 net.ipv6.neigh.eth1.{retrans_time_ms=500,ucast_solicit=7}
		before=$(sysctls)
		for line in 'link set eth1 '{down,'mtu 1200','mtu 9000'} 'sysctl set net.ipv6.conf.all.disable_ipv6=1'; do
			undone "$line"
			is "$(sysctls)" "$before"
		done
		for _ in 1 2; do
			apply 'link set eth1 mtu 9000'
			is "$(sysctl -n net.ipv6.conf.eth1.mtu)" 9000
		done
		apply "$NOTHING"
		is "$(sysctls)" "$before"
	END
}

@test "another tool's route gets no expiry when an address of its prefix is removed" {
	on_node <<-'END' | in_namespace
		apply 'address add fd00:8::1/64 dev eth1 nodad'
		ip address add fd00:8::2/64 dev eth1 nodad valid_lft 600 preferred_lft 600
		ip route add fd00:8::/64 dev eth1 metric 20 proto static
		before=$(ip -6 route show fd00:8::/64 proto static | sed 's/ linkdown//')
		apply "$NOTHING"
		is "$(ip -6 route show fd00:8::/64 proto static | sed 's/ linkdown//')" "$before"
	END
}

@test "an earlier value goes back to its own link after a rename, and that link keeps its addresses" {
	on_node <<-'END' | in_namespace
		ip link set eth2 mtu 9000
		apply 'link set eth1 mtu 1400'
		ip -batch - <<<$'link set eth1 name old\nlink set eth2 name eth1'
		apply "$NOTHING"
		has "$(ip link show eth1)" 'mtu 9000'
		has "$(ip link show old)" 'mtu 1500'

		apply 'address add 10.0.5.1/24 dev old'
		ip link set old name wan
		fails 3 'may be mistyped' apply 'address add 10.0.5.1/24 dev old' --partial
		has "$(ip address show wan)" 10.0.5.1
	END
}

@test "--partial does not move a rule to a table whose routes wait" {
	on_node <<-'END' | in_namespace
		apply 'sysctl set net.ipv4.ip_forward=1
			route add default via 10.0.2.2
			route add default via 10.0.1.2 table 100
			rule add priority 100 from 10.9.0.0/16 lookup 100'
		fails 3 'rule 100 waits: a route of its table waits' apply 'sysctl set net.ipv4.ip_forward=1
			route add default via 10.0.2.2
			route add default via 10.0.3.2 dev eth3 table 200
			rule add priority 100 from 10.9.0.0/16 lookup 200' --partial
		has "$(ip route get 192.0.2.1 from 10.9.0.1 iif eth2)" 'via 10.0.1.2'
	END
}

@test "a dry run promises only what the real run does" {
	on_node <<-'END' | in_namespace
		srv6ctl route add 10.9.0.0/24 via 10.0.1.2
		is "$(srv6ctl --dry-run route replace 10.9.0.0/24 via 10.0.1.2)" 'would keep 10.9.0.0/24 via 10.0.1.2 dev eth1'
		dry_run() { printf '%s\n' "$@" | srv6ctl --dry-run batch; }
		is "$(dry_run 'route flush dev eth2')" 'route flush table main dev eth2'
		fails 2 'line 3: no such route' dry_run 'link set eth1 '{down,up} 'route del 10.9.0.0/24'
		fails 2 'line 3: no such address' dry_run 'address '{'add 10.0.2.7','del 10.0.2.1','del 10.0.2.7'}'/24 dev eth2'
		for line in 'address add fd00:7::1/64 dev eth1' 'neighbour add proxy fd00:7::2 dev eth1' \
			'nexthop add id 7 via fe80::7 dev eth1' 'sysctl set net.ipv6.conf.eth1.forwarding=1'; do
			dry_run "$line"
			fails 2 'line 2: IPv6 is off on eth1' dry_run 'link set eth1 mtu 1200' "$line"
		done
		dry_run 'sysctl set net.ipv6.conf.eth1.disable_ipv6='{1,0}
		fails 2 'the source 10.3.4.5 is no address' dry_run 'route add 10.8.0.0/24 dev eth1 src 10.3.4.5'
		dry_run 'route add local 10.3.0.0/16 dev eth1' 'route add 10.8.0.0/24 dev eth1 src 10.3.4.5'
		lines=$'nexthop add id 1 via 10.0.3.2 dev absent\nnexthop add id 10 group 1\nroute add 10.8.0.0/24 nhid 10'
		has "$(apply "$lines" --partial --dry-run 2>&1)" 'route 10.8.0.0/24 waits'
		is "$(apply "$lines" --partial --dry-run 2>&1 | grep -vc waits)" 0
	END
}

@test "1000 rules of one priority are all removed" {
	on_node <<-'END' | in_namespace
		before=$(node_state)
		apply "$(seq -f 'rule add priority 5 fwmark %g lookup 300' 1000)"
		is "$(differences "$NOTHING" | grep -c '^rule del')" 1000
		is "$(apply "$NOTHING")" '0 added, 0 changed, 1000 deleted'
		has_state "$before"
	END
}
