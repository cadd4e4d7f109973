# SPDX-License-Identifier: GPL-2.0-only
# Tests that srv6ctl batch carries out either all the lines of a file or none of them.
# shellcheck disable=SC2154 # bats' run sets stderr

load ../helpers

# bats test_tags=quick
@test "every bad line is named by its number" {
	printf '%s\n' 'route add fd01::/16 dev lo' 'route add fd02::/129 dev lo' '' '# comment' "route add fd03::/16 \\" \
		'  dev nosuch0' 'link add d0 type bond' 'route show' 'route add "x' >'a file'
	fails 1 '5 errors; nothing was changed' srv6ctl --dry-run batch 'a file'
	[[ $stderr == *'a file, line 2: '*129*'line 5: '*nosuch0*'line 7: '*"ip's"*'line 8: '*'line 9: '*quote* ]]
	fails 1 'not text' srv6ctl batch /dev/zero
	fails 1 'a line takes at most' srv6ctl batch <(tr '\0' x </dev/zero)
	fails 1 'cannot read' srv6ctl batch .
	fails 1 'cannot open' srv6ctl batch absent
}

# bats test_tags=quick
@test "a file as people save it reads like a clean one" {
	printf 'route add fd0a::/16 segs f1::,f2:: via fe80::a\nnexthop add id 1 blackhole\n' >clean
	printf '\xef\xbb\xbf# mine\r\n\r\n\troute  add\tFD0A::/16 \\\r\n segs F1::,F2:: via FE80::A # why \\\r\nnexthop add id 1 "blackhole"' >saved
	run -0 srv6ctl --dry-run batch clean
	((${#lines[@]} == 2))
	[[ $(srv6ctl --dry-run batch saved) == "$output" && $(tr '\n' '\r' <clean | srv6ctl --dry-run batch) == "$output" ]]
	fails 1 UTF-8 srv6ctl batch <(iconv -t UTF-16 clean)
}

@test "a batch that fails at any position leaves the earlier state" {
	in_guest <<-'END'
		dummies d0 d1
		ip -batch - <<<'link add v5 link d0 up mtu 1400 type vlan id 5
			link add v6 link v5 up type vlan id 6
			link add red up type vrf table 9
			link set d1 master red
			addr add 10.5.0.1/24 dev v5
			addr add fd05::1/64 dev v5 nodad
			addr add fd09::1/64 dev d1 nodad
			neigh add 10.5.0.2 lladdr 02:00:00:00:00:01 dev v5
			sr tunsrc set fd00::1
			nexthop add id 1 via 10.5.0.2 dev v5
			nexthop add id 2 encap seg6 mode encap segs f1:: dev d0
			nexthop add id 3 group 1/2
			route add 10.1.0.0/16 nhid 3
			route add 10.2.0.0/16 dev d0 proto bgp congctl reno
			route append 10.2.0.0/16 dev v6
			route add 10.3.0.0/16 encap ip id 5 dst 10.9.9.9 dev d0
			route add fd01::/16 nexthop via fe80::1 dev d0 nexthop encap seg6 mode encap segs f2:: via fe80::1 dev v5
			route add fd02::/16 encap seg6local action End dev d0 proto static
			route add fd03::/16 via fd09::2 vrf red
			route add fd04::/16 dev d0 table 7'
		echo old | srv6ctl hmac set 1 sha1
		echo new >/run/key.$$
		mapfile -t lines <<<"route add fd10::/16 segs f1:: dev d0
			route replace 10.2.0.0/16 segs f3:: dev d0
			route del 10.3.0.0/16
			route replace fd01::/16 dev d0
			route del fd02::/16 encap seg6local action End
			route flush table 7
			tunsrc set fd00::2
			hmac set 1 sha256 file /run/key.$$
			vlan add v7 link d0 id 7 up
			nexthop add id 4 dev v7
			nexthop replace id 3 group 4
			nexthop del id 2
			vlan set v5 reorder_hdr off down
			vlan del v5
			vrf del red"
		before=$(kernel_state)
		for ((at = 0; at <= ${#lines[@]}; at++)); do
			printf '%s\n' "${lines[@]:0:at}" 'route add 10.99.0.0/16 via 10.99.99.99' "${lines[@]:at}" |
				fails 2 "line $((at + 1)): the kernel says" srv6ctl batch
			is "$(kernel_state)" "$before"
		done
		printf '%s\n' "${lines[@]}" | srv6ctl batch
		is "$(ip route | cut -d' ' -f1 | xargs)" '10.1.0.0/16 10.2.0.0/16'
	END
}

@test "adds that share a send with a refused one are taken back, and --force keeps them" {
	in_guest <<-'END'
		dummies d0
		ip -6 route add fd00:200::/32 dev d0
		ip -6 route add fd00:1::/32 dev d0 metric 5
		before=$(kernel_state)
		lines=$(printf 'route add fd00:%d::/32 segs f1:: dev d0\n' {1..300})
		fails 2 'line 200: the kernel says: File exists' srv6ctl batch <<<"$lines"
		is "$(kernel_state)" "$before"
		fails 2 '1 of 300 changes failed' srv6ctl -force -batch - <<<"$lines"
		is "$(ip -6 route | grep -c seg6)" 299
		fails 2 'line 200: no such route' srv6ctl batch <<<"${lines//add/del}"
		is "$(ip -6 route | grep -c seg6)" 299
	END
}

@test "a signal undoes a batch, and after kill -9 apply converges" {
	in_guest <<-'END'
		dummies d0
		seq -f 'route add fd00:%g::/32 segs f1:: dev d0' 9999 >/run/many.$$
		before=$(kernel_state)
		# signalled SIGNAL COMMAND...: runs the command, and sends it the signal once it has
		# added a route.
		signalled() {
			local empty now
			read -ra empty </proc/net/rt6_stats
			"${@:2}" &
			until read -ra now </proc/net/rt6_stats && [[ ${now[3]} != "${empty[3]}" ]]; do :; done
			kill "-$1" $!
			wait $!
		}
		for signal in INT TERM; do
			fails 2 'interrupted; the earlier state is restored' signalled $signal srv6ctl batch /run/many.$$
			is "$(kernel_state)" "$before"
		done
		fails 137 '' signalled KILL srv6ctl apply /run/many.$$
		fails 3 'route add fd00:9999::' srv6ctl diff /run/many.$$
		srv6ctl apply /run/many.$$
		is "$(ip -6 route | grep -c seg6)" 9999
	END
}

@test "the state that these tests compare shows each thing that an undo could get wrong" {
	in_guest <<-'END'
		dummies d0
		ip -batch - <<<'route add fd01::/16 nexthop via fe80::1 dev d0 nexthop via fe80::2 dev d0 weight 1
			route add fd02::/16 via fe80::2 dev d0
			route add fe80:1::/32 dev d0
			nexthop add id 1 via fe80::2 dev d0'
		for change in 'route replace fd01::/16 nexthop via fe80::1 dev d0 nexthop via fe80::2 dev d0 weight 9' \
			'route replace fd02::/16 via fe80::3 dev d0' 'route del fe80:1::/32' \
			'nexthop replace id 1 via fe80::3 dev d0' 'neigh add fe80::2 lladdr 02:00:00:00:00:01 dev d0'; do
			before=$(kernel_state)
			ip $change
			[[ $(kernel_state) != "$before" ]] || { echo "not seen: $change" && false; }
		done
	END
}

@test "an undo brings back weights, a nexthop's protocol, the order of siblings, and a missing key" {
	in_guest <<-'END'
		dummies d0 d1
		ip -batch - <<<'route add fd01::/16 nexthop via fe80::1 dev d0 nexthop via fe80::2 dev d0 weight 1
			nexthop add id 1 dev d0 proto static
			route add 10.1.0.0/16 dev d0
			route append 10.1.0.0/16 dev d1
			route add 10.2.0.0/16 dev d0 proto static'
		echo secret >/run/key.$$
		before=$(kernel_state)
		fails 2 'the earlier state is restored' srv6ctl batch <<<"
			route replace fd01::/16 nexthop via fe80::1 dev d0 nexthop via fe80::2 dev d0 weight 9
			nexthop replace id 1 dev d0 proto bgp
			nexthop replace id 2 dev d0
			route del 10.1.0.0/16 dev d0
			route replace 10.2.0.0/16 dev d0 proto bgp
			hmac set 5 sha1 file /run/key.$$
			route add 10.99.0.0/16 via 10.99.99.99"
		is "$(kernel_state)" "$before"
	END
}
