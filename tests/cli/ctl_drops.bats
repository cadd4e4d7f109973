# SPDX-License-Identifier: GPL-2.0-only
# The findings of srv6ctl-doctor(8). Each set-up drops a real packet, and the doctor must report it.
# shellcheck disable=SC2016 # the guest's shell expands these

load ../helpers

# Runs the script on stdin on a router that sends b::/64 through its own SID e1::, and on to f1::.
with_sid() {
	in_guest <<-END
		router
		ip -batch - <<<'link set dev out mtu 9000
			address add fd00::1/64 dev out nodad
			route replace b::/64 encap seg6 mode encap segs e1::,f1:: dev out'
		sid() { ip route replace e1::/64 encap seg6local action "\$@" dev out; }
		# found [NAME...]: those are all the doctor's findings, apart from the counts of earlier drops.
		found() {
			local said
			said=\$(srv6ctl doctor --ignore counters) || ((\$? == 3))
			is "[\$(sed -n 's/^[a-z]*: .*\\[\\(.*\\)\\]\$/\\1/p' <<<"\$said" | xargs)]" "[\$*]"
		}
		$(cat)
	END
}

@test "doctor: a behaviour's table, next hop and device" {
	with_sid <<-'END'
		sid End.T table 7; dropped b::1; found table
		ip route add f1::/16 via fe80::1 dev out table 7; passes b::1; found

		sid End.X nh6 fd77::1; dropped b::1; found next-hop
		sid End.X nh6 fd00::1; dropped b::1; found next-hop
		sid End.X nh6 fd00::2; passes b::1; found

		ip -batch - <<<'link add spare up type srv6sink
			route replace b::/64 encap seg6 mode l2encap segs e1:: dev out'
		sid End.DX2 oif spare; passes b::1; found l2encap
		ip link set spare down; dropped b::1; found oif l2encap
		ip link del spare; dropped b::1; found oif l2encap
	END
}

@test "doctor: a segment in the wrong place, and a SID that counts only errors" {
	with_sid <<-'END'
		sid End.DT6 table main; dropped b::1; found last-segment
		sid End count; passes b::1; found
		ip route replace b::/64 encap seg6 mode encap segs e1:: dev out
		sid End count; dropped b::1; found last-segment sid-errors
		# As on a node that others send to.
		ip route del b::/64
		fails 0 'End has counted 2 errors and 0 good packets' srv6ctl doctor
	END
}

@test "doctor: an outer source that is not forwarded, a required HMAC, and a SID's own first segment" {
	with_sid <<-'END'
		sid End
		for source in fe80::1 ::1; do
			ip sr tunsrc set $source; dropped b::1; found tunsrc
		done
		ip sr tunsrc set fd00::1; passes b::1

		echo 1 >/proc/sys/net/ipv6/conf/in/seg6_require_hmac
		dropped b::1; found require-hmac
		echo 0 >/proc/sys/net/ipv6/conf/in/seg6_require_hmac

		sid End.B6.Encaps srh segs fd00::1,f1::; dropped b::1; found first-segment
	END
}

@test "doctor: a SID that no rule leads to, one that is link-local, and a locator that loops" {
	with_sid <<-'END'
		ip -batch - <<<'route add e1::/64 encap seg6local action End dev out table 7
			route add blackhole e1::/16'
		dropped b::1; found sid-unreachable first-segment
		ip -6 rule add to e1::/16 lookup 7; passes b::1; found

		ip route add fe80::/64 encap seg6local action End dev out table 8
		found link-local-sid
		eval "$(srv6ctl doctor | sed -n 's/^  fix: //p')"; passes b::1; found

		ip -batch - <<<'route add e2::/15 via fe80::1 dev out
			route add e2::1 encap seg6local action End dev out'
		found locator
		ip route add blackhole e2::/32; found
	END
}

@test "doctor: a rule that leads out of a VRF is followed" {
	with_sid <<-'END'
		ip -batch - <<<'route del b::/64
			link add red up type vrf table 9
			link set dev in master red
			route add unreachable ::/0 vrf red metric 4278198272'
		echo 1 >/proc/sys/net/vrf/strict_mode
		# Each time anew, since the route keeps what it has looked up.
		renew() { ip route replace b::/64 encap seg6 mode encap segs f1:: dev out vrf red; }
		for rule in 'to f1::/16' 'from 12:3::2'; do
			ip -6 rule add $rule lookup main pref 2000; renew; dropped b::1; found vrf-segment
			ip -6 rule add $rule lookup main pref 900; renew; passes b::1; found
			ip -6 rule del pref 900
		done
	END
}

@test "doctor: notes on flow labels, strict mode and a VRF without IPv6; --ignore; a plain host" {
	with_sid <<-'END'
		sid End
		echo 1 >/proc/sys/net/ipv4/ip_forward
		ip -batch - <<<$'route add 10.1.0.0/16 encap seg6 mode encap segs f1:: dev out\nlink add red up type vrf table 9'
		echo 1 >/proc/sys/net/ipv6/conf/red/disable_ipv6
		found flowlabel strict-mode ipv6-off
		fails 2 net.ipv6.conf.red.disable_ipv6 srv6ctl route add e4::/64 encap seg6local action End dev red
		eval "$(srv6ctl doctor | sed -n 's/^  fix: //p')"; found

		srv6ctl tunsrc unset
		fails 0 '[tunsrc]' srv6ctl doctor --ignore mtu
		is "$(srv6ctl doctor --ignore tunsrc --ignore mtu && echo healthy)" healthy
		fails 1 'expected one of' srv6ctl doctor --ignore nosuch

		ip -batch - <<<$'link del in\nroute del e1::/64\nroute del b::/64\nsr tunsrc set fd00::1'
		sysctl -qw net.ipv4.ip_forward=0 net.ipv6.conf.all.forwarding=0
		fails 0 "only this host's own packets get segments" srv6ctl doctor
	END
}

# bats test_tags=quick
@test "the doctor's page has every finding, and no other" {
	local -a names
	words_of names sed -n 's/.*one of: //; s/;.*//; s/,//gp' <(srv6ctl doctor --ignore '?' 2>&1)
	((${#names[@]} > 30))
	diff <(printf '%s\n' "${names[@]}") <(sed -n '/^.SH LIVE DROPS/,/^.SH FIXES/{/^.TP/{n;s/^.B //;s/\\-/-/g;p}}' \
		"$TESTS/../man/srv6ctl-doctor.8" | LC_ALL=C sort)
}
