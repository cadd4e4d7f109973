# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Tests the systemd unit under a real systemd. This file runs in a guest, after node.bash. $1 is the
# directory into which `make install` has installed, with the prefix /run/usr.

cp -a "$1/run/usr" /run/
# Use the installed programs, since the mounts below would hide a checkout that is under /tmp.
PATH=/run/usr/sbin:/run/usr/bin:$PATH
mkdir -p /run/etc/{upper,work} /run/units
modprobe overlay
mount -t overlay -o lowerdir=/etc,upperdir=/run/etc/upper,workdir=/run/etc/work etc /etc
mount -t cgroup2 cgroup /sys/fs/cgroup
mount -t tmpfs tmp /var/tmp
mount -t tmpfs tmp /tmp

# Use a directory with only our unit and empty targets, so that no unit of the host starts.
cp /run/usr/lib/systemd/system/srv6ctl.service /run/units/
for target in sysinit basic default; do
	printf '[Unit]\nDefaultDependencies=no\n' >/run/units/$target.target
done
mkdir /run/units/srv6ctl.service.d /etc/srv6ctl
printf '[Service]\nStandardOutput=append:/run/unit.log\nStandardError=inherit\n' >/run/units/srv6ctl.service.d/log.conf
echo secret >/etc/srv6ctl/key
cat >/etc/srv6ctl/node.conf <<-END
	sysctl set net.vrf.strict_mode=1
	sysctl set net.ipv6.conf.eth1.seg6_enabled=1
	link add red type vrf table 9
	link set eth1 up
	hmac set 7 sha256 file key
	tunsrc set fd00::1
	route add fc00::4 encap seg6local action End.DT4 vrftable 9 dev eth1
END

SYSTEMD_UNIT_PATH=/run/units container=test unshare -pf --mount-proc --kill-child /lib/systemd/systemd --log-target=null &
manager=$!
trap 'cat /run/unit.log; kill -KILL $manager' EXIT
systemctl() {
	nsenter -p -m -t "$(pgrep -P $manager)" systemctl "$@"
}
soon systemctl show -p Version 2>/dev/null

systemctl start srv6ctl
srv6ctl diff /etc/srv6ctl
is "$(systemctl show -p StatusText --value srv6ctl)" 'All is in place'
ip route del fc00::4
soon has_route fc00::4

echo nonsense >/etc/srv6ctl/more.conf
fails 1 failed systemctl reload srv6ctl
echo 'route add fc00::5 encap seg6local action End dev late' >/etc/srv6ctl/more.conf
systemctl reload srv6ctl
dummies late
soon has_route fc00::5

systemctl stop srv6ctl
is "$(systemctl show -p Result --value srv6ctl)" success
has_route fc00::4
grep -q 'hmac delete 7' /run/srv6ctl/record-*

# Imitate a boot with a missing key file, an unknown sysctl and a syntax error.
ip route del fc00::4
mv /etc/srv6ctl/key /run/key
printf '%s\n' 'sysctl set net.mpls.platform_labels=9' 'rotue add default dev eth1' >/etc/srv6ctl/more.conf
systemctl start srv6ctl
has_route fc00::4
has "$(systemctl show -p StatusText --value srv6ctl)" 'ERROR: the files have errors'
sed -i /rotue/d /etc/srv6ctl/more.conf
mv /run/key /etc/srv6ctl/key
systemctl reload srv6ctl
has_status() {
	[[ $(systemctl show -p StatusText --value srv6ctl) == "$1" ]]
}
soon has_status '1 waiting'
modprobe mpls_router
soon has_status 'All is in place'
