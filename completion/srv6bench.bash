# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Bash completion for srv6bench. The commands, options, scenarios and keys are read from the output
# of `srv6bench --help` and `srv6bench list`.

_srv6bench_rows() {
	sed -n "/^$1/,/^\$/s/^  \\([^ ]*\\).*/\\1/p"
}

# Prints the completions after `SCENARIO:` or a comma, which are the scenario's keys or the values
# of a key. The keys that `srv6bench list` shows under "More keys" are offered only after a letter
# has been typed.
_srv6bench_keys() {
	local stem=${cur%"${cur##*[:,]}"} own row section=Keys

	[[ $cur == "$stem" ]] || section='\(Keys\|More keys\)'
	own=$("$1" list --json | sed -n "/\"name\": \"${cur%%:*}\"/,/]/s/^ *\"\\([a-z_]*\\)\",\\?\$/\\1/p")
	while read -r row; do
		grep -qxF "${row%%=*}" <<<"$own" || continue
		if [[ ${cur#"$stem"} != *=* ]]; then
			echo "$stem${row%%=*}="
		elif [[ $row != *..* ]]; then
			tr '|' '\n' <<<"${row#*=}" | while read -r value; do echo "$stem${row%%=*}=$value"; done
		fi
	done < <("$1" list | _srv6bench_rows "$section")
}

# Prints the choices for an option's value. $1 is the value's placeholder in --help, such as
# MACHINE.
_srv6bench_values() {
	case $1 in
	MACHINE) echo host kvm count uml emulated ;;
	FORMAT) echo text json commit ;;
	MODEL) echo EPYC-Rome EPYC-Milan Skylake-Server Icelake-Server ;;
	METHOD) echo mlr srperf mrr ;;
	GENERATOR) echo local pktgen trex:// ;;
	KERNEL) echo 6.1 6.12 && ls /lib/modules 2>/dev/null ;;
	esac
}

_srv6bench() {
	local cur prev words cword command help value choices='' files='' only=''

	_init_completion -n := || return
	command=${words[1]}
	help=$("$1" "$command" --help 2>/dev/null)
	value=$(awk -v option="$prev" '/^  -/ && ($1 == option || $1 == option "," || $2 == option) {
		value = $($1 ~ /,$/ ? 3 : 2); if (value ~ /^[A-Z,=]+$/) print value }' <<<"$help")

	if ((cword == 1)); then
		choices="$("$1" --help | _srv6bench_rows Commands) --help --version"
	elif [[ -n $value ]]; then
		choices=$(_srv6bench_values "$value")
		[[ $value != @(FILE|SERIES|DIRECTORY|KERNEL|SOCKET|NAME) ]] || files=yes
	elif [[ $cur == -* ]]; then
		choices=$(sed -n 's/^  \(-., \)\?\(--[a-z-]*\).*/\2/p' <<<"$help")
	elif [[ $command == check ]]; then
		choices=$("$1" check '' 2>&1 | sed 's/.*one of://; s/,//g')
	elif [[ $command == @(show|compare|table|lab) ]]; then
		files=yes
	elif [[ $cur =~ ^[[:alnum:].-]+: ]]; then
		choices=$(_srv6bench_keys "$1")
	elif [[ $command != list ]]; then
		choices=$("$1" list | _srv6bench_rows Scenarios)
		[[ $command != @(flame|explain) || -z $cur ]] || files=yes
		[[ $command != review ]] || files=yes
		[[ -n $files || -z $cur ]] || only=scenario
		[[ $cur != */* ]] || files=yes
	fi

	while read -r value; do
		# Bash replaces only the text after the last colon or equals sign, so strip the part
		# before it.
		[[ -z $value || $value != "$cur"* ]] || COMPREPLY+=("${value#"${cur%"${cur##*[:=]}"}"}")
	done <<<"${choices// /$'\n'}"
	[[ ${COMPREPLY[0]-} != *[=/] ]] || compopt -o nospace 2>/dev/null
	if [[ -n $files ]]; then
		_filedir
	elif [[ -n $only ]]; then
		_filedir "$only"
	fi
}

complete -F _srv6bench srv6bench
