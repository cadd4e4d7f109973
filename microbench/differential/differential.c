// SPDX-License-Identifier: GPL-2.0-only
/*
 * The main loop of the differential check. One bug usually shows on many routers and in many ways.
 * So differences are grouped by their topic (see struct difference), and only a few topics are
 * confirmed and shrunk. A router counts as failing only after some failure has been confirmed.
 */
#include <sys/wait.h>

#include "base/process.h"
#include "base/progress.h"
#include "differential/differential.h"
#include "differential/shrink.h"
#include "lab/console.h"

#define USUAL_ROUTERS 120
#define USUAL_SANITIZED_ROUTERS 48
/*
 * Under emulation, the usual numbers of routers are divided by this, since emulation is many times
 * slower than UML or KVM.
 */
#define EMULATED_SHARE 4
/*
 * The most topics that are reported for each type of difference. The limit is USUAL_FINDINGS for a
 * type that counts as a failure. It is MOST_FINDINGS for the other types, and for every type under
 * EFFORT_HUNT.
 */
#define USUAL_FINDINGS 2
#define MOST_FINDINGS 40
#define ACCEPTED_CHANGES_SHRUNK 4
/*
 * With EFFORT_USUAL, stop after the second kernel has died this many times. Each crash costs a
 * reboot, and a hang costs much more.
 */
#define USUAL_DEATHS 3
#define ROUTERS_A_SNAPSHOT 6
/*
 * Once the sysctl nf_hooks_lwtunnel is on, only a reboot turns it off. To need few reboots, routers
 * run in blocks of this size, with the sysctl off in the first half of a block and on in the second
 * half.
 */
#define HOOK_BLOCK USUAL_SANITIZED_ROUTERS
/* The share of --duration that goes to the build with sanitizers, which is the slower build. */
#define SANITIZED_SHARE 0.6

struct search {
	const struct differential_options *options;
	struct differential_report *report;
	struct pair pair;
	bool is_sanitized;
	uint32_t changes_shrunk;
	uint32_t deaths; /* how many routers killed the second kernel but not the first */
	/* The remaining members describe the router that has just run. */
	struct difference chosen;
	bool has_chosen, has_failed, has_seen[NDIFFERENCE_TYPES];
};

static bool is_failure(const struct search *search, enum difference_type type)
{
	return type == DIFFERENCE_NEW_FAULT ||
	       (type == DIFFERENCE_CHANGE && !search->options->accepts_changes);
}

static bool is_shrunk(const struct search *search, enum difference_type type)
{
	const enum differential_effort effort = search->options->effort;

	return is_failure(search, type) || effort == EFFORT_HUNT ||
	       (effort == EFFORT_USUAL && type == DIFFERENCE_CHANGE &&
		search->changes_shrunk < ACCEPTED_CHANGES_SHRUNK);
}

static size_t count_findings(const struct search *search, enum difference_type type)
{
	size_t count = 0;

	list_for_each(finding, &search->report->findings)
		count += finding->type == type;
	return count;
}

static bool has_topic(const struct search *search, enum difference_type type, const char *topic)
{
	list_for_each(finding, &search->report->findings)
		if (finding->type == type && streq(finding->topic, topic))
			return true;
	return false;
}

static bool is_wanted(const struct search *search, const struct difference *difference)
{
	size_t most = MOST_FINDINGS;

	/*
	 * Report only a few failures, since each takes seconds to shrink. Allow one more if it is a
	 * crash, which is the most informative kind.
	 */
	if (is_failure(search, difference->type) && search->options->effort != EFFORT_HUNT)
		most = difference->is_fatal ? USUAL_FINDINGS + 1 : USUAL_FINDINGS;

	return count_findings(search, difference->type) < most &&
	       !has_topic(search, difference->type, difference->topic);
}

static struct finding *add_finding(struct search *search, const struct difference *difference)
{
	const struct machine_options *side =
		&search->pair.guests[difference->type != DIFFERENCE_FIXED_FAULT].options;
	const struct running_code code = { side->kernel, side->kernel->image };
	struct finding *finding = list_append(&search->report->findings);

