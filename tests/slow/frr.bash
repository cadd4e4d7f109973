# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Two routers run a BGP L3VPN over SRv6 with Debian's FRR, while srv6ctl changes routes on the
# first. This file runs after guest.bash, in a guest of its own.

STEADY=50
cd "$(mktemp -d)" || exit

eventually() {
	for _ in {1..100}; do
		"$@" && return
		sleep 0.5
	done
	echo "never: $*" >&2
	return 1
}

# configure ME PEER: writes the FRR configuration of router number ME.
configure() {
	mkdir -m 777 "/run/frr/r$1"
	printf '%s\n' segment-routing srv6 locators 'locator main' "prefix fc00:$1::/64" >"/run/frr/r$1/zebra.conf"
	echo "ipv6 route fc00:$2::/64 fd00::$2" >"/run/frr/r$1/staticd.conf"
	cat >"/run/frr/r$1/bgpd.conf" <<-END
		router bgp 6450$1
		 bgp router-id 192.0.2.$1
		 no bgp ebgp-requires-policy
		 no bgp default ipv4-unicast
		 neighbor fd00::$2 remote-as 6450$2
		 neighbor fd00::$2 timers connect 1
		 address-family ipv6 vpn
		  neighbor fd00::$2 activate
		 exit-address-family
		 segment-routing srv6
		  locator main
		 exit
		exit
		router bgp 6450$1 vrf red
		 bgp router-id 192.0.2.$1
		 address-family ipv6 unicast
		  $([[ $1 == 1 ]] || echo redistribute kernel)
		  sid vpn export auto
		  rd vpn export $1:1
		  rt vpn both 1:1
		  import vpn
		  export vpn
		 exit-address-family
	END
}

# start ME PEER: sets up the links of router number ME, and starts its daemons.
start() {
	local daemon
	ip netns exec "r$1" sysctl -qw net.ipv6.conf.all.forwarding=1 net.vrf.strict_mode=1
	ip -n "r$1" -batch - <<-END
		link set lo up
		link set core up
		address add fd00::$1/64 dev core nodad
		link add red up type vrf table 100
		link add customer up master red type dummy
	END
	configure "$@"
	for daemon in zebra staticd bgpd; do
		ip netns exec "r$1" "/usr/lib/frr/$daemon" -d -N "r$1" -P 0 -f "/run/frr/r$1/$daemon.conf" \
			-i "/run/frr/r$1/$daemon.pid"
	done
}

# learnt COUNT: succeeds if the first router has learnt exactly COUNT routes from its peer.
learnt() {
	[[ $(srv6ctl -n r1 -6 route show vrf red proto bgp encap seg6 | wc -l) == "$1" ]]
}

ours() {
	ip -n r1 -6 route show vrf red proto 166
}

modprobe vrf
mkdir -m 777 /run/frr
ip netns add r1
ip netns add r2
ip -n r1 link add core type veth peer name core netns r2
start 1 2
start 2 1
seq -f 'route add 2001:db8:%g::/48 dev customer vrf red' $STEADY | ip -n r2 -batch -
eventually learnt $STEADY

# Our routes cover the prefixes that BGP has, and many more. FRR reads the top byte of a metric as
# the administrative distance. With a low distance, FRR would withdraw its own route in favour of
# ours.
seq -f "route add 2001:db8:%g::/48 segs fc00:2::9 dev core vrf red metric $((254 << 24))" 2000 >first
sed 's/::9/::8/' first >second
{ sed 's/ add / replace /' second && echo 'route add 10.99.0.0/16 via 10.99.99.99'; } >refused
srv6ctl -n r1 apply first
before=$(ours)

touch flapping
while [[ -e flapping ]]; do
	for verb in add del; do
		seq -f "route $verb 2001:db8:%g::/48 dev customer vrf red" $((STEADY + 1)) $((STEADY + 20))
		sleep 1
	done
done | ip -n r2 -batch - &
flapper=$!
for _ in {1..3}; do
	fails 2 'the earlier state is restored' srv6ctl -n r1 batch refused
	is "$(srv6ctl -n r1 apply second)" '0 added, 2000 changed, 0 deleted'
	is "$(srv6ctl -n r1 apply first)" '0 added, 2000 changed, 0 deleted'
	srv6ctl -n r1 export >exported 2>/dev/null
	is "$(grep -c '^[^#].*seg6' exported)" 2000
done

srv6ctl -n r1 apply --watch first >log &
watcher=$!
eventually grep -q deleted log
for prefix in 1 $((STEADY + 1)) 2000; do
	ip -n r1 route del "2001:db8:$prefix::/48" vrf red proto 166
	eventually srv6ctl -n r1 diff first 2>/dev/null
done
kill $watcher
wait $watcher
is "$(grep deleted log | uniq -c | xargs)" '1 0 added, 0 changed, 0 deleted 3 1 added, 0 changed, 0 deleted'

rm flapping
wait $flapper
eventually learnt $STEADY
[[ $(ours) == "$before" ]]

is "$(srv6ctl -n r1 apply exported)" '0 added, 0 changed, 0 deleted'
kill "$(</run/frr/r2/bgpd.pid)"
eventually learnt 0
is "$(srv6ctl -n r1 route show table all encap seg6 | wc -l)" 2000
