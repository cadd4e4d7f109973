# SPDX-License-Identifier: GPL-2.0-only
# What is installed works with no checkout.
# shellcheck disable=SC2016 # the guest's shell expands its own variables

load ../helpers

# A clone of the last commit.
clone() {
	git clone -q "file://$(git -C "$TESTS" rev-parse --show-toplevel)" clone
}

# In a directory of its own, with an empty cache, and not as root.
run_as_newcomer() {
	local -a drop=()
	((EUID)) || drop=(setpriv --reuid=65534 --regid=65534 --clear-groups)
	install -d -m 777 "$PUBLIC/home" "$PUBLIC/a dir"
	run -0 --separate-stderr "${drop[@]}" env -C "$PUBLIC/a dir" -u XDG_CACHE_HOME HOME="$PUBLIC/home" \
		"$1/srv6bench" run encap --json
	holds '.results[0] | .scenario == "encap" and .forwarded > 0'
}

setup_file() {
	PUBLIC=$(mktemp -d)
	export PUBLIC
	chmod 755 "$PUBLIC"
	cd "$PUBLIC" || return
	clone
	make -s -C clone deb >log 2>&1 || { tail -n 40 log && return 1; }
	mv clone/build/deb/*.{deb,changes,buildinfo} .
	make -s -j"$(nproc)" -C clone install PREFIX="$PUBLIC/local" >/dev/null
	rm -rf clone
}

teardown_file() {
	rm -rf "$PUBLIC"
}

@test "the three packages are lintian-clean, and srv6ctl needs only netlink and JSON" {
	run -0 --separate-stderr lintian --allow-root --fail-on error,warning "$PUBLIC"/*.changes
	[[ $(dpkg-deb -f "$PUBLIC"/srv6ctl_*.deb Depends | sed 's/ ([^)]*)//g') == \
		'libc6, libjansson4, libmnl0, libnl-3-200, libnl-route-3-200' ]]
	ls "$PUBLIC"/srv6bench{,-dkms}_*.deb
}

@test "from the packages and from make install, an ordinary user can run a scenario" {
	for package in srv6ctl srv6bench; do
		dpkg-deb -x "$PUBLIC/$package"_*.deb "$PUBLIC/root"
	done
	run_as_newcomer "$PUBLIC/root/usr/bin"
	run_as_newcomer "$PUBLIC/local/bin"
}

@test "DKMS builds the module when its package is installed, and modprobe loads it" {
	run -0 srv6bench lab --kernel 6.1 -- bash -euc "
		$(srv6bench lab --prepare --kernel 6.1 --json | jq -r '@sh "root=\(.root) release=\(.release) build=\(.build)"')
		package=$(echo "$PUBLIC"/srv6bench-dkms_*.deb)
		"'
		modprobe overlay
		for dir in /usr /var /etc; do
			mkdir -p /run/upper$dir /run/work$dir
			mount -t overlay -o lowerdir=$dir,upperdir=/run/upper$dir,workdir=/run/work$dir none $dir
		done
		mkdir -p /lib/modules
		mount -t tmpfs none /lib/modules
		mkdir /lib/modules/$release
		cp "$root/lib/modules/$release"/modules.* /lib/modules/$release
		ln -s "$build" /lib/modules/$release/build
		dpkg -i "$package"
		/sbin/modprobe srv6bench
		echo fib6 dst=::1 samples=77 >/proc/net/srv6bench/control
		cat /proc/net/srv6bench/result'
	[[ $output == *updates/dkms*count=77* ]]
}
