# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2154 # run sets stderr

load ../source

@test "bisect finds a planted slowdown among 16 commits, past one that does not build" {
	local file=$TREE/net/ipv6/seg6_iptunnel.c culprit
	for n in {1..16}; do
		case $n in
		8) echo 'not C' >>"$file" ;;
		9) sed -i '/^not C$/d' "$file" ;;
		11) in_tree apply "$PATCHES/no-input-cache.patch" ;;
		*) echo "/* $n */" >>"$file" ;;
		esac
		in_tree commit -qam "step $n"
	done
	culprit=$(in_tree rev-parse HEAD~5)

	touch stamp
	run -0 --separate-stderr srv6bench bisect encap --on count --kernel "$TREE" --good base --bad HEAD --json
	holds ".commit == \"$culprit\" and .comparison.comparisons[0].change == .step"
	holds '.tried | map(select(.mark == "skip") | .subject) == ["step 8"]'
	silent find "$TREE" -newer stamp

	fails 2 'no step' srv6bench bisect encap --on count --kernel "$TREE" --good base --bad HEAD~15
}
