# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2154 # common.sh sets the variables
# Reads patches in all their usual forms: plain diffs, mails, mailboxes, and directories of those.
# git splits and decodes the mail. Each patch has the same index in the three arrays below.

diffs=() subjects=() names=()
# The base revisions that the patches name, in "base-commit:" lines or in their first "From" line.
stated_bases=()

# Removes a byte order mark and carriage returns, and adds a missing final newline. Kernel sources
# have no carriage returns, but a patch that was saved from a mail may have them.
clean_text() {
	# shellcheck disable=SC1003 # the backslash is for sed
	sed -e '1s/^\xef\xbb\xbf//; s/\r$//' -e '$a\'
}

has_diff() {
	grep -qaE '^(diff --git |\+\+\+ )' "$1"
}

# is_reply SUBJECT: succeeds for a reply, which may suggest a change but is not part of the series.
# In any language, a reply has a word such as "Re:" before the [PATCH] tag.
is_reply() {
	[[ ${1,,} =~ ^(re:|[^[]*:\ *\[[^]]*patch) && ${1,,} != fw?(d):* ]]
}

# decode_mail MAIL FILE: extracts the mail's diff into MAIL.diff. For a patch or a cover letter it
# prints "N/TOTAL MAIL SUBJECT", with -/- if the mail has no number. FILE is for error messages.
decode_mail() {
	local subject tags number=-/- leading='^(\[[^]]*\] *)*' numbered='\b0*([0-9]+)/0*([0-9]+)\b'

	subject=$(store_git mailinfo -k --quoted-cr=strip "$1.text" "$1.rest" <"$1" 2>"$scratch/log" |
		sed -n '/^Subject: /{s///; s/[[:cntrl:]]/ /g; p}') ||
		fail 1 "cannot decode the mail in $2: $(head -n 1 "$scratch/log")"
	clean_text <"$1.rest" >"$1.diff"
	[[ $subject =~ $leading ]] && tags=${BASH_REMATCH[0]}
	subject=${subject#"$tags"}
	! is_reply "$subject" || return 0
	[[ ! $tags =~ $numbered ]] || number=${BASH_REMATCH[1]}/${BASH_REMATCH[2]}
	(($(grep -caE '^commit [0-9a-f]{40}' "$1") < 2)) ||
		fail 1 "$2 is the output of git log, whose commits are in reverse; use git format-patch --stdout, or a range"
	if [[ $number == 0/* ]] || has_diff "$1.diff"; then
		echo "$number ${1#"$scratch/"} $subject"
	elif [[ $number != -/- ]]; then
		fail 1 "the mail \"$tags$subject\" in $2 has no diff; it may be cut off"
	fi
}

# list_mails FILE: splits the file into mails, and runs decode_mail on each.
list_mails() {
	local folder mail

	[[ -r $1 ]] || fail 1 "cannot read the patch $1: permission denied"
	folder=$(mktemp -d -p "$scratch")
	zcat -f <"$1" 2>"$scratch/log" | clean_text | store_git mailsplit -b -o"$folder" &>/dev/null ||
		fail 1 "cannot read the patch $1: it is empty or damaged"
	# If the file has only one mail, the file's name becomes the name of that patch.
	[[ -e $folder/0002 ]] || basename -- "$(title_of "$1")" >"$folder/name"
	for mail in "$folder"/[0-9]*; do
		decode_mail "$mail" "$(title_of "$1")"
	done
}

# title_of FILE: prints the name to use for the file in messages. A saved copy of a pipe is called
# "stdin".
title_of() {
	echo "${1/#"$cache"\/mail\/*/stdin}"
}

# check_numbers TITLE: reads decode_mail's lines from stdin, and fails unless they are one complete
# version of one series. A single mail is always accepted.
check_numbers() {
	local problem

	# shellcheck disable=SC2016 # awk expands $0 and $1
	problem=$(awk '
		{ split($1, number, "/"); subject = $0; sub(/^[^ ]* [^ ]* /, "", subject) }
		$1 == "-/-" && subject != "" && subjects[subject]++ { twice = "\"" subject "\"" }
		$1 != "-/-" && seen[number[1]]++ { twice = "number " number[1] }
		number[2] + 0 > total { total = number[2] + 0 }
		END {
			for (i = total; i > 0; i--)
				if (!seen[i]) missing = i
			if (twice) print "has two mails with " twice ", so it may mix two versions of the series; remove one of them"
			else if (missing && NR > 1) print "lacks patch " missing "/" total "; to take a part of a series, name its files"
		}')
	[[ -z $problem ]] || fail 1 "$1 $problem"
}

# Sorts the mails by their patch numbers, if they all have one, since a thread's mails arrive in any
# order.
in_order() {
	if [[ $'\n'$1 == *$'\n-/-'* ]]; then echo "$1"; else sort -s -n <<<"$1"; fi
}

# add_mail NUMBER MAIL SUBJECT: adds a patch to the arrays, and records any base revision that the
# mail names.
add_mail() {
	local mail=$scratch/$2 name=''

	mapfile -t -O "${#stated_bases[@]}" stated_bases < <(
		sed -nE 's/^base-commit: ([0-9a-f]{12,})$/\1/p' "$mail.text" "$mail.diff"
		[[ $1 == 0/* ]] || ((${#diffs[@]})) || sed -nE '1s/^From ([0-9a-f]{40}) .*/\1^/p' "$mail"
	)
	[[ $1 != 0/* ]] || return 0
	[[ ! -f ${mail%/*}/name ]] || name=$(<"${mail%/*}/name")
	diffs+=("$mail.diff")
	subjects+=("${3:-${name:-a diff}}")
	names+=("${name:-${subjects[-1]}}")
}

# list_word FILE|DIRECTORY: runs list_mails on the file, or on each file in the directory.
list_word() {
	local file

	[[ -d $1 ]] || list_mails "$1"
	for file in "${1%/}"/*; do
		[[ ! -f $file || ! -s $file || $file == *@(~|.orig|.rej|.bak) ]] || list_mails "$file"
	done
}

# read_patches FILE|DIRECTORY...: adds their patches to the arrays. Fails unless each argument has a
# patch or a cover letter.
read_patches() {
	local word listed number mail subject had=${#diffs[@]}

	for word; do
		[[ -e $word ]] || fail 1 "cannot read the patch $word: there is no such file"
		listed=$(list_word "$word") || exit
		[[ -n $listed ]] || fail 1 "$(title_of "$word") holds no patch"
		check_numbers "$(title_of "$word")" <<<"$listed"
		while read -r number mail subject; do
			add_mail "$number" "$mail" "$subject"
		done < <(in_order "$listed")
	done
	(($# == 0 || ${#diffs[@]} > had)) || fail 1 "$(title_of "$1") holds no patch, but only a cover letter"
}
