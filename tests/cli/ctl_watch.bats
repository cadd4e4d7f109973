# SPDX-License-Identifier: GPL-2.0-only
# Tests of what runs at boot and afterwards: apply --partial and --watch, the systemd unit, and
# monitor.
# bats file_tags=quick

load ../helpers

node() {
	cat "$TESTS/cli/node.bash" -
}

@test "--partial installs what it can, and lists what waits and for what" {
	node <<-'END' | in_namespace >out
		ip link set far1 down
		ip link set eth1 up
		config='link set eth2 up
			address add 10.1.0.1/24 dev eth1
			address add 10.2.0.1/24 dev eth2
			nexthop add id 5 via 10.1.0.2 dev eth1
			nexthop add id 6 via 10.2.0.2 dev eth2
			nexthop add id 7 group 5/6
			route add 10.5.0.0/16 nhid 7
			route add 10.6.0.0/16 nhid 5
			route add 10.7.0.0/16 nexthop dev wg0 nexthop dev eth2
			address add 10.3.0.1/24 dev wg0'
		fails 1 "no device 'wg0'" apply "$config"
		fails 1 "line 11: unknown word 'metirc'" apply "$config"$'\nroute add 10.8.0.0/16 dev wg0 metirc 5' --partial
		fails 1 "'set' has no place" apply 'vlan set wg0 up' --partial
		fails 3 "line 4: nexthop 5 waits: device 'eth1' has no carrier" apply "$config" --partial
		has_route 10.5.0.0/16
		has_route 10.7.0.0/16 eth2
		has "$(ip nexthop show id 7)" 'group 6 '
		apply "$config" --partial --json || is $? 3
		ip -batch - <<<$'link set far1 up\nlink add wg0 up type veth peer name far3'
		apply "$config" --partial >/dev/null
		differences "$config"
	END
	holds '.added == 0 and [.waiting[].line] == [4, 6, 8, 9, 10]' out
	holds '.waiting[2] == {object: "route 10.6.0.0/16", reason: "nexthop 5 is not there", file: "stdin", line: 8}' out
}

@test "--partial loses no route: what waits keeps its old path, and others' objects stay" {
	node <<-'END' | in_namespace
		links=$'link set eth1 up\naddress add 10.1.0.1/24 dev eth1\n'
		apply "$links"'nexthop add id 1 via 10.1.0.2 dev eth1
			route add 10.5.0.0/16 nhid 1
			route add 10.6.0.0/16 dev eth1
			route add 10.7.0.0/16 dev eth1'
		moved=$links'nexthop add id 2 dev eth2
			route add 10.5.0.0/16 nhid 2
			route add 10.6.0.0/16 dev wg0'
		fails 3 'the removal of nexthop 1 waits' apply "$moved" --partial
		has_route 10.5.0.0/16 'nhid 1'
		has_route 10.6.0.0/16 eth1
		silent ip route show 10.7.0.0/16

		ip route add 10.8.0.0/16 dev eth1 proto bgp
		fails 3 "the state of device 'eth1' waits: route 10.8.0.0/16 would go" apply $'link set eth1 down\nroute add blackhole 10.9.0.0/16' --partial
		has_route 10.9.0.0/16
		fails 3 'route 10.8.0.0/16 waits: route 10.8.0.0/16 would be overwritten' apply "$links"'route add blackhole 10.8.0.0/16' --partial
		has_route 10.8.0.0/16 'proto bgp'

		fails 3 'not in its VRF yet' apply "$links"$'link set eth2 master red up\naddress add 10.2.0.1/24 dev eth2' --partial
		is "$(srv6ctl link show eth2)$(srv6ctl address show eth2)" 'eth2 mtu 1500 down # type veth'
	END
}

# bats test_tags=long
@test "--partial takes nothing away for a mistyped device" {
	node <<-'END' | in_guest
		config() { printf '%s\n' 'link add red type vrf table 9' "link set $1 master red up" "address add 10.0.0.1/24 dev $1"; }
		apply "$(config eth1)"$'\naddress add 10.9.0.1/24 dev eth1'
		fails 3 'the removal of address 10.0.0.1 waits: a line says the same' apply "$(config eht1)" --partial
		is "$(srv6ctl link show eth1) $(srv6ctl -4 address)" 'eth1 mtu 1500 master red up # type veth 10.0.0.1/24 dev eth1'
		apply "$(config eth2)"
		is "$(srv6ctl link show eth1)" 'eth1 mtu 1500 down # type veth'
	END
}

