# SPDX-License-Identifier: GPL-2.0-only
# Tests that apply --watch keeps working without notifications and without a reader for its log, and
# that it exits when it should.
# bats file_tags=quick

load ../helpers

node() {
	cat "$TESTS/cli/node.bash" -
}

# bats test_tags=long
@test "a watch repairs tunsrc, a key, a proxy and a sysctl, whose changes are not announced" {
	node <<-'END' | in_guest
		echo secret >key
		printf '%s\n' 'tunsrc set fd00::1' 'hmac set 7 sha256 file key' 'neighbour add proxy fd00::9 dev eth1' \
			'sysctl set net.ipv6.conf.eth1.hop_limit=33' >node.conf
		watch node.conf
		ip -batch - <<<$'sr tunsrc set fd00::2\nneighbour del proxy fd00::9 dev eth1'
		srv6ctl hmac del 7
		echo 64 >/proc/sys/net/ipv6/conf/eth1/hop_limit
		until (($(grep -c ' deleted' log) > 1)); do
			((SECONDS < 300))
			sleep 2
		done
		soon srv6ctl diff node.conf
	END
}

@test "a watch whose log is not read goes on repairing, and ends on SIGTERM" {
	node <<-'END' | in_namespace
		echo 'route add blackhole 10.5.0.0/16' >node.conf
		mkfifo log
		exec 9<>log
		dd if=/dev/zero of=log bs=4096 oflag=nonblock 2>/dev/null || :
		srv6ctl apply --watch node.conf >log 2>&1 &
		trap 'kill -KILL $!' EXIT
		for _ in 1 2 3; do
			soon has_route 10.5.0.0/16
			ip route del 10.5.0.0/16
		done
		kill $!
		soon eval '! kill -0 $! 2>/dev/null'
		trap - EXIT
		wait $!
	END
}

@test "a watch drops whole lines of a log that has fallen far behind, and counts them" {
	node <<-'END' | in_namespace
		seq 0 59999 | awk '{ printf "route add 11.%d.%d.0/24 dev late\n", $1 / 256, $1 % 256 }' >node.conf
		echo 'route add blackhole 10.5.0.0/16' >>node.conf
		mkfifo pipe
		exec 9<>pipe
		srv6ctl apply --watch node.conf >pipe 2>&1 &
		trap 'kill $(jobs -p)' EXIT
		# Once the watch has restored the route in a second round, it has finished logging
		# the first.
		soon has_route 10.5.0.0/16
		ip route del 10.5.0.0/16
		soon has_route 10.5.0.0/16
		cat <&9 >log &
		soon logged 'lines of this log were lost'
		silent sed -E "/^node.conf, line [0-9]+: route [^ ]+ waits: there is no device 'late'$|^route add bl|^1 added|were lost/d" <(sed '/were lost/q' log)
	END
}

@test "a watch and a monitor end when their namespace is deleted" {
	node <<-'END' | in_namespace
		echo 'link set v1 up' >node.conf
		ip netns add r1
		ip netns add other
		ip link add v0 type veth peer name v1 netns r1
		srv6ctl -n r1 monitor >news 2>&1 &
		monitor=$!
		watch -n r1 node.conf
		soon eval 'ip -n r1 route replace blackhole 10.5.0.0/16 metric $RANDOM; [[ -s news ]]'
		ip netns del other
		ip -n r1 link set v1 down
		soon srv6ctl -n r1 diff node.conf
		ip netns del r1
		soon logged 'the namespace has been deleted'
		trap - EXIT
		wait $watcher
		wait $monitor
		soon eval '! ip link show v0 2>/dev/null'
	END
}

@test "a watch under ip netns exec ends with its namespace too" {
	node <<-'END' | in_namespace
		echo 'link set lo up' >node.conf
		ip netns add watched
		ip netns exec watched timeout 200 srv6ctl apply --watch node.conf >log 2>&1 &
		soon logged ' deleted'
		ip netns del watched
		wait $!
		logged 'the namespace has been deleted'
	END
}
