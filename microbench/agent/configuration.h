/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Installs and removes a scenario's configuration lines, either in a private namespace or on a real
 * testbed.
 */
#ifndef AGENT_CONFIGURATION_H
#define AGENT_CONFIGURATION_H

#include <srv6/change.h>

#define CONFIGURATION_MAX_LINES 10

/* The caller sets `nl` and `out`, and zeroes the other members. */
struct configuration {
	struct srv6_nl *nl;
	const char *out; /* the name of the real device that replaces OUT_DEV in the lines */
	struct srv6_change made[CONFIGURATION_MAX_LINES];
	size_t count;
	bool made_strict;
};

/* Installs the lines, and records them for configuration_remove(). `lines` may be NULL. */
int configuration_install(struct configuration *configuration, const char *lines,
			  struct srv6_error *err);
/*
 * Installs any number of lines without recording them. Use it in a private namespace, where the
 * objects disappear with the namespace.
 */
int configuration_install_for_good(struct srv6_nl *nl, const char *lines, struct srv6_error *err);
/*
 * Deletes what configuration_install() created; call it even if that failed. It continues after an
 * error, and reports the first one.
 */
int configuration_remove(struct configuration *configuration, struct srv6_error *err);

/*
 * Parses `text`, the words that would follow `route add` or `route del`, and resolves the device
 * names in it.
 */
int configuration_parse_route(struct srv6_nl *nl, const char *text, enum srv6_verb verb,
			      struct srv6_route *route, struct srv6_error *err);

#endif
