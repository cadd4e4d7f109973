# SPDX-License-Identifier: GPL-2.0-only
# Tests `make demo` as a newcomer would run it: in a minimal Debian, with an empty cache. These
# tests need root.
# shellcheck disable=SC2016 # apt and the inner shells expand their own variables

load ../helpers

# in_root COMMAND: runs a shell command in the chroot ./root, in a clone of the last commit.
in_root() {
	unshare -m sh -ec 'mount -t proc proc root/proc; mount --rbind /dev root/dev; mount --rbind /sys root/sys
		exec env -i HOME=/root PATH=/usr/sbin:/usr/bin chroot root sh -ec "cd /checkout; $1"' - "$1"
}

# demo_in SUITE: installs that Debian suite in ./root, and checks `make demo` there.
demo_in() {
	local mirror
	mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
	debootstrap --variant=minbase --include=make,ca-certificates "$1" root "$mirror" >log 2>&1 ||
		{ tail log && return 1; }
	cp -r /etc/apt/apt.conf.d/. root/etc/apt/apt.conf.d
	cp /etc/hosts /etc/resolv.conf root/etc
	# A mirror of sid may lag so far behind that its Release file has expired.
	echo 'Acquire::Check-Valid-Until "false";' >root/etc/apt/apt.conf.d/lagging
	git clone -q "file://$(git -C "$TESTS" rev-parse --show-toplevel)" root/checkout

	run -0 in_root 'make demo'
	[[ $output == *'encap seg6 mode encap segs'* && $output == *'50th='* && $output != *warning:* ]]
	grep -E '^l2encap +[0-9]+ ' <<<"$output"
	grep -E '^In instructions, on' <<<"$output" >&3
}

teardown() {
	rm -rf --one-file-system "$BATS_TEST_TMPDIR/root"
}

@test "make demo passes in a bare Debian 12" {
	demo_in bookworm
}

@test "make demo passes in a bare Debian 13, where the lab also boots the kernel of its backports" {
	demo_in trixie
	run -0 in_root 'build/srv6bench run encap --on count --kernel 7.3'
	[[ $output == *'fetching Linux 7.3'*'output verified'* ]]
}

@test "make demo passes in a bare sid, whose gcc has no warning, and whose QEMU can be pinned" {
	demo_in sid
	in_root 'scripts/install-packages.sh test
		make -s -j2 O=strict EXTRA_FLAGS=-Werror all units
		kdir=$(build/srv6bench lab --prepare --json | jq -r .build)
		scripts/build-module.sh "$kdir" strict.ko W=1 KCFLAGS=-Werror
		build/srv6bench run encap --on emulated --samples 300'
}
