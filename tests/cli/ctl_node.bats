# SPDX-License-Identifier: GPL-2.0-only
# Tests of links, addresses, rules, neighbours and sysctls, and of the kernel's side effects on
# them.

load ../helpers

node() {
	cat "$TESTS/cli/node.bash" -
}

# bats test_tags=quick
@test "a bad line about a node is refused, with its cause" {
	refuses() { fails 1 "$1" srv6ctl diff <(printf '%b\n' "$2"); }
	refuses "a rule needs a 'priority'" 'rule add to 10.0.0.0/8 lookup 7'
	refuses 'not an IPv4 prefix' 'rule add priority 5 from 10.0.0.0/8 to fd00::/8'
	refuses 'only one action' 'rule add priority 5 lookup 7 blackhole'
	refuses "leave 'proto' out" 'rule add priority 5 lookup 7 proto static'
	refuses "only sysctls under 'net'" 'sysctl set kernel.hostname=x'
	refuses "is no sysctl's name" 'sysctl set net/../kernel/hostname=x'
	refuses 'a line sets one' 'sysctl set net.ipv4.ip_forward=1 net.ipv6.conf.all.forwarding=1'
	refuses 'no sysctl net.ipv6.conf.lo.seg6_enable here' 'sysctl set net.ipv6.conf.lo.seg6_enable=1'
	refuses 'cannot be read back' 'sysctl set net.ipv4.route.flush=1'
	refuses 'line 2: this sysctl contradicts' 'sysctl set net.ipv4.ip_forward=1\nsysctl set net.ipv4.conf.all.forwarding = 0'
	refuses 'line 2: this link contradicts' 'link set lo mtu 9000 up\nlink set lo down'
	refuses "says that it is up" 'link add sr0 type dummy up\nlink set sr0 down'
	refuses "'down' repeats or contradicts" 'link set lo up down'
	refuses "'lo' is not a VRF" 'link add sr0 type dummy master lo'
	refuses "ip's to make" 'link add br0 type bridge'
	refuses "ip's to make" 'address add 10.0.0.1/24 dev lo valid_lft 60'
	refuses "and 'dev'" 'address add 10.0.0.1/24'
	refuses 'unicast' 'address add ff02::1/64 dev lo'
	refuses "needs 'lladdr'" 'neighbour add 10.0.0.9 dev lo'
	refuses 'not a MAC address' 'neighbour add 10.0.0.9 lladdr 2:0:0 dev lo'
	fails 1 "ip's to delete" srv6ctl --dry-run link del lo
	fails 1 'which rule' srv6ctl --dry-run rule del
}

@test "each new object is what ip makes of the same words" {
	node <<-'END' | in_guest
		lines='link add red type vrf table 9
			link add link eth1 name eth1.7 mtu 1400 type vlan id 7
			link add sr0 mtu 9000 up type dummy
			link set dev eth1 master red mtu 9000 up
			address add 10.0.0.1/24 brd + dev eth1 metric 7
			address add 10.0.0.2/24 dev eth1 label eth1:x
			address add 10.9.0.1 peer 10.9.0.2/31 dev sr0
			address add fd00::1/64 dev sr0 nodad noprefixroute preferred_lft 0
			rule add pref 9 not from 10.0.0.0/8 iif eth1 fwmark 5/7 ipproto tcp dport 80-90 table 7
			rule add pref 10 uidrange 0-5 oif sr0 tos 8 sport 53 prohibit
			rule add pref 11 goto 12
			rule add pref 12 lookup main suppress_prefixlength 0
			neighbor add 10.0.0.9 lladdr 2:0:0:0:0:9 dev eth1 nud permanent
			neighbor add proxy fd00::8 dev sr0'
		state() { node_state | sed -E 's/^[0-9]+: //; s|link/ether .*||' | sort; }
		ip -batch - <<<"$lines"
		theirs=$(state)
		srv6ctl export node >text
		srv6ctl -j export node >json
		srv6ctl diff text 2>/dev/null
		srv6ctl diff json 2>/dev/null
		srv6ctl apply --adopt json
		apply 'link set eth1 nomaster mtu 1500 down'
		is "$(srv6ctl address; srv6ctl neighbour; srv6ctl rule | sed /kernel/d; srv6ctl link | grep -v veth)" 'lo mtu 65536 down'
		srv6ctl batch - <<<"$lines"
		diff <(state) <(echo "$theirs")
	END
}

