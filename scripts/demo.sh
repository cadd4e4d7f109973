#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-only
# A short demonstration of srv6ctl and srv6bench, which runs in temporary guests.
# shellcheck disable=SC2016 # the guest's shell expands its own script
set -euo pipefail

echo '== srv6ctl, in a throw-away guest'
srv6bench lab --on count -- sh -ec '
	show() { echo "# $*"; "$@"; }
	ip link add eth1 up type dummy
	show srv6ctl tunsrc set fd00:a::1
	show srv6ctl route add fd00:b::/64 segs f1::,f2:: dev eth1
	show srv6ctl route show encap seg6
	show ip -6 route show fd00:b::/64' </dev/null

scenarios=(fib4 fib6 forward6 encap l2encap encap:tunsrc=off)
echo
echo "== srv6bench run ${scenarios[*]} --on count"
srv6bench run "${scenarios[@]}" --on count

cat <<END

For cycles on this machine's own CPU and kernel (it needs that kernel's headers):
  sudo $(command -v srv6bench) run ${scenarios[*]} --on host
END
echo
echo '== srv6bench explain encap l2encap --top 5'
srv6bench explain encap l2encap --top 5
