# SPDX-License-Identifier: GPL-2.0-only

load module

@test "insmod, echo and cat give a look-up and an encap histogram" {
	# ip only builds the router. The module itself is used with nothing but insmod, echo and
	# cat.
	run -0 in_guest <<-'END'
		[[ ! -d $files ]] || rmmod srv6bench
		insmod "$SRV6BENCH_MODULE"
		router
		echo 'fib6 dst=f1::1 samples=2000' >/proc/net/srv6bench/control
		cat /proc/net/srv6bench/result
		echo 'packet dev=in dst=b::2 samples=3000' >/proc/net/srv6bench/control
		cat /proc/net/srv6bench/result
	END
	local n='[0-9]+'
	[[ ${lines[0]} =~ ^min=$n\ max=$n\ count=2000\ average=$n\ 99.9th=$n\ 99th=$n\ 95th=$n\ 90th=$n\ 50th=$n\ mad=$n\ unit=ticks$ ]]
	[[ ${lines[1]} == *┊* && $output == *▒* && $output == *░* ]]
	[[ $output == *'hits=2000 misses=0'*'count=3000'*'forwarded=3000'*'in_bytes=78 out_bytes=142'* ]]
	[[ $(awk '/│/ { sum += $NF } END { print sum }' <<<"$output") == 5000 ]]
}

@test "the examples of srv6bench(4) work as printed" {
	sed -n '/^\.SH EXAMPLES/,/^\.SH OUTPUT/p' "$TESTS/../man/srv6bench.4" | sed -n '/^\.EX/,/^\.EE/p' |
		sed '/^\./d; s/\\-/-/g; s/\\(aq/'"'"'/g' >script
	run -0 in_guest <<-END
		[[ ! -d \$files ]] || rmmod srv6bench
		cd /run/srv6bench
		$(<script)
	END
	[[ $output == *'hits=65536 misses=0'*'forwarded=100000'* ]]
}

@test "a range and a list are looked up address by address" {
	in_guest <<-'END'
		router
		ip route add 10.0.0.0/25 dev out
		has "$(probe 'fib4 dst=10.0.0.0 count=256 samples=512')" 'addresses=256 hits=256 misses=256'
		has "$(probe 'fib6 dst=f0:: step=1:: count=4 samples=4')" 'hits=1 misses=3'
		printf '\x0a\0\0\1\x0b\0\0\1\x0a\0\0\2' >$files/addresses
		has "$(probe 'fib4 samples=3')" 'addresses=3 hits=2 misses=1'
		is "$(od -An -tu4 -w4 -v $files/samples | awk '{ printf "%d", ($1 >= 2^31) }')" 010
	END
}

@test "hits and misses are those of an independent longest-prefix match" {
	in_guest <<-'SCRIPT'
		router
		ip addr add 198.18.2.2/32 dev out
		echo 1 >/proc/sys/net/ipv4/conf/all/forwarding
		# Generate nested prefixes within 10.0.0.0/20, a third of them unreachable. The
		# longest match decides whether a look-up hits.
		table=$(awk 'BEGIN { srand(1); while (n < 300) {
			len = 22 + int(rand() * 11); size = 2 ^ (32 - len); at = int(rand() * 4096 / size) * size
			if (!seen[at, len]++) print at, len, size, n++ % 3 } }')
		expected=$(awk '{ for (a = $1; a < $1 + $3; a++) if ($2 > len[a]) { len[a] = $2; hit[a] = $4 } }
			END { for (a = 0; a < 4096; a++) printf "%d", !hit[a] }' <<<"$table")
		has "$expected" 01
		awk '{ type = $4 ? "" : "unreachable"; dev = $4 ? "dev out" : ""
			printf "route add %s 10.0.%d.%d/%d %s\n", type, $1 / 256, $1 % 256, $2, dev
			printf "route add %s a::%x/%d %s\n", type, $1, $2 + 96, dev }' <<<"$table" | ip -batch -
		for range in 'fib4 dst=10.0.0.0' 'fib6 dst=a::'; do
			for path in table output 'input dev=in'; do
				probe "$range count=4096 samples=4096 path=$path" >/dev/null
				is "$(od -An -tu4 -w4 -v $files/samples | awk '{ printf "%d", ($1 >= 2^31) }')" "$expected"
			done
		done
	SCRIPT
}

