#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-only
# Runs each named fuzzing harness in turn. It starts from the inputs in tests/fuzz/cases/, and from
# the corpus of its earlier runs.
# Usage: fuzz.sh BUILD NAME...
set -euo pipefail

build=$1
failed=0
for name in "${@:2}"; do
	work=$build/work/$name
	mkdir -p "$work/corpus"
	if "$build/fuzz/$name" -max_total_time="${FUZZ_SECONDS:-300}" -timeout=20 -max_len=32768 \
		-close_fd_mask=3 -artifact_prefix="$work/" "$work/corpus" "tests/fuzz/cases/$name" \
		>"$work/log" 2>&1; then
		echo "$name: $(tail -n 1 "$work/log")"
	else
		echo "$name: FAILED; see $work/log, and keep the input in tests/fuzz/cases/$name"
		grep -E 'SUMMARY|Test unit written' "$work/log" || true
		failed=1
	fi
done
exit $failed
