#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-only
# Runs the tests and counts the results. It boots long-lived guests, which the tests share.
#
# Usage: run.sh BUILD [quick|slow|FILE|DIRECTORY...]
#
# `quick` runs the tests that have the tag quick and not the tag long. They need no guest.
# `slow` runs the tests that have the tag slow. If only BUILD is given, those tests are left out.
set -euo pipefail
shopt -s extglob

BUILD=$(realpath "$1")
shift
tests=$(dirname "$(realpath "$0")")
GUESTS=$(mktemp -d)
export BUILD GUESTS
[[ -z ${SRV6_TABLES-} ]] || SRV6_TABLES=$(realpath "$SRV6_TABLES")

servers=()
trap 'kill "${servers[@]}" 2>/dev/null || true; wait; rm -rf "$GUESTS"' EXIT

# serve NAME OPTION...: starts a shared guest, and returns once its socket exists. The guest may
# still be booting then, and a client that connects early waits for the boot.
serve() {
	"$BUILD/srv6bench" lab --serve "$GUESTS/$1" "${@:2}" </dev/null 2>>"$GUESTS/log" &
	servers+=($!)
	while [[ ! -S $GUESTS/$1 ]] && kill -0 $!; do
		sleep 0.05
	done
}

# suite KERNEL FILE...: runs these tests with bats, against the shared guest of that kernel version.
suite() {
	KERNEL=$1 bats --tap --timing --print-output-on-failure "${@:2}" </dev/null |
		tee -a "$GUESTS/tap" || touch "$GUESTS/broken"
}

# Most tests keep one core busy, so two suites run at a time. The tests that send traffic need both
# cores, so they run alone at the end.
run_all() {
	local file
	local -a traffic=() microbench=() others=("$tests/cli" "$tests")
	for file in "$tests"/microbench/*.bats; do
		case $file in
		*/bench_throughput.bats | */bench_trex.bats) traffic+=("$file") ;;
		*/bench_cache.bats) others+=("$file") ;; # so that both halves end together
		*) microbench+=("$file") ;;
		esac
	done
	start_guests
	suite 6.12 --filter-tags '!slow' "${microbench[@]}" &
	suite 6.12 --filter-tags '!slow' "${others[@]}"
	wait $!
	suite 6.12 "$tests/module" &
	suite 6.1 "$tests/module"
	wait $!
	suite 6.12 --filter-tags '!slow' "${traffic[@]}"
}

run_quick() {
	suite none --filter-tags 'quick,!long' "$tests/microbench" "$tests"/{units,fuzz}.bats &
	suite none --filter-tags 'quick,!long' "$tests/cli" "$tests"/!(units|fuzz).bats
	wait $!
}

run_slow() {
	start_guests
	suite 6.12 --filter-tags slow "$tests/cli" "$tests/microbench"
}

start_guests() {
	local kernel
	((${#servers[@]} == 0)) || return 0
	for kernel in 6.1 6.12; do
		"$BUILD/srv6bench" lab --prepare --kernel "$kernel" >/dev/null
		serve "$kernel" --on emulated --kernel "$kernel"
	done
	serve count --on count --kernel 6.12
}

# The tests of uml/ boot their own guests.
run_target() {
	local path
	path=$(realpath "$1")
	[[ $path == "$tests/uml"* ]] || start_guests
	suite 6.12 "$1"
	[[ $path != "$tests/module"* ]] || suite 6.1 "$1"
}

touch "$GUESTS/log"
(($#)) || run_all
for target; do
	case $target in
	quick) run_quick ;;
	slow) run_slow ;;
	*) run_target "$target" ;;
	esac
done

broken=0
[[ ! -e $GUESTS/broken ]] || broken=1
skipped=$(grep -c '^ok .* # skip' "$GUESTS/tap" || true)
passed=$(($(grep -c '^ok ' "$GUESTS/tap" || true) - skipped))
failed=$(grep -c '^not ok ' "$GUESTS/tap" || true)
((!broken)) || cat "$GUESTS/log"
((!skipped)) || echo "$skipped skipped"
echo "$passed passed, $((failed ? failed : broken)) failed"
exit "$broken"
