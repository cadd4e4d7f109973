#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-only
# Prints "FIRST COUNT FILE" for each run of lines that the second source adds or changes, in C files
# and headers. Two releases differ in too much, so there it prints "limited" and only SRv6's files.
# Usage: changed-lines.sh TREE DIRECTORY TREE DIRECTORY
# A TREE is the hash of a source that the lab built. Its DIRECTORY may be the repository that it came from.
# shellcheck source=scripts/lab/common.sh
source "$(dirname "$0")/common.sh"
# shellcheck source=scripts/lab/source.sh
source "$(dirname "$0")/source.sh"

MOST_FILES=200

read_store "$2"
borrow_objects_of "$4"

paths=('*.[ch]' ':!tools/' ':!samples/' ':!scripts/')
files=$(store_git diff-tree -r --name-only "$1" "$3" -- "${paths[@]}" | wc -l)
if ((files > MOST_FILES)); then
	echo limited
	paths=('net/*seg6*.[ch]')
fi
# Added text may look like a header of the diff, so its lines get another mark than "+".
store_git -c core.quotePath=false diff-tree -r -p --text -U0 --output-indicator-new='>' "$1" "$3" -- "${paths[@]}" | awk '
	/^\+\+\+ / { file = substr($0, 7); sub(/\t$/, "", file) }
	/^@@ / { if (split(substr($3, 2), range, ",") == 1) range[2] = 1; print range[1], range[2], file }'
