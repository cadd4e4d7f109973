# SPDX-License-Identifier: GPL-2.0-only
# Each set-up does its harm to a real packet, is named by the doctor, and is mended by the doctor's command.
# shellcheck disable=SC2016 # the guest's shell expands these

load ../helpers

# Runs the script on stdin on a healthy router.
on_router() {
	in_guest <<-END
		router
		ip link set dev out mtu 9000
		echo 1 >/proc/sys/net/ipv4/ip_forward
		# healthy [WORD...]: the doctor succeeds, and prints nothing.
		healthy() {
			silent with_stderr srv6ctl doctor "\$@"
		}
		# finds STATUS TEXT [WORD...]: leaves what follows the text in \$said.
		finds() {
			local status=0
			said=\$(srv6ctl doctor "\${@:3}") || status=\$?
			has "\$said" "\$2"
			is \$status "\$1"
			said=\${said#*"\$2"}
		}
		# apply_fix [BLANK VALUE]: runs the fix of what was just found, which is on the next line.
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
		finds 3 'it is now fd00::5'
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
		finds 3 'off on every device'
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
		finds 3 'off on every device'
		apply_fix; healthy
		is "$(</proc/sys/net/ipv6/conf/d.5/seg6_enabled)" 1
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
