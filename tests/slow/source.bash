# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# A git repository of Debian's 6.12 source in $TREE, as a developer would have. All tests share it.

load ../helpers

TREE=$BATS_RUN_TMPDIR/linux

in_tree() {
	git -C "$TREE" -c user.name=test -c user.email=test@localhost -c gc.auto=0 "$@"
}

setup_file() {
	local store=${XDG_CACHE_HOME:-$HOME/.cache}/srv6bench/sources hash

	[[ ! -d $TREE ]] || return 0
	srv6bench lab --prepare --on uml >/dev/null
	read -r hash _ <"$store/6.12"
	git init -q "$TREE"
	echo "$store/git/objects" >"$TREE/.git/objects/info/alternates"
	in_tree tag base "$(in_tree commit-tree -m base "$hash")"
	in_tree checkout -q base
}

teardown() {
	in_tree checkout -qf base
}
