# SPDX-License-Identifier: GPL-2.0-only
# Tests of moving a node from scripts to configuration files: apply --adopt, several files,
# truncated files, and --confirm.
# bats file_tags=quick

load ../helpers

node() {
	cat "$TESTS/cli/node.bash" -
}

# bats test_tags=long
@test "what equals the file is adopted without a lost packet, and then goes with its line" {
	node <<-'END' | in_guest
		ip -batch - <<<'link add red up type vrf table 9
			link add sr0 up type dummy
			link set eth1 up
			link set eth2 master red up
			address add 10.0.0.1/24 dev eth1
			address add fd00:1::1/64 dev eth1 nodad
			neighbour add 10.0.0.9 lladdr 2:0:0:0:0:9 dev eth1
			rule add priority 900 to 10.5.0.0/16 lookup 7
			nexthop add id 1 via 10.0.0.9 dev eth1
			nexthop add id 2 group 1
			route add 10.5.0.0/16 nhid 2 table 7
			route add 2001:db8::/48 encap seg6 mode encap segs fc00::1 dev eth1
			sr tunsrc set fd00:1::1'
		srv6ctl export node -o node.conf
		has "$(srv6ctl diff node.conf 2>&1)" "route 2001:db8::/48 is as written, but is another tool's"
		srv6ctl apply node.conf
		has "$(differences "$NOTHING" 2>&1)" 'route 2001:db8::/48 is in no line, and stays'

		srv6ctl monitor >news &
		monitor=$!
		soon eval 'ip route replace 10.99.0.0/16 dev sr0 metric $RANDOM; [[ -s news ]]'
		srv6ctl apply --adopt node.conf
		ip route flush 10.99.0.0/16
		soon grep -q 'route delete 10.99' news
		kill $monitor
		# No object was missing even briefly. The only other delete is of the old rule,
		# after its replacement was added.
		is "$(grep -v 10.99 news | grep -E 'delete|^rule' | cut -d' ' -f1,2 | xargs)" 'rule add rule delete'
		silent with_stderr srv6ctl diff node.conf

		sed -i 's/segs fc00::1/segs fc00::9/' node.conf
		is "$(srv6ctl apply node.conf)" '0 added, 1 changed, 0 deleted'
		apply "$NOTHING"
		is "$(srv6ctl export node | grep -vE '^(begin|end|sysctl)|far' | xargs)" 'link set eth1 mtu 1500 up link set eth2 mtu 1500 up'
	END
}

# bats test_tags=long
@test "keys and tunsrc are retired only once adopted, and a route with no key is warned of" {
	node <<-'END' | in_guest
		echo one >key
		config() { printf '%s\n' 'link set eth1 up' "hmac set $1 sha256 file key" "route add 1::/64 segs fc00::1 hmac $2 dev eth1"; }
		keys() { srv6ctl hmac | cut -d' ' -f2 | sort | xargs; }
		srv6ctl tunsrc set fd00::5
		apply "$(config 7 7)"
		apply "$(config 8 8)"$'\ntunsrc set fd00::1' --adopt
		is "$(differences "$(config 8 8)"$'\ntunsrc set fd00::1' 2>&1)" 'srv6ctl: HMAC key 7 is in no line, and stays, since apply has not adopted it'
		fails 1 'a line still signs packets with it' apply "$(config 9 8)"
		is "$(keys)" '7 8'
		fails 3 'a line still signs packets with it' apply "$(config 9 8)" --partial
		is "$(keys)" '7 8 9'
		has "$(apply "$(config 9 6)" 2>&1)" 'line 3: HMAC key 6 is in no line, and the kernel will not have it'
		is "$(keys) $(srv6ctl tunsrc)" '7 9 tunsrc fd00::5'
		if grep -r one /run/srv6ctl; then false; fi
	END
}

@test "diff names a route that shadows a line's" {
	node <<-'END' | in_namespace
		config=$'link set eth1 up\nroute add 10.5.0.0/16 dev eth1 metric 50\nroute add 10.5.0.0/16 dev eth1 metric 60'
		apply "$config"
		ip route add 10.5.0.0/16 dev eth1 metric 70
		silent with_stderr differences "$config"
		ip route add 10.5.0.0/16 dev eth1 metric 10 proto bgp
		has "$(differences "$config" 2>&1)" "line 2: route 10.5.0.0/16 is shadowed: packets take another tool's, with metric 10 and protocol bgp"
	END
}

