# SPDX-License-Identifier: GPL-2.0-only
# Tests of srv6ctl export, diff and apply.

load ../helpers

# bats test_tags=quick
@test "a bad configuration is refused, with its line or entry" {
	refuses() { fails 1 "$1" srv6ctl diff <(printf '%b' "$2"); }
	refuses 'line 2: this route contradicts that of line 1' 'route add fd01::/16 dev lo\nroute add FD01::/16 via fe80::1 metric 1024'
	refuses "'delete' has no place" 'route del fd01::/16'
	refuses "leave 'proto' out" 'route add fd01::/16 dev lo proto bgp'
	refuses "needs an 'id'" 'nexthop add blackhole'
	refuses 'is empty' '\n'
	refuses newer '# srv6ctl configuration, format 2\n'
	refuses newer '{"format": 2}'
	refuses 'line 2: ' '{"format": 1,\n"routes": ['
	refuses 'no configuration' '{"format": 1, "rotues": []}'
	refuses "entry 2: unknown word 'metirc'" '{"format": 1, "routes": [{"dst": "::/0", "dev": "lo"}, {"dst": "::1", "metirc": 1}]}'
}

@test "each stored export opens whole, in any order, and a second apply sends nothing" {
	for sample in "$(<"$TESTS/samples/export-1.conf")" "$(tac "$TESTS/samples/export-1.conf")" "$(jq -S . "$TESTS/samples/export-1.json")" \
		"$(<"$TESTS/samples/routes-1.conf")" "$(<"$TESTS/samples/routes-1.json")"; do
		in_guest >exported <<-END
			dummies d0
			ip link set lo up
			srv6ctl apply - <<<'$sample' >/dev/null
			is "\$(srv6ctl apply - <<<'$sample')" '0 added, 0 changed, 0 deleted'
			srv6ctl export
			srv6ctl apply - <<<"\$NOTHING" >/dev/null
			silent ip -batch - <<<\$'route show table all proto 166\\nnexthop\\nlink show group 166'
		END
		diff "$TESTS/samples/routes-1.conf" exported
	done
}

@test "apply replaces what changed, keeps counters, and deletes last" {
	in_guest <<-'END'
		router
		common='route add e1::/16 encap seg6local action End count dev out
			route add c1::/16 segs e1::,f1:: dev out'
		srv6ctl apply - <<<"$common
			route add c2::/16 segs f1:: dev out
			route add c3::/16 dev out"
		passes c1::1
		counted=$(srv6ctl -s route show e1::/16)
		next="route add c4::/16 nhid 1
			$common
			route add c2::/16 segs f1::2 dev out
			-6 nexthop add id 1 dev out"
		fails 3 'route replace c2::/16' srv6ctl diff - <<<"$next"
		is "$(srv6ctl --dry-run apply - <<<"$next" | cut -d' ' -f1-3 | xargs)" \
			'nexthop add id route add c4::/16 route replace c2::/16 route delete c3::/16'
		is "$(srv6ctl --json apply - <<<"$next")" '{"added":2,"changed":1,"deleted":1}'
		is "$(srv6ctl -s route show e1::/16)" "$counted"
		[[ $counted != *'packets 0'* ]]
		before=$(kernel_state)
		fails 2 'line 2: the kernel says' srv6ctl apply - <<<'route add c2::/16 dev out
			route add c9::/16 via dead::1'
		is "$(kernel_state)" "$before"
	END
}

@test "what cannot be changed in place is made again, with all that stands on it" {
	in_guest <<-'END'
		dummies d0
		config='vlan add v link d0 id 5
			vlan add w link v id 9
			nexthop add id 1 dev w
			nexthop add id 2 dev d0
			nexthop add id 3 group 1
			route add 10.1.0.0/16 nhid 3
			route add 10.2.0.0/16 nhid 2
			route add fd01::/16 dev w'
		srv6ctl apply - <<<"$config"
		config=${config/id 5/id 6} config=${config/id 2 dev d0/id 2 group 1}
		srv6ctl apply - <<<"$config"
		srv6ctl diff - <<<"$config"
		has "$(ip -d link show v)" 'id 6'
		is "$(ip route | grep -c 'dev w')" 2
	END
}

