/* SPDX-License-Identifier: GPL-2.0-only */
/* What srv6ctl's subcommands share. */
#ifndef CLI_CLI_H
#define CLI_CLI_H

#include <srv6/json.h>
#include <srv6/print.h>

struct cli {
	struct srv6_words words; /* those not read yet */
	struct srv6_nl *nl;
	int family;
	bool json, pretty, stats, dry_run, force, secrets, features;
	struct srv6_printer printer;
	struct srv6_error *err;
};

/* The options that only some commands have a use for. */
enum option_use {
	USES_IPV4 = 1 << 0,
	USES_IPV6 = 1 << 1,
	USES_STATS = 1 << 2,
	USES_FORCE = 1 << 3,
	USES_SECRETS = 1 << 4,
	USES_FEATURES = 1 << 5,
	USES_FAMILY = USES_IPV4 | USES_IPV6,
};

/* Each function returns an exit status, or -1. */
struct subcommand {
	const char *name;
	const char *summary;
	const char *help;
	bool lists_modes; /* in its help */
	unsigned int uses; /* enum option_use: those that any of its commands honours */
	int (*run)(struct cli *cli);
	/* An object of the model has these instead. */
	int (*show)(struct cli *cli, const struct srv6_change *query);
	int (*preview)(struct cli *cli, const struct srv6_change *change);
};

extern const struct subcommand route_command, nexthop_command, tunsrc_command, hmac_command,
	vlan_command, vrf_command, batch_command, export_command, diff_command, apply_command,
	doctor_command, testbed_command;

/* Takes the options, from anywhere, and leaves the other words in cli->words. */
struct options {
	const char *netns, *batch;
	bool help, version;
};

int options_parse(int argc, char **argv, struct cli *cli, struct options *options);
/* Refuses any option that was given and is not among `uses`. `command` is for the message. */
int options_refuse_unused(const struct cli *cli, unsigned int uses, const char *command);

/* Reads the rest of a command about an object, and carries it out. */
int run_object(struct cli *cli, enum srv6_object object, const struct subcommand *command);
/* What follows a route in `route get`. */
int print_way(struct cli *cli, const struct srv6_route *query);

/* A list opens with its first item, so that an early error leaves stdout empty. */
void item_begin(struct cli *cli, const char *action);
int item_end(struct cli *cli);
int list_end(struct cli *cli);

/* Prints the value and releases it. */
int print_json(const struct cli *cli, json_t *value);
/* A line on stderr that is not an error. */
SRV6_PRINTF(1, 2) void print_note(const char *format, ...);

#endif
