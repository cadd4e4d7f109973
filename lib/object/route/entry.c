// SPDX-License-Identifier: GPL-2.0-only
/* Converts the JSON form of a route into the words of a command; see <srv6/entry.h>. */
#include <srv6/entry.h>

#include "metrics.h"
#include "row.h"

/* Checks that the list "locked", if present, names only metrics that have a value in `metrics`. */
static int check_locked(const json_t *metrics, const json_t *locked, struct srv6_error *err)
{
	json_t *item;
	size_t i;

	if (locked && !json_is_array(locked))
		return srv6_field_mismatch("locked", "a list", locked, err);
	json_array_foreach(locked, i, item) {
		const char *name = json_string_value(item);

		if (!name)
			return srv6_field_mismatch("locked", "made of text", item, err);
		if (streq(name, "locked") || !json_object_get(metrics, name))
			return srv6_bad_input(err, "'locked' names '%s', which has no value", name);
	}
	return 0;
}

static bool is_locked(const json_t *locked, const char *name)
{
	json_t *item;
	size_t i;

	json_array_foreach(locked, i, item)
		if (streq(json_string_value(item), name))
			return true;
	return false;
}

static bool is_feature(const char *key)
{
	return streq(key, "ecn") || streq(key, "tcp_usec_ts");
}

/*
 * In JSON, iproute2 gives an enabled feature the value null and srv6ctl gives it true. Accept both.
 */
static int put_features(struct srv6_entry *entry, json_t *metrics, struct srv6_error *err)
{
	bool is_first = true;
	const char *key;
	json_t *value;

	json_object_foreach(metrics, key, value) {
		if (!is_feature(key))
			continue;
		if (!json_is_null(value) && !json_is_true(value))
			return srv6_field_mismatch(key, "true or left out", value, err);
		if (is_first)
			srv6_entry_put(entry, "features");
		srv6_entry_put(entry, key);
		is_first = false;
	}
	return 0;
}

static int put_metric(struct srv6_entry *entry, const char *key, json_t *value, bool locked,
		      struct srv6_error *err)
{
	const struct srv6_metric *metric = metric_find(key);
	char text[SRV6_DECIMAL_TEXT + 2];

	srv6_entry_put(entry, streq(key, "congestion") ? "congctl" : key);
	if (locked)
		srv6_entry_put(entry, "lock");
	if (!metric || metric->form != SRV6_METRIC_TIME || !json_is_integer(value))
		return srv6_field_word(entry, key, value, err);
	snprintf(text, sizeof(text), "%lldms", json_integer_value(value));
	srv6_entry_put(entry, text);
	return 0;
}

/* Converts metrics from JSON to text: {"mtu": 1300, "locked": ["mtu"]} becomes `mtu lock 1300`. */
static int put_metrics(struct srv6_entry *entry, json_t *metrics, struct srv6_error *err)
{
	const json_t *locked = json_object_get(metrics, "locked");
	const char *key;
	json_t *value;

	if (check_locked(metrics, locked, err))
		return -1;
	json_object_foreach(metrics, key, value) {
		if (streq(key, "locked") || is_feature(key))
			continue;
		if (put_metric(entry, key, value, is_locked(locked, key), err))
			return -1;
	}
	return put_features(entry, metrics, err);
}

static int read_metrics(struct srv6_entry *entry, const char *key, json_t *value,
			struct srv6_error *err)
{
	json_t *metrics;
	size_t i;

	if (srv6_field_check_objects(key, value, err))
		return -1;
	json_array_foreach(value, i, metrics)
		if (put_metrics(entry, metrics, err))
			return -1;
	return 0;
}

static int read_paths(struct srv6_entry *entry, const char *key, json_t *value,
		      struct srv6_error *err)
{
	static const struct srv6_field fields[] = { SRV6_PATH_FIELDS, {} };
	json_t *path;
	size_t i;

	if (srv6_field_check_objects(key, value, err))
		return -1;
	json_array_foreach(value, i, path) {
		srv6_entry_put(entry, "nexthop");
		if (srv6_entry_put_fields(entry, key, path, fields, err))
			return -1;
	}
	return 0;
}

const struct srv6_field srv6_route_fields[] = {
	{ "type", srv6_field_word, NULL, SRV6_FIELD_FIRST },
	{ "dst", srv6_field_word, NULL, SRV6_FIELD_FIRST, .required = true },
	{ "prefsrc", srv6_field_word, "src" },
	{ "metrics", read_metrics },
	SRV6_PATH_FIELDS,
	{ "nexthops", read_paths, NULL, SRV6_FIELD_LAST },
	{},
};
