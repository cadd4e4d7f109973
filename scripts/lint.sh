#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-only
# Runs the linters that need no compiler flags, and then the kernel's checks (W=1 and sparse) on the
# module.
# Usage: lint.sh BUILD
set -euo pipefail

build=$1

echo '  FORMAT'
find include lib cli kmod microbench scripts tests -name '*.[ch]' -exec clang-format --dry-run -Werror {} +

echo '  SHELLCHECK'
find .ci completion docs examples scripts tests -type f \( -name run -o -name '*.sh' -o -name '*.bash' -o -name '*.bats' \) \
	-exec shellcheck -x {} +

echo '  MANDOC'
mandoc -Tlint -Wwarning man/*

echo '  SPDX'
if grep -rL SPDX-License-Identifier .ci cli completion docs/*.sh include kmod lib man microbench patches scripts tests \
	--exclude-dir={samples,cases} | grep .; then
	echo 'These files lack an SPDX line.' >&2
	exit 1
fi

echo '  LAYERS'
scripts/layers.sh

for series in 6.1 6.12; do
	echo "  SPARSE  $series"
	kdir=$("$build/srv6bench" lab --prepare --kernel "$series" --json | jq -r .build)
	log=$(scripts/build-module.sh "$kdir" "$build/lint.ko" W=1 C=2 KCFLAGS=-Werror 2>&1) || {
		echo "$log"
		exit 1
	}
	# Fail only on warnings in our files, and not on those in the kernel's headers.
	if grep -E '/(kmod|srv6bench)/[^ ]*: (warning|error)|sparse.*not up to date' <<<"$log"; then
		exit 1
	fi
done
