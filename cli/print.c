// SPDX-License-Identifier: GPL-2.0-only
/* What subcommands print beside objects: notes on stderr, and whole JSON values. */
#include <stdarg.h>

#include "cli.h"

void print_list_end(struct cli *cli)
{
	const size_t incomplete = cli->printer.incomplete;

	srv6_print_list_end(&cli->printer);
	if (incomplete)
		print_note(
			"%zu route%s cannot be described fully; 'undescribed' names what is left out, and ip may show it",
			incomplete, incomplete == 1 ? "" : "s");
}

int print_json(const struct cli *cli, json_t *value)
{
	if (!value)
		return srv6_no_memory(cli->err);
	json_dumpf(value, stdout, cli->pretty ? JSON_INDENT(4) : JSON_COMPACT);
	putchar('\n');
	json_decref(value);
	return 0;
}

void print_note(const char *format, ...)
{
	va_list args;

	fflush(stdout);
	fputs("srv6ctl: ", stderr);
	va_start(args, format);
	vfprintf(stderr, format, args);
	va_end(args);
	fputc('\n', stderr);
}
