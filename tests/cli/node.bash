# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# A node with two cables, eth1 and eth2, as a boot leaves it. It runs after guest.bash.

cd "$(mktemp -d)" || exit
for link in 1 2; do
	printf '%s\n' "link add name eth$link type veth peer name far$link" "link set far$link addrgenmode none up"
done | ip -batch -

# shellcheck disable=SC2034 # the tests use it
REFUSED='rule add priority 999 goto 5' # the last step of an apply, and the kernel refuses it

# apply LINES [OPTION...]; differences LINES [OPTION...]
apply() {
	srv6ctl apply "${@:2}" - <<<"$1"
}
differences() {
	srv6ctl diff "${@:2}" - <<<"$1"
}

# All that a node's file can say, as ip sees it, but for what the kernel makes a moment later.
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

# has_state STATE
has_state() {
	diff <(echo "$1") <(node_state)
}

# soon COMMAND...: it succeeds within a minute.
soon() {
	local deadline=$((SECONDS + 60))
	until "$@"; do
		((SECONDS < deadline)) || return 1
		sleep 0.05
	done
}

# has_route PREFIX [TEXT]
has_route() {
	[[ $(srv6ctl route show "$1") == *"$1"*"${2-}"* ]]
}

# watch OPERAND...: starts a watch, whose process is $watcher and whose output is in `log`.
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
