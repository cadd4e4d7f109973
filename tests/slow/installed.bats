# SPDX-License-Identifier: GPL-2.0-only
# Tests with a kernel that is installed on the host. To imitate one, Debian's unpacked kernel is
# mounted where its package would install it.

load ../helpers

# Prints the commands that mount Debian's kernel under /boot and /usr/lib/modules.
install_kernel() {
	srv6bench lab --prepare --kernel 6.1 --json | jq -r '@sh "root=\(.root) release=\(.release) build=\(.build)"'
	cat <<-'END'
		mount -t tmpfs none /mnt
		mkdir -p "/mnt/modules/$release"
		ln -s "$root/lib/modules/$release/"{kernel,modules.*} "/mnt/modules/$release"
		ln -s "$build" "/mnt/modules/$release/build"
		mount -t overlay -o lowerdir=/mnt:/usr/lib none /usr/lib
		mount --bind "$root/boot" /boot
	END
}

@test "--on host builds the module for the running kernel" {
	KERNEL=6.1 run -0 guest unshare -m bash -ec "$(install_kernel)
		rmmod srv6bench 2>/dev/null || true
		SRV6BENCH_MODULE= srv6bench run encap --on host --samples 300"
	[[ $output == *'building the module'*'300 packets forwarded'* ]]
}

@test "--kernel takes the release of an installed kernel" {
	KERNEL=6.1 run -0 guest unshare -m bash -ec "$(install_kernel)
		srv6bench lab --prepare --kernel \$release"
	[[ $output == *'image    /boot/vmlinuz-6.1.'* ]]
}
