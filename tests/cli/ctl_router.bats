# SPDX-License-Identifier: GPL-2.0-only
# Tests of srv6ctl on a live router: while a daemon changes routes, with a dead link, and while
# another srv6ctl runs.
# shellcheck disable=SC2016 # the inner shell expands these
# bats file_tags=quick

load ../helpers

# Runs the script from stdin in a namespace with the links v0 (10.0.0.1/24, fd00::1/64) and v1
# (10.1.0.1/24, fd01::1/64).
on_links() {
	TMPDIR=$BATS_TEST_TMPDIR in_namespace <<-END
		$(<"$TESTS/cli/links.bash")
		$(cat)
	END
}

@test "listings are whole while a daemon changes a route or a nexthop" {
	on_links <<-'END'
		{
			seq -f 'nexthop add id %g via 10.0.0.2 dev v0' 2000
			many 20000 'route add %s via fd00::2'
		} | srv6ctl batch
		srv6ctl export | grep -v '^# left out' >whole
		is "$(wc -l <whole)" 22002
		flap 'route % 2001:0:1::/48 dev v1 proto bgp' 'nexthop % id 1000000 via 10.1.0.2 dev v1 proto zebra'
		for _ in {1..3}; do
			srv6ctl export 2>/dev/null | grep -v '^# left out' | cmp - whole
			srv6ctl diff whole
			is "$(srv6ctl -6 route show | grep -c 'via fd00::2')" 20000
		done
	END
}

@test "an undo loses no route while a daemon changes another" {
	on_links <<-'END'
		many 20000 'route add %s via fd00::2' | srv6ctl batch
		before=$(ip -6 route show proto boot)
		{ many 20000 'route replace %s via fd00::3' && echo "$REFUSED"; } >lines
		flap 'route % 2001:0:1::/48 dev v1 proto bgp'
		fails 2 'the earlier state is restored' srv6ctl batch lines
		stop_flapping
		[[ $(ip -6 route show proto boot) == "$before" ]]
	END
}

@test "an undo keeps what a daemon adds meanwhile, and brings back nothing that it withdraws" {
	on_links <<-'END'
		ip -batch - <<<'route add 10.7.0.0/16 via 10.0.0.2
			route add 10.7.0.0/16 via 10.1.0.2 proto bgp metric 20
			route add fd07::/16 via fd00::2'
		daemon() {
			ip -batch - <<<'route add 10.9.0.0/16 via 10.1.0.2 proto bgp metric 20
				route append 10.8.0.0/16 via 10.1.0.2 proto bgp
				route del 10.7.0.0/16 proto bgp metric 20
				route append fd09::/16 via fd01::2 proto bgp
				route append fd07::/16 via fd01::2 proto bgp
				route add 10.6.0.0/16 nhid 6 proto bgp'
		}
		fails 2 'nexthop' meanwhile daemon 'route replace 10.9.0.0/16 via 10.0.0.2
			route add 10.8.0.0/16 via 10.0.0.2
			route replace 10.7.0.0/16 via 10.0.0.3
			route add fd09::/16 via fd00::2
			route append fd07::/16 via fd00::3
			nexthop add id 6 via 10.0.0.6 dev v0'
		is "$(ip route show root 10.4.0.0/14 | xargs)" '10.6.0.0/16 nhid 6 via 10.0.0.6 dev v0 proto bgp 10.7.0.0/16 via 10.0.0.2 dev v0'
		is "$(ip route show root 10.8.0.0/14 | xargs)" '10.8.0.0/16 via 10.1.0.2 dev v1 proto bgp 10.9.0.0/16 via 10.1.0.2 dev v1 proto bgp metric 20'
		has "$(ip -6 route show fd09::/16)" 'fd09::/16 via fd01::2 dev v1 proto bgp'
		is "$(ip -6 route show fd07::/16 | grep -o 'via [^ ]*' | xargs)" 'via fd00::2 via fd01::2'
		is "$(ip -6 route | grep -c ^2001)" 0
	END
}

