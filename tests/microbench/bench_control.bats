# SPDX-License-Identifier: GPL-2.0-only
# Tests of the measurements that need no kernel module: the control plane, BPF look-ups, and
# commands.
# shellcheck disable=SC2154,SC2016 # run sets stderr; jq has variables of its own

load ../helpers

# here ARGUMENT...: runs srv6bench on this machine's own kernel, in a user namespace, where no
# module can be loaded.
here() {
	unshare -rn srv6bench run --on host "$@"
}

@test "every operation runs on the host with no module, in whole passes" {
	run -0 --separate-stderr here route-{add,del,replace,dump}{4,6}:routes=700,order=shuffled \
		route-{add4,replace6,dump6}:routes=700,ecmp=2,nhid=off,on nexthop-{add,dump}:routes=700,ecmp=1,3 --samples 12 --json
	holds '.results | length == 18 and all(.kind == "control" and .routes == 700 and .p50 > 0 and .unit == "cycles")'
	holds '.results | map(select(.keys.batch)) | all(.samples == 22 and .passes == 2)'
	holds '.environment.init_on_alloc == null and (.results | all(.bytes_per_route == null and .deferred == null and .empty_window > 0))'
}

@test "a route's cost and memory are counted in a guest, for each family of --table" {
	{ seq -f '10.%g.0.0/16' 100 && seq -f '2001:db8:%g::/48' 60; } >table.txt
	run -0 counted route-add4 route-del6 route-add6:ecmp=4 route-add6:batch=1 --table table.txt --json
	holds '.results | map(.routes) == [100, 60, 60, 60] and all(.unit == "instructions" and .table == "table.txt")'
	holds '.results | .[2].p50 > 2 * .[1].p50 and .[3].samples == 60'
	run -0 counted route-add4:routes=5000 -o result.json
	holds '.results[0].bytes_per_route | . > 50 and . < 500' result.json
	[[ $output == *'5000 routes (generated), 1 pass a run; about '*' bytes of kernel memory each'* ]]
	[[ $(srv6bench show result.json) == "$output" ]]
}

@test "the work that route changes defer is counted, and a comparison counts it once" {
	counted route-del6:routes=3000,batch=16,64 route-dump6:routes=3000 fib6:routes=300,path=bpf -o before.json
	holds '.results | .[0].deferred > 500 and (.[0].deferred / .[1].deferred - 1 | fabs) < 0.1' before.json
	holds '.results | .[2].deferred == 0 and .[3].deferred == 0' before.json
	# In a long series of requests, RCU callbacks run inside later samples. The overlap is the
	# part of that work which remains in the mean, after outliers have been capped.
	holds '.results[1] | .deferred_overlap > 0 and .deferred_overlap_runs[0] > 0' before.json

	jq '.results[1] |= (.deferred += 900 | .deferred_runs[0] += 900)' before.json >after.json
	run -2 --separate-stderr srv6bench compare before.json after.json --json
	# The instruction counts of the control plane vary between boots, so one boot gives no
	# verdict. The counts of look-ups are exact.
	holds '.comparisons | map(.method) == ["none", "none", "none", "exact"]'
	holds '.warnings[0] | test("^route-del6.*one run a side gives no verdict")'
	holds '.comparisons[1] | (.after.estimate - .before.estimate - 900 | fabs) < 1'
	holds '.before.results[1] as $run | .comparisons[1].before.estimate - $run.run_means[0] -
		$run.deferred + $run.deferred_overlap_runs[0] | fabs < 1'
	jq '.results[1].deferred_overlap_runs += [1]' before.json >bad.json
	fails 1 "'deferred_overlap_runs' needs" srv6bench show bad.json

	jq '.results |= [.[3] | del(.deferred, .deferred_runs)]' before.json >bare.json
	jq '.results[0].run_means[0] /= 2' bare.json >halved.json
	run -0 --separate-stderr srv6bench compare bare.json halved.json
	[[ $stderr == *'may only have moved work out of its samples'* ]]
}

@test "routes with segments of their own cost more as the table grows, unless they are IPv6" {
	run -0 counted route-add{4,6}:segs=2,distinct=on,routes=300,1200 route-replace4:segs=1,nhid=on,routes=50 nexthop-add:segs=1,distinct=on,routes=50 --json
	holds '.results | .[1].p50 > 2 * .[0].p50 and .[3].p50 < 1.3 * .[2].p50'
}

