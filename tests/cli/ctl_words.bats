# SPDX-License-Identifier: GPL-2.0-only
# Tests of the arguments that srv6ctl refuses before it sends anything to the kernel.
# bats file_tags=quick

load ../helpers

refuses() {
	# shellcheck disable=SC2086 # the words are meant to be split
	fails 1 "$1" srv6ctl --dry-run route add $2
}

@test "a bad segment list is refused, and the error names the fault" {
	local route='fd01::/16 dev lo encap seg6 mode encap'
	refuses segment "$route segs fc00::1,,fc00::2"
	refuses segment "$route segs fc00::1,"
	refuses segment "$route segs ,fc00::1"
	refuses "'default'" "$route segs default"
	refuses "needs 'segs'" "$route"
	refuses 10.0.0.1 "$route segs 10.0.0.1"
	refuses fc00::1/64 "$route segs fc00::1/64"
	refuses ff02::1 "$route segs ff02::1"
	refuses abc "$route segs fc00::1 hmac abc"
	refuses 'at most 127' "$route segs $(seq -s, -f 'fc00::%g' 128)"
	refuses 'at most 125' "$route segs $(seq -s, -f 'fc00::%g' 126) hmac 1"
	refuses 'at most 126' "fd01::/16 dev lo mode inline segs $(seq -s, -f 'fc00::%g' 127)"
}

@test "a bad route is refused, and the error names the fault" {
	refuses l2encap 'fd01::/16 encap seg6 mode l2encp segs fc00::1 dev lo'
	refuses inline '10.1.0.0/16 encap seg6 mode inline segs fc00::1 dev lo'
	refuses 129 'fd01::/129 segs fc00::1 dev lo'
	refuses 4294967296 'fd01::/16 dev lo metric 4294967296'
	refuses "'-1'" 'fd01::/16 dev lo metric -1'
	refuses "'dev'" 'fd01::/16 segs fc00::1 dev'
	refuses nosuch0 'fd01::/16 segs fc00::1 dev nosuch0'
	refuses loopback 'fd01::/16 segs fc00::1 dev lo'
	refuses twice 'fd01::/16 dev lo metric 1 metric 2'
	refuses 10.1.2.3/16 '10.1.2.3/16 dev lo'
	refuses 'IPv4 address' 'fd01::/16 via 10.0.0.1'
	refuses 'forwards nothing' 'blackhole fd01::/16 segs fc00::1'
	refuses 'destination is missing' 'dev lo'
}

@test "a bad behaviour is refused, and the error names the fault" {
	local route='fd01::/48 encap seg6local action'
	refuses loopback "$route End dev lo"
	refuses "takes no 'nh6'" "$route End nh6 fc00::1 dev lo"
	refuses "needs 'nh6'" "$route End.X dev lo"
	refuses vrftable "$route End.DT6 table 9 vrftable 9 dev lo"
	refuses "takes no 'flavors'" "$route End.DT4 vrftable 9 flavors psp dev lo"
	refuses End.AS "$route End.AS dev lo"
	refuses 'not made' "$route End.BPF dev lo"
	refuses nflen "$route End flavors next-csid lblen 32 nflen 12 dev lo"
	refuses IPv6 '10.1.0.0/16 encap seg6local action End dev lo'
}

@test "a bad nexthop is refused, and the error names the fault" {
	fails 1 "'dev' is given twice" srv6ctl --dry-run nexthop add id 1 dev lo dev lo
	fails 1 'in the group twice' srv6ctl --dry-run nexthop add id 1 group 2/2
	fails 1 "'type' needs 'group'" srv6ctl --dry-run nexthop add id 1 dev lo type mpath
	fails 1 "needs 'buckets'" srv6ctl --dry-run nexthop add id 1 group 2 type resilient
	fails 1 'forwards nothing' srv6ctl --dry-run nexthop add id 1 blackhole dev lo
}

@test "bad objects, commands and options are refused" {
	fails 1 'expected one of: route' srv6ctl bridge
	fails 1 "unknown route command 'mend'" srv6ctl route mend
	fails 1 "unknown option '--jsno'" srv6ctl --jsno route
	fails 1 selector srv6ctl route flush
	fails 1 ff02::1 srv6ctl tunsrc set ff02::1
	fails 1 4095 srv6ctl vlan add v link lo id 4095
	fails 1 802.1ad srv6ctl vlan add v link lo id 1 protocol 802.1x
	fails 1 'no namespace name' srv6ctl -n ../x route
}

@test "every object and subcommand has help with an example" {
	for command in srv6ctl 'srv6ctl '{route,nexthop,tunsrc,hmac,vlan,vrf,batch,export,diff,apply,ping,trace,doctor,testbed} srv6bench 'srv6bench '{list,run,show,compare,ab,check,table,sweep,bisect,throughput,flame,lab}; do
		run -0 sh -c "$command --help"
		[[ $output == Usage:*Example* ]]
	done
	[[ $(srv6ctl --version) =~ ^srv6ctl\ [0-9]+\.[0-9]+ ]]
	[[ $(srv6bench --version) =~ ^srv6bench\ [0-9]+\.[0-9]+ ]]
}

@test "output that cannot be written is an error" {
	fails 2 'cannot write' sh -c 'srv6ctl --help >/dev/full'
	fails 2 'cannot write' sh -c 'srv6bench list >/dev/full'
}

@test "srv6ctl links no more than it needs" {
	run -0 ldd "$BUILD/srv6ctl"
	[[ $output == *libmnl* && $output != *libarchive* ]]
}
