// SPDX-License-Identifier: GPL-2.0-only
/*
 * Makes profiles. Before a scenario is traced, it is installed by itself, verified and warmed up,
 * just as it is before its instructions are counted.
 */
#include <sys/param.h>

#include "base/progress.h"
#include "measure/environment.h"
#include "measure/packet.h"
#include "measure/trace/cachelines.h"
#include "measure/trace/calls.h"
#include "measure/trace/lines.h"
#include "measure/trace/profiler.h"
#include "measure/trace/symbols.h"
#include "table/random.h"

#define WARM_UP_OPERATIONS 16
#define MAX_TRIES 8
/*
 * The most routes that a traced dump may have. A trace covers only one call into the kernel, so the
 * whole dump must fit in the first buffer that the kernel fills.
 */
#define MOST_DUMPED 64

/*
 * Checks that a control-plane scenario can be traced. It needs enough routes: the warm-up uses one
 * batch, and each trace uses one batch plus one more request for its deferred work. No trace may
 * start a new pass over the routes, since the previous pass would have to be undone first.
 */
static int check_requests(const struct job *job, const struct profiler_options *options,
			  struct srv6_error *err)
{
	const struct scenario *scenario = &job->scenario;
	const size_t objects = scenario->plan.nexthops ?: scenario->table.count;
	const size_t traces = measure_kind_of(job->spec.catalogue)->traced_operations;
	const size_t before_last = traces * (scenario->plan.batch + 1) - 1;

	if (options->shared)
		return srv6_bad_input(err, "%s: --shared is for look-ups and packets",
				      job->spec.name);
	if (scenario->plan.operation == CONTROL_DUMP && objects > MOST_DUMPED)
		return srv6_bad_input(err,
				      "%s: a dump is traced whole, so it needs routes=%d or fewer",
				      job->spec.name, MOST_DUMPED);
	if (scenario->plan.operation != CONTROL_DUMP && objects <= before_last)
		return srv6_bad_input(err, "%s: a trace needs more than %zu routes", job->spec.name,
				      before_last);
	return 0;
}

int profiler_check(const struct job *job, const struct machine_options *machine,
		   const struct profiler_options *options, struct srv6_error *err)
{
	const struct spec *spec = &job->spec;

	if (machine->attach)
		return srv6_bad_input(err, "a trace needs a guest of its own, so not --attach");
	if (!machine->kind->debugger)
		return srv6_bad_input(err, "--on %s cannot be traced; use count, uml or emulated",
				      machine->kind->name);
	if (job->scenario.runner == RUNNER_NETLINK)
		return check_requests(job, options, err);
	if (!scenario_needs_module(&job->scenario))
		return srv6_bad_input(
			err,
			"%s cannot be traced, since only the module marks an operation for the tracer, and this scenario runs without the module",
			spec->name);
	if (!measure_kind_of(spec->catalogue)->sampler)
		return srv6_bad_input(err, "%s has no single operation to trace", spec->name);
	if (spec->values[KEY_BATCH] > 1 || spec->values[KEY_CACHE] == CACHE_COLD ||
	    spec->values[KEY_FREE_CPU] == FREE_CPU_OTHER)
		return srv6_bad_input(
			err,
			"%s: a trace is of one operation on one CPU, and knows no caches, so it takes no batch=, cache= or free_cpu=",
			spec->name);
	return 0;
}

static int warm_up(struct tracer *tracer, struct srv6_error *err)
{
	uint32_t samples[WARM_UP_OPERATIONS];
	/*
	 * Control-plane requests use up the table's routes, so they get only one warm-up sample.
	 * The untimed pass has already sent every request once.
	 */
	struct round round = { samples, tracer->sampler->is_sequential ? 1 : ARRAY_SIZE(samples) };

	if (tracer->sampler->verify(tracer->instance, err))
		return -1;
	round.deferred = instance_deferred_length(tracer->instance, round.count);
	if (tracer->sampler->take_round(tracer->instance, &round, err))
		return -1;
	tracer->counts_deferred = round.result.deferred_of;
	/*
	 * A netlink request may defer work even if the warm-up did not, for example when it makes a
	 * trie grow. So always look for deferred work there.
	 */
	tracer->defers = tracer->sampler->is_sequential ? tracer->counts_deferred :
							  round.result.deferred;
	if (machine_kind_is_exact(tracer->instance->machine->kind) &&
	    !tracer->sampler->is_sequential)
		tracer->counted = stats_median(samples, round.count) + round.result.deferred;
	return 0;
}

