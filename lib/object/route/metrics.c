// SPDX-License-Identifier: GPL-2.0-only
/*
 * Parses and prints a route's metrics, such as mtu and rtt, as words and as JSON. As in ip, a time
 * with a unit is converted to the kernel's unit, and a time without one is passed on unchanged. In
 * JSON, a time is a number of milliseconds.
 */
#include "metrics.h"

#include <ctype.h>

#define FEATURE_ECN 1U
#define FEATURE_TCP_USEC_TS (1U << 4)

const struct srv6_metric srv6_metrics[] = {
	{ "mtu", RTAX_MTU, 65535 - 15 },
	{ "advmss", RTAX_ADVMSS, 65535 - 40 },
	{ "hoplimit", RTAX_HOPLIMIT, 255 },
	{ "window", RTAX_WINDOW, UINT32_MAX, .shortest = 2 },
	{ "initcwnd", RTAX_INITCWND, UINT32_MAX, .shortest = 1 },
	{ "initrwnd", RTAX_INITRWND, UINT32_MAX, .shortest = 5 },
	{ "rtt", RTAX_RTT, UINT32_MAX, SRV6_METRIC_TIME, 8 },
	{ "rttvar", RTAX_RTTVAR, UINT32_MAX, SRV6_METRIC_TIME, 4, .shortest = 4 },
	{ "rto_min", RTAX_RTO_MIN, UINT32_MAX, SRV6_METRIC_TIME, 1 },
	{ "ssthresh", RTAX_SSTHRESH, UINT32_MAX, .shortest = 2 },
	{ "cwnd", RTAX_CWND, UINT32_MAX, .shortest = 2 },
	{ "reordering", RTAX_REORDERING, UINT32_MAX, .shortest = 3 },
	{ "features", RTAX_FEATURES, 0, SRV6_METRIC_FEATURES, .shortest = 2 },
	{ "quickack", RTAX_QUICKACK, 1, .shortest = 1 },
	{ "congctl", RTAX_CC_ALGO, 0, SRV6_METRIC_NAME, .shortest = 2 },
	{ "fastopen_no_cookie", RTAX_FASTOPEN_NO_COOKIE, 1, .shortest = 2 },
};
const size_t srv6_nmetrics = ARRAY_SIZE(srv6_metrics);

static const struct {
	const char *name;
	uint32_t bit;
} features[] = { { "ecn", FEATURE_ECN }, { "tcp_usec_ts", FEATURE_TCP_USEC_TS } };

const struct srv6_metric *metric_find(const char *word)
{
	for (const struct srv6_metric *row = srv6_metrics; row < srv6_metrics + srv6_nmetrics;
	     row++)
		if (streq(word, row->name) || (row->shortest && strlen(word) >= row->shortest &&
					       srv6_abbreviates(word, row->name)))
			return row;
	return NULL;
}

static int parse_time(const struct srv6_metric *metric, const char *word, uint32_t *value,
		      struct srv6_error *err)
{
	static const struct {
		const char *name;
		double milliseconds;
	} units[] = {
		{ "ms", 1 },   { "msec", 1 },	{ "msecs", 1 },
		{ "s", 1000 }, { "sec", 1000 }, { "secs", 1000 },
	};
	const char *unit = word + strspn(word, "0123456789.");
	double number;
	char *end;
	int row;

	if (!*unit || !isdigit((unsigned char)*word) || starts_with(word, "0x"))
		return srv6_parse_u32(word, metric->name, 0, metric->max, value, err);
	row = srv6_choose(unit, "unit of time", units, err);
	if (row < 0)
		return -1;
	number = strtod(word, &end) * units[row].milliseconds * metric->per_millisecond;
	if (end != unit || number > metric->max)
		return srv6_bad_input(err, "%s '%s' is not a valid time, or is too large",
				      metric->name, word);
	*value = (uint32_t)(number + 0.5);
	return 0;
}

/* Parses the value of `features`, which is `ecn`, `tcp_usec_ts`, or both in either order. */
static int parse_features(const char *word, struct srv6_words *words, uint32_t *value,
			  struct srv6_error *err)
{
	const int row = srv6_choose(word, "feature", features, err);

	if (row < 0)
		return -1;
	*value = features[row].bit;
	if (srv6_words_accept(words, features[!row].name))
		*value |= features[!row].bit;
	return 0;
}

static int parse_name(const char *word, struct srv6_route *route, struct srv6_error *err)
{
	if (!*word || strlen(word) >= sizeof(route->congestion))
		return srv6_bad_input(err,
				      "'%s' is not a valid name for a congestion control algorithm",
				      word);
	snprintf(route->congestion, sizeof(route->congestion), "%s", word);
	return 0;
}

