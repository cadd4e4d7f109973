/* SPDX-License-Identifier: GPL-2.0-only */
/* srv6bench's subcommands. Each has a file of its own, and commands.c has the table. */
#ifndef CMD_COMMAND_H
#define CMD_COMMAND_H

#include "cmd/groups.h"

struct command {
	const char *name;
	const char *summary; /* NULL for one that only srv6bench itself runs */
	const char *usage, *about, *example;
	const struct option_row *options;
	size_t options_size; /* of the struct that they fill */
	bool runs_a_command; /* so the options after its first operand are not its own */
	/* Returns an exit status, or -1. */
	int (*run)(void *options, const struct arguments *arguments, struct srv6_error *err);
};

extern const struct command review_command, list_command, run_command, show_command,
	compare_command, ab_command, explain_command, check_command, table_command, sweep_command,
	bisect_command, throughput_command, flame_command, lab_command, agent_command;

/* Runs a command line, less the program's name. Returns an exit status, or -1. */
int commands_run(char **argv, struct srv6_error *err);

#endif
