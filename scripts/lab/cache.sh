# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2154 # common.sh sets the variables
# The cache's entries. An entry is a directory that is filled under another name, given a manifest
# of its files, and then renamed, so that a killed run leaves no half of one. Each use compares it
# with its manifest, and an entry that differs is made again. Using a whole entry writes nothing,
# so a warm cache may be read-only.

ELSEWHERE='set XDG_CACHE_HOME to another directory'
# With less than this free, a failure is put down to a full disk.
LEAST_MB=16

# need_writable WHAT: which the cache lacks.
need_writable() {
	[[ -w $cache ]] || fail 2 "the cache $cache is read-only, and needs $1; $ELSEWHERE"
}

# need_room MB PURPOSE
need_room() {
	local free

	free=$(df --output=avail -m "$cache" | tail -n 1)
	((free >= $1)) ||
		fail 2 "the cache $cache has $((free)) MB free, and needs $1 MB $2; make room, or $ELSEWHERE"
}

# The kernel's makefiles put paths into rules and shell commands without quoting them.
need_plain_path() {
	local special=$'#$&()<>;|\'"`\\'

	[[ $cache != *[[:space:]:]* ]] ||
		fail 2 "the kernel cannot be built in a path with a blank or a colon, as $cache is; $ELSEWHERE"
	[[ $cache != *["$special"]* ]] ||
		fail 2 "the kernel cannot be built in a path with any of $special, as $cache is; $ELSEWHERE"
}

# lock DIR WHAT: one process at a time fills DIR. Gives it an empty $scratch to do it in.
lock() {
	need_writable "$2"
	need_room "$LEAST_MB" "or more for $2"
	mkdir -p "$(dirname "$1")"
	# The next holder of the earlier lock uses the same scratch directory, so that goes first.
	[[ -z $scratch ]] || rm -rf "$scratch"
	scratch=''
	[[ -z ${held-} ]] || exec {held}>&-
	exec {held}>"$1.lock"
	if ! flock -n "$held"; then
		say "waiting for another srv6bench to finish ${1##*/}"
		flock "$held" &
		wait $!
	fi
	scratch=$1.partial
	rm -rf "$scratch"
	mkdir "$scratch"
}

# inventory DIR: a line for each file, with its size. A kernel has too many files to read them all
# on every use, so only the two that a guest always runs also have their checksums.
inventory() (
	cd "$1" || exit
	find . ! -type d ! -name .manifest -printf '%s %p\n'
	find . -type f \( -name 'vmlinuz*' -o -path ./image -o -name srv6bench.ko \) -exec cksum {} + |
		sed 's/ /:/'
)

write_manifest() {
	local lines

	lines=$(inventory "$1" | sort)
	echo "$lines" >"$1/.manifest.new"
	mv "$1/.manifest.new" "$1/.manifest"
}

# changed_files DIR: those of its manifest that have changed or gone.
changed_files() {
	inventory "$1" | sort | comm --nocheck-order -13 - "$1/.manifest" | cut -d ' ' -f 2-
}

is_whole() {
	[[ -s $1/.manifest && -z $(changed_files "$1") ]]
}

# report_damage DIR: of an entry that is not whole. One that is simply not there needs no word.
report_damage() {
	local file

	[[ -d $1 ]] || return 0
	file=.manifest
	[[ ! -s $1/.manifest ]] || file=$(changed_files "$1" | sed -n 1p)
	file=$1/${file#./}
	[[ -w $cache ]] ||
		fail 2 "$file is damaged or missing, and the cache is read-only; delete $1, or $ELSEWHERE"
	say "$file is damaged or missing, so that entry of the cache is made again"
}

# publish DIR ENTRY: makes a filled directory the entry, in place of a damaged one.
publish() {
	write_manifest "$1"
	mkdir -p "${2%/*}"
	rm -rf "$2"
	mv -T "$1" "$2"
}
