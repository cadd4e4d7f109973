#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-only
# Checks that each folder includes headers only from the layers below it, as docs/architecture.md
# lists them. It also checks that only the code which reads and writes files uses JSON objects.
# Usage: layers.sh [TREE]
set -euo pipefail
cd "${1:-.}"

status=0

# complain TEXT: if there are any lines on stdin, prints them and TEXT, and makes the script fail.
complain() {
	grep . >&2 || return 0
	echo "$1" >&2
	status=1
}

# check_layers DIRECTORY FOLDER...: checks that each folder includes headers only from itself and
# from the folders that are named after it.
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

check_layers microbench cmd report review analysis differential measure result lab agent protocol scenario table base
check_layers lib/engine command run input plan state

# The library's folders use each other through include/srv6/, so each header there is assigned to a
# layer. The headers that are not named here belong to object/.
base_headers='addr|array|emit|error|ethtool|file|json|lines|names|netns|output|packet|snmp|udev|util|version|words|writers'
netlink_headers='genl|link|netlink'
engine_headers='files|lock|transaction|watch'
top_headers='doctor|oam|testbed'

# includes FOLDER HEADERS: prints the lines that include a header of <srv6/...>, from lib/FOLDER and
# from the public headers that match HEADERS.
includes() {
	grep -rnE '^#include <srv6/' "lib/$1" || true
	find include/srv6 -regextype egrep -regex ".*/($2)\.h" -exec grep -HnE '^#include <srv6/' {} +
}

above_object="$engine_headers|$top_headers"
object_headers=$(basename -s .h include/srv6/*.h | grep -vxE "$base_headers|$netlink_headers|$above_object" | paste -sd '|')
complain 'These are in none of the layers of lib/.' < <(find lib -mindepth 1 -maxdepth 1 -printf '%f\n' |
	grep -vxE 'base|netlink|object|engine|doctor|oam|testbed')
complain 'lib/base/ may include only itself.' < <(includes base "$base_headers" |
	grep -vE "<srv6/($base_headers)\.h>")
complain 'lib/netlink/ may include only itself and base/.' < <(includes netlink "$netlink_headers" |
	grep -vE "<srv6/($netlink_headers|$base_headers)\.h>")
complain 'lib/object/ may include only itself, netlink/ and base/.' < <(includes object "$object_headers" |
	grep -E "<srv6/($above_object)\.h>")
complain 'lib/engine/ may not include the doctor or the testbed.' < <(includes engine "$engine_headers" |
	grep -E "<srv6/($top_headers)\.h>")

complain 'The module may include only the kernel and include/srv6bench/.' < <(grep -rnE '^#include (<srv6/|".*/)' kmod include/srv6bench)
complain 'No part may reach into another by a relative path.' < <(grep -rnE '^#include "\.\./' cli lib kmod microbench)

# A few other files need JSON. T-Rex, QEMU, gcov and some routing tables use it, and the testbed and
# a table's summary have JSON objects with their own keys.
complain 'Results are structs. JSON belongs in result/, and in the codec of base/.' < <(grep -rlw json_t microbench |
	grep -vE '^microbench/(result/|base/(field|json)|lab/qmp|differential/(coverage|reproducer)\.c|measure/throughput/trex|table/json\.c|cmd/table\.c)')

exit "$status"