@test "another tool's work is neither removed nor overwritten without --force" {
	in_guest <<-'END'
		dummies d0
		config='vlan add v link d0 id 5
			nexthop add id 1 dev d0
			route add fd01::/16 via fe80::1 dev d0'
		srv6ctl apply - <<<"$config"
		ip -batch - <<<'route add fd02::/16 dev d0 proto bgp
			route add 10.1.0.0/16 nhid 1
			nexthop add id 2 dev d0
			addr add 10.5.0.1/24 dev v'
		before=$(kernel_state)
		srv6ctl diff - <<<"$config"$'\nroute add fd02::/16 dev d0'
		fails 2 'line 4: route fd02::/16 would be overwritten' srv6ctl apply - <<<"$config"$'\nroute add fd02::/16 segs f1:: dev d0'
		fails 2 'nexthop 2 would be overwritten' srv6ctl apply - <<<"$config"$'\nnexthop add id 2 blackhole'
		fails 2 'route 10.1.0.0/16 would go' srv6ctl apply - <<<"${config/nexthop/#}"
		fails 2 'address 10.5.0.1 would go' srv6ctl apply - <<<"${config/vlan/#}"
		is "$(kernel_state)" "$before"

		ip -6 route append fd01::/16 via fe80::2 dev d0
		before=$(kernel_state)
		fails 2 'another tool has added a next hop' srv6ctl apply - <<<"$config"
		is "$(kernel_state)" "$before"
		srv6ctl apply - <<<"${config/route/#}"
		has "$(ip -6 route show fd01::/16)" 'fd01::/16 via fe80::2'

		srv6ctl apply --force - <<<'route add fd02::/16 segs f1:: dev d0'
		has "$(ip -6 route show proto 166)" 'fd02::/16  encap seg6'
		has "$(ip nexthop)" 'id 2'
	END
}

@test "an odd device name survives an export" {
	in_guest <<-'END'
		n=0
		for name in '#a' "'b" '"c"' 'd\' $'caf\xe9' 'caf\xe9' 'café' '\x5c'; do
			ip link add "$name" up type dummy
			srv6ctl route append "fd0$((++n))::/16" dev "$name"
		done
		srv6ctl export | srv6ctl diff -
		srv6ctl --json export | srv6ctl diff -
		is "$(srv6ctl export | grep -ac fd0)" 8
		srv6ctl apply - <<<$'vlan add v\xfc link caf\xe9 id 5\nsysctl set net.ipv6.conf.v\xfc.seg6_enabled=1'
		node=$(srv6ctl --json export node)
		srv6ctl apply - <<<"$NOTHING"
		srv6ctl apply - <<<"$node"
		is "$(srv6ctl --json export node)" "$node"
	END
}

