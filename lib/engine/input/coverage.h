/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What a file of a configuration covers. apply deletes an object for having no line only if a file
 * covers its kind and family. An export says what it covers in its first line, or in the key "covers"
 * of its JSON. A text file that does not say covers everything, unless another file does say.
 */
#ifndef LIB_ENGINE_INPUT_COVERAGE_H
#define LIB_ENGINE_INPUT_COVERAGE_H

#include <srv6/export.h>

/* A set of objects. Each field has a bit for each row of srv6_objects[]. */
struct kinds {
	uint32_t ipv4, ipv6;
};

/* The reader of a file fills this. Zeroed, it stands for a file of which nothing has been read. */
struct coverage {
	/* What the file says. */
	unsigned int begins[SRV6_NEXTENTS], ends[SRV6_NEXTENTS];
	uint32_t kept_rows; /* the kinds that its `keep` lines name */
	size_t objects;
	bool has_bad_bound; /* a `begin` or `end` line with an error, which is then no sign of a cut */
	/* The export that an earlier release wrote, which did not say what it covers. */
	enum old_export {
		OLD_NONE,
		OLD_TEXT, /* it has a comment for a header, and no last line */
		OLD_JSON_ROUTES,
		OLD_JSON_NODE,
	} old;

	/* What coverage_conclude() makes of that. */
	struct kinds covered;
	/* These are covered unless the file is an export of the other family. */
	struct kinds unsure;
	bool may_be_cut_off;
	bool is_declared; /* it says what it covers, and so is also known to be whole */
	bool is_export; /* it is declared, or is an old export */
};

/* Returns 1 if the words are a `begin`, `end` or `keep` line, 0 if they are not, or -1. */
int coverage_read_line(struct coverage *coverage, struct srv6_words *words, struct srv6_error *err);
int coverage_read_comment(struct coverage *coverage, const char *comment, struct srv6_error *err);
/* These two take the values of the JSON keys of the same names. */
int coverage_read_covers(struct coverage *coverage, const char *extent, struct srv6_error *err);
int coverage_read_keep(struct coverage *coverage, const char *kind, struct srv6_error *err);
/* Call it at the end of the file. It fails if a first or a last line is missing. */
int coverage_conclude(struct coverage *coverage, const char *file, struct srv6_error *err);

/* `family` is AF_UNSPEC for an object that has none, which is in the set if it is there for both. */
bool kinds_have(struct kinds kinds, const struct srv6_object *object, int family);

static inline void kinds_add(struct kinds *kinds, struct kinds more)
{
	kinds->ipv4 |= more.ipv4;
	kinds->ipv6 |= more.ipv6;
}

static inline void kinds_remove(struct kinds *kinds, struct kinds fewer)
{
	kinds->ipv4 &= ~fewer.ipv4;
	kinds->ipv6 &= ~fewer.ipv6;
}

/* All objects of one kind, in both families if `family` is AF_UNSPEC. */
struct kinds kinds_of(const struct srv6_object *object, int family);

#endif
