# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# The set-up and the helpers that all the lab's scripts share. srv6bench runs the scripts from
# CACHE/kits/ID, and reads their stdout, which has the result or, after a failure, the reason. The
# exit status is 1 for bad input from the user, 2 for a problem with the system, and 3 if the
# kernel's source does not build.
set -Eeuo pipefail
shopt -s nullglob inherit_errexit

export LC_ALL=C PATH=$PATH:/usr/sbin:/sbin
top=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
# shellcheck disable=SC2034 # the scripts that source this file read it
cache=$(realpath "$top/../..")
exec {answer}>&1

# shellcheck source=scripts/lab/cache.sh
source "$top/scripts/lab/cache.sh"

say() {
	echo "srv6bench: $*" >&2
}

# fail STATUS REASON...: prints the reason for srv6bench to read, and exits with that status.
fail() {
	trap - ERR
	echo "${*:2}" >&"$answer"
	exit "$1"
}

# A subshell that fails has already given its reason. Any other failure is unexpected, so name the
# command.
trap '((BASH_SUBSHELL)) && exit 2; fail 2 "cannot prepare the kernel: failed at: $BASH_COMMAND"' ERR

# Temporary directories, which are removed on exit. $scratch is for the cache entry that is being
# created, and $lists is for apt's package lists.
scratch='' lists=''
trap 'rm -rf ${scratch:+"$scratch"} ${lists:+"$lists"}' EXIT
# SIGTERM means that srv6bench has died. End everything that this script has started, which is its
# own process group.
trap 'trap "" TERM; kill -TERM 0; wait; exit 2' TERM

# need PROGRAM PACKAGE: fails unless the program is installed.
need() {
	command -v "$1" >/dev/null || fail 2 "$1 is missing; install the package $2"
}

# excerpt LOG: prints the lines around the first error, since a parallel make goes on after an
# error. If it finds no error, it prints the end of the log.
excerpt() {
	grep -m 1 -B 6 -A 18 -E 'error:|ERROR:|undefined reference|\*\*\*' "$1" || tail -n 25 "$1"
}

# quietly REASON COMMAND...: runs the command, and shows its output only if it fails. The script
# then exits with the status $blame, or 2 by default. The command runs in the background, because
# bash handles a signal during `wait` but not during a foreground command.
quietly() {
	"${@:2}" >"$scratch/log" 2>&1 &
	wait $! && return
	# Test for a full disk first. It makes any command fail, and the log that would say so
	# cannot be written.
	need_room "$LEAST_MB" 'to go on'
	fail "${blame:-2}" "$1:"$'\n'"$(excerpt "$scratch/log" | grep -vE '^  (CC|AR) ' | cut -c -200)"
}

is_path() {
	[[ $1 == */* || $1 == . || $1 == .. || -f $1/Makefile ]]
}

short_hash() {
	sha256sum | cut -c -12
}

# stamp FILE...: prints a short hash that changes when the size or the time of any of the files
# changes.
stamp() {
	stat -L -c '%n %s %y' "$@" | short_hash
}
