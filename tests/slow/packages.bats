# SPDX-License-Identifier: GPL-2.0-only
# What is installed works with no checkout.
# shellcheck disable=SC2016 # the guest's shell expands its own variables

load ../helpers
load ../tutorial

# Clones the last commit into the directory "clone".
clone() {
	git clone -q "file://$(git -C "$TESTS" rev-parse --show-toplevel)" clone
}

# run_as_newcomer BINDIR: runs a scenario in a new directory, with an empty cache, and not as root.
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
	for package in *.deb; do
		dpkg-deb -x "$package" root
	done
}

teardown_file() {
	rm -rf "$PUBLIC"
}

@test "the three packages are lintian-clean, and srv6ctl needs only netlink, JSON and BPF" {
	run -0 --separate-stderr lintian --allow-root --fail-on error,warning "$PUBLIC"/*.changes
	[[ $(dpkg-deb -f "$PUBLIC"/srv6ctl_*.deb Depends | sed 's/ ([^)]*)//g') == \
		'libbpf1, libc6, libjansson4, libmnl0, libnl-3-200, libnl-route-3-200' ]]
	ls "$PUBLIC"/srv6bench{,-dkms}_*.deb
}

@test "from the packages and from make install, an ordinary user can run a scenario" {
	run_as_newcomer "$PUBLIC/root/usr/bin"
	run_as_newcomer "$PUBLIC/local/bin"
}

@test "the packages have every man page, document and example, and the first tutorial works with them" {
	local page name
	for page in "$TESTS"/../man/*; do
		zcat "$PUBLIC/root/usr/share/man/man${page##*.}/${page##*/}.gz" | cmp - "$page"
	done
	for name in {srv6ctl,srv6bench}/{docs,examples}; do
		diff -r -x l3vpn.sh "$TESTS/../${name#*/}" "$PUBLIC/root/usr/share/doc/$name"
	done
	[[ -x $PUBLIC/root/usr/share/doc/srv6ctl/examples/usid/network.sh ]]
	PATH=$PUBLIC/root/usr/bin:/usr/bin:/usr/sbin follow_tutorial \
		"$PUBLIC/root/usr/share/doc/srv6bench/docs/tutorial-first-steps.md" /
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
