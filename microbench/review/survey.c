// SPDX-License-Identifier: GPL-2.0-only
/* Each guest has a thread, which takes the next item until none is left. */
#include <errno.h>
#include <fnmatch.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/param.h>

#include "base/progress.h"
#include "base/statistics.h"
#include "lab/console.h"
#include "measure/environment.h"
#include "review/survey.h"

#define MOST_GUESTS 4
/* A guest is worth its boot only for so many items. */
#define ITEMS_A_GUEST 2
/* No scenario of a review takes this long on a real CPU, unless its kernel hangs. */
#define HANG_SECONDS 30

struct worker {
	struct survey *survey;
	atomic_size_t *next;
	struct machine_options options;
	struct machine *machine;
	struct environment *environment;
	pthread_t thread;
	bool is_first;
	const char *death;
};

/*
 * A request allocates memory for good, and may be preempted. What those calls cost depends on all that
 * the kernel has done since its boot, so each counts as one instruction.
 */
static bool depends_on_history(const char *function)
{
	return fnmatch("@(*alloc*_noprof|*kmem_cache_*|*kfree*|kvfree*|pcpu_*|free_percpu|*_pages*|*schedule*|*_signals*)",
		       function, FNM_EXTMATCH) == 0;
}

void survey_item_take(struct survey_item *item, const struct profile *profile)
{
	const bool is_request = item->job->scenario.runner == RUNNER_NETLINK;
	uint32_t skipped_below = UINT32_MAX;

	item->instructions = profile->counts.instructions;
	list_for_each(call, &profile->calls) {
		if (call->depth > skipped_below)
			continue;
		if (call->depth == 0)
			*list_append(&item->lengths) = 0;
		skipped_below = is_request && depends_on_history(call->function) ? call->depth :
										   UINT32_MAX;
		item->lengths.items[item->lengths.count - 1] += skipped_below == UINT32_MAX ?
									call->self :
									1;
	}
}

static int trace_item(const struct worker *worker, struct instance *instance,
		      struct survey_item *item, struct srv6_error *err)
{
	const bool is_detailed = worker->survey->is_detailed;
	const struct profiler_options options = { is_detailed ? LINES_NEEDED : LINES_NONE,
						  .max_steps = DEFAULT_MAX_STEPS,
						  .is_hasty = !is_detailed };
	struct profile *profile = pool_alloc(1, sizeof(*profile));

	/* Stepping through an emulator is slow, and its clock counts instructions anyway. */
	if (!is_detailed && machine_kind_is_exact(worker->options.kind)) {
		if (profiler_read_clock(instance, &item->lengths, err))
			return -1;
		item->instructions = mean(item->lengths.items, item->lengths.count);
		return 0;
	}
	profile->environment = worker->environment;
	if (profiler_profile(instance, &worker->options, &options, profile, err))
		return -1;
	survey_item_take(item, profile);
	item->profile = is_detailed ? profile : NULL;
	return 0;
}

static void take_item(struct worker *worker, struct survey_item *item)
{
	struct instance instance = { worker->machine, item->job };
	struct srv6_error why, ignored;

	if (instance_install(&instance, NULL, &why) == 0) {
		if (trace_item(worker, &instance, item, &why) == 0 &&
		    instance_remove(&instance, &why) == 0)
			return;
	} else if (why.errnum == EOPNOTSUPP) {
		item->lack = storable_text(why.text);
		return;
	}
	if (worker->machine->lost || machine_reset(worker->machine, &ignored))
		worker->death = storable_text(why.text);
	*item = (struct survey_item){
		item->job, .death = worker->death,
		.failure = storable_text(worker->machine->lost ? console_headline_of(why.text) :
								 pool_printf("%.800s", why.text))
	};
}

static void *work(void *arg)
{
	struct worker *worker = arg;
	struct survey *survey = worker->survey;
	size_t place;

	while (!worker->death &&
	       (place = atomic_fetch_add(worker->next, 1)) < survey->items.count) {
		if (worker->is_first) {
			progress_count(place, survey->items.count);
			progress("%s %s", survey->is_detailed ? "tracing" : "counting",
				 survey->items.items[place].job->spec.name);
		}
		take_item(worker, &survey->items.items[place]);
	}
	return NULL;
}

/* Gives each worker a CPU of its own, since a step is quickest when tracer and guest share one. */
static size_t start_workers(struct worker *workers, struct worker *model)
{
	const size_t wanted = MIN(howmany(model->survey->items.count, ITEMS_A_GUEST), MOST_GUESTS);
	struct srv6_error why;
	cpu_set_t allowed;
	size_t count = 0;

	CPU_ZERO(&allowed);
	sched_getaffinity(0, sizeof(allowed), &allowed);
	for (int cpu = 0; cpu < CPU_SETSIZE && count < wanted; cpu++) {
		struct worker *worker = &workers[count];

		if (!CPU_ISSET(cpu, &allowed))
			continue;
		*worker = *model;
		worker->is_first = count == 0;
		worker->options.cpu = cpu;
		worker->machine = machine_start(&worker->options, &why);
		if (!worker->machine) {
			model->death = storable_text(why.text);
			break;
		}
		worker->environment = pool_alloc(1, sizeof(*worker->environment));
		*worker->environment = environment_of_machine(worker->machine, &worker->options);
		count++;
	}
	return count;
}

static void *work_pinned(void *arg)
{
	const struct worker *worker = arg;

	cpu_pin(0, worker->options.cpu);
	return work(arg);
}

void survey_run(struct survey *survey, const struct machine_options *machine)
{
	struct worker workers[MOST_GUESTS];
	atomic_size_t next = 0;
	struct worker model = { survey, &next, *machine };
	struct srv6_error ignored;
	size_t count;

	/* Only the kernel as it was built has its symbols, and not its other layouts. */
	model.options.request.boots = 1;
	model.options.cpus_needed = 1;
	if (!model.options.timeout && machine->kind->real_time)
		model.options.timeout = HANG_SECONDS;
	count = start_workers(workers, &model);
	for (size_t i = 0; i < count; i++)
		if (pthread_create(&workers[i].thread, NULL, work_pinned, &workers[i]))
			not_null_or_exit(NULL);
	for (size_t i = 0; i < count; i++) {
		pthread_join(workers[i].thread, NULL);
		machine_stop(workers[i].machine, -1, &ignored);
	}
	for (size_t i = next; i < survey->items.count; i++)
		survey->items.items[i] = (struct survey_item){ survey->items.items[i].job,
							       .failure = "the kernel has died",
							       .death = count ? NULL :
										model.death };
	progress_count(0, 0);
	progress_clear();
}
