# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2154 # common.sh and apt.sh set the variables
# Fetches stock kernels, which are those that Debian or Ubuntu has built. They are unpacked into the
# cache and never installed, so the boot menu does not change. A release is one build, named as
# `uname -r` prints it. A series is the first two numbers of a release. A series keeps meaning the
# release that was fetched first, so that results are repeatable.

PREFERRED_SERIES=6.12
# The meta-packages for the default kernel of Debian and of Ubuntu.
OWN_KERNELS=(linux-image-amd64 linux-image-generic)

stock=$cache/debian

is_series() {
	[[ $1 =~ ^[0-9]+\.[0-9]+$ ]]
}

series_of() {
	grep -oE '^[0-9]+\.[0-9]+' <<<"$1"
}

# meta_releases PACKAGE...: prints the releases that these meta-packages currently depend on.
meta_releases() {
	local meta

	for meta; do
		depends "$meta" '^linux-image-[0-9]' | sed 's/^linux-image-//'
	done
}

# series_release SERIES: prints the series' release that a meta-package depends on, or else its
# newest release in the standard flavour (amd64 or generic).
series_release() {
	local series=${1//./\\.}

	{
		meta_releases "linux-image-$1-amd64" "${OWN_KERNELS[@]}" | grep "^$series\\." || true
		package_names "linux-headers-$1" | tac |
			sed -nE "s/^linux-headers-($series(\\.[^-]+)?(-[0-9]+|-0\\.deb[0-9.]+)?-(amd64|generic))$/\\1/p" |
			while read -r release; do
				# In Debian 12, linux-headers-6.12-amd64 is a meta-package, and not
				# a release.
				[[ -n $(meta_releases "linux-image-$release") ]] || echo "$release"
			done
	} | sed -n 1p
}

# release_in_lists SERIES|RELEASE: prints the matching release in the current package lists, if any.
release_in_lists() {
	if is_series "$1"; then
		series_release "$1"
	elif has_package "linux-headers-$1"; then
		echo "$1"
	fi
}

# find_release SERIES|RELEASE: sets $release, which is empty if this distribution has no such kernel
# package. It also searches Debian's backports, whether or not the system uses them.
find_release() {
	local codename

	use_system_suites "$1"
	release=$(release_in_lists "$1")
	[[ -z $release ]] || return 0
	codename=$(debian_index CODENAME)
	[[ -n $codename && $codename != sid ]] || return 0
	use_suites backports "${codename%%-*}-backports"
	release=$(release_in_lists "$1")
}

# Fails if the package lists could not be read. Call it before concluding that a package does not
# exist, since incomplete lists cannot show that.
need_lists() {
	use_system_suites "$1"
	[[ -n $(meta_releases "${OWN_KERNELS[@]}") ]] ||
		fail 2 "apt knows no kernel for amd64, so '$1' cannot be fetched$(update_errors)"
}

not_found() {
	need_lists "$1"
	fail 1 "no kernel '$1': give a series that Debian has (such as 6.1 or 6.12)," \
		"a release (see uname -r) or a build directory"
}

# Sets $name to the default series. That is the preferred series if the distribution has a package
# of it, or else the series of the distribution's default kernel. The choice is saved so that
# results are repeatable, unless some package lists could not be read.
default_series() {
	local choice=$cache/apt/default-series

	name=$(grep -sxE '[0-9]+\.[0-9]+' "$choice") && return
	name=$PREFERRED_SERIES
	[[ ! -d $stock/$name ]] || return 0
	lock "$cache/apt" 'a kernel'
	need_lists "$name"
	[[ -z $(series_release "$name") ]] || return 0
	name=$(series_of "$(meta_releases "${OWN_KERNELS[@]}" | sed -n 1p)")
	say "apt has no ready-made Linux $PREFERRED_SERIES, so the default is $name$(update_errors)"
	[[ -n $(update_errors) ]] || echo "$name" >"$choice"
}

# lacks_image SERIES: succeeds if the series has no usable image, and so must be built from source.
lacks_image() {
	local mark=$cache/apt/no-image-$1

	is_series "$1" && [[ ! -d $stock/$1 ]] || return 1
	[[ ! -f $cache/sources/$1 || ! -f $mark ]] || return 0
	lock "$cache/apt" "Linux $1"
	need_lists "$1"
	find_release "$1"
	[[ -z $release ]] || return 1
	[[ -n $(update_errors) ]] || touch "$mark"
}

# release_packages PACKAGE...: prints these packages, and the packages of the same kernel that they
# depend on. The names vary: Debian splits an image into three packages from 6.19 on, and Ubuntu's
# common headers have no suffix. But they all contain the version, unlike linux-base and
# linux-firmware.
release_packages() {
	local package
	local -a parts

	for package; do
		echo "$package"
		mapfile -t parts < <(depends "$package" '^linux-.*[0-9]\.[0-9]')
		release_packages "${parts[@]}"
	done | sort -u
}

# The Makefile in Debian's headers has absolute paths under /usr/src. This makes them relative to
# the Makefile's own location.
make_relocatable() {
	local makefile=$1/Makefile

	grep -q '^include /usr/src/' "$makefile" || return 0
	# shellcheck disable=SC2016 # make expands these
	sed -i -e 's|/usr/src|$(usr_src)|g' \
		-e '1i usr_src := $(realpath $(dir $(lastword $(MAKEFILE_LIST)))..)' "$makefile"
}

# find_image ROOT RELEASE: sets $image to the path of that release's image under ROOT.
find_image() {
	image=${1%/}/boot/vmlinuz-$2
	[[ -e $image ]] || image=${1%/}/lib/modules/$2/vmlinuz
}

fetch_release() {
	local release=$1 root=$scratch/root
	local -a packages=("linux-image-$1" "linux-headers-$1")

	# Ubuntu puts many network modules in a separate package.
	! has_package "linux-modules-extra-$release" || packages+=("linux-modules-extra-$release")
	mapfile -t packages < <(release_packages "${packages[@]}")
	need depmod kmod
	need_room "$(packages_mb "${packages[@]}")" "for Linux $release"
	say "fetching Linux $release into $cache"
	download "$root" "${packages[@]}"

	# Merge /lib into /usr/lib. The packages of one release may use both, which are the same
	# directory on a real system.
	mkdir -p "$root/lib" "$root/usr/lib"
	cp -alT "$root/lib" "$root/usr/lib"
	rm -r "${root:?}/lib"
	ln -s usr/lib "$root/lib"

	find_image "$root" "$release"
	[[ -s $image ]] || fail 2 "there is no kernel image in ${packages[*]}"
	quietly "depmod failed" depmod -b "$root" "$release"
	make_relocatable "$root/usr/src/linux-headers-$release"
	publish "$root" "$stock/$release"
}

# adopt_entry DIR: accepts a cache entry that has no manifest, because an older srv6bench made it.
# Such an entry cannot be verified, so it is normally fetched again. This function is for a release
# that is no longer available. It trusts the entry, provided that the entry has a kernel and has not
# been moved.
adopt_entry() {
	local release=${1##*/}
	local headers=$1/usr/src/linux-headers-$release

	[[ ! -e $1/.manifest && -s $1/boot/vmlinuz-$release ]] || return 1
	grep -qsF "include $1/usr/src/" "$headers/Makefile" || return 1
	say "$release cannot be fetched, so it is used as it is; if it does not work, delete $1"
	sed -i "s|$1/usr/src|/usr/src|" "$headers/Makefile"
	make_relocatable "$headers"
	write_manifest "$1"
}

# fetch_stock SERIES|RELEASE: fetches the kernel into the cache. A series becomes a link to its
# release.
fetch_stock() {
	local earlier

	earlier=$(realpath -m "$stock/$1")
	find_release "${earlier##*/}"
	if [[ -z $release ]] && adopt_entry "$earlier"; then
		return
	fi
	if [[ -z $release && $earlier != */"$1" ]]; then
		say "${earlier##*/} is no longer served, so $1 moves on to its present release"
		find_release "$1"
	fi
	[[ -n $release || ! -d $earlier ]] ||
		fail 2 "$earlier is damaged, and that release is no longer served; delete it"
	[[ -n $release ]] || not_found "$1"
	is_whole "$stock/$release" || fetch_release "$release"
	[[ $1 == "$release" ]] || ln -sfnT "$release" "$stock/$1"
}

# use_stock SERIES|RELEASE: fetches the kernel if necessary, and sets $root, $release, $image and
# $build.
use_stock() {
	root=$(realpath -m "$stock/$1")
	if is_series "$1" && [[ -d $stock/$1 && ! -L $stock/$1 ]]; then
		fail 2 "$stock/$1 should be a link to a release, and is a directory; delete it"
	fi
	if ! is_whole "$root"; then
		report_damage "$root"
		lock "$cache/apt" "Linux $1"
		is_whole "$stock/$1" || fetch_stock "$1"
		root=$(realpath "$stock/$1")
	fi
	release=${root##*/}
	find_image "$root" "$release"
	# shellcheck disable=SC2034 # the caller reads it
	build=$root/usr/src/linux-headers-$release
}
