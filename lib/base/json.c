// SPDX-License-Identifier: GPL-2.0-only
/*
 * Converts names to JSON strings and back. Linux allows almost any bytes in a name, but JSON allows
 * only UTF-8, so the other bytes are escaped as \xNN.
 */
#include <srv6/json.h>
#include <srv6/util.h>

/*
 * If the text starts with a \xNN escape, returns the byte that it stands for, and otherwise 0. Only
 * bytes above 127 and the backslash are ever escaped.
 */
static unsigned char spelled_byte(const char *text)
{
	char digits[3];
	unsigned long byte;

	if (sscanf(text, "\\x%2[0-9a-f]", digits) != 1)
		return 0;
	byte = strtoul(digits, NULL, 16);
	return byte >= 0x80 || byte == '\\' ? byte : 0;
}

static json_t *spell_bytes(const char *text, bool spells_backslashes)
{
	char *escaped = calloc(strlen(text) + 1, strlen("\\xNN")), *at = escaped;
	json_t *string;

	if (!escaped)
		return NULL;
	for (; *text; text++) {
		const unsigned char byte = *text;
		const bool is_spelled = byte >= 0x80 || (spells_backslashes && spelled_byte(text));

		at += sprintf(at, is_spelled ? "\\x%02x" : "%c", byte);
	}
	string = json_string(escaped);
	free(escaped);
	return string;
}

json_t *srv6_json_text(const char *text)
{
	return json_string(text) ?: spell_bytes(text, false);
}

json_t *srv6_json_name(const char *name)
{
	for (const char *at = strchr(name, '\\'); at; at = strchr(at + 1, '\\'))
		if (spelled_byte(at))
			return spell_bytes(name, true);
	return srv6_json_text(name);
}

void srv6_json_name_decode(char *text)
{
	char *from = strchr(text, '\\'), *to = from;

	if (!from)
		return;
	while (*from) {
		const unsigned char byte = *from == '\\' ? spelled_byte(from) : 0;

		*to++ = (char)(byte ?: *from);
		from += byte ? strlen("\\xNN") : 1;
	}
	*to = '\0';
}
