/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Writes fields to a stream, either as command words or as JSON. Output is written at once, so a
 * full routing table can be listed without holding it in memory.
 *
 * Each field has a `key`, which labels it in JSON, and a `keyword`, which labels it in text. A NULL
 * label omits the field from that format, and an empty label prints the value alone.
 */
#ifndef SRV6_EMIT_H
#define SRV6_EMIT_H

#include <srv6/util.h>

struct emitter {
	FILE *file;
	bool json, pretty;
	bool shell; /* quote words for a shell, instead of for a batch file */
	bool is_read_back; /* srv6ctl will parse this JSON again; see srv6_json_name() */
	unsigned int depth;
	bool started; /* a field has been written, so the next field needs a separator */
};

void emit_string(struct emitter *out, const char *key, const char *keyword, const char *value);
/* Writes a string that came from a user, and quotes or escapes it if necessary. */
void emit_word(struct emitter *out, const char *key, const char *keyword, const char *value);
void emit_number(struct emitter *out, const char *key, const char *keyword, uint64_t value);
/* Writes `value` as a boolean in JSON. In text it writes `word`, or nothing if `word` is NULL. */
void emit_bool(struct emitter *out, const char *key, bool value, const char *word);
/*
 * Writes one item of a list. In JSON the item is an array element. In text the first item follows
 * `keyword`, and each later item follows `separator`.
 */
void emit_item(struct emitter *out, const char *keyword, char separator, bool first,
	       const char *value);

/* These open and close a JSON object or array. They write nothing in text mode. */
void emit_open(struct emitter *out, const char *key, char bracket);
void emit_close(struct emitter *out, char bracket);
/* Ends the line in text mode. It writes nothing in JSON mode. */
void emit_end_line(struct emitter *out);

#endif
