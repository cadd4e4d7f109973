# SPDX-License-Identifier: GPL-2.0-only
# Tests that the next srv6ctl finishes or undoes the transaction of an srv6ctl that was killed.
# bats file_tags=quick

load ../helpers

# Prints a script that runs the script from stdin on a node whose two links are up. killed_at uses
# the plain build, since the sanitizers cannot run under strace.
on_node() {
	cat "$TESTS/cli/node.bash" - <<-END
		for link in 1 2; do
			printf '%s\n' "link set eth\$link addrgenmode none up" "address add 10.0.\$link.1/24 dev eth\$link"
		done | ip -batch -
		# killed_at N WORD...: runs srv6ctl, and kills it just before its Nth netlink
		# request. Fails if srv6ctl makes fewer requests.
		killed_at() {
			local status=0
			strace -o /dev/null -e trace=sendto -e "inject=sendto:signal=KILL:when=\$1" \
				${BUILD@Q}/srv6ctl "\${@:2}" &>/dev/null || status=\$?
			((status == 137))
		}
		$(cat)
	END
}

@test "a batch that is killed at any request, also in its undo, is undone by the next command" {
	on_node <<-'END' | in_namespace
		ip -batch - <<<'nexthop add id 1 via 10.0.1.2 dev eth1
			nexthop add id 2 via 10.0.1.3 dev eth1
			nexthop add id 10 group 1/2
			route add 10.8.0.0/16 nhid 10
			nexthop add id 6 via fe80::2 dev eth1
			route add fd10::/32 nhid 6'
		sysctl -qw net.ipv4.ip_forward=1 net.ipv4.conf.eth2.forwarding=0
		printf '%s\n' 'nexthop replace id 10 group 1,3/2' 'nexthop del id 2' 'route add 10.9.0.0/16 via 10.0.1.2' \
			'sysctl set net.ipv4.ip_forward=0' 'sysctl set net.ipv4.conf.eth2.forwarding=0' 'link set eth2 mtu 1400' \
			'route del fd10::/32 via fe80::3 dev eth2' "$REFUSED" >lines
		before=$(node_state)
		for ((request = 1; ; request++)); do
			killed_at $request batch lines 2>/dev/null || break
			srv6ctl batch </dev/null 2>>said
			has_state "$before"
		done
		(($(grep -c 'an earlier batch was killed; its changes have now been undone' said) > 5))
	END
}

@test "an apply that is killed at any request is finished by the next, with its side effects repaired" {
	on_node <<-'END' | in_namespace
		echo "$NOTHING" >nothing
		set_up() {
			apply $'address add 10.0.5.1/24 dev eth1\naddress add fd00:5::1/64 dev eth1 nodad' >/dev/null
			ip address replace 10.0.5.77/24 dev eth1
			ip route replace fd00:5::/64 dev eth1 metric 30 proto ospf
		}
		for ((request = 1; ; request++)); do
			set_up
			killed_at $request apply nothing 2>/dev/null || break
			srv6ctl apply nothing >/dev/null 2>>said
			has "$(ip -6 route show fd00:5::/64)" 'proto ospf'
			is "$(ip -o address show dev eth1 | grep -oE '(10\.0\.5|fd00:5:)[^/]*')" 10.0.5.77
			is "$(sysctl -n net.ipv4.conf.eth1.promote_secondaries)" 0
			ip address del 10.0.5.77/24 dev eth1
		done
		grep -q 'an earlier apply was killed, and this one goes on from there' said
	END
}

