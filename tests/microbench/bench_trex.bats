# SPDX-License-Identifier: GPL-2.0-only
# Tests of the T-Rex client, with the mock server tests/tools/trex-server.c and a real forwarder.

load ../helpers
load ../tutorial

with_trex() {
	in_guest <<-END
		SERVER='$BUILD/tools/trex-server'
		$(<"$TESTS/microbench/trex.bash")
		$(cat)
	END
}

# bats test_tags=slow
@test "the tutorial on the testbed prints what its page shows" {
	local page=$TESTS/../docs/tutorial-testbed.md
	PATH=$BUILD:$PATH follow_tutorial <(sed -n '/^## Without hardware/,$p' "$page")
	transcript <(sed '/^## Without hardware/q' "$page") >shown
	# The test server takes the place of the tester. The last line shows that nothing is left behind.
	run -0 with_trex <<-END
		serve capacity=600
		cd "\$(mktemp -d)"
		set +e; trap - ERR
		$(commands_of shown | sed '/^echo /!s|trex://tester|trex://127.0.0.1|')
		is "\$(ip sr tunsrc show)" 'tunsrc addr ::'
	END
	is_as_shown shown
	[[ $(grep -cE '^(forward6|encap) +0\.6 +0\.6 ' <<<"$output") == 2 ]]
}

# bats test_tags=slow
@test "a rate that T-Rex cannot reach, and its own loss, are not the forwarder's" {
	run -0 with_trex <<-'END'
		testbed
		serve reach=500 stray=3
		throughput encap4:tunsrc=off --json
		is_left_clean
		serve tester_capacity=500
		throughput inline --json
	END
	holds 'map(.results[0]) | all(.mrr_pps > 440 and .mrr_pps < 530 and .pdr_pps < 560 and .mrr.generator_bound and .pdr.generator_bound)'
	holds '.[1].results[0].trials[0].tester_lost > 100'
}

@test "a dead, busy, incompatible or miscabled T-Rex is a clear error, and its ports are released" {
	with_trex <<-'END'
		serve major=6
		fails 2 'testbed up' throughput encap
		testbed
		fails 2 'does not answer' srv6bench throughput encap --gen trex://127.0.0.1:4599
		fails 2 'version mismatch' throughput encap

		serve taken=1
		fails 2 "port 1: T-Rex refuses acquire: port is already taken by 'other'; --force" throughput encap
		has "$(tail -n 1 "$log")" owned=01
		fails 2 'invalid port id' throughput encap --ports 0,7
		testbed 02:00:00:00:11:99
		fails 2 'T-Rex did not receive them' throughput encap --force
		is_left_clean

		testbed
		serve link=0
		fails 2 'port 0 is down' throughput encap
		is_left_clean
		serve capacity=0
		fails 2 'no packet was forwarded' throughput encap
		serve mute_at=12
		fails 2 'does not answer' throughput encap
		has "$(sed -n 13p "$log")" 'start_traffic owned=11 sending=10'
		is_left_clean
	END
}

@test "Ctrl-C stops the traffic, cleans up and keeps the trials" {
	run -0 with_trex <<-'END'
		testbed
		serve
		srv6bench throughput encap:tunsrc=off --gen trex://127.0.0.1 --duration 2 --json 2>/dev/null &
		until (($(grep -c start_traffic "$log" || true) >= 3)); do sleep 0.1; done
		kill -INT $!
		wait $! && exit 1 || is $? 2
		is_left_clean
	END
	holds '.results[0] | (.trials | length == 1) and .mrr_pps == null'
}

@test "packets that outgrow 1500 bytes are forwarded, and an MTU that is too small is named" {
	run -0 with_trex <<-'END'
		ip link set trex1 mtu 9000
		testbed
		serve gigabits=0.01 capacity=300
		throughput encap:size=1500,segs=8 --json
		ip link set enp6s0f1 mtu 1500
		fails 2 'its packets have 1564 bytes on enp6s0f1, whose MTU is 1500' throughput encap:size=1500
	END
	holds '.results[0].mrr_pps > 200'
}

@test "late packets are waited for, a surplus voids its trial, and two unsent packets are only two" {
	run -0 with_trex <<-'END'
		testbed
		# A trial at line rate leaves 100 packets in the queue, which take longer to arrive
		# than srv6bench waits at first.
		serve capacity=400 late=150 surplus_at=3 unsent=3
		srv6bench throughput encap --gen trex://127.0.0.1 --duration 0.4 --json 2>/dev/null &
		until (($(grep -c start_traffic "$log" || true) >= 6)); do sleep 0.1; done
		kill -INT $!
		wait $! || true
	END
	holds '.results[0] | .void_trials == 1 and (.trials | length >= 3)'
	holds '.results[0].trials[:3] | all(.received > 155 and .received < 163 and .sent == .offered - 2)'
}

@test "a full outgoing link is marked as the link's limit" {
	run -0 with_trex <<-'END'
		testbed
		serve rx_gigabits=0.001
		throughput encap --json
	END
	# 1 Mb/s carries 1225 frames of 78 bytes a second, but only 753 encapsulated frames of 142
	# bytes.
	holds '.results[0] | .mrr.link_bound and .pdr.link_bound and .mrr.generator_bound and (.mrr_pps / 753 - 1 | fabs) < 0.02'
	echo "$output" >rates.json
	run -0 srv6bench show rates.json
	[[ $output == *'= The outgoing link was full'* && $output != *'* The generator'* ]]
}
