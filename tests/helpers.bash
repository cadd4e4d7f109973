# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2154 # bats' run sets status, output and stderr
# Outside a guest the tests use the programs built with sanitizers. Inside, where those are slow
# to start, the ordinary ones, unless a test says otherwise.

bats_require_minimum_version 1.5.0

TESTS=$(dirname "${BASH_SOURCE[0]}")
PATCHES=$TESTS/../patches
PATH=$BUILD/sanitized:$PATH:/usr/sbin:/sbin
# A guest runs the srv6bench that started it, and ASan cannot start under UML.
[[ $BATS_TEST_FILENAME != */@(slow|uml)/* ]] || PATH=$BUILD:$PATH
# So that a report cannot pass for a refusal.
export ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99:print_stacktrace=1

setup() {
	cd "$BATS_TEST_TMPDIR" || return
}

# A guest caches the host's files, so it is given none that change: commands start in /.
guest() {
	env -C / "$BUILD/srv6bench" lab --attach "$GUESTS/$KERNEL" -- "$@"
}

# Runs the script on stdin in a new network namespace of the guest, with guest.bash's functions.
in_guest() {
	guest unshare -n bash -euo pipefail -c "$(<"$TESTS/guest.bash")"$'\n'"$(cat)" </dev/null
}

# The same in a guest that is booted for it, and so has loaded no module yet.
in_fresh_guest() {
	env -C / "$BUILD/srv6bench" lab --on emulated --kernel "$KERNEL" -- \
		unshare -n bash -euo pipefail -c "$(<"$TESTS/guest.bash")"$'\n'"$(cat)" </dev/null
}

# The same on this machine's own kernel, in a user namespace. It is for plain routes in numbers that
# an emulator would take minutes over. It has a /run of its own, for the record of apply.
in_namespace() {
	unshare -rnm bash -euo pipefail -c "mount -t tmpfs run /run; $(<"$TESTS/guest.bash")"$'\n'"$(cat)" </dev/null
}

# counted ARGUMENT...: `srv6bench run` in the guest that counts instructions.
counted() {
	srv6bench run --attach "$GUESTS/count" "$@"
}

# fails STATUS TEXT COMMAND...: the command exits so, prints nothing, and has the text in its error.
fails() {
	run --separate-stderr "${@:3}"
	[[ $status == "$1" && $stderr == *"$2"* && -z $output ]] && return
	echo "${*:3}: expected status $1 and '$2'; got $status and: $stderr"
	return 1
}

# silent COMMAND...: it succeeds, and prints nothing.
silent() {
	local text
	text=$("$@") || { echo "$*: status $?" >&2 && return 1; }
	[[ -z $text ]] || { echo "$*: expected no output, and got: $text" >&2 && return 1; }
}

# holds FILTER [FILE...]: a jq filter is true of the JSON in the files, or else in $output.
# In jq, null is less than any number. So both sides of <, <=, > and >= are multiplied by 1, which
# makes a missing figure an error.
holds() {
	local strict
	strict=$(sed -E 's/ ([<>]=?) / * 1 \1 1 * /g' <<<"$1")
	jq -es "(if length == 1 then .[0] else . end) | [$strict] | length > 0 and all" "${@:2}" <<<"$output" >/dev/null && return
	echo "not true: $1"
	jq -c . "${@:2}" <<<"$output"
	return 1
}

# words_of ARRAY COMMAND...: fills the array with the words that the command prints, and fails if
# there are none. A loop straight over $(COMMAND) would pass if the command did nothing.
words_of() {
	local -n words_of_array=$1
	read -rd '' -a words_of_array < <("${@:2}") || true
	((${#words_of_array[@]})) || { echo "${*:2}: it printed nothing" && return 1; }
}

# eventually COMMAND...
eventually() {
	for _ in {1..1200}; do
		"$@" && return
		sleep 0.1
	done
	return 1
}

needs_tables() {
	[[ -n ${SRV6_TABLES-} ]] || skip 'SRV6_TABLES names no directory of real routing tables'
}

# passes_unpatched CHECK: Debian's source of 6.12 passes it, so the fix for it has been backported.
passes_unpatched() {
	local status=0
	srv6bench check "$1" --on uml >/dev/null || status=$?
	((status == 0 || status == 3)) || exit 1
	return "$status"
}

needs_l2_fault() {
	! passes_unpatched l2encap-realloc || skip "Debian's source has the L2 fix already"
}

# newly_fails OPTION...: runs the hand-written checks on the two kernels of those options, and leaves
# them in $output, by their names.
newly_fails() {
	local -a names
	words_of names sh -c "srv6bench check '' 2>&1 | sed 's/.*one of://; s/,//g; s/ differential//'"
	run -3 --separate-stderr srv6bench check "${names[@]}" --on uml --json "$@"
	output=$(jq '.checks | INDEX(.name)' <<<"$output")
}

# broken PATCH SCENARIO TEXT CHECK...: `run` refuses it with that text, which is left in $refusal. `ab`
# refuses it too, and those checks fail.
broken() {
	local check
	fails 2 '' srv6bench ab "$2" --on uml --patch "$PATCHES/$1.patch" --runs 2
	fails 2 "$3" srv6bench run "$2" --on uml --patch "$PATCHES/$1.patch"
	# shellcheck disable=SC2034 # the tests'
	refusal=$stderr
	newly_fails --patch "$PATCHES/$1.patch"
	for check in "${@:4}"; do
		holds ".[\"$check\"] | .status == \"fail\" and .failures != []"
	done
	holds 'map(.skipped == []) | all'
}

# boots_with_amx SERIES: its UML runs a scenario with the ptrace() of preload/amx.c.
boots_with_amx() {
	srv6bench lab --prepare --on uml --kernel "$1" >/dev/null
	run -0 --separate-stderr env LD_PRELOAD="$BUILD/preload/amx.so" AMX_WITNESS="$PWD/witness.$1" \
		srv6bench run encap --on uml --kernel "$1" --samples 300 --json
	holds '.results[0].forwarded == 300'
	[[ -e witness.$1 ]]
}

# has_only_released_faults OPTION...: `check` finds no more than released kernels may have, whichever
# fixes they have gained, and its exit status agrees with its cases.
has_only_released_faults() {
	run --separate-stderr srv6bench check --json "$@"
	holds '.checks[] | .failures - .known_failures | all(test("^l2encap.*: reallocations a packet"))'
	holds '.checks | length >= 16 and all(.status == if .failures == [] then "pass" else "fail" end)'
	holds "$status == if any(.checks[]; .failures != []) then 3 else 0 end"
}