@test "an apply that is killed while rules have copies is finished by the next, and no copy stays" {
	on_node <<-'END' | in_namespace
		printf 'rule add priority 900 %s lookup 7\n' 'iif eth1' 'fwmark 5' '' >old
		printf 'rule add priority 900 %s lookup 7\n' 'iif eth1 fwmark 5' 'fwmark 5' '' >new
		touch -d yesterday old new
		for ((request = 1; ; request++)); do
			srv6ctl apply old >/dev/null
			killed_at $request apply new 2>/dev/null || break
			srv6ctl apply new >/dev/null 2>>said
			is "$(ip rule show priority 900 | cut -f 2)" 'from all fwmark 0x5 iif eth1 lookup 7 proto 166
			from all fwmark 0x5 lookup 7 proto 166
			from all lookup 7 proto 166'
		done
		(($(grep -c 'an earlier apply was killed' said) > 3))
	END
}

@test "an unconfirmed apply is undone if the process that waits is killed, or both of its processes" {
	on_node <<-'END' | in_namespace
		processes() { pgrep --ns $$ --nslist net -x "$1"; }
		apply 'route add default via 10.0.1.2'

		apply 'route add default via 10.0.2.2' --confirm 3600
		kill -KILL "$(processes srv6ctl)"
		soon has_route 0.0.0.0/0 10.0.1.2
		soon eval '! processes srv6ctl-guard'
		fails 2 'no apply waits to be confirmed' srv6ctl confirm undo

		apply 'route add default via 10.0.2.2' --confirm 3600
		kill -KILL "$(processes srv6ctl-guard)" "$(processes srv6ctl)"
		soon eval '! processes srv6ctl'
		has_route 0.0.0.0/0 10.0.2.2
		fails 3 'an earlier srv6ctl was killed' differences 'route add default via 10.0.1.2'
		fails 2 'it is too late to confirm' srv6ctl confirm
		has_route 0.0.0.0/0 10.0.1.2
	END
}

@test "the stored undo file opens whole" {
	cat "$TESTS/cli/node.bash" "$TESTS/cli/stored.bash" - <<-'END' | SAMPLES=$TESTS/samples in_namespace
		state() { node_state && sysctl net.ipv4.conf.lan.proxy_arp; }
		before=$(state)
		sysctl -qw net.ipv4.conf.lan.proxy_arp=1
		ip -batch - <<<'link set lan mtu 1400
			neigh del 10.0.1.2 dev lan
			address add 10.0.5.1/24 dev lan
			nexthop del id 1
			route replace 10.7.0.0/16 via 10.0.1.3
			rule del priority 900
			route add 10.6.0.0/16 via 10.0.1.2'
		# Put the cookie of this namespace into the sample undo file, in the 8 bytes at
		# offset 16.
		for ((byte = 0; byte < 8; byte++)); do printf -v cookie '%s\\x%02x' "${cookie-}" $((COOKIE >> 8 * byte & 255)); done
		{ head -c 16 "$SAMPLES/undo-1.batch" && printf %b "$cookie" && tail -c +25 "$SAMPLES/undo-1.batch"; } >"/run/srv6ctl/undo-$INODE.batch"
		has "$(srv6ctl batch </dev/null 2>&1)" 'its changes have now been undone'
		is "$(state)" "$before"

		head -c 1000 "$SAMPLES/undo-1.batch" | tr u x >"/run/srv6ctl/undo-$INODE.batch"
		fails 2 'check the node, and delete the file' srv6ctl batch </dev/null
	END
}

@test "the stored ownership record opens whole" {
	cat "$TESTS/cli/node.bash" "$TESTS/cli/stored.bash" - <<-'END' | SAMPLES=$TESTS/samples in_namespace
		before=$(node_state)
		sysctl -qw net.ipv4.conf.lan.proxy_arp=1
		ip -batch - <<<$'link set lan mtu 1400\nnexthop add id 10 group 1\naddress add 10.0.5.1/24 dev lan'
		sed "1s/[0-9]*$/$COOKIE/" "$SAMPLES/record-1.conf" >"/run/srv6ctl/record-$INODE"
		is "$(apply "$NOTHING")" '0 added, 2 changed, 2 deleted'
		has_state "$before"
		is "$(sysctl -n net.ipv4.conf.lan.proxy_arp)" 0
	END
}
