# SPDX-License-Identifier: GPL-2.0-only
# Tests of reading routing tables in the various formats in which users have them.
# shellcheck disable=SC2154 # run sets stderr
# bats file_tags=quick

load ../helpers

CLEAN=$'0.0.0.0/0\n10.0.0.0/8\n192.0.2.1/32\n::/0\n2001:db8::/32'

# Checks that the table on stdin yields exactly the prefixes in $CLEAN.
is_clean() {
	run -0 --separate-stderr srv6bench table - --list
	[[ $output == "$CLEAN" ]]
}

bytes() {
	printf '%b' "$(tr -d ' ' <<<"$*" | sed 's/../\\x&/g')"
}

# record TYPE SUBTYPE HEX...: prints a binary MRT record with that body.
record() {
	local body="${*:3}"
	body=${body// /}
	bytes "$(printf '60000000 %04x %04x %08x' "$1" "$2" $((${#body} / 2)))" "$body"
}

# Prints the prefixes of $CLEAN as an MRT dump, with a multicast route that must be ignored.
mrt_dump() {
	local path='000d 40010100 400206020100 00fde8' entry addpath
	entry="0001 0000 60000000 $path" addpath="0001 0000 60000000 00000007 $path"
	record 13 1 0a000001 0000 0001 02 0a000002 0a000002 0000fde8
	record 13 2 00000000 00 "$entry"
	record 13 2 00000001 08 0a "$entry"
	record 13 8 00000002 20 c0000201 "$addpath"
	record 13 3 00000003 08 0b "$entry"
	record 13 4 00000004 00 "$entry"
	record 13 10 00000005 20 20010db8 "$addpath"
}

@test "an untidy list gives the same table as a clean one" {
	printf '\xef\xbb\xbf# mine\r\n\r\n  2001:DB8::1/32 # host bits\r\n::/0\r\n10.0.0.0/8\r\n192.0.2.1\r\n0.0.0.0/0\r\n10.0.0.0/8' >list
	is_clean <list
	[[ $stderr == *'host bits in 1, the first at line 3'*'1 duplicate'* ]]
	tr '\n' '\r' <<<"$CLEAN" >list
	is_clean <list
}

@test "CSV may have a title, quotes, semicolons, and the prefix in any column" {
	is_clean <<-'END'
		Default routes and others, 2026/12/25
		"ASN";"Prefix";"Note"
		AS1;"0.0.0.0/0";"a; b"
		cache;10.0.0.0/8;
		;;
		AS3;192.0.2.1/32;https://example.org/1
		AS4,::/0,8
		AS5,2001:db8::/32,48
	END
	[[ $stderr == *'skipped 2 lines'*'line 1'* ]]
}

@test "an address and a length or a netmask may be two columns, as in pfx2as" {
	printf '0.0.0.0\t0\t1\n10.0.0.0 255.0.0.0\n192.0.2.1,32\n::\t0\t1_2\n2001:db8::\t32\t3,4\n' >list
	is_clean <list
}

# bats test_tags=long
@test "what ip route prints is a table" {
	in_guest >routes <<-'END'
		dummies d0 d1
		ip -batch - <<<'addr add 172.16.0.2/24 dev d0 noprefixroute
			route add 0.0.0.0/0 via inet6 fe80::1 dev d0
			route add blackhole 10.0.0.0/8
			route add 192.0.2.1 encap seg6 mode encap segs f1:: dev d0
			route add 2001:db8::/32 from fd00::/8 dev d0
			route del fe80::/64 dev d0
			route del fe80::/64 dev d1'
		ip -6 route add default nexthop via fe80::1 dev d0 nexthop via fe80::2 dev d1
		ip route show table all
	END
	is_clean <routes
	[[ $stderr == *skipped* ]]
}

@test "an MRT dump gives what bgpdump reads in it" {
	mrt_dump >dump
	is_clean <dump
	[[ $stderr == *'skipped 1 record'*'record 5'* ]]
	bgpdump -m dump >lines 2>/dev/null
	is_clean <lines

	record 12 1 0000 0000 0a000000 08 01 60000000 0a000002 fde8 0000 >old
	[[ $(srv6bench table old --list) == 10.0.0.0/8 ]]
}

# bats test_tags=long
@test "real tables give their known counts, and real dumps agree with bgpdump" {
	needs_tables
	local name
	for name in v4-2026.txt:1042325 v6-2026.txt:246175 v4-2017.pfx2as:694682 v6-2017.pfx2as:48015; do
		run -0 --separate-stderr srv6bench table "$SRV6_TABLES/${name%:*}.gz" --json
		holds ".ipv4 + .ipv6 == ${name#*:} and ([.lengths[][]] | add) == ${name#*:}"
	done
	for name in "$SRV6_TABLES"/v[46]-sample.mrt.gz; do
		srv6bench table "$name" --list >listed
		[[ -s listed ]]
		diff <(sort listed) <(bgpdump -m "$name" 2>/dev/null | cut -d'|' -f6 | sort -u)
	done
	fails 1 truncated srv6bench table "$SRV6_TABLES/v6-truncated.mrt.bz2"
}

@test "each compression is read, and refused wherever it is cut" {
	for tool in gzip bzip2 xz zstd; do
		$tool <<<"$CLEAN" >packed
		is_clean <packed
		size=$(stat -c %s packed)
		for keep in $((size / 2)) $((size - 9)) $((size - 1)); do
			head -c $keep packed >part
			fails 1 part: srv6bench table part
		done
	done
}

@test "a wrong checksum, or a cut in a later stream, is an error" {
	gzip <<<"$CLEAN" >packed
	{ head -c -8 packed && bytes 00000000 && tail -c 4 packed; } >part
	fails 1 damaged srv6bench table part
	for tool in gzip bzip2 xz zstd; do
		{ $tool <<<"$CLEAN" && $tool <<<10.1.0.0/16 | head -c 5; } >part
		fails 1 truncated srv6bench table part
	done
}

@test "a cut or damaged MRT dump is an error, never a smaller table" {
	mrt_dump >dump
	head -c -1 dump >part
	fails 1 'record 7: the MRT dump is truncated' srv6bench table part
	{ cat dump && bytes 6000; } >part
	fails 1 truncated srv6bench table part
	{ cat dump && record 13 2 00000000 21 0a00000000 0001; } >bad
	fails 1 damaged srv6bench table bad
	record 16 4 00 >updates
	fails 1 'BGP updates' srv6bench table updates
}

@test "a line that could be misread is an error" {
	refuses() {
		printf '10.0.0.0/8\n%b\n' "$2" >list
		fails 1 'line 2: ' srv6bench table list
		[[ $stderr == *"$1"* ]]
	}
	refuses "'10.0.0/8'" 10.0.0/8
	refuses "'10.0.0.x/24'" 10.0.0.x/24
	refuses 'second prefix' '10.1.0.0/16, 10.2.0.0/16'
	refuses 'no length or netmask' '10.1.0.0,10.1.0.255'
	refuses 'no length or netmask' '10.1.0.0,AS1,16'
	refuses 'no length or netmask' '10.1.0.0,16.0'
	refuses 'prefix length' '10.1.0.0 64500'
	refuses NUL '1\0'
	refuses 'longer than' "$(printf %070000d 0)"
	echo '<html>Not found</html>' >page
	fails 1 'no prefix' srv6bench table page
}
