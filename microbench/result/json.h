/* SPDX-License-Identifier: GPL-2.0-only */
/* The JSON conversions that the files in result/ share. Other code uses result/document.h. */
#ifndef MICROBENCH_RESULT_JSON_H
#define MICROBENCH_RESULT_JSON_H

#include "base/json_file.h"
#include "result/document.h"

/*
 * The version of the file format. Increase it only if an older srv6bench would misread the files.
 */
#define RESULT_FORMAT 1

/* The fields of a struct counters. */
extern const struct field counter_fields[];

/* Fails unless the document is an object whose "format" is a version that we can read. */
int format_check(const json_t *document, struct srv6_error *err);
/* Returns a new JSON object that contains only the key "format". */
json_t *format_begin(void);

/*
 * Reads the metric at `index` in the kind's table from the result's JSON object, and adds it to the
 * result. If the metric is optional and missing, nothing is added.
 */
int metric_from_json(const json_t *object, struct result *result, size_t index,
		     struct srv6_error *err);
void metric_to_json(const struct result *result, const struct metric *metric, json_t *object);

/*
 * Converts a result that an older release saved to the current format. The returned object is valid
 * until the pool is released.
 */
const json_t *result_migrate(const json_t *object, result_kind_table *kinds);
int result_from_json(const json_t *object, result_kind_table *kinds, struct result *result,
		     struct srv6_error *err);
json_t *result_to_json(const struct result *result);

/* Each of these three readers returns NULL on an error. */
struct result_set *result_set_from_json(const json_t *object, result_kind_table *kinds,
					struct srv6_error *err);
struct comparison *comparison_from_json(const json_t *object, result_kind_table *kinds,
					struct srv6_error *err);
struct sweep *sweep_from_json(const json_t *object, result_kind_table *kinds,
			      struct srv6_error *err);
json_t *result_set_to_json(const struct result_set *set);
json_t *comparison_to_json(const struct comparison *comparison);
json_t *sweep_to_json(const struct sweep *sweep);

bool json_holds_profiles(const json_t *object);
struct profiles *profiles_from_json(const json_t *object, struct srv6_error *err);
json_t *profiles_to_json(const struct profiles *profiles);

#endif
