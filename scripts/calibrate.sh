#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-only
# Measures how often `ab --on uml` reports a difference where there is none, and how often it misses
# a real one.
#
# The second kernel has dead code that moves the whole network stack in memory, and a delay loop on
# encap's path. forward6 runs neither of those, so one `ab` of both scenarios tests both questions.
# Usage: [PERCENT=2] [TRIALS=20] [RUNS=16] calibrate.sh [quiet|busy]...
set -euo pipefail
shopt -s inherit_errexit
cd "$(dirname "$0")/../patches"

TRIALS=${TRIALS:-20}
PERCENT=${PERCENT:-2}
DEAD_BYTES=(100 1000 2500 6000)
MANY_TURNS=64

work=$(mktemp -d)
loads=()
trap 'kill "${loads[@]}" 2>/dev/null || true; rm -rf "$work"' EXIT

# ab DEAD_BYTES TURNS: prints the comparisons of forward6 and encap as JSON. TURNS is the number of
# iterations of the delay loop.
ab() {
	local status=0 json
	sed "s/skip 1000/skip $1/" dead-code.patch >"$work/dead-code.patch"
	json=$(srv6bench ab forward6 encap --on uml --json --patch "$work/dead-code.patch" --patch spin.patch \
		--append "seg6_spin=$2" ${RUNS:+--runs "$RUNS"} 2>"$work/log") || status=$?
	((status == 0 || status == 3)) || { cat "$work/log" >&2 && exit "$status"; }
	jq -c .comparisons <<<"$json"
}

# Starts a process on every core that alternates between spinning and sleeping, each for up to two
# seconds.
start_load() {
	local cpu
	for ((cpu = 0; cpu < $(nproc); cpu++)); do
		while :; do
			end=$((${EPOCHREALTIME/[.,]/} + RANDOM * 61))
			while ((${EPOCHREALTIME/[.,]/} < end)); do :; done
			sleep "$((RANDOM % 2)).$((RANDOM % 10))"
		done &
		loads+=($!)
		taskset -pc "$cpu" $! >/dev/null
	done
}

# trials TITLE TURNS: runs `ab` $TRIALS times, and prints two rows of the table.
trials() {
	for ((i = 0; i < TRIALS; i++)); do
		ab "${DEAD_BYTES[i % ${#DEAD_BYTES[@]}]}" "$2" | tee -a "${KEEP:-/dev/null}"
	done | jq -rs --arg title "$1" '
		def short: . * 100 | round / 100 + 0;
		def row(what; verdicts):
			map(select(.interval)) as $judged
			| "| \($title) | \(what) | \(map(select(.verdict | IN(verdicts))) | length) of \(length)"
			+ " | \(length - ($judged | length)) | \($judged | map(.change) | add / length | short)%"
			+ " | ±\($judged | map(.interval[1] - .interval[0]) | add / length / 2 | short)% |";
		(map(.[0]) | row("code that is not run"; "faster", "slower")), (map(.[1]) | row("a loop on the path"; "slower"))'
}

# Prints the number of iterations that makes encap $PERCENT percent slower. The cost of an iteration
# depends on the CPU, and the first ones overlap with other work, so the number is found by
# bisection.
find_turns() {
	local low=0 high=$MANY_TURNS turns
	while ((high - low > 1)); do
		turns=$(((low + high) / 2))
		if ab "${DEAD_BYTES[0]}" "$turns" | jq -e ".[1].change < $PERCENT" >/dev/null; then low=$turns; else high=$turns; fi
	done
	echo "$high"
}

(($#)) || set -- quiet busy
turns=${TURNS:-$(find_turns)}
echo "The loop has $turns turns, for about $PERCENT%."
echo '| machine | patch | called different | no verdict | mean change | mean interval |'
echo '|---|---|---|---|---|---|'
for machine; do
	[[ $machine != busy ]] || start_load
	trials "$machine" "$turns"
done
