#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-only
# Turns a patch series, in any form, into git trees in the store (see source.sh). It builds nothing.
# Usage: series.sh KERNEL REVISION HERE COUNT WORD...
# The first COUNT words are base patches. The other words are the series: optionally a revision or a
# range, and then files and directories. If HERE is not empty, an empty KERNEL means the kernel tree
# of the current directory, if there is one. An empty series then means that tree's uncommitted
# edits, or else its commits since the upstream branch.
#
# It prints the fields of struct patch_series, one on each line:
# - "." if it has used the current directory, and otherwise an empty line
# - the description and the tree of the base, and then those of the tip
# - the number of base patches, and their names
# - for each commit: its parent's tree, its own tree, its hash if it has one, its subject and its
#   name
# shellcheck source=scripts/lab/common.sh
source "$(dirname "$0")/common.sh"
# shellcheck source=scripts/lab/apt.sh
source "$(dirname "$0")/apt.sh"
# shellcheck source=scripts/lab/stock.sh
source "$(dirname "$0")/stock.sh"
# shellcheck source=scripts/lab/source.sh
source "$(dirname "$0")/source.sh"
# shellcheck source=scripts/lab/mail.sh
source "$(dirname "$0")/mail.sh"

# A range with more commits than this is probably a mistake, such as a branch that was never
# rebased.
MOST_COMMITS=500

# apply_diff INDEX: applies the patch with that index in mail.sh's arrays to $tree.
apply_diff() {
	local before=$tree hint=''

	if ! apply_patch "${diffs[$1]}"; then
		! is_applied "${diffs[$1]}" || hint=$'\n'"It is there already; give the revision before it with --rev."
		fail 1 "the patch ${names[$1]} does not apply to $source:"$'\n'"$(head -n 10 "$scratch/log")$hint"
	fi
	[[ $tree != "$before" ]] || fail 1 "the patch ${names[$1]} changes nothing"
}

is_applied() {
	store_git apply --cached --check -R "$1" 2>/dev/null
}

