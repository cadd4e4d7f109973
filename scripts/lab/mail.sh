# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2154 # common.sh sets the variables
# Reads patches as people have them: plain diffs, mail, mailboxes, and directories of those. git
# splits and decodes the mail. Each patch is a place in these arrays.

diffs=() subjects=() names=()
# Revisions on which the patches say that they were made, the likeliest first.
stated_bases=()

# No kernel source has a carriage return, but a patch that was saved from a mail may.
clean_text() {
	# shellcheck disable=SC1003 # sed's own backslash
	sed -e '1s/^\xef\xbb\xbf//; s/\r$//' -e '$a\'
}

has_diff() {
	grep -qaE '^(diff --git |\+\+\+ )' "$1"
}

# decode_mail MAIL FILE: makes MAIL.diff. Prints "NUMBER MAIL SUBJECT", unless it is no patch.
decode_mail() {
	local subject number=- numbered='^\[[^]]*\b0*([0-9]+)/[0-9]+\b[^]]*\]'

	subject=$(store_git mailinfo -k --quoted-cr=strip "$1.text" "$1.rest" <"$1" 2>"$scratch/log" |
		sed -n '/^Subject: /{s///; s/[[:cntrl:]]/ /g; p}') ||
		fail 1 "cannot decode the mail in $2: $(head -n 1 "$scratch/log")"
	clean_text <"$1.rest" >"$1.diff"
	# A reply may suggest a change, but is no part of the series.
	[[ ${subject,,} != re:* ]] || return 0
	[[ ! $subject =~ $numbered ]] || number=${BASH_REMATCH[1]}
	if has_diff "$1.diff"; then
		echo "$number ${1##*/} $(sed -E 's/^(\[[^]]*\] *)*//' <<<"$subject")"
	elif [[ $number != [0-] ]]; then
		fail 1 "the mail \"$subject\" in $2 has no diff; it may be cut off"
	fi
}

# The mails of a thread arrive in any order. Two series in one mailbox stay as they are.
in_order() {
	local numbers

	numbers=$(cut -d ' ' -f 1 <<<"$1")
	if [[ $numbers == *-* || -n $(sort <<<"$numbers" | uniq -d) ]]; then
		echo "$1"
	else
		sort -n <<<"$1"
	fi
}

read_patch_file() {
	local folder listed='' mail subject name=${1##*/}

	[[ -r $1 ]] || fail 1 "cannot read the patch $1: permission denied"
	folder=$(mktemp -d -p "$scratch")
	zcat -f <"$1" 2>"$scratch/log" | clean_text | store_git mailsplit -b -o"$folder" &>/dev/null ||
		fail 1 "cannot read the patch $1: it is empty or damaged"
	for mail in "$folder"/*; do
		listed+=$(decode_mail "$mail" "$1")$'\n' || exit
	done
	mapfile -t -O "${#stated_bases[@]}" stated_bases < <(
		cat /dev/null "$folder"/*.text "$folder"/*.rest | sed -nE 's/^base-commit: ([0-9a-f]{12,})$/\1/p'
	)
	listed=$(sed '/^$/d' <<<"$listed")
	[[ -n $listed ]] || return 0
	# A file with several patches cannot name them, and nor can a copy of stdin.
	[[ $listed != *$'\n'* && $1 != "$cache"/* ]] || name=''
	while read -r _ mail subject; do
		((${#diffs[@]})) || mapfile -t -O "${#stated_bases[@]}" stated_bases < <(
			sed -nE '1s/^From ([0-9a-f]{40}) .*/\1^/p' "$folder/$mail"
		)
		diffs+=("$folder/$mail.diff")
		subjects+=("${subject:-${name:-a patch with no subject}}")
		names+=("${name:-${subjects[-1]}}")
	done < <(in_order "$listed")
}

# read_patches FILE|DIRECTORY...: adds them to the arrays. Fails unless each has a patch or a cover letter.
read_patches() {
	local word file had=${#diffs[@]} before

	for word; do
		before=${#diffs[@]}
		[[ -e $word ]] || fail 1 "cannot read the patch $word: there is no such file"
		if [[ ! -d $word ]]; then
			read_patch_file "$word"
			((${#diffs[@]} > before)) || zgrep -qa '^Subject: ' -- "$word" ||
				fail 1 "${word/#"$cache"\/*/the input} holds no patch"
			continue
		fi
		for file in "${word%/}"/*; do
			[[ ! -f $file || ! -s $file || $file == *@(~|.orig|.rej|.bak) ]] || read_patch_file "$file"
		done
		((${#diffs[@]} > before)) || fail 1 "the directory $word holds no patch"
	done
	(($# == 0 || ${#diffs[@]} > had)) ||
		fail 1 "${1/#"$cache"\/*/the input} holds no patch, but only a cover letter or other mail"
}
