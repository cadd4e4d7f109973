# SPDX-License-Identifier: GPL-2.0-only
# The checks `checksum` and `gso` can pass, and can fail in each mode and behaviour by itself.

load ../helpers

FIXED=(--on uml --base-patch "$PATCHES/offload-fixes.patch")

# A value of ipv6.spoil_in, and the scenarios that it leads to; see patches/offload-faults.patch.
declare -gA PLACES=(
	[0]=inline [1]='encap encap.hmac encap4' [2]=l2encap [3]=encap.red [4]=l2encap.red
	[101]=End [102]=End.X [103]=End.T [104]=End.DX2 [105]=End.DX6 [106]=End.DX4 [107]=End.DT6
	[108]=End.DT4 [109]=End.B6 [110]=End.B6.Encaps [116]=End.DT46 [201]=End.psp [501]=End.next-csid
)

# spoils_each FAULT CHECK KEY [PLACE]: each place but that one fails in its own cases alone, which have the key.
spoils_each() {
	local place
	for place in "${!PLACES[@]}"; do
		[[ $place != "${4-}" ]] || continue
		run -3 --separate-stderr srv6bench check "$2" "${FIXED[@]}" --patch "$PATCHES/offload-faults.patch" \
			--append "ipv6.spoil=$1 ipv6.spoil_in=$place" --json
		holds ".checks[0].failures | map(sub(\":psp=on,\"; \".psp:\") | split(\":\")[0]) | unique | join(\" \") == \"${PLACES[$place]}\""
		holds ".checks[0].failures | all(test(\"$3\"))"
	done
}

@test "with the known faults fixed, every case holds" {
	run -0 --separate-stderr srv6bench check checksum gso "${FIXED[@]}" --json
	holds '.checks | all(.status == "pass" and .skipped == [])'
}

@test "a new fault in a case that has a known one is not labelled as known" {
	run -3 --separate-stderr srv6bench check checksum --on uml --base-patch "$PATCHES/no-advance.patch" --json
	holds '.checks[0] | .failures - .known_failures | any(startswith("End.B6.Encaps:tunsrc=off,csum=complete: packets came out wrong"))'
}

# End.DX2 hands its frame straight to a device, which discards a complete sum. And GRO merges none for it.
@test "checksum catches a wrong complete sum in each mode and behaviour" {
	spoils_each 1 checksum csum=complete 104
}

@test "checksum catches a misplaced partial one in each" {
	spoils_each 2 checksum csum=partial
}

@test "gso catches wrongly cut frames in each" {
	spoils_each 3 gso 'gso=|burst=' 104
}
