# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2154 # bats' run sets output
# Runs the commands that a page shows, and compares their output with the page.
#
# A page shows them in indented blocks that start with a prompt. "$ " is the user's own shell, and
# "root# " is a root shell. "guest# " is the shell that the last "$ srv6bench lab" command started.
# A line with just "..." stands for any lines of output.

# transcript PAGE: prints the blocks of the page that start with a prompt.
transcript() {
	awk '/^[^ ]/ { inside = 0 } /^    (\$|root#|guest#) / { inside = 1 } inside && NF { print substr($0, 5) }' "$1"
}

# commands_of TRANSCRIPT: prints a script that echoes each command with its prompt, and then runs it.
commands_of() {
	local line in_guest=''
	echo 'exec 2>&1'
	while read -r line; do
		[[ $line =~ ^(\$|root#|guest#)\  ]] || continue
		[[ -z $in_guest || $line == guest#* ]] || { echo GUEST && in_guest=''; }
		printf 'echo %q\n' "$line"
		if [[ $line == *' -- bash -i' ]]; then
			# Without -i, the guest's shell prints no prompt of its own.
			line=${line% -i}" <<'GUEST'"$'\nexec 2>&1'
			in_guest=yes
		fi
		echo "${line#* }"
	done <"$1"
	[[ -z $in_guest ]] || echo GUEST
}

# Removes what differs from run to run, or between releases of a kernel: progress messages, measured
# figures and their verdicts, the rows of histograms and of profiles, and the marks such as * and !N
# that trace prints. Addresses, packet sizes and the numbers in srv6ctl's messages stay.
steady() {
	sed -E '/^(\$|root#|guest#) /b
		/│|^srv6bench: /d
		s/ (faster|slower|no difference shown)$//
		/^ +[-+]?[0-9]+ +[0-9]+ +([0-9]+ +)?[a-z_][a-z0-9_]*( \((new|gone)\))?$/d
		s/ +[0-9.]+ ms( ![A-Z])?| \*//g
		s/(dropped:|rose by) [0-9]+ ?(packets?)?/\1/
		s/\b(min|max|average|[0-9.]+th|mad|time|[a-z]+_growth)=-?[0-9.]+/\1=/g
		/^( *[A-Za-z][^ ]* +[0-9.]+ +[0-9.]+ | +[-+]?[0-9]+ .*(instructions|functions|code|deferred)| +(count|time|nanoseconds:|of which) |Traced)/s/[-+]?[0-9]+(\.[0-9]+)?/N/g
		s/ +/ /g; s/^ | $//g; /^$/d'
}

# is_as_shown TRANSCRIPT: succeeds if $output is what the transcript shows.
is_as_shown() {
	local line pattern=''
	grep -qE '^(\$|root#) ' "$1"
	while read -r line; do
		[[ $line == ... ]] && pattern+='*' || pattern+=$(printf %q "$line"$'\n')
	done < <(steady <"$1")
	steady <<<"$output" >printed
	eval "[[ \$(<printed)\$'\\n' == $pattern ]]" || { diff <(steady <"$1") printed && false; }
}

# follow_tutorial PAGE [DIRECTORY]: runs the page's commands in the directory, by default the top of the
# source tree, and compares their output with the page.
follow_tutorial() {
	transcript "$1" >shown
	run env -C "${2-$TESTS/..}" bash -c "$(commands_of shown)" </dev/null
	is_as_shown shown
}
