// SPDX-License-Identifier: GPL-2.0-only
/* Loads and saves whole JSON files. A duplicate key in an object is an error. */
#include <float.h>
#include <sys/stat.h>

#include "base/document_text.h"
#include "base/io.h"
#include "base/json_file.h"
#include "base/pool.h"

static bool has_private_source;

void json_file_note_source(const char *path)
{
	struct stat info;

	if (streq(path, "-") ? fstat(STDIN_FILENO, &info) : stat(path, &info))
		return;
	has_private_source |= !(info.st_mode & S_IROTH);
}

static void release(void *value)
{
	json_decref(value);
}

json_t *json_keep(json_t *value)
{
	if (value)
		pool_adopt(value, release);
	return value;
}

json_t *json_file_load(const char *path, struct srv6_error *err)
{
	const char *text = document_text(path, err);
	json_error_t why;
	json_t *value;

	if (!text)
		return NULL;
	json_file_note_source(path);
	value = json_loads(text, JSON_REJECT_DUPLICATES, &why);
	if (!value)
		srv6_bad_input(err, "line %d: damaged, or not JSON: %s", why.line, why.text);
	return json_keep(value);
}

/* NOLINTNEXTLINE(misc-no-recursion): jansson limits the depth of what it reads. */
static bool has_scenario_text(json_t *value)
{
	const char *key;
	json_t *inner;
	size_t i;

	json_array_foreach(value, i, inner)
		if (has_scenario_text(inner))
			return true;
	json_object_foreach(value, key, inner)
		if (streq(key, SCENARIO_TEXT_KEY) || has_scenario_text(inner))
			return true;
	return false;
}

static int save(json_t *value, int digits, const char *path, struct srv6_error *err)
{
	char *json = json_dumps(value, JSON_INDENT(2) | JSON_REAL_PRECISION(digits));
	const bool is_private = has_private_source && has_scenario_text(value);
	const char *text;

	json_decref(value);
	if (!json)
		return srv6_no_memory(err);
	text = pool_printf("%s\n", json);
	free(json);
	if (is_private)
		return file_replace_private(path ?: "/dev/stdout", text, err);
	if (path)
		return file_replace(path, text, err);
	fputs(text, stdout);
	return 0;
}

int json_file_save(json_t *value, const char *path, struct srv6_error *err)
{
	return save(value, 6, path, err);
}

int json_file_save_exactly(json_t *value, const char *path, struct srv6_error *err)
{
	return save(value, DBL_DIG, path, err);
}
