// SPDX-License-Identifier: GPL-2.0-only
/*
 * The commands `srv6ctl testbed up`, `status` and `down`. lib/testbed/ does the work. `up` checks
 * its own success by reading all the settings back, as `status` does.
 */
#include "testbed.h"

/*
 * Prints how the machine's settings compare with those that the testbed needs. Returns the number
 * that differ, or -1.
 */
static int report_wanted(struct cli *cli, const struct srv6_testbed *testbed)
{
	struct srv6_settings wanted;
	struct srv6_hazards hazards;
	int differ;

	if (srv6_testbed_wanted(testbed, &wanted, cli->err))
		return -1;
	srv6_testbed_hazards(cli->nl, testbed, &hazards);
	differ = testbed_report(cli, &wanted, &hazards);
	srv6_settings_free(&wanted);
	return differ;
}

static void note_failure(const struct srv6_setting *setting, const struct srv6_error *why)
{
	char label[PATH_MAX];

	print_note("cannot set %s: %s", srv6_setting_label(setting, label), why->text);
}

static int testbed_up(struct cli *cli)
{
	struct srv6_testbed testbed;
	int differ;

	if (testbed_parse(cli, &testbed))
		return -1;
	if (!cli->force) {
		if (srv6_testbed_check_safe(cli->nl, &testbed, cli->err))
			return -1;
	}
	if (!cli->dry_run) {
		if (srv6_testbed_lock(cli->err))
			return -1;
		if (srv6_testbed_up(cli->nl, &testbed, note_failure, cli->err))
			return -1;
	}
	differ = report_wanted(cli, &testbed);
	if (differ < 0)
		return -1;
	if (differ && !cli->dry_run)
		return srv6_refused(
			cli->err, 0,
			"%d of the settings could not be set; 'srv6ctl testbed down' undoes the rest",
			differ);
	return 0;
}

static int testbed_status(struct cli *cli)
{
	struct srv6_testbed_state state;
	int is_up, differ;

	if (srv6_words_end(&cli->words, cli->err))
		return -1;
	is_up = srv6_testbed_load(&state, cli->err);
	if (is_up < 0)
		return -1;
	if (!is_up)
		return srv6_refused(cli->err, 0, "no testbed is up; see 'srv6ctl testbed --help'");
	srv6_settings_free(&state.saved);
	differ = report_wanted(cli, &state.testbed);
	if (differ < 0)
		return -1;
	return differ ? SRV6_FOUND : 0;
}

static int testbed_down(struct cli *cli)
{
	const struct srv6_hazards no_hazards = {};
	struct srv6_testbed_state state;
	int is_up, ret;

	if (srv6_words_end(&cli->words, cli->err))
		return -1;
	if (!cli->dry_run) {
		if (srv6_testbed_lock(cli->err))
			return -1;
	}
	is_up = srv6_testbed_load(&state, cli->err);
	if (is_up < 0)
		return -1;
	if (!is_up) {
		print_note("no testbed is up, so there is nothing to restore");
		return 0;
	}
	if (cli->dry_run)
		ret = testbed_report(cli, &state.saved, &no_hazards);
	else
		ret = srv6_testbed_restore(cli->nl, &state.saved, cli->err);
	srv6_settings_free(&state.saved);
	return ret < 0 ? -1 : 0;
}

static int run(struct cli *cli)
{
	static const struct {
		const char *name;
		int (*run)(struct cli *cli);
		unsigned int uses;
	} commands[] = {
		{ "status", testbed_status },
		{ "show", testbed_status },
		{ "up", testbed_up, USES_FORCE },
		{ "down", testbed_down },
	};
	const char *word = srv6_words_take(&cli->words) ?: "status";

	for (size_t i = 0; i < ARRAY_SIZE(commands); i++) {
		if (!srv6_abbreviates(word, commands[i].name))
			continue;
		if (options_refuse_unused(cli, commands[i].uses, commands[i].name))
			return -1;
		return commands[i].run(cli);
	}
	/* No command matched, so this call fails with an error that lists the valid commands. */
	return srv6_choose(word, "testbed command", commands, cli->err);
}

const struct subcommand testbed_command = {
	.name = "testbed",
	.summary = "set this machine up as a forwarder under test",
	.help = "Usage: srv6ctl testbed up --in DEV --out DEV --cpu N --peer-mac MAC [--ring N]\n"
		"                          [--vlan ID [--reorder-hdr on|off]] [--srperf] [--force]\n"
		"       srv6ctl testbed status\n"
		"       srv6ctl testbed down\n"
		"\n"
		"'up' saves the machine's settings, then sets it up to forward a traffic generator's\n"
		"packets on one CPU. MAC is the address of the generator's receiving port. 'status'\n"
		"exits 3 if a setting is no longer as wanted. 'down' restores the saved settings.\n"
		"--srperf adds the addresses that SRPerf expects, and makes --peer-mac optional.\n"
		"\n"
		"Example:\n"
		"  srv6ctl testbed up --in enp6s0f0 --out enp6s0f1 --cpu 4 --peer-mac 02:00:00:00:11:22",
	.uses = USES_FORCE,
	.run = run,
};
