#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-only
# Applies the difference between the git trees PARENT and TREE to the tree ONTO, and prints the hash
# of the result. Exits with 1 if the difference does not apply.
# Usage: pick.sh DIRECTORY PARENT TREE ONTO
# DIRECTORY may name the repository that the trees came from.
# shellcheck source=scripts/lab/common.sh
source "$(dirname "$0")/common.sh"
# shellcheck source=scripts/lab/source.sh
source "$(dirname "$0")/source.sh"

open_store
borrow_objects_of "$1"
tree=$4 index=$scratch/index
store_git read-tree "$tree" || store_is_damaged
store_git diff-tree -p --binary "$2" "$3" >"$scratch/patch"
# Require only one line of context, since the rest may come from a commit that was left out.
[[ ! -s $scratch/patch ]] || apply_patch "$scratch/patch" -C1 || fail 1 "$(head -n 1 "$scratch/log")"
echo "$tree"
