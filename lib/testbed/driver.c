// SPDX-License-Identifier: GPL-2.0-only
/* The settings of a NIC's driver, and its interrupts. */
#include <errno.h>
#include <glob.h>
#include <libgen.h>
#include <limits.h>
#include <linux/ethtool.h>
#include <sys/param.h>

#include <srv6/ethtool.h>
#include <srv6/file.h>

#include "setting.h"

/* Intel's drivers round the size of a ring up to a multiple of this. */
#define RING_MULTIPLE 8
/* A fibre link is back in two or three seconds, and a copper one in about ten. */
#define LINK_WAIT_MS 15000
#define LINK_POLL_MS 50

/* "rx 1 tx 2" gives 1 and 2. */
static uint32_t number_after(const char *text, const char *word)
{
	const char *at = strstr(text, word);

	return at ? strtoul(at + strlen(word), NULL, 10) : 0;
}

static const char *on_off(bool on)
{
	return on ? "on" : "off";
}

int feature_get(const struct setting *setting, char value[SETTING_TEXT], struct srv6_error *err)
{
	bool on;

	if (srv6_feature_get(setting->dev, setting->name, &on, err))
		return -1;
	snprintf(value, SETTING_TEXT, "%s", on_off(on));
	return 0;
}

int feature_set(const struct setting *setting, const char *value, struct srv6_error *err)
{
	return srv6_feature_set(setting->dev, setting->name, streq(value, "on"), err);
}

int pause_get(const struct setting *setting, char value[SETTING_TEXT], struct srv6_error *err)
{
	struct ethtool_pauseparam pause = { ETHTOOL_GPAUSEPARAM };

	if (srv6_ethtool(setting->dev, &pause, err))
		return -1;
	/* While it is negotiated, rx and tx are the outcome and no setting. */
	if (pause.autoneg)
		snprintf(value, SETTING_TEXT, "autoneg on");
	else
		snprintf(value, SETTING_TEXT, "rx %s tx %s", on_off(pause.rx_pause),
			 on_off(pause.tx_pause));
	return 0;
}

int pause_set(const struct setting *setting, const char *value, struct srv6_error *err)
{
	struct ethtool_pauseparam pause = {
		.cmd = ETHTOOL_SPAUSEPARAM,
		.autoneg = streq(value, "autoneg on"),
		.rx_pause = !strstr(value, "rx off"),
		.tx_pause = !strstr(value, "tx off"),
	};

	if (!srv6_ethtool(setting->dev, &pause, err))
		return 0;
	if (!pause.autoneg || err->errnum != EINVAL)
		return -1;
	/*
	 * On fibre, ixgbe offers negotiation only while there is no link at 10 Gb/s. Such a link
	 * negotiates nothing and pauses both ways, so this is what the saved setting came to.
	 */
	pause.autoneg = false;
	return srv6_ethtool(setting->dev, &pause, err);
}

/* A device without pause frames is a virtual one, whose link does not take time. */
static bool is_coming_up(struct srv6_nl *nl, const char *dev)
{
	struct ethtool_pauseparam pause = { ETHTOOL_GPAUSEPARAM };
	struct srv6_link_facts facts;
	struct srv6_error ignored;

	if (srv6_ethtool(dev, &pause, &ignored) || srv6_link_describe(nl, dev, &facts, &ignored))
		return false;
	return facts.up && !facts.carrier;
}

void srv6_testbed_await_links(struct srv6_nl *nl, const struct srv6_testbed *testbed)
{
	for (int waited = 0; waited < LINK_WAIT_MS; waited += LINK_POLL_MS) {
		if (!is_coming_up(nl, testbed->in) && !is_coming_up(nl, testbed->out))
			return;
		usleep(LINK_POLL_MS * 1000);
	}
}

int channels_get(const struct setting *setting, char value[SETTING_TEXT], struct srv6_error *err)
{
	struct ethtool_channels channels = { ETHTOOL_GCHANNELS };

	if (srv6_ethtool(setting->dev, &channels, err))
		return -1;
	snprintf(value, SETTING_TEXT, "rx %u tx %u combined %u", channels.rx_count,
		 channels.tx_count, channels.combined_count);
	return 0;
}

