// SPDX-License-Identifier: GPL-2.0-only
/* Text for JSON. Linux allows any bytes in a name, and jansson takes only UTF-8. */
#include <srv6/json.h>
#include <srv6/util.h>

json_t *srv6_json_text(const char *text)
{
	json_t *string = json_string(text);
	char *escaped, *at;

	if (string)
		return string;
	/* JSON has no way to hold other bytes, so they are spelled \xNN. */
	escaped = calloc(strlen(text) + 1, strlen("\\xNN"));
	if (!escaped)
		return NULL;
	at = escaped;
	for (const unsigned char *byte = (const void *)text; *byte; byte++)
		at += sprintf(at, *byte < 0x80 ? "%c" : "\\x%02x", *byte);
	string = json_string(escaped);
	free(escaped);
	return string;
}
