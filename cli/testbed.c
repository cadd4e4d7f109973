// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <sys/param.h>
#include <srv6/file.h>
#include <srv6/testbed.h>

#include "cli.h"

#define DEFAULT_RING 512 /* ixgbe's */
#define NO_CPU UINT32_MAX

enum up_option {
	IN,
	OUT,
	CPU,
	PEER_MAC,
	RING,
	VLAN,
	REORDER_HDR,
	SRPERF
};

static const char *const up_options[] = {
	[IN] = "--in",
	[OUT] = "--out",
	[CPU] = "--cpu",
	[PEER_MAC] = "--peer-mac",
	[RING] = "--ring",
	[VLAN] = "--vlan",
	[REORDER_HDR] = "--reorder-hdr",
	[SRPERF] = "--srperf",
};

static int parse_mac(const char *word, char *text, struct srv6_error *err)
{
	uint8_t mac[ETH_ALEN];

	if (srv6_mac_parse(word, mac, err))
		return -1;
	srv6_mac_format(mac, text);
	return 0;
}

static int parse_option(struct cli *cli, enum up_option option, struct srv6_testbed *testbed)
{
	const char *name = up_options[option];
	const char *value = option == SRPERF ? "" : srv6_words_value(&cli->words, name, cli->err);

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
		return parse_mac(value, testbed->peer_mac, cli->err);
	case RING:
		return srv6_parse_u32(value, name, 64, 32768, &testbed->ring, cli->err);
	case VLAN:
		return srv6_parse_u32(value, name, 1, 4094, &testbed->vlan, cli->err);
	case REORDER_HDR:
		return srv6_parse_switch(value, name, &testbed->reorder_hdr, cli->err);
	case SRPERF:
		testbed->srperf = true;
		break;
	}
	return 0;
}

