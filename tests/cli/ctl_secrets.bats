# SPDX-License-Identifier: GPL-2.0-only
# Tests whether other users of the machine can take srv6ctl's locks or read its secrets.
# bats file_tags=quick
# shellcheck disable=SC2016,SC2154 # perl expands these, and bats' run sets stderr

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

		fails 2 'another user or program has the socket' unshare -m bash -c 'mount -t tmpfs -o ro run /run/srv6ctl; srv6ctl batch /dev/null'
		watch node.conf
		trap 'kill $stranger $watcher' EXIT
		fails 2 "process $watcher already watches" srv6ctl apply --watch node.conf
	END
}

@test "an error does not quote text that could be a secret, but does name a typing error" {
	mkdir etc
	echo 'route add blackhole 10.5.0.0/16' >etc/a.conf
	for secret in TOPSECRET 'a TOPSECRET phrase' '{TOPSECRET}' '{"TOPSECRET' 'begin TOPSECRET' 'keep TOPSECRET' '-4 TOPSECRET' \
		'hmac set TOPSECRET sha256' 'hmac del 7 TOPSECRET' 'sysctl net.ipv4.tcp_fastopen_key=TOPSECRET#' $'sr hmac set 8 sha256\nTOPSECRET'; do
		echo "$secret" >etc/key7
		fails 1 'etc/key7, line' srv6ctl diff etc/*
		[[ $stderr != *TOPSECRET* ]]
		fails 1 'etc/key7, line' srv6ctl --dry-run batch etc/key7
		[[ $stderr != *TOPSECRET* ]]
	done
	echo TOPSECRET >key.scenario
	fails 1 'key.scenario, line 1' srv6bench run key.scenario
	[[ $stderr != *TOPSECRET* ]]
	fails 1 "unknown object 'rotue'" srv6ctl diff <(echo 'rotue add 10.5.0.0/16 dev lo')
	fails 1 "unknown object 'ip'" srv6ctl diff <(echo 'ip route add 10.5.0.0/16 dev lo')
	fails 1 "unknown route command 'adx'" srv6ctl diff <(echo 'route adx 10.5.0.0/16 dev lo')
	fails 1 "unknown word 'dve'" srv6ctl diff <(echo 'r a 10.5.0.0/16 dve lo')
}

@test "a sysctl that only root may read is in no public file, log, export or error" {
	node <<-'END' | in_namespace
		name=net.ipv4.tcp_fastopen_key old=11111111-11111111-11111111-11111111 new=22222222-22222222-22222222-22222222
		public() { find /run/srv6ctl -type f -perm -o=r -exec cat {} +; }
		sysctl -qw $name=$old
		printf '%s\n' "sysctl set $name=$new" 'link set eth1 up' >node.conf
		has "$(srv6ctl diff --secrets node.conf || :)" $new
		{
			srv6ctl diff node.conf || srv6ctl -j diff node.conf || srv6ctl apply node.conf
			public
			differences "$NOTHING" || srv6ctl -j export node own || srv6ctl export node own -o exported || cat exported
			srv6ctl apply exported
			apply "sysctl set $name=22222222-A-B-C" || apply "sysctl set $name=22222222" || :
		} >said 2>&1
		has "$(<said)" "$name is left out"
		silent sed -n '/11111111\|22222222/p' said
		is "$(srv6ctl sysctl show $name)" "$name=$new"

		# Imitate an earlier release, which kept the secret in the public file of the
		# record.
		record=$(echo /run/srv6ctl/record-*[0-9])
		tail -n +2 "$record.secret" >>"$record"
		rm "$record.secret"
		srv6ctl apply node.conf
		[[ $(public) != *$old* ]]
		apply "$NOTHING"
		is "$(sysctl -n $name)" $old
	END
}

# bats test_tags=long
@test "a result is as private as the scenario file whose text it keeps" {
	umask 022
	printf '%s\n' 'shell : TOPSECRET' 'time :' >private.scenario
	cp private.scenario public.scenario
	chmod 640 private.scenario
	touch existing.json
	measure() { srv6bench run --attach "$GUESTS/$KERNEL" --samples 3 "$@"; }
	measure private.scenario -o existing.json --json >printed.json
	measure public.scenario -o public.json
	srv6bench show existing.json --json >copy.json
	grep -q TOPSECRET copy.json
	[[ $(stat -c %a existing.json printed.json copy.json public.json | xargs) == '600 600 600 644' ]]
}
