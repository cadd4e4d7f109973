# SPDX-License-Identifier: GPL-2.0-only
# Tests of what srv6bench verifies before and after the timed rounds, on correct kernels.
# slow/broken.bats tests it on broken kernels.
# shellcheck disable=SC2154,SC2016 # run sets stderr; jq expands its own variables

load ../helpers

@test "a result lists what was verified, and an older one claims only its last flow" {
	counted fib4:routes=500,path=output encap:flows=200 End.DT46 --samples 300 -o result.json >printed
	holds '.results[0].verified[0] | startswith("the longest prefix and its gateway for 300 of 300 addresses")' result.json
	holds '.results[1].verified[1:4] == ["every byte of its 200 flows, cold and warm, before and after the timed rounds",
		"every byte of 4 other packets beside decoy routes", "the drop of 1 bad packet"]' result.json
	holds '.results[2].verified[2:4] == ["every byte of 8 other packets beside decoy routes", "the drop of 4 bad packets"]' result.json
	[[ $(tr -s ' \n' ' ' <printed) == *'Verified: the device and the length of each timed packet; every byte of its 200 flows'* ]]
	jq 'del(.results[].verified)' result.json >old.json
	run -0 srv6bench show old.json
	[[ $output == *'output verified for one flow'* && $output != *Verified:* ]]
}

@test "one wrong flow among many is refused, and named" {
	fails 2 'flow 130: packets came out wrong: byte 15 of the destination address' \
		counted encap:flows=200 --setup 'srv6ctl route add b::84 segs f1::1 dev out'
}

@test "after --setup, look-ups are held to the routes that are there then" {
	local path
	printf '%s\n' 10.0.0.0/8 10.1.0.0/16 10.2.0.0/16 >table
	printf '%s\n' 10.0.0.1 10.1.0.1 10.2.0.1 10.3.0.1 10.4.0.1 10.5.0.1 127.0.0.1 >addresses
	for path in table output input; do
		run -0 --separate-stderr counted fib4:path=$path --table table --addresses addresses --samples 7 --json --setup '
			ip route del 10.1.0.0/16; ip route add unreachable 10.2.0.0/24; ip route add 10.3.0.0/24 dev out
			ip route add 10.4.0.0/25 dev out table 5; ip route add blackhole 10.5.0.0/25 table 5; ip rule add lookup 5'
		holds '.results[0] | .verified[0] | contains("for 6 of 7 addresses")'
		holds '.results[0] | .routes == 2 and .misses >= 2 and .hits >= 4'
	done
	fails 2 'the look-up of 10.1.0.1 found no route, but the table gives 10.1.0.0/16' \
		counted fib4 --table table --addresses addresses --setup 'ip rule add to 10.1.0.0/16 unreachable'
}

@test "the module's records have each look-up's prefix, and each packet's bytes" {
	in_guest <<-'END'
		router
		ip route add 10.0.0.0/8 dev out
		ip route add 10.0.0.2/31 dev out
		records() { od -An -tu1 -v $files/records | xargs; }
		probe 'fib4 dst=10.0.0.1 count=2 samples=2 matches=on' >/dev/null
		is "$(records)" '1 8 10 0 0 0 1 31 10 0 0 2'
		probe 'fib4 dst=11.0.0.1 samples=1 matches=on path=output' >/dev/null
		is "$(records)" '0 0 0 0 0 0'
		refused 'fib4 dst=10.0.0.1 batch=2 matches=on' 'no batch='
		has "$(probe 'inspect dev=in dst=b::2 flows=3 count=3')" "records=$((6 * (8 + 142)))"
		refused 'inspect dev=in dst=c::2' 'packets were dropped'
		has "$(probe 'inspect dev=in dst=c::2 drops=keep')" records=16
		has "$(<$files/config)" CONFIG_IPV6_SEG6_LWTUNNEL=y
	END
}

@test "a scenario is skipped only for what the kernel lacks, which is named" {
	run -2 --separate-stderr srv6bench run encap --on emulated --append ipv6.disable=1
	[[ $stderr == *'encap is skipped'*'CONFIG_IPV6 is not set, or not in use'* ]]
}
