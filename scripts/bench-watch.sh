#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-only
# Measures how soon `apply --watch` restores a deleted SID, and how much memory it uses, while a
# routing daemon's large table is present. The kernel must have seg6. Each time runs from just
# before the damage until `ip route get` finds the SID again.
# Usage: bench-watch.sh [ROUTES]
set -euo pipefail
export LC_ALL=C

ROUTES=${1:-1000000}
SAMPLES=7
# The seconds between link flaps. If repairs follow each other faster than this, the watch takes
# them for a conflict with another program.
PAUSE=3.1

[[ -n ${BENCH_DIR-} ]] || {
	BENCH_DIR=$(mktemp -d -p "${XDG_RUNTIME_DIR:-/run}")
	export BENCH_DIR
	trap 'rm -rf "$BENCH_DIR"' EXIT
	printf '%-8s %-22s %7s %9s %8s %8s\n' table harm samples 'median s' 'worst s' 'peak MB'
	for version in 4 6; do
		FAMILY=$version unshare -n "$0" "$@"
	done
	exit
}
cd "$BENCH_DIR"

has_sid() {
	[[ $(ip -6 route get "$1" fibmatch 2>&1) == *seg6local* ]]
}

# mend SID COMMAND...: runs the command, waits until the SID is back, and appends the start and end
# times to the file `mends`.
mend() {
	local start=$EPOCHREALTIME
	"${@:2}"
	until has_sid "$1"; do sleep 0.01; done
	echo "$start $EPOCHREALTIME" >>mends
}

# Each sample deletes a different SID. Repeated repairs of the same SID would look like a conflict
# to the watch, unless we paused between them.
delete_next() {
	sid=$((sid % 50 + 1))
	mend "fc00:1::$sid" ip route del "fc00:1::$sid"
}

report() {
	awk '{ print $2 - $1 }' mends | sort -n | awk -v table="IPv$FAMILY" -v harm="$1" \
		-v peak="$(awk '/^VmHWM/ { print $2 / 1024 }' "/proc/$watcher/status")" '{ all[NR] = $1 }
		END { printf "%-8s %-22s %7d %9.2f %8.2f %8.1f\n", table, harm, NR, all[int((NR + 1) / 2)], all[NR], peak }'
	rm mends
}

flaps() {
	for ((i = 0; i < SAMPLES; i++)); do
		ip link set eth1 down
		sleep "$PAUSE"
		mend fc00:1::50 ip link set eth1 up
	done
	report "$1"
}

ip -batch - <<<'link add eth1 up type veth peer name far1
	link set far1 up
	link add upstream up type dummy'
seq 50 | sed 's/.*/route add fc00:1::& encap seg6local action End dev eth1/' >node.conf
awk -v count="$ROUTES" -v family="$FAMILY" 'BEGIN {
	for (i = 0; i < count; i++)
		if (family == 4)
			printf "route add %d.%d.%d.0/24 dev upstream proto bgp\n", 11 + i / 65536, i / 256 % 256, i % 256
		else
			printf "route add 2001:%x:%x::/48 dev upstream proto bgp\n", i / 65536, i % 65536
}' >table
srv6ctl apply --watch node.conf >log &
watcher=$!
trap 'kill $watcher' EXIT
until has_sid fc00:1::50; do sleep 0.1; done
sid=0

flaps 'link flap, no table'

# Load the table in pieces, since ip uses more memory with each line, and UML limits a process's
# memory.
split -l 10000 --filter='ip -batch -' table &
daemon=$!
while kill -0 $daemon 2>/dev/null; do
	delete_next
	sleep 0.5
done
wait $daemon
report 'delete, while loading'

for ((i = 0; i < SAMPLES; i++)); do
	sleep 1
	delete_next
done
report 'delete, full table'
flaps 'link flap, full table'
