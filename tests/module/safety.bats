# SPDX-License-Identifier: GPL-2.0-only

load module

@test "neither an ordinary user nor a user namespace's root can drive it" {
	in_guest <<-'END'
		load_module
		drive="echo fib6 dst=::1 >$files/control"
		fails 1 'Permission denied' nobody bash -c "$drive"
		fails 1 "$files/control: " nobody unshare -rn bash -c "$drive"
		fails 1 'not permitted' unshare -rn bash -c "$drive"
	END
}

@test "Ctrl-C ends a run, and rmmod is refused until then" {
	in_guest <<-'END'
		router
		start_long_run 'packet dev=in dst=b::2'
		fails 1 'in use' rmmod srv6bench
		kill -INT $running
		status=0
		wait $running || status=$?
		is $status 130
		is "$(<$files/result)" 'error: interrupted'
		rmmod srv6bench
		fails 1 'does not exist' ip link show dev out
	END
}

@test "the largest run stalls nothing" {
	in_guest <<-'END'
		router
		stall=/sys/module/rcupdate/parameters/rcu_cpu_stall_timeout
		trap "echo $(<$stall) >$stall" EXIT
		echo 3 >$stall
		has "$(probe 'fib4 dst=10.0.0.0 count=4000000 samples=10000000 warmup=0')" count=10000000
	END
}

@test "runs at once, in one namespace or several, all finish whole" {
	in_guest <<-'END'
		router
		pids=()
		for _ in 1 2 3; do
			echo 'packet dev=in dst=b::2 samples=2000' >$files/control & pids+=($!)
			unshare -n bash -c "echo fib6 dst=::1 samples=777 >$files/control &&
				grep -q misses=777 $files/result" & pids+=($!)
			cat $files/result >/dev/null & pids+=($!)
		done
		for pid in "${pids[@]}"; do wait $pid; done
		has "$(<$files/result)" forwarded=2000
	END
}

@test "a device that vanishes ends the run" {
	in_guest <<-'END'
		router
		start_long_run 'packet dev=in dst=b::2'
		ip link del in
		wait $running || true
		has "$(<$files/result)" 'a device went away'

		ip link add in up type srv6sink
		start_long_run 'packet dev=in dst=b::2'
		ip link del out
		wait $running || true
		has "$(<$files/result)" 'packets were dropped'
	END
}

@test "a file that outlives its namespace does no harm" {
	in_guest <<-'END'
		load_module
		coproc unshare -n bash -c 'echo; read -r'
		read -r <&"${COPROC[0]}"
		exec 5>"/proc/$COPROC_PID/net/srv6bench/control"
		echo fib6 dst=::1 >&5
		echo >&"${COPROC[1]}"
		wait
		if echo fib6 dst=::1 2>/dev/null >&5; then exit 1; fi
		sleep 1
		exec 5>&-
		rmmod srv6bench
	END
}

@test "a task that waits for the module keeps its namespace, whose removal would wait for it" {
	in_guest <<-'END'
		load_module
		coproc unshare -n bash -c 'echo; read -r'
		read -r <&"${COPROC[0]}"
		owner=$COPROC_PID
		ip link add witness type veth peer name far netns $owner
		exec 5<"/proc/$owner/net/srv6bench/result" 6<>$files/meter
		cat <&5 6>&- >/run/tmp/read.$$ & reader=$!
		timeout 60 bash -c "until grep -qF '[srv6bench]' /proc/$reader/stack; do sleep 0.1; done" 5<&- 6>&-
		echo >&"${COPROC[1]}"
		wait $owner
		sleep 1
		ip link del witness
		exec 5<&- 6>&-
		wait $reader || true
		has "$(</run/tmp/read.$$)" 'no run yet'
	END
}

@test "no frame can leave by a real device unless it is asked for" {
	in_guest <<-'END'
		router
		start_long_run 'packet dev=in dst=b::2'
		ip link add wire up type veth peer name far netns 1
		wait $running || true
		has "$(<$files/result)" 'came up during the run'
		refused 'packet dev=in dst=b::2' "packets could leave by 'wire'"
		has "$(probe 'packet dev=in dst=b::2 samples=10 real_devices=on')" forwarded=10
		ip link del wire

		# A veth may lead to a second namespace, but no device there may lead any further.
		ip netns add second
		trap 'ip netns del second' EXIT
		ip link add wire up type veth peer name far netns second
		has "$(probe 'packet dev=in dst=b::2 samples=10')" forwarded=10
		start_long_run 'packet dev=in dst=b::2'
		ip -n second link add onward up type veth peer name far netns 1
		wait $running || true
		has "$(<$files/result)" 'came up during the run'
		refused 'packet dev=in dst=b::2' "packets could leave by 'onward'"
		ip -n second link del onward
		start_long_run 'packet dev=in dst=b::2'
		ip -n second link set far netns 1
		wait $running || true
		has "$(<$files/result)" 'a device went away'
		ip link del wire
	END
}

@test "runs and namespaces leak no memory" {
	in_guest <<-'END'
		router
		used() { awk '/^(SUnreclaim|VmallocUsed)/ { n += $2 } END { print n }' /proc/meminfo; }
		work() {
			for _ in {1..8}; do
				echo 'packet dev=in dst=b::2 samples=10000 headroom=14 counters=off' >$files/control
				echo 'fib4 dst=10.0.0.0 count=1000000 warmup=0' >$files/control
				refused 'packet dev=in dst=c::2 samples=1000000' dropped
			done
			unshare -n dd if=/dev/zero of=$files/addresses bs=16M count=1 status=none
			rmmod srv6bench
			router
		}
		work
		before=$(used)
		((before > 0))
		work
		# A leak in any one of the operations above would amount to 16 MB or more.
		after=$(used)
		((after > 0 && after - before < 4000))
	END
}
