/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The input stage splits files into lines of words, and parses the lines into changes.
 *
 * A bad line does not stop the reading. It is reported and counted, so that the user sees all bad
 * lines at once, and reading_check() then rejects the whole input.
 */
#ifndef LIB_ENGINE_INPUT_INPUT_H
#define LIB_ENGINE_INPUT_INPUT_H

#include <jansson.h>
#include <limits.h>

#include <srv6/transaction.h>

#include "input/coverage.h"
#include "plan/plan.h"

#define EMPTY_FILE_ADVICE \
	"a file that is meant to be empty has the two lines 'begin node format 1' and 'end node'"

/*
 * One input file. Line numbers continue from one file to the next, so that a single number
 * identifies both the file and the line that a change came from.
 */
struct input {
	const char *name;
	/* Relative paths in the file are relative to the directory of `name`. */
	bool is_beside_its_name;
	const char *unit; /* what messages call a position: "line", or "entry" for JSON */
	uint32_t lines_before;
	uint32_t unended_line; /* the number of the last line if it lacks a newline, or else 0 */
	struct coverage coverage;
	json_t *json; /* the parsed contents, if the file is JSON */
	/* The last two members are used only for a configuration, and not for a batch. */
	struct srv6_file *file;
	bool is_skipped; /* the file is truncated or damaged, so none of its lines is used */
};

/*
 * The state of reading all the files of one transaction. To initialise it, set `nl`, `options` and
 * `key_files`, and leave the rest zero.
 */
struct reading {
	struct srv6_nl *nl;
	const struct srv6_transaction_options *options;
	struct srv6_key_files *key_files;
	/*
	 * If set, an error in a line only makes that line wait. A watch sets it when it has no
	 * valid files to fall back on, and for files that are already in force.
	 */
	bool skips_errors;

	/* The devices as they will be after the lines have been applied. */
	struct srv6_devices devices;
	UT_array inputs;
	uint32_t last_line;
	size_t complaints;
	enum srv6_status complaint_status; /* the exit status of the last reported error */
	/* A bad line or file was skipped, so the wanted objects may be incomplete. */
	bool has_skipped;
	UT_array waits; /* struct problem: the lines that wait */
};

/*
 * Adds an input file. Returns a pointer that is valid until the next input is added, or NULL on
 * failure.
 */
struct input *reading_add_input(struct reading *reading, const char *name, struct srv6_error *err);
void reading_free(struct reading *reading);

/*
 * Returns the file that contains the line, or NULL. For line 0, it returns the file only if there
 * is exactly one.
 */
const struct input *reading_input(const struct reading *reading, uint32_t line);
/*
 * Formats a line's position in `text` as "FILE, line 3", and returns `text`. The file name is left
 * out if `beside` is the number of a line in the same file.
 */
const char *reading_name_line(const struct reading *reading, uint32_t line, uint32_t beside,
			      char text[PATH_MAX]);
/* Prefixes the error with the file name and the line number. Always returns -1. */
int reading_locate(const struct reading *reading, uint32_t line, struct srv6_error *err);

/* Reports and counts an error whose text already gives its position. */
void reading_count_error(struct reading *reading, const struct srv6_error *err);
/*
 * Reports and counts an error in a line, adding the line's position. A `line` of 0 means that a
 * whole file is unusable. With `skips_errors`, the error is listed as a wait instead.
 */
void reading_complain(struct reading *reading, uint32_t line, struct srv6_error *err);
/*
 * Handles a line that failed with `err`. If the error is bad input, it reports the error and
 * returns 0, so that reading continues. For any other error it returns -1.
 */
int reading_skip_line(struct reading *reading, uint32_t line, struct srv6_error *err);
/* Fails if any errors have been counted. */
int reading_check(const struct reading *reading, struct srv6_error *err);

/* lines.c */

/*
 * Is called for each line that has at least one word. If it fails, the reader passes the error to
 * reading_skip_line().
 */
typedef int line_handler(struct srv6_words *words, uint32_t line, void *arg,
			 struct srv6_error *err);

/* One pass over a file. A batch is read in one pass, and a configuration in three. */
struct pass {
	line_handler *handle; /* called for each line; may be NULL */
	void *arg;
	bool is_first; /* the first pass numbers the lines, and finds what the file covers */
	bool is_last; /* the last pass reports the lines that cannot be split into words */
	/*
	 * The store to which `handle` adds routes. A route line that differs from an earlier line
	 * only in its prefix is added to this store directly, without a call of `handle`; see
	 * patterns.c. If this is NULL, the pass skips routes.
	 */
	struct store *routes;
};

/* Makes one pass over a text or JSON file. JSON entries reach the handler as lines of words. */
int input_read(struct reading *reading, struct input *input, FILE *file, const struct pass *pass,
	       struct srv6_error *err);

/*
 * Consumes a leading -4 or -6 from the words. Returns that family, or AF_UNSPEC if there is none.
 */
int line_take_family(struct srv6_words *words);
/* Parses a line into a change. Device names are looked up in `reading->devices`. */
int line_parse(struct reading *reading, struct srv6_words *words, uint32_t line,
	       struct srv6_change *change, struct srv6_error *err);
/*
 * Adds the change to the store, as several entries if it sets several things. Returns the last
 * entry, or NULL on failure.
 */
struct entry *line_add(struct reading *reading, struct store *store,
		       const struct srv6_change *change, uint32_t line, struct srv6_error *err);

/* json.c */

/*
 * Makes one pass over a JSON file. Only the first pass reads `file`; later ones use `input->json`.
 */
int input_read_json(struct reading *reading, struct input *input, FILE *file,
		    const struct pass *pass, struct srv6_error *err);

/* patterns.c */

/*
 * A cache of parsed route lines, keyed by their text without the prefix. A zeroed struct is empty.
 */
struct patterns {
	struct pattern *slots;
	struct pattern *missed; /* the slot that awaits the route of the current line, or NULL */
	uint32_t generation; /* incremented to invalidate all slots at once */
	size_t lines;
};

/*
 * If the line differs from a cached line only in its prefix, adds its route to `routes` and returns
 * 1. Returns 0 if the line must be parsed, or -1 on error.
 */
int patterns_try(struct patterns *patterns, struct store *routes, char *text, size_t len,
		 uint32_t line, struct srv6_error *err);
/*
 * Updates the cache after a line had to be parsed. Pass the line's entry as `route` if the line
 * added exactly one entry, and otherwise NULL.
 */
void patterns_learn(struct patterns *patterns, const struct entry *route);
void patterns_free(struct patterns *patterns);

#endif
