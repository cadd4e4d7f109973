/* SPDX-License-Identifier: GPL-2.0-only */
/* Loads and saves the JSON files in srv6bench's own formats, such as results. */
#ifndef MICROBENCH_BASE_JSON_FILE_H
#define MICROBENCH_BASE_JSON_FILE_H

#include <srv6/error.h>
#include <srv6/json.h>

/*
 * Passes the caller's reference to the pool, which drops it when the command ends. Returns `value`,
 * which may be NULL.
 */
json_t *json_keep(json_t *value);
/*
 * Parses a file, or stdin for "-". The pool owns the returned value. An error does not name the
 * file, so the caller must add that.
 */
json_t *json_file_load(const char *path, struct srv6_error *err);
/* Writes the value to the file, or to stdout if `path` is NULL. Drops the caller's reference. */
int json_file_save(json_t *value, const char *path, struct srv6_error *err);
/*
 * Like json_file_save(), but writes numbers with 15 significant digits instead of 6. This is for
 * numbers whose sum is checked when the file is loaded.
 */
int json_file_save_exactly(json_t *value, const char *path, struct srv6_error *err);

/*
 * A result stores the text of its scenario file under this key, and the file's `shell` lines may
 * contain secrets. So json_file_note_source() is called for each input file. If one of those files
 * is not world-readable, any JSON that contains this key is saved with access for its owner only.
 */
#define SCENARIO_TEXT_KEY "scenario_text"
void json_file_note_source(const char *path);

#endif