static int parse_options(struct cli *cli, struct srv6_testbed *testbed)
{
	bool given[ARRAY_SIZE(up_options)] = {};

	while (cli->words.left) {
		const char *word = srv6_words_take(&cli->words);
		const int option = srv6_choose(word, "option", up_options, cli->err);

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
	if (given[SRPERF] && !given[PEER_MAC])
		return parse_mac(SRPERF_PEER_MAC, testbed->peer_mac, cli->err);
	return 0;
}

/* The MTU is only ever raised, and no further than the driver allows. */
static int choose_mtu(struct cli *cli, struct srv6_testbed *testbed)
{
	struct srv6_link_facts facts;
	uint32_t most;

	if (srv6_link_describe(cli->nl, testbed->out, &facts, cli->err) ||
	    srv6_link_max_mtu(cli->nl, testbed->out, &most, cli->err))
		return -1;
	testbed->mtu = MAX(facts.mtu, MIN(most, TESTBED_MTU));
	return 0;
}

static int parse(struct cli *cli, struct srv6_testbed *testbed)
{
	char path[PATH_MAX];
	unsigned int ifindex;

	*testbed =
		(struct srv6_testbed){ .cpu = NO_CPU, .ring = DEFAULT_RING, .reorder_hdr = true };
	if (parse_options(cli, testbed))
		return -1;
	if (!*testbed->in || !*testbed->out || testbed->cpu == NO_CPU || !*testbed->peer_mac)
		return srv6_bad_input(
			cli->err, "testbed up needs --in, --out, --cpu and --peer-mac or --srperf");
	if (streq(testbed->in, testbed->out))
		return srv6_bad_input(cli->err, "--in and --out must be two devices");
	if (access(srv6_path(path, "/sys/devices/system/cpu/cpu%u/topology", testbed->cpu), F_OK))
		return srv6_bad_input(cli->err, "CPU %u is not online", testbed->cpu);
	if (srv6_link_index(testbed->in, &ifindex, cli->err))
		return -1;
	return choose_mtu(cli, testbed);
}

/* Gives each setting that has a value its `actual` one and a `state`. Returns how many differ. */
static size_t survey(const struct cli *cli, json_t *settings)
{
	static const char *const states[] = {
		[SRV6_SETTING_OK] = "ok",	    [SRV6_SETTING_DIFFERS] = "differs",
		[SRV6_SETTING_LACKING] = "lacking", [SRV6_SETTING_UNKNOWN] = "unknown",
		[SRV6_SETTING_PENDING] = "pending",
	};
	size_t differ = 0;

	for (size_t i = json_array_size(settings); i--;) {
		json_t *setting = json_array_get(settings, i);
		enum srv6_setting_state state;
		char actual[SETTING_TEXT];

		if (!json_object_get(setting, "value")) {
			json_array_remove(settings, i);
			continue;
		}
		state = srv6_setting_check(cli->nl, setting, actual);
		differ += state == SRV6_SETTING_DIFFERS;
		json_object_set_new(setting, "actual", srv6_json_text(actual));
		json_object_set_new(setting, "state", json_string(states[state]));
	}
	return differ;
}

static const char *label(const json_t *setting, char text[PATH_MAX])
{
	const char *kind = srv6_setting_text(setting, "kind"),
		   *dev = srv6_setting_text(setting, "dev"),
		   *name = srv6_setting_text(setting, "name");

	if (streq(kind, "file"))
		return name;
	return srv6_path(text, "%s%s%s%s%s", dev, *dev ? " " : "", kind, *name ? " " : "", name);
}

/* Takes the settings. testbed is NULL if there are no hazards to tell of. */
static int report(const struct cli *cli, const struct srv6_testbed *testbed, json_t *settings)
{
	json_t *hazards = testbed ? srv6_testbed_hazards(cli->nl, testbed) : json_array(), *entry;
	char text[PATH_MAX];
	size_t i, right = 0;

	if (cli->json)
		return print_json(cli,
				  json_pack("{so so}", "settings", settings, "hazards", hazards));
	json_array_foreach(settings, i, entry) {
		const char *state = srv6_setting_text(entry, "state"),
			   *actual = srv6_setting_text(entry, "actual"),
			   *wanted = srv6_setting_text(entry, "value");

		right += streq(state, "ok");
		if (streq(state, "ok") && streq(actual, wanted))
			continue;
		if (streq(state, "ok"))
			printf("%s is %s, which is how the driver takes %s\n", label(entry, text),
			       actual, wanted);
		else if (streq(state, "lacking"))
			printf("cannot set %s: this machine or driver lacks it\n",
			       label(entry, text));
		else if (cli->dry_run)
			printf("would change %s from %s to %s\n", label(entry, text), actual,
			       wanted);
		else if (streq(state, "pending"))
			printf("%s cannot be checked until the link is up\n", label(entry, text));
		else
			printf("%s is %s, not %s\n", label(entry, text), actual, wanted);
	}
	json_array_foreach(hazards, i, entry)
		printf("warning: %s\n", json_string_value(entry));
	printf("%zu of %zu settings are as wanted\n", right, json_array_size(settings));
	json_decref(hazards);
	json_decref(settings);
	return 0;
}

/* Interrupts are apart, since the rest decides which there are. */
static int apply(struct cli *cli, const struct srv6_testbed *testbed, json_t *saved,
		 bool interrupts)
{
	json_t *plan = srv6_testbed_plan(testbed), *setting;
	const int ret = srv6_testbed_save(cli->nl, testbed, plan, saved, cli->err);
	char text[PATH_MAX];
	size_t i;

	json_array_foreach(plan, i, setting) {
		struct srv6_error why;

		if (!ret && json_object_get(setting, "value") &&
		    streq(srv6_setting_text(setting, "kind"), "irq") == interrupts &&
		    srv6_setting_set(cli->nl, setting, &why))
			if (why.errnum != ENOENT && !strstr(why.text, "lacks"))
				print_note("cannot set %s: %s", label(setting, text), why.text);
	}
	json_decref(plan);
	return ret;
}

static bool is_same(const struct srv6_testbed *a, const struct srv6_testbed *b)
{
	return streq(a->in, b->in) && streq(a->out, b->out) && a->vlan == b->vlan &&
	       a->srperf == b->srperf;
}

static int set_up(struct cli *cli, const struct srv6_testbed *testbed)
{
	struct srv6_testbed earlier = {};
	json_t *saved = NULL;
	int ret = srv6_testbed_lock(cli->err) ?: srv6_testbed_load(&earlier, &saved, cli->err);

	if (ret < 0)
		return -1;
	saved = ret ? saved : json_array();
	if (ret && !is_same(testbed, &earlier))
		ret = srv6_bad_input(
			cli->err,
			"a testbed is up on %s and %s, with other devices, another VLAN or another choice of --srperf; run 'srv6ctl testbed down' first",
			earlier.in, earlier.out);
	else
		ret = apply(cli, testbed, saved, false) ?: apply(cli, testbed, saved, true);
	json_decref(saved);
	return ret;
}

static int testbed_up(struct cli *cli)
{
	struct srv6_testbed testbed;
	json_t *settings;
	size_t differ;

	if (parse(cli, &testbed) ||
	    (!cli->force && srv6_testbed_check_safe(cli->nl, &testbed, cli->err)) ||
	    (!cli->dry_run && set_up(cli, &testbed)))
		return -1;
	if (!cli->dry_run)
		srv6_testbed_await_links(cli->nl, &testbed);
	settings = srv6_testbed_plan(&testbed);
	differ = survey(cli, settings);
	if (report(cli, &testbed, settings))
		return -1;
	return differ && !cli->dry_run ?
		       srv6_refused(cli->err, 0,
				    "%zu could not be set; 'srv6ctl testbed down' undoes the rest",
				    differ) :
		       0;
}

static int testbed_status(struct cli *cli)
{
	struct srv6_testbed testbed;
	json_t *saved = NULL, *settings;
	const int up = srv6_words_end(&cli->words, cli->err) ?:
			       srv6_testbed_load(&testbed, &saved, cli->err);
	size_t differ;

	if (up <= 0)
		return up    ?:
			       srv6_refused(cli->err, 0,
					    "no testbed is up; see 'srv6ctl testbed --help'");
	json_decref(saved);
	settings = srv6_testbed_plan(&testbed);
	differ = survey(cli, settings);
	return report(cli, &testbed, settings) ?: differ ? SRV6_FOUND : 0;
}

static int testbed_down(struct cli *cli)
{
	struct srv6_testbed testbed;
	json_t *saved;
	int ret;

	if (srv6_words_end(&cli->words, cli->err) || (!cli->dry_run && srv6_testbed_lock(cli->err)))
		return -1;
	ret = srv6_testbed_load(&testbed, &saved, cli->err);
	if (!ret)
		print_note("no testbed is up, so there is nothing to restore");
	if (ret <= 0)
		return ret;
	if (cli->dry_run) {
		survey(cli, saved);
		return report(cli, NULL, saved);
	}
	ret = srv6_testbed_restore(cli->nl, saved, cli->err);
	json_decref(saved);
	return ret;
}

static int run(struct cli *cli)
{
	static const struct {
		const char *name;
		int (*run)(struct cli *cli);
		unsigned int uses;
	} commands[] = { { "status", testbed_status },
			 { "show", testbed_status },
			 { "up", testbed_up, USES_FORCE },
			 { "down", testbed_down } };
	const char *word = srv6_words_take(&cli->words) ?: "status";

	for (size_t i = 0; i < ARRAY_SIZE(commands); i++) {
		if (!srv6_abbreviates(word, commands[i].name))
			continue;
		if (options_refuse_unused(cli, commands[i].uses, commands[i].name))
			return -1;
		return commands[i].run(cli);
	}
	return srv6_choose(word, "testbed command", commands, cli->err);
}

const struct subcommand testbed_command = {
	.name = "testbed",
	.summary = "this machine as a forwarder under test",
	.help = "Usage: srv6ctl testbed up --in DEV --out DEV --cpu N --peer-mac MAC [--ring N]\n"
		"                          [--vlan ID [--reorder-hdr on|off]] [--srperf] [--force]\n"
		"       srv6ctl testbed status\n"
		"       srv6ctl testbed down\n"
		"\n"
		"up saves the machine's state, then sets it up to forward a tester's packets on\n"
		"one CPU. MAC is the tester's receiving port. status exits 3 if a setting has\n"
		"drifted. down restores what up found. --srperf adds the addresses that SRPerf's\n"
		"tester expects, and then --peer-mac may be left out.\n"
		"\n"
		"Example:\n"
		"  srv6ctl testbed up --in enp6s0f0 --out enp6s0f1 --cpu 4 --peer-mac 02:00:00:00:11:22",
	.uses = USES_FORCE,
	.run = run,
};
