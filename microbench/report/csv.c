// SPDX-License-Identifier: GPL-2.0-only
/* Prints results as CSV, following RFC 4180. The cell of an absent figure is left empty. */
#include "report/csv.h"
#include "report/profile.h"

/*
 * The columns that come from a result's details, named by their JSON keys. A cell is empty if the
 * result's kind has no such key.
 */
static const char *const sample_details[] = { "routes", "addresses",   "hits",
					      "misses", "table_bytes", "load_seconds" };

static void put_first_text(const char *text)
{
	putchar('"');
	/* Add an apostrophe, or a spreadsheet would take this text for a formula. */
	if (*text && strchr("=+-@\t\r", *text))
		putchar('\'');
	for (; *text; text++) {
		if (*text == '"')
			putchar('"');
		putchar(*text);
	}
	putchar('"');
}

static void put_text(const char *text)
{
	putchar(',');
	put_first_text(text);
}

static void put_number(double number)
{
	putchar(',');
	if (is_known(number))
		printf("%.12g", number);
}

static void put_samples_heading(void)
{
	fputs("label,kernel,scenario,part,unit,batch,samples,min,p50,p90,p95,p99,p999,max,mean,mad,p50_ns,reallocs_per_packet,lookups_per_packet",
	      stdout);
	for (size_t i = 0; i < ARRAY_SIZE(sample_details); i++)
		printf(",%s", sample_details[i]);
	puts(",deferred,scaling");
}

static void put_samples_row(const struct result *result, const struct metric *metric)
{
	const struct stats_summary *summary = &metric->stats.summary;
	const struct key_value *batch = result_key(result, "batch");
	/*
	 * Counters and details describe the whole scenario, so they are empty in the row of a part,
	 * such as the hits of a look-up.
	 */
	const bool is_whole = metric == result_whole(result);

	put_text(result->scenario);
	printf(",%s", metric->type->key ?: "all");
	put_text(result->unit->name);
	put_number(batch ? batch->number : NAN);
	printf(",%u,%u,%u,%u,%u,%u,%u,%u,%u,%u", summary->count, summary->min, summary->p50,
	       summary->p90, summary->p95, summary->p99, summary->p999, summary->max,
	       summary->average, summary->mad);
	put_number(metric->p50_ns);
	put_number(is_whole ? result->counters.reallocs : NAN);
	put_number(is_whole ? result->counters.lookups : NAN);
	for (size_t i = 0; i < ARRAY_SIZE(sample_details); i++)
		put_number(is_whole ? result_number(result, sample_details[i]) : NAN);
	put_number(is_whole ? result->deferred.value : NAN);
	put_number(is_whole && result->scaling ? result->scaling->factor : NAN);
	putchar('\n');
}

static void put_samples(const char *label, const struct result_set *set)
{
	list_for_each(result, &set->results) {
		list_for_each(metric, &result->metrics) {
			put_first_text(label);
			put_text(set->environment.kernel);
			put_samples_row(result, metric);
		}
	}
}

static void put_rates(const struct result_set *set)
{
	puts("scenario,rate,unit,mean,deviation,low,high,generator_bound,cycles_per_packet,headroom,reallocs_per_packet");
	list_for_each(result, &set->results) {
		list_for_each(rate, &result->metrics) {
			put_first_text(result->scenario);
			printf(",%s", rate->type->key);
			put_text(result->unit->name);
			put_number(rate->value);
			put_number(rate->deviation);
			put_number(rate->interval.low);
			put_number(rate->interval.high);
			put_number(rate->generator_bound);
			put_number(result_number(result, "cycles_per_packet"));
			put_number(result_number(result, "headroom"));
			put_number(result->counters.reallocs);
			putchar('\n');
		}
	}
}

static void put_comparison(const struct comparison *comparison)
{
	puts("scenario,unit,before,after,change,low,high,method,verdict,before_estimate,after_estimate");
	list_for_each(change, &comparison->changes) {
		put_first_text(change->name);
		put_text(result_set_first(comparison->before)->unit->name);
		put_number(change->before.value);
		put_number(change->after.value);
		put_number(change->percent);
		put_number(change->interval.low);
		put_number(change->interval.high);
		put_text(method_names[change->method]);
		put_text(verdict_names[change->verdict]);
		put_number(change->before.estimate);
		put_number(change->after.estimate);
		putchar('\n');
	}
}

static void put_sweep(const struct sweep *sweep)
{
	put_samples_heading();
	list_for_each(point, &sweep->points)
		if (point->set)
			put_samples(point->label, point->set);
}

static void put_profiles(const struct profiles *profiles)
{
	puts("label,function,self,total,calls");
	for (size_t i = 0; i < profiles->count; i++) {
		const struct profile whole = profile_whole(&profiles->items[i]);

		list_for_each(cost, &whole.functions) {
			put_first_text(profile_label(profiles, i));
			put_text(cost->function);
			put_number(cost->self);
			put_number(cost->total);
			put_number(cost->calls);
			putchar('\n');
		}
	}
}

void print_csv(const struct document *document)
{
	if (document->profiles) {
		put_profiles(document->profiles);
	} else if (document->comparison) {
		put_comparison(document->comparison);
	} else if (document->sweep) {
		put_sweep(document->sweep);
	} else if (result_set_first(document->set)->kind->form == METRIC_RATE) {
		put_rates(document->set);
	} else {
		put_samples_heading();
		put_samples("", document->set);
	}
}