@test "--partial keeps an address or a route until the line that follows it is in place" {
	node <<-'END' | in_namespace
		config() { printf '%s\n' 'link set eth1 up' "address add $1 dev eth1" "route add 10.5.0.0/16 $2"; }
		apply "$(config 10.0.0.1/24 'via 10.0.0.2 table 9')"
		ip route add 10.7.0.0/16 via 10.0.0.2 proto bgp
		before=$(node_state)
		fails 3 'the removal of address 10.0.0.1 waits' apply "$(config '10.0.0.3/24 scope link' 'via 10.0.0.2 table 9')" --partial
		for route in 'via 10.0.0.2 vrf rde' 'dev eht1 table 9 metric 5' 'via 10.9.9.9 table 9 metric 5'; do
			fails 3 'the removal of route 10.5.0.0/16 waits' apply "$(config 10.0.0.1/24 "$route")" --partial
		done
		has_state "$before"
		# The same prefix in another table is a different route, so the old route is deleted
		# at once.
		fails 3 '1 deleted' apply "$(config 10.0.0.1/24 'dev eht1 table 8')" --partial

		apply "$(config 10.0.0.1/24 'via 10.0.0.2 src 10.0.0.1')"
		fails 3 'the removal of address 10.0.0.1 waits' apply "$(config 10.1.0.1/24 'via 10.9.9.9 src 10.1.0.1')" --partial
		fails 3 'the removal of address 10.0.0.1 waits' apply "$(config 10.1.0.1/24 'via 10.9.9.9 metric 5')" --partial
		has_route 10.5.0.0/16 'src 10.0.0.1'
	END
}

@test "a nexthop that cannot be made again stays as it was, with its routes" {
	node <<-'END' | in_namespace
		config() { printf '%s\n' 'link set eth1 up' 'address add 10.0.0.1/24 dev eth1' 'route add 10.5.0.0/16 nhid 3' "${@/#/nexthop add id }"; }
		apply "$(config '3 via 10.0.0.2 dev eth1')"
		before=$(node_state)
		fails 3 '0 deleted' apply "$(config '1 dev eht1' '3 group 1')" --partial
		fails 3 'it was tried and taken back' apply "$(config '1 dev eth2' '3 group 1')" --partial
		has_state "$before"

		config '1 dev eth2' '3 group 1' >node.conf
		watch node.conf
		: >log
		ip route del 10.5.0.0/16
		soon logged ' deleted'
		logged ' 0 deleted'
		ip link set eth2 up
		soon srv6ctl diff node.conf

		config '3 via 10.9.9.9 dev eth1' >node.conf
		kill -HUP $watcher
		soon logged 'taken back, for this: node.conf, line 4: the kernel says'
		has "$(ip nexthop show id 3)" 'group 1'
		has_route 10.5.0.0/16
	END
}

@test "--partial is undone if an address that it must delete first would cost a route" {
	node <<-'END' | in_namespace
		apply $'link set eth1 up\naddress add 10.0.0.1/24 dev eth1\nroute add 10.5.0.0/16 via 10.0.0.2 dev eth1'
		for lines in 'link set eth1 master rde;address add 10.0.0.1/24 dev eth1 broadcast +;route add 10.5.0.0/16 via 10.0.0.2' \
			'address add 10.1.0.1/24 dev eth2;route add 10.5.0.0/16 via 10.1.0.2 dev eth2' \
			'address add 10.1.0.1/24 dev eth2;route add 10.5.0.0/16 via 10.1.0.2 dev eth2 metric 5' \
			'address add 10.1.0.1/24 dev eth2;route add 10.5.0.0/16 via 10.1.0.2 dev eht2' \
			'address add 10.0.0.1/24 dev eth1 label eth1:a;route add 10.5.0.0/16 via 10.9.9.9'; do
			fails 3 '0 deleted' apply "$(tr ';' '\n' <<<"link set eth1 up;route add blackhole 10.9.0.0/16;$lines")" --partial
			has_route 10.5.0.0/16 'via 10.0.0.2 dev eth1'
			has "$(ip route)" 'blackhole 10.9.0.0/16'
		done
	END
}