@test "joining a VRF: apply makes its own again, spares others', and an undo brings all back" {
	node <<-'END' | in_guest
		config='link add red type vrf table 9
			link add eth1.7 link eth1 type vlan id 7
			link set eth1 up
			address add fd00:1::1/64 dev eth1 nodad
			address add fd00:7::1/64 dev eth1.7 nodad
			neighbour add fd00:1::9 lladdr 2:0:0:0:0:9 dev eth1
			nexthop add id 1 via fd00:7::2 dev eth1.7
			route add 1::/64 nhid 1
			route add fc00::1 encap seg6local action End dev eth1'
		joined=$config$'\nlink set eth1 master red'
		apply "$config"
		ip route add 2::1 encap seg6local action End dev eth1.7 proto bgp
		before=$(node_state)
		fails 2 'route 2::1 would go with a change to its device' apply "$joined"
		fails 2 'the earlier state is restored' apply "$joined"$'\n'"$REFUSED" --force
		has_state "$before"
		for line in 'link set eth1 master red' 'link set eth1 mtu 1200' 'sysctl set net.ipv6.conf.all.disable_ipv6=1'; do
			fails 2 'the earlier state is restored' srv6ctl batch - <<<"$line"$'\n'"$REFUSED"
			has_state "$before"
		done
		apply "$joined" --force
		differences "$joined"
		has "$(ip -6 route)" $'1::/64 nhid 1'
	END
}

@test "a link that is down loses its addresses when it leaves a VRF, and apply makes them again" {
	node <<-'END' | in_guest
		config=$'link add red type vrf table 9\naddress add fd00:1::1/64 dev eth1 nodad'
		apply "$config"$'\nlink set eth1 master red'
		config+=$'\nlink set eth1 up\nroute add 1::/64 via fd00:1::2 dev eth1'
		apply "$config"
		differences "$config"
		has_route 1::/64 fd00:1::2
	END
}

@test "a VRF's sysctl loads its module, and comes before the SID that needs it" {
	node <<-'END' | in_fresh_guest
		fails 3 'sysctl set net.vrf.strict_mode=1' differences 'sysctl set net.vrf.strict_mode=1'
		[[ ! -d /proc/sys/net/vrf ]]
		apply 'route add fc00::4 encap seg6local action End.DT4 vrftable 9 dev red
			link add red type vrf table 9
			sysctl set net.vrf.strict_mode=1'
		has_route fc00::4 End.DT4
		apply "$NOTHING"
		is "$(</proc/sys/net/vrf/strict_mode) $(ip -o link | wc -l)" '0 5'
	END
}

@test "default reaches the devices that the same file makes, and a name may have a dot" {
	node <<-'END' | in_guest
		apply 'link add eth1.7 link eth1 type vlan id 7 down
			link add eth1.8 link eth1 type vlan id 8
			link set eth1 up
			sysctl set net.ipv6.conf.eth1.8.seg6_require_hmac=1
			sysctl set net.ipv6.conf.eth1/8.hop_limit=0x20
			sysctl set net.ipv6.conf.default.seg6_enabled=1'
		cd /proc/sys/net/ipv6/conf
		is "$(cat eth1{,.7}/seg6_enabled eth1.8/{seg6_require_hmac,hop_limit} | xargs)" '0 1 1 32'
		differences "$(srv6ctl export node own)"
		is "$(srv6ctl link show eth1.7)" 'eth1.7 mtu 1500 down # type vlan'
	END
}

@test "a device may be called by its alternative name" {
	node <<-'END' | in_guest
		ip link property add dev eth1 altname uplink
		config='link set uplink up
			link add u.7 link uplink type vlan id 7
			sysctl set net.ipv6.conf.uplink.seg6_enabled=1'
		apply "$config"
		differences "$config"
	END
}

# bats test_tags=quick
@test "sysctls that write each other end as the file says, and are undone and retired" {
	node <<-'END' | in_namespace
		values() { cat /proc/sys/net/ipv4/conf/{eth1,eth2}/forwarding /proc/sys/net/ipv4/conf/all/accept_redirects | xargs; }
		sysctl -qw net.ipv4.ip_forward=0 net.ipv4.conf.eth2.forwarding=1 net.ipv4.conf.all.accept_redirects=1
		config='sysctl set net.ipv4.conf.eth1.forwarding=0
			sysctl set net.ipv4.conf.all.accept_redirects=1
			sysctl set net.ipv4.ip_forward=1'
		fails 2 'is restored' apply "$config"$'\n'"$REFUSED"
		is "$(values) $(ls /run/srv6ctl)" '0 1 1 '
		apply "$config"
		is "$(values)" '0 1 1'
		apply "${config#*$'\n'}"
		is "$(values)" '1 1 1'
		apply "$NOTHING"
		is "$(values) $(ls /run/srv6ctl)" '0 1 1 '
	END
}

