# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2154 # common.sh sets the variables
# Builds srv6bench.ko for a kernel that the lab has not built itself, and keeps it in the cache.

module_id() {
	cat "$top"/kmod/* "$top"/include/srv6bench/* "$top/scripts/build-module.sh" | short_hash
}

# build_module KDIR RELEASE DIR: builds the module under DIR unless it is there, and sets $module to
# its path.
build_module() {
	local kdir=$1 release=$2 symbols=$1/Module.symvers entry

	[[ -f $symbols ]] ||
		fail 2 "no headers for $release in $kdir; install linux-headers-$release or kernel-devel"
	if [[ $kdir == "$cache"/debian/* ]]; then
		# A packaged release never changes. So its entry's name has no time stamp, and stays
		# valid if the cache is moved or copied.
		entry=$3/$(module_id)-packaged
	else
		entry=$3/$(module_id)-$(stamp "$symbols")
	fi
	# shellcheck disable=SC2034 # the caller reads it
	module=$entry/srv6bench.ko
	! is_whole "$entry" || return 0

	report_damage "$entry"
	[[ $kdir != "$cache"/* ]] || need_plain_path
	[[ $(realpath "$kdir") != *[[:space:]]* ]] ||
		fail 2 "the kernel cannot build modules from a path with a blank: $(realpath "$kdir")"
	need make make
	lock "$entry" "the module for $release"
	! is_whole "$entry" || return 0
	say "building the module for $release"
	mkdir "$scratch/module"
	quietly "the module does not build for $release" \
		bash "$top/scripts/build-module.sh" "$kdir" "$scratch/module/srv6bench.ko"
	publish "$scratch/module" "$entry"
}
