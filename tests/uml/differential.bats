# SPDX-License-Identifier: GPL-2.0-only
# Tests of the differential check, in `check` with two kernels and as a part of `ab`, on faults that
# no hand-written case finds.
# shellcheck disable=SC2154 # run sets stderr

load ../helpers

HIDDEN=(--on uml --patch "$PATCHES/hidden-faults.patch")

# finds FAULT OPTION...: checks that the differential check fails on that fault. Its JSON is left in
# $output, without the findings that the first kernel has too.
finds() {
	run -3 --separate-stderr srv6bench check differential "${HIDDEN[@]}" --append "ipv6.fault=$1" \
		--reproducers . --json "${@:2}"
	output=$(jq '.checks[0] | .findings |= map(select(.type | IN("change", "new fault")))' <<<"$output")
}

@test "a patch that breaks nothing passes, and its lines that no step ran are listed" {
	run -0 --separate-stderr srv6bench check "${HIDDEN[@]}" --json
	holds '.checks | all(.status == "pass" and .failures == [] and .fixes == [])'
	holds '.checks[-1] | .name == "differential" and (.evidence | test("on 120 routers and on 48 with sanitizers"))'
	holds '.checks[-1].untested_lines | any(test("^net/ipv6/seg6_local.c:[0-9]+ in destroy_attr_srh"))'
	holds '.checks[-1] | .changed_lines > (.untested_lines | length)'
	holds '.checks[-1].untested_lines | length > 4 and all(contains("seg6_local_input()") | not)'
	holds '.checks[-1].shared_failures | all(contains(" ip 0x") | not)'
	holds '.environment.tree != .first_environment.tree'
}

@test "a stale route is shrunk to a few steps, and the printed command replays them" {
	local replay
	finds 1 --no-sanitizers
	holds '.findings[0] | .type == "change" and (.summary | contains("was"))'
	holds '.findings[0].steps | length < 15 and any(contains("action End ")) and (.[-1] | contains(" receives "))'
	replay=$(jq -r '.findings[0].replay' <<<"$output")
	run -3 bash -c "$replay"
	[[ $output == *'fail  differential'*'action End '* ]]
	run -0 bash -c "${replay/fault=1/fault=0}"
	[[ $output == *'with hidden-faults.patch, against Linux'*'at the last of them, '* ]]
}

@test "the requests that a killed run has left in the cache are removed, but not those of a live run" {
	local cache=${XDG_CACHE_HOME:-$HOME/.cache}/srv6bench
	touch -d '2 hours ago' "$cache/request.killed"
	touch "$cache/request.live"
	finds 1 --no-sanitizers
	[[ ! -e $cache/request.killed ]]
	rm "$cache/request.live"
}

@test "the released sample of a reproducer still shows its difference" {
	run -3 srv6bench check --replay "$TESTS/samples/reproducer-1.json" "${HIDDEN[@]}" --append ipv6.fault=2
	[[ $output == *'inner IPv6 hop limit'* ]]
}

@test "a leak of dropped packets fails, also with --output-differs" {
	finds 3 --no-sanitizers --output-differs
	holds '.failures | any(contains("leaks"))'
	holds '.findings | map(select(.type == "new fault"))[0].steps | length < 8 and any(contains("End.DX2 oif lo"))'
}

@test "a change on purpose is accepted with --output-differs, and is listed" {
	run -0 srv6bench check wire-format differential "${HIDDEN[@]}" --append ipv6.fault=2 --no-sanitizers --output-differs
	[[ $output == *'pass  wire-format'*'differs: encap:'*'pass  differential'*'differs: '*'inner IPv6 hop limit'*'replay: '* ]]
	[[ $output != *'fixes: '* ]]
	run -3 srv6bench check wire-format "${HIDDEN[@]}" --append ipv6.fault=2
}

@test "the sanitized build finds a use after free, with its line" {
	finds 4
	holds '.findings[0] | .sanitizers and (.summary | test("KASAN.*use-after-free in destroy_attr_srh.*seg6_local.c:[0-9]+"))'
	# The bad read is in an RCU callback, so UML may cut off the rest of the report; see
	# docs/checking.md.
	holds '.findings[0] | (.report | contains("Read of size 1")) and .reproducer != null'
	fails 1 'needs the build with sanitizers' bash -c "$(jq -r '.findings[0].replay' <<<"$output") --no-sanitizers >/dev/null"
}

@test "a kernel that dies or does not boot fails, and one that is repaired is listed" {
	run -3 srv6bench check tunsrc differential "${HIDDEN[@]}" --append ipv6.fault=8 --no-sanitizers
	[[ $output == *'fail  tunsrc'*'panic'*'fail  differential'*'fail_to_boot'* ]]
	run -3 srv6bench check tunsrc --on uml --patch "$PATCHES/trouble.patch" --append ipv6.trouble=2
	[[ $output == *'fail  tunsrc'*'WARNING'*'make_trouble+'*'seg6_iptunnel.c:'* ]]
	run -0 --separate-stderr srv6bench check wire-format --on uml --base-patch "$PATCHES/hidden-faults.patch" \
		--append ipv6.fault=2 --append '' --json
	holds '.checks[0].fixes | any(startswith("encap:"))'
}

@test "ab gives no verdict on a stale route, unless it times another behaviour" {
	fails 2 'treat packets differently' srv6bench ab End "${HIDDEN[@]}" --append ipv6.fault=1 --runs 2
	[[ $stderr == *'action End '*'replay: srv6bench check --replay'*'--output-differs'* ]]
	run --separate-stderr srv6bench ab End.X "${HIDDEN[@]}" --append ipv6.fault=1 --runs 2 --samples 300 --json
	holds '.comparisons[0].scenario == "End.X" and (has("output_differences") | not)'
	fails 2 'packets came out wrong' srv6bench run End:routes=100,flows=100 "${HIDDEN[@]}" --append ipv6.fault=1
}

@test "ab measures a change on purpose with --output-differs, and says what differed" {
	local -a ab=(srv6bench ab encap "${HIDDEN[@]}" --append ipv6.fault=2 --runs 2 --samples 300)
	fails 2 'inner IPv6 hop limit' "${ab[@]}"
	run --separate-stderr "${ab[@]}" --output-differs --format commit -o ab.json
	[[ $(tr -s '\n ' ' ' <<<"$output") == *'Their output differs: encap: '*'inner IPv6 hop limit'* ]]
	holds '.output_differences | length > 1' ab.json
	holds '.after.results[0].verified | all(startswith("every byte") | not)' ab.json
	srv6bench show ab.json | grep 'output not as expected'
}
