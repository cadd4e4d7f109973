#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-only
# Builds srv6bench.ko for the running kernel, unless the cache has it, and prints its path.
# shellcheck source=scripts/lab/common.sh
source "$(dirname "$0")/common.sh"
# shellcheck source=scripts/lab/module.sh
source "$(dirname "$0")/module.sh"

release=$(uname -r)
[[ -e /proc/modules ]] ||
	fail 2 "the running kernel, $release, cannot load modules; use a guest, such as --on count"
build_module "/lib/modules/$release/build" "$release" "$cache/modules/$release"
echo "$module"
