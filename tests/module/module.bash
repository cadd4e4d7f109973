# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2154 # bats sets output
# Shared set-up for the module's tests. Every test runs on each kernel, and fails if the kernel logs
# a warning or an error.

load ../helpers

# shellcheck disable=SC2034 # bats reads it
BATS_TEST_NAME_PREFIX="$KERNEL: "

setup_file() {
	guest dmesg -C </dev/null
}

teardown() {
	run -0 guest dmesg -c --level=emerg,alert,crit,err,warn </dev/null
	! grep -vE '^$|taint|hrtimer: interrupt took|clocksource|tsc:|TSC' <<<"$output"
}
