#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-only
# Links a UML kernel of the cache in the layout of a seed. The image goes into the nameless file that
# is open as stdin, since stdout is for the reason of a failure.
# Usage: link-layout.sh ENTRY SEED
# shellcheck source=scripts/lab/common.sh
source "$(dirname "$0")/common.sh"
# shellcheck source=scripts/lab/layouts.sh
source "$(dirname "$0")/layouts.sh"

cd "$1/objects"
script=$(shuffled_script "$2")
# The build's own command, with our script, and with an empty table of symbols in place of kallsyms.
words=()
while IFS= read -r word; do
	case $word in
	*vmlinux.lds) words+=("${word%%[./]*}/dev/fd/3") ;;
	*kallsyms*.o) [[ ! -f .tmp_vmlinux0.kallsyms.o ]] || words+=(.tmp_vmlinux0.kallsyms.o) ;;
	*) words+=("$word") ;;
	esac
done <linker/words
log=$(ld "${words[@]}" --strip-debug -o /proc/self/fd/0 3<<<"$script" 2>&1) ||
	fail 2 "cannot link the kernel in another layout; if $1 is damaged, delete it:"$'\n'"$(head -n 10 <<<"$log")"
