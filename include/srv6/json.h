/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SRV6_JSON_H
#define SRV6_JSON_H

#include <jansson.h>

/*
 * Returns a new JSON string for text that may not be valid UTF-8, such as a file or device name. In
 * invalid text, bytes above 127 are escaped as \xNN.
 */
json_t *srv6_json_text(const char *text);
/*
 * Like srv6_json_text(), for a name that will be read back. It also escapes any backslash that
 * could be mistaken for the start of an escape.
 */
json_t *srv6_json_name(const char *name);
/* Reverses the escaping of srv6_json_name(), in place. */
void srv6_json_name_decode(char *text);

#endif
