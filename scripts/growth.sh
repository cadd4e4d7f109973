#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-only
# Measures how srv6ctl's time grows with its input. It times a file of each kind of line, and then a
# file ten times as long. It needs root, and a kernel with seg6, VLANs and VRFs.
# Usage: growth.sh [KIND...]
set -euo pipefail
shopt -s inherit_errexit
export LC_ALL=C

LINES_SHORT=400 # small enough that ten times as many VLANs still fit on one link
REPEATS=${REPEATS:-3}

# Each row has four fields: a name, a command, the lines that are applied beforehand, and the lines
# that are timed. The lines are repeated for each number N, and P4 and P6 stand for an IPv4 and an
# IPv6 prefix made from N. The commands "keep" and "remove" first apply the timed lines. "keep" then
# times applying the same lines again, and "remove" times applying an empty configuration.
KINDS=$(
	cat <<-'END'
		route add|batch||route add P6 segs f1::,f2:: dev d0;route add P4 via 192.0.2.1
		route replace|batch|route add P6 via fd00::1|route replace P6 segs f1:: dev d0
		route del|batch|route add P6 via fd00::1;route add P4 via 192.0.2.1|route del P6;route del P4
		route flush|batch|route add P6 via fd00::1;route add P4 via 192.0.2.1|route flush P6;route flush P4
		nexthop add|batch||nexthop add id N via fd00::1 dev d0
		nexthop replace|batch|nexthop add id N via fd00::1 dev d0|nexthop replace id N via fd00::2 dev d0
		nexthop del|batch|nexthop add id N via fd00::1 dev d0;route add P6 nhid N|nexthop del id N
		tunsrc set|batch||tunsrc set fd00::N
		hmac set|batch||hmac set N sha256 file secret
		vlan add|batch||vlan add vN link d0 id N
		vlan set|batch|vlan add vN link d0 id N|vlan set vN reorder_hdr off
		vlan del|batch|vlan add vN link d0 id N|vlan del vN
		vrf add|batch||vrf add redN table 1000N down
		mixed|batch|route add P6 via fd00::1|nexthop add id N via fd00::1 dev d0;route del P6;route add P6 nhid N;tunsrc set fd00::N;route add P4 dev d0;route flush P4
		undone|undo|route add P6 via fd00::1|nexthop add id N via fd00::1 dev d0;route del P6;route add P6 nhid N
		mixed|apply||nexthop add id N via fd00::1 dev d0;route add P6 nhid N;route add P4 via 192.0.2.1
		rule add|batch||rule add priority 100 to P4 lookup 7
		rule del|batch|rule add priority 100 to P4 lookup 7|rule del priority 100 to P4 lookup 7
		address add|batch||address add 2001:db8:N::1/64 dev d0 nodad
		neighbour add|batch||neighbour add 2001:db8:N::1 lladdr 2:0:0:0:0:1 dev d0
		rules|apply||rule add priority 100 to P4 lookup 7
		rules|keep||rule add priority 100 to P4 lookup 7
		rules|remove||rule add priority 100 to P4 lookup 7
		addresses|apply||address add 2001:db8:N::1/64 dev d0 nodad
		addresses|keep||address add 2001:db8:N::1/64 dev d0 nodad
		addresses|remove||address add 2001:db8:N::1/64 dev d0 nodad
		neighbours|apply||neighbour add 2001:db8:N::1 lladdr 2:0:0:0:0:1 dev d0
		neighbours|keep||neighbour add 2001:db8:N::1 lladdr 2:0:0:0:0:1 dev d0
		neighbours|remove||neighbour add 2001:db8:N::1 lladdr 2:0:0:0:0:1 dev d0
		vlans|apply||vlan add vN link d0 id N down;link set vN mtu 1400
		vlans|keep||vlan add vN link d0 id N down;link set vN mtu 1400
		vlans|remove||vlan add vN link d0 id N down;link set vN mtu 1400
		sysctls|apply|vlan add vN link d0 id N|sysctl set net.ipv4.conf.vN.rp_filter=1
		sysctls|keep|vlan add vN link d0 id N|sysctl set net.ipv4.conf.vN.rp_filter=1
		sysctls|remove|vlan add vN link d0 id N|sysctl set net.ipv4.conf.vN.rp_filter=1
		mixed|keep||nexthop add id N via fd00::1 dev d0;route add P6 nhid N;route add P4 via 192.0.2.1
		mixed|remove||nexthop add id N via fd00::1 dev d0;route add P6 nhid N;route add P4 via 192.0.2.1
		seg6 routes|doctor|route add fc00:N::/32 via fd00::1;route add P6 segs fc00:N:: dev d0|
		SIDs|doctor|route add P6 encap seg6local action End.X nh6 fd00::1 dev d0|
		one prefix|diff||route add ::/0 from P6 via fd00::1;route add default via 192.0.2.1 metric N
	END
)

