// SPDX-License-Identifier: GPL-2.0-only
#include <glob.h>
#include <limits.h>
#include <linux/ethtool.h>

#include <srv6/ethtool.h>
#include <srv6/file.h>
#include <srv6/testbed.h>

static void add(json_t *plan, const char *kind, const char *dev, const char *name,
		const char *value)
{
	json_array_append_new(plan, json_pack("{ss so so so*}", "kind", kind, "dev",
					      srv6_json_text(dev), "name", srv6_json_text(name),
					      "value", value ? srv6_json_text(value) : NULL));
}

static void add_sysctl(json_t *plan, const char *family, const char *dev, const char *name,
		       const char *value)
{
	char path[PATH_MAX];

	add(plan, "file", "", srv6_path(path, "/proc/sys/net/%s/conf/%s/%s", family, dev, name),
	    value);
}

static void plan_nic(json_t *plan, const char *dev, uint32_t ring)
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
	struct ethtool_channels channels = { ETHTOOL_GCHANNELS };
	struct srv6_error ignored;
	char value[64];

	for (size_t i = 0; i < ARRAY_SIZE(offloads); i++)
		add(plan, "feature", dev, offloads[i], "off");
	add(plan, "pause", dev, "", "rx off tx off");
	/* ixgbe has only combined ones, and veth only the others. */
	srv6_ethtool(dev, &channels, &ignored);
	add(plan, "channels", dev, "",
	    channels.max_combined ? "rx 0 tx 0 combined 1" : "rx 1 tx 1 combined 0");
	snprintf(value, sizeof(value), "rx %u tx %u", ring, ring);
	add(plan, "ring", dev, "", value);
	add_sysctl(plan, "ipv6", dev, "disable_ipv6", "0");
	add(plan, "link", dev, "", "up");
}

/* Forwarding turns LRO off on every device, and it stays off when forwarding ends. */
static void plan_lro(json_t *plan)
{
	struct if_nameindex *devices = if_nameindex();

	for (const struct if_nameindex *device = devices; device && device->if_name; device++) {
		struct srv6_error ignored;
		bool on;

		if (!srv6_feature_get(device->if_name, "rx-lro", &on, &ignored) && on)
			add(plan, "feature", device->if_name, "rx-lro", NULL);
	}
	if (devices)
		if_freenameindex(devices);
}

/* IPv6 forwards by `all`, and writing that overwrites every device's own. */
static void plan_forwarding(json_t *plan, const char *input)
{
	glob_t paths;

	plan_lro(plan);
	if (!glob("/proc/sys/net/ipv6/conf/*/forwarding", 0, NULL, &paths)) {
		for (size_t i = 0; i < paths.gl_pathc; i++)
			if (!strstr(paths.gl_pathv[i], "/all/"))
				add(plan, "file", "", paths.gl_pathv[i], NULL);
		globfree(&paths);
	}
	add_sysctl(plan, "ipv6", "all", "forwarding", "1");
	add_sysctl(plan, "ipv4", input, "forwarding", "1");
}

static void plan_interrupts(json_t *plan, const char *dev, uint32_t cpu)
{
	json_t *names = json_array(), *name;
	char value[16];
	size_t i;

	snprintf(value, sizeof(value), "%u", cpu);
	srv6_list_interrupts(dev, names);
	json_array_foreach(names, i, name)
		add(plan, "irq", dev, json_string_value(name), value);
	json_decref(names);
}

json_t *srv6_testbed_plan(const struct srv6_testbed *testbed)
{
	const char *input = testbed->vlan ? TESTBED_VLAN_DEV : testbed->in;
	json_t *plan = json_array();
	char text[PATH_MAX];

	if (testbed->srperf) {
		add(plan, "mac", testbed->in, "", SRPERF_IN_MAC);
		add(plan, "mac", testbed->out, "", SRPERF_OUT_MAC);
	}
	/* Not the input's, since that would change the driver's buffers, and so their headroom. */
	if (testbed->mtu)
		add(plan, "mtu", testbed->out, "", srv6_path(text, "%u", testbed->mtu));
	plan_nic(plan, testbed->in, testbed->ring);
	plan_nic(plan, testbed->out, testbed->ring);
	if (testbed->vlan)
		add(plan, "vlan", "", TESTBED_VLAN_DEV,
		    srv6_path(text, "link %s id %u reorder_hdr %s up", testbed->in, testbed->vlan,
			      testbed->reorder_hdr ? "on" : "off"));

	add(plan, "address", input, TESTBED_IN6 "/64", "present");
	add(plan, "address", input, TESTBED_IN4 "/24", "present");
	add(plan, "address", testbed->out, TESTBED_OUT6 "/64", "present");
	add(plan, "address", testbed->out, TESTBED_OUT4 "/24", "present");
	add(plan, "neighbour", testbed->out, TESTBED_NEXT_HOP6, testbed->peer_mac);
	add(plan, "neighbour", testbed->out, TESTBED_NEXT_HOP4, testbed->peer_mac);
	if (testbed->srperf) {
		add(plan, "address", input, SRPERF_IN4 "/24", "present");
		add(plan, "address", testbed->out, SRPERF_OUT4 "/24", "present");
		add(plan, "neighbour", testbed->out, SRPERF_NEXT_HOP4, testbed->peer_mac);
	}
	plan_forwarding(plan, input);
	add(plan, "tunsrc", "", "", TESTBED_TUNSRC);
	add(plan, "file", "", "/proc/sys/net/ipv6/seg6_flowlabel", "1");
	add(plan, "file", "",
	    srv6_path(text, "/sys/devices/system/cpu/cpu%u/cpufreq/scaling_governor", testbed->cpu),
	    "performance");

	plan_interrupts(plan, testbed->in, testbed->cpu);
	plan_interrupts(plan, testbed->out, testbed->cpu);
	return plan;
}
