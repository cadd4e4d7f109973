# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2154 # common.sh sets the variables
# Manages the entries of the cache. An entry is a directory. It is filled under a temporary name,
# given a manifest of its files, and then renamed, so a killed run never leaves a partial entry.
# Each use compares the entry with its manifest, and an entry that differs is created again. Using
# an intact entry writes nothing, so a cache that is already filled may be read-only.

ELSEWHERE='set XDG_CACHE_HOME to another directory'
# If fewer megabytes than this are free, a failure is blamed on a full disk.
LEAST_MB=16

# need_writable WHAT: fails if the cache is read-only. WHAT names the thing that must be added to
# it.
need_writable() {
	[[ -w $cache ]] || fail 2 "the cache $cache is read-only, and needs $1; $ELSEWHERE"
}

# need_room MB PURPOSE: fails unless the cache's file system has that many megabytes free.
need_room() {
	local free

	free=$(df --output=avail -m "$cache" | tail -n 1)
	((free >= $1)) ||
		fail 2 "the cache $cache has $((free)) MB free, and needs $1 MB $2; make room, or $ELSEWHERE"
}

# Fails if the cache's path has special characters. The kernel's makefiles put paths into rules and
# shell commands without quoting them.
need_plain_path() {
	local special=$'#$&()<>;|\'"`\\'

	[[ $cache != *[[:space:]:]* ]] ||
		fail 2 "the kernel cannot be built in a path with a blank or a colon, as $cache is; $ELSEWHERE"
	[[ $cache != *["$special"]* ]] ||
		fail 2 "the kernel cannot be built in a path with any of $special, as $cache is; $ELSEWHERE"
}

# lock DIR WHAT: takes the lock that lets one process at a time fill DIR, and sets $scratch to an
# empty directory to work in. It releases any lock that this script already holds.
lock() {
	need_writable "$2"
	need_room "$LEAST_MB" "or more for $2"
	mkdir -p "$(dirname "$1")"
	# Remove our scratch directory before releasing the earlier lock, since that lock's next
	# holder uses the same directory.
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

# inventory DIR: prints a line for each file, with its size. A kernel has too many files to read
# them all on every use, so only the kernel's image and srv6bench.ko also get a checksum.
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

# changed_files DIR: prints the files in DIR's manifest that have changed or are missing.
changed_files() {
	inventory "$1" | sort | comm --nocheck-order -13 - "$1/.manifest" | cut -d ' ' -f 2-
}

is_whole() {
	[[ -s $1/.manifest && -z $(changed_files "$1") ]]
}

# report_damage DIR: tells the user that a cache entry is damaged, and fails if the cache is
# read-only. It says nothing if the entry does not exist.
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

# publish DIR ENTRY: gives the filled directory a manifest, and renames it to ENTRY. That replaces
# any damaged entry.
publish() {
	write_manifest "$1"
	mkdir -p "${2%/*}"
	rm -rf "$2"
	mv -T "$1" "$2"
}
