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
};

static int stop_at_spec(const struct spec *known, void *spec, struct srv6_error *err)
{
	return spec_equal(known, spec) ? -1 : 0;
}

/* A known case that fails in another way has a new fault. */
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

static void count_case(struct tally *tally, const struct spec *spec, enum check_status status,
		       const struct srv6_error *why)
{
	struct check_outcome *outcome = tally->outcome;
	const char *sentence;

	if (status == CHECK_PASS) {
		tally->passed++;
		return;
	}
	sentence = pool_printf("%s: %.800s", spec->name, why->text);
	if (status == CHECK_SKIP) {
		*list_append(&outcome->skipped) = sentence;
		return;
	}
	*list_append(&outcome->failures) = sentence;
	if (is_known_fault(tally->check, spec, why->text))
		*list_append(&outcome->known_failures) = sentence;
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
					tally->passed + failed + skipped);
	if (known)
		outcome->evidence = pool_printf(
			"%s; %zu of the %zu failures are known faults of released kernels",
			outcome->evidence, known, failed);
	if (skipped)
		outcome->evidence = pool_printf("%s; %zu could not be tried", outcome->evidence,
						skipped);
}

int check_run(const struct check *check, struct machine *machine, struct check_outcome *outcome,
	      struct srv6_error *err)
{
	struct tally tally = { check, machine, outcome };

	/* A module that cannot be loaded is no fault of the kernel's routing. */
	if (!support_read_config(machine, err))
		return -1;
	*outcome = (struct check_outcome){ check->name, check->summary, check->fix };
	for (const char *const *text = check->scenarios; *text; text++)
		if (spec_expand(*text, all_catalogues, try_case, &tally, err))
			return -1;
	progress_clear();
	conclude(&tally);
	return 0;
}
