# SPDX-License-Identifier: GPL-2.0-only
# What other users of the machine can and cannot do: take a lock, or read a secret.
# bats file_tags=quick
# shellcheck disable=SC2016 # perl expands these

load ../helpers

node() {
	cat "$TESTS/cli/node.bash" -
}

# bats test_tags=long
@test "another user who takes the names of the locks' sockets neither breaks nor blocks them" {
	node <<-'END' | in_guest
		setpriv --reuid=65534 perl -MSocket -e 'for (qw(configuration transaction watch confirm)) {
				socket(my $s, AF_UNIX, SOCK_STREAM, 0);
				bind($s, pack("S a108", AF_UNIX, "\0srv6ctl/$_")) or die;
				listen($s, 5) unless /transaction/;
				push @held, $s;
			} sleep 600' &
		stranger=$!
		trap 'kill $stranger' EXIT
		soon grep -q @srv6ctl/confirm /proc/net/unix
		echo 'route add blackhole 10.5.0.0/16' >node.conf
		fails 2 'no apply waits' srv6ctl confirm
		srv6ctl apply --confirm 600 node.conf
		fails 2 'not confirmed yet' srv6ctl apply --confirm 600 node.conf
		srv6ctl batch - <<<'route add blackhole 10.6.0.0/16' 2>said &
		soon grep -q 'waiting for the transaction of process' said
		silent ip route show 10.6.0.0/16
		srv6ctl confirm
		wait $!

		fails 2 'another user or program has the socket' unshare -m bash -c 'mount -t tmpfs -o ro run /run; srv6ctl batch /dev/null'
		watch node.conf
		trap 'kill $stranger $watcher' EXIT
		fails 2 "process $watcher already watches" srv6ctl apply --watch node.conf
	END
}
