/* SPDX-License-Identifier: GPL-2.0-only */
/* What a command does to an object. The words for each verb are in the object's row. */
#ifndef SRV6_VERB_H
#define SRV6_VERB_H

#include <stdbool.h>

enum srv6_verb {
	SRV6_ADD, /* fails if the object exists */
	SRV6_REPLACE, /* makes it, or overwrites it */
	SRV6_CHANGE, /* fails unless it exists */
	SRV6_APPEND, /* after the routes that have its prefix and metric */
	SRV6_PREPEND, /* before them */
	SRV6_DEL,
	SRV6_FLUSH, /* deletes all that match a selector */
	SRV6_LIST,
	SRV6_GET,
	SRV6_NVERBS,
};

/* Sets of verbs have a bit for each. */
#define SRV6_VERB(verb) (1U << (verb))
#define SRV6_MAKING_VERBS                                                         \
	(SRV6_VERB(SRV6_ADD) | SRV6_VERB(SRV6_REPLACE) | SRV6_VERB(SRV6_CHANGE) | \
	 SRV6_VERB(SRV6_APPEND) | SRV6_VERB(SRV6_PREPEND))

/* Whether the object exists afterwards, as the command describes it. */
static inline bool srv6_verb_makes(enum srv6_verb verb)
{
	return SRV6_VERB(verb) & SRV6_MAKING_VERBS;
}

static inline bool srv6_verb_only_reads(enum srv6_verb verb)
{
	return verb == SRV6_LIST || verb == SRV6_GET;
}

/* The NLM_F_ flags of its request. */
int srv6_verb_flags(enum srv6_verb verb);

#endif
