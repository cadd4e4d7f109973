# SPDX-License-Identifier: GPL-2.0-only
# Tests with kernels that are older and newer than Debian 12's, and with another architecture.
# shellcheck disable=SC2016 # the guest's shell expands these

load ../helpers

@test "5.10 and 7.2 run every scenario that they have, and skip the others with the reason" {
	run -0 --separate-stderr srv6bench sweep --on uml --kernel 5.10 --kernel 7.2 --runs 1 --samples 600 --json \
		{fib4,fib6}:routes=1000,pattern=uniform,path=table,output,input forward4 encap:path=forward,local \
		encap:dst_cache=cold inline:vlan=5 l2encap encap.red
	holds '.points[0].result.skipped | length == 1 and .[0].scenario == "encap.red" and (.[0].reason | contains("6.0"))'
	holds '.points[1].result.skipped | length == 1 and (.[0].reason | contains("fib6_lookup"))'
	holds '.points | map(.result.results | map(select(.forwarded))[:5] | map([.reallocs_per_packet, .lookups_per_packet])) |
		all(. == [[0, 1], [0, 1], [0, 1], [0, 2], [0, 1]])'
	holds '.points[].result.results[] | .verified[-1] | startswith("no leak of memory")'
}

@test "the UML of every series boots on a host with AMX" {
	for series in 5.10 6.1 7.2 7.3; do
		boots_with_amx $series
	done
}

@test "on 7.2, a route's own tunsrc and End.X's oif carry a packet" {
	run -0 --separate-stderr srv6bench lab --on uml --kernel 7.2 -- unshare -n bash -euo pipefail -c "$(<"$TESTS/guest.bash")"'
		router
		srv6ctl route replace b::/64 encap seg6 tunsrc fd00::7 segs e1::,f1:: dev out
		srv6ctl route add e1::/16 encap seg6local action End.X nh6 fe80::1 oif out dev in
		passes b::1
		captured | tcpdump -Z root -nt -r - 2>/dev/null
		srv6ctl route show
		is "$(srv6ctl doctor --features | grep -cE "(tunsrc on|oif on) .* yes")" 2' </dev/null
	[[ ${lines[0]} == 'IP6 fd00::7 > f1::: RT6'*'segleft=0'* ]]
	[[ $output == *'mode encap tunsrc fd00::7 segs'*'End.X nh6 fe80::1 oif out'* ]]
}

@test "End.BPF is shown, and a batch does not remove what it could not put back" {
	clang -O2 -target bpf -c -o pass.o -x c - <<<'__attribute__((section("lwt_seg6local"))) int pass(void *skb) { return 0; }'
	run -0 srv6bench lab -- unshare -n bash -euo pipefail -c "$(<"$TESTS/guest.bash")"'
		dummies d0
		ip route add e1::/16 encap seg6local action End.BPF endpoint obj pass.o sec lwt_seg6local dev d0
		has "$(srv6ctl route show e1::/16)" "action End.BPF endpoint pass"
		fails 2 "could not be put back" srv6ctl batch <<<"route del e1::/16"' </dev/null
}

@test "the module builds for 5.10 and 7.2 without a warning" {
	for series in 5.10 7.2; do
		srv6bench lab --prepare --on uml --kernel $series --json >kernel.json
		"$TESTS/../scripts/build-module.sh" "$(jq -r .build kernel.json)" module.ko W=1 \
			KCFLAGS='-Werror -Wno-missing-include-dirs' # 5.10 itself names missing directories
	done
}

@test "the module compiles for arm64" {
	local store=${XDG_CACHE_HOME:-$HOME/.cache}/srv6bench
	srv6bench lab --prepare --on uml >/dev/null
	cat "$TESTS"/../scripts/lab/{small,lab}.config >wanted
	export ARCH=arm64 CROSS_COMPILE=aarch64-linux-gnu-
	make -s -j"$(nproc)" -C "$store/work/6.12/tree" O="$PWD/arm64" KCONFIG_ALLCONFIG="$PWD/wanted" allnoconfig modules_prepare
	# There is no vmlinux, so modpost cannot resolve any symbol, and must only warn about that.
	"$TESTS/../scripts/build-module.sh" arm64 module.ko W=1 KCFLAGS=-Werror KBUILD_MODPOST_WARN=1
	readelf -h module.ko | grep AArch64
}

@test "the module builds for a kernel that clang built, with no word from the user" {
	local store=${XDG_CACHE_HOME:-$HOME/.cache}/srv6bench
	srv6bench lab --prepare --on uml >/dev/null
	cat "$TESTS"/../scripts/lab/{small,small-x86_64,lab}.config >wanted
	make -s -j"$(nproc)" -C "$store/work/6.12/tree" O="$PWD/clang" CC=clang LD=ld.lld KCONFIG_ALLCONFIG="$PWD/wanted" \
		allnoconfig modules_prepare
	"$TESTS/../scripts/build-module.sh" clang module.ko W=1 KCFLAGS=-Werror KBUILD_MODPOST_WARN=1
	readelf -p .comment module.ko | grep 'clang version'
}

@test "on 7.3, testbed down restores force_forwarding, also of a device whose name is not UTF-8" {
	# shellcheck disable=SC2016 # the guest's shell expands these
	srv6bench lab --on uml --kernel 7.3 -- bash -euo pipefail -c "$(<"$TESTS/guest.bash")"'
		other=$(printf "caf\xe9")
		dummies eth0 eth1 "$other"
		echo 1 | tee /proc/sys/net/ipv6/conf/{eth0,"$other"}/force_forwarding >/dev/null
		srv6ctl testbed up --in eth0 --out eth1 --cpu 0 --peer-mac 02:00:00:00:11:22 >/dev/null
		srv6ctl testbed down
		is "$(cat /proc/sys/net/ipv6/conf/{eth0,eth1,"$other"}/force_forwarding | xargs)" "1 0 1"' </dev/null
}
