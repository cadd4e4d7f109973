# SPDX-License-Identifier: GPL-2.0-only
# Tests that each check fails on a kernel with the fault that it looks for, and on no other kernel.
# shellcheck disable=SC2154 # run sets stderr

load ../helpers

# fails_only 'CHECK...' PATCH: checks that exactly these checks have failures with the patch that
# they do not have without it.
fails_only() {
	newly_fails --patch "$PATCHES/$2.patch"
	holds "map(select(.failures != []).name) | join(\" \") == \"$1\""
}

@test "with the L2 fix, the checks of reallocation pass, and its first version fails one" {
	needs_l2_fault
	srv6bench check l2encap-realloc realloc-once --on uml --patch "$PATCHES/l2-fix.patch"
	run -3 --separate-stderr srv6bench check l2encap-realloc realloc-once --on uml --base-patch "$PATCHES/l2-half-fix.patch" --json
	holds '.checks | .[0].status == "pass" and (.[1].failures | any(contains("headroom=64,cloned=on")))'
}

@test "encap-realloc catches a reallocation of every packet" {
	newly_fails --patch "$PATCHES/always-expand.patch"
	holds 'map(select(.failures != []).name) | .[0] == "encap-realloc" and all(contains("realloc"))'
}

@test "dst-cache catches a missing cache, on input and on output" {
	# With no cached route, the kernel does not know how much headroom the outgoing link needs,
	# and may reallocate twice.
	fails_only 'realloc-once dst-cache' no-input-cache
	fails_only dst-cache no-output-cache
	holds '.["dst-cache"].failures | all(contains("path=local"))'
}

@test "tunsrc catches a kernel that ignores it" {
	fails_only tunsrc ignore-tunsrc
}

@test "wire-format catches a fault that only a long SRH shows" {
	fails_only wire-format short-srh
	holds '.["wire-format"].failures | all(contains("segs=127") and contains("SRH"))'
}

@test "vlan-mac-header catches the stray write, and no tagged frame is then timed" {
	fails_only vlan-mac-header vlan-fault
	holds '.["vlan-mac-header"].failures | length == 6'
	fails 2 'write outside the buffer' srv6bench run forward6:vlan=5 --on uml \
		--patch "$PATCHES/vlan-fault.patch"
}
