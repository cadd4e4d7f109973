#!/busybox sh
# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# A guest's first process. /lab holds links to what it needs among the host's files, so that no
# path is ever quoted, here or on the kernel's command line.
set -e
/busybox mkdir -p /bin /dev /host /proc /run /sys
/busybox --install -s /bin
export PATH=/bin

for module in /modules/*.ko; do
	[ ! -f "$module" ] || insmod "$module"
done

# Each program is slow to start in an emulator, so all that can be is done before the guest is saved.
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
# The host's /lib/modules is for another kernel, and cannot be written to.
cat >$lab/bin/modprobe <<END
#!$lab/busybox sh
exec /sbin/modprobe -C $lab/modprobe.conf -d $lab/root "\$@"
END
chmod +x $lab/bin/modprobe
printf '%s\n' 'options dummy numdummies=0' 'options bonding max_bonds=0' >$lab/modprobe.conf
echo $lab/bin/modprobe >/proc/sys/kernel/modprobe

# The kernel hands on a parameter that it does not know as a variable. lab/qemu.c says why this is late.
late_switch=/sys/devices/system/cpu/cpu${late_cpu-}/online
[ ! -e "$late_switch" ] || echo 1 >"$late_switch"

# A kernel that warns has made the figures suspect, so from here on it stops at once. A warning
# during the boot is mostly about the CPU or the firmware.
grep -q 'panic_on_warn=' /proc/cmdline || echo 1 >/proc/sys/kernel/panic_on_warn
ip link set lo up

# A reboot ends QEMU, with or without ACPI, but UML would start again.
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
	# The host may save the guest here, or resume it here days later (lab/qemu_boot.c). It answers
	# with the time of day.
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
