# SPDX-License-Identifier: GPL-2.0-only
# Tests of the rarer keywords of ip(8). srv6ctl must either treat each one as ip does, or refuse it
# as unsupported.
# shellcheck disable=SC2016 # the inner shell expands these

load ../helpers

@test "a route with ip's rarer words is the route that ip makes, and its listing makes it again" {
	in_guest <<-'END'
		dummies d0
		modprobe tcp_bic
		lines='route add 10.1.0.0/255.255.0.0 dev d0
			route add 10.2/16 tos 0x10 dev d0
			route add 10.2/16 dsfield EF dev d0 realm 5
			route add 10.3.0.0/16 dev d0 realms 3/4 rtt 10ms rttvar 2s rto_min 25ms
			route add 10.4.0.0/16 dev d0 ssthresh lock 9 cwnd 8 reordering 7 quickack 1 fastopen_no_cookie 1
			route add fd01::/16 dev d0 congctl lock bic features ecn
			route add fd02::/16 encap seg6local action End.DT6 table 0 dev d0'
		ip -batch - <<<"$lines"
		by_ip=$(kernel_state)
		listing=$(srv6ctl route show proto boot)
		for file in "$lines" "route add ${listing//$'\n'/$'\nroute add '}" "$(srv6ctl --json export)"; do
			srv6ctl route flush proto boot
			srv6ctl batch <<<"$file"
			is "$(kernel_state)" "$by_ip"
		done
	END
}

@test "route get follows rules by mark, tos, uid, protocol and ports" {
	in_guest <<-'END'
		dummies d0 d1
		ip -batch - <<<$'route add 10.9.0.0/16 dev d0\nroute add 10.9.0.0/16 dev d1 table 7'
		printf 'rule add %s lookup 7\n' 'fwmark 5' 'tos 0x10' 'uidrange 77-77' 'ipproto sctp' 'ipproto tcp sport 8' \
			'ipproto udp dport 9' | ip -batch -
		has "$(srv6ctl route get 10.9.0.1 mark 6 ipproto tcp sport 9 dport 9)" 'dev d0'
		for words in 'mark 5' 'tos 0x10' 'uid 77' 'ipproto tcp sport 8' 'ipproto udp dport 9'; do
			has "$(srv6ctl route get 10.9.0.1 $words | head -1)" 'dev d1'
		done
		fails 1 "no 'flowlabel'" srv6ctl route get 10.9.0.1 flowlabel 5
	END
}

@test "selectors, buckets and options list what ip lists" {
	in_guest <<-'END'
		dummies d0 d1
		ip -batch - <<<'link add red up type vrf table 9
			link set d1 master red
			address add 10.0.0.1/24 dev d0
			route add 10.1.0.0/16 tos 0x10 via 10.0.0.2 realm 5
			route add 10.2.0.0/16 via 10.0.0.200 src 10.0.0.1 proto static
			nexthop add id 1 dev d0
			nexthop add id 2 dev d1
			nexthop add id 3 group 1/2 type resilient buckets 4'
		for words in 'route show tos 0x10' 'route show realm 5' 'route show via 10.0.0.128/25' \
			'route show src 10.0.0.0/24' 'route show scope link' 'nexthop show vrf red' \
			'nexthop bucket show id 3 nhid 2' 'nexthop bucket get id 3 index 1'; do
			listed=$(ip $words | awk '{ print $1, /^id/ ? $2 : "", /index/ ? $4 : "" }')
			[[ -n $listed ]]
			is "$(srv6ctl -4 $words | awk '{ print $1, /^id/ ? $2 : "", /index/ ? $4 : "" }')" "$listed"
		done
		has "$(srv6ctl -N -br -color=never route show 10.2.0.0/16)" 'proto 4'
		before=$(kernel_state)
		srv6ctl route flush cache
		is "$(kernel_state)" "$before"
	END
}

@test "an empty line for a secret removes the key, as with ip, and an empty file does not" {
	in_guest <<-'END'
		echo secret | srv6ctl hmac set 1 sha1
		fails 1 empty srv6ctl hmac set 1 sha1 file <(echo)
		is "$(srv6ctl hmac show)" 'hmac 1 sha1'
		echo | srv6ctl sr hmac set 1 sha1
		silent ip sr hmac show
	END
}

# bats test_tags=quick
@test "a word that is left out is refused as such, and the manual lists it" {
	local line word
	for line in 'route save' 'route restore' 'route showdump' 'vrf exec' 'vrf identify' 'vrf pids' \
		'route add ::/0 as' 'route add ::/0 ttl-propagate' 'route get ::1 connected' 'route get ::1 notify' \
		netns tunnel 'address flush' 'neighbour flush' 'rule flush' -timestamp -resolve; do
		word=${line##* }
		# shellcheck disable=SC2086 # it is a list of words
		fails 1 "'$word' is a word of ip's that srv6ctl leaves out" srv6ctl $line
		sed -n '/^.SH WORDS OF IP/,/^.SH EXIT/{s/\\-/-/g;p}' "$TESTS/../man/srv6ctl.8" | grep -qwF -- "$word"
	done
}

# bats test_tags=quick
@test "a next hop that can never work is refused when typed" {
	local sid=(srv6ctl --dry-run route add e1::/64 encap seg6local action)
	fails 1 'mapped IPv4 address' "${sid[@]}" End.X nh6 ::ffff:10.0.0.1 via fe80::1
	fails 1 multicast "${sid[@]}" End.DX6 nh6 ff02::2 via fe80::1
	fails 1 "no neighbour's address" "${sid[@]}" End.DX4 nh4 224.0.0.1 via fe80::1
	fails 1 'end the path with a SID of End.DT6' "${sid[@]}" End flavors usd via fe80::1
}
