#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-only
# Times srv6ctl on the running kernel, in new network namespaces. It compares srv6ctl with ip, and
# with `floor`, a minimal program that shows the time which the kernel itself needs.
# Usage: bench.sh plain|seg6 TABLE [ROUTES]
set -euo pipefail
shopt -s inherit_errexit
export LC_ALL=C

REPEATS=${REPEATS:-3}
SEGMENT_LISTS=16
SINGLE_ADDS=200

[[ -n ${BENCH_DIR-} ]] || {
	BENCH_DIR=$(mktemp -d -p "${XDG_RUNTIME_DIR:-/run}")
	export BENCH_DIR
	trap 'rm -rf "$BENCH_DIR"' EXIT
}
lines=$BENCH_DIR/lines

# timed NAME COMMAND...: runs the command, and records its time and its peak memory under NAME.
timed() {
	local start=$EPOCHREALTIME
	command time -f %M -o "$BENCH_DIR/memory" "${@:2}" >"$BENCH_DIR/output"
	echo "$1 $start $EPOCHREALTIME $(<"$BENCH_DIR/memory")" >>"$BENCH_DIR/times"
}

floored() {
	local seconds
	seconds=$(floor "$2" <"$lines")
	echo "$1 0 $seconds 0" >>"$BENCH_DIR/times"
}

# adds NAME TABLE: times single route additions, alternating between ip and srv6ctl.
adds() {
	local i tool start
	for ((i = 0; i < SINGLE_ADDS; i++)); do
		for tool in ip srv6ctl; do
			start=$EPOCHREALTIME
			$tool route add "fd00:$i::/32" dev d0 table "$2" metric ${#tool}
			echo "$1.$tool $start $EPOCHREALTIME 0" >>"$BENCH_DIR/times"
		done
	done
}

# round TOOL: loads the routes once with that tool, and times it. It runs in a new namespace.
round() {
	# Turn DAD off. Otherwise a link-local address would get its route in the middle of a dump,
	# and the dump would be repeated.
	echo 0 >/proc/sys/net/ipv6/conf/default/accept_dad
	ip -batch - <<-END
		link add d0 up type veth peer name d1
		link set d1 up
		addr add 192.0.2.2/24 dev d0 noprefixroute
		route add 192.0.2.1 dev d0 table 9
	END
	case $1 in
	ip)
		if [[ $KIND == plain ]]; then
			timed batch.ip ip -batch "$lines"
		else
			# Split the input. ip 6.1 grows by a page for each seg6 line, and a process
			# under UML can have at most 65530 pages.
			timed batch.ip split -l 40000 --filter 'ip -batch -' "$lines"
		fi
		;;
	floor) floored batch.floor load ;;
	srv6ctl)
		adds add-empty 1
		timed batch.srv6ctl srv6ctl batch "$lines"
		adds add-full 2
		for tool in ip srv6ctl; do
			timed show.$tool $tool "$FAMILY" route show
			timed json.$tool $tool "$FAMILY" -j route show
		done
		floored show.floor dump
		# shellcheck disable=SC2016 # sh expands it
		timed doctor.srv6ctl sh -c 'srv6ctl doctor || [ $? = 3 ]'
		;;
	apply)
		srv6ctl apply "$lines" >/dev/null
		sed '1s/$/ mtu 1300/' "$lines" >"$lines.next"
		timed apply-one.srv6ctl srv6ctl apply "$lines.next"
		grep -qx '0 added, 1 changed, 0 deleted' "$BENCH_DIR/output"
		;;
	esac
	# Deleting the device deletes its routes now. Otherwise the kernel would delete them in the
	# background after the namespace ends, which would slow the next round.
	ip link del d0
}

if [[ $1 == round ]]; then
	round "$2"
	exit
fi

srv6bench table "$2" --list | awk -v kind="$1" -v most="${3:-0}" -v lists=$SEGMENT_LISTS '
	most && NR > most { next }
	kind == "seg6" { print "route add " $1 " encap seg6 mode encap segs f1::" NR % lists + 1 ",f2:: dev d0"; next }
	{ print "route add " $1 (/:/ ? " via fe80::1 dev d0" : " via 192.0.2.1 dev d0 onlink") }' >"$lines"
read -r _ _ first _ <"$lines"
FAMILY=$([[ $first == *:* ]] && echo -6 || echo -4)
export FAMILY KIND=$1
isolate=(unshare -n)
((EUID == 0)) || isolate+=(-r)
for ((repeat = 0; repeat < REPEATS; repeat++)); do
	for tool in ip floor srv6ctl apply; do
		"${isolate[@]}" "$0" round $tool
	done
done

echo "$(wc -l <"$lines") $1 routes of ${2##*/}, on $(uname -r); medians of $REPEATS"
awk '{ printf "%s %.6f %d\n", $1, $3 - $2, $4 }' "$BENCH_DIR/times" | sort -k1,1 -k2,2n | awk '
	{ seconds[$1, ++count[$1]] = $2; if ($3 > peak[$1]) peak[$1] = $3 }
	function median(name) { return seconds[name, int((count[name] + 1) / 2)] }
	function ratio(a, b) { return a && b ? sprintf("%.2f", a / b) : "" }
	function shown(value) { return value ? sprintf("%.3g", value) : "" }
	END {
		print "| seconds | ip | srv6ctl | floor | ip / srv6ctl | srv6ctl / floor | peak MB |\n|---|---|---|---|---|---|---|"
		split("batch show json apply-one doctor add-empty add-full", rows)
		for (i = 1; i in rows; i++) {
			ip = median(rows[i] ".ip"); ours = median(rows[i] ".srv6ctl")
			floor = median((rows[i] ~ /json|apply-one/ ? "show" : rows[i]) ".floor")
			printf "| %s | %s | %s | %s | %s | %s | %s |\n", rows[i], shown(ip), shown(ours), shown(floor),
				ratio(ip, ours), ratio(ours, floor), shown(peak[rows[i] ".srv6ctl"] / 1024)
		}
	}'
