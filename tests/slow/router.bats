# SPDX-License-Identifier: GPL-2.0-only
# Tests of transactions while a routing daemon changes routes: thousands of random transactions with
# a simulated daemon, and a few with FRR.
# shellcheck disable=SC2016 # the guest's shell expands these

load ../helpers

@test "5000 random transactions on random routers, beside a daemon" {
	run -0 unshare -r "$BUILD/tools/router-model" 1000 5000
	echo "# $output" >&3
	[[ $output =~ ^[0-9]{4}\ made,\ [0-9]{4}\ restored,\ [1-9] ]]
}

@test "5000 nodes, each taken through random configurations" {
	run -0 unshare -r "$BUILD/tools/node-model" 1000 5000
	echo "# $output" >&3
	[[ $output =~ ^[1-9][0-9]+\ undone\ after\ SIGKILL\;\ 20000\ configurations ]]
}

@test "20 random transactions on Debian's 6.1 and 6.12" {
	for kernel in 6.1 6.12; do
		KERNEL=$kernel run -0 in_guest <<<"cd \$(mktemp -d); PATH=${BUILD@Q}:\$PATH ${BUILD@Q}/tools/router-model 7000 20"
		[[ $output =~ ^[1-9][0-9]*\ made,\ [1-9] ]]
	done
}

@test "whole nodes, with VRFs, VLANs and SIDs: random transactions, and random configurations" {
	model() { srv6bench lab --on uml -- bash -c 'cd "$(mktemp -d)" && PATH=$0:$PATH "$0/tools/$1" "${@:2}"' "$BUILD" "$@"; }
	run -0 model router-model 1 40 node
	[[ $output =~ [1-9][0-9]*\ made,\ [1-9] ]]
	run -0 model node-model 10 30
	[[ $output == *'120 configurations, with VRFs and VLANs' ]]
}

@test "beside FRR, whose peer announces and withdraws: no route is lost, and none is copied" {
	run -0 srv6bench lab --on emulated -- bash -euo pipefail -c "$(<"$TESTS/guest.bash")"$'\n'"$(<"$TESTS/slow/frr.bash")"
}