int metric_parse(const struct srv6_metric *metric, struct srv6_words *words,
		 struct srv6_route *route, struct srv6_error *err)
{
	const bool says_lock = srv6_words_accept(words, "lock");
	const char *word = srv6_words_value(words, metric->name, err);
	uint32_t *value = &route->metrics[metric->id];

	if (!word)
		return -1;
	/* TCP uses rto_min only if it is locked, so it is always locked, as in ip. */
	if (says_lock || metric->id == RTAX_RTO_MIN)
		route->metrics[RTAX_LOCK] |= SRV6_BIT(metric->id);
	switch (metric->form) {
	case SRV6_METRIC_TIME:
		return parse_time(metric, word, value, err);
	case SRV6_METRIC_FEATURES:
		return parse_features(word, words, value, err);
	case SRV6_METRIC_NAME:
		return parse_name(word, route, err);
	case SRV6_METRIC_NUMBER:
		break;
	}
	return srv6_parse_u32(word, metric->name, 0, metric->max, value, err);
}

static bool is_locked(const struct srv6_route *route, const struct srv6_metric *metric)
{
	return route->metrics[RTAX_LOCK] & SRV6_BIT(metric->id);
}

static bool is_set(const struct srv6_route *route, const struct srv6_metric *metric)
{
	if (metric->form == SRV6_METRIC_NAME)
		return *route->congestion;
	return route->metrics[metric->id] ||
	       (is_locked(route, metric) && metric->form != SRV6_METRIC_FEATURES);
}

/* Returns the key that iproute2 uses for the metric in JSON. */
static const char *json_key(const struct srv6_metric *metric)
{
	return metric->form == SRV6_METRIC_NAME ? "congestion" : metric->name;
}

/*
 * Prints a time in milliseconds. If it is not a whole number of milliseconds, it is printed in the
 * kernel's unit with no suffix, and in JSON as a string, so that it parses back exactly.
 */
static void print_time(struct emitter *out, const struct srv6_metric *metric, const char *lock,
		       uint32_t value)
{
	const bool is_whole = value % metric->per_millisecond == 0;
	char text[SRV6_DECIMAL_TEXT];

	if (is_whole)
		value /= metric->per_millisecond;
	snprintf(text, sizeof(text), "%u%s", value, is_whole ? "ms" : "");
	if (out->json && is_whole)
		emit_number(out, metric->name, NULL, value);
	else
		emit_string(out, metric->name, lock, text);
}

static void print_metric(struct emitter *out, const struct srv6_route *route,
			 const struct srv6_metric *metric)
{
	const char *lock = is_locked(route, metric) ? "lock" : "";
	const uint32_t value = route->metrics[metric->id];

	emit_string(out, NULL, "", metric->name);
	switch (metric->form) {
	case SRV6_METRIC_NUMBER:
		emit_number(out, metric->name, lock, value);
		break;
	case SRV6_METRIC_TIME:
		print_time(out, metric, lock, value);
		break;
	case SRV6_METRIC_FEATURES:
		for (size_t i = 0; i < ARRAY_SIZE(features); i++)
			if (value & features[i].bit)
				emit_bool(out, features[i].name, true, features[i].name);
		break;
	case SRV6_METRIC_NAME:
		emit_word(out, json_key(metric), lock, route->congestion);
		break;
	}
}

/* Prints JSON's list "locked". In text, the word `lock` comes before each locked value instead. */
static void print_locked_as_json(struct emitter *out, const struct srv6_route *route)
{
	emit_open(out, "locked", '[');
	for (size_t i = 0; i < srv6_nmetrics; i++)
		if (is_locked(route, &srv6_metrics[i]) && is_set(route, &srv6_metrics[i]))
			emit_string(out, "", NULL, json_key(&srv6_metrics[i]));
	emit_close(out, ']');
}

void metrics_print(struct emitter *out, const struct srv6_route *route)
{
	if (!srv6_route_has_metrics(route))
		return;
	emit_open(out, "metrics", '[');
	emit_open(out, "", '{');
	for (size_t i = 0; i < srv6_nmetrics; i++)
		if (is_set(route, &srv6_metrics[i]))
			print_metric(out, route, &srv6_metrics[i]);
	if (route->metrics[RTAX_LOCK])
		print_locked_as_json(out, route);
	emit_close(out, '}');
	emit_close(out, ']');
}

bool srv6_route_has_metrics(const struct srv6_route *route)
{
	static const uint32_t none[ARRAY_SIZE(route->metrics)];

	return *route->congestion || memcmp(route->metrics, none, sizeof(none)) != 0;
}

bool srv6_route_has_unknown_features(const struct srv6_route *route)
{
	return route->metrics[RTAX_FEATURES] & ~(FEATURE_ECN | FEATURE_TCP_USEC_TS);
}
