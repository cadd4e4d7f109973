#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-only
# Fetches, finds or builds a kernel, and prints the fields of struct kernel, one on each line.
# Usage: kernel.sh um|x86_64 SERIES|RELEASE|DIRECTORY REVISION CONFIG ADDITIONS COMPILER SANITIZED TREE SOURCE TIP
# An empty argument takes the default. ADDITIONS has one CONFIG_OPTION=VALUE on each line. TREE is
# the hash of a source that is already in the store (see source.sh), and SOURCE describes it. TIP is
# the tree at the end of the patch series that TREE belongs to.
# shellcheck source=scripts/lab/common.sh
source "$(dirname "$0")/common.sh"
# shellcheck source=scripts/lab/apt.sh
source "$(dirname "$0")/apt.sh"
# shellcheck source=scripts/lab/stock.sh
source "$(dirname "$0")/stock.sh"
# shellcheck source=scripts/lab/source.sh
source "$(dirname "$0")/source.sh"
# shellcheck source=scripts/lab/module.sh
source "$(dirname "$0")/module.sh"
# shellcheck source=scripts/lab/uml.sh
source "$(dirname "$0")/uml.sh"
# shellcheck source=scripts/lab/layouts.sh
source "$(dirname "$0")/layouts.sh"
# shellcheck source=scripts/lab/build.sh
source "$(dirname "$0")/build.sh"

# Succeeds if this release is installed and a guest can boot it. On Ubuntu, only root can read the
# image.
is_installed() {
	local image

	find_image / "$1"
	[[ -e /lib/modules/$1/build && -r $image ]]
}

use_installed() {
	release=$1 root=/ build=/lib/modules/$1/build
	find_image / "$1"
	[[ -r $image ]] || fail 2 "cannot read /boot/vmlinuz-$1; choose another kernel with --kernel"
}

# Succeeds if a guest can boot the same release as the running kernel. The kernel under a container
# or under WSL may have no package to fetch.
running_kernel_will_do() {
	local running

	running=$(uname -r)
	if ! has_apt || is_installed "$running" || [[ -d $stock/$running ]]; then
		return 0
	fi
	[[ ! -f $cache/apt/no-image-$running ]] || return 1
	lock "$cache/apt" 'a kernel'
	need_lists "$running"
	has_package "linux-headers-$running" && return
	touch "$cache/apt/no-image-$running"
	return 1
}

# Sets $name to the default kernel.
choose_default() {
	if [[ -z $must_build ]] && ! grep -qsx ID=debian /etc/os-release && running_kernel_will_do; then
		name=$(uname -r)
	else
		default_series
	fi
}

use_directory() {
	local id

	build=$(realpath "$1")
	image=$build/arch/x86/boot/bzImage
	[[ -f $image && -f $build/include/config/kernel.release ]] ||
		fail 1 "$1 holds neither a kernel's sources nor a built x86 kernel"
	release=$(<"$build/include/config/kernel.release")
	check_config "kernel $release"

	id=$cache/trees/$(sha256sum <<<"$build" | cut -c -12)
	root=$id/$(stamp "$image" "$build/modules.order")
	! is_whole "$root" || return 0
	report_damage "$root"
	lock "$id" "the modules of $1"
	! is_whole "$root" || return 0
	mkdir "$scratch/modules"
	quietly "cannot collect the modules of $1" env -u MAKEFLAGS \
		make -C "$build" INSTALL_MOD_PATH="$scratch/modules" INSTALL_MOD_STRIP=1 modules_install
	# Remove the modules of this tree's previous build, which are no longer needed.
	rm -rf "$id"
	publish "$scratch/modules" "$root"
}

# check_config TITLE: fails if the kernel's configuration lacks an option that a QEMU guest needs.
check_config() {
	local option missing=

	[[ -f $build/.config ]] || return 0
	for option in MODULES BLK_DEV_INITRD BINFMT_SCRIPT DEVTMPFS TMPFS PROC_FS SYSFS NET_NS IPV6 \
		SERIAL_8250_CONSOLE VIRTIO_PCI VIRTIO_CONSOLE NET_9P_VIRTIO 9P_FS; do
		grep -q "^CONFIG_$option=" "$build/.config" || missing+=" CONFIG_$option"
	done
	[[ -z $missing ]] || fail 2 "$1 cannot run in the lab without$missing"
}

# Sets $boot_modules to the modules that the guest needs to reach the host. They are paths under
# $root, on one line, in the order in which they must be loaded.
list_boot_modules() {
	local -a wanted=(virtio_pci virtio_console 9pnet_virtio 9p)

	need modprobe kmod
	[[ $arch != um ]] || wanted=(hostfs)
	boot_modules=$(modprobe -C /dev/null -d "$root" -S "$release" --show-depends -a "${wanted[@]}" |
		sed -n 's|^insmod .*/\(lib/modules/[^ ]*\).*|\1|p' | awk '!seen[$0]++' | paste -sd ' ')
}

arch=$1 name=$2 revision=$3 config=$4 additions=$5 compiler=$6 sanitized=$7 tree=$8 source=$9 tip=${10}

[[ $arch == um ]] || need qemu-system-x86_64 'qemu-system-x86'
need busybox 'busybox-static (busybox on Fedora)'
busybox=$(command -v busybox)
! ldd "$busybox" &>/dev/null || fail 2 "$busybox is not static; install the package busybox-static"

must_build=$revision$config$additions$compiler$sanitized$tree
[[ $arch != um ]] || must_build=yes
[[ -n $name$tree ]] || choose_default
if is_path "$name"; then
	[[ -d $name ]] || fail 1 "there is no directory '$name'"
	[[ -f $name/arch/x86/boot/bzImage || ! -f $name/Kconfig ]] || must_build=yes
elif [[ -z $must_build ]] && lacks_image "$name"; then
	must_build=yes
fi

if [[ -n $tree ]]; then
	read_store "$name"
	# If the store lacks the tree, this source cannot have been built before. It must be built
	# now, which needs a writable cache.
	store_git cat-file -e "$tree" 2>/dev/null || need_writable 'a build of this source'
elif [[ -n $must_build ]]; then
	open_store
	resolve_source "$name" "$revision"
fi
if [[ -n $must_build ]]; then
	use_source "$arch" "${config:-small}" "${compiler:-gcc}"
elif is_path "$name"; then
	use_directory "$name"
elif [[ ! $name =~ ^[0-9][[:alnum:].+~_-]*$ ]]; then
	fail 1 "no kernel '$name': give a series (such as 6.12), a release or a build directory"
elif is_installed "$name" || { [[ -d /lib/modules/$name ]] && ! has_apt; }; then
	use_installed "$name"
else
	use_stock "$name"
fi

if [[ -z $must_build ]]; then
	check_config "kernel $release"
	build_module "$build" "$release" "$cache/modules/$release"
fi
list_boot_modules
if [[ -n $must_build ]]; then
	vmlinux=$root/vmlinux
elif [[ -f $build/vmlinux ]]; then
	vmlinux=$build/vmlinux
else
	vmlinux=/usr/lib/debug/boot/vmlinux-$release
fi
printf '%s\n' "$release" "$image" "$vmlinux" "$build" "$root" "$module" "$boot_modules" "$busybox" \
	"$tree" "$source"
