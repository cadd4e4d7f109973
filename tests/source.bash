# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Creates a git repository of Debian's kernel source in $TREE, like a developer's own tree. All
# tests share that repository. To choose the kernel version, set $SERIES before loading this file.

load ../helpers

SERIES=${SERIES:-6.12}
TREE=$BATS_RUN_TMPDIR/linux-$SERIES

in_tree() {
	git -C "$TREE" -c user.name=test -c user.email=test@localhost -c gc.auto=0 "$@"
}

setup_file() {
	local store=${XDG_CACHE_HOME:-$HOME/.cache}/srv6bench/sources hash

	[[ ! -d $TREE ]] || return 0
	srv6bench lab --prepare --on uml --kernel "$SERIES" >/dev/null
	read -r hash _ <"$store/$SERIES"
	git init -q "$TREE"
	echo "$store/git/objects" >"$TREE/.git/objects/info/alternates"
	in_tree tag base "$(in_tree commit-tree -m base "$hash")"
	in_tree checkout -q base
}

teardown() {
	in_tree checkout -qf base
}
