// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>
#include <srv6/emit.h>
#include <srv6/json.h>

static void put_char(const struct emitter *out, char c)
{
	putc_unlocked(c, out->file);
}

/* For strings this short, quicker than fputs(). */
static void put(const struct emitter *out, const char *text)
{
	while (*text)
		put_char(out, *text++);
}

static void indent(const struct emitter *out)
{
	if (out->pretty)
		fprintf(out->file, "\n%*s", 4 * (int)out->depth, "");
}

/* Writes what goes before a value. Returns false if this form leaves the field out. */
static bool begin(struct emitter *out, const char *key, const char *keyword)
{
	const char *label = out->json ? key : keyword;

	if (!label)
		return false;
	if (out->started)
		put_char(out, out->json ? ',' : ' ');
	out->started = true;
	if (out->json && out->depth)
		indent(out);
	if (!*label)
		return true;
	put(out, out->json ? "\"" : "");
	put(out, label);
	put(out, !out->json ? " " : out->pretty ? "\": " : "\":");
	return true;
}

void emit_string(struct emitter *out, const char *key, const char *keyword, const char *value)
{
	if (!begin(out, key, keyword))
		return;
	put(out, out->json ? "\"" : "");
	put(out, value);
	put(out, out->json ? "\"" : "");
}

static bool is_plain(const char *text)
{
	while (isalnum((unsigned char)*text) || (*text && strchr("._+@=,-/:", *text)))
		text++;
	return !*text;
}

static void put_quoted(const struct emitter *out, const char *text)
{
	put_char(out, '\'');
	for (; *text; text++) {
		put(out, out->shell && *text == '\'' ? "'\\'" : "");
		put_char(out, *text);
	}
	put_char(out, '\'');
}

void emit_word(struct emitter *out, const char *key, const char *keyword, const char *value)
{
	if (is_plain(value)) {
		emit_string(out, key, keyword, value);
	} else if (!begin(out, key, keyword)) {
		return;
	} else if (out->json) {
		json_t *string = srv6_json_text(value);

		json_dumpf(string, out->file, JSON_ENCODE_ANY);
		json_decref(string);
	} else if (out->shell || strchr("#'\"", *value) || value[strlen(value) - 1] == '\\') {
		put_quoted(out, value);
	} else {
		put(out, value);
	}
}

void emit_number(struct emitter *out, const char *key, const char *keyword, uint64_t value)
{
	char text[SRV6_DECIMAL_TEXT];

	if (!begin(out, key, keyword))
		return;
	srv6_decimal(text, value);
	put(out, text);
}

void emit_bool(struct emitter *out, const char *key, bool value, const char *word)
{
	if (begin(out, key, word ? "" : NULL))
		put(out, !out->json ? word ?: "" : value ? "true" : "false");
}

void emit_item(struct emitter *out, const char *keyword, char separator, bool first,
	       const char *value)
{
	if (first || out->json) {
		emit_string(out, "", keyword, value);
	} else {
		put_char(out, separator);
		put(out, value);
	}
}

void emit_open(struct emitter *out, const char *key, char bracket)
{
	if (!begin(out, key, NULL))
		return;
	put_char(out, bracket);
	out->depth++;
	out->started = false;
}

void emit_close(struct emitter *out, char bracket)
{
	if (!out->json)
		return;
	out->depth--;
	if (out->started)
		indent(out);
	put_char(out, bracket);
	out->started = true;
	if (!out->depth)
		put_char(out, '\n');
}

void emit_end_line(struct emitter *out)
{
	if (out->json)
		return;
	put_char(out, '\n');
	out->started = false;
}
