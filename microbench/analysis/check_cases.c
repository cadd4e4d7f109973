// SPDX-License-Identifier: GPL-2.0-only
/*
 * Runs a check's test cases one by one on each kernel, and combines their results into its outcome.
 */
#include <ctype.h>
#include <errno.h>
#include <pthread.h>

#include "analysis/check.h"
#include "base/progress.h"
#include "lab/console.h"
#include "measure/kind.h"
#include "measure/support.h"

/* The result of one test case on one kernel. */
struct trial_of_case {
	enum check_status status;
	const char *reason; /* why the case failed or was skipped; NULL if it passed */
	const char *report; /* the kernel's crash report, if the kernel died or hung in this case */
	bool is_untried; /* the case was not run, because the kernel had already died */
	/* Differences from the expected output, if --output-differs accepts them. */
	struct texts differences;
};

struct specs {
	struct spec *items;
	size_t count;
};

/* The state of running all the cases of one check on one kernel. */
struct round_of_cases {
	const struct check *check;
	const struct specs *cases;
	const struct check_subjects *subjects;
	struct machine *machine; /* NULL if the kernel cannot be booted again */
	struct trial_of_case *trials;
	bool shows_progress;
	const char *hang; /* the kernel's report if it has hung, and otherwise NULL */
	int ret;
	struct srv6_error err;
};

struct tally {
	const struct check *check;
	struct check_outcome *outcome;
	size_t passed;
};

static int stop_at_spec(const struct spec *known, void *spec, struct srv6_error *err)
{
	return spec_equal(known, spec) ? -1 : 0;
}

/*
 * Returns true if released kernels fail this case with the same symptom. If the case fails in any
 * other way, the fault is a new one.
 */
static bool is_known_fault(const struct check *check, const struct spec *spec, const char *reason)
{
	struct srv6_error ignored;

	if (!check->known_cases || !strstr(reason, check->known_symptom))
		return false;
	for (const char *const *text = check->known_cases; *text; text++)
		if (spec_expand(*text, all_catalogues, stop_at_spec, (void *)spec, &ignored))
			return true;
	return false;
}

static enum check_status judge(const struct check *check, struct machine *machine,
			       const struct job *job, struct srv6_error *why)
{
	struct instance instance = { machine, job };
	struct srv6_error removal;
	enum check_status status;

	if (instance_install(&instance, NULL, why))
		return why->errnum == EOPNOTSUPP ? CHECK_SKIP : CHECK_FAIL;
	status = check->judge(check, &instance, why);
	if (machine->lost || instance_remove(&instance, &removal) == 0)
		return status;
	*why = removal;
	return CHECK_FAIL;
}

static int try_job(struct round_of_cases *round, struct job *job, struct trial_of_case *trial)
{
	struct machine *machine = round->machine;
	struct srv6_error *why = &round->err;
	const bool is_of_two = round->subjects->count > 1;

	if (round->subjects->differential.accepts_changes)
		job->differences = &trial->differences;
	trial->status = judge(round->check, machine, job, why);
	if (is_of_two && !machine->lost && console_has_new_report(machine))
		machine_report_trouble(machine, "the kernel reports a fault", why);
	if (!machine->lost) {
		trial->reason = trial->status == CHECK_PASS ? NULL :
							      pool_printf("%.800s", why->text);
		return 0;
	}
	if (!is_of_two)
		return srv6_context(why, "%s: %s", round->check->name, job->spec.name);
	*trial = (struct trial_of_case){ CHECK_FAIL, console_headline_of(why->text),
					 pool_printf("%s", why->text) };
	round->hang = why->errnum == ETIMEDOUT ? trial->report : NULL;
	return 0;
}

/* Runs every case on one kernel. If the kernel dies, the remaining cases are marked as untried. */
static void *try_cases(void *arg)
{
	struct round_of_cases *round = arg;

	round->trials = pool_alloc(round->cases->count, sizeof(*round->trials));
	for (size_t i = 0; !round->ret && i < round->cases->count; i++) {
		const struct spec *spec = &round->cases->items[i];
		struct job job;

		round->trials[i] = (struct trial_of_case){ CHECK_SKIP, "the kernel has died",
							   .is_untried = true };
		if (!round->machine || round->machine->lost)
			continue;
		if (round->shows_progress)
			progress("%s: %s", round->check->name, spec->name);
		round->trials[i].is_untried = false;
		round->ret = job_make(spec, &job, &round->err);
		if (!round->ret)
			round->ret = try_job(round, &job, &round->trials[i]);
		scenario_free(&job.scenario);
	}
	return NULL;
}

/*
 * Returns true if the second kernel's failure counts against it. The failure does not count if the
 * first kernel died in this case, or failed with the same message. Nor does it count if the two
 * messages first differ in a number, and the second kernel's number is lower.
 */
static bool is_worse(const struct trial_of_case *first, const struct trial_of_case *second)
{
	const char *was = first->reason, *now = second->reason;
	size_t same = 0;

	if (first->status != CHECK_FAIL)
		return true;
	if (first->report)
		return false;
	/*
	 * Stop comparing at ", in ". A code location follows those words, and any patch may change
	 * it.
	 */
	while (now[same] && now[same] == was[same] && !starts_with(now + same, ", in "))
		same++;
	if (now[same] == was[same])
		return false;
	return !(isdigit(now[same]) || isdigit(was[same])) || strverscmp(now, was) > 0;
}

