// SPDX-License-Identifier: GPL-2.0-only
/*
 * Each line is parsed and sent by the code that srv6ctl uses, and is remembered so that it can be
 * deleted again. On a testbed the objects beside ours are the user's, and must be left alone.
 */
#include <errno.h>

#include <srv6/file.h>
#include <srv6/plan.h>

#include "agent/configuration.h"
#include "base/errors.h"
#include "scenario/topology.h"

#define STRICT_MODE "/proc/sys/net/vrf/strict_mode"
#define MAX_WORDS 32

/* Cuts the line up. */
static int parse_line(const struct configuration *configuration, char *line,
		      struct srv6_change *change, struct srv6_error *err)
{
	static char secret[] = HMAC_SECRET;
	struct srv6_scope scope = { configuration->nl };
	char *argv[MAX_WORDS];
	const int count = srv6_words_split(line, argv, ARRAY_SIZE(argv), err);
	struct srv6_words words = { argv, count };
	int object, ret;

	if (count < 0)
		return -1;
	for (int i = 0; i < count; i++)
		if (streq(argv[i], OUT_DEV))
			argv[i] = (char *)configuration->out;
	object = srv6_object_parse(&words, err);
	if (object < 0)
		return -1;

	scope.secrets = fmemopen(secret, strlen(secret), "r");
	if (!scope.secrets)
		return srv6_no_memory(err);
	ret = srv6_change_parse(&words, object, &scope, change, err);
	fclose(scope.secrets);
	return ret;
}

/* Setting a key overwrites one of the same id, which removing ours would then delete. */
static int check_key_is_free(uint32_t id, struct srv6_error *err)
{
	struct srv6_hmac key = {};

	if (srv6_hmac_get(id, &key, err))
		return -1;
	if (key.len)
		return srv6_refused(err, EEXIST, "the scenario needs HMAC key %u for its own", id);
	return 0;
}

/* End.DT4 needs it, and the setting exists only once there has been a VRF. */
static int make_vrfs_strict(struct configuration *configuration, struct srv6_error *err)
{
	char value[8];

	if (!srv6_read_line(STRICT_MODE, value, sizeof(value)))
		return srv6_refused(err, EOPNOTSUPP, "this kernel's VRFs have no strict mode");
	configuration->made_strict = streq(value, "0");
	return srv6_write_line(STRICT_MODE, "1", err);
}

static bool needs_a_newer_kernel(const struct srv6_change *change)
{
	const struct srv6_seg6 *seg6;

	if (change->object != SRV6_OBJECT_ROUTE)
		return false;
	seg6 = srv6_route_seg6(&change->route);
	return seg6 && seg6->mode->since;
}

static int install_line(struct configuration *configuration, const char *line, int len,
			struct srv6_error *err)
{
	struct srv6_change *change = &configuration->made[configuration->count];
	char *copy = strndup(line, len);
	int ret;

	if (!copy)
		return srv6_no_memory(err);
	ret = parse_line(configuration, copy, change, err);
	free(copy);
	if (ret)
		return -1;
	if (change->object == SRV6_OBJECT_HMAC && check_key_is_free(change->key.id, err))
		return -1;

	if (srv6_change_make(configuration->nl, change, err)) {
		/* An older kernel calls a newer mode invalid. */
		if (err->errnum == EINVAL && needs_a_newer_kernel(change))
			err->errnum = EOPNOTSUPP;
		return srv6_context(err, "cannot %.*s", len < 70 ? len : 70, line);
	}
	configuration->count++;
	if (change->object == SRV6_OBJECT_VRF)
		return make_vrfs_strict(configuration, err);
	return 0;
}

int configuration_install(struct configuration *configuration, const char *lines,
			  struct srv6_error *err)
{
	while (lines && *lines) {
		const int len = (int)strcspn(lines, "\n");

		if (configuration->count == CONFIGURATION_MAX_LINES)
			return srv6_refused(err, 0, "the scenario has more than %d lines",
					    CONFIGURATION_MAX_LINES);
		if (install_line(configuration, lines, len, err))
			return -1;
		lines += len;
		lines += strspn(lines, "\n");
	}
	return 0;
}

int configuration_remove(struct configuration *configuration, struct srv6_error *err)
{
	int ret = 0;

	if (configuration->made_strict)
		ret = srv6_write_line(STRICT_MODE, "0", err);
	configuration->made_strict = false;

	while (configuration->count) {
		struct srv6_change *change = &configuration->made[--configuration->count];

		change->verb = SRV6_DEL;
		if (change->object == SRV6_OBJECT_HMAC)
			change->key.len = 0;
		ret |= srv6_change_send(configuration->nl, change, NULL, first_error(ret, err));
	}
	return ret;
}
