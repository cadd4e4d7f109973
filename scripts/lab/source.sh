# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2154 # common.sh sets the variables
# Keeps kernel sources as git trees in "the store", which is a git repository in the cache. Wherever
# a source came from, it is then identified by one tree hash. That hash names the build, a patch can
# be applied without touching any file, and a checkout rewrites only the files that differ. The
# user's tree is only read, and never written.

store=$cache/sources
# The disk space for a source package, its unpacked files, and their objects in the store.
SOURCE_MB=3000

# Runs git on the store. It ignores the user's git configuration, and any repository that we are
# called from.
store_git() {
	env -u GIT_WORK_TREE GIT_DIR="$store/git" GIT_OBJECT_DIRECTORY="$objects" \
		GIT_INDEX_FILE="$index" GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 \
		git -c core.bigFileThreshold=1 -c core.compression=1 "$@"
}

# Like store_git, but without access to the user's repository. Use it to write objects. If git could
# see that the user's repository already has an object, it would not write the object to the store,
# and would change the time of the user's file instead.
store_write() {
	GIT_ALTERNATE_OBJECT_DIRECTORIES=$own_alternates store_git "$@"
}

# borrow_objects DIR: lets store_git also read the objects in DIR, which is the object directory of
# another repository.
borrow_objects() {
	local others=${GIT_ALTERNATE_OBJECT_DIRECTORIES-}

	export GIT_ALTERNATE_OBJECT_DIRECTORIES=\"${1//\"/\\\"}\"${others:+:$others}
}

# borrow_objects_of DIR: calls borrow_objects for the repository that contains DIR, if there is one.
borrow_objects_of() {
	local theirs

	if [[ -n $1 ]] && theirs=$(git -C "$1" rev-parse --path-format=absolute --git-path objects 2>/dev/null); then
		borrow_objects "$theirs"
	fi
}

# Opens the store for writing. If the cache is read-only, new objects go to a temporary directory.
# That is enough to compute the hash of a patched source, and so to find a kernel that was built
# from it earlier.
open_store() {
	need git git
	unset GIT_ALTERNATE_OBJECT_DIRECTORIES
	if [[ -w $cache || ! -d $store/git ]]; then
		lock "$store" 'a kernel source'
		objects=$store/git/objects indexes=$store index=$scratch/index
		mkdir -p "$store"
		# `git init` also restores any of git's own files that an existing store has lost.
		[[ -s $store/git/HEAD ]] || rm -f "$store/git/HEAD"
		store_git init -q --bare --template= || store_is_damaged
	else
		scratch=$(mktemp -d)
		objects=$scratch indexes=$scratch index=$scratch/index
		borrow_objects "$store/git/objects"
	fi
	own_alternates=${GIT_ALTERNATE_OBJECT_DIRECTORIES-}
}

# read_store DIR: opens the store for a script that only reads trees. Those trees may have come from
# the repository that contains DIR.
read_store() {
	objects=$store/git/objects index=$store/no-index
	borrow_objects_of "$1"
}

# Fails, and tells the user to delete the store. We cannot repair a truncated object, since git
# refuses to write an object whose file already exists.
store_is_damaged() {
	need_room "$LEAST_MB" 'to go on'
	fail 2 "the cache's kernel sources are damaged; delete $store"
}

# untracked_files [PATH...]: prints the files that $index lacks, leaving out the products of a
# build.
untracked_files() {
	# The patterns with "!" are needed because Debian's .gitignore ignores the whole top level.
	store_git --literal-pathspecs --work-tree=. ls-files -z -o --exclude-per-directory=.gitignore \
		-x '!/*/' -x '!/Makefile' -x '!/Kbuild' -x '!/Kconfig' -x '/.*/' -x /debian/ \
		-x /tar-install/ -x /rpmbuild/ -- "$@"
}

# snapshot DIR: updates $index to match the sources in DIR.
snapshot() (
	cd "$1" || exit
	store_git --work-tree=. add -u
	untracked_files | store_git --work-tree=. update-index --add --replace -z --stdin
)

# snapshot_edits DIR: adds a repository's uncommitted edits to $index, which must hold its HEAD.
# Mail, notes and results tend to collect at the top of a tree, so a new file counts only if it is
# in one of the kernel's own folders.
snapshot_edits() (
	local -a folders
	cd "$1" || exit
	mapfile -d '' folders < <(git ls-tree -z -d --name-only HEAD)
	{
		git diff-index -z --name-only HEAD --
		untracked_files "${folders[@]}"
	} | store_write --work-tree=. update-index --add --remove --replace -z --stdin
)

is_kernel_source() {
	[[ -f $1/Makefile && -f $1/Kconfig && -d $1/net ]]
}

is_repository() {
	[[ -e $1/.git ]] && git -C "$1" rev-parse -q --verify HEAD:net/Kconfig &>/dev/null
}

write_tree() {
	tree=$(store_write write-tree --missing-ok) || store_is_damaged
}

