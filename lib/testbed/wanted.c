// SPDX-License-Identifier: GPL-2.0-only
/*
 * Lists the settings that turn a machine into a testbed. Their order matters: they are set in this
 * order, and restored in reverse. If a setting changes another as a side effect, that other setting
 * is listed first with no value, so that it is saved beforehand and restored afterwards.
 */
#include <glob.h>
#include <linux/ethtool.h>

#include <srv6/ethtool.h>
#include <srv6/file.h>

#include "setting.h"

static void add_file(struct srv6_settings *wanted, const char *path, const char *value)
{
	settings_add(wanted, &file_setting, "", path, value);
}

static void add_sysctl(struct srv6_settings *wanted, const char *family, const char *dev,
		       const char *name, const char *value)
{
	char path[PATH_MAX];

	srv6_path(path, "/proc/sys/net/%s/conf/%s/%s", family, dev, name);
	add_file(wanted, path, value);
}

/*
 * Returns the value of the `channels` setting for one receive and one transmit queue. ixgbe has
 * only combined channels, and veth has only separate rx and tx channels.
 */
static const char *one_queue(const char *dev)
{
	struct ethtool_channels channels = { ETHTOOL_GCHANNELS };
	struct srv6_error ignored;

	srv6_ethtool(dev, &channels, &ignored);
	return channels.max_combined ? "rx 0 tx 0 combined 1" : "rx 1 tx 1 combined 0";
}

static void add_nic(struct srv6_settings *wanted, const char *dev, uint32_t ring)
{
	static const char *const offloads[] = {
		"rx-gro",
		"rx-lro",
		"rx-checksum",
		"tx-generic-segmentation",
		"tx-tcp-segmentation",
		"tx-tcp6-segmentation",
		"tx-tcp-ecn-segmentation",
		"tx-tcp-mangleid-segmentation",
		"tx-checksum-ipv4",
		"tx-checksum-ipv6",
		"tx-checksum-ip-generic",
		"tx-checksum-sctp",
	};
	char rings[SETTING_TEXT];

	for (size_t i = 0; i < ARRAY_SIZE(offloads); i++)
		settings_add(wanted, &feature_setting, dev, offloads[i], "off");
	settings_add(wanted, &pause_setting, dev, "", "rx off tx off");
	settings_add(wanted, &channels_setting, dev, "", one_queue(dev));
	setting_format(rings, "rx %u tx %u", ring, ring);
	settings_add(wanted, &ring_setting, dev, "", rings);
	add_sysctl(wanted, "ipv6", dev, "disable_ipv6", "0");
	settings_add(wanted, &link_setting, dev, "", "up");
}

static void add_devices(struct srv6_settings *wanted, const struct srv6_testbed *testbed)
{
	char value[SETTING_TEXT];

	if (testbed->srperf) {
		settings_add(wanted, &mac_setting, testbed->in, "", SRPERF_IN_MAC);
		settings_add(wanted, &mac_setting, testbed->out, "", SRPERF_OUT_MAC);
	}
	/*
	 * Only the output device's MTU is set. Changing the input's MTU would change the driver's
	 * receive buffers, and so the headroom of the packets.
	 */
	if (testbed->has_mtu) {
		srv6_decimal(value, testbed->mtu);
		settings_add(wanted, &mtu_setting, testbed->out, "", value);
	}
	add_nic(wanted, testbed->in, testbed->ring);
	add_nic(wanted, testbed->out, testbed->ring);
	if (testbed->vlan) {
		setting_format(value, "link %s id %u reorder_hdr %s up", testbed->in, testbed->vlan,
			       on_or_off(testbed->reorder_hdr));
		settings_add(wanted, &vlan_setting, "", TESTBED_VLAN_DEV, value);
	}
}

