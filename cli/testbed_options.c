// SPDX-License-Identifier: GPL-2.0-only
/*
 * Parses the options of `srv6ctl testbed up`, which the global option parser leaves in cli->words.
 */
#include <sys/param.h>

#include <srv6/file.h>

#include "testbed.h"

#define DEFAULT_RING 512 /* the default ring size of the ixgbe driver */

enum up_option {
	IN,
	OUT,
	CPU,
	PEER_MAC,
	RING,
	VLAN,
	REORDER_HDR,
	SRPERF,
};

static const char *const option_names[] = {
	[IN] = "--in",
	[OUT] = "--out",
	[CPU] = "--cpu",
	[PEER_MAC] = "--peer-mac",
	[RING] = "--ring",
	[VLAN] = "--vlan",
	[REORDER_HDR] = "--reorder-hdr",
	[SRPERF] = "--srperf",
};

/*
 * Parses the MAC address, and stores it as text in the kernel's format, because settings are
 * compared as text.
 */
static int parse_peer_mac(const char *word, struct srv6_testbed *testbed, struct srv6_error *err)
{
	uint8_t mac[ETH_ALEN];

	if (srv6_mac_parse(word, mac, err))
		return -1;
	srv6_mac_format(mac, testbed->peer_mac);
	return 0;
}

static int parse_option(struct cli *cli, enum up_option option, struct srv6_testbed *testbed)
{
	const char *name = option_names[option];
	const char *value;

	if (option == SRPERF) {
		testbed->srperf = true;
		return 0;
	}
	value = srv6_words_value(&cli->words, name, cli->err);
	if (!value)
		return -1;
	switch (option) {
	case IN:
		return srv6_link_parse_name(value, testbed->in, cli->err);
	case OUT:
		return srv6_link_parse_name(value, testbed->out, cli->err);
	case CPU:
		return srv6_parse_u32(value, name, 0, UINT16_MAX, &testbed->cpu, cli->err);
	case PEER_MAC:
		return parse_peer_mac(value, testbed, cli->err);
	case RING:
		return srv6_parse_u32(value, name, 64, 32768, &testbed->ring, cli->err);
	case VLAN:
		return srv6_parse_u32(value, name, 1, 4094, &testbed->vlan, cli->err);
	case REORDER_HDR:
		return srv6_parse_switch(value, name, &testbed->reorder_hdr, cli->err);
	case SRPERF:
		break;
	}
	return 0;
}

static int parse_options(struct cli *cli, struct srv6_testbed *testbed)
{
	bool given[ARRAY_SIZE(option_names)] = {};

	while (cli->words.left) {
		const char *word = srv6_words_take(&cli->words);
		const int option = srv6_choose(word, "option", option_names, cli->err);

		if (option < 0)
			return -1;
		if (given[option])
			return srv6_bad_input(cli->err, "%s is given twice", word);
		given[option] = true;
		if (parse_option(cli, option, testbed))
			return -1;
	}
	if (given[REORDER_HDR] && !given[VLAN])
		return srv6_bad_input(cli->err, "--reorder-hdr needs --vlan");
	if (!given[IN] || !given[OUT] || !given[CPU] || !(given[PEER_MAC] || given[SRPERF]))
		return srv6_bad_input(
			cli->err,
			"testbed up needs --in, --out, --cpu, and either --peer-mac or --srperf");
	return 0;
}

/*
 * Chooses the output device's MTU. It raises the MTU to TESTBED_MTU, or as far as the driver
 * allows, and never lowers it.
 */
static int choose_mtu(struct cli *cli, struct srv6_testbed *testbed)
{
	struct srv6_link_facts facts;
	uint32_t most;

	if (srv6_link_describe(cli->nl, testbed->out, &facts, cli->err))
		return -1;
	if (srv6_link_max_mtu(cli->nl, testbed->out, &most, cli->err))
		return -1;
	testbed->mtu = MAX(facts.mtu, MIN(most, TESTBED_MTU));
	testbed->has_mtu = true;
	return 0;
}

int testbed_parse(struct cli *cli, struct srv6_testbed *testbed)
{
	char topology[PATH_MAX];
	unsigned int ifindex;

	*testbed = (struct srv6_testbed){
		/* Only --srperf uses this default. Without that option, --peer-mac is required. */
		.peer_mac = SRPERF_PEER_MAC,
		.ring = DEFAULT_RING,
		.reorder_hdr = true,
	};
	if (parse_options(cli, testbed))
		return -1;
	if (streq(testbed->in, testbed->out))
		return srv6_bad_input(cli->err, "--in and --out must be two different devices");
	/* Only a CPU that is online has a topology directory in sysfs. */
	srv6_path(topology, "/sys/devices/system/cpu/cpu%u/topology", testbed->cpu);
	if (access(topology, F_OK))
		return srv6_bad_input(cli->err, "CPU %u is not online", testbed->cpu);
	if (srv6_link_index(testbed->in, &ifindex, cli->err))
		return -1;
	return choose_mtu(cli, testbed);
}