# bats test_tags=quick
@test "renumbering in one subnet keeps the other addresses and the routes" {
	node <<-'END' | in_namespace
		sysctl -qw net.ipv4.conf.{all,eth1}.promote_secondaries=0
		config() { printf '%s\n' 'link set eth1 up' "address add $1/24 dev eth1" 'route add 10.5.0.0/16 via 10.0.0.254'; }
		apply "$(config 10.0.0.1)"
		ip -batch - <<<'address add 10.0.0.7/24 dev eth1
			route add 10.6.0.0/16 via 10.0.0.254 src 10.0.0.7 proto bgp'
		before=$(node_state)
		fails 2 'is restored' srv6ctl batch - <<<$'address del 10.0.0.1/24 dev eth1\n'"$REFUSED"
		has_state "$before"
		apply "$(config 10.0.0.2)"
		is "$(srv6ctl -4 address | xargs)" '10.0.0.7/24 dev eth1 10.0.0.2/24 dev eth1 # secondary'
		has_route 10.5.0.0/16
		has_route 10.6.0.0/16
		is "$(sysctl -n net.ipv4.conf.eth1.promote_secondaries)" 0
	END
}

# bats test_tags=quick
@test "no route is lost with a source address, or with a device's last IPv4 address" {
	node <<-'END' | in_namespace
		routes=$'link set eth1 up\nroute add 10.5.0.0/16 dev eth1'
		apply "$routes"
		fails 2 'is restored' srv6ctl batch - <<<$'address add 10.0.0.1/24 dev eth1\n'"$REFUSED"
		has_route 10.5.0.0/16
		apply "$routes"$'\naddress add 10.0.0.1/24 dev eth1'
		fails 1 'line 2: its source 10.0.0.1 would not be there' apply "$routes src 10.0.0.1"
		ip route add 10.6.0.0/16 dev eth1 proto bgp
		fails 2 'route 10.6.0.0/16 would go' apply "$routes"
		ip route del 10.6.0.0/16
		apply "$routes"
		silent srv6ctl -4 address
		has_route 10.5.0.0/16
	END
}

@test "an address in one VRF does not stand in for that of another" {
	node <<-'END' | in_guest
		config='link add red type vrf table 8
			link add blue type vrf table 9
			link set eth1 master red up
			link set eth2 master blue up
			address add 10.0.5.1/24 dev eth1
			address add 10.0.0.1/24 dev eth2'
		apply "$config"$'\naddress add 10.0.0.1/24 dev eth1'
		ip route add 10.7.0.0/16 vrf red via 10.0.5.2 src 10.0.0.1 proto bgp
		fails 2 'route 10.7.0.0/16 would go' apply "$config"
		apply "$config"$'\nlink add sr0 type dummy master red\naddress add 10.0.0.1/32 dev sr0'
		has "$(ip route show vrf red)" '10.7.0.0/16'
	END
}

@test "an IPv6 address that moves to another device stays the source of its routes" {
	node <<-'END' | in_namespace
		config() { printf '%s\n' 'link set eth1 up' 'link set eth2 up' "address add fd00::1/128 dev $1" 'route add fc00::/16 dev eth1 src fd00::1'; }
		apply "$(config eth1)"
		ip route add fc01::/16 dev eth1 src fd00::1 proto bgp
		fails 2 'route fc01::/16 would go' apply "$(config eth2)"
		apply "$(config eth2)" --force
		has_route fc00::/16 'src fd00::1'
	END
}

# bats test_tags=quick
@test "a route with the prefix of an IPv6 address outlives it, though the kernel deletes that one" {
	node <<-'END' | in_namespace
		ip -batch - <<<$'link set eth1 up\nroute add fd00::/64 dev eth1 metric 20 proto static mtu 1400'
		before=$(ip -6 route show fd00::/64)
		fails 2 'is restored' srv6ctl batch - <<<$'address add fd00::1/64 dev eth1\n'"$REFUSED"
		is "$(ip -6 route show fd00::/64)" "$before"
		ip address add fd00::1/64 dev eth1
		apply 'address add fd00::1/64 dev eth1' --adopt
		has "$(ip -6 route show fd00::/64)" "$before"
		apply 'address add fd00::1/64 dev eth1 metric 300'
		apply "$NOTHING"
		is "$(ip -6 route show fd00::/64)" "$before"
		ip -batch - <<<$'address add fd00::1/64 dev eth1 nodad\nroute replace fd00::/64 dev eth1 metric 20 proto static mtu 1400 src fd00::1'
		srv6ctl address del fd00::1/64 dev eth1
		is "$(ip -6 route show fd00::/64)" "$before"
	END
}

