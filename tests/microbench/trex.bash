# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2153 # the test sets SERVER
# Runs in a guest. Sets up two veth pairs, with the mock T-Rex server at their far ends.

ip -batch - <<-END
	link set lo up
	link add enp6s0f0 type veth peer name trex0
	link add enp6s0f1 type veth peer name trex1
END
# The far ends belong to the mock server, so this kernel must not route the packets that arrive
# there.
for dev in trex0 trex1; do
	echo 1 >/proc/sys/net/ipv6/conf/$dev/disable_ipv6
	ip link set $dev up
done
log=$(mktemp)
server=
trap 'kill $server; srv6ctl testbed down 2>/dev/null' EXIT

# serve SETTING=VALUE...: starts or restarts the mock server with these settings.
serve() {
	[[ -z $server ]] || { kill "$server" && wait "$server"; } || true
	: >"$log"
	"$SERVER" 4501 trex0 trex1 "$@" >>"$log" &
	server=$!
	until [[ -s $log ]]; do sleep 0.1; done
}

testbed() {
	srv6ctl testbed up --in enp6s0f0 --out enp6s0f1 --cpu 1 --peer-mac "${1:-02:00:00:00:11:22}" >/dev/null
}

throughput() {
	srv6bench throughput --gen trex://127.0.0.1 --runs 1 --duration 0.4 "$@"
}

# Checks that the ports of the server are idle and released, and that the routes of the benchmark
# are gone.
is_left_clean() {
	has "$(tail -n 1 "$log")" 'owned=00 sending=00'
	is "$(ip -6 route show b::/64; ip -6 route show f1::/16; ip sr tunsrc show)" 'tunsrc addr 12:3::2'
}
