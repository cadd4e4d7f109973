// SPDX-License-Identifier: GPL-2.0-only
/* The list of subcommands, and the code that dispatches a command line to one of them. */
#include <srv6/version.h>

#include "cmd/command.h"

static const struct command *const commands[] = {
	&review_command, &list_command,	      &run_command,   &show_command,  &compare_command,
	&ab_command,	 &explain_command,    &check_command, &table_command, &sweep_command,
	&bisect_command, &throughput_command, &flame_command, &lab_command,   &agent_command,
};

static void print_usage(void)
{
	puts("Usage: srv6bench COMMAND [OPTION...] [ARGUMENT...]\n\nCommands:");
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		if (commands[i]->summary)
			printf("  %-10s %s\n", commands[i]->name, commands[i]->summary);
	puts("\nEach takes --help. --version prints the version.\n\nExample:\n  srv6bench run fib6 forward6 encap");
}

static void print_help(const struct command *command)
{
	printf("Usage: srv6bench %s %s\n\n%s\n\nOptions:\n", command->name, command->usage,
	       command->about);
	options_print_help(command->options);
	printf("\nExample:\n  %s\n", command->example);
}

static const struct command *find_command(const char *word, struct srv6_error *err)
{
	char names[256] = "";

	for (size_t i = 0; i < ARRAY_SIZE(commands); i++) {
		if (streq(word, commands[i]->name))
			return commands[i];
		if (commands[i]->summary)
			srv6_append_item(names, sizeof(names), commands[i]->name);
	}
	srv6_bad_input(err, "unknown command '%s'; expected one of: %s", word, names);
	return NULL;
}

static int run_command_line(const struct command *command, char **argv, struct srv6_error *err)
{
	void *options = pool_alloc(1, command->options_size);
	struct arguments arguments;

	if (options_parse(command->options, argv, command->runs_a_command, options, &arguments,
			  err))
		return -1;
	if (arguments.help) {
		print_help(command);
		return SRV6_DONE;
	}
	return command->run(options, &arguments, err);
}

int commands_run(char **argv, struct srv6_error *err)
{
	const char *word = argv[0];
	const struct command *command;

	if (!word)
		return srv6_bad_input(err, "a command is missing; see srv6bench --help");
	if (streq(word, "--help") || streq(word, "-h") || streq(word, "help")) {
		print_usage();
		return SRV6_DONE;
	}
	if (streq(word, "--version") || streq(word, "-V")) {
		puts("srv6bench " SRV6_VERSION);
		return SRV6_DONE;
	}
	command = find_command(word, err);
	if (!command)
		return -1;
	return run_command_line(command, argv, err);
}