# bats test_tags=long
@test "--partial keeps a VLAN and a VRF, with their routes, that cannot be made again" {
	node <<-'END' | in_guest
		config() {
			printf '%s\n' 'sysctl set net.vrf.strict_mode=1' "link add red type vrf table $1" 'link set eth1 up' \
				"link add v7 link eth1 type vlan id $2 master red" 'address add 10.0.0.1/24 dev v7' 'route add 10.5.0.0/16 dev v7 vrf red'
		}
		apply "$(config 8 7)"
		ip -batch - <<<$'link add blue type vrf table 9\nlink add v9 link eth1 type vlan id 9'
		fails 3 'taken back' apply "$(config 8 9)" --partial
		fails 3 'taken back' apply "$(config 9 7)" --partial
		is "$(ip route show table all | grep -c 10.5.0.0)" 1
		differences "$(config 8 7)"
	END
}

@test "a watch that is stopped in mid-round leaves no route deleted" {
	node <<-'END' | in_namespace
		config() {
			printf '%s\n' 'link set eth1 up' "${@/#/nexthop add id }"
			seq 0 19999 | awk '{ printf "route add 11.%d.%d.0/24 nhid 3\n", $1 / 256, $1 % 256 }'
		}
		config '3 dev eth1' >node.conf
		watch node.conf
		config '1 dev eth1' '3 group 1' >node.conf
		kill -HUP $watcher
		until [[ $(ip nexthop) == *'id 1 '* ]]; do :; done
		trap - EXIT
		kill $watcher
		wait $watcher
		is "$(ip route show proto 166 | grep -c nhid)" 20000
	END
}

# bats test_tags=long
@test "a watch mends the SIDs of a link that flaps, and of one that comes late" {
	node <<-'END' | in_guest
		ip link set eth1 up
		echo 'address add fd00:1::1/64 dev eth1
			nexthop add id 5 segs fc00:9::1 via fd00:1::2 dev eth1
			route add 2001:db8::/48 nhid 5
			route add fc00:1::1 encap seg6local action End.X nh6 fd00:1::2 dev eth1 src fd00:1::1
			route add fc00:1::2 encap seg6local action End dev late' >node.conf
		watch node.conf
		logged "line 5: route fc00:1::2 waits: there is no device 'late'"
		soon has_route fc00:1::1
		ip link set eth1 down
		soon logged "route fc00:1::1 waits: device 'eth1' is down"
		dummies late
		soon has_route fc00:1::2
		ip link set eth1 up
		soon srv6ctl diff node.conf
		trap - EXIT
		kill $watcher
		wait $watcher
		srv6ctl diff node.conf
	END
}

@test "a watch mends each kind of object, and rereads its files only when they are good" {
	node <<-'END' | in_namespace
		mkdir etc
		echo 'link set eth1 mtu 9000 up
			sysctl set net.ipv4.conf.eth1.forwarding=1
			address add 10.1.0.1/24 dev eth1
			neighbour add 10.1.0.2 lladdr 2:0:0:0:0:2 dev eth1
			rule add priority 900 lookup 7
			nexthop add id 1 via 10.1.0.2 dev eth1
			route add 10.5.0.0/16 nhid 1
			route add 10.6.0.0/16 via 10.1.0.2' | tee good >etc/a.conf
		watch etc
		for harm in 'link set eth1 mtu 1400' 'address flush dev eth1' 'neighbour del 10.1.0.2 dev eth1' 'rule del priority 900' \
			'nexthop del id 1' 'route del 10.6.0.0/16' 'route replace 10.6.0.0/16 via 10.1.0.3 proto 166' \
			'route add 10.7.0.0/16 dev eth1 proto 166' 'neighbour replace 10.1.0.2 lladdr 2:0:0:0:0:7 dev eth1 nud stale'; do
			ip -batch - <<<"$harm"
			soon srv6ctl diff good
		done
		sysctl -qw net.ipv4.conf.eth1.forwarding=0
		soon srv6ctl diff good

		ip route replace 10.6.0.0/16 dev eth1 proto bgp
		soon logged 'route 10.6.0.0/16 would be overwritten'
		ip route del 10.6.0.0/16
		soon srv6ctl diff good

		echo 'route add 10.8.0.0/33 dev eth1' >etc/b.conf
		kill -HUP $watcher
		soon logged 'the last good configuration stays in force'
		logged 'etc/b.conf, line 1: prefix length'
		ip route del 10.6.0.0/16
		soon srv6ctl diff good
		echo 'route add 10.8.0.0/16 dev eth1' >etc/b.conf
		kill -HUP $watcher
		soon has_route 10.8.0.0/16
		fails 2 "process $watcher already watches" srv6ctl apply --watch good
		has "$(srv6ctl apply etc 2>&1)" "process $watcher watches this namespace"
		echo nonsense >bad
		fails 1 "unknown object" unshare -n srv6ctl apply --watch bad
	END
}

