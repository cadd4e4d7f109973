// SPDX-License-Identifier: GPL-2.0-only
/* Chooses which charts to draw for a document, and collects the data for each chart. */
#include "base/io.h"
#include "report/charts.h"
#include "report/profile.h"
#include "report/svg.h"
#include "scenario/keys.h"

/* A key needs this many values to be drawn as a curve. Fewer values are clearer as histograms. */
#define LEAST_VALUES_FOR_A_CURVE 3

/*
 * Returns the name for a chart. A remark is added if the input was generated, or if each sample is
 * the mean of a batch.
 */
static const char *qualified(const struct result *result, const char *name)
{
	const char *remark = result->kind->remark ? result->kind->remark(result) : "";

	return pool_printf("%s%s%s", name, remark,
			   result_batch(result) > 1 ? ", percentiles of means" : "");
}

static struct line *line_named(struct lines *lines, const char *label)
{
	struct line *line;

	for (size_t i = 0; i < lines->count; i++)
		if (streq(lines->items[i].label, label))
			return &lines->items[i];
	line = list_append(lines);
	line->label = label;
	return line;
}

static void add_point(struct lines *lines, const char *label, struct line_point point)
{
	struct line *line = line_named(lines, label);

	*list_append(&line->points) = point;
}

static struct line_point point_of(const struct result *result, double x)
{
	const struct stats_summary *summary = &result_whole(result)->stats.summary;

	return (struct line_point){ x, summary->p50, summary->p90 };
}

/*
 * Times from separate boots drift. So this replaces a point's median with the reference's median,
 * scaled by the change that was measured between the two in alternating rounds. Returns false if
 * the point has no such change, and must be left out of the chart.
 */
static bool remove_drift(const struct sweep *sweep, const struct sweep_point *point,
			 const char *scenario, struct line_point *figure)
{
	const struct result *reference = result_set_find(sweep_reference(sweep)->set, scenario);
	const struct change *change = sweep_change(sweep, point, scenario);
	double median;

	if (point == sweep_reference(sweep))
		return true;
	if (!reference || !change || figure->p50 == 0)
		return false;
	median = result_whole(reference)->value * (1 + change->percent / 100);
	figure->p90 *= median / figure->p50;
	figure->p50 = median;
	return true;
}

static void draw_sweep(struct canvas *canvas, const struct sweep *sweep)
{
	const bool drifts = !canvas->unit->is_exact;
	struct texts labels = {};
	struct lines lines = {};
	struct axis x = { "kernel and boot parameters", -0.7, (double)sweep->points.count - 0.3 };

	list_for_each(point, &sweep->points) {
		const double place = (double)labels.count;

		*list_append(&labels) = point->label;
		if (!point->set)
			continue;
		list_for_each(result, &point->set->results) {
			struct line_point figure = point_of(result, place);

			if (!drifts || remove_drift(sweep, point, result->scenario, &figure))
				add_point(&lines, qualified(result, result->scenario), figure);
		}
	}
	if (drifts)
		canvas->subtitle = pool_join(canvas->subtitle, "; ",
					     "scaled to the first by paired rounds");
	x.names = labels.items;
	chart_lines(canvas, &lines, x);
}

/*
 * Returns the scenario's name without one key. For example, "encap:headroom=64,segs=2" without
 * headroom is "encap:segs=2". Returns NULL unless the name sets that key to a number.
 */
static const char *name_without(const struct result *result, const struct key_info *key)
{
	const struct key_value *value = result_key(result, key->name);
	const char *prefix = pool_printf("%s=", key->name);
	char *pairs = pool_printf("%s", result->scenario);
	const char *entry = strsep(&pairs, ":");
	char others[1024] = "";
	bool is_named = false;

	if (!value || value->word)
		return NULL;
	while (pairs) {
		const char *pair = strsep(&pairs, ",");

		if (starts_with(pair, prefix))
			is_named = true;
		else
			srv6_append(others, sizeof(others), "%s%s", *others ? "," : "", pair);
	}
	return is_named ? pool_join(entry, ":", others) : NULL;
}

static bool contains(const struct numbers *numbers, double wanted)
{
	list_for_each(number, numbers)
		if (*number == wanted)
			return true;
	return false;
}

static size_t count_values(const struct result_set *set, const struct key_info *key)
{
	struct numbers seen = {};

	list_for_each(result, &set->results) {
		double value;

		if (!name_without(result, key))
			continue;
		value = result_key(result, key->name)->number;
		if (!contains(&seen, value))
			*list_append(&seen) = value;
	}
	return seen.count;
}

