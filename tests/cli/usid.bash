# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Helpers for the tests that use the example network in examples/usid.

# in_source_tree: runs the script from stdin at the top of the source tree, in a fresh guest. These
# tests mostly wait for answers, and in a shared guest they would block all other tests meanwhile.
in_source_tree() {
	in_fresh_guest <<<"cd ${TESTS@Q}/..; $(cat)"
}

# in_usid_network: like in_source_tree, but first builds the example network.
in_usid_network() {
	in_source_tree <<-END
		examples/usid/network.sh up
		$(cat <<-'SCRIPT'
			on() { ip netns exec "$@"; }
			# check STATUS FILTER NODE WORD...: runs srv6ctl on the node, and checks
			# that it exits with STATUS and that the jq filter is true of its JSON
			# output.
			check() {
				local status=0 json
				json=$(srv6ctl --json -n "${@:3}") || status=$?
				jq -e "$2" <<<"$json" >/dev/null || { echo "not true: $2 of ${*:3}: $json" >&2 && return 1; }
				is $status "$1"
			}
			# Turn off the ICMP rate limits, or one trace would use up the errors that
			# the next needs.
			for node in pe1 p1 p2 p3 pe2; do
				on $node sysctl -qw net.ipv6.icmp.ratelimit=0 net.ipv4.icmp_ratelimit=0
			done
		SCRIPT
		)
		$(cat)
	END
}
