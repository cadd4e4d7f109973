// SPDX-License-Identifier: GPL-2.0-only
/* Runs a check's cases one by one, and sums them up. checks.c has the checks themselves. */
#include <errno.h>

#include "analysis/check.h"
#include "base/progress.h"
#include "measure/kind.h"
#include "measure/support.h"

const char *const check_status_names[] = {
	[CHECK_PASS] = "pass",
	[CHECK_FAIL] = "fail",
	[CHECK_SKIP] = "skip",
	NULL,
};

#define AT(member) offsetof(struct check_outcome, member)

static const struct field outcome_fields[] = {
	{ "name", &field_text, AT(name) },
	{ "status", &field_word, AT(status), .words = check_status_names },
	{ "summary", &field_text, AT(summary) },
	{ "evidence", &field_text, AT(evidence) },
	{ "failures", &field_texts, AT(failures) },
	{ "known_failures", &field_texts, AT(known_failures) },
	{ "skipped", &field_texts, AT(skipped) },
	{ "fixed_by", &field_text, AT(fixed_by), REQUIRED_OR_NULL },
	{},
};

const struct field check_report_fields[] = {
	{ "checks", &field_list, offsetof(struct check_report, outcomes),
	  LIST_OF_STRUCTS(struct check_outcome, outcome_fields) },
	{ "environment", &field_environment, offsetof(struct check_report, environment) },
	{},
};

struct tally {
	const struct check *check;
	struct machine *machine;
	struct check_outcome *outcome;
	size_t passed;
	/* Where the cases that are being tried go if they fail or are skipped. NULL is nowhere. */
	struct texts *failures, *skipped;
};

static void count_case(struct tally *tally, const struct spec *spec, enum check_status status,
		       const struct srv6_error *why)
{
	struct texts *list = status == CHECK_FAIL ? tally->failures : tally->skipped;

	if (status == CHECK_PASS)
		tally->passed++;
	else if (list)
		texts_add(list, "%s: %.800s", spec->name, why->text);
}

static int try_job(struct tally *tally, const struct job *job, struct srv6_error *err)
{
	const struct check *check = tally->check;
	struct instance instance = { tally->machine, job };
	const bool is_installed = instance_install(&instance, NULL, err) == 0;
	enum check_status status;

	if (is_installed)
		status = check->judge(check, &instance, err);
	else
		status = err->errnum == EOPNOTSUPP ? CHECK_SKIP : CHECK_FAIL;
	if (tally->machine->lost)
		return srv6_context(err, "%s: %s", check->name, job->spec.name);
	count_case(tally, &job->spec, status, err);
	return is_installed ? instance_remove(&instance, err) : 0;
}

static int try_case(const struct spec *spec, void *arg, struct srv6_error *err)
{
	struct tally *tally = arg;
	struct job job;
	int ret;

	progress("%s: %s", tally->check->name, spec->name);
	ret = job_make(spec, &job, err);
	if (!ret)
		ret = try_job(tally, &job, err);
	scenario_free(&job.scenario);
	return ret;
}

static void conclude(const struct tally *tally)
{
	struct check_outcome *outcome = tally->outcome;
	const size_t failed = outcome->failures.count, skipped = outcome->skipped.count;
	const size_t known = outcome->known_failures.count;

	if (failed)
		outcome->status = CHECK_FAIL;
	else if (tally->passed)
		outcome->status = CHECK_PASS;
	else
		outcome->status = CHECK_SKIP;
	outcome->evidence = pool_printf("%zu of %zu cases hold", tally->passed,
					tally->passed + failed + known + skipped);
	if (known)
		outcome->evidence =
			pool_printf("%s; %zu are known faults, which 'check %s' fails on",
				    outcome->evidence, known, outcome->name);
	if (skipped)
		outcome->evidence = pool_printf("%s; %zu could not be tried", outcome->evidence,
						skipped);
}

static int try_cases(struct tally *tally, const char *const *texts, struct texts *failures,
		     struct texts *skipped, struct srv6_error *err)
{
	tally->failures = failures;
	tally->skipped = skipped;
	for (; texts && *texts; texts++)
		if (spec_expand(*texts, all_catalogues, try_case, tally, err))
			return -1;
	return 0;
}

int check_run(const struct check *check, bool is_strict, struct machine *machine,
	      struct check_outcome *outcome, struct srv6_error *err)
{
	struct texts *known = is_strict ? &outcome->failures : &outcome->known_failures;
	struct tally tally = { check, machine, outcome };

	/* A module that cannot be loaded is no fault of the kernel's routing. */
	if (!support_read_config(machine, err))
		return -1;
	*outcome = (struct check_outcome){ check->name, check->summary, check->fix };
	if (try_cases(&tally, check->scenarios, &outcome->failures, &outcome->skipped, err) ||
	    try_cases(&tally, check->known_faults, known, &outcome->skipped, err) ||
	    try_cases(&tally, check->newer, &outcome->failures, NULL, err) ||
	    try_cases(&tally, check->newer_known_faults, known, NULL, err))
		return -1;
	progress_clear();
	conclude(&tally);
	return 0;
}
