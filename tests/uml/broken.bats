# SPDX-License-Identifier: GPL-2.0-only
# Tests that a broken kernel gets no figure and no verdict, and that the user is told where its
# fault is.
# shellcheck disable=SC2154 # run sets stderr, and broken sets refusal

load ../helpers

TROUBLE=(--on uml --patch "$PATCHES/trouble.patch")

# line_of TEXT: prints the number that the line with TEXT has in the file that trouble.patch
# changes.
line_of() {
	awk -v text="$1" '/^@@/ { line = $3 + 0; next } index($0, text) { print line } { line++ }' \
		"$PATCHES/trouble.patch"
}

@test "a look-up that finds a shorter prefix is refused, with the address and both prefixes" {
	broken shallow-match6 fib6 'the look-up of ' fib-match
	[[ $refusal =~ found\ [0-9a-f:]+/[0-9]+,\ but\ the\ table\ gives\ [0-9a-f:]+/[0-9]+ ]]
	fails 2 'but the table gives' srv6bench run fib6 --on uml --setup true --patch "$PATCHES/shallow-match6.patch"
}

@test "a fault in some flows is refused, with the flow and the byte" {
	broken corrupt-flows encap:flows=64 'flow 6: packets came out wrong: byte 7 of the SRH' flows
}

@test "a leak in one packet of 100 is refused, with its size and its place" {
	fails 2 'the kernel leaks: it keeps about 0.32 bytes a packet (20 objects in 2000 packets), allocated in make_trouble+' \
		srv6bench run encap "${TROUBLE[@]}" --append ipv6.trouble=4 --samples 2000
	[[ $stderr == *'net/ipv6/seg6_iptunnel.c:'* ]]
	run -3 --separate-stderr srv6bench check leak "${TROUBLE[@]}" --append ipv6.trouble=4 --json
	holds '.checks[0].failures | any(startswith("encap:")) and all(startswith("End") or startswith("fib") | not)'
	run -0 --separate-stderr srv6bench run encap "${TROUBLE[@]}" --samples 10 --json
	holds '.results[0].verified[-1] == "no leak of memory in 1024 packets"'
}

@test "each warning during the boot is told once, and the kernel is measured" {
	run --separate-stderr srv6bench run encap "${TROUBLE[@]}" --append ipv6.trouble=1 --runs 3 --samples 300 --json
	holds '.results[0].forwarded == 900'
	[[ $status == 0 && $stderr == *'during its boot'*WARNING*warn_during_boot* ]]
	[[ $(grep -c WARNING <<<"$stderr") == 2 ]]
	run -0 --separate-stderr srv6bench run encap "${TROUBLE[@]}" --append 'ipv6.trouble=2 panic_on_warn=0' --samples 10
	[[ $stderr == *'after its boot'*WARNING*make_trouble* ]]
}

# ab boots relinked kernels, which print no function names themselves, so srv6bench must add the
# names.
@test "a later warning or an oops is fatal, and comes with functions and lines but not the boot" {
	local noisy='loglevel=8 ipv6.trouble' command
	for command in run:--patch ab:--base-patch; do
		set -- srv6bench "${command%:*}" encap --on uml "${command#*:}" "$PATCHES/trouble.patch" --append
		fails 2 'the guest died' "$@" "$noisy=2"
		[[ $stderr == *'its console:'$'\n''------------[ cut here ]'*' make_trouble+'* ]]
		[[ $stderr =~ \ seg6_input\+0x[^\ ]*\ \(net/ipv6/seg6_iptunnel.c:"$(line_of 'make_trouble();')"\) ]]
		fails 2 'the guest died' "$@" "$noisy=3"
		[[ $stderr =~ \ ip\ make_trouble\+0x[^\ ]*\ \(net/ipv6/seg6_iptunnel.c:"$(line_of '*(volatile int *)')"\) ]]
		[[ $stderr != *'Linux version'* && $stderr != *'Run /init'* ]]
	done
}
