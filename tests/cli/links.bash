# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Sets up a router with two links, and defines helpers that disturb a transaction on it. This file
# runs after guest.bash.

REFUSED='route add 10.99.0.0/16 via 10.99.99.99'

for link in 0 1; do
	ip -batch - <<-END
		link add name v$link type veth peer name p$link
		link set v$link addrgenmode none up
		link set p$link addrgenmode none up
		address add 10.$link.0.1/24 dev v$link
		address add fd0$link::1/64 dev v$link nodad
	END
done
# The kernel can take up to a second to notice that a link has a carrier.
while ip route | grep -q linkdown; do sleep 0.05; done

# many COUNT FORMAT: prints COUNT lines in the printf format, each with a different IPv6 prefix.
many() {
	seq "$1" | awk -v format="$2\n" '{ printf format, sprintf("2001:%x::/32", $1) }'
}

# flap LINE...: in the background, alternately adds and deletes the objects of these ip lines, with
# 100 changes a second. A % in a line stands for add or del.
flap() {
	touch flapping
	while [[ -e flapping ]]; do
		printf '%s\n' "${@/\%/add}"
		sleep 0.01
		printf '%s\n' "${@/\%/del}" | sed -E '/^nexthop/s/ via.*//'
		sleep 0.01
	done | ip -batch - &
	flapper=$!
	trap stop_flapping EXIT
}

stop_flapping() {
	trap - EXIT
	rm flapping
	wait "$flapper"
}

# at_first_change ACTION FILE [COMMAND]: runs srv6ctl batch, or COMMAND, on the file. Once the
# number of IPv6 routes has changed by more than 100, calls ACTION with the process ID of srv6ctl.
at_first_change() {
	local before now process
	read -ra before </proc/net/rt6_stats
	set -m
	env --default-signal=HUP srv6ctl "${3:-batch}" "$2" &
	process=$!
	set +m
	until read -ra now </proc/net/rt6_stats && (((0x${now[3]} - 0x${before[3]}) ** 2 > 100 ** 2)); do :; done
	$1 "$process"
	wait "$process"
}

# meanwhile ACTION LINES: runs a long batch that starts with LINES and fails at its last line.
# ACTION runs in the middle of the batch, while srv6ctl is stopped.
meanwhile() {
	action=$1
	{ echo "$2" && many 60000 'route add %s via fd00::2' && echo "$REFUSED"; } >long
	at_first_change act_while_stopped long
}

act_while_stopped() {
	kill -STOP "$1"
	"$action"
	kill -CONT "$1"
}
