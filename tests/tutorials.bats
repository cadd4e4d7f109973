# SPDX-License-Identifier: GPL-2.0-only
# The tutorials print what their pages show. The two that take longer are tested in slow/review.bats
# and microbench/bench_trex.bats.

load helpers
load tutorial

# A guest runs the srv6bench that started it, and the sanitized build is slow to start there.
PATH=$BUILD:$PATH

@test "the tutorial on a first route and its histogram prints what its page shows" {
	follow_tutorial "$TESTS/../docs/tutorial-first-steps.md"
}

@test "the tutorial on the uSID L3VPN prints what its page shows" {
	follow_tutorial "$TESTS/../docs/tutorial-l3vpn.md"
	(($(grep -c '^guest# .*\(trace\|--live\)' shown) == 11))
}
