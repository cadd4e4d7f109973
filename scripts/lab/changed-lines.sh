#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-only
# Prints "FIRST COUNT FILE" for each range of lines that the second source adds or changes, in C
# files and headers. If too many files differ, as between two releases, it prints "limited" and then
# covers only SRv6's files.
# Usage: changed-lines.sh TREE DIRECTORY TREE DIRECTORY
# Each TREE is the git hash of a source that the lab has built. Its DIRECTORY may name the
# repository that it came from.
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
# An added line may look like a "+++" header of the diff, so added lines are marked with ">"
# instead.
store_git -c core.quotePath=false diff-tree -r -p --text -U0 --output-indicator-new='>' "$1" "$3" -- "${paths[@]}" | awk '
	/^\+\+\+ / { file = substr($0, 7); sub(/\t$/, "", file) }
	/^@@ / { if (split(substr($3, 2), range, ",") == 1) range[2] = 1; print range[1], range[2], file }'
