#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-only
# Finds and stores the saved states of QEMU guests in the cache. lab/qemu_boot.c says what they are
# for.
# Usage: saved-guest.sh find|keep IMAGE BOOT
# IMAGE is the kernel's image, and BOOT describes all the other inputs of the boot. "find" prints
# the path of the file with the guest's state, and fails if there is none. "keep" stores its stdin
# as that file.
# shellcheck source=scripts/lab/common.sh
source "$(dirname "$0")/common.sh"

# The most saved guests to keep. Each takes 50 to 150 MB.
MOST_GUESTS=8
ROOM_MB=1000

entry=$cache/guests/$({
	stamp "$2" "$(command -v qemu-system-x86_64)"
	echo "$3"
} | short_hash)

if [[ $1 == find ]]; then
	is_whole "$entry" || exit 1
	[[ ! -w $entry ]] || touch "$entry"
	echo "$entry/image"
	exit
fi

need_room "$ROOM_MB" 'to save a guest'
lock "$cache/guests/all" 'a saved guest' 2>/dev/null
mkdir "$scratch/guest"
cat >"$scratch/guest/image"
publish "$scratch/guest" "$entry"
find "$cache/guests" -mindepth 1 -maxdepth 1 ! -name 'all.*' -printf '%T@ %p\0' | sort -zrn |
	tail -zn "+$((MOST_GUESTS + 1))" | cut -zd ' ' -f 2- | xargs -0r rm -rf
