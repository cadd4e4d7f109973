/* SPDX-License-Identifier: GPL-2.0-only */
/* A scenario's lines of configuration, installed in a private namespace or on a real testbed. */
#ifndef AGENT_CONFIGURATION_H
#define AGENT_CONFIGURATION_H

#include <srv6/change.h>

#define CONFIGURATION_MAX_LINES 10

/* Set the first two, and leave the rest zero. */
struct configuration {
	struct srv6_nl *nl;
	const char *out; /* the device that stands for OUT_DEV */
	struct srv6_change made[CONFIGURATION_MAX_LINES];
	size_t count;
	bool made_strict;
};

/* `lines` may be NULL. */
int configuration_install(struct configuration *configuration, const char *lines,
			  struct srv6_error *err);
/* Any number of lines, in a namespace that they will go with. */
int configuration_install_for_good(struct srv6_nl *nl, const char *lines, struct srv6_error *err);
/* Also after a failed install. It goes on after a failure, and reports the first. */
int configuration_remove(struct configuration *configuration, struct srv6_error *err);

/* The words that follow `route add` or `route del`, with their devices looked up. */
int configuration_parse_route(struct srv6_nl *nl, const char *text, enum srv6_verb verb,
			      struct srv6_route *route, struct srv6_error *err);

#endif
