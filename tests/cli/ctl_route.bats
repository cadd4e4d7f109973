# SPDX-License-Identifier: GPL-2.0-only
# Tests of srv6ctl's routes on a real kernel. ip and tcpdump verify the results.

load ../helpers

@test "ip reads each mode that srv6ctl wrote" {
	in_guest <<-'END'
		dummies d0
		for mode in encap encap.red l2encap l2encap.red; do
			srv6ctl route replace fd01::/16 encap seg6 mode $mode segs f1::,f2::,f3:: dev d0
			has "$(ip -6 route show fd01::/16)" "encap seg6 mode $mode segs 3 [ f1:: f2:: f3:: ] dev d0"
		done
		srv6ctl route replace fd01::/16 mode inline segs f1::,f2:: dev d0
		has "$(ip -6 route show fd01::/16)" 'mode inline segs 3 [ f1:: f2:: :: ]'
		srv6ctl route add 10.1.0.0/16 segs f1::,f2:: dev d0
		has "$(ip route show 10.1.0.0/16)" 'mode encap segs 2 [ f1:: f2:: ] dev d0'
	END
}

@test "srv6ctl reads each mode that ip wrote" {
	run -0 in_guest <<-'END'
		dummies d0
		n=0
		for mode in inline encap encap.red l2encap l2encap.red; do
			echo "route add fd0$((++n))::/16 encap seg6 mode $mode segs f1::,f2:: dev d0"
		done | ip -batch -
		srv6ctl --json route show encap seg6
	END
	holds 'map(.encap.mode) == ["inline", "encap", "encap.red", "l2encap", "l2encap.red"]'
	holds 'all(.encap.segs == ["f1::", "f2::"] and .dev == "d0" and .metric == 1024)'
}

@test "every attribute reaches the kernel" {
	in_guest <<-'END'
		dummies d0
		ip -batch - <<<'addr add fd00::2/64 dev d0 nodad
			addr add 10.0.0.2/24 dev d0
			link add red up type vrf table 77'
		srv6ctl route add fd01::/16 via fd00::1 table 1000 metric 7 proto static mtu 1400 src fd00::2
		has "$(ip -6 route show table 1000)" 'fd01::/16 via fd00::1 dev d0 proto static src fd00::2 metric 7 mtu 1400'
		srv6ctl route add 10.1.0.0/16 via 10.0.0.1 metric 7 proto 99 mtu lock 1400 src 10.0.0.2
		has "$(ip route show 10.1.0.0/16)" 'via 10.0.0.1 dev d0 proto openr src 10.0.0.2 metric 7 mtu lock 1400'
		for type in blackhole unreachable prohibit throw; do
			srv6ctl route replace $type 10.2.0.0/16 vrf red
			has "$(ip route show table 77)" "$type 10.2.0.0/16"
		done
		srv6ctl route add unreachable fd02::/16
		has "$(ip -6 route show fd02::/16)" 'unreachable fd02::/16'
	END
}

@test "what show prints, add reads back, under the sanitizers" {
	in_guest <<-END
		PATH='$BUILD/sanitized':\$PATH
		dummies d0 d1
		ip -batch - <<<'addr add 10.0.0.2/24 dev d0
			route add table 9 fd01::/16 encap seg6 mode inline segs f1::,f2:: hmac 7 dev d0 mtu 1300 pref high
			route add table 9 fd02::/16 nexthop encap seg6 mode encap segs f1:: via fe80::1 dev d0 weight 3 nexthop via fe80::2 dev d1
			route add table 9 default via 10.0.0.1 proto static metric 5
			route add table 9 10.3.0.0/16 via inet6 fe80::1 dev d1
			route add table 9 blackhole ::/0'
		both() { ip route show table 9 && ip -6 route show table 9; }
		before=\$(both) lines=\$(srv6ctl route show table 9)
		srv6ctl route flush table 9
		silent both
		while read -r line; do srv6ctl route add \$line; done <<<"\$lines"
		is "\$(both)" "\$before"
	END
}

@test "the longest segment lists are installed whole" {
	in_guest <<-'END'
		dummies d0
		most=$(seq -s, -f 'fc00::%g' 127)
		srv6ctl route add fd01::/16 segs $most dev d0
		srv6ctl route add fd02::/16 mode inline segs ${most%,*} dev d0
		has "$(ip -6 route show fd01::/16)" "segs 127 [ ${most//,/ } ]"
		has "$(srv6ctl route show fd02::/16)" "segs ${most%,*} dev"
	END
}

@test "show says when it cannot describe a route, and add refuses such a line" {
	in_guest <<-'END'
		dummies d0
		ip -batch - <<<'route add 10.1.0.0/16 encap ip id 5 dst 10.9.9.9 dev d0
			route add 10.2.0.0/16 encap ip id 6 dst 10.9.9.9 dev d0
			route add 10.3.0.0/16 dev d0'
		listing=$(srv6ctl -4 route show 2>&1)
		has "$listing" '2 routes cannot be described fully'
		has "$listing" '10.3.0.0/16 dev d0'
		fails 1 'cannot be made again' srv6ctl route replace $(srv6ctl route show 10.1.0.0/16)
	END
}

@test "a long listing is whole and in order, on one CPU and on two" {
	in_guest <<-'END'
		seq 20000 | awk '{ printf "route add blackhole 10.0.%d.%d\n", $1 / 256, $1 % 256 }' >/run/long
		srv6ctl batch /run/long
		for cpus in 0 0,1; do
			taskset -c $cpus srv6ctl route show | sed 's/^/route add /' | cmp - /run/long
		done
		fails 2 'cannot write' sh -c 'srv6ctl route show >/dev/full'
	END
}

