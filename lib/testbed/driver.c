// SPDX-License-Identifier: GPL-2.0-only
/*
 * The kinds of testbed setting that belong to a NIC's driver and are changed through ethtool:
 * offloads, pause frames, channels and ring sizes. Their values are written as for ethtool(8).
 *
 * A real driver resets its link for most changes, and may round or refuse a value. The test driver
 * tests/cli/drivers/fibre.c imitates the behaviour of ixgbe that matters here.
 */
#include <errno.h>
#include <linux/ethtool.h>
#include <sys/param.h>

#include <srv6/ethtool.h>

#include "setting.h"

/* Intel's drivers round the size of a ring up to a multiple of this. */
#define RING_MULTIPLE 8
/*
 * How long to wait for carrier. After a reset, a fibre link comes back in two or three seconds, and
 * a copper link in about ten.
 */
#define LINK_WAIT_MS 15000
#define LINK_POLL_MS 50

/* Returns the number after `word`, such as 2 for "tx" in "rx 1 tx 2", or 0 if `word` is missing. */
static uint32_t number_after(const char *text, const char *word)
{
	const char *at = strstr(text, word);

	return at ? strtoul(at + strlen(word), NULL, 10) : 0;
}

static int feature_get(struct srv6_nl *nl, const struct srv6_setting *setting,
		       char actual[SETTING_TEXT], struct srv6_error *err)
{
	bool on;

	if (srv6_feature_get(setting->dev, setting->name, &on, err))
		return -1;
	setting_format(actual, "%s", on_or_off(on));
	return 0;
}

static int feature_set(struct srv6_nl *nl, const struct srv6_setting *setting,
		       struct srv6_error *err)
{
	return srv6_feature_set(setting->dev, setting->name, streq(setting->value, "on"), err);
}

/* An offload feature. The name is the kernel's, such as rx-gro, and the value is "on" or "off". */
const struct srv6_setting_kind feature_setting = {
	.name = "feature",
	.form = "on|off",
	.get = feature_get,
	.set = feature_set,
	.is_optional = true,
	.phase = RESTORE_PLAIN,
};

static int pause_get(struct srv6_nl *nl, const struct srv6_setting *setting,
		     char actual[SETTING_TEXT], struct srv6_error *err)
{
	struct ethtool_pauseparam pause = { ETHTOOL_GPAUSEPARAM };

	if (srv6_ethtool(setting->dev, &pause, err))
		return -1;
	/* With autonegotiation, rx and tx report its result and are not settings, so omit them. */
	if (pause.autoneg)
		setting_format(actual, "autoneg on");
	else
		setting_format(actual, "rx %s tx %s", on_or_off(pause.rx_pause),
			       on_or_off(pause.tx_pause));
	return 0;
}

static int pause_set(struct srv6_nl *nl, const struct srv6_setting *setting, struct srv6_error *err)
{
	struct ethtool_pauseparam pause = {
		.cmd = ETHTOOL_SPAUSEPARAM,
		.autoneg = streq(setting->value, "autoneg on"),
		.rx_pause = !strstr(setting->value, "rx off"),
		.tx_pause = !strstr(setting->value, "tx off"),
	};
	int ret = srv6_ethtool(setting->dev, &pause, err);

	/*
	 * On fibre, ixgbe accepts pause autonegotiation only while there is no link at 10 Gb/s.
	 * Such a link negotiates nothing and uses pause frames in both directions, so "rx on tx on"
	 * has the same effect as the saved "autoneg on".
	 */
	if (ret && pause.autoneg && err->errnum == EINVAL) {
		pause.autoneg = false;
		ret = srv6_ethtool(setting->dev, &pause, err);
	}
	return ret;
}

/* Pause frames (flow control). The value is "autoneg on", or of the form "rx off tx off". */
const struct srv6_setting_kind pause_setting = {
	.name = "pause",
	.form = "autoneg on|rx (on|off) tx (on|off)",
	.get = pause_get,
	.set = pause_set,
	.is_optional = true,
	.follows_link = true,
	.phase = RESTORE_PAUSE,
};

