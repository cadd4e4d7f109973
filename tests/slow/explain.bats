# SPDX-License-Identifier: GPL-2.0-only
# Exact profiles of every scenario, of built kernels, and under UML.

load ../helpers

PATCHES=$TESTS/../patches

@test "every packet scenario's trace is within 12 instructions of its count" {
	local -a scenarios
	mapfile -t scenarios < <(srv6bench list --json | jq -r '.[] | select(.kind == "packet") | .name')
	((${#scenarios[@]} > 15))
	counted "${scenarios[@]}" --samples 100 --json >counted.json
	for ((i = 0; i < ${#scenarios[@]}; i += 2)); do
		srv6bench explain "${scenarios[@]:i:2}" --json >traced.json
		# shellcheck disable=SC2016 # jq's variables
		holds '.[1].results as $counts | .[0].results[] | .scenario as $name
			| .instructions - ($counts[] | select(.scenario == $name) | .p50) | fabs <= 12' traced.json counted.json
	done
}

@test "two boots give the same profile" {
	for machine in count uml; do
		srv6bench explain l2encap --on $machine --json >first.json
		srv6bench explain l2encap --on $machine --json >second.json
		holds '.[0].results[0].functions == .[1].results[0].functions' first.json second.json
	done
}

@test "the L2 fix is explained down to its line, and ab ends with its cause" {
	run -0 --separate-stderr srv6bench explain l2encap --on uml --patch "$PATCHES/l2-fix.patch" --lines
	[[ $(grep -A 2 'line, with all' <<<"$output") == *'net/ipv6/seg6_iptunnel.c:'*', in seg6_do_srh()'*'if (pskb_expand_head(skb, skb->mac_len'* ]]
	run -0 --separate-stderr srv6bench ab forward6 l2encap --on uml --patch "$PATCHES/l2-fix.patch" --runs 4 \
		--threshold 50 --format commit -o ab.json
	[[ $output == *'Traced, l2encap goes from'*'pskb_expand_head (gone)'*'A trace of forward6 has the same'* ]]
	((${#lines[@]} > 20 && $(wc -L <<<"$output") <= 72))
	srv6bench compare ab.json --threshold 50 | grep 'pskb_expand_head (gone)'
}

@test "the link-down patch is explained down to its function, from a sample of look-ups" {
	run -0 --separate-stderr srv6bench explain fib4 --on uml --patch "$PATCHES/linkdown-order.patch" --json
	holds '.results[] | .operations == 16 and .instructions == ([.functions[].self] | add)'
	holds '.difference | .change < 0 and (.functions[0].function | test("^fib_(lookup_good_nhc|table_lookup)$"))'
}

@test "an operation that is too long is an error, and leaves no guest" {
	for machine in count uml; do
		fails 2 'has not ended after 100 instructions' env "MARK=$BATS_TEST_TMPDIR" srv6bench explain encap --on $machine --max-steps 100
		run ! grep -lsa "MARK=$BATS_TEST_TMPDIR" /proc/[0-9]*/environ
	done
}

@test "a guest that cannot be ptraced is a clear error" {
	# strace makes srv6bench's first ptrace() fail, and leaves its children alone.
	fails 2 'this host forbids ptrace' strace -o /dev/null -e trace=ptrace -e inject=ptrace:error=EPERM:when=1 \
		srv6bench explain encap --on uml
}