# bats test_tags=quick
@test "a field of JSON that has the wrong type is named, and never dropped" {
	refuses() { fails 1 "$1" srv6ctl diff <(echo "{\"format\": 1, $2}"); }
	route() { refuses "$1" "\"routes\": [{\"dst\": \"10.1.0.0/16\", \"dev\": \"lo\", $2}]"; }
	route "entry 1: 'metrics' must be a list, not an object" '"metrics": {"mtu": 1300}'
	route "'metrics' must be made of objects, not a number" '"metrics": [1300]'
	route "'mtu' must be text or a whole number, not a fraction" '"metrics": [{"mtu": 1.5}]'
	route "'locked' must be a list, not text" '"metrics": [{"mtu": 1300, "locked": "mtu"}]'
	route "'locked' must be made of text, not true" '"metrics": [{"mtu": 1300, "locked": [true]}]'
	route "'locked' names 'advmss'" '"metrics": [{"mtu": 1300, "locked": ["advmss"]}]'
	route "'locked' must be" '"metrics": [{"mtu": 1300}], "locked": ["mtu"]'
	route "'nexthops' must be a list, not an object" '"nexthops": {"dev": "lo"}'
	route "'nexthops' must be made of objects, not text" '"nexthops": ["lo"]'
	route "'nexthops' must be" '"nexthops": [{"nexthops": []}]'
	route "'family' must be inet or inet6, not a number" '"family": 4'
	route "'flags' must be a list, not null" '"flags": null'
	route "'metric' must be text or a whole number, not true" '"metric": true'
	route "'table' must be text or a whole number, not an object" '"table": {}'
	route "the 'family' of 'via' must be inet6" '"via": {"family": "inet", "host": "fe80::1"}'
	route "'host' is missing" '"via": {"family": "inet6"}'
	route "'encap' must be an object, not text" '"encap": "seg6"'
	route "'segs' must be made of text" '"encap": {"encap_type": "seg6", "segs": [["f1::"]]}'
	route "'srh' must be an object" '"encap": {"encap_type": "seg6local", "srh": []}'
	route "'count' must be true or left out" '"encap": {"encap_type": "seg6local", "count": 1}'
	route "'stats64' must be an object" '"encap": {"encap_type": "seg6local", "stats64": 0}'
	route "unknown word 'ifname'" '"ifname": "lo"'
	refuses "'dst' is missing" '"routes": [{"dev": "lo"}]'
	refuses "'routes' must be made of objects, not text" '"routes": ["10.1.0.0/16"]'
	refuses "'routes' must be a list" '"routes": {}'
	refuses "'group' must be made of objects" '"nexthops": [{"id": 1, "group": [null]}]'
	refuses "has only 'id' and 'weight'" '"nexthops": [{"id": 1, "group": [{"id": 2, "wieght": 3}]}]'
	refuses "'resilient_args' must be an object" '"nexthops": [{"id": 1, "resilient_args": 8}]'
	refuses "'up' must be true or false, not text" '"vrfs": [{"ifname": "red", "table": 9, "up": "no"}]'
	refuses "'tunsrc' must be text" '"tunsrc": ["fd00::1"]'
	fails 1 "'format' must be a whole number, not text" srv6ctl diff <(echo '{"format": "1"}')
}

@test "apply makes bases first, deletes them last, and notices a changed weight" {
	in_guest <<-'END'
		ip link add d0 up type veth peer name d1
		ip link set d1 up
		paths='nexthop via fe80::1 dev d0 nexthop via fe80::2 dev d0'
		config="route add 10.2.0.0/16 nhid 2
			route add 10.1.0.0/16 via 10.0.0.9
			nexthop add id 2 group 1
			nexthop add id 1 via 10.0.0.9 dev d0
			route add 10.0.0.0/24 dev d0
			route add fd01::/16 $paths"
		is "$(srv6ctl apply - <<<"$config")" '6 added, 0 changed, 0 deleted'
		fails 3 'route replace fd01::/16' srv6ctl diff - <<<"$config weight 9"
		is "$(srv6ctl --dry-run apply - <<<"$NOTHING" | cut -d' ' -f1 | uniq | xargs)" 'route nexthop'
	END
}

@test "export leaves out what others will make again, and says what it cannot describe" {
	in_guest <<-'END'
		ip link add d0 up type veth peer name d1
		ip link set d1 up
		srv6ctl apply - <<<'route add 10.1.0.0/16 dev d0
			nexthop add id 1 dev d0'
		ip -batch - <<<'route add 10.2.0.0/16 dev d0
			route append 10.2.0.0/16 dev d1
			route add 10.3.0.0/16 dev d0 proto bgp
			route add 10.4.0.0/16 encap ip id 5 dst 10.9.9.9 dev d0
			route add fd01::/16 dev d0 expires 1000
			nexthop add id 2 dev d0'
		objects() { srv6ctl export "$@" 2>/dev/null | grep -v '^#' | grep -oE 'id [0-9]+|[^ ]+/16' | xargs; }
		is "$(objects)" 'id 1 id 2 10.1.0.0/16 10.2.0.0/16'
		is "$(objects own)" 'id 1 10.1.0.0/16'
		notes=$(srv6ctl export 2>&1 >/dev/null)
		has "$notes" 'route 10.2.0.0/16 is left out: an earlier one'
		has "$notes" 'route 10.4.0.0/16 is left out: words cannot'
	END
}