@test "a watch leaves another tool's equal route alone, and notices when it changes or goes" {
	node <<-'END' | in_namespace
		ip -batch - <<<$'link set eth1 up\nroute add 10.5.0.0/16 dev eth1 proto static'
		printf 'route add 10.%s.0.0/16 dev eth1\n' 5 6 >node.conf
		watch node.conf
		ip route del 10.6.0.0/16
		soon has_route 10.6.0.0/16
		has_route 10.5.0.0/16 'proto static'
		if logged waits; then false; fi
		ip route replace blackhole 10.5.0.0/16
		soon logged 'route 10.5.0.0/16 would be overwritten'
		ip route del 10.5.0.0/16
		soon has_route 10.5.0.0/16 'proto srv6ctl'
	END
}

@test "a watch mends while a batch runs, but waits for an apply that is not confirmed" {
	node <<-'END' | in_namespace
		printf '%s\n' 'link set eth1 up' 'route add 10.5.0.0/16 dev eth1' >node.conf
		watch node.conf
		seq 0 59999 | awk '{ printf "route add 11.%d.%d.0/24 dev eth1\n", $1 / 256, $1 % 256 }' >table
		srv6ctl batch table &
		batch=$!
		until grep -q @srv6ctl/transaction /proc/net/unix; do :; done
		kill -STOP $batch
		ip route del 10.5.0.0/16
		soon has_route 10.5.0.0/16
		kill -CONT $batch
		wait $batch

		sed 's/10.5/10.6/' node.conf >new.conf
		srv6ctl apply --confirm 600 new.conf
		soon eval '(($(grep -c @srv6ctl/configuration /proc/net/unix) > 1))'
		cp new.conf node.conf
		: >log
		kill -HUP $watcher
		srv6ctl confirm
		soon logged deleted
		is "$(<log)" '0 added, 0 changed, 0 deleted'
	END
}

@test "a watch that starts while an apply is not confirmed takes its latest files" {
	node <<-'END' | in_namespace
		printf '%s\n' 'link set eth1 up' 'route add 10.5.0.0/16 dev eth1' >node.conf
		sed 's/10.5/10.6/' node.conf >new.conf
		srv6ctl apply --confirm 600 new.conf
		srv6ctl apply --watch node.conf >log &
		watcher=$!
		trap 'kill $watcher' EXIT
		soon eval '(($(grep -c @srv6ctl/configuration /proc/net/unix) > 1))'
		cp new.conf node.conf
		kill -HUP $watcher
		srv6ctl confirm
		soon logged deleted
		is "$(<log)" '0 added, 0 changed, 0 deleted'
	END
}

@test "a watch sleeps beside a daemon's changes, and survives lost notifications" {
	node <<-'END' | in_namespace
		ip -batch - <<<$'link set eth1 addrgenmode none up'
		soon eval '[[ $(ip link show eth1) == *"state UP"* && $(ip link show far1) == *"state UP"* ]]'
		echo 'route add 10.5.0.0/16 dev eth1' >node.conf
		routes() { seq 0 59999 | awk -v verb="$1" '{ printf "route %s 11.%d.%d.0/24 dev eth1 proto bgp\n", verb, $1 / 256, $1 % 256 }'; }
		wakeups() { grep ^voluntary /proc/$watcher/status; }
		watch node.conf
		soon grep -q 'State:.S' /proc/$watcher/status
		before=$(wakeups)
		routes add | srv6ctl batch
		is "$(wakeups)" "$before"

		kill -STOP $watcher
		routes del | srv6ctl batch
		ip route del 10.5.0.0/16
		# Check that notifications were lost: the ninth column counts the drops of a socket.
		awk 'NR > 1 && $9 > 0 { lost = 1 } END { exit !lost }' /proc/net/netlink
		kill -CONT $watcher
		soon has_route 10.5.0.0/16
	END
}

