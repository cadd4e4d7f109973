/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Files become lines of words, and lines become changes.
 *
 * A bad line does not end the reading. It is reported and counted, so that the user sees all of them, and
 * reading_check() then refuses the whole.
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

/* One file. The lines of all files are numbered through, so that one number says where a change is from. */
struct input {
	const char *name;
	bool is_beside_its_name; /* relative paths in it start at the directory of that name */
	const char *unit; /* what is counted: "line" or "entry" */
	uint32_t lines_before;
	uint32_t unended_line; /* its last line, if that has no line end; else 0 */
	struct coverage coverage;
	json_t *json; /* its contents, if it is JSON */
	/* These two are for a configuration. */
	struct srv6_file *file;
	bool is_skipped; /* it is cut off or damaged, so none of its lines is used */
};

/* Set the first three members, and leave the rest zero. */
struct reading {
	struct srv6_nl *nl;
	const struct srv6_transaction_options *options;
	struct srv6_key_files *key_files;
	/* A watch has no better files, so an error only makes its line wait. */
	bool skips_errors;

	struct srv6_devices devices; /* as the lines will leave them */
	UT_array inputs;
	uint32_t last_line;
	size_t complaints;
	enum srv6_status complaint_status; /* that of the last one */
	bool has_skipped; /* an error; so it is not known all that the files want */
	UT_array waits; /* struct problem */
};

/* Returns the new input, which lasts until the next is added; or NULL. */
struct input *reading_add_input(struct reading *reading, const char *name, struct srv6_error *err);
void reading_free(struct reading *reading);

/* The file that has the line, or for 0 the only file. It may be NULL. */
const struct input *reading_input(const struct reading *reading, uint32_t line);
/* As "line 3", with its file unless `beside` is a line of the same. Returns text. */
const char *reading_name_line(const struct reading *reading, uint32_t line, uint32_t beside,
			      char text[PATH_MAX]);
/* Adds to an error where in the files it is. Returns -1. */
int reading_locate(const struct reading *reading, uint32_t line, struct srv6_error *err);

/* Reports and counts an error that already says where it is. */
void reading_count_error(struct reading *reading, const struct srv6_error *err);
/* The same for an error in a line, or with 0 in a file of which no line can be used. */
void reading_complain(struct reading *reading, uint32_t line, struct srv6_error *err);
/* For a line that failed. Bad input is reported, and gives 0. Any other error gives -1. */
int reading_skip_line(struct reading *reading, uint32_t line, struct srv6_error *err);
/* Fails if there were errors. */
int reading_check(const struct reading *reading, struct srv6_error *err);

/* lines.c */

/* Is given a line that has at least one word. If it fails, reading_skip_line() is called. */
typedef int line_handler(struct srv6_words *words, uint32_t line, void *arg,
			 struct srv6_error *err);

/* One reading of a file. A batch has one pass, and a configuration has three. */
struct pass {
	line_handler *handle; /* may be NULL */
	void *arg;
	bool is_first; /* it numbers the lines, and finds what the file covers */
	bool is_last; /* it reports the lines that cannot be split into words */
	/*
	 * Where the handler adds routes. The pass then adds similar routes there by itself; see patterns.c.
	 * Without it, the pass leaves routes out.
	 */
	struct store *routes;
};

/* The entries of a file in JSON reach the handler as lines would. */
int input_read(struct reading *reading, struct input *input, FILE *file, const struct pass *pass,
	       struct srv6_error *err);

/* Takes a line's -4 or -6. Returns that family, or AF_UNSPEC. */
int line_take_family(struct srv6_words *words);
/* Reads a line, against the devices of the reading. */
int line_parse(struct reading *reading, struct srv6_words *words, uint32_t line,
	       struct srv6_change *change, struct srv6_error *err);
/* Adds an entry for each thing that the change sets. Returns the last, or NULL. */
struct entry *line_add(struct reading *reading, struct store *store,
		       const struct srv6_change *change, uint32_t line, struct srv6_error *err);

/* json.c */

/* `file` is read only in the first pass. */
int input_read_json(struct reading *reading, struct input *input, FILE *file,
		    const struct pass *pass, struct srv6_error *err);

/* patterns.c */

/* Zeroed, it has none. */
struct patterns {
	struct pattern *slots;
	struct pattern *missed; /* the slot of the last line, which has no route yet; or NULL */
	uint32_t generation; /* a slot of another generation is empty */
	size_t lines;
};

/* Adds the line's route and returns 1, if the line is an earlier one with another prefix. Else 0, or -1. */
int patterns_try(struct patterns *patterns, struct store *routes, char *text, size_t len,
		 uint32_t line, struct srv6_error *err);
/* Call it after a line that had to be parsed. `route` is all that the line has added, or else NULL. */
void patterns_learn(struct patterns *patterns, const struct entry *route);
void patterns_free(struct patterns *patterns);

#endif
