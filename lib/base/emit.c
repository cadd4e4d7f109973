// SPDX-License-Identifier: GPL-2.0-only
/*
 * Writes fields as text or JSON; see <srv6/emit.h>. The only state is the nesting depth, and
 * whether the next field needs a separator. Listing a full routing table spends most of its time
 * here, so the common paths avoid printf().
 */
#include <ctype.h>
#include <srv6/emit.h>
#include <srv6/json.h>

static void put_char(const struct emitter *out, char c)
{
	putc_unlocked(c, out->file);
}

/* Writes a string byte by byte, which is faster than fputs() for strings as short as ours. */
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

/*
 * Writes the separator and the label that come before a value. Returns false if the field is
 * omitted in the current format.
 */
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
	if (out->json) {
		put_char(out, '"');
		put(out, label);
		put(out, out->pretty ? "\": " : "\":");
	} else {
		put(out, label);
		put_char(out, ' ');
	}
	return true;
}

void emit_string(struct emitter *out, const char *key, const char *keyword, const char *value)
{
	if (!begin(out, key, keyword))
		return;
	if (out->json)
		put_char(out, '"');
	put(out, value);
	if (out->json)
		put_char(out, '"');
}

static bool is_plain(const char *text)
{
	while (isalnum((unsigned char)*text) || (*text && strchr("._+@=,-/:", *text)))
		text++;
	return !*text;
}

/*
 * Writes the text in single quotes. For a shell, bytes above 127 are written as Bash's $'\xNN',
 * because they may not be valid UTF-8.
 */
static void put_quoted(const struct emitter *out, const char *text)
{
	put_char(out, '\'');
	for (; *text; text++) {
		if (out->shell && *text == '\'')
			put(out, "'\\''");
		else if (out->shell && (unsigned char)*text >= 0x80)
			fprintf(out->file, "'$'\\x%02x''", (unsigned char)*text);
		else
			put_char(out, *text);
	}
	put_char(out, '\'');
}

static void put_json_string(const struct emitter *out, const char *text)
{
	json_t *string = out->is_read_back ? srv6_json_name(text) : srv6_json_text(text);

	json_dumpf(string, out->file, JSON_ENCODE_ANY);
	json_decref(string);
}

/*
 * Returns true if the word needs quotes in a batch file, where it would otherwise start a comment,
 * start a quoted word, or continue the line.
 */
static bool confuses_batch(const char *word)
{
	return strchr("#'\"", word[0]) || word[strlen(word) - 1] == '\\';
}

void emit_word(struct emitter *out, const char *key, const char *keyword, const char *value)
{
	if (is_plain(value)) {
		emit_string(out, key, keyword, value);
		return;
	}
	if (!begin(out, key, keyword))
		return;
	if (out->json)
		put_json_string(out, value);
	else if (out->shell || confuses_batch(value))
		put_quoted(out, value);
	else
		put(out, value);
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
	const char *text = word;

	if (out->json)
		text = value ? "true" : "false";
	if (text && begin(out, key, ""))
		put(out, text);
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