/*
 * Traces a typical execution of an operation. Now and then an operation takes longer because it
 * refills an allocator's cache. So this retries until a trace has the length that the clock has
 * counted, or the same length as an earlier trace.
 */
static int trace_usual(struct tracer *tracer, struct trace *trace, struct srv6_error *err)
{
	size_t lengths[1 + MAX_TRIES] = { tracer->counted };

	for (size_t tries = 1; tries <= MAX_TRIES; tries++) {
		if (trace_operation(tracer, tracer->sampler->is_sequential, trace, err))
			return -1;
		lengths[tries] = trace_length(trace);
		for (size_t i = 0; i < tries; i++)
			if (lengths[i] == lengths[tries])
				return 0;
	}
	return srv6_refused(err, 0, "%d traces of the same operation all differ in length",
			    MAX_TRIES);
}

/* Returns the number of different operations that the scenario has. */
static size_t count_different(const struct scenario *scenario)
{
	if (scenario_acknowledges(scenario))
		return MAX(scenario->flows, ACKNOWLEDGING_OPERATIONS);
	if (scenario->runner != RUNNER_NETLINK)
		return scenario->flows ?: scenario->draw.count;
	return scenario->plan.operation == CONTROL_DUMP ? 1 : UINT32_MAX;
}

bool profiler_sees_only_part(const struct job *job)
{
	const bool is_list = job->scenario.file || job->spec.values[KEY_PATTERN] == PATTERN_LIST;

	return is_list && count_different(&job->scenario) >
				  measure_kind_of(job->spec.catalogue)->traced_operations;
}

/*
 * Traces the operations for one profile. If the scenario's operations differ, the traced ones are
 * spread evenly over its addresses or flows.
 */
static int trace_sample(struct tracer *tracer, bool is_hasty, struct traces *traces,
			struct srv6_error *err)
{
	const struct job *job = tracer->instance->job;
	const size_t different = count_different(&job->scenario);
	const size_t count = MIN(different,
				 measure_kind_of(job->spec.catalogue)->traced_operations);
	uint64_t seed = 1;

	if (count == 1 && !is_hasty)
		return trace_usual(tracer, list_append(traces), err);
	for (size_t i = 0; i < count; i++) {
		const size_t start = i * different / count, end = (i + 1) * different / count;
		size_t position = start;

		/*
		 * Add a random offset. If a file's frames repeat in a pattern, evenly spaced
		 * positions could all pick the same kind of frame.
		 */
		if (job->scenario.file)
			position += random_below(&seed, end - start);
		/* Control-plane requests continue after the warm-up, which used position 0. */
		if (tracer->sampler->is_sequential)
			position = i + 1;
		if (trace_operation(tracer, position, list_append(traces), err))
			return -1;
	}
	return 0;
}

static void swap_cpus(struct machine *machine)
{
	machine->cpus = (struct cpu_pair){ machine->cpus.second, machine->cpus.timed };
}

/*
 * Traces one operation on the second CPU. Only its memory accesses are needed, so it does not
 * matter whether the trace has the typical length.
 */
static int trace_on_second_cpu(struct tracer *tracer, struct trace *trace, struct srv6_error *err)
{
	struct machine *machine = tracer->instance->machine;
	int ret;

	if (machine->cpus.second == NO_CPU)
		return srv6_refused(err, 0, "--shared needs two CPUs, and this kernel started one");
	swap_cpus(machine);
	ret = warm_up(tracer, err) ?: trace_operation(tracer, 0, trace, err);
	swap_cpus(machine);
	return ret;
}

static struct tracer *start_tracer(struct instance *instance, uint32_t max_steps,
				   struct srv6_error *err)
{
	struct tracer *tracer = pool_alloc(1, sizeof(*tracer));

	tracer->instance = instance;
	tracer->sampler = measure_kind_of(instance->job->spec.catalogue)->sampler;
	tracer->max_steps = max_steps;
	return symbols_find_landmarks(tracer, err) || warm_up(tracer, err) ? NULL : tracer;
}

int profiler_read_clock(struct instance *instance, struct numbers *lengths, struct srv6_error *err)
{
	const struct tracer *tracer = start_tracer(instance, 0, err);
	const struct job *job = instance->job;
	uint32_t samples[WARM_UP_OPERATIONS];
	struct round round = { samples, measure_kind_of(job->spec.catalogue)->traced_operations };
	double deferred;

	if (!tracer)
		return -1;
	round.count = MIN(round.count, ARRAY_SIZE(samples));
	round.start = tracer->sampler->is_sequential;
	round.deferred = tracer->defers ? round.count : 0;
	if (tracer->sampler->take_round(instance, &round, err))
		return -1;
	deferred = (double)round.result.deferred / spec_batch(&job->spec);
	if (count_different(&job->scenario) == 1 || tracer->sampler->is_sequential)
		*list_append(lengths) = stats_median(samples, round.count) + deferred;
	else
		for (uint32_t i = 0; i < round.count; i++)
			*list_append(lengths) = sample_value(samples[i]) + deferred;
	return 0;
}

