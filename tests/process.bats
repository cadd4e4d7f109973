# SPDX-License-Identifier: GPL-2.0-only
# Tests of how both programs handle their file descriptors, their output files and their options.
# shellcheck disable=SC2154,SC2016 # run sets stderr; an inner shell expands its own variables

load helpers

@test "-o writes through a descriptor that it is given, and keeps a file's mode" {
	local path
	for path in /dev/stdout /dev/fd/1 /proc/self/fd/1; do
		echo earlier >log
		counted encap --samples 10 -o $path >>log
		[[ $(head -n 1 log) == earlier ]]
		sed -n '/^{/,$p' log >result.json
		holds '.results[0].samples == 10' result.json
		grep -q 'output verified' log
	done
	fails 1 'cannot write /dev/stdin' counted encap -o /dev/stdin <log

	install -m 600 /dev/null private.json
	ln -s private.json link.json
	counted encap --samples 10 -o link.json
	srv6bench show private.json --svg private.json
	[[ $(stat -c %a private.json) == 600 && -L link.json && $(head -c 200 private.json) == *'<svg'* ]]
}

@test "a sweep that cannot be saved goes on, and prints what it measured" {
	mkdir full
	run -2 --separate-stderr unshare -rm sh -c 'mount -t tmpfs -o size=4k none full && echo >full/other &&
		exec srv6bench sweep encap --on count --samples 10 --append a=1 --append a=2 -o full/sweep.json'
	[[ $stderr == *'the sweep goes on'*'No space left'* && $(grep -cE '^ *a=[12] +[0-9]+' <<<"$output") == 2 ]]
}

@test "a closed stdin or stdout is an error where it is needed, and harmless elsewhere" {
	fails 1 'stdin' timeout 20 sh -c 'exec srv6ctl --dry-run batch <&-'
	fails 1 'stdin' timeout 20 sh -c 'exec srv6ctl diff - <&-'
	fails 2 'cannot write the output' sh -c 'exec srv6ctl route show table all >&-'
	run -0 sh -c 'exec srv6bench lab --on emulated -- echo booted <&- 2>&-'
	[[ $output == booted ]]
}

@test "lab --serve takes the place of a dead server's socket, and of nothing else" {
	local socket=$GUESTS/stale
	srv6bench lab --on emulated --serve "$socket" 3>&- &
	eventually test -S "$socket"
	kill -KILL $!
	wait $! || true

	srv6bench lab --on emulated --serve "$socket" 2>log 3>&- &
	eventually grep -q ready log
	fails 1 'in use' srv6bench lab --on emulated --serve "$socket"
	run -0 srv6bench lab --attach "$socket" -- echo served
	kill $!
	[[ $output == served ]]

	echo precious >file
	fails 1 'in use' srv6bench lab --on emulated --serve file
	[[ $(<file) == precious ]]
}

# bats test_tags=quick
@test "srv6bench refuses an option that it would ignore" {
	echo 'a;b 1' >a.folded
	run -0 srv6bench flame a.folded a.folded --json
	for option in --kernel=nonsense --rate=5 --output=x --force; do
		fails 1 "${option%=*} means nothing" srv6bench flame a.folded a.folded $option
	done
	for option in --append=x --nics=1 --timeout=5; do
		fails 1 "${option%=*} means nothing with --prepare" srv6bench lab --prepare $option
	done
	fails 1 '--timeout is for a guest' srv6bench run encap --on host --timeout 5
	fails 1 '--timeout' counted encap --timeout 5
	fails 1 'at most' srv6bench compare a b --format text --json
}

# bats test_tags=quick
@test "srv6ctl refuses an option that it would ignore" {
	fails 1 "--batch is given twice: 'one' and 'two'" srv6ctl -b one -b two
	fails 1 '--netns is given twice' srv6ctl -n one -n two route
	fails 1 'one of -4 and -6' srv6ctl -4 -6 route
	fails 1 'one of -4 and -6' srv6ctl -6 -family inet route
	fails 1 '-4 means nothing to tunsrc' srv6ctl -4 tunsrc show
	fails 1 '-6 means nothing to doctor' srv6ctl -6 doctor
	fails 1 '-6 means nothing to apply' srv6ctl -6 apply /dev/null
	fails 1 '--features means nothing to route' srv6ctl route --features
	fails 1 '--secrets means nothing to export' srv6ctl export --secrets
	fails 1 '--secrets needs --dry-run' srv6ctl --secrets batch /dev/null
	fails 1 '--force means nothing to route' srv6ctl --force --dry-run route del fd00::/16
	fails 1 '--force means nothing to down' srv6ctl --dry-run testbed down --force
	fails 1 '--stats means nothing to vlan' srv6ctl -s vlan
	fails 1 'needs --json' srv6ctl -p route
}

@test "-4 and -6 select nexthops, and an export keeps those that its routes need" {
	in_guest <<-'END'
		dummies d0
		srv6ctl batch <<<'nexthop add id 1 dev d0
			nexthop add id 2 via fe80::2 dev d0
			nexthop add id 3 via fe80::3 dev d0
			nexthop add id 4 via fe80::4 dev d0
			nexthop add id 11 group 1
			nexthop add id 12 group 1/2
			nexthop add id 13 group 3/4
			route add 10.1.0.0/16 nhid 12
			route add 10.2.0.0/16 nhid 3
			route add fd01::/16 nhid 13'
		ids() { srv6ctl "$@" export | awk '$1 == "nexthop" { print $4 }' | xargs; }
		is "$(ids)" '1 2 3 4 11 12 13'
		is "$(ids -4)" '1 2 3 11 12'
		is "$(ids -6)" '2 3 4 13'
		fails 1 'nexthop 1 is IPv4, not IPv6' srv6ctl -6 nexthop del id 1
		fails 1 'nexthop 2 is IPv6, not IPv4' srv6ctl -4 nexthop get id 2
		fails 1 'nexthop 13 is IPv6, not IPv4' srv6ctl -4 nexthop del id 13
		fails 1 'nexthop 3 is IPv6, not IPv4' srv6ctl -4 batch <<<'nexthop del id 3'
		has "$(srv6ctl -4 nexthop get id 12)" 'group 1/2'
		fails 1 '--stats means nothing to a change' srv6ctl -s nexthop del id 1

		exported=$(srv6ctl -4 export)
		ip nexthop flush >/dev/null
		srv6ctl batch <<<"$exported"
		is "$(srv6ctl -4 export)" "$exported"
	END
}
