#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-only
# Prints gcov's JSON, a line for each object, for the counters of a sanitized kernel.
# Usage: coverage.sh KERNEL COMPILER <COUNTERS.tar.gz
# KERNEL is that kernel's entry in the cache.
# shellcheck source=scripts/lab/common.sh
source "$(dirname "$0")/common.sh"

# Only the gcov of the same compiler reads its files.
[[ ${2##*/} == *gcc* ]] || fail 2 "only gcc's coverage can be read, and $2 is another compiler"
gcov=${2%gcc*}gcov${2##*gcc}
need "$gcov" "${2##*/}"

scratch=$(mktemp -d)
cd "$scratch"
# The kernel puts the path of its build directory, CACHE/work/SERIES/RECIPE, before each name.
tar -xz --transform 's,^.*/work/[^/]*/[^/]*/,,'
counters=$(find . -name '*.gcda')
[[ -n $counters ]] || exit 0
tar -xzf "$1/gcov-notes.tar.gz"
xargs "$gcov" --json-format --stdout <<<"$counters" 2>log || fail 2 "$gcov failed: $(tail -n 1 log)"
