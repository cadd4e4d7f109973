#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-only
# Unpacks the x86 headers of the newest series that any suite of Debian serves, and prints their
# directory. It uses the lab's own scripts, with DIR as their cache.
# Usage: headers.sh DIR
# shellcheck source=scripts/lab/common.sh
source "$(dirname "$0")/../../scripts/lab/common.sh"
# shellcheck source=scripts/lab/apt.sh
source "$top/scripts/lab/apt.sh"
# shellcheck source=scripts/lab/stock.sh
source "$top/scripts/lab/stock.sh"

mkdir -p "$1"
cache=$(realpath "$1")
lock "$cache/headers" 'headers'
use_system_suites newest
use_all_suites
newest=$(package_names linux-headers- | grep -E '^linux-headers-[0-9][^-]*(-[0-9]+)?-amd64$' | tail -n 1)
mapfile -t common < <(depends "$newest" '^linux-(headers|kbuild|base)-[0-9]')
download "$cache" "$newest" "${common[@]}"
make_relocatable "$cache/usr/src/$newest"
# The CONFIG_CC_HAS_ options describe the compiler of that Debian suite, and ours may be older.
sed -i /CONFIG_CC_HAS_/d "$cache/usr/src/$newest"/include/{config/auto.conf,generated/autoconf.h}
echo "$cache/usr/src/$newest"
