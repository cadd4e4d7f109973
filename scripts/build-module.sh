#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-only
# Builds srv6bench.ko for a kernel, without writing to the kernel's tree or to our source tree.
# Usage: [OBJECTS=DIR] build-module.sh KDIR OUTPUT [MAKE ARGUMENT...]
# If OBJECTS is set, the object files are kept in that directory, and are compiled again only if a
# kernel header has changed.
set -euo pipefail

kdir=$1
output=$2
shift 2
top=$(dirname "$(realpath "$0")")/..

if [[ ! -f $kdir/Makefile ]]; then
	echo "no kernel headers in $kdir: install linux-headers or kernel-devel for that kernel" >&2
	exit 2
fi

# Build in a copy of the sources, since kbuild puts objects next to their sources, and does not
# accept a path with a space in it.
work=${OBJECTS:-$(mktemp -d)}
[[ -n ${OBJECTS-} ]] || trap 'rm -rf "$work"' EXIT
if [[ ! -e $work/built ]]; then
	rm -rf "$work/kmod" "$work/include"
	mkdir -p "$work/include"
	cp -r "$top/kmod" "$work"
	cp -r "$top/include/srv6bench" "$work/include"
fi
rm -f "$work/built"

# option NAME: prints the value of that option in the kernel's configuration.
option() {
	sed -n "s/^CONFIG_$1=//p" "$kdir/include/config/auto.conf" 2>/dev/null || true
}

# llvm_tool NAME MAJOR: prints the path of that major version of the tool if it is installed, and
# otherwise that of the default version.
llvm_tool() {
	command -v "$1-$2" || command -v "$1" || {
		echo "the kernel in $kdir was built with $1, so its modules need $1 too: install it" >&2
		exit 2
	}
}

# Use the same tools that built the kernel, since its compiler flags suit only those. The caller's
# arguments come last, so they override these.
tools=()
[[ -z $(option UML) ]] || tools+=(ARCH=um)
[[ -z $(option CC_IS_CLANG) || " $*" == *' CC='* ]] ||
	tools+=("CC=$(llvm_tool clang $(($(option CLANG_VERSION) / 10000)))")
[[ -z $(option LD_IS_LLD) ]] || tools+=("LD=$(llvm_tool ld.lld $(($(option LLD_VERSION) / 10000)))")
set -- "${tools[@]}" "$@"
# Skip BTF, which would need pahole and vmlinux, and which nothing reads.
env -u MAKEFLAGS -u MAKELEVEL make -s -j"$(nproc)" -C "$kdir" M="$work/kmod" \
	CONFIG_DEBUG_INFO_BTF_MODULES= "$@" modules
# Strip the debug information, which makes the module load far faster in an emulator.
"${CROSS_COMPILE:-}strip" --strip-debug -o "$output.$$" "$work/kmod/srv6bench.ko"
mv "$output.$$" "$output"
touch "$work/built"