static int channels_get(struct srv6_nl *nl, const struct srv6_setting *setting,
			char actual[SETTING_TEXT], struct srv6_error *err)
{
	struct ethtool_channels channels = { ETHTOOL_GCHANNELS };

	if (srv6_ethtool(setting->dev, &channels, err))
		return -1;
	setting_format(actual, "rx %u tx %u combined %u", channels.rx_count, channels.tx_count,
		       channels.combined_count);
	return 0;
}

static int channels_set(struct srv6_nl *nl, const struct srv6_setting *setting,
			struct srv6_error *err)
{
	struct ethtool_channels channels = { ETHTOOL_GCHANNELS };

	/* Read the present values first, because ixgbe refuses a change of other_count. */
	if (srv6_ethtool(setting->dev, &channels, err))
		return -1;
	channels.cmd = ETHTOOL_SCHANNELS;
	channels.rx_count = number_after(setting->value, "rx");
	channels.tx_count = number_after(setting->value, "tx");
	channels.combined_count = number_after(setting->value, "combined");
	return srv6_ethtool(setting->dev, &channels, err);
}

/* The numbers of queues (ethtool's channels). A value looks like "rx 0 tx 0 combined 1". */
const struct srv6_setting_kind channels_setting = {
	.name = "channels",
	.form = "rx [0-9]+ tx [0-9]+ combined [0-9]+",
	.get = channels_get,
	.set = channels_set,
	.is_optional = true,
	.phase = RESTORE_PLAIN,
};

static int ring_get(struct srv6_nl *nl, const struct srv6_setting *setting,
		    char actual[SETTING_TEXT], struct srv6_error *err)
{
	struct ethtool_ringparam ring = { ETHTOOL_GRINGPARAM };

	if (srv6_ethtool(setting->dev, &ring, err))
		return -1;
	setting_format(actual, "rx %u tx %u", ring.rx_pending, ring.tx_pending);
	return 0;
}

static int ring_set(struct srv6_nl *nl, const struct srv6_setting *setting, struct srv6_error *err)
{
	struct ethtool_ringparam ring = { ETHTOOL_GRINGPARAM };

	if (srv6_ethtool(setting->dev, &ring, err))
		return -1;
	ring.cmd = ETHTOOL_SRINGPARAM;
	ring.rx_pending = number_after(setting->value, "rx");
	ring.tx_pending = number_after(setting->value, "tx");
	if (ring.rx_pending > ring.rx_max_pending || ring.tx_pending > ring.tx_max_pending)
		return srv6_refused(err, 0, "the most is rx %u tx %u for this driver",
				    ring.rx_max_pending, ring.tx_max_pending);
	return srv6_ethtool(setting->dev, &ring, err);
}

static bool ring_size_fulfils(const char *actual, const char *wanted, const char *word)
{
	const uint32_t size = number_after(actual, word);
	const uint32_t asked = number_after(wanted, word);

	return size == asked || size == roundup(asked, RING_MULTIPLE);
}

static bool ring_fulfils(const char *actual, const char *wanted)
{
	return ring_size_fulfils(actual, wanted, "rx") && ring_size_fulfils(actual, wanted, "tx");
}

/* The sizes of the NIC's rings, in descriptors. A value looks like "rx 512 tx 512". */
const struct srv6_setting_kind ring_setting = {
	.name = "ring",
	.form = "rx [0-9]+ tx [0-9]+",
	.get = ring_get,
	.set = ring_set,
	.is_optional = true,
	.fulfils = ring_fulfils,
	.phase = RESTORE_PLAIN,
};

static bool is_coming_up(struct srv6_nl *nl, const char *dev)
{
	struct ethtool_pauseparam pause = { ETHTOOL_GPAUSEPARAM };
	struct srv6_link_facts facts;
	struct srv6_error ignored;

	/* A device that has no pause settings is virtual, so there is no link to wait for. */
	if (srv6_ethtool(dev, &pause, &ignored))
		return false;
	if (srv6_link_describe(nl, dev, &facts, &ignored))
		return false;
	return facts.up && !facts.carrier;
}

void testbed_await_links(struct srv6_nl *nl, const struct srv6_testbed *testbed)
{
	for (int waited = 0; waited < LINK_WAIT_MS; waited += LINK_POLL_MS) {
		if (!is_coming_up(nl, testbed->in) && !is_coming_up(nl, testbed->out))
			return;
		usleep(LINK_POLL_MS * 1000);
	}
}
