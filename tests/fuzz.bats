# SPDX-License-Identifier: GPL-2.0-only
# Runs the fuzzers' seed inputs, and the failing inputs that they have found, under the sanitizers.
# bats file_tags=quick

load helpers

@test "each parser survives its kept cases" {
	for cases in "$TESTS"/fuzz/cases/*; do
		"$BUILD/sanitized/fuzz/${cases##*/}" "$cases"/* >/dev/null
	done
}
