# SPDX-License-Identifier: GPL-2.0-only
# Tests that srv6bench recognises the text layout of a routing table and holds every line to it, or
# else refuses the table. The routers' listings are real output of Debian 12's FRR 8.4.4 and BIRD
# 2.0.12, from a session between the two.
# shellcheck disable=SC2154 # run sets stderr
# bats file_tags=quick

load ../helpers

# gives PREFIX...: checks that the table on stdin yields exactly these prefixes, with both Unix and
# DOS line endings.
gives() {
	cat >table
	sed 's/$/\r/' table >table.dos
	for file in table table.dos; do
		run -0 --separate-stderr srv6bench table $file --list
		[[ $(xargs <<<"$output") == "$*" ]] || { echo "$file gives: $output" && return 1; }
	done
}

# refused LINE TEXT: checks that the table on stdin is refused at that line number, with TEXT.
refused() {
	cat >table
	fails 1 "line $1: " srv6bench table table
	[[ $stderr == *"$2"* ]] || { echo "$stderr" && return 1; }
}

BOTH=(0.0.0.0/0 10.0.0.0/8 198.51.100.128/25 203.0.113.7/32 ::/0 2001:db8:1234:5678::/64 fd00::/8)

@test "FRR's BGP tables: codes glued to a network, further paths, and wrapped lines" {
	gives "${BOTH[@]}" <<'END'
For address family: IPv4 Unicast
BGP table version is 4, local router ID is 192.0.2.1, vrf id 0
Default local pref 100, local AS 65000
Status codes:  s suppressed, d damped, h history, * valid, > best, = multipath,
               i internal, r RIB-failure, S Stale, R Removed
Nexthop codes: @NNN nexthop's vrf id, < announce-nh-self
Origin codes:  i - IGP, e - EGP, ? - incomplete
RPKI validation codes: V valid, I invalid, N Not found

   Network          Next Hop            Metric LocPrf Weight Path
*>i0.0.0.0/0        192.0.2.2                     100      0 i
* i10.0.0.0/8       192.0.2.2                     100      0 i
*>                  0.0.0.0                  0         32768 i
*>i198.51.100.128/25
                    192.0.2.2                     100      0 i
*>i203.0.113.7/32   192.0.2.2                     100      0 i

Displayed  4 routes and 5 total paths

For address family: IPv6 Unicast
BGP table version is 3, local router ID is 192.0.2.1, vrf id 0
Default local pref 100, local AS 65000
Status codes:  s suppressed, d damped, h history, * valid, > best, = multipath,
               i internal, r RIB-failure, S Stale, R Removed
Nexthop codes: @NNN nexthop's vrf id, < announce-nh-self
Origin codes:  i - IGP, e - EGP, ? - incomplete
RPKI validation codes: V valid, I invalid, N Not found

   Network          Next Hop            Metric LocPrf Weight Path
*>i::/0             2001:db8::2                   100      0 i
* i2001:db8:1234:5678::/64
                    2001:db8::2                   100      0 i
*>                  ::                       0         32768 i
*>ifd00::/8         2001:db8::2                   100      0 i

Displayed  3 routes and 4 total paths
END
	grep '^[* ]' table | grep -v 'Network\|internal' >rows
	gives "${BOTH[@]}" <rows
}

@test "FRR's and BIRD's routing tables" {
	gives 0.0.0.0/0 192.0.2.0/24 198.51.100.128/25 203.0.113.7/32 <<'END'
Codes: K - kernel route, C - connected, S - static, R - RIP,
       O - OSPF, I - IS-IS, B - BGP, E - EIGRP, N - NHRP,
       T - Table, v - VNC, V - VNC-Direct, A - Babel, F - PBR,
       f - OpenFabric,
       > - selected route, * - FIB route, q - queued, r - rejected, b - backup
       t - trapped, o - offload failure

B>* 0.0.0.0/0 [200/0] via 192.0.2.2, e0, weight 1, 00:00:10
C>* 192.0.2.0/24 is directly connected, e0, 00:00:13
B>* 198.51.100.128/25 [200/0] via 192.0.2.2, e0, weight 1, 00:00:10
B>* 203.0.113.7/32 [200/0] via 192.0.2.2, e0, weight 1, 00:00:10
END
	gives "${BOTH[@]}" <<'END'
BIRD 2.0.12 ready.
Table master4:
0.0.0.0/0            blackhole [s4 06:31:19.302] * (200)
10.0.0.0/8           unreachable [s4 06:31:19.302] * (200)
                     blackhole [p 06:31:22.439 from 192.0.2.1] (100/?) [i]
198.51.100.128/25    unicast [s4 06:31:19.302] * (200)
	via 192.0.2.9 on e1 weight 1
	via 192.0.2.10 on e1 weight 1
203.0.113.7/32       unicast [s4 06:31:19.302] * (200)
	via 192.0.2.9 on e1

Table master6:
::/0                 blackhole [s6 06:31:19.302] * (200)
2001:db8:1234:5678::/64 unicast [s6 06:31:19.302] * (200)
	via 2001:db8::9 on e1
                     blackhole [p 06:31:22.439 from 192.0.2.1] (100/?) [i]
fd00::/8             unreachable [s6 06:31:19.302] * (200)
END
}

