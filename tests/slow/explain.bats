# SPDX-License-Identifier: GPL-2.0-only
# Tests of srv6bench explain on every scenario, on kernels built from source, and under UML.

load ../helpers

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

# docs/explain.md lists the functions that may differ between the two.
@test "UML runs the same functions as x86-64, each with about as many instructions" {
	local known='_signals|_thunk|_bh|rcu|percpu|^((__)?netif_receive_skb|page_frag_free|ip6_dst_alloc)$'
	for pair in 'End.X encap' 'fib4 l2encap' 'forward4 End.DT6'; do
		# shellcheck disable=SC2086 # two words
		srv6bench explain $pair --on uml --json >uml.json
		# shellcheck disable=SC2086
		srv6bench explain $pair --on count --config small --json >x86.json
		jq -s --arg known "$known" 'map(.results | map(.functions | map(select(.function | test($known) | not)) | INDEX(.function)))
			| transpose | map(. as [$uml, $x86] | add | keys | map({function: ., uml: $uml[.].self, x86: $x86[.].self}))' uml.json x86.json >both.json
		holds '.[][] | (.uml * 1 - .x86 * 1 | fabs) <= 10 + .x86 / 4' both.json
		holds '.[] | (map(.uml) | add) / (map(.x86) | add) | . > 0.95 and . < 1.06' both.json
	done
}

@test "the L2 fix is explained down to its line" {
	needs_l2_fault
	run -0 --separate-stderr srv6bench explain l2encap --on uml --patch "$PATCHES/l2-fix.patch" --lines
	[[ $(grep -A 2 'line, with all' <<<"$output") == *'net/ipv6/seg6_iptunnel.c:'*', in seg6_do_srh()'*'if (pskb_expand_head(skb, skb->mac_len'* ]]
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