# bats test_tags=quick
@test "an undo brings back the nexthops that went with the carrier of a bridge or a veth" {
	node <<-'END' | in_namespace
		ip -batch - <<<'link add name br0 up type bridge
			link set eth1 up
			link set eth2 master br0 up'
		soon ip nexthop add id 1 dev eth1
		soon ip nexthop add id 2 dev br0
		ip route add 10.5.0.0/16 nhid 2
		before=$(ip nexthop && ip route)
		apply $'link set far1 down\nlink set eth2 down' --confirm 600
		soon silent ip nexthop
		srv6ctl confirm undo
		is "$(ip nexthop && ip route)" "$before"
		fails 1 "is a port of 'br0'" srv6ctl link set eth2 mtu 1200
	END
}

@test "a device whose name is a keyword is exported so that it reads back" {
	node <<-'END' | in_guest
		printf '%s\n' 'link set eth1 name up' 'link set eth2 name dev' 'link add name mtu type dummy' 'link add name type type dummy' | ip -batch -
		for json in '' --json; do
			srv6ctl export node $json >node
			srv6ctl diff node
		done
		srv6ctl apply --adopt node
		differences "$NOTHING" >lines || :
		srv6ctl batch lines
		fails 1 'no device' srv6ctl link show dev mtu
	END
}

# bats test_tags=quick
@test "an undo brings back the groups that went with a link's nexthops, and their routes" {
	node <<-'END' | in_namespace
		ip -batch - <<<'link set eth1 up
			nexthop add id 1 dev eth1
			nexthop add id 2 group 1
			route add 10.5.0.0/16 nhid 2 proto bgp'
		before=$(node_state)
		fails 2 'is restored' srv6ctl batch - <<<$'link set eth1 down\n'"$REFUSED"
		has_state "$before"
	END
}

# bats test_tags=quick
@test "forwarding would remove an advertised default route, and so needs --force" {
	node <<-'END' | in_namespace
		ip link set eth1 up
		ip route add default via fe80::1 dev eth1 proto ra expires 900
		fails 2 'is from a router advertisement' apply 'sysctl set net.ipv6.conf.all.forwarding=1'
		sysctl -qw net.ipv6.conf.eth1.accept_ra=2
		apply 'sysctl set net.ipv6.conf.all.forwarding=1'
	END
}

# bats test_tags=quick
@test "a rule is deleted exactly, though the kernel would take a narrower one before it" {
	node <<-'END' | in_namespace
		rules() { ip -6 rule show priority 900 | cut -f2 | xargs -d '\n' printf '%s;' | sed 's/ proto 166//g'; }
		narrow='-6 rule add priority 900 to fc00::/16 lookup 7'
		ip -6 rule add priority 900 iif eth1 lookup 7
		apply "$narrow"$'\n-6 rule add priority 900 lookup 7\n-6 rule add priority 900 lookup 8'
		before=$(rules)
		fails 2 'is restored' srv6ctl batch - <<<$'-6 rule del priority 900 lookup 7\n-6 rule del priority 900\nrule add lookup 9\n'"$REFUSED"
		is "$(rules) $(ip rule | grep -c 'lookup 9' || :)" "$before 0"
		apply "$narrow"$'\n-6 rule add priority 900 lookup 8'
		is "$(rules)" 'from all iif eth1 lookup 7;from all to fc00::/16 lookup 7;from all lookup 8;'
	END
}

# bats test_tags=quick
@test "rules of one priority are kept in the order of their lines" {
	node <<-'END' | in_namespace
		config=$(printf 'rule add priority 500 %s\n' 'from 10.0.0.0/24 lookup 1' 'lookup 1' 'from 10.0.0.0/8 prohibit')
		rules() { srv6ctl export node own 2>/dev/null | grep ^rule || :; }
		apply "$config"
		ip rule del priority 500 from 10.0.0.0/24
		is "$(apply "$config") $(rules)" "1 added, 2 changed, 0 deleted $config"
		fails 2 'is restored' apply "$(tac <<<"$config")"$'\n'"$REFUSED"
		is "$(rules)" "$config"
		apply "$(tac <<<"$config")"
		is "$(rules | tac)" "$config"
	END
}