	search->report->has_failure |= is_failure(search, difference->type);
	finding->type = difference->type;
	finding->topic = pool_printf("%s", difference->topic);
	finding->is_sanitized = search->is_sanitized;
	if (difference->is_fatal) {
		finding->summary = console_headline_of(difference->text);
		finding->report = pool_printf("%s", difference->text);
	} else {
		finding->summary = backtrace_annotate(&code, pool_printf("%s", difference->text));
	}
	return finding;
}

/*
 * Returns true if a difference of this type must be confirmed on fresh boots before it is reported.
 * That applies to failures and fixes, and under EFFORT_HUNT to every type.
 */
static bool needs_proof(const struct search *search, enum difference_type type)
{
	return is_failure(search, type) || type == DIFFERENCE_FIXED_FAULT ||
	       search->options->effort == EFFORT_HUNT;
}

/*
 * Chooses the one difference of this router that will be confirmed and shrunk. It prefers the
 * router's first failure.
 */
static bool choose(const struct difference *difference, void *arg)
{
	struct search *search = arg;
	const enum difference_type type = difference->type;
	const bool fails = is_failure(search, type);
	/* A router's later failures of one type are usually consequences of its first one. */
	const bool is_sequel = fails && search->has_seen[type] &&
			       search->options->effort != EFFORT_HUNT;

	search->has_seen[type] = true;
	search->has_failed |= fails;
	if (is_sequel || !is_wanted(search, difference) ||
	    !(needs_proof(search, type) || is_shrunk(search, type)))
		return false;
	if (!search->has_chosen || (fails && !is_failure(search, search->chosen.type))) {
		search->chosen = *difference;
		search->has_chosen = true;
	}
	return false;
}

static bool list_without_proof(const struct difference *difference, void *arg)
{
	struct search *search = arg;
	const bool is_chosen = search->has_chosen && search->chosen.type == difference->type &&
			       streq(search->chosen.topic, difference->topic);

	if (!is_chosen && !needs_proof(search, difference->type) && is_wanted(search, difference))
		add_finding(search, difference);
	return false;
}

static void list_steps(struct finding *finding, const struct sequence *sequence)
{
	if (sequence->enables_hooks)
		texts_add(&finding->steps, "sysctl net/netfilter/nf_hooks_lwtunnel=1");
	for (const struct step *step = sequence->steps; step < sequence->steps + sequence->count;
	     step++)
		if (!step->is_left_out && !step->head.is_setup)
			texts_add(&finding->steps, "%s", step->text);
}

static void save(const struct search *search, struct finding *finding, struct sequence *sequence)
{
	const struct reproducer reproducer = { sequence, finding->summary, search->is_sanitized };
	struct srv6_error why;

	finding->reproducer = reproducer_save(&reproducer, search->options->directory, &why);
	if (!finding->reproducer)
		note("warning: the reproducer is not saved: %s", why.text);
}

static int follow_up(struct search *search, struct sequence *sequence, struct srv6_error *err)
{
	const struct differential_options *options = search->options;
	const bool shrinks = is_shrunk(search, search->chosen.type) && !options->replayed &&
			     options->effort != EFFORT_LEAST;
	const int is_real = shrinks ? shrink(&search->pair, sequence, &search->chosen, err) :
				      confirm(&search->pair, sequence, &search->chosen, err);
	struct finding *finding;

	if (is_real == 0)
		texts_add(&search->report->limits,
			  "A difference did not come back on fresh boots: %s",
			  search->chosen.is_fatal ? console_headline_of(search->chosen.text) :
						    search->chosen.text);
	if (is_real != 1)
		return is_real;
	finding = add_finding(search, &search->chosen);
	search->changes_shrunk += finding->type == DIFFERENCE_CHANGE;
	if (shrinks || options->replayed)
		list_steps(finding, sequence);
	if (shrinks)
		save(search, finding, sequence);
	return 0;
}

