# SPDX-License-Identifier: GPL-2.0-only
# Tests of the SVG and CSV output. xmllint checks the SVG.
# bats file_tags=quick

load ../helpers

# count FILE ELEMENT prints the number of such elements in an XML file, and text FILE prints its
# text.
count() {
	xmllint --xpath "count(//*[local-name() = '$2'])" "$1"
}
text() {
	xmllint --xpath 'string(/)' "$1"
}

@test "a result is drawn as histograms with their cumulative curves and units" {
	srv6bench show "$TESTS/samples/result-1.json" --svg out.svg
	[[ $(count out.svg polyline) == 2 && $(text out.svg) == *'fib6 (generated table)'*instructions*'median 1235'* ]]
}

@test "before and after are laid over each other" {
	srv6bench show "$TESTS/samples/comparison-1.json" --svg one.svg
	jq .before "$TESTS/samples/comparison-1.json" >before.json
	jq .after "$TESTS/samples/comparison-1.json" >after.json
	srv6bench show before.json after.json --svg two.svg
	cmp one.svg two.svg
	[[ $(count one.svg polyline) == 2 && $(text one.svg) == *'before: median'*'after: median'* ]]
}

@test "a sweep is one line a scenario, with a band" {
	srv6bench show "$TESTS/samples/sweep-1.json" --svg out.svg
	scenarios=$(jq '.request.scenarios | length' "$TESTS/samples/sweep-1.json")
	[[ $(count out.svg polyline) == "$scenarios" && $(count out.svg polygon) == "$scenarios" ]]
}

# bats test_tags=long
@test "a key's range is a curve" {
	counted encap:headroom=64..96+16,segs=1,2 --samples 20 -o result.json
	srv6bench show result.json --svg out.svg
	[[ $(count out.svg circle) == 6 && $(text out.svg) == *'headroom (bytes'*'encap:segs=1'*'encap:segs=2'* ]]
}

@test "a label stays text in SVG and in CSV" {
	jq '.points[0].label = "=<b>&\"x\",\u0001y"' "$TESTS/samples/sweep-1.json" >sweep.json
	run -0 srv6bench show sweep.json --svg out.svg --csv
	[[ $(text out.svg) == *'=<b>&"x", y'* && $(count out.svg b) == 0 ]]
	[[ ${lines[1]} == "\"'=<b>&\"\"x\"\","$'\1'"y\","* ]]
}

@test "CSV has the figures of the JSON" {
	srv6bench show "$TESTS/samples/result-1.json" --csv >out.csv
	[[ $(cut -d, -f3,5,9 out.csv | xargs) == 'scenario,unit,p50 fib6,instructions,1235 encap,instructions,3499' ]]
	run -0 --separate-stderr srv6bench compare "$TESTS/samples/comparison-1.json" --csv
	[[ $(cut -d, -f3 <<<"${lines[1]}") == "$(jq '.comparisons[0].before.p50' "$TESTS/samples/comparison-1.json")" ]]
}
