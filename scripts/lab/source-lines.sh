#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-only
# Prints the text of each requested line of a kernel's source, or an empty line if it is not
# available.
# Usage: source-lines.sh TREE DIRECTORY LINE:FILE...
# TREE is the git hash of a source that the lab has built, and DIRECTORY may then name the
# repository that it came from. If TREE is empty, the files are read from disk, relative to
# DIRECTORY.
# shellcheck source=scripts/lab/common.sh
source "$(dirname "$0")/common.sh"
# shellcheck source=scripts/lab/source.sh
source "$(dirname "$0")/source.sh"

tree=$1 directory=$2
shift 2
[[ -z $tree ]] || read_store "$directory"

# Prints each file that is named on stdin, after a header line with the byte \001 and the file's
# name.
read_sources() {
	local file

	if [[ -n $tree ]]; then
		sed "s/.*/$tree:& &/" | store_git cat-file --batch=$'\1%(rest)'
		return
	fi
	while IFS= read -r file; do
		printf '\n\1%s\n' "$file"
		env -C "$directory" cat -- "$file" 2>/dev/null || true
	done
}

printf '%s\n' "${@#*:}" | sort -u | read_sources | awk '
	NR == FNR { places[++count] = $0; wanted[$0]; next }
	/^\001/ { file = substr($0, 2); number = 0; next }
	(++number ":" file) in wanted {
		gsub(/[[:space:]]+/, " ")
		gsub(/^ | $/, "")
		text[number ":" file] = $0
	}
	END { for (i = 1; i <= count; i++) print text[places[i]] }' <(printf '%s\n' "$@") -