# bats test_tags=quick
@test "apply waits for a tentative source, and says when that cannot end" {
	node <<-'END' | in_namespace
		sysctl -qw net.ipv6.conf.eth1.dad_transmits=2
		apply 'link set eth1 up
			address add fd00:1::1/64 dev eth1
			route add fc00::/16 via fd00:1::2 src fd00:1::1'
		has_route fc00::/16 'src fd00:1::1'
		ip -batch - <<<$'link set far2 down\nlink set eth2 up\naddress add fd00:2::1/64 dev eth2'
		fails 2 "device 'eth2' has no carrier, so the source fd00:2::1 is tentative" \
			srv6ctl route add fc01::/16 via fd00:1::2 src fd00:2::1
	END
}

# bats test_tags=quick
@test "what the kernel has not kept as it is written is no success" {
	node <<-'END' | in_namespace
		fails 2 'the kernel keeps 5,3,4 as 3-5; write that' apply 'sysctl set net.ipv4.ip_local_reserved_ports=5,3,4'
		silent sysctl -n net.ipv4.ip_local_reserved_ports
		fails 1 'the loopback device has no' apply 'neighbour add 10.0.0.1 lladdr 2:0:0:0:0:1 dev lo'

		ip -batch - <<<$'link set eth1 up\naddress add fd00::1/64 dev far1 nodad'
		apply 'address add fd00::1/64 dev eth1'
		soon eval '[[ $(srv6ctl address show eth1) == *dadfailed* ]]'
		fails 3 'address delete fd00::1/64' differences 'address add fd00::1/64 dev eth1'
		ip address del fd00::1/64 dev far1
		apply $'address add fd00::1/64 dev eth1\nroute add fc00::/16 via fd00::2 dev eth1 src fd00::1'
	END
}

# shellcheck disable=SC2016 # the guest's shell expands these
@test "a VPN that ip and sysctl have built is exported and adopted, and a fresh guest pings across it" {
	local cables='for node in a p b; do ip netns add vpn-$node; done
		trap "for node in a p b; do ip netns del vpn-\$node; done" EXIT
		ip -n vpn-p link add name a type veth peer name core netns vpn-a
		ip -n vpn-p link add name b type veth peer name core netns vpn-b
		pings() { for to in 10.2.0.1 2001:db8:2::1; do ip netns exec vpn-a ping -qc 1 -w 30 -I red $to >&2; done; }'
	cat <(echo "$cables") - <<-'END' | in_guest >exports
		ip netns exec vpn-p sysctl -qw net.ipv6.conf.{all.forwarding,all.seg6_enabled,a.seg6_enabled,b.seg6_enabled}=1
		ip -n vpn-p -batch - <<<'link set lo up
			link set dev a mtu 9000 up
			link set dev b mtu 9000 up
			address add fd00:1::f/64 dev a
			address add fd00:2::f/64 dev b
			address add fc00:f::1/128 dev lo
			route add fc00:1::/32 via fd00:1::1
			route add fc00:2::/32 via fd00:2::1'
		edge() {
			ip -n "vpn-$1" link add red up type vrf table 9
			ip netns exec "vpn-$1" sysctl -qw net.ipv4.ip_forward=1 net.ipv6.conf.all.forwarding=1 net.vrf.strict_mode=1
			ip -n "vpn-$1" -6 -batch - <<<"link set core mtu 9000 up
				link add name lan up master red type dummy
				address add fd00:$2::1/64 dev core
				address add 2001:db8:$2::1/64 dev lan
				sr tunsrc set fd00:$2::1
				rule add priority 900 to fc00:$2::/32 lookup 100
				route add fc00:$2::46 encap seg6local action End.DT46 vrftable 9 dev red table 100
				route add fc00::/16 via fd00:$2::f
				route add 2001:db8:$3::/48 vrf red encap seg6 mode encap segs fc00:f::1,fc00:$3::46 dev core"
			ip -n "vpn-$1" -batch - <<<"address add 10.$2.0.1/24 dev lan
				route add 10.$3.0.0/24 vrf red encap seg6 mode encap segs fc00:f::1,fc00:$3::46 dev core"
		}
		edge a 1 2
		edge b 2 1
		pings
		for node in a p b; do
			text=$(srv6ctl -n vpn-$node export node)
			echo "srv6ctl -n vpn-$node apply - <<<${text@Q}"
		done

		# Adoption must drop no packet, so the sequence numbers of the ping replies must
		# have no gap.
		replies=$(mktemp)
		ip netns exec vpn-a ping -i 0.02 -I red 10.2.0.1 >"$replies" &
		more_replies() { local size; size=$(wc -l <"$replies"); until (($(wc -l <"$replies") > size + 5)); do :; done; }
		more_replies
		for node in a p b; do
			has "$(srv6ctl -n vpn-$node export node | srv6ctl -n vpn-$node apply --adopt -)" '0 deleted'
		done
		more_replies
		kill $!
		is "$(srv6ctl -n vpn-b route show table 100 proto srv6ctl encap seg6local | wc -l)" 1
		grep -o 'icmp_seq=[0-9]* ttl' "$replies" | awk -F'[= ]' '$2 != NR { exit 1 } END { if (NR < 10) exit 1 }'
	END
	cat <(echo "$cables") exports <(echo pings) | KERNEL=6.1 in_guest
}