@test "the percentiles are those of the raw samples" {
	in_guest <<-'END'
		router
		summary=$(probe 'packet dev=in dst=b::2 samples=1000')
		sorted=(0 $(od -An -tu4 -v -w4 $files/samples | sort -n))
		has "$summary" "min=${sorted[1]} max=${sorted[1000]} count=1000"
		has "$summary" "99.9th=${sorted[999]} 99th=${sorted[990]} 95th=${sorted[950]} 90th=${sorted[900]} 50th=${sorted[500]}"
	END
}

@test "a dropped packet fails the run, and leaves no figures" {
	in_guest <<-'END'
		router
		ip route del f1::/16
		refused 'packet dev=in dst=b::2' 'packets were dropped'
		fails 1 'No data' cat $files/samples
	END
}

@test "every bad parameter is refused with its reason" {
	in_guest <<-'END'
		router
		refused '' 'unknown probe'
		refused 'fib5' "unknown probe 'fib5'"
		refused 'fib6 dst=::1 smaples=1' "unknown parameter 'smaples'"
		refused 'fib6 dst=::1 samples=0' 'from 1 to 10000000'
		refused 'fib6 dst=::1 samples=10000001' 'from 1 to 10000000'
		refused 'fib6 dst=::1 samples=-1' "not '-1'"
		refused 'fib6 dst=::1 samples=1 samples=2' twice
		refused 'fib6 dst=10.0.0.1' 'IPv6 address'
		refused 'fib6 dst=::1 cpu=99' 'not online'
		refused 'fib4 dst=255.255.255.0 count=257' 'passes the last address'
		refused 'fib4' 'give dst='
		refused 'fib4 dst=10.0.0.1 path=local' 'table, output or input'
		refused 'fib4 dst=10.0.0.1 path=input' 'needs dev='
		refused 'fib4 dst=10.0.0.1 batch=257' 'from 1 to 256'
		refused "fib4 $(printf %02000d 0)" 'longer than'
		refused 'packet dst=b::2' 'needs dev='
		refused 'packet dev=nosuch dst=b::2' "no device 'nosuch'"
		refused 'packet dev=lo dst=b::2' 'not an Ethernet'
		refused 'packet dev=in dst=b::2 size=1501' 'from 48 to 1500'
		refused 'packet dev=in dst=b::2 headroom=13' 'from 14 to'
		refused 'packet dev=in dst=b::2 src=10.0.0.1' 'one family'
		printf 'abcde' >$files/addresses
		refused fib4 'has 5 bytes'
		printf 'short' >$files/frame
		refused 'packet dev=in' 'too short'
		fails 1 'too large' dd if=/dev/zero of=$files/frame bs=1519 count=1
	END
}

@test "each probe takes its own keys, and no other's" {
	in_guest <<-'END'
		router
		takes() {
			refused "$1 x=1" takes:
			is "$(<$files/result)" "error: unknown parameter 'x'; $1 takes:$(printf ' %s=' $2)"
		}
		refused 'fib5' 'expected fib4, fib6, packet, inspect, guard, load, symbols or checksum'
		takes fib4 'samples warmup cpu dst count step first batch evict dev path matches rcu leak_test deferred other_cpus'
		takes fib6 'samples warmup cpu dst count step first batch evict dev path matches rcu leak_test deferred other_cpus'
		takes packet 'samples warmup cpu dst first dev src size vlan headroom flows cloned path
			dst_cache free_cpu alloc_cpu counters real_devices rcu input csum gso burst leak_test
			outcome deferred other_cpus'
		takes inspect 'cpu dst first count dev src size vlan headroom flows cloned path dst_cache
			free_cpu alloc_cpu drops settle real_devices input csum gso burst outcome ends'
		takes symbols count
		takes guard 'cpu dst dev src size vlan cloned real_devices'
		takes load 'cpu dst dev src size vlan headroom flows rate ms forward_cpu real_devices input csum'
		takes checksum 'cpu dst dev src size vlan headroom cloned real_devices'

		refused 'fib4 dst=::1' 'an IPv4 address'
		refused 'packet dst=x' 'an IP address'
		refused 'packet path=table' "path must be forward, local or socket, not 'table'"
		refused 'packet dst_cache=on' "dst_cache must be cold or warm, not 'on'"
		refused 'packet dev=in dst=b::2 alloc_cpu=1' 'needs free_cpu=other'
		refused 'packet dev=in dst=b::2 cpu=0 free_cpu=other alloc_cpu=0' 'other than cpu=0'
		refused 'load dev=in dst=b::2' 'needs rate='
		refused 'load dev=in dst=b::2 rate=10 cpu=0 forward_cpu=0' 'other than cpu=0'
	END
}

