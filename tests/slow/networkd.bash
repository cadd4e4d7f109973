# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2154 # watch sets watcher
# Tests what the documentation says about running beside systemd-networkd. This file runs after
# node.bash, in a guest of its own.

mkdir -p /run/systemd/{network,networkd.conf.d}
# With a read-only /sys, networkd does not wait for udev.
mount -o remount,bind,ro /sys

cat >node.conf <<-END
	link set eth1 up
	link set eth2 up
	address add fd00:2::1/64 dev eth2 nodad
	route add fc00::1 encap seg6local action End dev eth1
	route add fc00::2 encap seg6local action End dev eth2
	-6 rule add priority 900 to fc00::/64 lookup 100
END
# KeepConfiguration=no is normally the default, but not if the root is a network file system, as it
# is in a guest.
printf '%s\n' '[Match]' Name=managed '[Network]' Address=fd00:1::1/64 IPv6AcceptRA=no KeepConfiguration=no \
	>/run/systemd/network/eth1.network
watch node.conf

# has_link_state STATE: succeeds if networkd reports that administrative state for eth1.
has_link_state() {
	grep -qsx "ADMIN_STATE=$1" "/run/systemd/netif/links/$(ip -j link show eth1 | jq '.[0].ifindex')"
}

# Lets networkd configure eth1, and prints the objects that the watch had to add again.
mended_after_networkd() {
	local networkd
	rm -rf /run/systemd/netif
	: >log
	/lib/systemd/systemd-networkd >&2 &
	networkd=$!
	# With no udev to wait for, networkd would configure a link before it has read the routes.
	# So eth1 gets the name that networkd matches only after networkd has started.
	soon has_link_state unmanaged
	ip link set far1 down
	ip link property add dev eth1 altname managed
	soon eval 'ip link show eth1 | grep -q NO-CARRIER'
	ip link set far1 up
	soon has_link_state configured
	soon srv6ctl diff node.conf >&2
	kill $networkd
	wait $networkd
	ip link property del dev eth1 altname managed
	# Force one more round. Once that is logged, the earlier rounds are in the log too.
	ip route del fc00::2
	soon logged fc00::2
	grep ' add ' log | grep -v fc00::2 || :
}

mended_after_networkd >mended
has "$(<mended)" 'route add fc00::1 '
has "$(<mended)" 'rule add priority 900 '
is "$(wc -l <mended)" 2

printf '%s\n' '[Network]' ManageForeignRoutes=no ManageForeignRoutingPolicyRules=no \
	>/run/systemd/networkd.conf.d/srv6ctl.conf
mended_after_networkd >mended
silent cat mended

echo 'address add fd00:3::1/64 dev eth1 nodad' >>node.conf
kill -HUP "$watcher"
soon logged fd00:3::1
mended_after_networkd >mended
has "$(<mended)" 'address add fd00:3::1/64 dev eth1'
