# SPDX-License-Identifier: GPL-2.0-only
# Completion, --help and the man pages have every word that the parsers accept. The tests get those
# words from the error that a parser prints for an unknown word.

load helpers

# offers WORD...: prints the completions of the last word, one on each line.
offers() {
	PATH=$BUILD:$PATH bash -c '
		source /usr/share/bash-completion/bash_completion
		source "$0/../completion/$1.bash" && declare -F "_$1" >/dev/null || exit
		COMP_LINE=$* COMP_POINT=${#COMP_LINE} COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
		"_$1" "$1" 2>/dev/null
		printf "%s\n" "${COMPREPLY[@]}" | sort -u' "$TESTS" "$@"
}

# accepted WORD...: prints the words that the parser would take in place of the last word, without
# their aliases.
accepted() {
	"$BUILD/$1" "${@:2}" 2>&1 | sed -n 's/.*one of: \([^;]*\).*/\1/p' | tr -s ', ' '\n' |
		grep -vxE 'chg|lst|list|End.BPF'
}

# names TEXT WORD...: succeeds if the text contains each of the words.
names() {
	(($# > 1))
	for word in "${@:2}"; do
		grep -qwF -- "${word/#delete/del}" <<<"${1//delete/del}" || { echo "'$word' is missing" && return 1; }
	done
}

# manual PAGE...: prints the text of these man pages.
manual() {
	env -C "$TESTS/../man" sed 's/\\-/-/g; s/\\f[BIR]/ /g' "$@"
}

# shellcheck disable=SC2046,SC2086 # these are lists of words
@test "srv6ctl: every command, keyword, mode and behaviour is completed and documented" {
	local -a objects
	for line in '' route nexthop tunsrc hmac vlan vrf link address neighbour rule sysctl 'link set lo' \
		'link add x type' 'address add ::1' 'neighbour add ::1' 'rule add' 'route add ::/0' 'route show ::/0' 'route get ::1' \
		'nexthop add' 'vlan add v' 'vrf add v' 'route add ::/0 encap seg6 mode' \
		'route add ::/0 encap seg6local action' 'ping ::1' 'trace ::1' 'testbed up'; do
		words=$(accepted srv6ctl $line "$([[ $line == testbed* ]] && echo --)?")
		echo "after '$line'"
		names "$(offers srv6ctl $line '')" $words
		page=${line%% *}
		names "$(manual "srv6ctl${page:+-$page}.8" $([[ $page != trace ]] || echo srv6ctl-ping.8))" $words
		[[ $line == *' '* && $line != *encap* ]] || names "$(srv6ctl ${line%% *} --help)" $words
	done
	words_of objects offers srv6ctl ''
	for object in "${objects[@]}"; do
		names "$(manual srv6ctl.8)" "srv6ctl-$object"
		names "$(manual srv6ctl.8 "srv6ctl-$object.8")" $(offers srv6ctl "$object" --)
	done
}

# bats test_tags=quick
@test "srv6ctl: devices, a behaviour's parameters and files are completed" {
	[[ $(offers srv6ctl route add ::/0 dev l) == lo ]]
	[[ $(offers srv6ctl -6 route add ::/0 encap seg6local action End.DT6 vrft) == vrftable ]]
	[[ $(offers srv6ctl route add ::/0 encap seg6local action End fl) == flavors ]]
	silent offers srv6ctl route add ::/0 encap seg6local action End.T fl
	silent offers srv6ctl route add ::/0 metric ''
	touch my.conf
	[[ $(offers srv6ctl apply my) == my.conf ]]
}

# shellcheck disable=SC2046
@test "srv6bench: every command, option, scenario, key, check and machine is completed and documented" {
	local page
	local -a commands
	words_of commands accepted srv6bench '?'
	page=$(manual srv6bench-scenarios.7)
	names "$(offers srv6bench '')" list "${commands[@]}"
	for command in "${commands[@]}"; do
		names "$(manual srv6bench.8)" "srv6bench-$command"
		# A page may refer to those of run and compare for the options that they share.
		names "$(manual srv6bench{,-run,-compare,"-$command"}.8 srv6bench-machines.7)" $(offers srv6bench "$command" --)
	done
	names "$(offers srv6bench ab --)" --patch --output --json
	[[ $(offers srv6bench run '') == "$(srv6bench list --json | jq -r '.[].name' | sort)" ]]
	names "$page" $(srv6bench list --json | jq -r '.[] | .name, .keys[]')
	[[ $(offers srv6bench check '') == "$(accepted srv6bench check '?' | sort)" ]]
	names "$(manual srv6bench-check.8)" $(offers srv6bench check '')
	for option in run:--on compare:--format throughput:--method; do
		[[ -n $(offers srv6bench "${option%:*}" "${option#*:}" '') ]]
		[[ $(offers srv6bench "${option%:*}" "${option#*:}" '') == "$(accepted srv6bench "${option%:*}" "${option#*:}" '?' | sort)" ]]
	done
	[[ $(offers srv6bench run End: | xargs) == 'cloned= flows= free_cpu= headroom= routes= size=' ]]
	[[ $(offers srv6bench run encap:segs=2,tunsrc=of) == off ]]
	[[ $(offers srv6bench run End:p | xargs) == 'proto= psp=' ]]
}

# module_keys: the names in the module's definitions of keys, such as NUMBER_KEY("samples", ...).
module_keys() {
	grep -hozP '_KEY\(\s*"\K\w+' "$TESTS"/../kmod/*.c | tr '\0' '\n'
}

# bats test_tags=quick
@test "srv6bench(4) names every key of the control line" {
	local -a keys
	words_of keys module_keys
	[[ ${#keys[@]} == "$(cat "$TESTS"/../kmod/*.c | grep -c 'const struct param_key key_')" ]]
	names "$(manual srv6bench.4)" "${keys[@]}"
}

# bats test_tags=quick
@test "each of our man pages and documents that a text refers to exists" {
	local -a pages files
	cd "$TESTS/.."
	words_of pages sh -c "cat man/* README.md docs/*.md | sed 's/\\\\-/-/g' |
		grep -oE 'srv6[a-z.-]+ ?\\([1-8]\\)' | sed -E 's/ ?\\((.)\\)/.\\1/' | sort -u"
	ls "${pages[@]/#/man/}"
	words_of files sh -c "grep -rhoE 'docs/[a-z0-9\\\\-]+\\.md' README.md CHANGELOG.md man cli include kmod lib microbench | tr -d '\\\\' | sort -u"
	ls "${files[@]}"
	cd docs
	words_of files sh -c "grep -hoP '\\]\\(\\K[^)#:]+(?=[)#])' *.md | sort -u"
	ls -d "${files[@]}"
}