static const char *sentence_of(const struct spec *spec, const char *reason)
{
	return pool_printf("%s: %s", spec->name, reason);
}

static void count_failure(struct tally *tally, const struct spec *spec,
			  const struct trial_of_case *trial)
{
	struct check_outcome *outcome = tally->outcome;
	const char *sentence = sentence_of(spec, trial->reason);

	*list_append(&outcome->failures) = sentence;
	if (is_known_fault(tally->check, spec, trial->reason))
		*list_append(&outcome->known_failures) = sentence;
	if (trial->report)
		*list_append(&outcome->findings) = (struct finding){ DIFFERENCE_NEW_FAULT,
								     .summary = sentence,
								     .report = trial->report };
}

static void count_case(struct tally *tally, const struct spec *spec,
		       const struct trial_of_case *first, const struct trial_of_case *judged)
{
	struct check_outcome *outcome = tally->outcome;

	if (judged->differences.count && !first->differences.count)
		*list_append(&outcome->differences) = sentence_of(spec,
								  judged->differences.items[0]);
	if (judged->status == CHECK_SKIP) {
		*list_append(&outcome->skipped) = sentence_of(spec, judged->reason);
	} else if (judged->status == CHECK_PASS) {
		tally->passed++;
		if (first->status == CHECK_FAIL)
			*list_append(&outcome->fixes) = sentence_of(spec, first->reason);
	} else if (first->is_untried) {
		*list_append(&outcome->skipped) = sentence_of(spec, "the first kernel has died");
	} else if (is_worse(first, judged)) {
		count_failure(tally, spec, judged);
	} else {
		*list_append(&outcome->shared_failures) = sentence_of(spec, judged->reason);
	}
}

static void add_clause(struct check_outcome *outcome, size_t count, const char *words)
{
	if (count)
		outcome->evidence = pool_printf("%s; %zu %s", outcome->evidence, count, words);
}

static void conclude(const struct tally *tally)
{
	struct check_outcome *outcome = tally->outcome;
	const size_t failed = outcome->failures.count, shared = outcome->shared_failures.count;
	const size_t skipped = outcome->skipped.count;

	if (failed)
		outcome->status = CHECK_FAIL;
	else
		outcome->status = tally->passed || shared ? CHECK_PASS : CHECK_SKIP;
	outcome->evidence = pool_printf("%zu of %zu cases hold", tally->passed,
					tally->passed + failed + shared + skipped);
	add_clause(outcome, outcome->known_failures.count,
		   pool_printf("of the %zu failures are known faults of released kernels", failed));
	add_clause(outcome, outcome->fixes.count, "of those are fixed by the second kernel");
	add_clause(outcome, shared, "fail on the first kernel too, and do not count");
	add_clause(outcome, skipped, "could not be tried");
}

static int add_spec(const struct spec *spec, void *specs, struct srv6_error *err)
{
	*list_append((struct specs *)specs) = *spec;
	return 0;
}

/*
 * Runs the cases on both kernels at the same time, since each kernel spends most of its time
 * waiting.
 */
static int run_rounds(struct round_of_cases *rounds, size_t count, struct srv6_error *err)
{
	pthread_t thread;

	if (count > 1 && (errno = pthread_create(&thread, NULL, try_cases, &rounds[0])))
		return srv6_refused(err, errno, "cannot start a thread");
	rounds[count - 1].shows_progress = true;
	try_cases(&rounds[count - 1]);
	if (count > 1)
		pthread_join(thread, NULL);
	for (size_t side = 0; side < count; side++)
		if (rounds[side].ret) {
			*err = rounds[side].err;
			return -1;
		}
	return 0;
}

int check_cases(const struct check *check, struct check_subjects *subjects,
		struct check_outcome *outcome, struct srv6_error *err)
{
	/* With only one kernel, the cases are judged as if a first kernel had passed them all. */
	static const struct trial_of_case passed = { CHECK_PASS };
	const size_t count = subjects->count > 1 ? 2 : 1;
	struct tally tally = { check, outcome };
	struct round_of_cases rounds[2] = {};
	struct specs cases = {};

	for (const char *const *text = check->scenarios; *text; text++)
		if (spec_expand(*text, all_catalogues, add_spec, &cases, err))
			return -1;
	for (size_t side = 0; side < count; side++)
		rounds[side] = (struct round_of_cases){ check, &cases, subjects,
							check_subjects_machine(subjects, side) };
	/*
	 * If srv6bench.ko cannot be loaded, report an error and not a failed check, since that is
	 * no fault of the kernel's routing.
	 */
	if (rounds[0].machine && !support_read_config(rounds[0].machine, err))
		return -1;
	if (count > 1 && !rounds[1].machine) {
		outcome->status = CHECK_FAIL;
		outcome->evidence = "the second kernel cannot be tried";
		*list_append(&outcome->failures) = console_headline_of(subjects->lost[1]);
		return 0;
	}
	if (run_rounds(rounds, count, err))
		return -1;
	/*
	 * A kernel that hung is not booted again, or every later check would wait for the whole
	 * timeout.
	 */
	for (size_t side = 0; side < count; side++)
		subjects->lost[side] = subjects->lost[side] ?: rounds[side].hang;
	for (size_t i = 0; i < cases.count; i++)
		count_case(&tally, &cases.items[i], count > 1 ? &rounds[0].trials[i] : &passed,
			   &rounds[count - 1].trials[i]);
	conclude(&tally);
	return 0;
}
