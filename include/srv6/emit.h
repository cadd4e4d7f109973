/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Streams fields as words or as JSON, so that a full table is listed without being held.
 * A field has a key for JSON and a keyword for text: NULL leaves it out of that form, and ""
 * prints the value alone.
 */
#ifndef SRV6_EMIT_H
#define SRV6_EMIT_H

#include <srv6/util.h>

struct emitter {
	FILE *file;
	bool json, pretty;
	bool shell; /* words are quoted for a shell, and not for a batch file */
	bool is_read_back; /* its JSON is a file that we will read; see srv6_json_name() */
	unsigned int depth;
	bool started; /* something stands before the next field */
};

void emit_string(struct emitter *out, const char *key, const char *keyword, const char *value);
/* A user's text, which may need quotes. */
void emit_word(struct emitter *out, const char *key, const char *keyword, const char *value);
void emit_number(struct emitter *out, const char *key, const char *keyword, uint64_t value);
/* In JSON a boolean, and in text the word, if there is one. */
void emit_bool(struct emitter *out, const char *key, bool value, const char *word);
/* An item of a JSON array. In text, those after the first are joined to it by the separator. */
void emit_item(struct emitter *out, const char *keyword, char separator, bool first,
	       const char *value);

/* JSON's brackets; text has none. */
void emit_open(struct emitter *out, const char *key, char bracket);
void emit_close(struct emitter *out, char bracket);
/* Ends a line of text; JSON has none. */
void emit_end_line(struct emitter *out);

#endif