from_work_tree() {
	local head

	from_revision "$1" HEAD
	head=$tree index=$scratch/index
	store_git read-tree "$head" || store_is_damaged
	quietly "cannot read the sources in $1" snapshot_edits "$1"
	write_tree
	[[ $tree == "$head" ]] || source+=' with uncommitted edits'
}

from_directory() {
	index=$indexes/$(short_hash <<<"$1").index
	# If git cannot read the index, as when it is truncated, delete it so that it is created
	# again.
	store_git ls-files &>/dev/null || rm -f "$index"
	if [[ ! -f $index ]]; then
		[[ ! -w $cache ]] || need_room 600 "to read the sources in $1"
		say "reading the sources in $1"
	fi
	rm -f "$index.lock"
	quietly "cannot read the sources in $1" snapshot "$1"
	tree=$(store_git write-tree) || store_is_damaged
	source=$1
}

from_revision() {
	local commit theirs
	theirs=$(git -C "$1" rev-parse --path-format=absolute --git-path objects 2>&1) ||
		fail 1 "--rev needs a git repository: $theirs"
	commit=$(git -C "$1" rev-parse -q --verify --end-of-options "$2^{commit}") ||
		fail 1 "$1 has no revision '$2'"
	[[ ${GIT_ALTERNATE_OBJECT_DIRECTORIES-} == *"$theirs"* ]] || borrow_objects "$theirs"
	tree=$(store_git rev-parse "$commit^{tree}")
	store_git cat-file -e "$tree:net/Kconfig" 2>/dev/null ||
		fail 1 "revision '$2' of $1 is not a kernel's source tree"
	source="${commit::12} (\"$(git -C "$1" log -1 --no-show-signature --format=%s "$commit")\")"
}

# source_package SERIES: prints the name of the series' source package in Debian or Ubuntu.
source_package() {
	package_field Package "linux-source-$1" "linux-source-$1.0" | sed -n 1p
}

fetch_source() {
	local package version

	need_writable "the source of Linux $1"
	use_system_suites "$1"
	[[ -n $(source_package "$1") ]] || use_all_suites
	package=$(source_package "$1")
	[[ -n $package ]] || not_found "$1"
	version=$(package_field Version "$package")
	need_room "$SOURCE_MB" "for the source of Linux $1"
	say "fetching $package $version into $cache"
	download "$scratch/deb" "$package"
	mkdir "$scratch/tree"
	quietly "cannot unpack $package" \
		tar -xf "$scratch/deb/usr/src/$package".tar.* -C "$scratch/tree" --strip-components=1
	quietly "cannot read $package" snapshot "$scratch/tree"
	echo "$(store_git write-tree) $(package_vendor "$package")'s $package $version" >"$scratch/name"
	mv "$scratch/name" "$store/$1"
}

package_vendor() {
	[[ $1 == linux-source-*.*.0 ]] && echo Ubuntu || echo Debian
}

# read_series SERIES: sets $tree and $source, and fails if the store does not have that series.
read_series() {
	[[ -f $store/$1 ]] && read -r tree source <"$store/$1" && store_git cat-file -e "$tree" 2>/dev/null
}

# Sets $tree and $source to Debian's source of a series. The version that was fetched first stays in
# use, so that results are repeatable.
from_series() {
	read_series "$1" && return
	[[ ! -f $store/$1 ]] || say "the cache's source of Linux $1 is damaged, so it is fetched again"
	fetch_source "$1"
	read_series "$1" || store_is_damaged
}

# objects_under_patch FILE: prints the git object ids, in $tree, of the files that the patch
# changes.
objects_under_patch() {
	{ store_git apply --numstat -z "$1" && store_git apply -R --numstat -z "$1"; } | cut -z -f 3- |
		sed -z "s/^/$tree:/" | tr '\0' '\n' | store_git cat-file --batch-check='%(objectname)' |
		sed '/ /d'
}

# apply_patch FILE [OPTION...]: applies the patch to $tree, which $index must hold, and updates
# $tree. If it fails, git's reason is in $scratch/log.
apply_patch() {
	{
		objects_under_patch "$1" | store_git pack-objects -q --stdout | store_write unpack-objects -q &&
			store_write apply --cached --whitespace=nowarn "${@:2}" "$1"
	} 2>"$scratch/log" || return
	write_tree
}

# resolve_source SERIES|DIRECTORY REVISION: sets $tree to the source's hash, and $source to its
# description. Call open_store first.
resolve_source() {
	if [[ -n $2 ]]; then
		is_path "$1" || fail 1 "--rev needs --kernel DIRECTORY, a git repository"
		from_revision "$(realpath "$1")" "$2"
	elif is_path "$1"; then
		is_kernel_source "$1" || fail 1 "$1 is not a kernel's source tree"
		if is_repository "$1"; then
			from_work_tree "$(realpath "$1")"
		else
			from_directory "$(realpath "$1")"
		fi
	elif is_series "$1"; then
		from_series "$1"
	else
		fail 1 "kernel '$1' must be built here, so give a series (such as 6.12) or a source tree"
	fi
	index=$scratch/index
}
