# SPDX-License-Identifier: GPL-2.0-only
# Tests of srv6ctl doctor --live. The walk-through in ctl_follow.bats tests five more causes of
# drops.
# shellcheck disable=SC2016 # the guest's shell expands these

load ../helpers
load usid

# Runs the script from stdin on a router that sends b::/64 through its own SID e1::, and on to f1::.
with_watch() {
	in_guest <<-END
		router
		ip -batch - <<<'link set dev out mtu 9000
			route replace b::/64 encap seg6 mode encap segs e1::,f1:: dev out
			route add e1::/64 encap seg6local action End count dev out'
		$(cat <<-'SCRIPT'
			cd "$(mktemp -d)"
			# watch [COMMAND]: starts doctor --live, under COMMAND if given, and waits
			# until its BPF program is attached.
			watch() {
				"$@" srv6ctl --json doctor --live 600 >findings &
				watcher=$!
				until grep -qs raw_tracepoint /proc/$watcher/fdinfo/*; do
					kill -0 $watcher
					sleep 0.1
				done
			}
			# found STATUS FILTER: stops the doctor, and checks that it exits with
			# STATUS and that the jq filter is true of its findings about drops.
			found() {
				local status=0
				kill $watcher
				wait $watcher || status=$?
				jq -e "map(select(.drops)) | $2" findings >/dev/null || { echo "not true: $2 of $(<findings)" >&2 && return 1; }
				is $status "$1"
			}
		SCRIPT
		)
		$(cat)
	END
}

@test "--live explains each kind of drop in one watch, and a flood hides none" {
	for kernel in 6.1 6.12; do
		KERNEL=$kernel with_watch <<-'END'
			ip -batch - <<<'link set lo up
				address add a::1/128 dev in nodad
				route add e6::/64 encap seg6local action End.DT6 table main dev out
				route add c1::/64 encap seg6 mode encap segs e1:: dev out
				route add c2::/64 encap seg6 mode encap segs e6::,f1:: dev out
				route add c3::/64 encap seg6 mode encap segs e1::,f9:: dev out
				route add c4::/64 encap seg6 mode encap segs a::1,f1:: dev out
				route add c5::/64 encap seg6 mode encap segs f1:: hmac 9 dev out
				route add c6::/64 encap seg6 mode encap.red segs e1::5 dev out
				route add blackhole d::/64'
			watch
			probe 'packet dev=in dst=d::1 outcome=drop samples=20000 warmup=0 counters=off' >/dev/null
			for target in c{1..6}::1 e1::; do dropped $target; done
			passes b::1
			found 3 'map([.level, .check, .message] | join(" ")) as $all | [
				"fault drop-sid the SID e1:: is an End, which cannot be the last segment",
				"fault drop-sid the SID e6:: is an End.DT6, which must be the last segment",
				"fault drop-no-route a SID of this node passes packets on to segment f9::",
				"fault drop-sid packets with an SRH come for the plain address a::1",
				"fault drop-no-route a seg6 route cannot send packets",
				"fault drop-sid packets for e1::5 have no SRH",
				"note not-srv6 packets for d::1 match a blackhole route",
				"note drop-sid plain packets, such as pings, are sent to the SID e1::"
			] | length == ($all | length) and all(. as $start | $all | any(startswith($start)))'
			jq -e 'map(select(.check == "not-srv6").drops)[0] | .estimate and .packets >= 20000 and .packets < 20100' findings
			jq -e 'map(select(.check == "drop-no-route").drops | select(.sample.dst == "f9::"))[0] |
				.reason == "IP_INNOROUTES" and .dev == "in" and .sample.inner_dst == "c3::1" and (.estimate | not)' findings
			jq -e 'any(.check == "sid-counters") and any(.message | startswith("Ip6InNoRoutes rose by"))' findings
		END
	done
}

@test "--live blames no other namespace, leaves nothing on when it is killed, and says when it is blind" {
	with_watch <<-'END'
		ip route del f1::/16
		watch unshare -n
		dropped b::1
		found 0 '. == []'

		attached() { grep -q srv6ctl_drops /proc/kallsyms; }
		watch
		attached
		kill -KILL $watcher
		wait $watcher || :
		for _ in {1..20}; do attached || break; done
		! attached || false

		ip route add f1::/16 via fe80::1 dev out
		public_srv6ctl
		fails 2 "only the counters were watched" nobody srv6ctl doctor --live 1
	END
}

# bats test_tags=slow
@test "no doctor has a fault on the working network, before or after a failover, or beside a trace" {
	in_usid_network <<-'END'
		on h1 ping -q -i 0.2 10.0.5.2 >/dev/null &
		on h1 ping -q -i 0.2 2001:db8:5::2 >/dev/null &
		all_well() {
			local node watch watches=()
			for node in pe1 p1 p2 p3 pe2; do
				check 0 'all(.level == "note")' $node doctor --live 5 &
				watches+=($!)
			done
			sleep 2
			for target in 10.0.5.2 2001:db8:5::2; do check 0 ".flows[0].dev == \"$1\"" pe1 trace $target vrf blue; done
			for watch in "${watches[@]}"; do wait "$watch"; done
		}
		silent srv6ctl -n pe1 doctor
		all_well to-p1
		srv6ctl -n p1 batch <<<$'link set to-pe1 down\nlink set to-pe2 down'
		for target in 10.0.5.2 2001:db8:5::2; do
			until on h1 ping -qc1 -w1 $target >/dev/null; do :; done
		done
		all_well to-p2
	END
}
