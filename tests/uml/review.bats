# SPDX-License-Identifier: GPL-2.0-only
# Tests of srv6bench review, on a series with one commit of each sort. The later tests print the
# first test's review again.
# shellcheck disable=SC2154,SC2016 # run sets stderr; jq expands its own variables

load ../source

SUBJECT='seg6: print <script>alert("#1")</script> & more'
REVIEW=(srv6bench review five~5..five --kernel "$TREE" --no-sanitizers)

commit_patch() {
	in_tree apply "$PATCHES/$2.patch"
	in_tree commit -qam "$1"
}

# Creates the series. Its two broken commits are in the middle, to test that they do not hide the
# commits after them.
make_series() {
	! in_tree rev-parse -q --verify five >/dev/null || return 0
	sed -i '/^static int seg6_do_srh(/,/^}/s/^\tswitch (tinfo->mode) {/\tfor (int i = 0; i < 400; i++)\n\t\tbarrier();\n&/' \
		"$TREE/net/ipv6/seg6_iptunnel.c"
	in_tree commit -qam 'the base'
	in_tree checkout -q base -- net
	in_tree commit -qm faster
	echo 'not C' >>"$TREE/net/ipv6/seg6_local.c"
	in_tree commit -qam 'does not compile'
	commit_patch slower slow-insert
	commit_patch wrong ignore-nh6
	sed -i 's/pr_info("Segment Routing with IPv6.*/{ int unused; pr_info("SRv6\\n"); }/' "$TREE/net/ipv6/seg6.c"
	in_tree commit -qam "$SUBJECT"
	in_tree tag five
}

@test "each of five commits gets its status and its scenarios, also after an interruption" {
	local review
	make_series
	touch stamp
	"${REVIEW[@]}" --again >first 2>&1 &
	review=$!
	until grep -q '^  check' first || ! kill -0 "$review"; do sleep 0.2; done
	kill -KILL "$review"
	run -3 --separate-stderr "${REVIEW[@]}" --json
	silent find "$TREE" -newer stamp
	holds '.format == 1 and (.commits | map(.status)) == ["ok", "broken", "slower", "broken", "ok"]'
	holds '.commits[0] | (.comparisons | map(.scenario) | index("encap") and (index("End") or index("forward6") | not))'
	holds '.commits[0].causes | all(.change < 0 and (.lines | any(.file == "net/ipv6/seg6_iptunnel.c" and .change < 0)))'
	holds '.commits[1].failures[0] | test("^does not build: net/ipv6/seg6_local.c:[0-9]+:[0-9]+: error: ")'
	holds '.commits[2] | (.comparisons | map(.scenario | split(":")[0])) == ["route-add4", "route-replace4"]'
	holds '.commits[2].causes[0] | .functions[0].function == "fib_table_insert" and .lines[0].file == "net/ipv4/fib_trie.c"'
	holds '.commits[3] | .comparisons == [] and (.failures | any(startswith("next-hop: End.X")))'
	holds '.commits[4] | .comparisons == [] and (.instructions | length > 40 and all(.changed | not))'
	holds '.commits | map(.warnings | length) == [0, 0, 0, 0, 1] and (.[4].warnings[0] | startswith("net/ipv6/seg6.c:"))'
	holds '.series.comparisons | map(.scenario | split(":")[0]) | index("encap") and index("route-add4")'
	run -3 bash -c "$(jq -r '[.commits[3].checks[].findings[]?.replay | values][0]' <<<"$output" | sed 's/$/ --json/')"
}

@test "a file with more frames than a trace takes is timed, though its count is unchanged" {
	make_series
	printf '%s\n' 'config route add b::/64 via 12:2::1 dev out' 'send udp dst=b::2 flows=17' >many.scenario
	run --separate-stderr srv6bench review five~5..five~4 many.scenario --kernel "$TREE" --no-sanitizers --runs 2 --json
	holds '.commits[0] | .instructions | any(.scenario == "many.scenario" and (.changed | not))'
	holds '.commits[0] | (.comparisons | any(.scenario == "many.scenario")) and (.notes | any(test("is always timed")))'
}

@test "the kernel's own parser reads the KTAP" {
	make_series
	run -3 --separate-stderr "${REVIEW[@]}" --tap
	run -1 python3 -B "$TREE/tools/testing/kunit/kunit.py" parse --json <<<"$output"
	[[ $output != *ERROR* && $output == *'[PASSED] 1/5 faster'*'[FAILED] 2/5 does not compile'*'[FAILED] 3/5 slower'*'[PASSED] 5/5 seg6: print'* ]]
}

@test "each commit's block starts with its figures, and the cover letter has one too" {
	make_series
	run -3 --separate-stderr "${REVIEW[@]}" --format commit
	[[ $output == $'# [1/5] faster\n\n  scenario '*'This commit is broken'*'no measured path changes'*'# [0/5] for the cover letter'*route-add4* ]]
	(($(grep -v '^#' <<<"$output" | wc -L) <= 72))
	run -0 --separate-stderr "${REVIEW[@]}" --format commit --commit 1
	[[ ${lines[0]} == '  scenario '* ]]
	(($(sed -n '/ boots a side/,/^Warning/{/^Warning/q; p}' <<<"$output" | wc -l) <= 6))
}

@test "the page has pictures and lines, loads nothing, and keeps a subject as text" {
	make_series
	run -3 --separate-stderr "${REVIEW[@]}" --html page.html
	[[ $output == *'[1/5] faster'*'95% interval'*'2/5    broken does not compile'*'all    slower'* ]]
	find_in_page() { xmllint --html --xpath "$1" page.html 2>/dev/null; }
	[[ $(find_in_page 'string(//h2[5])') == "[5/5] $SUBJECT" ]]
	[[ $(find_in_page 'count(//script | //link | //*[@src] | //a[not(starts-with(@href, "#"))])') == 0 ]]
	[[ $(find_in_page 'count(//details[@open][count(svg) = 2][.//code[contains(., "(")]])') == 3 ]]
}

@test "a commit that compiles to the same kernel says so, and lists the files that are not built" {
	echo '/* a comment */' | tee -a "$TREE/net/ipv6/seg6.c" >>"$TREE/net/tipc/core.c"
	cd "$TREE/net"
	run -0 --separate-stderr srv6bench review --json
	holds '.commits | length == 1 and .[0].subject == "uncommitted edits" and .[0].instructions == []'
	holds '.commits[0].untested_lines | length == 1 and (.[0] | startswith("net/tipc/core.c: not built"))'
}

@test "explain compares HEAD with the uncommitted edits" {
	in_tree apply "$PATCHES/always-expand.patch"
	run -0 --separate-stderr srv6bench explain encap --on uml --kernel "$TREE" --rev HEAD --rev . --json
	holds '.difference.functions | any(.function == "pskb_expand_head" and .before == 0)'
	holds '.results[1].environment.source | endswith("with uncommitted edits")'
}
