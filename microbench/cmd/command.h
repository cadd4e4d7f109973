/* SPDX-License-Identifier: GPL-2.0-only */
/* srv6bench's subcommands. Each is defined in its own file, and commands.c lists them. */
#ifndef CMD_COMMAND_H
#define CMD_COMMAND_H

#include "cmd/groups.h"

struct command {
	const char *name;
	const char *summary; /* its line in `srv6bench --help`; NULL for an internal subcommand */
	const char *usage, *about, *example;
	const struct option_row *options;
	size_t options_size; /* the size of the struct that the options are parsed into */
	/* Its operands are another command line, so option parsing stops at the first operand. */
	bool runs_a_command;
	/* Runs the subcommand. Returns an exit status, or -1 with `err` set. */
	int (*run)(void *options, const struct arguments *arguments, struct srv6_error *err);
};

extern const struct command review_command, list_command, run_command, show_command,
	compare_command, ab_command, explain_command, check_command, table_command, sweep_command,
	bisect_command, throughput_command, flame_command, lab_command, agent_command;

/*
 * Runs a command line, given without the program's name. Returns an exit status, or -1 with `err`
 * set.
 */
int commands_run(char **argv, struct srv6_error *err);

#endif
