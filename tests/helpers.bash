# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2154 # bats' run sets status, output and stderr
# Helper functions for the bats tests.
#
# Outside a guest, the tests run the programs that were built with sanitizers. Those are slow to
# start inside a guest, so there the tests run the ordinary build, unless a test says otherwise.

bats_require_minimum_version 1.5.0

TESTS=$(dirname "${BASH_SOURCE[0]}")
PATCHES=$TESTS/../patches
PATH=$BUILD/sanitized:$PATH:/usr/sbin:/sbin
# The tests in slow/ and uml/ use the ordinary build outside a guest too. A guest runs the same
# srv6bench that started it, and ASan cannot start under UML.
[[ $BATS_TEST_FILENAME != */@(slow|uml)/* ]] || PATH=$BUILD:$PATH
# Give the sanitizers their own exit status, so that a test cannot mistake a sanitizer's report for
# an expected error.
export ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99:print_stacktrace=1

setup() {
	cd "$BATS_TEST_TMPDIR" || return
}

# guest COMMAND...: runs the command in the shared guest. The command starts in / and not in the
# test's directory, because a guest caches the host's files and must not be given files that change.
guest() {
	env -C / "$BUILD/srv6bench" lab --attach "$GUESTS/$KERNEL" -- "$@"
}

# Runs the script on stdin in a new network namespace of the guest, with guest.bash's functions.
in_guest() {
	guest unshare -n bash -euo pipefail -c "$(<"$TESTS/guest.bash")"$'\n'"$(cat)" </dev/null
}

# Like in_guest, but boots a new guest for the script, so that no module has been loaded yet.
in_fresh_guest() {
	env -C / "$BUILD/srv6bench" lab --on emulated --kernel "$KERNEL" -- \
		unshare -n bash -euo pipefail -c "$(<"$TESTS/guest.bash")"$'\n'"$(cat)" </dev/null
}

# Like in_guest, but runs the script on the host's kernel, in a user namespace. Use it for tests
# with so many plain routes that an emulator would take minutes. The script gets a private /run,
# where `srv6ctl apply` keeps its ownership record.
in_namespace() {
	unshare -rnm bash -euo pipefail -c "mount -t tmpfs run /run; $(<"$TESTS/guest.bash")"$'\n'"$(cat)" </dev/null
}

# counted ARGUMENT...: runs `srv6bench run` in the shared guest that counts instructions.
counted() {
	srv6bench run --attach "$GUESTS/count" "$@"
}

# fails STATUS TEXT COMMAND...: checks that the command exits with STATUS, prints nothing on stdout,
# and has TEXT in its stderr.
fails() {
	run --separate-stderr "${@:3}"
	[[ $status == "$1" && $stderr == *"$2"* && -z $output ]] && return
	echo "${*:3}: expected status $1 and '$2'; got $status and: $stderr"
	return 1
}

# silent COMMAND...: checks that the command succeeds and prints nothing on stdout.
silent() {
	local text
	text=$("$@") || { echo "$*: status $?" >&2 && return 1; }
	[[ -z $text ]] || { echo "$*: expected no output, and got: $text" >&2 && return 1; }
}

# holds FILTER [FILE...]: checks that a jq filter is true for the JSON in the files, or in $output
# if no file is given. In jq, null is less than any number, so a comparison with a missing figure
# could pass. To make that an error, both sides of <, <=, > and >= are multiplied by 1.
holds() {
	local strict
	strict=$(sed -E 's/ ([<>]=?) / * 1 \1 1 * /g' <<<"$1")
	jq -es "(if length == 1 then .[0] else . end) | [$strict] | length > 0 and all" "${@:2}" <<<"$output" >/dev/null && return
	echo "not true: $1"
	jq -c . "${@:2}" <<<"$output"
	return 1
}

# words_of ARRAY COMMAND...: fills the array with the words that the command prints, and fails if
# there are none. A test that looped directly over $(COMMAND) would pass if the command printed
# nothing.
words_of() {
	local -n words_of_array=$1
	read -rd '' -a words_of_array < <("${@:2}") || true
	((${#words_of_array[@]})) || { echo "${*:2}: it printed nothing" && return 1; }
}

# eventually COMMAND...: repeats the command until it succeeds, and fails after about two minutes.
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

# passes_unpatched CHECK: succeeds if Debian's source of 6.12 passes this check without any patch,
# which means that the fix has been backported.
passes_unpatched() {
	local status=0
	srv6bench check "$1" --on uml >/dev/null || status=$?
	((status == 0 || status == 3)) || exit 1
	return "$status"
}

needs_l2_fault() {
	! passes_unpatched l2encap-realloc || skip "Debian's source has the L2 fix already"
}

# newly_fails OPTION...: runs all hand-written checks on the two kernels that the options select,
# and expects exit status 3. Sets $output to a JSON object that maps each check's name to its
# result.
newly_fails() {
	local -a names
	words_of names sh -c "srv6bench check '' 2>&1 | sed 's/.*one of://; s/,//g; s/ differential//'"
	run -3 --separate-stderr srv6bench check "${names[@]}" --on uml --json "$@"
	output=$(jq '.checks | INDEX(.name)' <<<"$output")
}

# broken PATCH SCENARIO TEXT CHECK...: checks that srv6bench detects a patch that breaks the kernel.
# `ab` and `run` must both refuse to measure the scenario, and each CHECK must fail. The error of
# `run` must contain TEXT, and is saved in $refusal.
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

# boots_with_amx SERIES: checks that a UML kernel of this version can run a scenario while
# preload/amx.c replaces ptrace().
boots_with_amx() {
	srv6bench lab --prepare --on uml --kernel "$1" >/dev/null
	run -0 --separate-stderr env LD_PRELOAD="$BUILD/preload/amx.so" AMX_WITNESS="$PWD/witness.$1" \
		srv6bench run encap --on uml --kernel "$1" --samples 300 --json
	holds '.results[0].forwarded == 300'
	[[ -e witness.$1 ]]
}

# has_only_released_faults OPTION...: checks that `check` finds only faults that released kernels
# are known to have, whether or not this kernel has their fixes. Also checks that the exit status is
# 3 if any case failed, and 0 otherwise.
has_only_released_faults() {
	run --separate-stderr srv6bench check --json "$@"
	holds '.checks[] | .failures - .known_failures | all(test("^l2encap.*: reallocations a packet"))'
	holds '.checks | length >= 16 and all(.status == if .failures == [] then "pass" else "fail" end)'
	holds "$status == if any(.checks[]; .failures != []) then 3 else 0 end"
}