static bool wants_shared(const struct job *job, const struct profiler_options *options)
{
	return options->shared || (options->shared_if_crowded && job->spec.values[KEY_CPUS] > 1 &&
				   scenario_needs_module(&job->scenario));
}

/*
 * Adds the memory accesses of the deferred work to the trace's own, since both kinds can cause
 * contention for a cache line. Returns the trace.
 */
static const struct trace *with_deferred_accesses(struct trace *trace)
{
	list_for_each(window, &trace->deferred)
		list_for_each(access, &window->accesses)
			*list_append(&trace->accesses) = *access;
	return trace;
}

int profiler_profile(struct instance *instance, const struct machine_options *machine,
		     const struct profiler_options *options, struct profile *profile,
		     struct srv6_error *err)
{
	struct tracer *tracer = start_tracer(instance, options->max_steps, err);
	const bool shared = wants_shared(instance->job, options);
	struct traces traces = {};
	struct trace elsewhere;

	profile->scenario = storable_text(job_title(instance->job));
	profile->burst = instance->job->spec.values[KEY_BURST] > 1 ?
				 (double)instance->job->spec.values[KEY_BURST] :
				 NAN;
	profile->deferred_instructions = NAN;
	if (!tracer || trace_sample(tracer, options->is_hasty, &traces, err))
		return -1;
	if (shared && trace_on_second_cpu(tracer, &elsewhere, err))
		return -1;
	if (symbols_name_sites(tracer, err))
		return -1;
	if (options->lines != LINES_NONE && lines_locate_sites(tracer, machine, profile, err))
		return -1;

	if (tracer->counts_deferred)
		calls_summarise_deferred(&traces, profile);
	calls_summarise(&traces, profile);
	cachelines_count(&traces, profile);
	if (!shared)
		return 0;
	return cachelines_find_shared(tracer, with_deferred_accesses(&traces.items[0]),
				      with_deferred_accesses(&elsewhere), profile, err);
}

static int profile_jobs(const struct suite *suite, const struct job_list *jobs,
			struct machine *running, const struct machine_options *machine,
			const struct profiler_options *options, struct profiles *profiles,
			struct srv6_error *err)
{
	struct environment *environment = pool_alloc(1, sizeof(*environment));

	*environment = environment_of_machine(running, machine);
	environment->command = suite->options.command;
	environment->setup = storable_text(suite->options.setup);
	environment->seed = suite->options.seed;
	list_for_each(place, jobs) {
		struct instance instance = { running, &suite->jobs[*place], .is_alone = true };
		struct profile *profile = list_append(profiles);

		profile->environment = environment;
		progress("tracing %s", job_title(instance.job));
		if (instance_install(&instance, suite->options.setup, err) ||
		    profiler_profile(&instance, machine, options, profile, err) ||
		    instance_remove(&instance, err))
			return job_context(instance.job, err);
	}
	progress_clear();
	return 0;
}

int profiler_run(const struct suite *suite, const struct job_list *jobs,
		 struct machine_options *machine, const struct profiler_options *options,
		 struct profiles *profiles, struct srv6_error *err)
{
	struct profiler_options possible = *options;
	struct machine *running;

	machine->cpus_needed = 1;
	list_for_each(place, jobs)
		if (wants_shared(&suite->jobs[*place], options))
			machine->cpus_needed = 2;
	if (!machine->kernel)
		machine_options_allow_cpus(machine, MAX(machine->cpus_needed, suite_cpus(suite)));
	if (machine_prepare(machine, err))
		return -1;
	if (options->lines != LINES_NONE && lines_check(machine->kernel, err)) {
		if (options->lines == LINES_NEEDED)
			return -1;
		possible.lines = LINES_NONE;
	}
	running = machine_start(machine, err);
	if (!running)
		return -1;
	/*
	 * Trace on CPU 0, which does the kernel's timekeeping. Under UML the other CPU keeps
	 * running while one CPU is single-stepped. If that other CPU were CPU 0, it would keep
	 * advancing the time, and the traced code would have to read the clock again after each
	 * tick.
	 */
	if (running->cpus.second == 0)
		swap_cpus(running);
	return machine_stop(running,
			    profile_jobs(suite, jobs, running, machine, &possible, profiles, err),
			    err);
}
