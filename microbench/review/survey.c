// SPDX-License-Identifier: GPL-2.0-only
/* Each guest of a survey has a worker thread, which takes the next item until none is left. */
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
/* A survey starts at most one guest for this many items, since fewer would not be worth a boot. */
#define ITEMS_A_GUEST 2
/*
 * If a guest on a real CPU stays silent for this long, its kernel has hung. No scenario of a review
 * takes that long.
 */
#define HANG_SECONDS 30

struct worker {
	struct survey *survey;
	atomic_size_t *next;
	struct machine_options options;
	struct machine *machine;
	struct environment *environment;
	pthread_t thread;
	bool shows_progress;
	const char *death;
};

/*
 * Returns true for a function whose cost in a netlink request depends on all that the kernel has
 * done since its boot. A request allocates long-lived memory, looks up its socket in a seeded hash
 * table, and may be preempted. take_figures() counts each call of such a function as one
 * instruction.
 */
static bool depends_on_history(const char *function)
{
	return fnmatch("@(*alloc*_noprof|*kmem_cache_*|*kfree*|kvfree*|pcpu_*|free_percpu|*_pages*|*netlink_lookup|*schedule*|*_signals*)",
		       function, FNM_EXTMATCH) == 0;
}

static void take_figures(struct survey_item *item, const struct profile *own)
{
	const struct profile whole = profile_whole(own), *profile = &whole;
	const bool is_request = item->job->scenario.runner == RUNNER_NETLINK;
	const struct call *varying = NULL; /* the enclosing call whose cost varies, if any */

	item->instructions = profile->counts.instructions;
	list_for_each(call, &profile->calls) {
		if (varying && call->depth > varying->depth)
			continue;
		varying = NULL;
		if (is_request && depends_on_history(call->function))
			varying = call;
		if (call->depth == 0)
			*list_append(&item->lengths) = 0;
		item->lengths.items[item->lengths.count - 1] += varying ? 1 : call->self;
	}
}

static int trace_item(const struct worker *worker, struct instance *instance,
		      struct survey_item *item, struct srv6_error *err)
{
	const bool is_detailed = worker->survey->pass == PASS_DETAILED;
	const struct profiler_options options = { is_detailed ? LINES_NEEDED : LINES_NONE,
						  .max_steps = DEFAULT_MAX_STEPS,
						  .is_hasty = !is_detailed };
	struct profile *profile = pool_alloc(1, sizeof(*profile));

	/*
	 * Single-stepping an emulator is slow, and its clock counts instructions anyway, so read
	 * the clock.
	 */
	if (!is_detailed && machine_kind_is_exact(worker->options.kind)) {
		if (profiler_read_clock(instance, &item->lengths, err))
			return -1;
		item->instructions = mean(item->lengths.items, item->lengths.count);
		return 0;
	}
	profile->environment = worker->environment;
	if (profiler_profile(instance, &worker->options, &options, profile, err))
		return -1;
	take_figures(item, profile);
	item->profile = is_detailed ? profile : NULL;
	return 0;
}

static void take_item(struct worker *worker, struct survey_item *item)
{
	struct instance instance = { worker->machine, item->job, .is_alone = true };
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

static void take_items(struct worker *worker)
{
	struct survey *survey = worker->survey;
	size_t place;

	while (!worker->death &&
	       (place = atomic_fetch_add(worker->next, 1)) < survey->items.count) {
		if (worker->shows_progress) {
			progress_count(place, survey->items.count);
			progress("%s %s", survey->pass == PASS_DETAILED ? "tracing" : "counting",
				 survey->items.items[place].job->spec.name);
		}
		take_item(worker, &survey->items.items[place]);
	}
}

static void *work(void *arg)
{
	struct worker *worker = arg;
	struct srv6_error why;

	worker->machine = machine_start(&worker->options, &why);
	if (!worker->machine) {
		worker->death = storable_text(why.text);
		return NULL;
	}
	worker->environment = pool_alloc(1, sizeof(*worker->environment));
	*worker->environment = environment_of_machine(worker->machine, &worker->options);
	/* Single-stepping is fastest when the tracer and its guest run on the same CPU. */
	if (worker->options.kind->real_time)
		cpu_pin(0, worker->options.cpu);
	take_items(worker);
	machine_stop(worker->machine, -1, &why);
	return NULL;
}

/*
 * Chooses a host CPU for each guest, and returns their number. The surveys of the two sides run at
 * the same time, so they take CPUs from opposite ends of the list.
 */
static size_t choose_cpus(const struct survey *survey, int cpus[MOST_GUESTS])
{
	const size_t wanted = MIN(howmany(survey->items.count, ITEMS_A_GUEST), MOST_GUESTS);
	cpu_set_t allowed;
	size_t count = 0;

	CPU_ZERO(&allowed);
	sched_getaffinity(0, sizeof(allowed), &allowed);
	for (int i = 0; i < CPU_SETSIZE && count < wanted; i++) {
		const int cpu = survey->side ? CPU_SETSIZE - 1 - i : i;

		if (CPU_ISSET(cpu, &allowed))
			cpus[count++] = cpu;
	}
	return count;
}

void survey_run(struct survey *survey, const struct machine_options *machine)
{
	struct worker workers[MOST_GUESTS];
	int cpus[MOST_GUESTS];
	const size_t count = choose_cpus(survey, cpus);
	const char *death = NULL;
	atomic_size_t next = 0;

	/*
	 * Start the progress count here, since the worker that shows progress may not get the first
	 * item.
	 */
	progress_count(0, survey->items.count);
	for (size_t i = 0; i < count; i++) {
		struct machine_options *options = &workers[i].options;

		workers[i] = (struct worker){ survey, &next, *machine,
					      .shows_progress = survey->side && !i };
		options->cpus_needed = 1;
		options->cpu = cpus[i];
		if (!options->timeout && machine->kind->real_time)
			options->timeout = HANG_SECONDS;
		if (pthread_create(&workers[i].thread, NULL, work, &workers[i]))
			not_null_or_exit(NULL);
	}
	for (size_t i = 0; i < count; i++) {
		pthread_join(workers[i].thread, NULL);
		death = death ?: workers[i].death;
	}
	for (size_t i = next; i < survey->items.count; i++) {
		survey->items.items[i].failure = "the kernel has died";
		survey->items.items[i].death = death;
		survey->items.items[i].is_untried = true;
	}
	progress_clear();
}
