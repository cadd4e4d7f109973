// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reads SNMP counters from /proc/net, which has two formats. In snmp6, each line has one name and
 * its value. In snmp and netstat, a line of names is followed by a line of values, and both lines
 * start with the name of their group and a colon.
 */
#include <srv6/lines.h>
#include <srv6/snmp.h>

#define PROC "/proc/thread-self/net/"

struct search {
	const char *name;
	unsigned int column; /* the counter's column in the line of names; 0 until it is found */
	uint64_t value;
};

static int read_pair(char *line, void *arg, struct srv6_error *err)
{
	struct search *search = arg;

	if (!streq(strsep(&line, " \t"), search->name) || !line)
		return 0;
	search->value = strtoull(line, NULL, 10);
	return 1;
}

static int read_columns(char *line, void *arg, struct srv6_error *err)
{
	struct search *search = arg;
	const char *group = strsep(&line, ":");

	if (!starts_with(search->name, group))
		return 0;
	for (unsigned int column = 0; line; column++) {
		const char *word = strsep(&line, " ");

		if (search->column && column == search->column) {
			search->value = strtoull(word, NULL, 10);
			return 1;
		}
		if (streq(word, search->name + strlen(group))) {
			search->column = column;
			break;
		}
	}
	return 0;
}

uint64_t srv6_snmp_counter(const char *name)
{
	struct search search = { name };
	struct srv6_error unknown;

	if (strchr(name, '6'))
		srv6_file_visit_lines(PROC "snmp6", read_pair, &search, &unknown);
	else
		srv6_file_visit_lines(strstr(name, "Ext") ? PROC "netstat" : PROC "snmp",
				      read_columns, &search, &unknown);
	return search.value;
}