@test "first= and batch= decide which addresses a sample has" {
	in_guest <<-'END'
		router
		ip route add 10.0.0.0/30 dev out
		ip route add 10.0.0.8/32 dev out
		misses() { od -An -tu4 -w4 -v $files/samples | awk '{ printf "%d", ($1 >= 2^31) }'; }
		probe 'fib4 dst=10.0.0.0 count=10 first=3 samples=10' >/dev/null
		is "$(misses)" 0111101000
		# The four batches have the addresses 0 to 2; 3 and 8, with padding; 4 to 6; and 7
		# and 9, with padding.
		has "$(probe 'fib4 dst=10.0.0.0 count=10 batch=3 samples=4')" 'hits=6 misses=6 batch=3'
		is "$(misses)" 0011
		probe 'fib4 dst=10.0.0.0 count=10 batch=3 first=3 samples=4' >/dev/null
		is "$(misses)" 0110
	END
}

@test "the load probe offers its rate for a second, and counts only what reaches a sink" {
	in_guest <<-'END'
		router
		load='load dev=in rate=200 cpu=0 forward_cpu=1'
		has "$(probe "$load dst=b::2")" 'probe=load offered=200 sent=200 received=200 busy='
		has "$(probe "$load dst=c::2 ms=100")" 'offered=20 sent=20 received=0 '
	END
}

@test "a batch's sample is the mean of its look-ups, and not their sum" {
	in_guest <<-'END'
		router
		median() { probe "fib6 dst=f1::1 samples=200 batch=$1" | grep -oP ' 50th=\K\d+'; }
		single=$(median 1)
		batched=$(median 256)
		((batched > 0 && batched < 16 * single))
	END
}

@test "each flow has a destination of its own, and a right checksum" {
	in_guest <<-'END'
		router
		probe 'packet dev=in dst=f1::2 flows=5 samples=10' >/dev/null
		has "$(captured | tcpdump -nvvr - 2>&1)" '> f1::6.9: [udp sum ok]'
	END
}

@test "a run fails as soon as its output changes" {
	in_guest <<-'END'
		router
		start_long_run 'packet dev=in dst=b::2'
		ip route replace b::/64 encap seg6 mode encap segs f1::,f2:: dev out
		timeout 20 tail -s 0.1 --pid=$running -f /dev/null || kill $running
		wait $running || true
		is "$(<$files/result)" 'error: the output changed during the run'
	END
}

