# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Bash completion for srv6ctl. The objects, the modes and their parameters are read from the output
# of `srv6ctl --help` and `srv6ctl route --help`.

# Prints the modes and their parameters that `route --help` lists under `encap $2`. $1 is the
# srv6ctl program.
_srv6ctl_modes() {
	"$1" route --help | sed -n "/^ENCAP *encap $2 /,/^\$/s/^  //p"
}

_srv6ctl_devices() {
	# shellcheck disable=SC2154 # netns is a local variable of the caller, _srv6ctl
	ip ${netns:+-n "$netns"} -br link show "$@" 2>/dev/null | sed 's/[@ ].*//'
}

# Prints the possible values of the keyword in $prev. Fails if that keyword takes no value.
_srv6ctl_values() {
	case $prev in
	dev | oif | iif | link | --in | --out) _srv6ctl_devices ;;
	vrf | master) _srv6ctl_devices type vrf ;;
	nud) echo permanent ;;
	--ignore) "$1" doctor --ignore '?' 2>&1 | sed 's/.*one of: //; s/;.*//; s/,//g' ;;
	encap) [[ ${words[cword - 2]} != mode ]] && echo seg6 seg6local ;;
	seg6) echo mode segs ;;
	seg6local) echo action ;;
	mode) _srv6ctl_modes "$1" seg6 | cut -d' ' -f1 ;;
	action) _srv6ctl_modes "$1" seg6local | cut -d' ' -f1 ;;
	srh) echo segs ;;
	flavors) echo psp next-csid ;;
	family) echo inet inet6 ;;
	pref) echo low medium high ;;
	scope) echo global link host ;;
	table) echo main local default all ;;
	type)
		case $object in
		nexthop) echo mpath resilient ;;
		link) echo dummy vlan vrf ;;
		*) echo "$types" ;;
		esac
		;;
	proto | protocol) [[ $object == @(vlan|link) ]] && echo 802.1Q 802.1ad || echo boot static kernel srv6ctl ;;
	reorder_hdr | --reorder-hdr) echo on off ;;
	via | segs | id | nhid | metric | weight | from | src | to | mtu | hmac | tunsrc | nh[46] | \
		tos | realms | mark | uid | ipproto | [sd]port | flowlabel | lookup | index | \
		lladdr | peer | broadcast | label | preferred_lft | priority | fwmark | uidrange | goto | \
		suppress_prefixlength | --confirm | --live | size | flows | interval | \
		vrftable | lblen | nflen | group | buckets | segment | --cpu | --peer-mac | --ring | --vlan) ;;
	*) return 1 ;;
	esac
}

_srv6ctl_commands() {
	case $object in
	route) echo add replace change append prepend delete show get flush ;;
	nexthop) echo add replace delete show get flush bucket ;;
	tunsrc) echo set show unset ;;
	hmac) echo set show delete ;;
	link | vlan | vrf) echo add set delete show ;;
	address | neighbour) echo add replace delete show ;;
	rule) echo add replace append delete show ;;
	sysctl) echo set show ;;
	monitor) echo route nexthop rule neighbour address link ;;
	confirm) echo undo ;;
	testbed) echo up status down ;;
	export) echo node own ;;
	doctor) echo segment ;;
	esac
}

