#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-only
# Runs gcov on the counters of a sanitized kernel, and prints one line of JSON for each object file.
# Usage: coverage.sh KERNEL COMPILER <COUNTERS.tar.gz
# KERNEL is that kernel's directory in the cache.
# shellcheck source=scripts/lab/common.sh
source "$(dirname "$0")/common.sh"

# Only the gcov that belongs to the same compiler can read its files.
[[ ${2##*/} == *gcc* ]] || fail 2 "only gcc's coverage can be read, and $2 is another compiler"
gcov=${2%gcc*}gcov${2##*gcc}
need "$gcov" "${2##*/}"

scratch=$(mktemp -d)
cd "$scratch"
# Strip the path of the build directory, CACHE/work/SERIES/RECIPE, which the kernel puts before each
# name.
tar -xz --transform 's,^.*/work/[^/]*/[^/]*/,,'
counters=$(find . -name '*.gcda')
[[ -n $counters ]] || exit 0
tar -xzf "$1/gcov-notes.tar.gz"
xargs "$gcov" --json-format --stdout <<<"$counters" 2>log || fail 2 "$gcov failed: $(tail -n 1 log)"
