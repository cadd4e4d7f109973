#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-only
# usage: install-packages.sh GROUP...
# Installs the missing Debian packages of each group, and prints their names.
set -euo pipefail

declare -A groups=(
	[build]='make gcc libc6-dev pkgconf libnl-3-dev libnl-route-3-dev libmnl-dev uthash-dev
		libjansson-dev libarchive-dev libzmq3-dev nettle-dev libdw-dev libzydis-dev
		libpcap-dev libbpf-dev'
	[lab]='qemu-system-x86 busybox-static kmod libelf1 libdw1 xz-utils iproute2'
	[kernel]='flex bison bc libelf-dev libssl-dev git'
	[test]='bats libcmocka-dev tcpdump jq procps bsdutils bzip2 zstd git
		bgpdump libxml2-utils ethtool linux-perf iputils-ping time bash-completion valgrind nftables systemd
		strace python3'
	[slow]='gcc-aarch64-linux-gnu lintian dkms clang lld debootstrap frr udev'
	[deb]='build-essential debhelper dh-dkms'
	[fuzz]='clang libclang-rt-dev'
	[lint]='clang clang-format clang-tidy shellcheck sparse mandoc'
)

if ! command -v apt-get >/dev/null; then
	echo 'Without apt, nothing is installed for you. README.md names the packages.' >&2
	exit 0
fi

missing=()
for group; do
	for package in ${groups[$group]}; do
		state=$(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null || true)
		grep -qx installed <<<"$state" || missing+=("$package")
	done
done
((${#missing[@]})) || exit 0

echo "Installing: ${missing[*]}" >&2
apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
((EUID == 0)) || apt=(sudo "${apt[@]}")
"${apt[@]}" update
"${apt[@]}" install -y --no-install-recommends "${missing[@]}" >/dev/null
