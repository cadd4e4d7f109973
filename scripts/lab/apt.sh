# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2154 # common.sh sets the variables
# Finds packages and unpacks them, with apt lists of our own: they need no root, and the system's
# may name versions that are gone. Each run that needs lists reads them afresh and removes them at
# its end. apt sees either the system's sources, or other suites of Debian on the same mirror.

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

# use_lists NAME TITLE: reads the lists of that name, unless this run has done so.
use_lists() {
	if [[ -z $lists ]]; then
		need_plain_path
		mkdir -p "$cache/apt"
		# Those of a run that could not clean up.
		find "$cache/apt" -mindepth 1 -maxdepth 1 -type d -mtime +0 -exec rm -rf {} +
		lists=$(mktemp -d "$cache/apt/lists.XXXXXX")
	fi
	apt_dir=$lists/$1
	[[ ! -d $apt_dir ]] || return 0
	# apt does not fail on a full disk, but tries again and again.
	need_room "$LISTS_MB" 'for the package lists'
	mkdir -p "$apt_dir/lists/partial"
	say "reading the package lists of $2"
	# A broken source of some other software must not stop us; a missing package will.
	private_apt apt-get update >"$apt_dir/update.log" 2>&1 &
	wait $! || true
}

# use_system_suites KERNEL: that which is being looked for.
use_system_suites() {
	has_apt ||
		fail 1 "kernel '$1' is not installed and not a directory, and only apt can fetch one"
	apt_options=()
	use_lists system 'this system'
}

# debian_index FIELD: of the system's first source that is Debian's. Empty on other distributions.
debian_index() {
	apt_options=() apt_dir=$lists/system
	private_apt apt-get indextargets --format "\$($1)" 'Label: Debian' | sed -n 1p
}

# use_suites NAME SUITE...: after use_system_suites. Outside Debian, it does nothing.
use_suites() {
	local mirror suite keyring=/usr/share/keyrings/debian-archive-keyring.gpg

	mirror=$(debian_index REPO_URI)
	[[ -n $mirror ]] || return 0
	mkdir -p "$lists/none"
	# A mirror may lag, so a list past its date will do, if it is signed.
	for suite in "${@:2}"; do
		echo "deb [signed-by=$keyring check-valid-until=no] $mirror $suite main"
	done >"$lists/$1.list"
	apt_options=(-o "Dir::Etc::SourceList=$lists/$1.list" -o "Dir::Etc::SourceParts=$lists/none")
	use_lists "$1" "Debian's $1"
}

# Their sources can be built on any Debian, though their binaries cannot be run.
use_all_suites() {
	use_suites suites oldoldstable {oldstable,stable}{,-backports} testing unstable experimental
}

# package_field FIELD PACKAGE...: a line for each of the packages that exist.
package_field() {
	private_apt apt-cache show --no-all-versions "${@:2}" 2>/dev/null | sed -n "s/^$1: //p" || true
}

has_package() {
	[[ -n $(package_field Version "$1") ]]
}

# package_names PREFIX: in the order of the versions in them.
package_names() {
	private_apt apt-cache pkgnames "$1" 2>/dev/null | sort -V
}

# depends PACKAGE REGEX: its dependencies that match. Of alternatives, only the first counts.
depends() {
	package_field Depends "$1" | tr , '\n' | awk '{ print $1 }' | grep -E "$2" || true
}

# Which of the system's lists could not be read, for the end of a message.
update_errors() {
	local errors

	errors=$(grep -E '^(E:|W: Failed)' "$lists/system/update.log" | tail -n 3 || true)
	echo "${errors:+:$'\n'$errors}"
}

# packages_mb PACKAGE...: the room to download and unpack them in.
packages_mb() {
	{
		package_field Size "$@" | awk '{ print $1 / 1024 }'
		package_field Installed-Size "$@"
	} | awk '{ kb += $1 } END { printf "%d\n", kb * 1.1 / 1024 + 1 }'
}

# download DIR PACKAGE...: unpacks the packages into DIR.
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
