# SPDX-License-Identifier: GPL-2.0-only
# Checks that the tests' helper functions, and the lint of the source layers, fail when they should.
# bats file_tags=quick

load helpers

@test "holds fails on a figure that is missing, on no output, and on a filter that gives nothing" {
	echo '{"a": 1, "b": 2, "list": []}' >file
	holds '.a < .b and .b >= 2' file
	for filter in '.a > .b' '.missing < 2' '.missing <= 2' '.a > .missing' '.list[] | . == 1'; do
		run -1 holds "$filter" file
	done
	: >empty
	run -1 holds '.a == 1' empty
}

@test "fails wants the status, the text and an empty stdout, and words_of wants a word" {
	local -a words
	fails 1 text sh -c 'echo text >&2; exit 1'
	for script in 'echo text >&2; exit 2' 'echo other >&2; exit 1' 'echo text; echo text >&2; exit 1'; do
		run -1 fails 1 text sh -c "$script"
	done
	words_of words printf 'a b\nc\n'
	[[ ${#words[@]} == 3 && ${words[2]} == c ]]
	run -1 words_of words true
}

@test "no output is no success: silent wants status 0, and is takes no empty text" {
	for file in helpers guest; do
		eval "$(sed -n '/^\(is\|silent\)() {/,/^}/p' "$TESTS/$file.bash")"
		silent true
		run -1 silent false
		run -1 silent echo text
	done
	is a a
	run -1 is "$(false)" ''
}

@test "the lint refuses an include that goes upward, JSON in a report, and a loose file" {
	local -a lint=("$TESTS/../scripts/layers.sh" .)
	cp -r "$TESTS"/../{cli,include,kmod,lib,microbench} .
	"${lint[@]}"
	echo '#include "cmd/command.h"' >microbench/lab/up.c
	fails 1 'microbench/lab/ may include only' "${lint[@]}"
	mv microbench/lab/up.c microbench
	fails 1 'none of the layers' "${lint[@]}"
	rm microbench/up.c
	echo 'json_t *value;' >microbench/report/loose.c
	fails 1 'JSON belongs in result/' "${lint[@]}"
}

# GNU Make 4.3 tries to execute a directory that it finds on PATH, so a directory named gcc would
# break a kernel build.
@test "no directory of the build, which the slow tests put on PATH, has the name of a program" {
	[[ -d $BUILD/obj ]]
	for directory in "$BUILD"/*/; do
		run ! type -P "$(basename "$directory")"
	done
}