static int try_router(struct search *search, struct sequence *sequence, struct srv6_error *err)
{
	const struct guest *guests = search->pair.guests;
	struct differential_report *report = search->report;

	if (pair_run(&search->pair, sequence, err))
		return -1;
	*(search->is_sanitized ? &report->sanitized_routers : &report->routers) += 1;
	report->steps += sequence->count;
	if (*guests[0].transcript.title)
		report->uncompared++;
	else if (*guests[1].transcript.title)
		search->deaths++;
	search->has_chosen = search->has_failed = false;
	memset(search->has_seen, 0, sizeof(search->has_seen));
	if (search->options->replayed && !*guests[1].transcript.title)
		report->last_step = transcript_last_step(&guests[1].transcript, sequence);
	pair_visit(&search->pair, sequence, choose, search);
	pair_visit(&search->pair, sequence, list_without_proof, search);
	if (search->has_chosen && follow_up(search, sequence, err))
		return -1;
	report->failing += search->has_failed && report->has_failure;
	return 0;
}

static bool is_decided(const struct search *search)
{
	const enum differential_effort effort = search->options->effort;

	return search->report->has_failure &&
	       (effort == EFFORT_FIRST || effort == EFFORT_LEAST ||
		(effort == EFFORT_USUAL && search->deaths >= USUAL_DEATHS));
}

static int try_routers(struct search *search, double seconds, struct srv6_error *err)
{
	const struct differential_options *options = search->options;
	const uint32_t routers = search->is_sanitized ? options->sanitized_routers :
							options->routers;
	const uint32_t block = routers && routers < HOOK_BLOCK ? routers : HOOK_BLOCK;
	const double deadline = srv6_seconds() + seconds;
	struct generation generation = options->generation;

	generation.has_hash_seed = search->pair.abilities.has_hash_seed;
	for (uint32_t number = 0; (!routers || number < routers) && !is_decided(search); number++) {
		struct sequence *sequence;
		int ret;

		if (seconds && number && srv6_seconds() > deadline)
			break;
		progress_count(number, routers);
		progress("differential: router %u%s", number + 1,
			 search->is_sanitized ? " with sanitizers" : "");
		generation.enables_hooks = search->pair.abilities.has_tunnel_hooks &&
					   !generation.has_only_packets &&
					   number % block >= block / 2;
		sequence = generate(&generation, options->seed, number);
		ret = try_router(search, sequence, err);
		sequence_free(sequence);
		if (ret)
			return -1;
		if ((number + 1) % ROUTERS_A_SNAPSHOT == 0)
			pair_save_coverage(&search->pair);
	}
	return 0;
}

static bool take_boot_failure(const struct difference *difference, void *arg)
{
	if (is_wanted(arg, difference))
		add_finding(arg, difference);
	return true;
}

static int search_build(struct search *search, const struct machine_options sides[2],
			double seconds, struct srv6_error *err)
{
	static const struct sequence no_steps;
	const struct reproducer *replayed = search->options->replayed;
	struct coverage *coverage = &search->report->coverage;
	struct guest *second = &search->pair.guests[1];
	int ret = pair_open(&search->pair, sides, search->is_sanitized, err);

	search->deaths = 0;
	if (search->is_sanitized && coverage->files.count)
		second->coverage = coverage;
	if (!ret && *second->transcript.title)
		pair_visit(&search->pair, &no_steps, take_boot_failure, search);
	if (!ret && second->machine)
		ret = replayed ? try_router(search, replayed->sequence, err) :
				 try_routers(search, seconds, err);
	progress_count(0, 0);
	pair_close(&search->pair);
	return ret;
}

static void finish_coverage(struct search *search)
{
	struct differential_report *report = search->report;
	struct srv6_error why;

	if (!report->coverage.files.count)
		return;
	report->has_coverage = !coverage_finish(&report->coverage, &search->pair.guests[1].options,
						&why);
	if (!report->has_coverage)
		texts_add(&report->limits, "Which lines ran is not known: %s", why.text);
}

static void list_limits(const struct search *search)
{
	const struct kernel_abilities *abilities = &search->pair.abilities;
	struct texts *limits = &search->report->limits;

	if (!abilities->has_hash_seed)
		texts_add(limits,
			  "No route had several paths: that needs Linux 6.11 on both sides");
	if (!abilities->has_tunnel_hooks)
		texts_add(limits, "Netfilter was not tried: %s lacks nf_hooks_lwtunnel",
			  search->is_sanitized ? "a kernel" : "a build without sanitizers");
	if (!abilities->shows_leaks)
		texts_add(limits, "Leaks were not looked for: that needs a kernel for one CPU");
}