# bats test_tags=quick
@test "a table that reads back wrong gives no figure" {
	echo 10.1.0.0/16 >one.txt
	fails 2 'the kernel lists 10.9.0.0/16, which was never sent' here route-add4 --table one.txt \
		--setup 'ip route add 10.9.0.0/16 dev out proto static'
	fails 2 '10.1.0.0/16: the kernel refused it: File exists' here route-add4 --table one.txt \
		--setup 'ip route add 10.1.0.0/16 dev out'
	fails 2 '10.1.0.0/16: the kernel lists it twice' here route-del4 --table one.txt \
		--setup 'ip route add 10.1.0.0/16 dev out proto static metric 5'
}

@test "bpf_fib_lookup() finds what the module finds, in the same unit" {
	run -0 counted fib{4,6}:routes=300,pattern=uniform,path=table,bpf fib4:routes=300,pattern=uniform,path=bpf,batch=8 \
		fib6-48:routes=300,path=table,bpf --samples 400 --json
	holds '.results | all(.unit == "instructions") and ([.[0, 2, 5].hits] == [.[1, 3, 6].hits])'
	holds '.results | .[1].p50 > .[0].p50 and .[1].p50 < 10 * .[0].p50 and .[6].hit.p50 > .[6].miss.p50'
	holds '.results | .[4].hits + .[4].misses == 3200 and .[4].p50 < .[1].p50 and .[4].p50 > .[1].p50 / 4'
	holds '.results | .[0].empty_window == null and .[1].empty_window > 0'
}

@test "a look-up by BPF that ends at another prefix's gateway is refused" {
	printf '%s\n' 20.0.0.0/8 20.1.0.0/16 >two.txt
	fails 2 'found 20.0.0.0/8, but the table gives 20.1.0.0/16' counted fib4:path=bpf --table two.txt --samples 50 \
		--setup 'ip route replace 20.1.0.0/16 via 198.18.2.108 dev out onlink proto static'
	fails 2 'forwarding is off' counted fib4:path=bpf,routes=9 --setup 'echo 0 >/proc/sys/net/ipv4/ip_forward'
}

# bats test_tags=quick
@test "the host needs a module only for the scenarios that do, and the error names the others" {
	SRV6BENCH_MODULE=/nonexistent fails 2 'these need no module: fib4:path=bpf' here fib4 route-add4
	SRV6BENCH_MODULE=/nonexistent here route-add4:routes=5 --samples 5
	fails 1 'cannot be traced' srv6bench explain fib4:path=bpf
	fails 1 'a dump is traced whole' srv6bench explain route-dump4
	fails 1 'more than 259 routes' srv6bench explain route-add4:routes=259
	fails 1 'cache=cold needs the module' srv6bench run fib4:path=bpf,cache=cold --on uml
	fails 1 'distinct=on needs segs=' srv6bench run route-add4:distinct=on
	fails 1 "has no key 'batch'" srv6bench run route-dump4:batch=2
}

@test "a file times its command, and runs its reset between samples" {
	printf '%s\n' 'device eth1' 'config route add b::/64 dev eth1' \
		'time ip -6 route del b::/64 && echo timed | tee -a log && sleep 0.02' \
		'reset ip -6 route add b::/64 dev eth1 && echo reset >>log' >del.scenario
	fails 1 'line 3: this command would run as root' here del.scenario
	run -0 --separate-stderr here del.scenario --allow-shell --samples 3 --json
	holds '.results[0] | .kind == "command" and .unit == "microseconds" and .samples == 3 and .min > 20000'
	[[ $(paste -sd ' ' log) == 'timed reset timed reset timed reset timed reset' && $stderr != *timed* ]]

	sed -i /^reset/d del.scenario
	fails 2 'del.scenario, line 3: the command failed with status 2' here del.scenario --allow-shell
	fails 1 'needs a command of its own' srv6bench run del.scenario encap
	echo 'send udp dst=b::2' >>del.scenario
	fails 1 "line 3: a file that times a command has no 'send'" srv6bench run del.scenario
	run -0 counted "$TESTS/../examples/nexthops.scenario" --samples 1 --json
	holds '.results[0].unit == "emulated microseconds"'
}
