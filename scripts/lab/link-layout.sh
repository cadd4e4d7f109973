#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-only
# Relinks a UML kernel from the cache, with its files in the order that SEED selects. The image is
# written to the unlinked file that is open as stdin, since stdout carries error messages.
# Usage: link-layout.sh ENTRY SEED
# shellcheck source=scripts/lab/common.sh
source "$(dirname "$0")/common.sh"
# shellcheck source=scripts/lab/layouts.sh
source "$(dirname "$0")/layouts.sh"

cd "$1/objects"
script=$(shuffled_script "$2")
# Repeat the build's own link command, but with our linker script, and with an empty symbol table in
# place of kallsyms.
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
