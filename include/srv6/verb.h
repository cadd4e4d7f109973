/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A verb says what a command does to an object. Each kind of object maps its own command words to
 * these verbs, in the `commands` of its struct srv6_object.
 */
#ifndef SRV6_VERB_H
#define SRV6_VERB_H

#include <stdbool.h>

enum srv6_verb {
	SRV6_ADD, /* creates the object, and fails if it already exists */
	SRV6_REPLACE, /* creates the object, or overwrites it if it exists */
	SRV6_CHANGE, /* modifies the object, and fails if it does not exist */
	SRV6_APPEND, /* adds a route after existing routes with the same prefix and metric */
	SRV6_PREPEND, /* adds a route before existing routes with the same prefix and metric */
	SRV6_DEL,
	SRV6_FLUSH, /* deletes all objects that match a selector */
	SRV6_LIST,
	SRV6_GET,
	SRV6_NVERBS,
};

/* Converts a verb to its bit in a mask of verbs. */
#define SRV6_VERB(verb) (1U << (verb))
#define SRV6_MAKING_VERBS                                                         \
	(SRV6_VERB(SRV6_ADD) | SRV6_VERB(SRV6_REPLACE) | SRV6_VERB(SRV6_CHANGE) | \
	 SRV6_VERB(SRV6_APPEND) | SRV6_VERB(SRV6_PREPEND))

/* Returns true if the verb creates or modifies an object, so that the object exists afterwards. */
static inline bool srv6_verb_makes(enum srv6_verb verb)
{
	return SRV6_VERB(verb) & SRV6_MAKING_VERBS;
}

static inline bool srv6_verb_only_reads(enum srv6_verb verb)
{
	return verb == SRV6_LIST || verb == SRV6_GET;
}

/* Returns the NLM_F_* flags for a netlink request with this verb. */
int srv6_verb_flags(enum srv6_verb verb);

#endif
