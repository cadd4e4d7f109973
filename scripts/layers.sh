#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-only
# Holds the direction of includes that docs/architecture.md gives, and that JSON stays where files
# are read and written.
# Usage: layers.sh [TREE]
set -euo pipefail
cd "${1:-.}"

status=0

# complain TEXT: fails the run if there are any lines on stdin.
complain() {
	grep . >&2 || return 0
	echo "$1" >&2
	status=1
}

# check_layers DIRECTORY FOLDER...: each folder may include only itself and those named after it.
check_layers() {
	local top=$1 folder allowed
	shift
	complain "These are in none of the layers of $top/." < <(find "$top" -mindepth 1 -maxdepth 1 -printf '%f\n' |
		grep -vxF "$(printf '%s\n' "$@")")
	while (($#)); do
		folder=$1
		allowed=$(IFS='|' && echo "$*")
		complain "$top/$folder/ may include only: $*." < <(grep -rnE '^#include "' "$top/$folder" |
			grep -vE "#include \"($allowed)/[^.]*\.h\"")
		shift
	done
}

check_layers microbench cmd report analysis measure result lab agent protocol scenario table base

complain 'The module may include only the kernel and include/srv6bench/.' < <(grep -rnE '^#include (<srv6/|".*/)' kmod include/srv6bench)
complain 'No part may reach into another by a relative path.' < <(grep -rnE '^#include "\.\./' cli lib kmod microbench)

# T-Rex speaks JSON, and the testbed and a table's summary have objects with keys of their own.
complain 'Results are structs. JSON belongs in result/, and in the codec of base/.' < <(grep -rlw json_t microbench |
	grep -vE '^microbench/(result/|base/(field|json)|measure/throughput/trex|cmd/table\.c)')

exit "$status"
