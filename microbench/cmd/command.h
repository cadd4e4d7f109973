/* SPDX-License-Identifier: GPL-2.0-only */
/* What srv6bench's subcommands share. */
#ifndef MICROBENCH_CMD_COMMAND_H
#define MICROBENCH_CMD_COMMAND_H

#include "analysis/compare.h"
#include "lab/machine.h"
#include "measure/plan.h"
#include "measure/throughput/rates.h"

/* Sets of options, of which a subcommand takes some. */
enum option_group {
	TAKES_JSON = 1 << 0,
	TAKES_MACHINE = 1 << 1,
	TAKES_SAMPLES = 1 << 2,
	TAKES_OUTPUT = 1 << 3,
	TAKES_LAB = 1 << 4,
	TAKES_COMPARE = 1 << 5,
	TAKES_SIDES = 1 << 6, /* several kernels */
	TAKES_TAP = 1 << 7,
	TAKES_LIST = 1 << 8,
	TAKES_EXPORT = 1 << 9,
	TAKES_SWEEP = 1 << 10,
	TAKES_BISECT = 1 << 11,
	TAKES_RUNS = 1 << 12,
	TAKES_SETUP = 1 << 13,
	TAKES_TRAFFIC = 1 << 14,
	TAKES_SEARCH = 1 << 15,
	TAKES_FLAME = 1 << 16,
	TAKES_PLAN = TAKES_SAMPLES | TAKES_RUNS | TAKES_SETUP,
};

#define MAX_REPEATS 128
#define MAX_APPEND 1500 /* x86 cuts its command line at 2048 bytes */

/* The values of an option that may be repeated. */
struct option_list {
	const char *values[MAX_REPEATS];
	size_t count;
};

struct options {
	char **operands; /* ends with NULL */
	uint64_t given; /* a bit for each row of the table of options */
	bool help, json, tap, csv, list;
	struct machine_options machine; /* without the lists below, in a command with TAKES_SIDES */
	struct option_list kernels, revs, appends, configs, compilers, base_patches, patches,
		own_appends;
	struct compare_options compare;
	struct plan_options plan;
	struct generator_options generator;
	struct rates_options rates;
	uint32_t rate;
	const char *output, *svg;
	const char *good, *bad;
	const char *serve;
	bool prepare;
};

struct command {
	const char *name;
	const char *summary; /* NULL for one that only srv6bench itself runs */
	const char *usage, *about, *example;
	unsigned int groups;
	/* Returns an exit status, or -1. */
	int (*run)(struct options *options, struct srv6_error *err);
};

extern const struct command list_command, run_command, show_command, compare_command, ab_command,
	check_command, table_command, sweep_command, bisect_command, throughput_command,
	flame_command, lab_command, agent_command;

/* Prints a comparison and releases it; NULL is one that failed. Returns an exit status, or -1. */
int compare_report(json_t *comparison, const struct options *options, struct srv6_error *err);
/* The same for the two results in a comparison that was read from `path`. */
int compare_saved(const json_t *saved, const char *path, const struct options *options,
		  struct srv6_error *err);

/* argv starts with the subcommand's name. */
int options_parse(const struct command *command, int argc, char **argv, struct options *options,
		  struct srv6_error *err);
/* The machine of one of `nsides`. An option is for all, or is given once for each. */
int options_side(const struct options *options, size_t side, size_t nsides,
		 struct machine_options *machine, struct srv6_error *err);
/* Fails if any of the options named, less their dashes, was given. `names` ends with NULL. */
int options_refuse(const struct options *options, const char *const *names, const char *use,
		   struct srv6_error *err);
/* Fails if any but that one was given. */
int options_allow_only(const struct options *options, const char *name, const char *use,
		       struct srv6_error *err);
void options_print_help(const struct command *command);
/* Fails unless there are exactly so many operands. */
int options_expect(const struct options *options, size_t count, const char *what,
		   struct srv6_error *err);

#endif