static bool are_built(const struct machine_options sides[2])
{
	return *sides[0].kernel->tree && *sides[1].kernel->tree;
}

/*
 * A build that fails here is not reported. It is tried again when it is needed, and the error is
 * reported then.
 */
void differential_build_ahead(const struct machine_options sides[2],
			      struct differential_options *options)
{
	struct srv6_error ignored;

	if (!options->uses_sanitizers || options->replayed || !are_built(sides))
		return;
	options->builder = process_fork(SIGKILL, &ignored);
	if (options->builder)
		return;
	/*
	 * Close the inherited descriptors, or they would keep a guest's channel open after the
	 * parent has closed it.
	 */
	closefrom(STDERR_FILENO + 1);
	for (int side = 0; side < 2; side++) {
		struct machine_options sanitized = sides[side];

		sanitized.kernel = NULL;
		sanitized.request.is_sanitized = true;
		if (machine_prepare(&sanitized, &ignored))
			break;
	}
	_exit(0);
}

void differential_stop_builds(struct differential_options *options)
{
	if (options->builder > 0) {
		kill(options->builder, SIGKILL);
		process_wait(options->builder);
	}
	options->builder = 0;
}

/*
 * Waits for the child that builds the kernels. It does not reap the child, which
 * differential_stop_builds() does.
 */
static void await_builds(const struct differential_options *options)
{
	siginfo_t unused;

	progress_clear();
	if (options->builder > 0)
		waitid(P_PID, options->builder, &unused, WEXITED | WNOWAIT);
}

static int search_builds(struct search *search, const struct machine_options sides[2],
			 struct srv6_error *err)
{
	const struct differential_options *options = search->options;
	struct coverage *coverage = &search->report->coverage;
	const bool has_sanitizers = are_built(sides) && options->uses_sanitizers;

	if (options->replayed) {
		search->is_sanitized = options->replayed->needs_sanitizers;
		if (search->is_sanitized && !has_sanitizers)
			return srv6_bad_input(
				err,
				"the reproducer needs the build with sanitizers, so it needs two kernels that srv6bench builds, and cannot have --no-sanitizers");
		return search_build(search, sides, 0, err);
	}
	if (search_build(search, sides,
			 options->seconds * (has_sanitizers ? 1 - SANITIZED_SHARE : 1), err))
		return -1;
	if (has_sanitizers && !(is_decided(search) && options->effort != EFFORT_USUAL)) {
		search->is_sanitized = true;
		await_builds(options);
		if ((!coverage->files.count && coverage_choose_changed(coverage, sides, err)) ||
		    search_build(search, sides, options->seconds * SANITIZED_SHARE, err))
			return -1;
		finish_coverage(search);
	}
	if (!has_sanitizers)
		texts_add(&search->report->limits, "No sanitizer ran, and no lines were counted%s",
			  are_built(sides) ? "" : ": that needs two kernels that srv6bench builds");
	list_limits(search);
	return 0;
}

/*
 * Removes each "fixed" finding if both kernels showed the same fault on another generated router.
 * The fault is then not fixed: the second kernel handles packets differently, and so merely avoided
 * it on one router.
 */
static void drop_doubtful_fixes(const struct search *search)
{
	struct findings *findings = &search->report->findings;
	size_t kept = 0;

	if (!count_findings(search, DIFFERENCE_CHANGE))
		return;
	list_for_each(finding, findings)
		if (finding->type != DIFFERENCE_FIXED_FAULT ||
		    !has_topic(search, DIFFERENCE_SHARED_FAULT, finding->topic))
			findings->items[kept++] = *finding;
	findings->count = kept;
}

void differential_set_usual_length(struct differential_options *options,
				   const struct machine_kind *kind)
{
	const uint32_t share = kind->real_time ? 1 : EMULATED_SHARE;

	options->routers = USUAL_ROUTERS / share;
	options->sanitized_routers = USUAL_SANITIZED_ROUTERS / share;
}

int differential_run(const struct machine_options sides[2],
		     const struct differential_options *options, struct differential_report *report,
		     struct srv6_error *err)
{
	struct search search = { options, report };
	const int ret = search_builds(&search, sides, err);

	drop_doubtful_fixes(&search);
	progress_clear();
	return ret;
}
