/* SPDX-License-Identifier: GPL-2.0-only */
/* What the files of this folder share about JSON. Code outside it uses result/document.h. */
#ifndef MICROBENCH_RESULT_JSON_H
#define MICROBENCH_RESULT_JSON_H

#include "base/json_file.h"
#include "result/document.h"

/* Raised only by a change that an older srv6bench would misread. */
#define RESULT_FORMAT 1

/* The fields of a struct counters. */
extern const struct field counter_fields[];

/* Fails unless the document is an object of a format that we read. */
int format_check(const json_t *document, struct srv6_error *err);
/* A new object, with the format in it. */
json_t *format_begin(void);

/* `object` is the result's. An optional metric that it lacks is not added. */
int metric_from_json(const json_t *object, struct result *result, size_t index,
		     struct srv6_error *err);
void metric_to_json(const struct result *result, const struct metric *metric, json_t *object);

/* The object as this release would have written it. What is returned lasts as long as the pool. */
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
