// SPDX-License-Identifier: GPL-2.0-only
/* srv6bench: the way to a subcommand. */
#include <errno.h>
#include <signal.h>

#include <srv6/version.h>

#include "base/progress.h"
#include "cmd/command.h"

static const struct command *const commands[] = {
	&list_command,	&run_command,	&show_command,	&compare_command, &ab_command,
	&check_command, &table_command, &sweep_command, &bisect_command,  &throughput_command,
	&flame_command, &lab_command,	&agent_command,
};

static void print_usage(void)
{
	puts("Usage: srv6bench COMMAND [OPTION...] [ARGUMENT...]\n\nCommands:");
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		if (commands[i]->summary)
			printf("  %-10s %s\n", commands[i]->name, commands[i]->summary);
	puts("\nEach takes --help. --version prints the version.\n\nExample:\n  srv6bench run fib6 forward6 encap");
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

static int run(int argc, char **argv, struct srv6_error *err)
{
	const struct command *command;
	struct options options;
	int status;

	if (argc < 2)
		return srv6_bad_input(err, "a command is missing; see srv6bench --help");
	if (streq(argv[1], "--help") || streq(argv[1], "-h") || streq(argv[1], "help")) {
		print_usage();
		return SRV6_DONE;
	}
	if (streq(argv[1], "--version") || streq(argv[1], "-V")) {
		puts("srv6bench " SRV6_VERSION);
		return SRV6_DONE;
	}
	command = find_command(argv[1], err);
	if (!command || options_parse(command, argc - 1, argv + 1, &options, err))
		return -1;
	if (options.help) {
		options_print_help(command);
		return SRV6_DONE;
	}
	status = command->run(&options, err);
	free(options.machine.kernel);
	return status;
}

int main(int argc, char **argv)
{
	struct srv6_error err;
	int status;

	srv6_reserve_std_fds();
	/* A guest that dies must be an error with its console, not our silent death. */
	signal(SIGPIPE, SIG_IGN);
	status = run(argc, argv, &err);
	if ((fflush(stdout) || ferror(stdout)) && status >= 0)
		status = srv6_refused(&err, errno, "cannot write the output");
	if (status >= 0)
		return status;
	note("%s", err.text);
	return (int)err.status;
}
