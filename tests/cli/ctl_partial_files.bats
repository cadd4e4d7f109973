# SPDX-License-Identifier: GPL-2.0-only
# Tests that applying a file with only a part of the configuration never deletes the rest.
# bats file_tags=quick

load ../helpers

# Prints a script that runs the script from stdin on a node where apply has already created objects
# of several kinds.
on_node() {
	cat "$TESTS/cli/node.bash" - <<-END
		apply 'link set eth1 up
			sysctl set net.ipv4.conf.eth1.proxy_arp=1
			address add 10.0.0.1/24 dev eth1
			address add fd00::1/64 dev eth1 nodad
			rule add priority 900 from 10.9.0.0/16 lookup 100
			nexthop add id 6 via fd00::2 dev eth1
			route add 10.1.0.0/16 via 10.0.0.25 table 100
			route add default via 10.0.0.25
			route add fd10::/32 nhid 6' >/dev/null
		before=\$(node_state)
		$(cat)
	END
}

# bats test_tags=long
@test "no prefix of an export, in any form or family, changes anything" {
	# Use the plain build, since nearly 4000 runs would take minutes under the sanitizers.
	on_node <<-'END' | PATH=$BUILD:$PATH in_namespace
		for words in export '-4 export' '-6 export' 'export node own' '-j export' '-j -6 export' '-j export node own'; do
			whole=$(srv6ctl $words 2>/dev/null) || is $? 3
			for ((size = 0; size < ${#whole}; size++)); do
				printf %s "${whole:0:size}" >part
				srv6ctl apply part 2>/dev/null && false
				is $? 1
			done
			head -c -20 <<<"$whole" >part
			fails 1 '' srv6ctl batch --force part
			fails 1 '' srv6ctl apply --partial part
			tail -n +2 <<<"$whole" >part
			fails 1 '' srv6ctl apply part
			is "$(apply "$whole" 2>/dev/null)" '0 added, 0 changed, 0 deleted'
		done
		has_state "$before"
	END
}

@test "a file that lacks its first or last line, or has no object, says so" {
	on_node <<-'END' | in_namespace
		fails 1 "stdin is cut off: it lacks its last line, 'end routes'" apply "$(srv6ctl export 2>/dev/null | head -n -1)"
		fails 1 "it lacks its first line, 'begin node format 1'" apply $'link set eth1 up\nend node'
		fails 1 "it lacks its last line, 'end node'" apply $'begin node format 1\nend routes'
		fails 1 newer apply $'begin galaxy format 2\nend galaxy'
		for text in '' '# edge router' '{"format": 1}' 'keep hmac'; do
			fails 1 "has the two lines 'begin node format 1' and 'end node'" apply "$text"
		done
		fails 1 'does not say what it covers' apply '{"format": 1, "routes": []}'
		fails 1 'add "covers": "node"' apply '{"format": 1, "rules": []}'
		has_state "$before"
		is "$(apply "$NOTHING")" '0 added, 2 changed, 7 deleted'
	END
}

@test "apply deletes only within what an export covers, and names what stays" {
	on_node <<-'END' | in_namespace
		srv6ctl -4 export >v4 2>/dev/null
		srv6ctl -6 export >v6 2>/dev/null
		has "$(srv6ctl apply v4 2>&1)" 'route fd10::/32 stays: apply owns it and it has no line, but no file covers it'
		silent srv6ctl diff v4 v6
		grep 0.0.0.0/0 v4 >extra
		silent srv6ctl diff v4 extra
		# Adding an address line to an export of routes does not make apply delete the other
		# addresses.
		is "$(apply "$(cat v4 v6; echo 'address add 10.3.0.1/24 dev eth1')")" '1 added, 0 changed, 0 deleted'
		is "$(apply "$(grep -v 10.1.0.0 v4)")" '0 added, 0 changed, 1 deleted'
		is "$(apply '{"format": 1, "covers": "ipv4-routes"}')" '0 added, 0 changed, 1 deleted'
		has_route fd10::/32
		# An object that no file covers must not be deleted as a side effect either.
		fails 2 'address fd00::1 would go with a change to it or its device, and no file covers it' apply "$(<v4)"$'\nlink set eth1 mtu 1200'
		is "$(apply $'begin routes format 1\nkeep nexthop\nend routes')" '0 added, 0 changed, 1 deleted'
		has "$(ip nexthop; ip rule)" 'id 6'
	END
}

@test "an export of an earlier release opens, but deletes nothing until it is upgraded" {
	on_node <<-'END' | in_namespace
		lines=$(srv6ctl export 2>/dev/null | grep -E '^(route|nexthop)')
		early=$'# srv6ctl configuration, format 1\n'$lines
		has "$(apply "$early" 2>&1)" 'IPv4 rule 900 stays'
		fails 1 "route fd10::/32 would be deleted, but stdin is an export with no last line" apply "$(grep -v fd10 <<<"$early")"
		fails 1 "put 'begin routes format 1' in place of its first line" differences "${early%%$'\n'*}"
		fails 1 'the word is ipv4-routes or ipv6-routes' differences "$(grep -v fd <<<"$early")"
		fails 3 'the removal of route fd10::/32 waits' apply "$(grep -v fd10 <<<"$early")" --partial
		printf '%s\nroute add default via 10.0.0.2' "$(grep -v 0.0.0.0/0 <<<"$early")" >part
		fails 1 'route 0.0.0.0/0 would be changed' srv6ctl apply part

		json='{"format": 1, "nexthops": [{"id": 6, "gateway": "fd00::2", "dev": "eth1"}], "routes": [{"dst": "10.7.0.0/16", "dev": "eth1"}]}'
		fails 1 'route fd10::/32 would be deleted, but stdin does not say what it covers' apply "$json"
		has_state "$before"

		is "$(apply $'begin routes format 1\n'"$(grep -v fd10 <<<"$early")"$'\nend routes')" '0 added, 0 changed, 1 deleted'
		is "$(apply "$json")" '1 added, 0 changed, 2 deleted'
		# Only the exact header comment marks an export, and not a comment that starts the
		# same way.
		has "$(apply $'# srv6ctl configuration, format 1 of our site\nlink set eth1 up')" '5 deleted'
	END
}

@test "an export of routes names the rules that it lacks" {
	on_node <<-'END' | in_namespace >out
		has "$(srv6ctl export 2>&1 >text)" "IPv4 rule 900 is left out: only 'export node' has rules"
		has "$(<text)" 'rule add priority 900 from 10.9.0.0/16 lookup 100'
		silent sed -n /rule/p <(srv6ctl -6 export 2>&1)
		srv6ctl -j export
	END
	holds '.covers == "routes" and (has("rules") | not) and any(.left_out[]; test("priority 900"))' out
}

# bats test_tags=long
@test "an export does not delete the keys that it cannot print" {
	cat "$TESTS/cli/node.bash" - <<-'END' | in_guest
		echo secret >key
		apply 'hmac set 7 sha256 file key' --adopt
		for words in export 'export node' '-j export node'; do
			has "$(apply "$(srv6ctl $words 2>/dev/null)" 2>&1)" 'HMAC key 7 stays'
		done
		is "$(srv6ctl hmac)" 'hmac 7 sha256'
		apply "$NOTHING"
		silent srv6ctl hmac
	END
}

@test "a directory's other files are named, and one that looks misnamed holds back deletes" {
	cat "$TESTS/cli/node.bash" - <<-'END' | in_namespace
		mkdir etc
		echo 'link set eth1 up' >etc/a.conf
		echo 'route add 10.5.0.0/16 dev eth1' >etc/b.conf
		touch etc/{a.conf~,.a.conf.swp,'#a.conf#',a.conf.bak,a.conf.dpkg-old}
		is "$(srv6ctl apply etc 2>&1)" '1 added, 1 changed, 0 deleted'
		for name in B.CONF b.conf.txt b.Json.TXT b.cfg b b.conf.new .b.conf; do
			mv etc/b.conf etc/$name
			fails 1 "route 10.5.0.0/16 would be deleted, but etc/$name is skipped" srv6ctl apply etc
			mv etc/$name etc/b.conf
		done
		mkfifo etc/c.conf
		fails 1 'etc/c.conf: it is not a regular file' timeout 60 srv6ctl apply etc
		mv etc/c.conf etc/pipe
		mv etc/b.conf etc/b.conf.off
		is "$(srv6ctl apply etc 2>&1 | cut -d: -f2 | xargs)" 'etc/b.conf.off is skipped etc/pipe is skipped 0 added, 0 changed, 1 deleted'
	END
}

@test "a skipped file holds back deletes if it reads as a configuration, whatever its name" {
	cat "$TESTS/cli/node.bash" - <<-'END' | in_namespace
		mkdir etc
		echo 'link set eth1 up' >etc/a.conf
		echo 'route add 10.5.0.0/16 dev eth1' >etc/b.conf
		srv6ctl apply etc
		srv6ctl export >text
		srv6ctl -j export >json
		jq . json >indented
		printf '\xef\xbb\xbf# Our routes\r\n\r\n  -4 r a 10.5.0.0/16 dev eth1\r\n' >typed
		rm etc/b.conf
		for file in text json indented typed; do
			cp $file etc/routes
			fails 1 'route 10.5.0.0/16 would be deleted, but etc/routes is skipped' srv6ctl apply etc
		done
		echo 'These files configure the router.' >etc/routes
		echo '{3fx9' >etc/old-key
		printf 'a\0b' >etc/binary
		mkdir etc/archive
		has "$(srv6ctl apply etc 2>&1)" '0 added, 0 changed, 1 deleted'
	END
}

# bats test_tags=long
@test "a command waits for a file's writer, and refuses a file that stays open" {
	cat "$TESTS/cli/node.bash" - <<-'END' | in_namespace
		ip link set eth1 up
		mkdir etc
		slowly() {
			exec 3>etc/a.conf
			echo 'route add 10.5.0.0/16 dev eth1' >&3
			{ sleep 0.5; echo 'route add 10.6.0.0/16 dev eth1'; } >&3 &
			exec 3>&-
		}
		slowly; is "$(srv6ctl apply etc/a.conf)" '2 added, 0 changed, 0 deleted'
		slowly; is "$(srv6ctl apply etc)" '0 added, 0 changed, 0 deleted'
		slowly; is "$(srv6ctl apply - <etc/a.conf)" '0 added, 0 changed, 0 deleted'
		exec 3>etc/a.conf
		echo 'route flush 10.6.0.0/16' >&3
		fails 1 'etc/a.conf: it is still being written' srv6ctl batch etc/a.conf
		has_route 10.6.0.0/16
	END
}

# bats test_tags=long
@test "a file that a script appends to deletes nothing, in one apply or at the start of a watch" {
	cat "$TESTS/cli/node.bash" - <<-'END' | in_namespace
		apply 'route add blackhole 10.5.0.0/16'
		echo 'route add blackhole 10.6.0.0/16' >node.conf
		until [[ -e finish ]]; do
			echo '# more' >>node.conf
			sleep 0.02
		done &
		writer=$!
		trap 'touch finish' EXIT
		fails 1 node.conf srv6ctl apply node.conf
		watch node.conf
		echo 'route add blackhole 10.5.0.0/16' >>node.conf
		echo 'route add blackhole 10.7.0.0/16' >>node.conf
		touch finish
		wait $writer
		soon has_route 10.7.0.0/16
		silent sed -n '/route delete/p' log
	END
}

# bats test_tags=long
@test "a reload waits until the files are written, and repairs from the old ones meanwhile" {
	cat "$TESTS/cli/node.bash" - <<-'END' | in_namespace
		route() { echo "route add 10.$1.0.0/16 dev eth1"; }
		ip link set eth1 up
		{ route 5; route 6; } >node.conf
		watch node.conf

		exec 3>node.conf
		route 5 >&3
		kill -HUP $watcher
		soon logged 'node.conf is still being written'
		ip route del 10.6.0.0/16
		soon has_route 10.6.0.0/16
		{ route 6; route 7; } >&3
		exec 3>&-
		soon has_route 10.7.0.0/16

		# Imitate a program that writes the file slowly, and reopens it for each line.
		route 5 >node.conf
		kill -HUP $watcher
		for third in 6 7 8; do
			sleep 0.2
			route $third >>node.conf
		done
		soon has_route 10.8.0.0/16
		silent sed -n '/route delete/p' log
	END
}

# bats test_tags=long
@test "a key file is the one beside the line's file, and a watch reads it only on a reload" {
	cat "$TESTS/cli/node.bash" - <<-'END' | in_guest
		secret() { srv6ctl hmac show --secrets | cut -d' ' -f5; }
		mkdir -p etc/keys
		echo beside >etc/keys/7
		cp -r etc/keys .
		echo elsewhere >keys/7
		printf '%s\n' 'hmac set 7 sha256 file keys/7' 'route add blackhole 10.5.0.0/16' >etc/a.conf
		apply "$(<etc/a.conf)"
		is "$(secret)" elsewhere
		head -1 etc/a.conf >etc/lines
		srv6ctl batch etc/lines
		is "$(secret)" beside
		rm etc/lines
		silent with_stderr srv6ctl diff etc

		watch etc
		printf hal >etc/keys/7
		srv6ctl hmac del 7
		ip route del 10.5.0.0/16
		soon has_route 10.5.0.0/16
		is "$(secret)" beside
		echo f >>etc/keys/7
		kill -HUP $watcher
		soon eval '[[ $(secret) == half ]]'
	END
}
