# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Tests srv6ctl beside Debian's udev, which is set up to write rp_filter=2 to each new device, 2
# seconds after the device appears. This file runs in a guest, after node.bash.

mkdir -p /run/udev/rules.d /run/sysctl.d
echo 'net.ipv4.conf.*.rp_filter=2' >/run/sysctl.d/99-test.conf
echo 'ACTION=="add", SUBSYSTEM=="net", RUN+="/bin/sleep 2"' >/run/udev/rules.d/10-late.rules
/lib/systemd/systemd-udevd &
trap 'kill $!' EXIT
soon udevadm control --ping

filter() {
	udevadm settle
	cat "/proc/sys/net/ipv4/conf/$1/rp_filter"
}
dummies untouched
is "$(filter untouched)" 2

apply $'link add red type vrf table 9\nsysctl set net.ipv4.conf.red.rp_filter=0'
is "$(filter red)" 0
has "$(srv6ctl export node 2>/dev/null || :)" 'net.ipv4.conf.red.rp_filter=0'

dummies theirs
apply 'sysctl set net.ipv4.conf.theirs.rp_filter=0'
is "$(filter theirs)" 0

srv6ctl batch <<<$'vrf add blue table 8\nsysctl set net.ipv4.conf.blue.rp_filter=0'
is "$(filter blue)" 0

srv6ctl vrf add green table 7
srv6ctl sysctl set net.ipv4.conf.green.rp_filter=0
is "$(filter green)" 0
