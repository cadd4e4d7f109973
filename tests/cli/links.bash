# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# A router with two links, and the means to disturb a transaction on it. It runs after guest.bash.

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
# The kernel notices a carrier up to a second late.
while ip route | grep -q linkdown; do sleep 0.05; done

# many COUNT FORMAT: a line for each of so many IPv6 prefixes.
many() {
	seq "$1" | awk -v format="$2\n" '{ printf format, sprintf("2001:%x::/32", $1) }'
}

# flap LINE...: adds and deletes each in turn, 100 times a second. % stands for the command.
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

# at_first_change ACTION FILE [COMMAND]: runs the file as a batch, and once the number of IPv6 routes
# has moved by 100, calls the action with the process.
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

# meanwhile ACTION LINES: runs a batch of the lines, which is refused after the action has run.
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
