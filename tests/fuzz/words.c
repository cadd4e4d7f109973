// SPDX-License-Identifier: GPL-2.0-only
/*
 * Fuzzes the parser of srv6ctl's commands. If a command that creates an object is accepted, its
 * printed form must parse again, and then print the same.
 */
#include <srv6/object.h>

#include "fuzz.h"

#define MAX_WORDS 1024

static struct srv6_device known[] = {
	{ "eth0", SRV6_DEVICE_OTHER, { .ifindex = 2 } },
	{ "lo", SRV6_DEVICE_OTHER, { .ifindex = 1 } },
	{ "red", SRV6_DEVICE_VRF, { .ifindex = 3 }, .table = 9 },
};
static const struct srv6_devices devices = { known, ARRAY_SIZE(known) };

static int parse(char *line, struct srv6_change *change, struct srv6_error *err)
{
	struct srv6_scope scope = { .devices = &devices };
	char *argv[MAX_WORDS];
	const int count = srv6_words_split(line, argv, MAX_WORDS, err);
	struct srv6_words words = { argv, count };
	int row;

	if (count < 0)
		return -1;
	if (srv6_words_accept(&words, "-6"))
		scope.family = AF_INET6;
	row = srv6_object_parse(&words, err);
	if (row < 0)
		return -1;
	return srv6_change_parse(&words, row, &scope, change, err);
}

static char *print(const struct srv6_change *change)
{
	char *text;
	size_t len;
	struct srv6_printer printer = { { open_memstream(&text, &len) }, &devices };

	srv6_print_change(&printer, change);
	fclose(printer.out.file);
	return text;
}

static void read_back(const struct srv6_change *change)
{
	static struct srv6_change again;
	char *first = print(change), *copy = strdup(first), *second;
	struct srv6_error err;

	require(!parse(copy, &again, &err));
	second = print(&again);
	require(streq(first, second));
	free(first);
	free(copy);
	free(second);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static struct srv6_change change;
	char *line = strndup((const char *)data, size);
	struct srv6_error err = {};

	if (parse(line, &change, &err)) {
		require(*err.text);
	} else if (change.verb != SRV6_FLUSH) {
		if (change.object->encode)
			nlmsg_free(change.object->encode(&change, &err));
		if (srv6_verb_makes(change.verb) && !change.object->has_secrets)
			read_back(&change);
	}
	free(line);
	return 0;
}
