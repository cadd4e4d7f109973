#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-only
# Measures how much `srv6ctl doctor --live` adds to the kernel's work for one packet. It needs the
# module srv6bench.ko.
# Usage: srv6bench lab --on count -- unshare -n scripts/bench-live.sh
set -euo pipefail

files=/proc/net/srv6bench
[[ -d $files ]] || insmod "$SRV6BENCH_MODULE"
sysctl -qw net.ipv6.conf.all.forwarding=1
ip -batch - <<-END
	link add in up type srv6sink
	link add name out up type srv6sink
	sr tunsrc set 12:3::2
	route add f1::/16 via fe80::1 dev out
	route add b::/64 encap seg6 mode encap segs f1:: dev out
	route add blackhole c::/64
END

# figure NAME KEY...: runs the module's packet probe with the given keys, and prints the figure NAME
# from its result.
figure() {
	echo "packet dev=in samples=2000 warmup=500 counters=off ${*:2}" >$files/control
	tr ' ' '\n' <$files/result | sed -n "s/^$1=//p" | head -n 1
}

row() {
	printf '%-22s %10s %10s %10s\n' "$1" "$(figure 50th dst=b::1)" \
		"$(figure 50th dst=c::1 outcome=drop)" "$(figure 99.9th dst=c::1 outcome=drop)"
}

# watched_row TITLE [COMMAND]: prints a row while `doctor --live` runs, under COMMAND if one is
# given. The doctor copies a sample of one drop in 256, and those drops are the slowest. So the
# 99.9th percentile is the cost of a sampled drop.
watched_row() {
	"${@:2}" srv6ctl doctor --live 3600 >/dev/null &
	until grep -qs raw_tracepoint /proc/$!/fdinfo/*; do
		kill -0 $!
		sleep 0.2
	done
	row "$1"
	kill $!
	wait $! || true
}

printf '%-22s %10s %10s %10s\n' '' forwarded dropped '99.9th'
row 'no watch'
watched_row 'a watch elsewhere' unshare -n
watched_row 'a watch here'
