/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Converts between numbers and the names that ip uses for routing tables, protocols, scopes and so
 * on. The names in iproute2's configuration files, such as rt_tables, are included.
 */
#ifndef SRV6_NAMES_H
#define SRV6_NAMES_H

#include <srv6/error.h>

enum srv6_names {
	SRV6_NAMES_TABLE,
	SRV6_NAMES_PROTO,
	SRV6_NAMES_SCOPE,
	SRV6_NAMES_TYPE,
	SRV6_NAMES_PREF,
	SRV6_NAMES_TOS,
	SRV6_NAMES_REALM,
};

#define SRV6_NUMBER_TEXT 12
/*
 * The ownership mark of `srv6ctl apply`. It is the protocol number of the routes and nexthops that
 * apply owns, and the group number of its devices.
 */
#define SRV6_OWNER 166

bool srv6_name_find(enum srv6_names kind, const char *name, uint32_t *value);
/* Parses a word that is either a name or a number. */
int srv6_name_parse(enum srv6_names kind, const char *word, uint32_t *value,
		    struct srv6_error *err);
/*
 * Returns the name of the value. If it has no name, writes the number into `text` and returns
 * `text`.
 */
const char *srv6_name_format(enum srv6_names kind, uint32_t value, char text[SRV6_NUMBER_TEXT]);

#endif
