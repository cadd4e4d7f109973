# SPDX-License-Identifier: GPL-2.0-only
# Tests of srv6ctl doctor. Each faulty set-up must harm a real packet, be reported by the doctor,
# and be repaired by the command that the doctor suggests.
# shellcheck disable=SC2016 # the guest's shell expands these

load ../helpers

# Runs the script from stdin in a guest that is set up as a healthy router.
on_router() {
	in_guest <<-END
		router
		ip link set dev out mtu 9000
		echo 1 >/proc/sys/net/ipv4/ip_forward
		# healthy [WORD...]: checks that the doctor succeeds and reports nothing, apart from
		# counters of earlier drops.
		healthy() {
			silent with_stderr srv6ctl doctor --ignore counters "\$@"
		}
		# finds STATUS TEXT [WORD...]: checks that the doctor exits with STATUS and prints
		# TEXT. The output after TEXT is left in \$said.
		finds() {
			local status=0
			said=\$(srv6ctl doctor "\${@:3}") || status=\$?
			has "\$said" "\$2"
			is \$status "\$1"
			said=\${said#*"\$2"}
		}
		# apply_fix [BLANK VALUE]: runs the fix for the finding that finds has just matched,
		# with VALUE in place of the placeholder BLANK.
		apply_fix() {
			local fix
			fix=\$(sed -n '2s/^  fix: //p' <<<"\$said")
			[[ -n \$fix ]]
			eval "\${fix/\${1-_}/\${2-_}}" >/dev/null
		}
		$(cat)
	END
}

@test "doctor: tunsrc, forwarding, the first segment, a loop and a key" {
	on_router <<-'END'
		healthy
		srv6ctl tunsrc unset
		dropped b::1
		finds 3 'no global address'
		ip addr add fd00::5/64 dev out nodad
		passes b::1
		finds 0 'it is now fd00::5'
		apply_fix; passes b::1; healthy

		echo 0 >/proc/sys/net/ipv6/conf/all/forwarding
		dropped b::1
		finds 3 net.ipv6.conf.all.forwarding
		apply_fix; passes b::1

		srv6ctl route del f1::/16
		dropped b::1
		finds 3 'no route to first segment f1:: in table main'
		srv6ctl route add f0::/12 segs f1:: dev out
		finds 3 'loop: the best match for first segment f1:: is the seg6 route f0::/12'
		apply_fix NEXT_HOP fe80::1; passes b::1; healthy

		srv6ctl route replace b::/64 segs f1:: hmac 42 dev out
		dropped b::1
		finds 3 'no HMAC key 42'
		apply_fix SECRET_FILE '<(echo secret)'; passes b::1; healthy
	END
}

@test "doctor: a route on lo, a SID that is an address, and a plain address as a segment" {
	on_router <<-'END'
		ip link set lo up
		srv6ctl route replace b::/64 segs e1::1,f1:: dev out
		ip -6 route add e1::1 encap seg6local action End dev lo
		dropped b::1
		finds 3 'End never runs: an IPv6 route on the loopback'
		apply_fix; passes b::1; healthy

		ip addr add e1::1/128 dev in nodad
		dropped b::1
		finds 3 'e1::1, which is also an address of this host, on in'
		apply_fix; passes b::1; healthy segment e1::1

		srv6ctl route del e1::1
		ip addr add e1::1/128 dev in nodad
		dropped b::1
		finds 3 seg6_enabled
		srv6ctl route del b::/64
		healthy
		finds 3 'packets with e1::1' segment e1::1
		echo 1 >/proc/sys/net/ipv6/conf/all/seg6_enabled
		finds 3 'off on every device' segment e1::1
		apply_fix; healthy segment e1::1
		srv6ctl route add b::/64 segs e1::1,f1:: dev out
		passes b::1
	END
}

@test "doctor: a VRF's first segment, rp_filter, and table for vrftable" {
	on_router <<-'END'
		srv6ctl vrf add red table 9
		echo 1 >/proc/sys/net/vrf/strict_mode
		srv6ctl batch <<<'route add e1::/16 encap seg6local action End.DT4 vrftable 9 dev red
			route add 10.1.0.0/16 segs e1:: dev out
			route add 10.1.0.0/16 dev out vrf red'
		ip addr add 198.18.0.9/32 dev in
		passes 10.1.0.1
		echo 2 >/proc/sys/net/ipv4/conf/red/rp_filter
		dropped 10.1.0.1
		finds 3 'rp_filter is 0 on '\''all'\'' and 2 on red'
		apply_fix; passes 10.1.0.1; healthy

		srv6ctl route add e2::/16 encap seg6local action End.DT6 table 9 dev out
		finds 0 "use 'vrftable'"
		apply_fix; healthy

		ip link set dev in master red
		srv6ctl batch <<<'route add c::/64 segs f1:: dev out vrf red
			route add unreachable ::/0 vrf red metric 4278198272'
		dropped c::1
		finds 3 'f1:: up in table 9 of VRF red, which calls it unreachable; local ones pass, as they find f1::/16 in table main'
		apply_fix; passes c::1; healthy
	END
}

@test "doctor: a link-local next hop and the widths of next-csid" {
	on_router <<-'END'
		srv6ctl batch <<<'route replace b::/64 segs e1::,f1:: dev out
			route add fe80::/64 dev in
			route add fd00::/64 dev out
			route add e1::/16 encap seg6local action End.X nh6 fe80::1 dev out'
		has "$(probe 'packet dev=in dst=b::1 samples=1')" "out_ifindex=$(ip -o link show dev in | cut -d: -f1)"
		finds 3 "this kernel lacks 'oif'"
		apply_fix GLOBAL_ADDRESS fd00::1; passes b::1; healthy

		srv6ctl batch <<<'route replace b::/64 mode encap.red segs e2:0:1:1:2:2:: dev out
			route add e2:0:2:2::/64 via fe80::1 dev out
			route add e2:0:1:1::/64 encap seg6local action End flavors next-csid dev out'
		dropped b::1
		finds 3 'lblen 32 and nflen 16 do not add up to the prefix length, 64'
		apply_fix; passes b::1; healthy
	END
}

@test "doctor's notes do not fail it: the MTU, l2encap and reorder_hdr" {
	on_router <<-'END'
		ip link set dev out mtu 1500
		finds 0 'overhead is 64 bytes and the MTU on out is 1500, so the largest inner packet is 1436'
		apply_fix; healthy
		probe 'packet dev=in dst=b::1 size=1500 samples=1' >/dev/null

		ip link add "v'\$x" link in type vlan id 5 reorder_hdr off
		finds 0 'srv6bench check vlan-mac-header'
		apply_fix; healthy

		srv6ctl batch <<<$'route add c::/64 mode l2encap.red segs f1:: dev out\nroute add d::/64 mode l2encap.red segs f1:: dev out'
		finds 0 'no ARP (and 1 more route)'
		has "$(srv6ctl --json doctor)" '{"check":"l2encap","level":"note",'
	END
}

@test "doctor: IPv4 forwarding, and a sysctl of a device with a dot in its name" {
	on_router <<-'END'
		srv6ctl route add 10.1.0.0/16 segs f1:: dev out
		echo 1 >/proc/sys/net/ipv6/seg6_flowlabel
		ip addr add 198.18.0.9/32 dev in
		echo 0 >/proc/sys/net/ipv4/ip_forward
		dropped 10.1.0.1
		finds 3 'net.ipv4.ip_forward is off'
		apply_fix; passes 10.1.0.1; healthy

		dummies d.5
		echo 1 >/proc/sys/net/ipv6/conf/all/seg6_enabled
		finds 0 'off on every device'
		apply_fix; healthy
		is "$(</proc/sys/net/ipv6/conf/d.5/seg6_enabled)" 1
	END
}

@test "doctor: a backup route is no fault, and the sysctl that lets it take over is the fix" {
	on_router <<-'END'
		ip link add name near up mtu 9000 type veth peer name far mtu 9000
		ip link set far up
		echo 1 >/proc/sys/net/ipv6/seg6_flowlabel
		ip addr add 198.18.0.9/32 dev in
		lacks_carrier() { [[ $(ip -6 route show f2::/16) == *linkdown* ]]; }
		srv6ctl batch <<<'route add f2::/16 via fe80::1 dev near
			route add c::/64 segs f2:: dev near metric 10
			route add c::/64 segs f1:: dev out metric 20
			route add 10.1.0.0/16 segs f2:: dev near metric 10
			route add 10.1.0.0/16 segs f1:: dev out metric 20
			route add b::/64 segs f7:: dev in metric 2000'
		while lacks_carrier; do sleep 0.1; done
		finds 0 'b::/64: if the backup route with metric 2000 takes over, packets are dropped: there is no route'
		srv6ctl route del b::/64 metric 2000
		finds 0 'cannot take over when near loses its carrier, since net.ipv4.conf.near.ignore_routes_with_linkdown is 0'

		ip link set far down
		until lacks_carrier; do sleep 0.1; done
		for target in 10.1.0.1 c::1; do
			dropped $target
			finds 3 'near has no carrier, but the backup route with metric 20 does not take over'
			apply_fix; passes $target
		done
		finds 0 'the kernel skips the route with metric 10'
		srv6ctl route replace unreachable c::/64 metric 20
		dropped c::1
		finds 3 'since near has no carrier, and there is no backup route'
	END
}

@test "doctor: a gateway that does not answer, also while packets keep the kernel asking" {
	on_router <<-'END'
		ip link add name near up mtu 9000 type veth peer name far mtu 9000
		ip link set far up
		ip addr add fd00::1/64 dev near nodad
		srv6ctl route replace f1::/16 via fd00::99
		while [[ $(ip -6 route show f1::/16) == *linkdown* ]]; do sleep 0.1; done
		healthy
		ping -q -i 0.05 -w 60 b::1 >/dev/null &
		until [[ $(ip -6 neighbour show fd00::99) ]]; do sleep 0.1; done
		finds 3 'the next hop towards f1::, which is fd00::99, does not answer on its link [next-hop]'
		has "$(srv6ctl route get b::1)" 'does not answer'
		fails 3 'do not leave this host: the next hop towards f1::' srv6ctl trace b::1
		kill $!
	END
}

@test "doctor: a locator that is also an address, and a walk through this node's uSIDs" {
	on_router <<-'END'
		srv6ctl batch <<<'link set lo up
			route add e2:0:1::/48 encap seg6local action End flavors next-csid count dev out
			route add e2:0:2::/48 via fe80::1 dev out
			route replace b::/64 mode encap.red segs e2:0:1:1:2:: dev out'
		passes b::1; healthy
		is "$(srv6ctl -j route get b::1 iif in | jq -c '.[0].way[0] | [.containers[0].usids, (.steps | map(.address)), .fate, .dev]')" \
			'[["1","1","2"],["e2:0:1:2::","e2:0:2::"],"sent","out"]'
		has "$(srv6ctl route get b::1)" "Linux runs no SID for the host's own"

		ip addr add e2:0:1::1/48 dev lo
		dropped b::1
		finds 3 'the route e2:0:1::/48 dev lo has metric 256, which comes before its 1024'
		apply_fix; passes b::1
		finds 0 'runs only if another uSID follows'

		srv6ctl route del e2:0:2::/48
		dropped b::1
		finds 3 "this host's own SID passes them on to e2:0:2::, to which there is no route"
		has "$(srv6ctl route get e2:0:1:2:: iif in)" 'then e2:0:2:: is unreachable'
	END
}

@test "doctor: a host that ends its own tunnel is no router, and NAT skips End.DX4" {
	on_router <<-'END'
		sysctl -qw net.ipv6.conf.all.forwarding=0
		srv6ctl route replace b::/64 encap seg6local action End.DT6 table 0 dev out
		finds 0 "only packets for this host's own addresses are delivered [forwarding]"
		[[ $said != *fix:* ]]
		dropped f1::1
		finds 3 'transit packets are dropped'
		apply_fix

		srv6ctl batch <<<$'route add 10.1.0.0/16 dev out\nroute add e4::/64 encap seg6local action End.DX4 nh4 10.1.0.1 dev out'
		nft 'add table ip t; add chain ip t other { type filter hook postrouting priority 0; }'
		healthy
		nft 'add chain ip t post { type nat hook postrouting priority 100; }; add rule ip t post masquerade'
		finds 0 'net.netfilter.nf_hooks_lwtunnel is 0'
	END
}

@test "doctor: on a terminal it says what it has examined" {
	on_router <<-'END'
		has "$(script -qec 'srv6ctl doctor' /dev/null)" "No fault found in 1 route with segments, 0 SIDs"
	END
}

@test "doctor: faults come before notes, and each cause is told once, with its number of routes" {
	run -0 on_router <<-'END'
		srv6ctl batch <<<'route add a::/64 mode l2encap segs f1:: dev out
			route add c::/64 segs f7:: dev out
			route add d::/64 segs f7:: dev out
			route add e::/64 segs f7:: dev out
			route add f::/64 segs f8:: dev out'
		finds 3 'c::/64: packets are dropped: there is no route to first segment f7:: in table main (and 2 more routes)'
		srv6ctl --json doctor segment e9::1 || is $? 3
	END
	holds 'map([.check, .level, .routes]) == [["first-segment", "fault", 3], ["first-segment", "fault", 1],
		["segment", "fault", 0], ["l2encap", "note", 1]]'
	holds '.[1].fix == "srv6ctl route add f8:: via NEXT_HOP dev out" and (.[3] | has("fix") and .fix == null)'
}

@test "--features tells two kernels apart, and leaves nothing" {
	local -A lacks=([6.1]='"psp on End", "next-csid on End.X", ' [6.12]='')
	for kernel in 6.1 6.12; do
		KERNEL=$kernel run -0 in_guest <<-'END'
			before=$(kernel_state)
			srv6ctl --json doctor --features
			is "$(kernel_state)" "$before"
		END
		holds 'all(.supported != has("reason")) and (.[] | select(.name == "oif on End.X") | .since) == "6.17"'
		holds "length > 20 and map(select(.supported | not) | .name) == [${lacks[$kernel]}\"oif on End.X\", \"tunsrc on a route\"]"
	done
}

# bats test_tags=quick
@test "the doctor says in which namespace its fixes must be run" {
	in_namespace <<-'END'
		ip netns add r1
		fails 3 "run them in the shell of 'ip netns exec r1 bash'" srv6ctl -n r1 doctor segment e9::1
	END
}