@test "several files, or a directory, are one configuration" {
	node <<-'END' | in_namespace
		mkdir etc empty
		echo 'route add 10.5.0.0/16 via 10.0.0.2' >etc/10-customer.conf
		printf '\xef\xbb\xbflink set eth1 up\r\naddress add 10.0.0.1/24 dev eth1' >etc/20-core.conf
		echo '{"format": 1, "routes": [{"dst": "10.6.0.0/16", "dev": "eth1"}]}' >etc/30.json
		for other in 20-core.conf~ 20-core.conf.dpkg-old .hidden.conf key7; do echo nonsense >etc/$other; done
		is "$(srv6ctl apply etc)" '3 added, 1 changed, 0 deleted'
		srv6ctl diff etc/30.json etc/*.conf
		printf '\nroute add 10.6.0.0/16 via 10.0.0.2\n' >etc/40.conf
		fails 1 'etc/40.conf, line 2: this route contradicts that of etc/30.json, entry 1' srv6ctl apply etc/
		echo 'route add 10.7.0.0/16 via 10.9.9.9' >etc/40.conf
		fails 2 'etc/40.conf, line 1: the kernel says' srv6ctl apply etc
		: >etc/40.conf
		fails 1 'etc/40.conf is empty' srv6ctl apply etc
		fails 1 'empty: it has no *.conf' srv6ctl apply empty
		fails 1 'absent: cannot read it' srv6ctl apply etc/20-core.conf absent
		has_route 10.5.0.0/16
	END
}

@test "export -o writes whole or not at all, and -o alone is still ip's" {
	node <<-'END' | in_namespace
		ip link set eth1 up
		seq 250 | sed 's|.*|route add 10.5.&.0/24 dev eth1|' | srv6ctl batch
		mkdir small
		mount -t tmpfs -o size=8k small small
		echo old >small/file
		fails 2 'No space left' srv6ctl export -o small/file
		is "$(ls small) $(<small/file)" 'file old'
		srv6ctl export --output file
		srv6ctl export -o | cmp - file
		has "$(srv6ctl export -o own)" 'format 1'
		fails 1 'means nothing' srv6ctl route --output file
	END
}

@test "the record of a namespace that has gone means nothing to the next" {
	node <<-'END' | in_namespace
		apply 'sysctl set net.ipv4.conf.eth1.proxy_arp=1'
		sed -i '1s/[0-9]*$/999999999/' /run/srv6ctl/record-*
		is "$(apply "$NOTHING")" '0 added, 0 changed, 0 deleted'
		sed -i '1s/format 1/format 2/' /run/srv6ctl/record-*
		fails 2 'no record that this srv6ctl can read' apply "$NOTHING"
		rm /run/srv6ctl/record-*
		mount -o remount,ro /run
		fails 2 'the record of what apply owns; nothing was changed' apply 'link set eth1 up'
		is "$(srv6ctl link show eth1)" 'eth1 mtu 1500 down # type veth'
	END
}

@test "--confirm undoes itself, though its whole session is killed, unless it is confirmed" {
	node <<-'END' | in_namespace
		config() { printf '%s\n' 'link set eth1 up' "address add $1/24 dev eth1" "route add default via $2"; }
		apply "$(config 10.0.0.1 10.0.0.2)"
		before=$(node_state) record=$(cat /run/srv6ctl/*)
		config 10.1.0.1 10.1.0.2 >new
		fails 2 'no apply waits' srv6ctl confirm

		setsid -w bash -c 'srv6ctl apply --confirm 1 new && srv6ctl -4 address >seen; kill -HUP 0; kill -KILL 0' || :
		is "$(<seen)" '10.1.0.1/24 dev eth1'
		# This empty batch waits for the transaction lock, and so returns after the undo.
		srv6ctl batch /dev/null
		is "$(node_state) $(cat /run/srv6ctl/*)" "$before $record"
		fails 2 'no apply waits' srv6ctl confirm

		has "$(srv6ctl apply --confirm 600 new 2>&1)" "1 added, 1 changed, 1 deleted"$'\n'"srv6ctl: this is undone in 600 s"
		fails 2 'not confirmed yet' srv6ctl apply --confirm 5 new
		srv6ctl confirm undo
		has_state "$before"

		fails 2 'the earlier state is restored' apply "$(<new)"$'\n'"$REFUSED" --confirm 600
		soon srv6ctl apply --confirm 600 new
		srv6ctl confirm
		srv6ctl batch /dev/null
		srv6ctl diff new
		fails 1 'cannot go with them' srv6ctl apply --confirm 5 --partial new
	END
}

@test "a confirmation that comes before the changes does not count" {
	node <<-'END' | in_namespace
		ip link set eth1 up
		# The apply waits for the lock. A batch holds that lock while it waits for an
		# address that stays tentative.
		sysctl -qw net.ipv6.conf.eth1.dad_transmits=600
		srv6ctl batch - <<<$'address add fd00::1/64 dev eth1\nroute add fc00::/16 dev eth1 src fd00::1' &
		batch=$!
		soon grep -q @srv6ctl/transaction /proc/net/unix
		apply 'route add 10.5.0.0/16 dev eth1' --confirm 600 &
		soon grep -q @srv6ctl/confirm /proc/net/unix
		fails 2 'no apply waits' timeout 20 srv6ctl confirm
		kill $batch
		wait $!
		srv6ctl confirm undo
		silent ip route
	END
}

@test "the undo of --confirm leaves a lease and a neighbour as another program has changed them" {
	node <<-'END' | in_namespace
		apply $'link set eth1 up\naddress add 10.0.0.1/24 dev eth1'
		ip -batch - <<<'address add 10.3.0.1/24 dev eth1 valid_lft 900 preferred_lft 900
			neighbour add 10.3.0.9 lladdr 2:0:0:0:0:1 dev eth1'
		apply 'link set eth1 up' --confirm 600
		ip -batch - <<<'address add 10.4.0.1/24 dev eth1 valid_lft 900 preferred_lft 900
			address del 10.3.0.1/24 dev eth1
			neighbour replace 10.3.0.9 lladdr 2:0:0:0:0:2 dev eth1'
		srv6ctl confirm undo
		is "$(srv6ctl -4 address | cut -d' ' -f1 | sort | xargs)" '10.0.0.1/24 10.4.0.1/24'
		has "$(srv6ctl neighbour)" 02:00:00:00:00:02

		apply $'link set eth1 up\naddress add 10.5.0.1/24 dev eth1' --confirm 600
		ip address add 10.5.0.9/24 dev eth1
		srv6ctl confirm undo
		has "$(srv6ctl -4 address)" 10.5.0.9/24
	END
}

@test "the record does not claim what a daemon has put in the place of ours" {
	node <<-'END' | in_namespace
		ip -batch - <<<$'link set eth1 up\nnexthop add id 1 dev eth1\nnexthop add id 5 group 1'
		apply $'nexthop add id 1 dev eth1\nnexthop add id 5 group 1\naddress add 10.0.0.1/24 dev eth1' --adopt
		ip -batch - <<<'nexthop del id 1
			nexthop add id 2 dev eth1 proto zebra
			nexthop add id 5 group 2 proto zebra
			address del 10.0.0.1/24 dev eth1
			address add 10.0.0.1/24 dev eth1 valid_lft 900 preferred_lft 900'
		cp /run/srv6ctl/record-* record
		echo 'link show' | tee -a /run/srv6ctl/record-*
		fails 2 'it is damaged' apply "$NOTHING"
		cp record /run/srv6ctl/record-*
		is "$(apply "$NOTHING")" '0 added, 0 changed, 0 deleted'
	END
}

# bats test_tags=long
@test "only root can confirm" {
	node <<-'END' | in_guest
		public_srv6ctl
		apply 'link set eth1 up' --confirm 600
		fails 2 'root privilege' nobody srv6ctl confirm
		srv6ctl confirm undo
		is "$(srv6ctl link show eth1)" 'eth1 mtu 1500 down # type veth'
	END
}
