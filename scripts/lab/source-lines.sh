#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-only
# Prints the text of each line of a kernel's source, or an empty line if that is not at hand.
# Usage: source-lines.sh TREE DIRECTORY LINE:FILE...
# TREE is the hash of a source that the lab built, and DIRECTORY may then be the repository that it
# came from. With an empty TREE, files are read from where they lie, seen from DIRECTORY.
# shellcheck source=scripts/lab/common.sh
source "$(dirname "$0")/common.sh"
# shellcheck source=scripts/lab/source.sh
source "$(dirname "$0")/source.sh"

tree=$1 directory=$2
shift 2
objects=$store/git/objects index=/dev/null
[[ -z $tree ]] || borrow_objects_of "$directory"

read_source() {
	if [[ -n $tree ]]; then
		store_git cat-file blob "$tree:$1"
	else
		env -C "$directory" cat -- "$1"
	fi 2>/dev/null || true
}

# Each file is read once, and its lines are put back in the order in which they were asked for.
declare -A wanted
order=0
for place; do
	wanted[${place#*:}]+=" $((order++)) ${place%%:*}"
done
for file in "${!wanted[@]}"; do
	read_source "$file" | awk -v wanted="${wanted[$file]}" '
		{ text[NR] = $0 }
		END {
			count = split(wanted, numbers)
			for (i = 1; i < count; i += 2) {
				line = text[numbers[i + 1]]
				gsub(/[[:space:]]+/, " ", line)
				gsub(/^ | $/, "", line)
				print numbers[i] ":" line
			}
		}'
done | sort -n | cut -d : -f 2-
