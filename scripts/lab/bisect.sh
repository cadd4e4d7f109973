#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-only
# Runs one step of `git bisect`, in a private clone that shares the objects of the user's repository.
# Usage: bisect.sh start REPOSITORY GOOD BAD | good | bad | skip | end
# Prints one of these words, and then commits as "HASH SUBJECT", one on each line:
#   try    the commit is the next one to judge
#   found  the commit is the first bad one
#   among  the first bad commit is one of these, but skipped commits hide which
# shellcheck source=scripts/lab/common.sh
source "$(dirname "$0")/common.sh"

clone=$cache/bisect/$PPID
unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE

list() {
	git -C "$clone" log --no-show-signature --format='%H %s' "$@"
}

# resolve VARIABLE REPOSITORY REVISION
resolve() {
	local hash
	hash=$(git -C "$2" rev-parse -q --verify --end-of-options "$3^{commit}" 2>/dev/null) ||
		fail 1 "$2 is no git repository with a revision '$3'"
	printf -v "$1" %s "$hash"
}

start() {
	local good bad old
	need git git
	resolve good "$1" "$2"
	resolve bad "$1" "$3"
	if [[ $good == "$bad" ]] || ! git -C "$1" merge-base --is-ancestor "$good" "$bad"; then
		fail 1 "--good $2 must be an ancestor of --bad $3"
	fi
	need_writable 'a clone to bisect in'
	for old in "$cache"/bisect/*; do
		[[ $old != "$clone" && -d /proc/${old##*/} ]] || rm -rf "$old"
	done
	git clone -q --shared --no-checkout -- "$1" "$clone"
	set -- start --no-checkout "$bad" "$good"
	said=$(git -C "$clone" bisect "$@" 2>&1) || fail 2 "git bisect: $said"
}

case $1 in
start) start "${@:2}" ;;
end) rm -rf "$clone" && exit ;;
# `git bisect` exits with 2 when only skipped commits are left, which is not an error here.
*) said=$(git -C "$clone" bisect "$1" BISECT_HEAD 2>&1) || (($? == 2)) || fail 2 "git bisect: $said" ;;
esac

if [[ $said == *'Bisecting: '* && $said != *"'skip'ped commits left"* && $said != *' is the first '* ]]; then
	echo try
	list -1 BISECT_HEAD
else
	mapfile -t left < <(list refs/bisect/bad --not --glob='refs/bisect/good-*')
	((${#left[@]} == 1)) && echo found || echo among
	printf '%s\n' "${left[@]}"
fi