# start_from TREE: sets $tree to TREE with the base patches applied. If there are any patch files,
# $index gets that tree too.
start_from() {
	local place

	tree=$1
	((${#diffs[@]})) || return 0
	store_git read-tree "$tree" || store_is_damaged
	for ((place = 0; place < base_count; place++)); do
		apply_diff "$place"
	done
}

# add_commit PARENT HASH SUBJECT NAME: adds a commit to the output. The commit's own tree is $tree.
add_commit() {
	commits+=("$1" "$tree" "${@:2}")
}

use_here() {
	local top

	top=$(git rev-parse --show-toplevel 2>/dev/null) || top=$PWD
	is_kernel_source "$top" || top=$PWD
	! is_kernel_source "$top" || name=$top used=.
}

# read_range WORD: sets $hashes to the commits of a revision range, the oldest first. A single
# revision means that one commit.
read_range() {
	local ends range=$1

	[[ -n $name ]] || use_here
	if ! is_path "$name" || ! git -C "$name" rev-parse --git-dir &>/dev/null; then
		[[ $1 != *[^./]..* ]] ||
			fail 1 "the range $1 needs a git repository of Linux: run this in one, or give --kernel DIRECTORY"
		fail 1 "cannot read the patch $1: there is no such file"
	fi
	if [[ $1 == -* ]] || ! ends=$(git -C "$name" rev-parse --revs-only "$1" -- 2>/dev/null); then
		fail 1 "cannot read $1: there is no such file, and $name has no such revision or range"
	fi
	[[ -z $revision ]] || fail 1 "$1 has a base of its own, so it cannot go with --rev"
	[[ $ends == *^* ]] || range=$1^!
	range=${range/.../..}
	mapfile -t hashes < <(git -C "$name" rev-list --reverse --topo-order --no-merges \
		--max-count=$((MOST_COMMITS + 1)) "$range" -- 2>/dev/null)
	((${#hashes[@]})) || fail 1 "$1 has no commit, or only merges; a range is written OLD..NEW"
	((${#hashes[@]} <= MOST_COMMITS)) ||
		fail 1 "$1 has more than $MOST_COMMITS commits; to compare two releases, give --rev twice to ab"
	ends=$(git -C "$name" rev-parse --revs-only "$range" --)
	tip=$(sed -n '/^[^^]/p' <<<"$ends")
	bottom=$(git -C "$name" merge-base "$tip" "$(sed -n '/^^/{s///p; q}' <<<"$ends")" 2>/dev/null) ||
		fail 1 "$1 starts with the first commit of its history, which has no parent to compare it with"
}

# use_revision REVISION: sets $tree to that revision with the base patches applied.
use_revision() {
	from_revision "$(realpath "$name")" "$1"
	start_from "$tree"
}

add_range() {
	local hash parent

	use_revision "$bottom"
	base_source=$source base=$tree
	for hash in "${hashes[@]}"; do
		use_revision "$hash^"
		parent=$tree
		use_revision "$hash"
		add_commit "$parent" "$hash" "$(git -C "$name" log -1 --no-show-signature --format=%s "$hash")" ''
	done
	# Take the tip from the range itself, since its last commit may be a merge, which $hashes
	# leaves out.
	use_revision "$tip"
	tip_source=$source
}

# Succeeds if all the patches apply to $tree, and the last one is not already applied.
fits_tree() {
	store_git read-tree "$tree" || store_is_damaged
	! is_applied "${diffs[-1]}" && cat "${diffs[@]}" | store_git apply --cached --check 2>/dev/null
}

# If the patches do not apply to $tree, looks for a revision that they do apply to. That is often
# needed, since patches from `git format-patch` or `git diff` may have been made from the user's
# tree, which then has their changes already.
find_base() {
	local own_tree=$tree own_source=$source stated

	! fits_tree || return 0
	for stated in "${stated_bases[@]}" HEAD; do
		git -C "$name" rev-parse -q --verify "$stated^{commit}" >/dev/null || continue
		from_revision "$(realpath "$name")" "$stated"
		! fits_tree || return 0
	done
	tree=$own_tree source=$own_source
}

add_base() {
	resolve_source "$name" "$revision"
	if [[ -z $revision ]] && ((${#diffs[@]} > base_count)) && is_repository "$name"; then
		find_base
	fi
	start_from "$tree"
	base_source=$source tip_source=$source base=$tree
}

# Adds the uncommitted edits as a commit, and fails if there are none. Untracked files alone do not
# count as edits.
add_edits() {
	local edited

	from_work_tree "$(realpath "$name")"
	edited=$tree
	from_revision "$(realpath "$name")" HEAD
	[[ $tree != "$edited" ]] || return
	! store_git diff-tree -r --quiet --diff-filter=a "$tree" "$edited" ||
		! git -C "$name" diff-index --cached --quiet HEAD || return
	start_from "$tree"
	base_source=$source base=$tree
	start_from "$edited"
	tip_source="$source with uncommitted edits"
	add_commit "$base" '' 'uncommitted edits' ''
}

add_own_work() {
	local upstream

	if ! is_path "$name" || ! is_repository "$name"; then
		fail 1 "give a series, or run this in a git repository of Linux; see srv6bench review --help"
	fi
	[[ -z $revision ]] || fail 1 "--rev is the base of patches, and none is given; a range is written $revision..HEAD"
	! add_edits || return 0
	upstream=$(git -C "$name" rev-parse --abbrev-ref '@{upstream}' 2>/dev/null) ||
		fail 1 "$name has no uncommitted edits, and its branch has no upstream; give a range, such as HEAD~3..HEAD"
	[[ $(git -C "$name" rev-list --count "$upstream..HEAD") != 0 ]] ||
		fail 1 "there is nothing to review: $name has no uncommitted edits, and no commits since $upstream"
	read_range "$upstream..HEAD"
	add_range
}

name=$1 revision=$2 here=$3 used='' hashes=() commits=()
base_words=("${@:5:$4}")
shift $((4 + $4))

! is_path "$name" || [[ -d $name ]] || fail 1 "there is no directory '$name'"
[[ -n $name || -z $here$revision ]] || use_here
# If patch files are given without a kernel tree, they apply to Debian's source. Choose that before
# open_store, since choosing takes a different lock.
if [[ -z $name && (-e ${1-} || ($# == 0 && -z $here)) ]]; then
	default_series
fi
open_store
read_patches "${base_words[@]}"
base_count=${#diffs[@]}
if (($#)) && [[ ! -e $1 ]]; then
	read_range "$1"
	shift
fi
read_patches "$@"

if ((${#hashes[@]})); then
	add_range
elif [[ -n $here ]] && (($# == 0)); then
	add_own_work
else
	add_base
fi
for ((place = base_count; place < ${#diffs[@]}; place++)); do
	parent=$tree
	apply_diff "$place"
	add_commit "$parent" '' "${subjects[place]}" "${names[place]}"
done

lines=("$used" "$base_source" "$base" "$tip_source" "$tree" "$base_count" "${names[@]::base_count}" "${commits[@]}")
printf '%s\n' "${lines[@]//[[:cntrl:]]/ }"
