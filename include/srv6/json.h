/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SRV6_JSON_H
#define SRV6_JSON_H

#include <jansson.h>

/* A JSON string for a name that may not be UTF-8, as those of files and devices. */
json_t *srv6_json_text(const char *text);
/* The same for a name that we read back. A backslash is spelled too where it could be misread. */
json_t *srv6_json_name(const char *name);
/* Turns the text of such a string into the name again, in place. */
void srv6_json_name_decode(char *text);

#endif
