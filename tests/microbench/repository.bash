# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Helpers that build an apt repository on disk, with Debian's 6.1 kernel packaged in the way of
# other distributions. Such a kernel is small and needs no download, so a test can afford to start
# with an empty cache.

# stage_kernel: copies the kernel's image, modules and headers to folders under ./parts, and sets
# $RELEASE.
stage_kernel() {
	local root modules

	root=$(srv6bench lab --prepare --kernel 6.1 --json | jq -r .root)
	export RELEASE=${root##*/}
	mkdir -p parts/{image,modules,headers/usr/src,common/usr/{src,lib},empty}
	install -D -m 600 -t parts/image/boot "$root/boot/vmlinuz-$RELEASE"
	modules=$(modprobe -C /dev/null -d "$root" -S "$RELEASE" --show-depends -a \
		virtio_pci virtio_console 9pnet_virtio 9p | sed -n 's|^insmod .*/\(lib/modules/[^ ]*\).*|\1|p' | sort -u)
	# shellcheck disable=SC2086 # one word a module
	(cd "$root" && cp --parents $modules "lib/modules/$RELEASE"/modules.{builtin,order} "$OLDPWD/parts/modules")
	cp -a "$root/usr/src/linux-headers-$RELEASE" parts/headers/usr/src
	cp -a "$root"/usr/src/*-common "$root"/usr/src/linux-kbuild* parts/common/usr/src
	cp -a "$root"/usr/lib/linux-kbuild* parts/common/usr/lib
}

# pack REPOSITORY PACKAGE PART [DEPENDS]: makes a package of the folder parts/PART, and adds it to
# the repository.
pack() {
	local deb=$1/$2.deb

	mkdir -p "$1" "parts/$3/DEBIAN"
	printf '%s\n' "Package: $2" 'Version: 1' 'Architecture: amd64' 'Maintainer: test <test@localhost>' \
		"Depends: ${4:-kmod}" 'Description: test' >"parts/$3/DEBIAN/control"
	dpkg-deb -Znone --root-owner-group -b "parts/$3" "$deb" >/dev/null
	{
		dpkg-deb -f "$deb"
		printf 'Filename: ./%s\nSize: %s\nSHA256: %s\n\n' "$2.deb" "$(stat -c %s "$deb")" "$(sha256sum <"$deb" | cut -c -64)"
	} >>"$1/Packages"
}

# use_repository DIR: makes apt use only this repository from now on.
use_repository() {
	echo "deb [trusted=yes] copy:$1 ./" >"$1/sources.list"
	printf '%s\n' "Dir::Etc::SourceList \"$1/sources.list\";" 'Dir::Etc::SourceParts "/dev/null";' \
		'Dir::State::status "/dev/null";' >"$1/apt.conf"
	export APT_CONFIG=$1/apt.conf
}

# Unlike Debian, Ubuntu has the meta-package linux-image-generic, separate packages for the modules,
# and no -common suffix on the common headers.
pack_as_ubuntu() {
	pack "$1" linux-image-generic empty "linux-image-$RELEASE, linux-firmware"
	pack "$1" "linux-image-$RELEASE" image "kmod, linux-base (>= 4.5), linux-modules-$RELEASE"
	pack "$1" "linux-modules-$RELEASE" empty
	pack "$1" "linux-modules-extra-$RELEASE" modules
	pack "$1" "linux-headers-$RELEASE" headers "linux-headers-${RELEASE%-amd64}, libc6"
	pack "$1" "linux-headers-${RELEASE%-amd64}" common
}

# Since Linux 7.3, Debian's linux-image-RELEASE package is empty, and the image is installed in the
# modules' directory.
pack_split() {
	install -D "parts/image/boot/vmlinuz-$RELEASE" "parts/binary/usr/lib/modules/$RELEASE/vmlinuz"
	pack "$1" linux-image-amd64 empty "linux-image-$RELEASE (= 1)"
	pack "$1" "linux-image-$RELEASE" empty "linux-base-$RELEASE (= 1), linux-binary-$RELEASE (= 1), linux-modules-$RELEASE (= 1)"
	pack "$1" "linux-base-$RELEASE" empty
	pack "$1" "linux-binary-$RELEASE" binary "linux-base-$RELEASE (= 1)"
	pack "$1" "linux-modules-$RELEASE" modules "linux-base-$RELEASE (= 1)"
	pack "$1" "linux-headers-$RELEASE" headers "linux-headers-${RELEASE%-amd64}-common (= 1)"
	pack "$1" "linux-headers-${RELEASE%-amd64}-common" common
}