# write_lines TEMPLATE COUNT: prints the template's lines for each N from 1 to COUNT.
write_lines() {
	seq "$2" | awk -v template="$1" '{
		text = template
		gsub(/N/, $1, text)
		gsub(/P6/, "2001:db8:" $1 "::/48", text)
		gsub(/P4/, "10." int($1 / 256) "." $1 % 256 ".0/24", text)
		gsub(/;/, "\n", text)
		print text
	}'
}

# time_once COMMAND BEFORE TIMED COUNT: times one row, and prints the microseconds. It runs in a new
# namespace.
time_once() {
	local start status=0 command=$1 file=timed
	ip -batch - <<-END
		link add d0 up type dummy
		address add 192.0.2.2/24 dev d0
		address add fd00::ffff/64 dev d0 nodad
	END
	write_lines "$2" "$4" | srv6ctl batch >/dev/null
	write_lines "$3" "$4" >timed
	[[ $1 != undo ]] || echo 'route add 203.0.113.0/24 via 198.51.100.1' >>timed
	case $1 in
	undo) command='batch' ;;
	doctor) file= ;;
	keep | remove) command=apply && srv6ctl apply timed >/dev/null ;;
	esac
	[[ $1 != remove ]] || printf 'begin node format 1\nend node\n' >timed

	start=${EPOCHREALTIME/./}
	srv6ctl "$command" $file >/dev/null 2>errors || status=$?
	echo $((${EPOCHREALTIME/./} - start))

	case $1 in
	undo) grep -q 'the earlier state is restored' errors ;;
	diff) ((status == 3)) ;;
	doctor) ((status == 0 || status == 3)) ;;
	*) ((status == 0)) ;;
	esac || { cat errors >&2 && exit 1; }
	# Deleting the device deletes its routes now. Otherwise the kernel would delete them in the
	# background after the namespace ends, which would slow the next measurement.
	ip link del d0
}

median_time() {
	for ((repeat = 0; repeat < REPEATS; repeat++)); do
		unshare -n "$script" --once "$@"
	done | sort -n | sed -n "$(((REPEATS + 1) / 2))p"
}

if [[ ${1-} == --once ]]; then
	time_once "${@:2}"
	exit
fi

script=$(realpath "$0")
work=$(mktemp -d -p /run)
trap 'rm -rf "$work"' EXIT
cd "$work"
echo secret >secret

echo "| lines | command | $LINES_SHORT of each, seconds | 10 times as many |"
echo '|---|---|---|---|'
while IFS='|' read -r name command before timed; do
	(($# == 0)) || [[ " $* " == *" $name "* ]] || continue
	short=$(median_time "$command" "$before" "$timed" "$LINES_SHORT")
	long=$(median_time "$command" "$before" "$timed" $((10 * LINES_SHORT)))
	awk -v row="| $name | $command |" -v short="$short" -v long="$long" \
		'BEGIN { printf "%s %.3f | %.1fx |\n", row, short / 1e6, long / short }'
done <<<"$KINDS"
