# SPDX-License-Identifier: GPL-2.0-only
# Tests that the doctor's fixes do not harm working traffic. Each fix is run while two other hosts
# ping each other through the router. The finding must then be gone, and no ping may be lost.
# ctl_doctor.bats tests that the fixes let the broken traffic pass.
# bats file_tags=slow
# shellcheck disable=SC2016 # the guest's shell expands these

load ../helpers

# Runs the script from stdin on a router with the links west and east, and a host behind each link.
under_traffic() {
	in_guest <<-END
		$(cat <<-'SCRIPT'
			cd "$(mktemp -d)"
			sysctl -qw net.ipv6.conf.{all,default}.accept_dad=0 net.ipv6.conf.all.forwarding=1 net.ipv4.ip_forward=1 net.ipv6.seg6_flowlabel=1
			trap 'ip netns del west; ip netns del east' EXIT
			n=0
			for side in west east; do
				n=$((n + 1))
				ip netns add $side
				ip -batch - <<<"link add $side up mtu 9000 type veth peer name host mtu 9000 netns $side
					address add fd00:$n::1/64 dev $side
					address add 10.0.$n.1/24 dev $side"
				ip -n $side -batch - <<<"link set host up
					address add fd00:$n::2/64 dev host nodad
					address add 10.0.$n.2/24 dev host
					route add default via fd00:$n::1
					route add default via 10.0.$n.1"
			done
			ip -batch - <<<'link set lo up
				sr tunsrc set fd00:1::1
				route add f1::/16 via fd00:2::2'
			targets=(fd00:2::2 10.0.2.2)

			fix_of() { srv6ctl -j doctor "${words[@]}" | jq -r "map(select(.check == \"$1\"))[0] | select(.) | .fix" || :; }
			reaches() { ip netns exec west ping -qc1 -w20 -s 3000 -M do "$1" >/dev/null; }
			# fixes NAME [BLANK=VALUE]...: runs the fix for the finding NAME, with its
			# placeholders filled in, while pings run. The command is left in $fix.
			fixes() {
				local blank target pings=()
				fix=$(fix_of "$1")
				[[ -n $fix ]] || { echo "no finding $1" && return 1; }
				for blank in "${@:2}"; do fix=${fix/${blank%%=*}/${blank#*=}}; done
				for target in "${targets[@]}"; do
					reaches "$target"
					ip netns exec west ping -i 0.1 "$target" >"pings-$target" &
					pings+=($!)
				done
				eval "$fix" >/dev/null
				ip -n west neighbour flush all
				for target in "${targets[@]}"; do reaches "$target"; done
				kill "${pings[@]}"
				silent awk -F'icmp_seq=' 'FNR == 1 { n = 0 } NF > 1 && (!/bytes from/ || $2 + 0 != ++n)' pings-*
				silent fix_of "$1"
			}
			words=()
		SCRIPT
		)
		$(cat)
	END
}

@test "fixes of a headend: its source, first segment, key, flow label and MTU" {
	under_traffic <<-'END'
		srv6ctl batch <<<$'route add b::/64 segs f1:: dev east\ntunsrc unset'
		fixes tunsrc ADDRESS=fd00:1::1
		ip sr tunsrc set fe80::1
		fixes tunsrc GLOBAL_ADDRESS=fd00:1::1
		srv6ctl route add c::/64 segs f2:: dev east
		fixes first-segment NEXT_HOP=fd00:2::2
		srv6ctl route add f3::/16 segs f3:: dev east
		fixes loop NEXT_HOP=fd00:2::2
		srv6ctl route add d::/64 segs f1:: hmac 7 dev east
		echo secret >key
		fixes hmac-key SECRET_FILE=key
		srv6ctl route add 10.9.0.0/16 segs f1:: dev east
		sysctl -qw net.ipv6.seg6_flowlabel=0
		fixes flowlabel

		# Here the MTU limit comes from the route, so the fix must not lower the larger MTU
		# of the link.
		ip route add f4::/16 via fd00:2::2 mtu 1500
		srv6ctl route add e::/64 segs f4:: dev east
		has "$(fix_of mtu)" 'give the route f4::/16 an mtu of 1564'
		ip -batch - <<<$'link add d0 up type dummy\nlink add caf\xe9 link d0 up type vlan id 5 reorder_hdr off\nroute replace f4::/16 dev caf\xe9'
		fixes mtu
		fixes vlan-header
	END
}

@test "fixes of a SID: its address, device, table, lengths and locator" {
	under_traffic <<-'END'
		sid() { ip route add "$1" encap seg6local action "${@:2}"; }
		sid fd00:1::1 End dev east
		fixes sid-is-address NEW_SID=e1::1
		has "$(ip -6 route show e1::1)" 'action End'
		sid fd00:1:: End dev east
		fixes sid-is-address NEW_SID=e1::2
		dummies d0
		ip address add e1::1/128 dev d0
		ip route add a::/64 via fd00:2::2 src e1::1
		has "$(fix_of sid-is-address)" NEW_SID
		ip route del a::/64
		fixes sid-is-address
		has "$fix" 'address flush'

		sid e2::/64 End dev lo
		fixes loopback
		sid fe80::5 End dev west
		fixes link-local-sid
		sid e3::/64 End.X nh6 fe80::1 count dev east metric 5 table 7
		fixes link-local GLOBAL_ADDRESS=fd00:2::2
		has "$(srv6ctl route show table 7)" 'nh6 fd00:2::2 count'
		fixes sid-unreachable
		sid e4::/64 End.T table 8 dev east
		fixes table PREFIX=f1::/16 NEXT_HOP=fd00:2::2
		srv6ctl batch <<<$'-6 nexthop add id 5 encap seg6local action End flavors next-csid dev east proto static\nroute add e5:0:1:1::/64 nhid 5'
		fixes next-csid
		has "$(ip nexthop show id 5)" 'proto static'
		ip link add spare type dummy
		sid e6::/64 End.DX2 oif spare dev east
		fixes oif
		ip route add e0::/12 via fd00:2::2
		fixes locator LOCATOR=e1::/32
	END
}

@test "fixes of a VRF: strict mode, its state, its first segment and rp_filter" {
	under_traffic <<-'END'
		ip -batch - <<<'link add red up type vrf table 9
			link add customer up master red type veth peer name far
			route add unreachable ::/0 vrf red metric 4278198272
			route add e1::/64 encap seg6local action End.DT6 table 9 dev east'
		fixes strict-mode
		sysctl -qw net.vrf.strict_mode=0
		fixes vrftable
		sysctl -qw net.ipv6.conf.red.disable_ipv6=1
		fixes ipv6-off
		ip route add c::/64 encap seg6 mode encap segs f1:: dev east vrf red
		fixes vrf-segment
		ip route add e4::/64 encap seg6local action End.DT4 vrftable 9 dev east
		sysctl -qw net.ipv4.conf.all.rp_filter=1
		fixes rp-filter
		is "$(cat /proc/sys/net/ipv4/conf/{default,west,customer,red}/rp_filter | xargs)" '1 1 1 0'
		ip -batch - <<<'route add e7::/64 encap seg6local action End dev east table 7'
		fixes sid-unreachable
		has "$(ip -6 rule | grep -A1 l3mdev)" 'to e7::/64'
		sysctl -qw net.ipv6.conf.all.seg6_enabled=1
		fixes seg6-enabled
		is "$(cat /proc/sys/net/ipv6/conf/{west,customer}/seg6_enabled | xargs)" '1 0'

		ip route del e4::/64
		ip link set red down
		fixes vrf
		ip link del red
		fix=$(fix_of vrf)
		eval "${fix/NAME/blue}"
		fixes vrf
	END
}

@test "fixes of the host: forwarding, a required key, a segment and the way back from End.DX4" {
	under_traffic <<-'END'
		ip route add e1::/64 encap seg6local action End.DX4 nh4 10.0.1.2 dev east
		ip route add 10.9.0.0/16 encap seg6 mode encap segs f1:: dev west
		sysctl -qw net.ipv4.conf.east.rp_filter=1
		fixes rp-filter
		sysctl -qw net.ipv6.conf.west.seg6_require_hmac=1
		echo secret >key
		fixes require-hmac KEYID=7 SECRET_FILE=key
		words=(segment e9::1)
		fixes segment DEV=east
		words=()

		targets=(fd00:2::2)
		sysctl -qw net.ipv4.ip_forward=0
		fixes forwarding

		# A router advertisement gives this host its default route, which turning on
		# forwarding would delete. The advertising host must have forwarding on, or its
		# neighbour advertisements would withdraw that route.
		targets=(10.0.2.2)
		sysctl -qw net.ipv6.conf.all.forwarding=0
		ip netns exec east sysctl -qw net.ipv6.conf.all.forwarding=1
		ip netns exec east perl -MSocket=:all -e 'socket(my $s, AF_INET6, SOCK_RAW, 58) or die;
			setsockopt($s, IPPROTO_IPV6, IPV6_MULTICAST_HOPS, 255);
			my $to = pack_sockaddr_in6(0, inet_pton(AF_INET6, "ff02::1"), shift);
			for (1 .. 100) { send($s, pack("CCnCCnNN", 134, 0, 0, 64, 0, 1800, 0, 0), 0, $to); sleep 1; }' \
			"$(ip netns exec east cat /sys/class/net/host/ifindex)" &
		until [[ $(ip -6 route show default proto ra) ]]; do
			kill -0 $!
			sleep 0.2
		done
		kill $!
		fixes forwarding
		ping -qc1 -w20 "$(ip -j -6 route show default | jq -r '.[0].gateway')%east" >/dev/null
		has "$(ip -6 route show default)" 'proto ra'
	END
}