_srv6ctl_keywords() {
	local path='via dev onlink encap segs mode' key='to from table vrf metric proto scope src nhid tos realms'
	local metrics='mtu advmss hoplimit window initcwnd initrwnd rtt rttvar rto_min ssthresh cwnd'
	metrics+=' reordering features quickack congctl fastopen_no_cookie'

	case $object:$verb:$count in
	route:get:*) echo to from dev oif iif vrf fibmatch mark tos uid ipproto sport dport flowlabel ;;
	route:show:* | route:list:* | route:flush:*) echo "$key" via dev encap type exact root match cache ;;
	route:*:2) echo default "$types" ;;
	route:*) echo "$key $path" nexthop weight pref expires "$metrics" ;;
	nexthop:add:* | nexthop:replace:*)
		echo "$path" id family blackhole fdb group type buckets idle_timer unbalanced_timer proto protocol
		;;
	nexthop:bucket:2) echo show get ;;
	nexthop:bucket:*) echo id index nhid dev vrf master ;;
	nexthop:*) echo id dev vrf master groups fdb proto ;;
	ping:*) echo segs mode tunsrc vrf src size flows count interval ;;
	trace:*) echo segs mode tunsrc vrf src size flows ;;
	hmac:set:3) echo sha1 sha256 ;;
	hmac:set:4) echo file ;;
	export:*) echo node own ;;
	monitor:*) _srv6ctl_commands ;;
	address:show:* | neighbour:show:*) echo dev ;;
	address:*) echo dev peer broadcast label scope metric nodad noprefixroute preferred_lft ;;
	neighbour:*) echo dev lladdr proxy router nud managed extern_learn proto ;;
	rule:*)
		echo priority not from to iif oif tos fwmark uidrange ipproto sport dport lookup l3mdev goto \
			blackhole unreachable prohibit nop suppress_prefixlength proto
		;;
	sysctl:*:2) find /proc/sys/net -type f -printf 'net/%P\n' | tr ./ /. ;;
	link:add:2 | v*:add:2) ;;
	link:*:2) _srv6ctl_devices ;;
	link:add:*) echo type link id protocol reorder_hdr table mtu master up down ;;
	link:set:*) echo dev mtu master vrf nomaster up down ;;
	v*:*:2) _srv6ctl_devices type "$object" ;;
	vlan:add:*) echo link id protocol reorder_hdr mtu master up down ;;
	vlan:set:*) echo reorder_hdr up down ;;
	vrf:add:*) echo table mtu up down ;;
	vrf:set:*) echo up down ;;
	testbed:up:*) echo --in --out --cpu --peer-mac --ring --vlan --reorder-hdr --srperf --force ;;
	esac
	[[ -z $mode ]] || _srv6ctl_modes "$1" 'seg6[a-z]*' |
		awk -v mode="$mode" '$1 == mode { $1 = ""; sub(/flavors [^ ]*/, "flavors"); gsub(/[][|]|[A-Z][^ ]*/, " "); print }'
}

_srv6ctl() {
	local cur prev words cword netns='' mode='' choices i
	local types='unicast blackhole unreachable prohibit throw local broadcast anycast multicast'
	local -a plain=()

	_init_completion -n : || return
	for ((i = 1; i < cword; i++)); do
		case ${words[i]} in
		-n | -netns | --netns) netns=${words[++i]} ;;
		--confirm | --output) ((i++)) ;;
		--ignore | --live) plain+=("${words[i]}") ;;
		-* | sr) ;;
		mode | action) mode=${words[i + 1]} ;&
		*) plain+=("${words[i]}") ;;
		esac
	done
	local object=${plain[0]-} verb=${plain[1]-} count=${#plain[@]}

	if [[ $prev == @(-n|-netns|--netns) ]]; then
		choices=$(ip netns list | cut -d' ' -f1)
	elif [[ $prev == @(-b|-batch|--batch|file|--output) || $object:$prev == export:-o ||
		($object == @(batch|diff|apply) && $cur != -* && $prev != --confirm) ]]; then
		_filedir
		return
	elif [[ $cur == -* && $object:$verb != testbed:up ]]; then
		choices=$("$1" ${object:+"$object"} --help 2>/dev/null | cat - <("$1" --help) | grep -oE -- '--[a-z-]+')
	elif [[ $prev == @(--confirm|--live) ]]; then
		return
	elif ((count == 0)); then
		choices=$("$1" --help | sed -n '/^Options/q; s/^  \([a-z]*\) .*/\1/p')
	elif ((count == 1)); then
		choices=$(_srv6ctl_commands)
	else
		choices=$(_srv6ctl_values "$1" || _srv6ctl_keywords "$1")
	fi

	# Filter the choices by hand, because compgen would apply shell expansion to device names.
	while read -r i; do
		[[ -z $i || $i != "$cur"* ]] || COMPREPLY+=("$(printf %q "$i")")
	done <<<"${choices// /$'\n'}"
}

complete -F _srv6ctl srv6ctl
