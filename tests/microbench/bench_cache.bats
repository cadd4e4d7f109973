# SPDX-License-Identifier: GPL-2.0-only
# Tests of how srv6bench fetches kernels, and of the cache in which it keeps them.
# shellcheck disable=SC2154,SC2016 # run sets stderr; an inner shell expands its own variables

load ../helpers
load repository

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	stage_kernel
	pack_as_ubuntu ubuntu
	pack_split split
	use_repository "$PWD/split"
	XDG_CACHE_HOME=$PWD/warm srv6bench lab --prepare
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	export XDG_CACHE_HOME=$PWD/cache
	entry=$XDG_CACHE_HOME/srv6bench/debian/$RELEASE
	boot=(srv6bench lab --on emulated -- sh -c 'insmod $SRV6BENCH_MODULE && uname -r')
}

teardown() {
	rm -rf "$BATS_TEST_TMPDIR/cache"
}

# Copies a filled cache to ./cache. So each test that uses it also shows that a cache can be moved.
warm_cache() {
	cp -a "$BATS_FILE_TMPDIR/warm" cache
}

# mounted ARGUMENTS COMMAND...: runs the command in a mount namespace, after `mount ARGUMENTS
# cache`.
mounted() {
	mkdir -p cache
	unshare -rm sh -ec "mount $1 cache"'; exec "$@"' - "${@:2}"
}

# bats test_tags=slow
@test "the module compiles against the x86 headers of the newest series that Debian serves" {
	local headers
	headers=$(env -u APT_CONFIG "$TESTS/microbench/headers.sh" cache)
	[[ $(printf '%s\n' 7.3 "${headers##*/linux-headers-}" | sort -V | head -n 1) == 7.3 ]]
	mkdir include
	cp -r "$TESTS/../kmod" .
	cp -r "$TESTS/../include/srv6bench" include
	# The fixdep, genksyms and objtool in these headers need the C library of a newer Debian
	# suite, so the build avoids them.
	env -u MAKEFLAGS make -s -j"$(nproc)" -C "$headers" M="$PWD/kmod" CC=gcc W=1 KCFLAGS=-Werror \
		'cmd_and_fixdep=$(cmd)' CONFIG_MODVERSIONS= CONFIG_OBJTOOL= srv6bench.o
	nm kmod/srv6bench.o | grep -w clock_khz
}

# bats test_tags=slow
@test "a distribution without 6.12 boots its own kernel: packed as Ubuntu's, or split as Debian's" {
	use_repository "$BATS_FILE_TMPDIR/ubuntu"
	run -0 --separate-stderr "${boot[@]}"
	[[ $output == "$RELEASE" && -f $entry/boot/vmlinuz-$RELEASE ]]
	rm -r cache
	warm_cache
	run -0 --separate-stderr "${boot[@]}"
	[[ $output == "$RELEASE" && -z $stderr && -f $entry/lib/modules/$RELEASE/vmlinuz ]]
}

@test "a default that was chosen while a source could not be read is told, and not kept" {
	warm_cache
	rm cache/srv6bench/apt/default-series
	cp -al "$BATS_FILE_TMPDIR/split" partial
	rm partial/{sources.list,apt.conf}
	use_repository "$PWD/partial"
	echo "deb [trusted=yes] copy:$PWD/missing ./" >>partial/sources.list
	run -0 --separate-stderr srv6bench lab --prepare
	[[ $stderr == *'so the default is 6.1'*missing* && ! -e cache/srv6bench/apt/default-series ]]
}

@test "a package without an image is an error, and is not cached" {
	cp -a "$BATS_FILE_TMPDIR/split" broken
	sed -i "s/linux-binary-$RELEASE (= 1), //" broken/Packages
	use_repository "$PWD/broken"
	fails 2 'there is no kernel image' srv6bench lab --prepare
	[[ ! -e $entry ]]
}

@test "a full cache, and one with a blank in its path, are refused before any download" {
	fails 2 'XDG_CACHE_HOME' mounted '-t tmpfs -o size=40m none' timeout 60 srv6bench lab --prepare
	[[ $stderr == *'MB free, and needs'* && $stderr != *'package lists of'* ]]
	fails 2 'XDG_CACHE_HOME' mounted '-t tmpfs -o size=16k none' srv6bench lab --prepare
	fails 2 'XDG_CACHE_HOME' env XDG_CACHE_HOME="$PWD/my cache" srv6bench lab --prepare
	[[ $stderr == *'a blank'* && $stderr != *'package lists of'* ]]
}

# bats test_tags=slow
@test "a damaged cache heals, and names the file" {
	local module
	warm_cache
	module=$(srv6bench lab --prepare --json | jq -r .module)
	truncate -s 1000 "$entry/lib/modules/$RELEASE/vmlinuz" "$module"
	truncate -s 0 cache/srv6bench/kits/*/scripts/lab/{init,kernel}.sh
	run -0 --separate-stderr "${boot[@]}"
	[[ $output == "$RELEASE" && $stderr == *'vmlinuz is damaged'*'srv6bench.ko is damaged'* ]]

	# Imitate a damaged entry from an earlier release, which wrote no manifest.
	find "$entry" \( -name '9p.ko*' -o -name .manifest \) -delete
	srv6bench lab --prepare
	[[ -n $(find "$entry" -name '9p.ko*') ]]
	# Damage the image without changing its size.
	dd if=/dev/zero of="$entry/lib/modules/$RELEASE/vmlinuz" bs=1k count=1 seek=99 conv=notrunc status=none
	run -0 --separate-stderr srv6bench lab --prepare
	[[ $stderr == *'vmlinuz is damaged'* ]]
}

@test "a warm cache works read-only, and says what it lacks or what to delete" {
	warm_cache
	run -0 --separate-stderr mounted '--bind -o ro cache' "${boot[@]}"
	[[ $output == "$RELEASE" && -z $stderr ]]
	fails 2 'is read-only, and needs Linux 6.12' mounted '--bind -o ro cache' srv6bench lab --prepare --kernel 6.12
	rm "$entry/lib/modules/$RELEASE/vmlinuz"
	fails 2 "delete $entry" mounted '--bind -o ro cache' srv6bench lab --prepare
	mv "$entry" copy && rm "${entry%/*}/6.1" && mv copy "${entry%/*}/6.1"
	fails 2 'should be a link' srv6bench lab --prepare
}