@test "a list of frames is checked as it is sent, and so are the keys of a train" {
	in_guest <<-'END'
		router
		listed='packet dev=in input=frames samples=4 warmup=0'
		# frames DEVICE OFFSET LENGTH: writes a frames file with one entry, followed by the
		# frame saved from the last run.
		frames() {
			{ printf %-16s "$1" | tr ' ' '\0'; printf "$2$3"; cat /run/tmp/frame.$$; } >/run/tmp/list.$$
			cat /run/tmp/list.$$ >$files/frames
		}
		ip link set in address 02:00:00:00:00:07
		probe 'packet dev=in dst=f1::2 samples=1' >/dev/null
		{ printf '\2\0\0\0\0\7'; tail -c +7 $files/output; } >/run/tmp/frame.$$

		refused "$listed" 'the frames file has fewer than 1'
		frames in '\30\0\0\0' '\116\0\0\0'
		has "$(probe "$listed")" 'forwarded=4 headroom=206 out_total=312'
		refused "$listed flows=2" 'fewer than 2'
		frames gone '\30\0\0\0' '\116\0\0\0'
		refused "$listed" 'device is missing'
		for wrong in '\30\0\0\0\117\0\0\0' '\377\377\377\377\116\0\0\0' '\30\0\0\0\377\377\377\377'; do
			frames in "$wrong" ''
			refused "$listed" 'has no frame 0'
		done
		frames in '\30\0\0\0' '\5\0\0\0'
		refused "$listed" 'too short'

		refused 'packet dev=in dst=b::2 gso=2' 'gso= needs csum=partial'
		refused 'packet dev=in dst=b::2 gso=64 csum=partial size=1500' 'more than 60000 bytes'
		refused 'packet dev=in dst=b::2 burst=2 cloned=on' 'burst= cannot go with'
		refused 'packet dev=in dst=b::2 input=addresses' 'the addresses file has fewer than 1'
		has "$(probe 'packet dev=in dst=b::2 gso=4 csum=partial samples=9')" 'forwarded=9'
		has "$(probe 'checksum dev=in dst=f1::2')" 'judged_bytes=64 has_sum=1 wrong_sum=0'
		has "$(probe 'checksum dev=in dst=b::2')" 'judged_bytes=128 has_sum=0 wrong_sum=0'
	END
}

@test "a packet may have another outcome, or start in a socket" {
	in_guest <<-'END'
		router
		ip address add 12:1::2/64 dev in nodad
		has "$(probe 'packet dev=in dst=12:1::2 outcome=socket samples=10 warmup=0')" 'out_total=0'
		is "$(awk '$1 == "Udp6InDatagrams" { print $2 }' /proc/net/snmp6)" 26
		has "$(probe 'packet dst=b::2 src=12:1::2 path=socket samples=10 warmup=0')" 'out_total=1420'
		has "$(probe 'packet dev=in dst=c::2 outcome=drop samples=10 warmup=0')" 'out_total=0'
		refused 'packet dev=in dst=b::2 outcome=drop' 'the drop is missing: packets were forwarded'
		refused 'packet dev=in dst=b::2 outcome=socket flows=2' 'need input=frames'
		silent ss -Hua
	END
}

@test "deferred work is counted where there is any" {
	in_guest <<-'END'
		router
		has "$(probe 'packet dev=in dst=b::2 samples=10 deferred=64')" ' deferred=0 '
		ip address add 12:1::2/64 dev in nodad
		[[ $(probe 'packet dev=in dst=12:1::2 outcome=socket samples=10 deferred=64') =~ \ deferred=[1-9] ]]
		has "$(probe 'packet dev=in dst=b::2 flows=3000 samples=10 deferred=3000')" ' deferred_of=3000'
	END
}

@test "a run waits while the meter is open, and only the meter's own task may start it" {
	in_guest <<-'END'
		router
		exec 7<>"$files/meter"
		if env printf 1 >&7 2>/dev/null; then exit 1; fi
		if timeout 2 sh -c "echo 'fib6 dst=b::2 samples=1' >$files/control" 7>&-; then exit 1; fi
		exec 7>&-
		has "$(probe 'fib6 dst=b::2 samples=1')" ' hits=1 '
	END
}

@test "another CPU runs the same operations, and its packets are accounted for" {
	in_guest <<-'END'
		router
		has "$(probe 'fib6 dst=b::2 samples=100 cpu=0 other_cpus=1')" ' cpus=2 other_operations='
		tc qdisc add dev out root pfifo
		has "$(probe 'packet dev=in dst=b::2 samples=1000 cpu=1 other_cpus=0')" ' cpus=2 other_operations='
		refused 'packet dev=in dst=b::2 cpu=1 other_cpus=1' 'other than cpu=1'
		refused 'packet dev=in dst=b::2 cpu=1 other_cpus=0,0' 'each once'
		refused 'fib6 dst=b::2 other_cpus=0,' 'with commas between'
		# This qdisc passes the first packet, which is the one that is verified, and drops
		# the later ones.
		tc qdisc replace dev out root tbf rate 8bit burst 2k limit 2k
		refused 'packet dev=in dst=b::2 samples=100 cpu=1 other_cpus=0' 'fewer reached sinks than were due'
	END
}