@test "a BGP table may leave out the length of a class, and no other" {
	local heading='   Network          Next Hop'
	printf '%s\n' "$heading" '*> 0.0.0.0          192.0.2.1' '*>i3.0.0.0          192.0.2.1' \
		'd> 172.16.0.0       192.0.2.1' '*> 192.168.1.0      192.0.2.1' >rows
	gives 0.0.0.0/0 3.0.0.0/8 172.16.0.0/16 192.168.1.0/24 <rows
	printf '%s\n' "$heading" '*> 10.1.2.0         192.0.2.1' | refused 2 'has no length'
}

# bats test_tags=long
@test "what ip -j route prints is a table, on one line or many, and one after another" {
	in_guest >routes <<-'END'
		dummies d0
		ip -batch - <<<'addr add 10.0.0.1/24 dev d0
			route add default via 10.0.0.2
			route add 10.5.5.5 dev d0
			route add blackhole 10.6.0.0/16
			route add 2001:db8::/32 from fd00::/8 dev d0
			route del fe80::/64 dev d0'
		ip -6 route add default dev d0
		ip -j -4 route show table all
		ip -j -p -6 route
	END
	gives 0.0.0.0/0 10.0.0.0/24 10.5.5.5/32 10.6.0.0/16 ::/0 2001:db8::/32 <routes
	head -c -20 routes >cut.json
	fails 1 'bad JSON' srv6bench table cut.json
}

@test "other JSON has its routes as keys, as texts of an array, or one to an object" {
	gives 10.0.0.0/8 ::/0 <<<'{"routerId": "192.0.2.1", "routes": {"10.0.0.0/8": [{"prefix": "10.0.0.0"}], "::/0": []}}'
	gives 10.0.0.0/8 192.0.2.1/32 <<<$'\xef\xbb\xbf["10.0.0.0/8", "192.0.2.1"]'
	gives 10.0.0.0/8 10.1.0.0/16 <<<'{"prefixes": [{"net": "10.0.0.0/8", "via": "192.0.2.1"}, {"net": "10.1.0.0/16"}]}'
	echo '[{"a": "10.0.0.0/8"}, {"a": "10.1.0.0/16", "b": "10.2.0.0/16"}]' >two.json
	fails 1 'route 2: ' srv6bench table two.json
}

@test "JSON after a prompt or a comment is refused, and not read as a list" {
	printf '%s\n' '$ ip -j route' '[{"dst":"default"},{"dst":"10.0.0.0/24"}]' >pasted
	fails 1 'line 2: JSON starts here' srv6bench table pasted --list
}

@test "a heading says which column has the length" {
	gives 1.0.0.0/24 8.8.8.0/24 <<<$'network,asn,length\n1.0.0.0,13,24\n8.8.8.0,3,24'
	gives 8.8.8.0/24 <<<$'AS;Prefix Length;Network\n3;24;8.8.8.0'
	gives 0.0.0.0/0 10.0.0.0/8 <<-'END'
		Kernel IP routing table
		Destination     Gateway         Genmask         Flags Metric Ref    Use Iface
		0.0.0.0         10.0.0.1        0.0.0.0         UG    0      0        0 eth0
		10.0.0.0        0.0.0.0         255.0.0.0       U     0      0        0 eth0
	END
	gives 10.0.0.0/8 <<<$'Prefixes by length\n10.0.0.0 8'
	refused 2 'has no length' <<<$'address,asn\n8.8.8.0,24'
	refused 2 'column of the earlier lengths' <<<$'8.8.8.0,24,3\n1.0.0.0,,13'
	refused 2 "'3' or '24' could be the length" <<<$'1.0.0.0,13,24\n8.8.8.0,3,24'
}

@test "a cell may have a #, a comma or a host, but not a spreadsheet's error" {
	gives 1.0.0.0/24 2.0.0.0/24 3.0.0.0/24 4.0.0.0/24 5.0.0.1/32 <<-'END'
		name,prefix
		Customer #1,1.0.0.0/24
		"#2, Ltd",2.0.0.0/24
		Three, Inc,3.0.0.0/24
		# Gone,9.0.0.0/24
		Four,4.0.0.0/24 # was 9.0.0.0/24, once
		Five,5.0.0.1
	END
	refused 1 "'#N/A'" <<<$'1.0.0.0\t#N/A\t13335'
	refused 2 "'#REF!'" <<<$'1.0.0.0/24,A\n#REF!,B'
	refused 2 "'#N/A'" <<<$'A,1.0.0.0/24\nB,#N/A'
}

