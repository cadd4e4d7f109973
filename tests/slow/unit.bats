# SPDX-License-Identifier: GPL-2.0-only
# The unit under a real systemd, which is the first process of a namespace in a guest.

load ../helpers

@test "the confined unit starts, mends, reloads, and stops without removing anything" {
	make -s -C "$TESTS/.." -o "$BUILD/srv6ctl" O="$BUILD" PREFIX=/run/usr DESTDIR="$PWD/root" install-srv6ctl install-unit
	run -0 srv6bench lab --on emulated -- bash -euo pipefail -c \
		"$(cat "$TESTS"/{guest.bash,cli/node.bash,slow/systemd.bash})" - "$PWD/root"
}
