# SPDX-License-Identifier: GPL-2.0-only
# Tests on a kernel with KASAN, lockdep, kmemleak and fault injection. Any report from the kernel
# fails a test.

load ../helpers

export KERNEL=debug

setup_file() {
	local small config=$BATS_FILE_TMPDIR/config
	small=$(srv6bench lab --prepare --on count --config small --json | jq -r .root)
	cat "$small/.config" "$TESTS/slow/debug.config" >"$config"
	srv6bench lab --prepare --on emulated --config "$config" >/dev/null
	"$BUILD/srv6bench" lab --serve "$GUESTS/debug" --on emulated --config "$config" --timeout 600 3>&- &
	export SERVER=$!
	eventually test -S "$GUESTS/debug"
	in_guest <<-'END'
		mount -t debugfs none /sys/kernel/debug
		has "$(dmesg -c)" 'KernelAddressSanitizer initialized'
	END
}

teardown_file() {
	kill "$SERVER"
}

teardown() {
	in_guest <<-'END'
		[[ ! -d $files ]] || rmmod srv6bench
		# kmemleak reports an object only when it is 5 s old, and has not changed between
		# two scans.
		for _ in 1 2; do
			sleep 3
			echo scan >/sys/kernel/debug/kmemleak
		done
		silent cat /sys/kernel/debug/kmemleak
		has "$(tr -d ' ' </proc/lockdep_stats)" debug_locks:1
		log=$(dmesg -c)
		silent sed -En '/BUG|WARNING|INFO:|unregister_netdevice/,$p' <<<"$log"
	END
}

@test "every scenario, key, check and generator" {
	local -a scenarios
	srv6bench list --json >list.json
	words_of scenarios jq -r '.[] | .name + if .kind == "lookup" or .kind == "control" then ":routes=300" else "" end' list.json
	run -0 --separate-stderr srv6bench run --attach "$GUESTS/debug" --samples 50 --json "${scenarios[@]}" \
		fib{4,6}:routes=300,path=table,output,input,batch=4 l2encap:vlan=5,reorder_hdr=off,cloned=on,headroom=32 \
		encap:path=local,dst_cache=cold inline:free_cpu=other,flows=9
	holds "(.skipped // [] | length == 0) and (.results | length > ${#scenarios[@]})"
	has_only_released_faults --attach "$GUESTS/debug"
	holds '.checks | all(.skipped == [])'
	in_guest <<-'END'
		router
		has "$(probe 'load dev=in dst=b::2 rate=100000 ms=500 cpu=0 forward_cpu=1')" received=
	END
}

@test "parallel runs, signals, rmmod, and a device or namespace that vanishes in mid-run" {
	run -0 bats --filter 'Ctrl-C|at once|vanishes|outlives|real device' "$TESTS/module/safety.bats"
	[[ ${lines[0]} == 1..5 ]]
	in_guest <<-'END'
		router
		echo 'load dev=in dst=b::2 rate=100000 ms=600000 cpu=0 forward_cpu=1' >$files/control &
		sleep 2
		ip link del in
		wait $! || true
		has "$(<$files/result)" 'went away'

		coproc unshare -n bash -c 'echo; read -r'
		read -r <&"${COPROC[0]}"
		# Wait for 1000 ticks of CPU time, since on this slow kernel the run may take over a
		# second to begin.
		files=/proc/$COPROC_PID/net/srv6bench start_long_run 'fib6 dst=::1' 1000
		echo >&"${COPROC[1]}"
		sleep 3
		kill -INT $running
		wait $running || is $? 130
	END
}

@test "the fuzzer's control lines" {
	in_guest <<-END
		router
		for line in $(printf %q "$TESTS")/fuzz/cases/control/*; do
			test -s "\$line"
			cat "\$line" >\$files/control || has "\$(<\$files/result)" 'error: '
		done
	END
}

@test "each allocation of each probe may fail" {
	in_guest <<-'END'
		for kind in failslab fail_page_alloc; do
			echo 0 >/sys/kernel/debug/$kind/verbose
			echo N >/sys/kernel/debug/$kind/ignore-gfp-wait
		done
		echo 0 >/sys/kernel/debug/fail_page_alloc/min-order

		# each_failing COMMAND...: runs the command repeatedly, and makes its first kernel
		# allocation fail, then its second, and so on through all of them.
		each_failing() {
			local nth=0 left=0 refusals=0
			while ((!left)); do
				echo $((++nth)) >&8
				"$@" 2>&- || refusals=$((refusals + 1))
				read -r left </proc/self/fail-nth || left=0
				echo 0 >&8
			done
			echo "$*: $refusals of $nth refused"
			((refusals))
		}
		control() { echo "$*" >&7; }

		router
		exec 7>$files/control 8>/proc/$$/fail-nth
		few='samples=2 warmup=1'
		each_failing control "fib4 dst=10.0.0.0 count=4 $few"
		each_failing control "fib6 dst=b:: count=4 path=input dev=in evict=1 $few"
		each_failing control "packet dev=in dst=b::2 cloned=on headroom=14 $few"
		each_failing control "packet dst=b::2 path=local dst_cache=cold $few"
		each_failing control "packet dev=in dst=b::2 free_cpu=other counters=off $few"
		each_failing control 'load dev=in dst=b::2 rate=500 ms=10 cpu=0 forward_cpu=1'
		exec 7>&- 8>&-
		passes b::2
	END
}
