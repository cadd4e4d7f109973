#!/busybox sh
# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# A guest's first process. /lab holds links to what it needs among the host's files, so that no
# path is ever quoted, here or on the kernel's command line.
set -e
/busybox mkdir -p /bin /dev /host
/busybox --install -s /bin
export PATH=/bin

for module in /modules/*.ko; do
	[ ! -f "$module" ] || insmod "$module"
done
# A reboot ends QEMU, with or without ACPI, but UML would start again.
channel='' stop=reboot
if mount -t hostfs -o ro none /host 2>/dev/null; then
	channel='/dev/ttyS0 /dev/ttyS1' stop=poweroff
else
	mount -t devtmpfs devtmpfs /dev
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
mount -t proc proc /host/proc
mount -t sysfs sysfs /host/sys
mount -t devtmpfs devtmpfs /host/dev
mount -t tmpfs -o mode=755 run /host/run
mkdir -p /host/dev/pts /host/dev/shm /host/run/tmp
chmod 1777 /host/dev/shm /host/run/tmp
mount -t devpts devpts /host/dev/pts || true
ln -s /proc/self/fd /host/dev/fd
ln -s fd/0 /host/dev/stdin
ln -s fd/1 /host/dev/stdout
ln -s fd/2 /host/dev/stderr

lab=/run/srv6bench
cp -a /lab /host$lab
cp /busybox /host$lab
# The host's /lib/modules is for another kernel, and cannot be written to.
cat >/host$lab/bin/modprobe <<END
#!$lab/busybox sh
exec /sbin/modprobe -C $lab/modprobe.conf -d $lab/root "\$@"
END
chmod +x /host$lab/bin/modprobe
printf '%s\n' 'options dummy numdummies=0' 'options bonding max_bonds=0' >/host$lab/modprobe.conf
echo $lab/bin/modprobe >/host/proc/sys/kernel/modprobe

# The kernel hands on a parameter that it does not know as a variable. lab/qemu.c says why this is late.
late_switch=/host/sys/devices/system/cpu/cpu${late_cpu-}/online
[ ! -e "$late_switch" ] || echo 1 >"$late_switch"

# A kernel that warns has made the figures suspect, so from here on it stops at once. A warning
# during the boot is mostly about the CPU or the firmware. lab/console.c looks for this line.
echo '<1>srv6bench: the boot has ended' >/host/dev/kmsg
grep -q 'panic_on_warn=' /host/proc/cmdline || echo 1 >/host/proc/sys/kernel/panic_on_warn
ip link set lo up

exec switch_root /host $lab/busybox sh -c "
	export PATH=$lab/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin
	export HOME=/run/tmp TMPDIR=/run/tmp LANG=C.UTF-8 SRV6BENCH_MODULE=$lab/srv6bench.ko
	$lab/bin/srv6bench agent $channel
	$lab/busybox $stop -f"
