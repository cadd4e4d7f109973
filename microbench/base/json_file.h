/* SPDX-License-Identifier: GPL-2.0-only */
/* Files of JSON, as srv6bench reads and writes all of them. */
#ifndef MICROBENCH_BASE_JSON_FILE_H
#define MICROBENCH_BASE_JSON_FILE_H

#include <srv6/error.h>
#include <srv6/json.h>

/* Hands a reference over to the pool, and returns it. NULL stays NULL. */
json_t *json_keep(json_t *value);
/* "-" is stdin. The pool keeps the value. An error does not name the file. */
json_t *json_file_load(const char *path, struct srv6_error *err);
/* To stdout if path is NULL. Releases the value. */
int json_file_save(json_t *value, const char *path, struct srv6_error *err);
/* The same, but without rounding numbers to 6 digits: for those that must add up. */
int json_file_save_exactly(json_t *value, const char *path, struct srv6_error *err);

/*
 * Results keep the text of a scenario file under this key, and its `shell` lines may have secrets. So
 * once a file was read that not everyone may read, any JSON with that key is saved for its owner alone.
 */
#define SCENARIO_TEXT_KEY "scenario_text"
void json_file_note_source(const char *path);

#endif
