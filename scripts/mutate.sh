#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-only
# Measures how thorough `srv6bench check` is. It reports which lines of Linux 6.12's seg6 files the
# check runs, and how many mutants (one-line faults planted in those files) it catches.
# docs/testing.md describes the method.
# Usage: [ONLY='NUMBER...'|none] [ALL=yes] mutate.sh BUILD
set -euo pipefail

SERIES=6.12
FILES=(seg6.c seg6_hmac.c seg6_iptunnel.c seg6_local.c)

build=$(realpath "$1")
work=$build/mutate
excuses=$(dirname "$(realpath "$0")")/../tests/mutate/excuses.txt
rm -rf "$work"
mkdir -p "$work"/{a,b}/net/ipv6
cd "$work"

make_patch() {
	local cache=${XDG_CACHE_HOME:-$HOME/.cache}/srv6bench file tree

	"$build/srv6bench" lab --prepare --on uml --kernel "$SERIES" >/dev/null
	read -r tree _ <"$cache/sources/$SERIES"
	touch mutants
	for file in "${FILES[@]}"; do
		git --git-dir="$cache/sources/git" cat-file blob "$tree:net/ipv6/$file" >"a/net/ipv6/$file"
		"$build/tools/plant-mutants" $(($(wc -l <mutants) + 1)) "$file" mutants \
			<"a/net/ipv6/$file" >"b/net/ipv6/$file"
	done
	printf '%s\n' 'unsigned int seg6_mutant;' 'module_param_named(mutant, seg6_mutant, uint, 0444);' >>b/net/ipv6/seg6.c
	diff -ru a b >mutants.patch || (($? == 1))
}

# Copies the file `mutants` to `excused`, with one more column. That column has the reason from
# excuses.txt why the mutant cannot be detected, or is empty.
add_excuses() {
	awk -F '\t' -v OFS='\t' '
		function fits(i) {
			return $4 ~ "^(" names[i] ")$" && $5 ~ "^(" texts[i] ")" && last ~ "^(" before[i] ")"
		}
		NR == FNR && /^\t/ { names[++count] = $2; texts[count] = $3; before[count] = NF > 3 ? $4 : ".*"; reasons[count] = reason }
		NR == FNR { if (/^[A-Z]/) reason = $0; next }
		{
			for (i = 1; i <= count && !fits(i); i++)
				continue
			print $0, reasons[i]
			last = $5
		}' "$excuses" mutants >excused
}

# Prints the line coverage of each file. The first figure leaves out the functions that run only
# with BPF, or when IPv6 fails to start or is unloaded.
print_coverage() {
	"$build/tools/try-mutants" "$SERIES" mutants.patch >lines
	awk -F '\t' '
		{ all[$1]++; all_run[$1] += $4 }
		$3 !~ /bpf|^seg6_(hmac_|iptunnel_|local_)?exit$/ { lines[$1]++; run[$1] += $4 }
		END {
			for (file in all)
				printf "%s: %d of %d lines run (%.1f%%), or %d of %d with BPF and the exit functions\n",
					file, run[file], lines[file], 100 * run[file] / lines[file], all_run[file], all[file]
		}' lines | sort
	echo "Those that did not run have a 0 in $work/lines."
}

try_mutants() {
	local -a numbers

	if [[ -n ${ONLY-} ]]; then
		read -rd '' -a numbers <<<"$ONLY" || true
	else
		mapfile -t numbers < <(awk -F '\t' -v all="${ALL-}" 'all || !$6 { print $1 }' excused)
	fi
	echo "Trying ${#numbers[@]} of $(wc -l <mutants) mutants; $work/outcomes grows meanwhile."
	"$build/tools/try-mutants" "$SERIES" mutants.patch "${numbers[@]}" >outcomes
}

print_outcomes() {
	awk -F '\t' '
		NR == FNR { outcome[$1] = $2; next }
		{ name = $1 ": " $2 ":" $3 " in " $4 "(): " $5 }
		$6 { excused[$6]++ }
		$6 && outcome[$1] == "caught" { print "caught, though it has an excuse: " name; wrong++ }
		$6 || !($1 in outcome) { next }
		{ tried++ }
		outcome[$1] == "caught" { caught++; next }
		{ print "survived: " name }
		END {
			for (reason in excused)
				printf "left out: %3d  %s\n", excused[reason], reason | "sort -k 3,3nr"
			close("sort -k 3,3nr")
			printf "caught %d of %d mutants (%.1f%%)\n", caught, tried, tried ? 100 * caught / tried : 0
			exit wrong > 0
		}' outcomes excused
}

make_patch
add_excuses
[[ -n ${ONLY-} && $ONLY != none ]] || print_coverage
[[ ${ONLY-} != none ]] || exit 0
try_mutants
print_outcomes