int channels_set(const struct setting *setting, const char *value, struct srv6_error *err)
{
	struct ethtool_channels channels = { ETHTOOL_GCHANNELS };

	/* ixgbe refuses any other_count but its own. */
	if (srv6_ethtool(setting->dev, &channels, err))
		return -1;
	channels.cmd = ETHTOOL_SCHANNELS;
	channels.rx_count = number_after(value, "rx");
	channels.tx_count = number_after(value, "tx");
	channels.combined_count = number_after(value, "combined");
	return srv6_ethtool(setting->dev, &channels, err);
}

int ring_get(const struct setting *setting, char value[SETTING_TEXT], struct srv6_error *err)
{
	struct ethtool_ringparam ring = { ETHTOOL_GRINGPARAM };

	if (srv6_ethtool(setting->dev, &ring, err))
		return -1;
	snprintf(value, SETTING_TEXT, "rx %u tx %u", ring.rx_pending, ring.tx_pending);
	return 0;
}

int ring_set(const struct setting *setting, const char *value, struct srv6_error *err)
{
	struct ethtool_ringparam ring = { ETHTOOL_GRINGPARAM };

	if (srv6_ethtool(setting->dev, &ring, err))
		return -1;
	ring.cmd = ETHTOOL_SRINGPARAM;
	ring.rx_pending = number_after(value, "rx");
	ring.tx_pending = number_after(value, "tx");
	if (ring.rx_pending > ring.rx_max_pending || ring.tx_pending > ring.tx_max_pending)
		return srv6_refused(err, 0, "the most is rx %u tx %u", ring.rx_max_pending,
				    ring.tx_max_pending);
	return srv6_ethtool(setting->dev, &ring, err);
}

static bool ring_size_fulfils(const char *actual, const char *wanted, const char *word)
{
	const uint32_t size = number_after(actual, word), asked = number_after(wanted, word);

	return size == asked || size == roundup(asked, RING_MULTIPLE);
}

bool ring_fulfils(const char *actual, const char *wanted)
{
	return ring_size_fulfils(actual, wanted, "rx") && ring_size_fulfils(actual, wanted, "tx");
}

static void add_interrupt(const char *number, json_t *interrupts)
{
	char path[PATH_MAX], name[SETTING_TEXT];

	if (srv6_read_line(srv6_path(path, "/sys/kernel/irq/%s/actions", number), name,
			   sizeof(name)) &&
	    *name)
		json_object_set_new(interrupts, name, json_string(number));
}

/* Names to numbers. They go by name, since a change of channels may renumber them. */
static json_t *find_interrupts(const char *dev)
{
	char pci[128], path[PATH_MAX], number[16];
	json_t *interrupts = json_object();
	glob_t vectors;

	if (!srv6_pci_directory(dev, pci, sizeof(pci)))
		return interrupts;
	if (!glob(srv6_path(path, "%s/msi_irqs/*", pci), 0, NULL, &vectors)) {
		for (size_t i = 0; i < vectors.gl_pathc; i++)
			add_interrupt(basename(vectors.gl_pathv[i]), interrupts);
		globfree(&vectors);
	} else if (srv6_read_line(srv6_path(path, "%s/irq", pci), number, sizeof(number)) &&
		   !streq(number, "0")) {
		add_interrupt(number, interrupts);
	}
	return interrupts;
}

void srv6_list_interrupts(const char *dev, json_t *names)
{
	json_t *interrupts = find_interrupts(dev), *number;
	const char *name;

	json_object_foreach(interrupts, name, number)
		json_array_append_new(names, json_string(name));
	json_decref(interrupts);
}

static int affinity_path(const struct setting *setting, char path[PATH_MAX], struct srv6_error *err)
{
	json_t *interrupts = find_interrupts(setting->dev);
	const char *number = json_string_value(json_object_get(interrupts, setting->name));
	const bool found = number;

	srv6_path(path, "/proc/irq/%s/smp_affinity_list", number ?: "");
	json_decref(interrupts);
	return found ? 0 : srv6_refused(err, ENODEV, "the interrupt has gone");
}

int irq_get(const struct setting *setting, char value[SETTING_TEXT], struct srv6_error *err)
{
	char path[PATH_MAX];

	if (affinity_path(setting, path, err))
		return -1;
	return srv6_read_line(path, value, SETTING_TEXT) ?
		       0 :
		       srv6_refused(err, errno, "cannot read %s", path);
}

int irq_set(const struct setting *setting, const char *value, struct srv6_error *err)
{
	char path[PATH_MAX];

	return affinity_path(setting, path, err) ?: srv6_write_line(path, value, err);
}
