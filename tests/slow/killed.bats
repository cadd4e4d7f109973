# SPDX-License-Identifier: GPL-2.0-only
# Tests that kill srv6bench at arbitrary points, starting with an empty cache.

load ../helpers

@test "a killed run leaves no process and no half of a file, and two runs then share the cache" {
	local cache=$PWD/cache
	local -a run=("$BUILD/srv6bench" run encap --on count --kernel 6.1)
	none_left() { ! grep -qsaF "XDG_CACHE_HOME=$cache" /proc/[0-9]*/environ; }

	kill_after() {
		XDG_CACHE_HOME=$cache "${run[@]}" -o result.json 3>&- &
		sleep "$1"
		kill -KILL $! || true
		wait $! || true
		eventually none_left
		[[ ! -e result.json ]] || srv6bench show result.json >/dev/null
		silent find . -maxdepth 1 -name '*.tmp'
	}
	for delay in 0.01 0.1 1 3 6 10 15 20; do
		kill_after $delay
	done

	XDG_CACHE_HOME=$cache "${run[@]}" -o first.json 3>&- &
	XDG_CACHE_HOME=$cache "${run[@]}" -o second.json
	wait $!
	holds 'map(.results[0].p50) | .[0] == .[1]' first.json second.json
	silent find cache -maxdepth 4 -name '*.partial'
	for delay in 0.2 2 5 8; do
		kill_after $delay
	done
}