/*
 * Returns the key that has the most distinct values, or NULL if no key has enough values for a
 * curve.
 */
static const struct key_info *find_curve_key(const struct result_set *set)
{
	size_t most = LEAST_VALUES_FOR_A_CURVE - 1;
	const struct key_info *best = NULL;

	for (const struct key_info *key = key_table; key < key_table + NKEYS; key++) {
		const size_t values = count_values(set, key);

		if (values > most) {
			most = values;
			best = key;
		}
	}
	return best;
}

static void draw_curves(struct canvas *canvas, const struct layers *layers,
			const struct key_info *key)
{
	const struct axis x = { pool_printf("%s (%s)", key->name, key->summary) };
	struct lines lines = {};

	list_for_each(layer, layers) {
		list_for_each(result, &layer->set->results) {
			const char *name = name_without(result, key);

			if (name)
				add_point(&lines,
					  pool_join(layer->label, ": ", qualified(result, name)),
					  point_of(result, result_key(result, key->name)->number));
		}
	}
	chart_lines(canvas, &lines, x);
}

static void draw_histograms(struct canvas *canvas, const struct layers *layers,
			    const struct result *first)
{
	struct histograms histograms = {};

	list_for_each(layer, layers) {
		const struct result *result = result_set_find(layer->set, first->scenario);

		if (!result)
			continue;
		for (size_t i = result_first_part(result); i < result->metrics.count; i++) {
			const struct metric *metric = &result->metrics.items[i];
			const char *label = pool_join(layer->label, ", ", metric->type->name ?: "");

			*list_append(&histograms) = (struct histogram){ label, &metric->stats };
		}
	}
	chart_histograms(canvas, &histograms, qualified(first, first->scenario));
}

/*
 * Draws the charts of one or more result sets. The first set decides which scenarios are drawn, and
 * in which kind of chart.
 */
static void draw_layers(struct canvas *canvas, const struct layers *layers)
{
	const struct result_set *first = layers->items[0].set;
	const struct key_info *key;

	if (result_set_first(first)->kind->form == METRIC_RATE) {
		chart_rates(canvas, layers);
		return;
	}
	key = find_curve_key(first);
	list_for_each(result, &first->results)
		if (!key || !name_without(result, key))
			draw_histograms(canvas, layers, result);
	if (key)
		draw_curves(canvas, layers, key);
}

/*
 * Returns the result sets of a document. For a sweep, those are the points that were measured
 * successfully.
 */
static struct layers layers_of(const struct document *document)
{
	struct layers layers = {};

	if (document->set) {
		*list_append(&layers) = (struct layer){ "", document->set };
	} else if (document->comparison) {
		*list_append(&layers) = (struct layer){ "before", document->comparison->before };
		*list_append(&layers) = (struct layer){ "after", document->comparison->after };
	} else {
		list_for_each(point, &document->sweep->points)
			if (point->set)
				*list_append(&layers) = (struct layer){ point->label, point->set };
	}
	return layers;
}

static const char *subtitle_of(const struct layers *layers)
{
	const struct result_set *first = layers->items[0].set;
	const struct environment *environment = &first->environment;
	const char *subtitle = pool_printf("srv6bench --on %s", environment->machine);

	if (layers->count == 1)
		subtitle = pool_printf("%s, Linux %s", subtitle, environment->kernel);
	if (result_set_first(first)->unit->is_tsc && environment->cpu_model)
		subtitle = pool_printf("%s, %s", subtitle, environment->cpu_model);
	return subtitle;
}

const char *document_svg(const struct document *document, struct srv6_error *err)
{
	struct layers layers;
	struct canvas canvas;

	if (document->profiles)
		return profiles_svg(document->profiles, err);
	layers = layers_of(document);
	if (!layers.count) {
		srv6_bad_input(err, "nothing was measured, so there is nothing to draw");
		return NULL;
	}
	canvas.subtitle = subtitle_of(&layers);
	canvas.unit = result_set_first(layers.items[0].set)->unit;
	if (picture_begin(&canvas.picture, err))
		return NULL;
	if (document->sweep)
		draw_sweep(&canvas, document->sweep);
	else
		draw_layers(&canvas, &layers);
	return picture_finish(&canvas.picture, err);
}

int draw_document(const struct document *document, const char *path, struct srv6_error *err)
{
	const char *svg = document_svg(document, err);

	return svg ? file_replace(path, svg, err) : -1;
}
