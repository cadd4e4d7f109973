# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2154 # common.sh sets the variables
# Finds, downloads and unpacks Debian packages. It uses private apt lists, because updating those
# needs no root, and the system's lists may name versions that are no longer served. Each run that
# needs lists downloads them again, and removes them when it ends. apt sees either the system's
# sources, or other suites of Debian on the same mirror.

LISTS_MB=300

apt_dir=
apt_options=()

has_apt() {
	command -v apt-get >/dev/null
}

private_apt() {
	"$1" -o "Dir::State::lists=$apt_dir/lists" -o "Dir::Cache=$apt_dir" "${apt_options[@]}" \
		-o Debug::NoLocking=1 -o APT::Sandbox::User="$(id -un)" \
		-o Acquire::Languages=none -o Acquire::Retries=3 "${@:2}"
}

# use_lists NAME TITLE: selects the package lists called NAME, and downloads them unless this run
# has already done so.
use_lists() {
	if [[ -z $lists ]]; then
		need_plain_path
		mkdir -p "$cache/apt"
		# Remove old lists that were left by a run which could not clean up.
		find "$cache/apt" -mindepth 1 -maxdepth 1 -type d -mtime +0 -exec rm -rf {} +
		lists=$(mktemp -d "$cache/apt/lists.XXXXXX")
	fi
	apt_dir=$lists/$1
	[[ ! -d $apt_dir ]] || return 0
	# Test for room first, since on a full disk apt keeps retrying instead of failing.
	need_room "$LISTS_MB" 'for the package lists'
	mkdir -p "$apt_dir/lists/partial"
	say "reading the package lists of $2"
	# Ignore errors, since a broken apt source for unrelated software must not stop us. If a
	# package that we need is then missing, that fails later.
	private_apt apt-get update >"$apt_dir/update.log" 2>&1 &
	wait $! || true
}

# use_system_suites KERNEL: selects the system's own apt sources. KERNEL is the kernel that we are
# looking for, for the error message.
use_system_suites() {
	has_apt ||
		fail 1 "kernel '$1' is not installed and not a directory, and only apt can fetch one"
	apt_options=()
	use_lists system 'this system'
}

# debian_index FIELD: prints a field of the system's first Debian source. It prints nothing on other
# distributions.
debian_index() {
	apt_options=() apt_dir=$lists/system
	private_apt apt-get indextargets --format "\$($1)" 'Label: Debian' | sed -n 1p
}

# use_suites NAME SUITE...: selects these suites on the system's Debian mirror. Call
# use_system_suites first. On other distributions it does nothing.
use_suites() {
	local mirror suite keyring=/usr/share/keyrings/debian-archive-keyring.gpg

	mirror=$(debian_index REPO_URI)
	[[ -n $mirror ]] || return 0
	mkdir -p "$lists/none"
	# A mirror may lag behind, so accept an expired list as long as it is signed.
	for suite in "${@:2}"; do
		echo "deb [signed-by=$keyring check-valid-until=no] $mirror $suite main"
	done >"$lists/$1.list"
	apt_options=(-o "Dir::Etc::SourceList=$lists/$1.list" -o "Dir::Etc::SourceParts=$lists/none")
	use_lists "$1" "Debian's $1"
}

# Selects every Debian suite. Their kernel sources can be built on any Debian release, although
# their binary packages cannot be used there.
use_all_suites() {
	use_suites suites oldoldstable {oldstable,stable}{,-backports} testing unstable experimental
}

# package_field FIELD PACKAGE...: prints that field for each of the packages that exists.
package_field() {
	private_apt apt-cache show --no-all-versions "${@:2}" 2>/dev/null | sed -n "s/^$1: //p" || true
}

has_package() {
	[[ -n $(package_field Version "$1") ]]
}

# package_names PREFIX: prints the package names that start with PREFIX, sorted by version.
package_names() {
	private_apt apt-cache pkgnames "$1" 2>/dev/null | sort -V
}

# depends PACKAGE REGEX: prints the package's dependencies that match. Among alternatives, only the
# first counts.
depends() {
	package_field Depends "$1" | tr , '\n' | awk '{ print $1 }' | grep -E "$2" || true
}

# Prints the errors from updating the system's package lists, if any, as a suffix for an error
# message.
update_errors() {
	local errors

	errors=$(grep -E '^(E:|W: Failed)' "$lists/system/update.log" | tail -n 3 || true)
	echo "${errors:+:$'\n'$errors}"
}

# packages_mb PACKAGE...: prints the megabytes that are needed to download and unpack the packages.
packages_mb() {
	{
		package_field Size "$@" | awk '{ print $1 / 1024 }'
		package_field Installed-Size "$@"
	} | awk '{ kb += $1 } END { printf "%d\n", kb * 1.1 / 1024 + 1 }'
}

# download DIR PACKAGE...: downloads the packages, and unpacks them into DIR.
download() {
	local deb

	mkdir -p "$1/debs"
	cd "$1/debs" || return
	quietly "cannot download ${*:2}" private_apt apt-get download "${@:2}"
	for deb in *.deb; do
		quietly "cannot unpack $deb" dpkg-deb -x "$deb" "$1"
	done
	cd "$OLDPWD" || return
	rm -r "$1/debs"
}
