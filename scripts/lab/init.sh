#!/busybox sh
# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# The first process of a guest. It mounts the host's files, and starts the agent. /lab holds
# symbolic links to the host files that it needs, so that no path has to be quoted, either here or
# on the kernel's command line.
set -e
/busybox mkdir -p /bin /dev /host /proc /run /sys
/busybox --install -s /bin
export PATH=/bin

for module in /modules/*.ko; do
	[ ! -f "$module" ] || insmod "$module"
done

# The host may save a snapshot of this guest further down. Programs start slowly in an emulator, so
# do as much as possible before that point.
mount -t proc proc /proc
mount -t sysfs sysfs /sys
mount -t devtmpfs devtmpfs /dev
mount -t tmpfs -o mode=755 run /run
mkdir -p /dev/pts /dev/shm /run/tmp
chmod 1777 /dev/shm /run/tmp
mount -t devpts devpts /dev/pts || true
ln -s /proc/self/fd /dev/fd
ln -s fd/0 /dev/stdin
ln -s fd/1 /dev/stdout
ln -s fd/2 /dev/stderr

lab=/run/srv6bench
cp -a /lab $lab
cp /busybox $lab
# Wrap modprobe to use this kernel's modules. The host's /lib/modules is for another kernel, and is
# read-only.
cat >$lab/bin/modprobe <<END
#!$lab/busybox sh
exec /sbin/modprobe -C $lab/modprobe.conf -d $lab/root "\$@"
END
chmod +x $lab/bin/modprobe
printf '%s\n' 'options dummy numdummies=0' 'options bonding max_bonds=0' >$lab/modprobe.conf
echo $lab/bin/modprobe >/proc/sys/kernel/modprobe

# Bring the second CPU online if the boot parameter late_cpu asks for that; lab/qemu.c says why. The
# kernel passes a parameter that it does not know to init as an environment variable.
late_switch=/sys/devices/system/cpu/cpu${late_cpu-}/online
[ ! -e "$late_switch" ] || echo 1 >"$late_switch"

# From here on, a kernel warning causes a panic, since it makes the figures suspect. Warnings during
# the boot are tolerated, since they are mostly about the CPU or the firmware.
grep -q 'panic_on_warn=' /proc/cmdline || echo 1 >/proc/sys/kernel/panic_on_warn
ip link set lo up

# A QEMU guest ends with a reboot. QEMU runs with -no-reboot, so it then exits, even if the kernel
# lacks ACPI. UML would really boot again, so it is powered off instead.
channel='' stop=reboot
if grep -qw hostfs /proc/filesystems; then
	channel='/dev/ttyS0 /dev/ttyS1' stop=poweroff
	mount -t hostfs -o ro none /host
else
	while [ -z "$channel" ]; do
		for port in /dev/vport*; do
			[ ! -e "$port" ] || channel=$port
		done
	done
	# Tell the host that we are ready, and wait for its reply, which is the time of day. The
	# host may save the guest here, and resume it days later (see lab/qemu_boot.c).
	{
		echo >&0
		read -r now
	} <>"$channel"
	date -s "@$now" >/dev/null
	mount -t 9p -o ro,trans=virtio,version=9p2000.L,msize=512000,cache=loose host /host
fi
# lab/console.c looks for this line.
echo '<1>srv6bench: the boot has ended' >/dev/kmsg
for dir in /dev /run /sys /proc; do
	mount -o move $dir /host$dir
done

exec switch_root /host $lab/busybox sh -c "
	export PATH=$lab/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin
	export HOME=/run/tmp TMPDIR=/run/tmp LANG=C.UTF-8 SRV6BENCH_MODULE=$lab/srv6bench.ko
	$lab/bin/srv6bench agent $channel
	$lab/busybox $stop -f"