@test "a line that leaves the layout is refused, with the way to a plain list" {
	refused 2 'classful layout' <<<$'S*    0.0.0.0/0 [1/0] via 192.168.1.1\n      10.0.0.0/8 is variably subnetted, 2 subnets, 2 masks'
	[[ $stderr == *'make a plain list'* ]]
	refused 2 'has no length' <<<$'C 10.1.1.0/24 is connected\nB 172.16.1.0 via 192.168.1.1'
	refused 2 'where line 1 has its route' <<<$'Routes within 10.0.0.0/8\n10.1.0.0/16'
	refused 2 'where line 1 has its route' <<<$'A,1.0.0.0/24,note\nB,,2.0.0.0/24'
	refused 2 'where line 1 has its route' <<<$'10.0.0.0/8\n    recursive next hop: 192.0.2.1/32'
	refused 2 'a route or a next hop' <<<$'2001:db8:1234::/48\n                    2001:db8::1   0 65000'
	refused 2 'layout is unknown' <<<$'net 10.0.0.0/8\nnet=10.1.0.0/16'
}

@test "listings and configurations with one prefix a line are still read" {
	gives 10.0.0.0/8 10.1.0.0/16 <<<$'ip prefix-list A seq 5 permit 10.0.0.0/8\nip prefix-list A permit 10.1.0.0/16'
	gives 10.0.0.0/8 10.1.0.0/16 <<<$'route: 10.0.0.0/8\norigin: AS1\n\nroute: 10.1.0.0/16\norigin: AS2'
	gives 10.0.0.0/8 10.1.0.0/16 <<<$'; a list\n10.0.0.0/8 ; first\n   10.1.0.0/16'
	gives 10.0.0.0/8 10.1.0.0/16 <<-'END'
		10.0.0.0/8         *[BGP/170] 1w2d 03:04:05, localpref 100
		                      AS path: 65000 I, validation-state: unverified
		                    > to 192.0.2.1 via ge-0/0/0.0
		10.1.0.0/16        *[Static/5] 00:00:10
	END
}

@test "a line that may hold a route is never skipped" {
	local route='C   10.1.0.0/16 is directly connected' line
	for line in 'S   10.2.0.0 255.255.0.0 [1/0] via 10.1.0.1' 'O E2 10.2.0.0 [110/2] via 10.1.0.1' \
		'        B 10.2.0.0 [20/0] via 10.1.0.1' 'B>*10.2.0.0/16 via 10.1.0.1' \
		'S   010.002.000.000 via e0' 'S*  default via 10.1.0.1' 'S   10/8 via 10.1.0.1' \
		'S   office via 10.1.0.1' 'S   [2001:db8::]/32 e0' '* # 10.2.0.0/16 via 10.1.0.1'; do
		refused 2 'make a plain list' <<<"$route"$'\n'"$line"
		refused 1 'make a plain list' <<<"$line"$'\n'"$route"
	done
	refused 2 'second prefix' <<<$'10.0.0.0/8\n10.1.0.0/16 (10.2.0.0/16)'
	refused 2 'a route or a next hop' <<<$'10.1.0.0/16   Remote  ISIS\n    192.0.2.1'
	refused 2 "'/64'" <<<$'2001:db8:1234:5678::\n/64 dev e0'
	gives 10.1.0.0/16 10.2.0.0/16 <<<$'static 10.1.0.0/16 via 10.0.0.1\nlocal 10.2.0.0/16 via 10.0.0.1'
}

# bats test_tags=long
@test "a listing that was wrapped at any width gives its own routes, or is refused" {
	local width mode
	cat >routes <<-'END'
		default via 192.168.100.254 dev eth0 proto dhcp src 192.168.100.17 metric 100
		192.168.100.0/24 dev eth0 proto kernel scope link src 192.168.100.17 metric 100
		192.168.200.9 via inet6 fe80::1234 dev eth0
		fc00:a::/32 encap seg6local action End.X nh6 fc00:b::2 dev eth0 metric 1024 pref medium
	END
	srv6bench table routes --list >whole
	for width in {17..24} {28..31} {44..47} {51..57}; do
		for mode in -b -s; do
			fold $mode -w "$width" routes >wrapped
			run --separate-stderr srv6bench table wrapped --list
			[[ $status == 1 || $status == 0 && $output == "$(<whole)" ]] || { cat wrapped && return 1; }
		done
	done
	refused 2 'the rest of the line before' <<<$'10.0.0.0/24 dev e0 src\n10.0.0.1'
	gives 10.0.0.0/24 10.5.5.5/32 <<<$'10.0.0.0/24 via e0\n10.5.5.5 via e0'
}

