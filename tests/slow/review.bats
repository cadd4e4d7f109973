# SPDX-License-Identifier: GPL-2.0-only
# review, on the series in examples/, and on the commits and machines that take long.
# shellcheck disable=SC2154 # run sets stderr

load ../helpers
load ../tutorial

# Times depend on the machine, so the gains are asserted in instructions.
@test "the series in examples/ changes no behaviour, runs all its lines, and saves instructions" {
	run --separate-stderr srv6bench review "$TESTS/../examples/faster-seg6" --kernel 7.3 --json
	holds '.commits | length == 4 and all(.status != "broken" and .failures + .warnings + .untested_lines == [])'
	holds '.commits | all(.checks[-1].evidence | test("ran ([1-9][0-9]*) of the \\1 changed lines"))'
	holds '.series.instructions | map(select(.changed)) | all(.after < .before)'
	holds '.series.instructions | INDEX(.scenario) | map_values(.after / .before) |
		.["End.X"] < 0.7 and .["End.DX6"] < 0.7 and .["encap:tunsrc=off"] < 0.8 and .["End.DT6"] < 0.97'
}

@test "the tutorial on review prints what its page shows" {
	follow_tutorial "$TESTS/../docs/tutorial-review.md"
}

@test "a new reallocation makes a commit slower and not broken, also under count" {
	run -3 --separate-stderr srv6bench review "$PATCHES/always-expand.patch" --kernel 6.12 --on count --no-sanitizers --json
	holds '.unit == "instructions" and .commits[0].status == "slower"'
	holds '.commits[0] | (.failures | any(startswith("encap-realloc"))) and (.comparisons | any(.scenario == "encap" and .regression))'
}

@test "a commit whose kernel dies is broken, and the next is reviewed without it" {
	run -3 --separate-stderr srv6bench review "$PATCHES"/{trouble,dead-code}.patch --kernel 6.12 \
		--append ipv6.trouble=3 --no-sanitizers --json
	holds '.commits[0] | .status == "broken" and (.log | contains("make_trouble"))'
	holds '.commits[1] | .status == "ok" and (.notes | any(contains("without the broken commit 1")))'
}

@test "a commit that only replaces code by a comment is not said to have run its lines" {
	sed -E '/^@@/c @@ -571,9 +571,5 @@
		/^\+\+\+/!s/^\+/-/; /never_runs/i +/* gone */' "$PATCHES/dead-code.patch" >undo.patch
	run -0 --separate-stderr srv6bench review undo.patch --base-patch "$PATCHES/dead-code.patch" --kernel 6.12
	[[ $output == *$'checks pass\n'* ]]
}
