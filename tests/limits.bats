# SPDX-License-Identifier: GPL-2.0-only
# Tests of input that exceeds the documented limits, and of output that cannot be written safely.
# bats file_tags=quick

load helpers

@test "an endless or binary file is refused by every reader" {
	fails 1 'not text' srv6bench show /dev/zero
	fails 1 'not text' srv6ctl batch /dev/zero
	fails 1 /dev/zero srv6bench table /dev/zero
	fails 1 'larger than 512 MiB' sh -c "yes | $BUILD/srv6bench show -"
	fails 1 'larger than 512 MiB' sh -c "yes { | $BUILD/srv6ctl diff -"
	fails 1 'at most 20000000 lines' sh -c "yes '' | $BUILD/srv6ctl batch"
	fails 1 'at most 524288 bytes' sh -c "yes | tr -d '\n' | srv6ctl batch"
}

@test "JSON that is nested too deeply is refused" {
	printf '{"routes":%s' "$(head -c 100000 /dev/zero | tr '\0' '[')" >deep
	fails 1 depth srv6bench show deep
	fails 1 depth srv6ctl diff deep
}

# bats test_tags=long
@test "a full disk is an error, and the earlier file stays whole" {
	in_guest <<-END
		unshare -m bash -euc '
			mount -t tmpfs -o size=8k none /mnt
			echo earlier >/mnt/picture.svg
			srv6bench show "\$0" --svg /mnt/picture.svg 2>&1 || echo "status \$?"
			cat /mnt/*' $(printf %q "$TESTS/samples/result-1.json") >/run/full
		has "\$(</run/full)" \$'No space left on device\nstatus 2\nearlier'
		is "\$(wc -l </run/full)" 3
	END
}

@test "a closed pipe is not a success" {
	seq 100000 | awk '{ printf "10.%d.%d.%d\n", $1 / 65536, $1 / 256 % 256, $1 % 256 }' >table
	sed 's/^/route add blackhole /' table >routes
	fails 2 'Broken pipe' bash -o pipefail -c 'srv6bench table table --list | true'
	# Like ip, srv6ctl is killed by SIGPIPE, unless that signal is ignored.
	run -141 env --default-signal=PIPE bash -o pipefail -c 'srv6ctl --dry-run batch routes | true'
	fails 2 'cannot write' env --ignore-signal=PIPE bash -o pipefail -c 'srv6ctl --dry-run batch routes | true'
}

# bats test_tags=long
@test "root does not write through a stranger's link in a shared directory" {
	in_guest <<-END
		echo 1 >/proc/sys/fs/protected_symlinks
		echo precious >/run/precious
		mkfifo /run/slow
		# The link comes after the path has been checked.
		srv6bench show /run/slow --svg /dev/shm/picture.svg &
		{
			nobody ln -s /run/precious /dev/shm/picture.svg
			cat $(printf %q "$TESTS/samples/result-1.json")
		} >/run/slow
		wait \$!
		is "\$(</run/precious)" precious
		has "\$(</dev/shm/picture.svg)" '</svg>'
	END
}
