# SPDX-License-Identifier: GPL-2.0-only
# Tests that a node gets its network at boot, even if parts of its files are missing or wrong.
# bats file_tags=quick

load ../helpers

node() {
	cat "$TESTS/cli/node.bash" -
}

@test "a line waits for its key file, its sysctl or its privilege, and the rest is installed" {
	node <<-'END' | in_namespace
		: >empty
		mkfifo fifo
		echo secret >key
		for line in 'hmac set 7 sha256 file '{absent,empty,fifo,key} 'tunsrc set fd00::1' 'sysctl set net.mpls.platform_labels=9'; do
			printf '%s\n' "$line" 'route add blackhole 10.5.0.0/16' >node.conf
			watch --adopt node.conf
			logged 'node.conf, line 1: the line waits'
			logged '1 added, 0 changed, 0 deleted, 1 waiting'
			kill $watcher
			wait $watcher
			ip route del 10.5.0.0/16
		done
		trap - EXIT
		fails 3 'the line waits: there is no sysctl' srv6ctl apply --partial node.conf
		fails 1 'there is no sysctl' srv6ctl apply node.conf
		fails 2 'not permitted' unshare -U srv6ctl apply --partial - <<<'route add blackhole 10.6.0.0/16'
	END
}

@test "a sysctl keeps its value while a line that may be a typing error for it waits" {
	node <<-'END' | in_namespace
		apply $'sysctl set net.ipv6.conf.all.forwarding=1\nroute add blackhole 10.5.0.0/16'
		fails 3 'the reset of net.ipv6.conf.all.forwarding waits' apply 'sysctl set net.ipv6.conf.all.forwardng=1' --partial
		is "$(</proc/sys/net/ipv6/conf/all/forwarding)" 1
		silent ip route
		apply "$NOTHING"
		is "$(</proc/sys/net/ipv6/conf/all/forwarding)" 0
	END
}

# bats test_tags=long
@test "the key of every path of a multipath route counts, not only that of the first" {
	node <<-'END' | in_guest
		path() { echo "nexthop encap seg6 mode encap segs fc00::$1 hmac $1 via fe80::$1 dev eth1"; }
		key() { echo "hmac set $1 sha256 file key$1"; }
		route=$'link set eth1 up\n'"route add 1::/64 $(path 1) $(path 2)"
		echo one >key1
		fails 3 'route 1::/64 waits: its HMAC key is not there yet' apply "$(key 1; key 2; echo "$route")" --partial --adopt
		silent ip -6 route show 1::/64
		echo two >key2
		apply "$(key 1; key 2; echo "$route")" --adopt
		fails 1 'a line still signs packets with it' apply "$(key 1; echo "$route")"
		has "$(srv6ctl hmac)" 'hmac 2 sha256'
	END
}

# bats test_tags=long
@test "a key file is not taken for a misnamed configuration, though its secret reads like one" {
	node <<-'END' | in_guest
		mkdir etc
		echo 'route add salt' >etc/key
		printf '%s\n' 'hmac set 1 sha256 file key' 'route add blackhole 10.5.0.0/16' >etc/a.conf
		srv6ctl apply etc
		sed -i /blackhole/d etc/a.conf
		is "$(srv6ctl apply etc 2>&1)" '0 added, 0 changed, 1 deleted'
	END
}

# bats test_tags=long
@test "a route keeps its old key until the file of the new one is there" {
	node <<-'END' | in_guest
		config() { printf '%s\n' 'link set eth1 up' "hmac set $1 sha256 file key$1" "route add 1::/64 segs fc00::1 hmac $1 dev eth1"; }
		echo old >key7
		apply "$(config 7)" --adopt
		config 8 >node.conf
		watch --adopt node.conf
		logged 'route 1::/64 waits: its HMAC key is not there yet'
		has_route 1::/64 'hmac 7'
		is "$(srv6ctl hmac)" 'hmac 7 sha256'
		echo new >key8
		soon has_route 1::/64 'hmac 8'
		soon eval '[[ $(srv6ctl hmac) == "hmac 8 sha256" ]]'
	END
}