# bats test_tags=long
@test "a watch backs off from a fight over one route, and still mends the others" {
	node <<-'END' | in_namespace
		printf '%s\n' 'link set eth1 up' 'route add 10.'{5,6}'.0.0/16 dev eth1' >node.conf
		watch node.conf
		soon eval 'ip route flush 10.5.0.0/16; logged "route 10.5.0.0/16 waits: another tool or host keeps undoing it, so it is left alone for 2 s"'
		ip route del 10.6.0.0/16
		soon has_route 10.6.0.0/16
		soon has_route 10.5.0.0/16
	END
}

# bats test_tags=long
@test "a watch retires nothing while the file of a secret is missing" {
	node <<-'END' | in_guest
		echo secret >key
		printf '%s\n' 'hmac set 7 sha256 file key' 'route add blackhole 10.5.0.0/16' >node.conf
		watch --adopt node.conf
		rm key
		ip route del 10.5.0.0/16
		soon has_route 10.5.0.0/16
		soon logged 'line 1: the line waits: cannot open key'
		is "$(srv6ctl hmac)" 'hmac 7 sha256'
	END
}

@test "systemd accepts the unit, and finds it confined" {
	make -s -C "$TESTS/.." -o "$BUILD/srv6ctl" O="$BUILD" PREFIX="$PWD/usr" install-srv6ctl install-unit
	run -0 systemd-analyze verify --man=no usr/lib/systemd/system/srv6ctl.service
	[[ $output != *srv6ctl* ]]
	systemd-analyze security --offline=true --threshold=35 usr/lib/systemd/system/srv6ctl.service
}

# bats test_tags=long
@test "monitor prints changes with seg6 decoded, as lines or as JSON" {
	node <<-'END' | in_guest >out
		ip link set eth1 addrgenmode none up
		srv6ctl monitor >text &
		monitors=($!)
		srv6ctl -j -6 monitor route >json &
		monitors+=($!)
		soon eval 'ip route replace 99::/16 dev eth1 metric $RANDOM; [[ -s text && -s json ]]'
		ip -batch - <<<'route add 1::/64 encap seg6 mode encap segs fc00::1,fc00::2 dev eth1
			route replace 1::/64 encap seg6local action End.DT6 table 7 dev eth1
			route add 10.5.0.0/16 dev eth1
			link add a"b type dummy
			address add 10.0.0.1/32 dev a"b
			link del a"b
			neighbour add 10.0.0.8 lladdr 2:0:0:0:0:8 dev eth1 nud stale
			neighbour add 10.0.0.9 lladdr 2:0:0:0:0:9 dev eth1
			neighbour del 10.0.0.8 dev eth1
			neighbour del 10.0.0.9 dev eth1
			neighbour add 10.0.0.7 lladdr 2:0:0:0:0:7 dev eth1
			neighbour replace 10.0.0.7 lladdr 2:0:0:0:0:6 dev eth1 nud stale
			rule add priority 9 lookup 7
			route del 1::/64'
		soon eval 'grep -q "delete 1::" text && grep -q delete json'
		kill "${monitors[@]}"
		is "$(grep -vE '99::|proto kernel|link set (eth|far)' text)" 'route add 1::/64 encap seg6 mode encap segs fc00::1,fc00::2 dev eth1 metric 1024
	route replace 1::/64 encap seg6local action End.DT6 table 7 dev eth1 metric 1024
	route add 10.5.0.0/16 dev eth1 scope link
	link set a"b mtu 1500 down # type dummy
	address add 10.0.0.1/32 dev a"b
	address delete 10.0.0.1/32 dev a"b
	link delete a"b
	neighbour add 10.0.0.9 dev eth1 lladdr 02:00:00:00:00:09
	neighbour delete 10.0.0.9 dev eth1
	neighbour add 10.0.0.7 dev eth1 lladdr 02:00:00:00:00:07
	neighbour delete 10.0.0.7 dev eth1
	rule add priority 9 lookup 7
	route delete 1::/64 encap seg6local action End.DT6 table 7 dev eth1 proto boot metric 1024'
		grep '"1::' json
	END
	[[ $(wc -l <out) == 3 ]]
	holds '[.[].action] == ["add", "replace", "delete"] and .[0].encap.segs == ["fc00::1", "fc00::2"]' out
	fails 1 'cannot be monitored' srv6ctl monitor tunsrc
}
