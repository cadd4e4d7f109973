// SPDX-License-Identifier: GPL-2.0-only
/*
 * Output helpers for the subcommands: errors and notes on stderr, and complete JSON values on
 * stdout.
 */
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
	json_dumpf(value, stdout,
		   JSON_REAL_PRECISION(6) | (cli->pretty ? JSON_INDENT(4) : JSON_COMPACT));
	putchar('\n');
	json_decref(value);
	return 0;
}

json_t *address_json(const struct srv6_addr *addr)
{
	char text[SRV6_ADDR_TEXT];

	return addr->family ? json_string(srv6_addr_format(addr, text)) : NULL;
}

static bool messages_are_json;

void print_messages_as_json(void)
{
	messages_are_json = true;
}

/*
 * Prints an error on stderr, or a note if `status` is 0. With --json, the message falls back to
 * plain text if memory runs out.
 */
static void print_message(const char *text, enum srv6_status status)
{
	json_t *object = NULL;

	if (messages_are_json && status)
		object = json_pack("{so si}", "error", srv6_json_text(text), "status", (int)status);
	else if (messages_are_json)
		object = json_pack("{so}", "note", srv6_json_text(text));
	fflush(stdout);
	if (object) {
		json_dumpf(object, stderr, JSON_COMPACT);
		fputc('\n', stderr);
	} else {
		fprintf(stderr, "srv6ctl: %s\n", text);
	}
	json_decref(object);
}

void print_error(const struct srv6_error *err)
{
	print_message(err->text, err->status);
}

void print_note(const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	if (vasprintf(&text, format, args) < 0)
		text = NULL;
	va_end(args);
	print_message(text ?: "out of memory", SRV6_DONE);
	free(text);
}