@test "a route with a dead path comes back without it, and the saved lines mend that" {
	on_links <<-'END'
		ip -batch - <<<'route add default nexthop via 10.0.0.2 nexthop via 10.1.0.2
			route add ::/0 nexthop via fd00::2 nexthop via fd01::2'
		whole=$(ip route show default)
		ip link set v0 down
		said=$(srv6ctl batch 2>&1 <<<"route replace default via 10.1.0.5
			route replace ::/0 via fd01::5
			$REFUSED") || is $? 2
		has "$(ip route get 192.0.2.9)" 'via 10.1.0.2 dev v1'
		has "$(ip route get 2001:db8::9)" 'via fd01::2 dev v1'
		has "$said" 'missing: route 0.0.0.0/0 nexthop via 10.0.0.2 dev v0'
		has "$said" 'UNDOING FAILED'

		ip link set v0 up
		ip address add fd00::1/64 dev v0 nodad
		srv6ctl batch "${said##*srv6ctl batch }"
		is "$(ip route show default)" "$whole"
		is "$(ip -6 route show default | grep -c nexthop)" 2
	END
}

@test "restored is said only after comparing: an expiry, the kernel's protocol, a local route" {
	on_links <<-'END'
		ip route add fd09::/16 via fd00::2 expires 5000
		fails 2 'the earlier state is restored' srv6ctl batch <<<"route replace fd09::/16 via fd00::2 expires 3
			route replace 10.9.0.0/24 dev v1 proto kernel
			$REFUSED"
		has "$(ip -6 route show fd09::/16)" 'expires 49'
		silent ip route show 10.9.0.0/24
		fails 2 'back with metric 1024, since only the kernel can give 0: route local fd00::1' \
			srv6ctl batch <<<$'route flush table local\n'"$REFUSED"
		has "$(ip route get fd00::1)" 'local fd00::1'
	END
}

@test "a route with a nexthop object does not get another's MTU, when added or restored" {
	on_links <<-'END'
		srv6ctl nexthop add id 1 via 10.0.0.2 dev v0
		srv6ctl route add 10.7.0.0/24 nhid 1
		before=$(ip route)
		fails 2 'the earlier state is restored' srv6ctl batch <<<"route del 10.7.0.0/24
			route add 10.6.0.0/24 nhid 1 mtu 1400
			route add 10.8.0.0/24 nhid 1 mtu 1400
			$REFUSED"
		is "$(ip route)" "$before"
		srv6ctl route replace 10.7.0.0/24 nhid 1 mtu 1400
		srv6ctl route add 10.8.0.0/24 nhid 1
		is "$(ip route | grep -c 'mtu 1400')" 1
		srv6ctl route del 10.8.0.0/24 nhid 1
	END
}

# bats test_tags=long
@test "any signal undoes a batch, also during its last line" {
	on_links <<-'END'
		many 50000 'route add %s via fd00::2' >adds
		for signal in QUIT HUP; do
			fails 2 'interrupted; the earlier state is restored' at_first_change "kill -$signal" adds
			is "$(ip -6 route | grep -c ^2001)" 0
		done
		srv6ctl batch adds
		echo 'route flush via fd00::2' >flush
		fails 2 'interrupted; the earlier state is restored' at_first_change 'kill -INT' flush
		is "$(ip -6 route | grep -c ^2001)" 50000
	END
}

@test "two transactions run one after the other" {
	on_links <<-'END'
		many 50000 'route add %s via fd00::2' >first
		many 50000 'route add %s via fd00::3' >second
		start_second() {
			kill -STOP "$1"
			srv6ctl apply second >summary 2>said &
			second=$!
			until [[ -s said ]]; do sleep 0.01; done
			kill -CONT "$1"
		}
		at_first_change start_second first apply
		wait $second
		has "$(<said)" 'waiting for the transaction of process'
		is "$(<summary)" '0 added, 50000 changed, 0 deleted'
		srv6ctl diff second
	END
}

@test "many flushes and deletes in one batch do what each would do alone" {
	on_links <<-'END'
		routes='nexthop add id 1 via fd00::9 dev v0
			route add fd10::/16 nhid 1
			route append fd10::/16 via fd01::2
			route add fd11::/16 nexthop via fd00::2 nexthop via fd01::2
			route add fd12::/16 via fd00::2 metric 5
			route add fd12::/16 via fd00::2 metric 6 proto static
			route add 10.11.0.0/16 via 10.0.0.2 table 7
			route add 10.11.1.0/24 via 10.1.0.2 table 7
			route add 10.12.0.0/16 via 10.1.0.2'
		mapfile -t lines <<<'route flush fd10::/16
			route del fd11::/16 via fd01::2
			route flush root fd12::/15 proto static
			route add 10.11.2.0/24 via 10.1.0.2 table 7
			route flush table 7 dev v1
			route flush match 10.12.3.4/32
			route add 10.12.0.0/16 via 10.0.0.2
			nexthop flush dev v0'
		srv6ctl batch <<<"$routes"
		printf '%s\n' "${lines[@]}" | srv6ctl batch
		together=$(srv6ctl export)
		is "$(grep -o '[^ ]*/[0-9]* via [^ ]*' <<<"$together" | sort | xargs)" \
			'10.11.0.0/16 via 10.0.0.2 10.12.0.0/16 via 10.0.0.2 fd11::/16 via fd00::2 fd12::/16 via fd00::2'
		srv6ctl route flush table all proto boot
		srv6ctl batch <<<"$routes"
		for line in "${lines[@]}"; do srv6ctl $line; done
		is "$(srv6ctl export)" "$together"
	END
}

@test "batch loads an export, as text and as JSON, though a gateway comes before its route" {
	on_links <<-'END'
		ip -batch - <<<$'route add 10.20.0.0/24 dev v0\nroute add default via 10.20.0.1'
		srv6ctl export >text
		srv6ctl --json export >json
		for file in text json; do
			srv6ctl route flush proto boot
			srv6ctl batch $file
			srv6ctl export | cmp - text
		done
	END
}

@test "a dry run of a batch prints whole lines, and refuses what the real one would" {
	on_links <<-'END'
		ip route add 10.9.0.0/16 via 10.0.0.2
		lines='route add 10.8.0.0/16 via 10.0.0.2 dev v0 proto static
			route del 10.8.0.0/16
			route del 10.9.0.0/16'
		srv6ctl --dry-run batch <<<"$lines" >printed
		has "$(<printed)" 'route add 10.8.0.0/16 via 10.0.0.2 dev v0 proto static'
		for bad in 'route add 10.9.0.0/16 dev v1' 'route del 10.7.0.0/16' 'route change 10.7.0.0/16 dev v1' \
			'route add 10.7.0.0/16 nhid 4' 'nexthop del id 4'; do
			fails 2 'line 1: ' srv6ctl --dry-run batch <<<"$bad"
			fails 2 'line 1: ' srv6ctl batch <<<"$bad"
		done
		srv6ctl batch printed
		silent ip route show proto boot
	END
}

@test "a dry run of an append or a delete finds the same route as the kernel" {
	on_links <<-'END'
		srv6ctl batch <<-'LINES'
			nexthop add id 4 via 10.0.0.4 dev v0
			route add 10.7.0.0/16 nhid 4
			route add 10.8.0.0/16 nexthop via 10.0.0.2 dev v0 nexthop via 10.0.0.3 dev v0
			route add 10.9.0.0/16 via 10.0.0.2 dev v0
			route add fd09::/16 via fe80::2 dev v0
		LINES
		for bad in 'route '{append,prepend}' 10.9.0.0/16 via 10.0.0.2 dev v0' \
			'route append fd09::/16 via fe80::2 dev v0 proto static' \
			'route del 10.7.0.0/16 via 10.0.0.4' 'route del 10.8.0.0/16 '{,nexthop}' via 10.0.0.3' \
			'route del 10.8.0.0/16 nexthop via 10.0.0.3 nexthop via 10.0.0.2'; do
			fails 2 'line 1: ' srv6ctl --dry-run batch <<<"$bad"
			fails 2 'line 1: ' srv6ctl batch <<<"$bad"
		done
		for good in 'route append 10.9.0.0/16 via 10.0.0.'{'2 dev v0 proto static','2 dev v0 mtu 1400',3} \
			'route append fd09::/16 via fe80::3 dev v0' 'route del 10.7.0.0/16' \
			'route del 10.8.0.0/16 via 10.0.0.2'; do
			srv6ctl --dry-run batch <<<"$good"
			srv6ctl batch <<<"$good"
		done
	END
}

@test "apply says that it has made its changes when only its output fails" {
	on_links <<-'END'
		echo 'route add 10.9.0.0/16 via 10.0.0.2' >file
		fails 2 'changes were made' bash -c 'srv6ctl apply file >/dev/full'
		srv6ctl diff file
	END
}

# bats test_tags=long
@test "random transactions on random routers, beside a daemon" {
	run -0 env PATH="$BUILD:$PATH" unshare -r "$BUILD/tools/router-model" 1 100
	echo "# $output" >&3
	[[ $output =~ ^[1-9][0-9]+\ made,\ [1-9][0-9]+\ restored,\ [1-9] ]]
}

@test "rounds of the model that have shown a fault" {
	for seed in 1742 5818; do
		unshare -r "$BUILD/tools/router-model" $seed 1
	done
}

# bats test_tags=long
@test "an undo brings a VLAN back with its settings, and names its qdisc" {
	in_guest <<-'END'
		dummies d0
		echo 0 >/proc/sys/net/ipv6/conf/default/accept_dad
		ip -batch - <<<'link add v5 link d0 up type vlan id 5 egress-qos-map 1:5 ingress-qos-map 2:3 loose_binding on
			link set v5 alias customer txqueuelen 77 promisc on
			link property add dev v5 altname customer5
			neigh add proxy fd05::9 dev v5'
		echo 1 | tee /proc/sys/net/ipv{4/conf/v5/proxy_arp,6/conf/v5/seg6_enabled}
		settings() {
			kernel_state
			ip neigh show proxy
			cat /proc/sys/net/ipv{4/conf/v5/proxy_arp,6/conf/v5/seg6_enabled}
		}
		before=$(settings)
		lines=$'vlan del v5\nroute add 10.99.0.0/16 via 10.99.99.99'
		fails 2 'the earlier state is restored' srv6ctl batch <<<"$lines"
		is "$(settings)" "$before"
		tc qdisc add dev v5 root pfifo
		fails 2 'qdisc' srv6ctl batch <<<"$lines"
	END
}

# bats test_tags=long
@test "export leaves a daemon's objects to it, and a comment where it leaves one out" {
	run -0 --separate-stderr in_guest <<-'END'
		dummies d0
		ip -batch - <<<'nexthop add id 16 encap seg6 mode encap segs f1:: via fe80::2 dev d0 proto zebra
			route add fd02::/16 nhid 16 proto bgp
			route add fd03::/16 dev d0 proto bgp
			route add 10.4.0.0/16 encap ip id 5 dst 10.9.9.9 dev d0'
		text=$(srv6ctl export)
		is "$(grep -v '^#' <<<"$text" | xargs)" 'begin routes format 1 end routes'
		has "$text" "# left out, as its protocol is a daemon's: route add fd02::/16 nhid 16 proto bgp"
		has "$text" '# left out, as words cannot describe it: route add 10.4.0.0/16'
		srv6ctl --json export | srv6ctl diff -
		srv6ctl --json export
	END
	holds '.routes == [] and .nexthops == [] and (.left_out | length) == 3'
}

# bats test_tags=long
@test "a SID whose VRF is made again is made again too, or found" {
	in_guest <<-'END'
		router
		ip link set lo up
		configuration() {
			echo "vrf add $1 table 9
				route add f1::/64 encap seg6local action End.DT6 vrftable 9 dev in
				route add b::/64 via fe80::1 dev out table 9"
		}
		srv6ctl vrf add first table 1
		echo 1 >/proc/sys/net/vrf/strict_mode
		configuration red | srv6ctl apply -
		passes b::1
		configuration blue | srv6ctl apply -
		passes b::1
		ip -batch - <<<$'link del blue\nlink add blue up type vrf table 9'
		dropped b::1
		fails 3 'a test packet did not reach VRF blue' srv6ctl doctor
		configuration blue | fails 3 'f1::/64' srv6ctl diff -
		configuration blue | srv6ctl apply -
		passes b::1
	END
}

# bats test_tags=long
@test "doctor, diff and apply leave a SID's counters alone, and still know when its VRF is new" {
	in_guest <<-'END'
		router
		ip -batch - <<<$'link set lo up\nlink add red up type vrf table 9'
		echo 1 >/proc/sys/net/vrf/strict_mode
		config='route add f1::/64 encap seg6local action End.DT6 vrftable 9 count dev in
			route add b::/64 via fe80::1 dev out table 9'
		counters() { srv6ctl -s route show f1::/64; }
		srv6ctl apply - <<<"$config"
		ip route add c::/64 encap seg6 mode encap segs f1::,f2:: dev out
		dropped c::1
		before=$(counters)
		fails 3 '[sid-errors]' srv6ctl doctor
		srv6ctl diff - <<<"$config"
		srv6ctl apply - <<<"$config"
		is "$(counters)" "$before"

		passes b::1
		ip -batch - <<<$'link del red\nlink add red up type vrf table 9'
		dropped b::1
		before=$(counters)
		fails 3 'apply made it before VRF red' srv6ctl doctor
		fails 3 'route replace f1::/64' srv6ctl diff - <<<"$config"
		is "$(counters)" "$before"
		srv6ctl apply - <<<"$config"
		passes b::1
		srv6ctl diff - <<<"$config"

		ip route replace f1::/64 encap seg6local action End.DT6 vrftable 9 count dev in
		passes b::1
		ip -batch - <<<$'link del red\nlink add red up type vrf table 9'
		dropped b::1
		fails 3 'more good packets than have reached VRF red' srv6ctl doctor
	END
}