static void add_addresses(struct srv6_settings *wanted, const struct srv6_testbed *testbed,
			  const char *in)
{
	const char *out = testbed->out;

	settings_add(wanted, &address_setting, in, TESTBED_IN6 "/64", "present");
	settings_add(wanted, &address_setting, in, TESTBED_IN4 "/24", "present");
	settings_add(wanted, &address_setting, out, TESTBED_OUT6 "/64", "present");
	settings_add(wanted, &address_setting, out, TESTBED_OUT4 "/24", "present");
	settings_add(wanted, &neighbour_setting, out, TESTBED_NEXT_HOP6, testbed->peer_mac);
	settings_add(wanted, &neighbour_setting, out, TESTBED_NEXT_HOP4, testbed->peer_mac);
	if (!testbed->srperf)
		return;
	settings_add(wanted, &address_setting, in, SRPERF_IN4 "/24", "present");
	settings_add(wanted, &address_setting, out, SRPERF_OUT4 "/24", "present");
	settings_add(wanted, &neighbour_setting, out, SRPERF_NEXT_HOP4, testbed->peer_mac);
}

/*
 * Saves LRO on each device that has it on. Enabling forwarding turns LRO off on every device, and
 * disabling forwarding does not turn it on again.
 */
static void save_lro(struct srv6_settings *wanted)
{
	struct if_nameindex *devices = if_nameindex();

	if (!devices)
		return;
	for (const struct if_nameindex *device = devices; device->if_name; device++) {
		struct srv6_error ignored;
		bool on;

		if (srv6_feature_get(device->if_name, "rx-lro", &on, &ignored))
			continue;
		if (on)
			settings_add(wanted, &feature_setting, device->if_name, "rx-lro", NULL);
	}
	if_freenameindex(devices);
}

/* Saves the IPv6 sysctl `name` of `default` and of each device, without setting it. */
static void save_ipv6_of_devices(struct srv6_settings *wanted, const char *name)
{
	char pattern[PATH_MAX];
	glob_t paths;

	if (glob(srv6_path(pattern, "/proc/sys/net/ipv6/conf/*/%s", name), GLOB_PERIOD, NULL,
		 &paths))
		return;
	for (size_t i = 0; i < paths.gl_pathc; i++)
		if (!strstr(paths.gl_pathv[i], "/all/"))
			add_file(wanted, paths.gl_pathv[i], NULL);
	globfree(&paths);
}

int srv6_testbed_wanted(const struct srv6_testbed *testbed, struct srv6_settings *wanted,
			struct srv6_error *err)
{
	const char *ingress = testbed->vlan ? TESTBED_VLAN_DEV : testbed->in;
	char governor[PATH_MAX];

	*wanted = (struct srv6_settings){};
	add_devices(wanted, testbed);
	add_addresses(wanted, testbed, ingress);

	save_lro(wanted);
	/*
	 * IPv6 forwarding is controlled by all/forwarding. Writing that sysctl overwrites
	 * `forwarding` on every device, and writing 0 to it also clears their `force_forwarding`.
	 * So save both sysctls of every device.
	 */
	save_ipv6_of_devices(wanted, "force_forwarding");
	save_ipv6_of_devices(wanted, "forwarding");
	add_sysctl(wanted, "ipv6", "all", "forwarding", "1");
	add_sysctl(wanted, "ipv4", ingress, "forwarding", "1");
	settings_add(wanted, &tunsrc_setting, "", "", TESTBED_TUNSRC);
	add_file(wanted, "/proc/sys/net/ipv6/seg6_flowlabel", "1");

	srv6_path(governor, "/sys/devices/system/cpu/cpu%u/cpufreq/scaling_governor", testbed->cpu);
	add_file(wanted, governor, "performance");
	settings_add_interrupts(wanted, testbed->in, testbed->cpu);
	settings_add_interrupts(wanted, testbed->out, testbed->cpu);

	if (wanted->out_of_memory) {
		srv6_settings_free(wanted);
		return srv6_no_memory(err);
	}
	return 0;
}