# bats test_tags=long
@test "a sysctl that needs more than the unit's privilege waits" {
	in_guest <<-'END'
		cd "$(mktemp -d)"
		printf '%s\n' 'sysctl set net.ipv4.conf.lo.proxy_arp=1' 'route add blackhole 10.5.0.0/16' >node.conf
		# With mode 644 the sysctl cannot be written, and with mode 600 it cannot even be
		# read.
		touch denied
		for mode in 644 600; do
			chown nobody denied
			chmod $mode denied
			echo 0 >denied
			fails 3 '1 waiting' unshare -m bash -c 'mount --bind denied /proc/sys/net/ipv4/conf/lo/proxy_arp
				exec setpriv --bounding-set=-all,+net_admin srv6ctl apply --partial node.conf'
			ip route del blackhole 10.5.0.0/16
		done
	END
}

@test "a watch that starts with errors in its files installs the rest, removes nothing, and says so" {
	node <<-'END' | in_namespace
		apply 'route add blackhole 10.9.0.0/16'
		mkdir etc
		printf '%s\n' 'link set eth1 up' 'address add 10.0.0.1/24 dev eth1' 'route add 10.4.0.0/33 dev eth1' \
			'route add default via 10.0.0.2' 'route add 10.6.0.0/16 dev late' \
			'link set eth2 master red mtu 9ooo' 'link set eth2 up' 'address add 10.2.0.1/24 dev eth2' >etc/a.conf
		ip link add eth3 up type veth peer name far4
		echo 'address add 10.3.0.1/24 dev eth3' >etc/customer.conf
		printf 'begin node format 1\nlink set eth3 master blue\nroute add 10.7.0.0/16 via 10.0.0.2' >etc/cut.conf
		printf 'begin node format 1\nroute add blackhole 10.8.0.0/16\nend nod\n' >etc/typo.conf
		printf '{"format": 1, "routes": [' >etc/cut.json
		printf '\0' >etc/binary.conf
		: >etc/empty.conf
		ln -s absent etc/link.conf
		watch etc
		soon logged 'the files have errors'
		for text in 'etc/a.conf, line 3' etc/{cut.conf,cut.json,binary.conf,empty.conf,link.conf} 'address 10.2.0.1 waits'; do
			logged "$text"
		done
		is "$(ip route | cut -d' ' -f1,2 | xargs)" 'default via 10.0.0.0/24 dev blackhole 10.8.0.0/16 blackhole 10.9.0.0/16'
		ip -batch - <<<$'link add late up type veth peer name far3\nroute del default'
		soon has_route 10.6.0.0/16
		soon has_route 0.0.0.0/0

		rm etc/[b-z]*
		sed -i '/33\|9ooo/d' etc/a.conf
		kill -HUP $watcher
		soon logged 'route delete blackhole 10.9.0.0/16'
		has_route 10.2.0.0/24
	END
}

# bats test_tags=long
@test "apply has the last word on a new device's sysctls, or fails" {
	node <<-'END' | in_guest
		filter=/proc/sys/net/ipv4/conf/sr0/rp_filter
		config=$'link add sr0 type dummy\nsysctl set net.ipv4.conf.sr0.rp_filter=1'
		overwrite() {
			local value=0
			until [[ $value == 1 ]]; do read -r value <$filter || :; done 2>/dev/null
			echo 2 >$filter
		}
		overwrite &
		apply "$config"
		wait $!
		is "$(<$filter)" 1

		apply "$NOTHING"
		while overwrite; do :; done &
		trap 'kill $!' EXIT
		fails 2 'another program keeps changing net.ipv4.conf.sr0.rp_filter; the earlier state is restored' apply "$config"
	END
}

@test "a device that appears while the lines are being read makes its line wait" {
	node <<-'END' | in_namespace
		mkfifo key
		# srv6ctl reads the key from this FIFO after it has listed the devices, so the new
		# device appears in between.
		{ ip link add late up type veth peer name far3; echo secret; } >key &
		fails 3 "waits: device 'late' has only just appeared" apply $'hmac set 7 sha256 file key\nroute add 10.5.0.0/16 dev late' --partial
	END
}
