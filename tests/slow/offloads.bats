# SPDX-License-Identifier: GPL-2.0-only
# Tests that the checks `checksum` and `gso` can pass, and that they catch a fault in each single
# mode and behaviour.

load ../helpers

FIXED=(--on uml --base-patch "$PATCHES/offload-fixes.patch")

# Maps each value of ipv6.spoil_in, which selects the faulty mode or behaviour, to the scenarios
# that must then fail. See patches/offload-faults.patch.
declare -gA PLACES=(
	[0]=inline [1]='encap encap.hmac encap4' [2]=l2encap [3]=encap.red [4]=l2encap.red
	[101]=End [102]=End.X [103]=End.T [104]=End.DX2 [105]=End.DX6 [106]=End.DX4 [107]=End.DT6
	[108]=End.DT4 [109]=End.B6 [110]=End.B6.Encaps [116]=End.DT46 [201]=End.psp [501]=End.next-csid
)

# spoils_each FAULT CHECK KEY [PLACE]: puts the fault into each of PLACES in turn, except PLACE.
# CHECK must fail only in the scenarios of that place, and every failure must mention KEY.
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

# End.DX2 (104) is left out. It hands its frame straight to a device, which discards a
# CHECKSUM_COMPLETE sum, and GRO merges no frames for it.
@test "checksum catches a wrong complete sum in each mode and behaviour" {
	spoils_each 1 checksum csum=complete 104
}

@test "checksum catches a misplaced partial one in each" {
	spoils_each 2 checksum csum=partial
}

@test "gso catches wrongly cut frames in each" {
	spoils_each 3 gso 'gso=|burst=' 104
}
