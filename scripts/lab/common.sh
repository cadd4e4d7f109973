# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# What the lab's scripts share. srv6bench runs them from CACHE/kits/ID, and reads their stdout:
# the answer, or after a failure the reason. Exit status 1 blames the user's words; 2, the system;
# 3, the kernel's source.
set -Eeuo pipefail
shopt -s nullglob inherit_errexit

export LC_ALL=C PATH=$PATH:/usr/sbin:/sbin
top=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
# shellcheck disable=SC2034 # the callers'
cache=$(realpath "$top/../..")
exec {answer}>&1

# shellcheck source=scripts/lab/cache.sh
source "$top/scripts/lab/cache.sh"

say() {
	echo "srv6bench: $*" >&2
}

# fail STATUS REASON...
fail() {
	trap - ERR
	echo "${*:2}" >&"$answer"
	exit "$1"
}

# A subshell that failed has given its reason; anything else is unforeseen.
trap '((BASH_SUBSHELL)) && exit 2; fail 2 "cannot prepare the kernel: failed at: $BASH_COMMAND"' ERR

# Temporary directories: that of the entry being made, and that of the package lists.
scratch='' lists=''
trap 'rm -rf ${scratch:+"$scratch"} ${lists:+"$lists"}' EXIT
# srv6bench has died: end what this script started, which is its own process group.
trap 'trap "" TERM; kill -TERM 0; wait; exit 2' TERM

# need PROGRAM PACKAGE
need() {
	command -v "$1" >/dev/null || fail 2 "$1 is missing; install the package $2"
}

# From the first error if there is one, since a parallel make goes on after it; else the end.
excerpt() {
	grep -m 1 -B 6 -A 18 -E 'error:|ERROR:|undefined reference|\*\*\*' "$1" || tail -n 25 "$1"
}

# quietly REASON COMMAND...: shows the command's output only if it fails.
# $blame is the exit status then. It waits for a background job, because only that lets a signal in.
quietly() {
	"${@:2}" >"$scratch/log" 2>&1 &
	wait $! && return
	# On a full disk anything fails, and the log that would say so cannot be written.
	need_room "$LEAST_MB" 'to go on'
	fail "${blame:-2}" "$1:"$'\n'"$(excerpt "$scratch/log" | grep -vE '^  (CC|AR) ' | cut -c -200)"
}

is_path() {
	[[ $1 == */* || $1 == . || $1 == .. || -f $1/Makefile ]]
}

short_hash() {
	sha256sum | cut -c -12
}

# A name that changes when any of the files does.
stamp() {
	stat -L -c '%n %s %y' "$@" | short_hash
}
