# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Sets up a freshly booted node with two links, eth1 and eth2, and defines helpers for tests on it.
# This file runs after guest.bash.

cd "$(mktemp -d)" || exit
for link in 1 2; do
	printf '%s\n' "link add name eth$link type veth peer name far$link" "link set far$link addrgenmode none up"
done | ip -batch -

# shellcheck disable=SC2034 # the tests use it
REFUSED='rule add priority 999 goto 5' # the kernel refuses this line, at the last step of an apply

# apply LINES [OPTION...] and differences LINES [OPTION...] run srv6ctl apply and diff on the lines.
apply() {
	srv6ctl apply "${@:2}" - <<<"$1"
}
differences() {
	srv6ctl diff "${@:2}" - <<<"$1"
}

# Prints the state that a configuration file can set, as ip shows it. It leaves out what the kernel
# adds or changes by itself a moment later.
node_state() {
	ip -batch - <<<'link show
		address show scope global
		route show table all
		nexthop show
		rule show
		neigh show nud permanent
		neigh show proxy' | grep -vE ':.* dev .*proto kernel|l3mdev' |
		sed -E 's/ (tentative|linkdown)//; s/ (qdisc|state) [^ ]+//g; s/NO-CARRIER,|,LOWER_UP|,M-DOWN//g' | sort
	ip -6 rule | grep -v l3mdev
	grep . /proc/sys/net/ipv[46]/conf/*/{forwarding,accept_redirects} /proc/sys/net/ipv6/conf/*/seg6_enabled
}

# has_state STATE: checks that node_state still prints STATE.
has_state() {
	diff <(echo "$1") <(node_state)
}

# soon COMMAND...: repeats the command until it succeeds, and fails after a minute.
soon() {
	local deadline=$((SECONDS + 60))
	until "$@"; do
		((SECONDS < deadline)) || return 1
		sleep 0.05
	done
}

# has_route PREFIX [TEXT]: succeeds if there is a route for the prefix, and it contains TEXT.
has_route() {
	[[ $(srv6ctl route show "$1") == *"$1"*"${2-}"* ]]
}

# watch OPERAND...: starts apply --watch, and waits for its first round. Its process ID is left in
# $watcher, and its output goes to the file `log`.
watch() {
	: >log
	srv6ctl apply --watch "$@" >>log 2>&1 &
	watcher=$!
	trap 'kill $watcher; cat log' EXIT
	soon logged ' deleted'
}

logged() {
	grep -qF -- "$1" log
}