@test "a node's export names its keys, and exits 3 for what it cannot carry" {
	node <<-'END' | in_guest
		echo secret | srv6ctl hmac set 7 sha256
		ip -batch - <<<$'link set eth1 up\naddress add 10.0.0.1/24 dev eth1 valid_lft 900 preferred_lft 900'
		text=$(srv6ctl export node 2>/dev/null)
		has "$text" '# left out, as its secret must come from a file: hmac set 7 sha256'
		has "$text" '# left out, as it expires'
		text=$(srv6ctl export)
		silent sed -E '/^(#|begin|end)/d' <<<"$text"
		ip route add default via 10.0.0.254
		fails 3 'address 10.0.0.1 is left out: it expires, though routes of this file need it' srv6ctl export node
		ip route del default
		ip link add mv0 link eth1 up type macvlan
		fails 3 'no line can make a device of type macvlan' srv6ctl export node
		ip -batch - <<<$'link del mv0\nrule add priority 5 realms 3 lookup 7'
		fails 3 'IPv4 rule 5 is left out' srv6ctl export node
		ip -batch - <<<$'rule del priority 5\nrule del priority 0'
		fails 3 "the delete of an IPv4 rule of the kernel's" srv6ctl export node
	END
}

@test "a node's export has the rule that ends a VRF's look-up, and tells of what was deleted of the kernel's" {
	node <<-'END' | in_guest
		ip -batch - <<<'link add red up type vrf table 9
			link set eth1 up
			address add 10.0.0.1/24 dev eth1
			address add 10.0.0.2/24 dev eth1
			address add 10.1.0.1/24 dev eth2
			address add 10.2.0.1/24 dev red
			address add fd00::1/64 dev eth1
			link set lo up
			address add 10.3.0.1/24 dev lo
			address add fd03::1/64 dev lo
			rule add priority 2000 l3mdev unreachable'
		rules=$(ip rule)
		for json in '' --json; do
			srv6ctl export node $json -o file
			ip rule del priority 2000
			srv6ctl apply file
			is "$(ip rule | sed 's/ proto [0-9a-z]*//')" "$rules"
		done
		ip -batch - <<<$'rule del priority 1000\nroute replace 10.0.0.0/24 dev eth1 mtu 1400'
		fails 3 "the delete of an IPv4 rule of the kernel's" srv6ctl export node
		fails 3 'the delete of the connected route of address 10.0.0.1' srv6ctl export node
	END
}

@test "each stored export of a node opens whole" {
	for sample in "$(<"$TESTS/samples/node-1.conf")" "$(<"$TESTS/samples/node-1.json")"; do
		node <<-END | KERNEL=6.1 in_guest >exported
			apply '$sample' >/dev/null
			srv6ctl export node
		END
		diff "$TESTS/samples/node-1.conf" exported
	done
}

@test "random transactions on whole nodes, beside a daemon" {
	run -0 env PATH="$BUILD:$PATH" unshare -r "$BUILD/tools/router-model" 1 60 node
	[[ $output =~ ^[1-9][0-9]+\ made,\ [1-9][0-9]+\ restored ]]
}

@test "random configurations each lead to the state of a fresh boot" {
	for rounds in '1 20' '76 1'; do
		run -0 in_namespace <<<"PATH=${BUILD@Q}:\$PATH ${BUILD@Q}/tools/node-model $rounds"
		[[ $output == *'; '[1-9]*' configurations'* ]]
	done
}
