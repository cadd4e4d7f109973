// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>

#include "agent/record.h"
#include "analysis/stacks.h"
#include "base/progress.h"
#include "cmd/command.h"
#include "result/fields.h"
#include "result/result.h"

#define DEFAULT_SECONDS 10
#define FUNCTIONS_SHOWN 25

struct function {
	const char *name;
	double before, after;
};

static int by_change(const void *a, const void *b)
{
	const struct function *f = a, *g = b;
	const double x = fabs(f->after - f->before), y = fabs(g->after - g->before);

	return x == y ? strcmp(f->name, g->name) : x < y ? 1 : -1;
}

static json_t *function_to_json(const struct function *function, bool compared)
{
	if (compared)
		return json_pack("{ss sf sf}", "function", function->name, "before",
				 function->before, "after", function->after);
	return json_pack("{ss sf}", "function", function->name, "share", function->after);
}

static void print_functions(const struct function *functions, size_t count, bool compared)
{
	puts(compared ? " before   after  change  function" :
			"  share  function, with all that it calls");
	for (const struct function *f = functions; f < functions + MIN(count, FUNCTIONS_SHOWN);
	     f++) {
		if (compared)
			printf("%6.1f%% %6.1f%% %+7.1f  %s\n", f->before, f->after,
			       f->after - f->before, f->name);
		else
			printf("%6.1f%%  %s\n", f->after, f->name);
	}
}

/* The largest shares or, if there is an earlier recording, the largest changes. */
static int report(const json_t *earlier, const json_t *stacks, bool json, struct srv6_error *err)
{
	json_t *before = earlier ? stacks_shares(earlier) : NULL, *after = stacks_shares(stacks),
	       *all = json_copy(after), *list = json_array(), *value;
	json_t *document = json_pack("{sI so}", "samples", stacks_total(stacks), "functions", list);
	struct function *functions;
	const char *name;
	size_t count = 0;
	int ret;

	json_object_update(all, before);
	functions = calloc(json_object_size(all), sizeof(*functions));
	ret = functions ? 0 : srv6_no_memory(err);
	if (functions) {
		json_object_foreach(all, name, value)
			functions[count++] = (struct function){ name, field_number(before, name),
								field_number(after, name) };
		qsort(functions, count, sizeof(*functions), by_change);
		for (size_t i = 0; i < count; i++)
			json_array_append_new(list, function_to_json(&functions[i], earlier));
		if (json)
			ret = result_save(document, NULL, err);
		else
			print_functions(functions, count, earlier);
	}
	free(functions);
	json_decref(document);
	json_decref(all);
	json_decref(after);
	json_decref(before);
	return ret;
}

static int compare_recordings(const struct options *options, struct srv6_error *err)
{
	json_t *before, *after;
	int ret;

	if (options_expect(options, 2, "", err) ||
	    options_allow_only(options, "json", "when two recordings are compared", err))
		return -1;
	before = stacks_load(options->operands[0], err);
	after = before ? stacks_load(options->operands[1], err) : NULL;
	ret = after ? report(before, after, options->json, err) : -1;
	json_decref(before);
	json_decref(after);
	return ret;
}

static char *record(struct generator *generator, struct offer *offer, struct srv6_error *err)
{
	struct machine *machine = generator->machine;
	struct message reply;

	progress("starting perf");
	if (machine ? machine_call(machine,
				   json_pack("{ss si}", "op", "record", "cpu", generator->cpu),
				   NULL, 0, NULL, err) :
		      record_start(generator->cpu, err))
		return NULL;
	progress("recording for %g s", offer->seconds);
	if (generator->ops->offer(generator, 0, offer, err) ||
	    (interrupted && srv6_refused(err, 0, "interrupted"))) {
		record_abandon();
		return NULL;
	}
	progress("reading the recording");
	if (!machine)
		return record_stop(err);
	if (machine_call(machine, json_pack("{ss}", "op", "stacks"), NULL, 0, &reply, err))
		return NULL;
	json_decref(reply.body);
	return reply.data;
}

static int write_files(const json_t *stacks, const char *base, const char *title,
		       struct srv6_error *err)
{
	char folded[PATH_MAX], svg[PATH_MAX];

	if (!stacks_total(stacks))
		return srv6_refused(err, 0, "perf took no sample");
	if (stacks_save(stacks, srv6_path(folded, "%s.folded", base), err) ||
	    flame_draw(stacks, title, srv6_path(svg, "%s.svg", base), err))
		return -1;
	note("%s; wrote %s and %s", title, folded, svg);
	return 0;
}

static int record_scenario(struct options *options, const struct plan *plan, struct srv6_error *err)
{
	const char *name = plan->jobs->spec.name, *base = options->output ?: name;
	struct generator *generator;
	char title[PATH_MAX], *script;
	struct offer offer;
	json_t *stacks;
	int ret;

	if (plan->count > 1 && plan->jobs[1].wanted)
		return srv6_bad_input(
			err, "flame records one scenario, or compares two files of folded stacks");
	if (file_check_writable(srv6_path(title, "%s.svg", base), err))
		return -1;
	generator = generator_open(&options->generator, &options->machine, plan, err);
	if (!generator)
		return -1;

	offer = (struct offer){ options->rate ?: generator->feeds->line_rate,
				options->rates.seconds > 0 ? options->rates.seconds :
							     DEFAULT_SECONDS };
	script = record(generator, &offer, err);
	srv6_path(title, "%s on %s: %.1f kpps forwarded%s", name,
		  field_text(generator->environment, "kernel"),
		  (double)offer.received / offer.seconds / 1000,
		  generator->emulated ? ", in an emulator" : "");
	ret = generator_close(generator, script ? 0 : -1, err);
	stacks = stacks_fold(script);
	ret = ret ?: write_files(stacks, base, title, err);
	ret = ret ?: report(NULL, stacks, options->json, err);
	json_decref(stacks);
	free(script);
	return ret;
}

static int flame(struct options *options, struct srv6_error *err)
{
	struct plan *plan;
	int ret;

	if (options->operands[0] && options->operands[1] && file_is_regular(options->operands[0]))
		return compare_recordings(options, err);
	plan = plan_make(options->operands, &options->plan, err);
	ret = plan ? record_scenario(options, plan, err) : -1;
	plan_free(plan);
	return ret;
}

const struct command flame_command = {
	.name = "flame",
	.summary = "profile the forwarding CPU under load, and draw a flame graph",
	.usage = "SCENARIO|BEFORE.folded AFTER.folded [OPTION...]",
	.about = "Records the forwarding CPU with perf, writes NAME.folded and NAME.svg, and\n"
		 "prints the largest inclusive shares. Given two recordings, it prints what grew\n"
		 "and shrank.",
	.example = "srv6bench flame l2encap -o before",
	.groups = TAKES_JSON | TAKES_MACHINE | TAKES_SETUP | TAKES_TRAFFIC | TAKES_FLAME,
	.run = flame,
};
