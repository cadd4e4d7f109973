#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-only
# Builds srv6bench.ko for a kernel, writing to neither the kernel's tree nor ours.
# Usage: [OBJECTS=DIR] build-module.sh KDIR OUTPUT [MAKE ARGUMENT...]
# With OBJECTS the objects are kept there, and are compiled again only if a header has changed.
set -euo pipefail

kdir=$1
output=$2
shift 2
top=$(dirname "$(realpath "$0")")/..

if [[ ! -f $kdir/Makefile ]]; then
	echo "no kernel headers in $kdir: install linux-headers or kernel-devel for that kernel" >&2
	exit 2
fi

# kbuild puts objects beside their sources, and takes no path with a blank in it.
work=${OBJECTS:-$(mktemp -d)}
[[ -n ${OBJECTS-} ]] || trap 'rm -rf "$work"' EXIT
if [[ ! -e $work/built ]]; then
	rm -rf "$work/kmod" "$work/include"
	mkdir -p "$work/include"
	cp -r "$top/kmod" "$work"
	cp -r "$top/include/srv6bench" "$work/include"
fi
rm -f "$work/built"

# option NAME: its value in the kernel's configuration.
option() {
	sed -n "s/^CONFIG_$1=//p" "$kdir/include/config/auto.conf" 2>/dev/null || true
}

# llvm_tool NAME MAJOR: that version of the tool if it is installed, and else the default one.
llvm_tool() {
	command -v "$1-$2" || command -v "$1" || {
		echo "the kernel in $kdir was built with $1, so its modules need $1 too: install it" >&2
		exit 2
	}
}

# A kernel's flags suit only the tools that built it. The caller's own arguments come last, and win.
tools=()
[[ -z $(option UML) ]] || tools+=(ARCH=um)
[[ -z $(option CC_IS_CLANG) || " $*" == *' CC='* ]] ||
	tools+=("CC=$(llvm_tool clang $(($(option CLANG_VERSION) / 10000)))")
[[ -z $(option LD_IS_LLD) ]] || tools+=("LD=$(llvm_tool ld.lld $(($(option LLD_VERSION) / 10000)))")
set -- "${tools[@]}" "$@"
# BTF would need pahole and vmlinux, and nothing reads it.
env -u MAKEFLAGS -u MAKELEVEL make -s -j"$(nproc)" -C "$kdir" M="$work/kmod" \
	CONFIG_DEBUG_INFO_BTF_MODULES= "$@" modules
# Without its debug information it loads far faster in an emulator.
"${CROSS_COMPILE:-}strip" --strip-debug -o "$output.$$" "$work/kmod/srv6bench.ko"
mv "$output.$$" "$output"
touch "$work/built"