@test "del and flush remove only what they name" {
	in_guest <<-'END'
		dummies d0
		ip -batch - <<<'route add fd01::/16 encap seg6 mode encap segs f1:: dev d0
			route add fd02::/16 encap seg6 mode encap segs f2:: dev d0
			route add 10.1.0.0/16 encap seg6 mode encap segs f2:: dev d0
			route add fd03::/16 dev d0'
		fails 2 route srv6ctl route del fd01::/16 segs f9:: dev d0
		srv6ctl route del fd01::/16
		is "$(ip -6 route show root fd00::/8 | cut -d' ' -f1 | xargs)" 'fd02::/16 fd03::/16'
		srv6ctl route flush encap seg6
		is "$(ip -6 route show root fd00::/8 | cut -d' ' -f1)$(ip route)" fd03::/16
	END
}

@test "get gives the route that a packet takes" {
	in_guest <<-'END'
		dummies d0
		srv6ctl route add fd01::/16 segs f1:: dev d0
		has "$(srv6ctl route get fd01::5)" 'fd01::5 from :: encap seg6 mode encap segs f1:: dev d0'
		has "$(srv6ctl route get fd01::5 fibmatch)" 'fd01::/16 '
		fails 2 unreachable srv6ctl route get fd02::5
	END
}

@test "a refusal has the kernel's words and the likely cause" {
	in_guest <<-'END'
		public_srv6ctl
		dummies d0
		srv6ctl route add fd01::/16 dev d0
		fails 2 'File exists' srv6ctl route add fd01::/16 dev d0
		fails 2 replace srv6ctl route add fd01::/16 dev d0
		fails 2 'Nexthop has invalid gateway' srv6ctl route add 10.1.0.0/16 via 10.9.9.9 dev d0
		fails 2 privilege nobody srv6ctl route add fd02::/16 dev d0
	END
}

@test "--dry-run changes nothing and needs no privilege" {
	in_guest <<-'END'
		public_srv6ctl
		dummies d0
		srv6ctl route add fd01::/16 dev d0
		before=$(ip -6 route; ip link)
		has "$(nobody srv6ctl --dry-run route add fd02::/16 segs f1:: dev d0)" 'would add fd02::/16 encap seg6'
		has "$(nobody srv6ctl --dry-run route flush root fd00::/8)" 'would delete fd01::/16'
		has "$(nobody srv6ctl --dry-run vlan add v link d0 id 5)" 'would add v link d0 id 5'
		is "$(nobody srv6ctl --dry-run tunsrc set fd00::1)" 'would change tunsrc from unknown to fd00::1'
		fails 2 exists nobody srv6ctl --dry-run route add fd01::/16 dev d0
		is "$(ip -6 route; ip link)" "$before"
	END
}

@test "-n works in the named namespace, and in no other" {
	in_guest <<-'END'
		ip netns add blue
		trap 'ip netns del blue' EXIT
		ip -n blue link add d0 up type dummy
		srv6ctl -n blue route add fd01::/16 segs f1:: dev d0
		srv6ctl -n blue tunsrc set fd00::1
		has "$(ip -n blue -6 route)" 'fd01::/16'
		has "$(ip -n blue sr tunsrc show)" fd00::1
		is "$(srv6ctl route show; srv6ctl tunsrc show)" 'tunsrc unset'
		fails 1 green srv6ctl -n green route show
	END
}

@test "tcpdump decodes a forwarded packet of each mode" {
	run -0 in_guest <<-'END'
		ip netns add sender
		trap 'ip netns del sender' EXIT
		echo 1 >/proc/sys/net/ipv6/conf/all/forwarding
		ip -batch - <<<'link add name out up type dummy
			link add in address 02:00:00:00:00:02 up type veth peer name eth0 netns sender'
		ip -n sender -batch - <<<'link set eth0 up
			addr add a::1/64 dev eth0 nodad
			neigh add fe80::2 lladdr 02:00:00:00:00:02 dev eth0
			route add default via fe80::2 dev eth0'
		srv6ctl tunsrc set c::1
		srv6ctl route add f1::/16 via fe80::1 dev out
		n=0
		for mode in encap encap.red inline l2encap l2encap.red; do
			srv6ctl route add b:$((++n))::/32 mode $mode segs f1::,f2::,f3:: dev out
		done
		exec 3< <(timeout 60 tcpdump -Z root -lnt -v -c 5 -i out dst f1:: 2>&1)
		until read -r line <&3 && [[ $line == *listening* ]]; do [[ -n $line ]]; done
		ip netns exec sender bash -c 'for n in 1 2 3 4 5; do echo hi >/dev/udp/b:$n::2/9; done'
		grep RT6 <&3
	END
	local full='segleft=2, last-entry=2, flags=0x0, tag=0, [0]f3::, [1]f2::, [2]f1::)'
	local reduced='segleft=2, last-entry=1, flags=0x0, tag=0, [0]f3::, [1]f2::)'
	[[ ${lines[0]} == *'c::1 > f1::: RT6'*"$full IP6 "*' > b:1::2.9: '* ]]
	[[ ${lines[1]} == *'c::1 > f1::: RT6'*"$reduced IP6 "*' > b:2::2.9: '* ]]
	[[ ${lines[2]} == *'a::1 > f1::: RT6'*'segleft=3'*'[0]b:3::2, [1]f3::, [2]f2::, [3]f1::)'*UDP* ]]
	[[ ${lines[3]} == *'c::1 > f1::: RT6'*"$full "*' > b:4::2.9: '* ]]
	[[ ${lines[4]} == *'c::1 > f1::: RT6'*"$reduced "*' > b:5::2.9: '* ]]
	# The L2 modes also carry the Ethernet header, which is 14 bytes.
	[[ ${lines[0]} == *'payload length: 107'* && ${lines[3]} == *'payload length: 121'* ]]
}
