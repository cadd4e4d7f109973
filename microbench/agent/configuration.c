// SPDX-License-Identifier: GPL-2.0-only
/*
 * Installs a scenario's configuration. Each line is parsed by the same code as in srv6ctl, is
 * applied as a separate transaction, and is recorded so that it can be deleted again. On a testbed,
 * all other objects belong to the user and must be left alone.
 */
#include <errno.h>

#include <srv6/command.h>
#include <srv6/entry.h>
#include <srv6/file.h>
#include <srv6/object.h>
#include <srv6/transaction.h>

#include "agent/configuration.h"
#include "base/errors.h"
#include "scenario/topology.h"

#define STRICT_MODE "/proc/sys/net/vrf/strict_mode"

/* Parses one configuration line into `change`. The line is modified in place. */
static int parse_line(const struct configuration *configuration, char *line,
		      struct srv6_change *change, struct srv6_error *err)
{
	static char secret[] = HMAC_SECRET;
	struct srv6_scope scope = { configuration->nl };
	char *argv[SRV6_MAX_WORDS];
	const int count = srv6_words_split(line, argv, ARRAY_SIZE(argv), err);
	struct srv6_words words = { argv, count };
	int ret;

	if (count < 0)
		return -1;
	for (int i = 0; i < count; i++)
		if (streq(argv[i], OUT_DEV))
			argv[i] = (char *)configuration->out;
	scope.secrets = fmemopen(secret, strlen(secret), "r");
	if (!scope.secrets)
		return srv6_no_memory(err);
	ret = srv6_command_parse(&words, &scope, change, err);
	fclose(scope.secrets);
	return ret;
}

/*
 * Fails if a `set` command would overwrite one of the user's objects, such as an HMAC key, which
 * the cleanup would then delete.
 */
static int check_place_is_free(struct srv6_nl *nl, const struct srv6_change *change,
			       struct srv6_error *err)
{
	char label[SRV6_LABEL_TEXT];
	struct srv6_change found;
	int taken;

	if (change->verb != SRV6_REPLACE || change->object->singleton)
		return 0;
	taken = srv6_change_find(nl, change, &found, err);
	if (taken < 0)
		return -1;
	if (taken)
		return srv6_refused(
			err, EEXIST,
			"the scenario needs %s for its own use, and will not overwrite the existing one",
			srv6_change_label(change, label));
	return 0;
}

/*
 * Turns on the VRF strict mode, which `vrftable` needs. The sysctl exists by now, because an
 * earlier line has created the VRF.
 */
static int make_vrfs_strict(struct configuration *configuration, struct srv6_error *err)
{
	char value[8];

	if (!srv6_read_line(STRICT_MODE, value, sizeof(value)))
		return srv6_refused(err, EOPNOTSUPP, "this kernel's VRFs have no strict mode");
	if (streq(value, "0"))
		configuration->made_strict = true;
	return srv6_write_line(STRICT_MODE, "1", err);
}

static int install_line(struct configuration *configuration, const char *line, int len,
			struct srv6_error *err)
{
	struct srv6_change *change = &configuration->made[configuration->count];
	char *copy = strndup(line, len);
	const struct srv6_seg6 *seg6;
	int ret;

	if (!copy)
		return srv6_no_memory(err);
	ret = parse_line(configuration, copy, change, err);
	free(copy);
	if (ret)
		return -1;
	if (check_place_is_free(configuration->nl, change, err))
		return -1;
	seg6 = srv6_change_seg6(change, 0);
	if (seg6 && srv6_seg6_has(seg6, SRV6_VRFTABLE) && make_vrfs_strict(configuration, err))
		return -1;

	if (srv6_change_make(configuration->nl, change, err))
		return srv6_context(err, "cannot %.*s", len < 70 ? len : 70, line);
	return 0;
}

static int install_lines(struct configuration *configuration, const char *lines, bool keeps_record,
			 struct srv6_error *err)
{
	while (lines && *lines) {
		const int len = (int)strcspn(lines, "\n");

		if (configuration->count == CONFIGURATION_MAX_LINES)
			return srv6_refused(err, 0, "the scenario has more than %d lines",
					    CONFIGURATION_MAX_LINES);
		if (install_line(configuration, lines, len, err))
			return -1;
		if (keeps_record)
			configuration->count++;
		lines += len;
		lines += strspn(lines, "\n");
	}
	return 0;
}

int configuration_install(struct configuration *configuration, const char *lines,
			  struct srv6_error *err)
{
	return install_lines(configuration, lines, true, err);
}

int configuration_install_for_good(struct srv6_nl *nl, const char *lines, struct srv6_error *err)
{
	struct configuration configuration = { nl, OUT_DEV };

	return install_lines(&configuration, lines, false, err);
}

int configuration_remove(struct configuration *configuration, struct srv6_error *err)
{
	int ret = 0;

	if (configuration->made_strict)
		ret = srv6_write_line(STRICT_MODE, "0", err);
	configuration->made_strict = false;

	while (configuration->count) {
		struct srv6_change *change = &configuration->made[--configuration->count];

		/*
		 * Skip a global setting, such as tunsrc. It existed before the scenario, and
		 * deleting it would only reset its value.
		 */
		if (change->object->singleton)
			continue;
		srv6_change_to_delete(change);
		ret |= srv6_change_make(configuration->nl, change, first_error(ret, err));
	}
	return ret;
}

int configuration_parse_route(struct srv6_nl *nl, const char *text, enum srv6_verb verb,
			      struct srv6_route *route, struct srv6_error *err)
{
	char *argv[SRV6_MAX_WORDS], *line = strdup(text);
	struct srv6_words words = { argv };
	int count, ret = -1;

	if (!line)
		return srv6_no_memory(err);
	count = srv6_words_split(line, argv, ARRAY_SIZE(argv), err);
	words.left = count;
	if (count >= 0)
		ret = srv6_route_parse(&words, verb, AF_UNSPEC, route, err);
	free(line);
	return ret ?: srv6_route_resolve(nl, NULL, verb, route, err);
}
