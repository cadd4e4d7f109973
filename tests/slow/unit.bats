# SPDX-License-Identifier: GPL-2.0-only
# Tests of srv6ctl with systemd, in a guest: the unit under a real service manager, apply --watch
# beside networkd, and apply beside udev.

load ../helpers

@test "the confined unit starts, mends, reloads, and stops without removing anything" {
	make -s -C "$TESTS/.." -o "$BUILD/srv6ctl" O="$BUILD" PREFIX=/run/usr DESTDIR="$PWD/root" install-srv6ctl install-unit
	run -0 srv6bench lab --on emulated -- bash -euo pipefail -c \
		"$(cat "$TESTS"/{guest.bash,cli/node.bash,slow/systemd.bash})" - "$PWD/root"
}

@test "networkd removes our routes and rules unless it is told not to, and a watch puts them back" {
	run -0 srv6bench lab --on emulated -- bash -euo pipefail -c \
		"$(cat "$TESTS"/{guest.bash,cli/node.bash,slow/networkd.bash})"
}

@test "udev does not overwrite the sysctls that srv6ctl gives a new device" {
	run -0 srv6bench lab --on emulated -- bash -euo pipefail -c \
		"$(cat "$TESTS"/{guest.bash,cli/node.bash,slow/udev.bash})"
}
