# SPDX-License-Identifier: GPL-2.0-only
# Tests of srv6ctl testbed. ethtool, ip, /proc/sys and /proc/irq verify the results.
# shellcheck disable=SC2016 # the guest's shell expands these

load ../helpers

SNAPSHOT='snapshot() {
	for dev; do
		ethtool -k $dev; ethtool -a $dev | grep -i auto; ethtool -g $dev; ethtool -l $dev
	done 2>&1 || true
	ip -br link | sed "s/ [A-Z]* *\(..:\)/ \1/; s/NO-CARRIER,\|,LOWER_UP//"; ip -br addr show scope global | grep -o "[^ ]*/.*" || true
	ip neigh show nud permanent; ip sr tunsrc show
	grep . /proc/sys/net/ipv[46]/conf/*/forwarding /proc/sys/net/ipv6/seg6_flowlabel
}
state=/run/srv6ctl/testbed-$(stat -Lc %i /proc/self/ns/net).json
up=(srv6ctl testbed up --in eth0 --out eth1 --cpu 1 --peer-mac 02:00:00:00:11:22)'

@test "on two e1000e, up shows in ethtool, sysctl and /proc/irq, and down restores it all" {
	srv6bench lab --on emulated --nics 2 -- bash -euo pipefail -c "$(<"$TESTS/guest.bash")
		$SNAPSHOT"'
		modprobe e1000e
		ip link set eth0 up
		affinities() { awk -F: "/$1/ { print \$1 + 0 }" /proc/interrupts | while read -r irq; do cat /proc/irq/$irq/smp_affinity_list; done | xargs; }
		before=$(snapshot eth0 eth1; affinities eth0)
		has "$("${up[@]}" --dry-run)" "would change eth0 ring from rx 256 tx 256 to rx 512 tx 512"
		is "$(snapshot eth0 eth1; affinities eth0)" "$before"

		said=$("${up[@]}")
		has "$said" "cannot set eth0 channels"
		has "$said" "iommu=pt"
		"${up[@]}" >/dev/null
		has "$(ethtool -k eth1)" "generic-receive-offload: off"
		has "$(ethtool -k eth1)" "tx-checksumming: off"
		is "$(ethtool -a eth0 | grep -c "^\(Autonegotiate\|RX\|TX\):.*off")" 3
		is "$(ethtool -g eth1 | grep -c "^[RT]X:.*512")" 2
		is "$(affinities eth)" "1 1 1 1 1 1"
		is "$(cat /proc/sys/net/ipv6/{conf/all/forwarding,seg6_flowlabel} | xargs)" "1 1"
		has "$(ip neigh)" "12:2::1 dev eth1 lladdr 02:00:00:00:11:22 PERMANENT"
		srv6ctl testbed status >/dev/null
		ethtool -K eth0 gro on
		fails 3 "eth0 feature rx-gro is on, not off" srv6ctl testbed status

		srv6ctl testbed down
		is "$(snapshot eth0 eth1; affinities eth0)" "$before"
		fails 2 "no testbed" srv6ctl testbed status' </dev/null
}

@test "on veth with a VLAN, down restores it all, also after a killed or failed up" {
	in_guest <<-END
		$SNAPSHOT
		$(cat <<-'SCRIPT'
			ip -batch - <<<'link add eth0 numrxqueues 4 numtxqueues 4 type veth peer name far0
				link add eth1 up type veth peer name far1
				neigh add 12:2::1 lladdr 02:00:00:00:00:09 dev eth1
				sr tunsrc set fd00::1'
			echo 1 >/proc/sys/net/ipv6/conf/far0/forwarding
			before=$(snapshot eth0 eth1)

			"${up[@]}" --vlan 100 --reorder-hdr off >/dev/null
			has "$(ip -br addr show testbed-vlan)" 12:1::2/64
			is "$(ethtool -l eth0 | grep -c '^[RT]X:\s*1$')" 2
			fails 1 'down' "${up[@]}"
			srv6ctl testbed down
			is "$(snapshot eth0 eth1)" "$before"

			"${up[@]}" >/dev/null &
			until [[ -e $state ]]; do :; done
			kill -KILL $! 2>/dev/null || true
			srv6ctl testbed down
			is "$(snapshot eth0 eth1)" "$before"

			ip link add twin link eth0 type vlan id 100
			fails 2 'could not be set' "${up[@]}" --vlan 100
			srv6ctl testbed down
			ip link del twin
			is "$(snapshot eth0 eth1)" "$before"
		SCRIPT
		)
	END
}

@test "a device that carries the default route or the SSH connection is refused" {
	in_guest <<-END
		$SNAPSHOT
		$(cat <<-'SCRIPT'
			dummies eth0 eth1
			ip -batch - <<<'link add v link eth1 up type vlan id 5
				addr add 10.0.0.2/24 dev eth0
				route add default dev v'
			fails 1 'v carries the default route' "${up[@]}"
			ip route del default
			fails 1 'eth0 carries your SSH' env SSH_CONNECTION='10.0.0.1 999 10.0.0.2 22' \
				sh -c 'env -u SSH_CONNECTION "$@"; exit' - "${up[@]}"
			is "$(ip sr tunsrc show)" 'tunsrc addr ::'
			has "$(SSH_CONNECTION='10.0.0.1 999 10.0.0.2 22' "${up[@]}" --force --dry-run)" 'would change'
			fails 1 'CPU 99' srv6ctl testbed up --in eth0 --out eth1 --cpu 99 --peer-mac 02:00:00:00:11:22
			fails 1 'MAC address' srv6ctl testbed up --peer-mac 02:00
		SCRIPT
		)
	END
}

@test "a default route from a router advertisement is refused, on whichever device" {
	in_guest <<-END
		$SNAPSHOT
		$(cat <<-'SCRIPT'
			dummies eth0 eth1 other
			ip -6 route add default via fe80::1 dev other proto ra
			fails 1 'router advertisement' "${up[@]}" --dry-run
			ip -6 route replace default via fe80::1 dev other proto static
			has "$("${up[@]}" --dry-run)" 'would change'
		SCRIPT
		)
	END
}

@test "a saved state of format 1 is restored" {
	in_guest <<-END
		dummies eth0 eth1
		ip sr tunsrc set 12:3::2
		install -D '$TESTS/samples/testbed-1.json' /run/srv6ctl/testbed-\$(stat -Lc %i /proc/self/ns/net).json
		srv6ctl testbed down
		is "\$(ip sr tunsrc show; ip -br link show up)" 'tunsrc addr ::'
	END
}

@test "a damaged state changes nothing, and an unknown kind of setting does not stop the rest" {
	in_guest <<-END
		$SNAPSHOT
		sample='$TESTS/samples/testbed-1.json'
		$(cat <<-'SCRIPT'
			dummies eth0 eth1
			ip sr tunsrc set 12:3::2
			mkdir -p /run/srv6ctl
			trap 'rm -f $state' EXIT
			jq 'del(.saved[13].value)' "$sample" >$state
			fails 2 "'saved[13].value' is missing" srv6ctl testbed down
			is "$(ip sr tunsrc show)" 'tunsrc addr 12:3::2'

			for kind in tunsrc link feature address neighbour; do
				jq "(.saved[] | select(.kind == \"$kind\") | .value) = \"garbled\"" "$sample" >$state
				fails 2 "must be a value that its kind can have" srv6ctl testbed down
			done
			jq '(.saved[] | select(.kind == "tunsrc") | .value) = "1::2::3"' "$sample" >$state
			fails 2 "'1::2::3' is no IPv6 address" srv6ctl testbed down
			is "$(ip sr tunsrc show)" 'tunsrc addr 12:3::2'

			jq '.saved += [{kind: "later", dev: "eth0", name: "", value: "x"}]' "$sample" >$state
			fails 2 "unknown kind of setting 'later'" srv6ctl testbed down
			is "$(ip sr tunsrc show)" 'tunsrc addr ::'
			[[ -e $state ]]
		SCRIPT
		)
	END
}

@test "the JSON of status and of the saved state has each setting with its values" {
	run -0 in_guest <<-END
		$SNAPSHOT
		$(cat <<-'SCRIPT'
			dummies eth0 eth1
			"${up[@]}" --ring 1024 &>/dev/null
			ip sr tunsrc set fd00::1
			srv6ctl --json testbed status || is $? 3
			cat $state
			srv6ctl testbed down
		SCRIPT
		)
	END
	holds '.[0].settings | map(select(.state == "differs")) ==
		[{kind: "tunsrc", dev: "", name: "", value: "12:3::2", actual: "fd00::1", state: "differs"}]'
	holds '.[0].settings | map(select(.kind == "ring") | [.value, .state]) | unique == [["rx 1024 tx 1024", "lacking"]]'
	holds '.[0].hazards | any(. == "eth1 is no PCI device, so it has no interrupt to pin")'
	holds '.[1].format == 1 and .[1].testbed == {in: "eth0", out: "eth1", peer_mac: "02:00:00:00:11:22",
		cpu: 1, ring: 1024, vlan: 0, reorder_hdr: true, mtu: 4000, srperf: false}'
	holds '.[1].saved | map(select(.kind == "mtu")) == [{kind: "mtu", dev: "eth1", name: "", value: "1500"}]'
}

# with_fibre: runs the script from stdin in a guest that has loaded the test driver drivers/fibre.c.
with_fibre() {
	cp -r "$TESTS/cli/drivers" .
	env -u MAKEFLAGS make -s -C "$(srv6bench lab --prepare --kernel "$KERNEL" --json | jq -r .build)" \
		M="$PWD/drivers" CONFIG_DEBUG_INFO_BTF_MODULES= KCFLAGS=-Werror modules
	srv6bench lab --on emulated --kernel "$KERNEL" -- bash -euo pipefail -c "$(<"$TESTS/guest.bash")
		$SNAPSHOT
		insmod drivers/fibre.ko
		$(cat)" </dev/null
}

# bats test_tags=slow
@test "on a NIC that behaves as ixgbe does on fibre, up waits for the link, and down restores it all" {
	with_fibre <<-'END'
		pause() { ethtool -a "$1" | awk '/^(Auto|RX|TX)/ { print $2 }' | xargs; }
		await_link() { until [[ $(<"/sys/class/net/$1/carrier") == 1 ]]; do sleep 0.1; done; }
		printf 'link add %s type fibre\n' eth0 eth1 other | ip -batch -
		ip link set eth0 up
		await_link eth0
		before=$(snapshot eth0 eth1 other; ip link | grep -o 'mtu [0-9]*')

		said=$("${up[@]}" --ring 100)
		has "$said" 'eth0 ring is rx 104 tx 104, which is how the driver takes rx 100 tx 100'
		[[ $said != *'no link'* && $said != *pause* ]]
		is "$(pause eth0) $(pause eth1)" 'off off off off off off'
		has "$(ethtool -k other)" 'large-receive-offload: off'
		has "$(ip link show eth1)" 'mtu 3000'
		srv6ctl testbed status >/dev/null
		srv6ctl testbed down
		await_link eth0
		is "$(snapshot eth0 eth1 other; ip link | grep -o 'mtu [0-9]*')" "$before"
		is "$(pause eth0)" 'off on on'

		# Pause autonegotiation was on while the cable was out. The driver refuses to turn
		# it on again once the cable is in, so it stays off.
		echo N >/sys/module/fibre/parameters/cabled
		ip link set eth1 up
		has "$("${up[@]}")" 'eth0 pause cannot be checked until the link is up'
		echo Y >/sys/module/fibre/parameters/cabled
		"${up[@]}" >/dev/null
		srv6ctl testbed down
		await_link eth1
		is "$(pause eth1)" 'off on on'
	END
}

@test "--srperf gives the addresses that SRPerf's tester sends to, and down takes them back" {
	in_guest <<-END
		$SNAPSHOT
		$(cat <<-'SCRIPT'
			ip -batch - <<<'link add eth0 up type veth peer name far0
				link add eth1 up type veth peer name far1
				neigh add 12:2::1 lladdr 02:00:00:00:00:09 dev eth1'
			before=$(snapshot eth0 eth1)
			srv6ctl testbed up --in eth0 --out eth1 --cpu 1 --srperf >/dev/null
			has "$(ip -br link show eth0)" 00:00:00:00:22:11
			has "$(ip -br link show eth1)" 00:00:00:00:22:22
			has "$(ip -br addr show eth0)" ' 10.10.1.2/24'
			has "$(ip -br addr show eth1)" ' 10.10.2.2/24'
			has "$(ip neigh)" '10.10.2.1 dev eth1 lladdr 00:00:00:00:11:22 PERMANENT'
			has "$(ip neigh)" '12:2::1 dev eth1 lladdr 00:00:00:00:11:22 PERMANENT'
			srv6ctl testbed status >/dev/null
			fails 1 'testbed down' "${up[@]}"
			srv6ctl testbed down
			is "$(snapshot eth0 eth1)" "$before"
			fails 1 '--cpu is given twice' "${up[@]}" --cpu 0
			fails 1 'needs --vlan' "${up[@]}" --reorder-hdr on
		SCRIPT
		)
	END
}
