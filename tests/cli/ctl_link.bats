# SPDX-License-Identifier: GPL-2.0-only
# Tests of srv6ctl's tunsrc and VLAN commands on a real kernel.

load ../helpers

@test "tunsrc agrees with ip in both directions" {
	in_guest <<-'END'
		is "$(srv6ctl tunsrc show)" 'tunsrc unset'
		srv6ctl tunsrc set fd00::1
		is "$(ip sr tunsrc show)" 'tunsrc addr fd00::1'
		ip sr tunsrc set fd00::2
		is "$(srv6ctl --json sr tunsrc show)" '[{"tunsrc":"fd00::2"}]'
		srv6ctl tunsrc unset
		is "$(ip sr tunsrc show)" 'tunsrc addr ::'
	END
}

@test "the tunsrc hint is for a terminal, an outer header and an unset tunsrc" {
	in_guest <<-'END'
		dummies d0
		on_terminal() { script -qec "srv6ctl route replace fd01::/16 dev d0 $*" /dev/null; }
		has "$(on_terminal segs f1::)" 'hint: without'
		silent on_terminal mode inline segs f1::
		silent with_stderr srv6ctl route replace fd01::/16 dev d0 segs f1::
		srv6ctl tunsrc set fd00::1
		silent on_terminal segs f1::
	END
}

@test "VLANs agree with ip in both directions" {
	in_guest <<-'END'
		dummies d0
		srv6ctl vlan add outer link d0 id 100 protocol 802.1ad reorder_hdr off up
		is "$(ip -d link show outer | grep -o 'vlan protocol.*id [0-9]* <*')" 'vlan protocol 802.1ad id 100 '
		srv6ctl vlan set outer reorder_hdr on
		has "$(ip -d link show outer)" 'id 100 <REORDER_HDR>'
		ip link add inner link outer type vlan id 4094 reorder_hdr off
		is "$(srv6ctl vlan show inner)" 'inner link outer id 4094 protocol 802.1Q reorder_hdr off down'
		fails 2 exists srv6ctl vlan add twin link outer id 4094
		srv6ctl vlan del inner
		is "$(srv6ctl --json vlan show)" '[{"ifname":"outer","link":"d0","id":100,"protocol":"802.1ad","reorder_hdr":true,"up":true}]'
	END
}

@test "vlan del leaves a device that is no VLAN" {
	in_guest <<-'END'
		dummies d0
		fails 1 'not a VLAN' srv6ctl vlan del d0
		has "$(ip link)" d0
	END
}

@test "a device's name stays text in JSON" {
	run -0 in_guest <<-'END'
		ip link add 'a"b\c' up type dummy
		srv6ctl route add fd01::/16 dev 'a"b\c'
		srv6ctl --json route show fd01::/16
	END
	holds '.[0].dev == "a\"b\\c"'
}
