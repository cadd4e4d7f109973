# SPDX-License-Identifier: GPL-2.0-only
# srv6ctl speeds up a long batch by reusing the parse of similar lines and by reordering routes.
# These tests compare the result with that of `ip -batch`, which does neither.

load ../helpers

# random_batch SEED FAULTS: prints 30,000 lines whose order matters, including FAULTS lines that the
# kernel refuses. Gateways are reachable only through routes on earlier lines, and now and then a
# longer prefix moves a gateway to another device.
random_batch() {
	awk -v seed="$1" -v faults="$2" '
		function pick(n) { return int(rand() * n) }
		function gateway() { return "10.9." pick(4) "." 1 + pick(3) }
		function new_prefix(   prefix, len) {
			do {
				len = 16 + 4 * pick(3)
				prefix = 20 + pick(100) "." pick(256) "." (len == 16 ? 0 : len == 20 ? 16 * pick(16) : pick(256)) ".0/" len
			} while (prefix in known)
			known[prefix]
			return prefixes[count++] = prefix
		}
		BEGIN {
			srand(seed)
			for (i = 0; i < faults; i++)
				faulty[100 + pick(29000)]
			for (i = 0; i < 4; i++)
				mover[7000 * i + 1000 + pick(2000)] = i
			print "route add 10.9.0.0/16 dev d0"
			for (line = 2; line <= 30000; line++) {
				if (line in mover)
					print "route add 10.9." mover[line] ".0/24 dev d1"
				else if (line in faulty)
					print "route add " (pick(2) ? prefixes[pick(count)] " via " gateway() : new_prefix() " via 10.8.0.1")
				else if (count && !pick(10))
					print "route " (pick(2) ? "append " : "prepend ") prefixes[pick(count)] " via " gateway() " mtu " 1000 + line
				else if (!pick(10))
					print "route add " new_prefix() " nexthop via 10.9.1.7 nexthop via " gateway()
				else
					print "route add " new_prefix() " via " gateway()
			}
		}'
}

# outcome TOOL...: runs the tool on the file `lines` in a new namespace. Prints the number of the
# first refused line, if any, and then the routes.
outcome() {
	TOOL=$* in_namespace <<-'END'
		ip -batch - <<<'link add d0 up type veth peer name d1
			link set d1 up
			addr add 192.0.2.2/32 dev d0'
		$TOOL lines 2>errors || grep -m 1 -oP '(lines:|line )\K[0-9]+' errors
		ip -4 route show
		ip -6 route show root fd00::/8
	END
}

@test "a long batch ends as the order of its file would" {
	for seed in 1 2 3; do
		random_batch $seed 0 >lines
		outcome ip -batch >expected
		(($(grep -cv nexthop expected) == 30000))
		grep -q 'via 10.9.2.1 dev d0' expected
		grep -q 'via 10.9.2.1 dev d1' expected
		outcome srv6ctl batch | cmp expected -
	done
}

@test "of several refused lines the first in the file is named, and all is undone" {
	for seed in 1 2 3 4 5 6 7 8; do
		random_batch $seed $((seed * seed)) >lines
		expected=$(outcome ip -batch | sed -n 1p)
		((expected >= 100))
		[[ $(outcome srv6ctl batch) == "$expected" ]]
	done
}

@test "a long batch is not sent in the order of its file, unless it keeps going after errors" {
	for ((i = 1; i <= 5000; i++)); do
		echo "route add 20.$((i / 256)).$((i % 256)).0/24 dev lo"
	done >lines
	in_namespace <<-'END'
		ip link set lo up
		first_added() {
			local monitor
			ip -4 monitor route >seen &
			monitor=$!
			until [[ -s seen ]]; do
				ip route add 1.0.0.0/8 dev lo
				ip route del 1.0.0.0/8 dev lo
			done
			srv6ctl "$@" batch lines >/dev/null
			until grep -m 1 -o '^20[0-9./]*' seen; do sleep 0.1; done
			kill $monitor
			ip route flush root 20.0.0.0/8
		}
		is "$(first_added)" 20.16.0.0/24
		is "$(first_added --force)" 20.0.1.0/24
	END
}

@test "lines that differ only in their prefix keep their own family, length and device" {
	{
		for ((i = 1; i <= 100; i++)); do
			printf 'route add %s dev d0 metric 7\n' "20.$i.0.0/$((16 + i % 9))" "fd00:$i::/$((32 + i % 9))" "21.0.0.$i"
		done
		echo 'route add default dev d0 metric 7'
	} >lines
	outcome ip -batch >expected
	(($(wc -l <expected) == 301))
	outcome srv6ctl batch | cmp expected -

	echo 'route add 20.200.0.1/16 dev d0 metric 7' >>lines
	[[ $(outcome srv6ctl batch) == 302 ]]
	grep -q 'nothing was changed' errors

	in_guest <<-'END'
		dummies d0
		ip link add v link d0 up type vlan id 1
		{
			seq -f 'route add 20.%g.0.0/16 dev v' 100
			printf 'vlan %s\n' 'del v' 'add v link d0 id 2 up'
			seq -f 'route add 21.%g.0.0/16 dev v' 2
		} >/run/lines
		srv6ctl batch /run/lines
		is "$(ip -4 route show dev v | cut -d ' ' -f 1 | xargs)" '21.1.0.0/16 21.2.0.0/16'
	END
}
