/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A file of a configuration "covers" the kinds of object for which it claims to be complete. apply
 * deletes an object that has no line only if some file covers the object's kind and family. An
 * export declares what it covers in its first line, or in the key "covers" of its JSON. A text file
 * with no such declaration covers everything, unless another file has a declaration.
 */
#ifndef LIB_ENGINE_INPUT_COVERAGE_H
#define LIB_ENGINE_INPUT_COVERAGE_H

#include <srv6/export.h>

/*
 * A set of kinds of object for each family. Each member has one bit for each row of srv6_objects[].
 */
struct kinds {
	uint32_t ipv4, ipv6;
};

/* What one file covers. The file's reader fills this in. Start with a zeroed struct. */
struct coverage {
	/*
	 * The first members are collected while the file is read. `begins` and `ends` count its
	 * `begin` and `end` lines for each extent.
	 */
	unsigned int begins[SRV6_NEXTENTS], ends[SRV6_NEXTENTS];
	uint32_t kept_rows; /* the kinds that the file's `keep` lines exclude from removal */
	size_t objects;
	/*
	 * A `begin` or `end` line has an error, so unequal counts do not mean that the file is
	 * truncated.
	 */
	bool has_bad_bound;
	/* The format of an export from an earlier release, which did not declare what it covers. */
	enum old_export {
		OLD_NONE,
		OLD_TEXT, /* text with a comment as its header, and no `end` line */
		OLD_JSON_ROUTES,
		OLD_JSON_NODE,
	} old;

	/* coverage_conclude() derives the remaining members from those above. */
	struct kinds covered;
	/*
	 * The kinds that an old JSON export may not really cover. Such a file does not say whether
	 * it was made with -4 or -6, so a family without routes may simply have been left out.
	 */
	struct kinds unsure;
	bool may_be_cut_off;
	bool is_declared; /* the file declares what it covers, so it is known not to be truncated */
	bool is_export; /* the file has such a declaration, or is an old export */
};

/*
 * Parses a `begin`, `end` or `keep` line. Returns 1 if the words are such a line, 0 if they are
 * not, or -1 on error.
 */
int coverage_read_line(struct coverage *coverage, struct srv6_words *words, struct srv6_error *err);
int coverage_read_comment(struct coverage *coverage, const char *comment, struct srv6_error *err);
/* These two functions take the value of the JSON key "covers", and one item of the key "keep". */
int coverage_read_covers(struct coverage *coverage, const char *extent, struct srv6_error *err);
int coverage_read_keep(struct coverage *coverage, const char *kind, struct srv6_error *err);
/*
 * Works out what the file covers. Call it at the end of the file. It fails if a `begin` line has no
 * `end` line, or the reverse.
 */
int coverage_conclude(struct coverage *coverage, const char *file, struct srv6_error *err);

/*
 * Returns true if the set has this kind for this family. With AF_UNSPEC, which is for objects that
 * have no family, the set must have the kind for both families.
 */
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

/*
 * Returns the set that has only this kind, for `family`, or for both families if it is AF_UNSPEC.
 */
struct kinds kinds_of(const struct srv6_object *object, int family);

#endif
