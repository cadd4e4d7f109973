// SPDX-License-Identifier: GPL-2.0-only
/* Creates results, and looks up their metrics and keys. result_json.c reads and writes them. */
#include "base/statistics.h"
#include "result/result.h"
#include "scenario/keys.h"

void result_init(struct result *result, const struct result_kind *kind)
{
	*result = (struct result){ kind, .counters = { NAN, NAN }, .empty_window = NAN,
				   .deferred = DEFERRED_UNKNOWN };
	result->details = pool_alloc(1, kind->details_size);
	fields_clear(kind->fields, result->details);
}

double deferred_mean_overlap(const struct deferred *deferred)
{
	const struct numbers *overlaps = &deferred->overlap_runs;

	return overlaps->count ? mean(overlaps->items, overlaps->count) : 0;
}

struct metric *result_add_metric(struct result *result, size_t index)
{
	struct metric *metric = list_append(&result->metrics);

	*metric = (struct metric){
		.type = &result->kind->metrics[index],
		.value = NAN,
		.p50_ns = NAN,
		.p90_ns = NAN,
		.p99_ns = NAN,
		.deviation = NAN,
		.interval = { NAN, NAN },
	};
	return metric;
}

const struct metric *result_metric(const struct result *result, const struct metric_type *type)
{
	list_for_each(metric, &result->metrics)
		if (metric->type == type)
			return metric;
	return NULL;
}

static const struct key_value *find_key(const struct key_values *keys, const char *name)
{
	list_for_each(key, keys)
		if (streq(key->name, name))
			return key;
	return NULL;
}

const struct key_value *result_key(const struct result *result, const char *name)
{
	return find_key(&result->keys, name);
}

static bool has_same_value(const struct key_value *a, const struct key_value *b)
{
	if (a->word && b->word)
		return streq(a->word, b->word);
	return a->number == b->number;
}

static bool is_default(const struct key_value *key)
{
	for (const struct key_info *info = key_table; info < key_table + NKEYS; info++)
		if (streq(info->name, key->name) &&
		    (info->words ? streq(info->words[info->standard], key->word ?: "") :
				   key->number == info->standard))
			return true;
	return false;
}

static bool agree_with(const struct key_values *keys, const struct key_values *others)
{
	list_for_each(key, keys) {
		const struct key_value *other = find_key(others, key->name);

		if (other ? !has_same_value(key, other) : !is_default(key))
			return false;
	}
	return true;
}

/* A key that only one of the lists has is compared with that key's default value. */
bool key_values_equal(const struct key_values *a, const struct key_values *b)
{
	return agree_with(a, b) && agree_with(b, a);
}

double result_batch(const struct result *result)
{
	const struct key_value *batch = result_key(result, "batch") ?: result_key(result, "burst");

	return batch && batch->number > 1 ? batch->number : 1;
}

double result_number(const struct result *result, const char *key)
{
	return fields_number(result->kind->fields, result->details, key);
}

const struct result *result_set_find(const struct result_set *set, const char *scenario)
{
	if (!set)
		return NULL;
	list_for_each(result, &set->results)
		if (streq(result->scenario, scenario))
			return result;
	return NULL;
}

const struct skipped *result_set_find_skipped(const struct result_set *set, const char *scenario)
{
	if (!set)
		return NULL;
	list_for_each(skipped, &set->skipped)
		if (streq(skipped->scenario, scenario))
			return skipped;
	return NULL;
}