@test "a destination that is a number or a name is not skipped" {
	refused 2 "'127' may be a route" <<<$'10.0.0.0/24   link#2   U   em0\n127           link#1   U   lo0'
	gives 10.0.0.0/24 <<<$'10.0.0.0/24   link#2   U   em0\n1 route'
	refused 1 "may be a route's status" <<<$'#s   Default Route   10.0.0.1   1\n d   10.0.0.0/24     10.0.0.2   1'
}

@test "a BGP table loses no route to an unknown code, a netmask or a pager" {
	local start=$'   Network          Next Hop\n*> 10.1.0.0/16      192.0.2.1\n'
	gives 10.1.0.0/16 10.2.0.0/16 2001:db8::/32 <<<"$start"$'*>l10.2.0.0/16      0.0.0.0\n*>e2001:db8::/32    ::1'
	gives 10.1.0.0/16 11.0.0.0/8 <<<"$start                    *> 11.0.0.0      192.0.2.1"
	refused 3 'status code or a part of the address' <<<"$start*>e64:ff9b::/96     ::1"
	refused 3 "'11.0.0.0'" <<<"$start*> 11.0.0.0 255.255.255.0 192.0.2.1"
	refused 3 "'11.0.0.0'" <<<"$start --More--  *> 11.0.0.0      192.0.2.1"
	refused 3 "'11/8'" <<<"$start*> 11/8             self"
	refused 3 'second prefix' <<<"$start*> 10.2.0.0/16      192.0.2.1 i*> 10.3.0.0/16      192.0.2.1"
}

@test "a # is a comment in a list, and may be a status in a router's listing" {
	gives 10.1.0.0/16 <<<$'# 10.9.0.0/16 is gone\n10.1.0.0/16 # was 10.8.0.0/16'
	[[ $stderr == *'left out 1 comment with a prefix, the first at line 1'* ]]
	gives 10.1.0.0/16 <<<$'# saved from 192.0.2.9\nB>* 10.1.0.0/16 [20/0] via 192.0.2.1'
	refused 1 "may be a route's status" <<<$' #   10.2.0.0/16  192.0.2.1\n * > 10.1.0.0/16  192.0.2.1'
	refused 2 "may be a route's status" <<<$'  10.1.0.0/16  Self\n# 10.2.0.0/16  Self'
	refused 2 "may be a route's status" <<<$'*> 10.1.0.0/16      192.0.2.1\n*#i10.2.0.0/16      192.0.2.1'
	fails 1 "every prefix follows a '#'" srv6bench table - <<<'#s 10.1.0.0/16 192.0.2.1'
}

@test "prompts, titles and continuations may have addresses" {
	gives 10.1.0.0/16 fc00::/48 <<-'END'
		r1# show ip route 10.0.0.0/8 longer-prefixes
		Gateway of last resort is 192.0.2.1 to network 0.0.0.0
		B>  10.1.0.0/16 [20/0] via 192.0.2.2 (recursive), weight 1
		  *                      via 192.0.2.3, e0, weight 1
		B>* fc00::/48 [20/0] via fe80::1, e0, seg6 fc00:2::, weight 1
		  *                  is directly connected, e0, seg6 fc00:3::, weight 1
	END
	gives 10.1.0.0/16 <<-'END'
		   Network          Next Hop
		Route Distinguisher: 192.0.2.1:10
		*> 10.1.0.0/16      0.0.0.0@5<
		    UN=0.0.0.0 EC{65000:10} label=16 sid=fc00:1::
	END
	gives 10.1.0.0/16 <<<$'unicast 10.1.0.0/16\n        nexthop via 192.0.2.1 dev e0'
}

@test "any netmask may follow an address" {
	gives 0.0.0.0/0 128.0.0.0/1 224.0.0.0/4 <<<$'0.0.0.0 0.0.0.0 via 192.0.2.1\n128.0.0.0 128.0.0.0\n224.0.0.0 240.0.0.0'
	refused 1 'no length or netmask' <<<'10.0.0.0 0.0.0.0 dev e0'
	refused 1 'second prefix' <<<'S 10.0.0.0 255.0.0.0 via 192.0.2.1/32'
}

@test "JSON loses no route that is nested or has no length" {
	fails 1 'second prefix' srv6bench table - <<<'{"net": "10.0.0.0/8", "more": [{"net": "10.1.0.0/16"}]}'
	fails 1 "'10.1.0.0' has no length" srv6bench table - <<<'[{"net": "10.0.0.0/8"}, {"net": "10.1.0.0", "len": 16}]'
	fails 1 "'default' has no length" srv6bench table - <<<'{"10.0.0.0/8": {}, "default": {}}'
}
