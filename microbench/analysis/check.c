// SPDX-License-Identifier: GPL-2.0-only
/*
 * The code that all checks share: starting and stopping their machines, and the JSON fields of
 * their outcomes. The table of checks is in checks.c.
 */
#include "analysis/check.h"
#include "base/progress.h"
#include "measure/environment.h"

const char *const check_status_names[] = {
	[CHECK_PASS] = "pass",
	[CHECK_FAIL] = "fail",
	[CHECK_SKIP] = "skip",
	NULL,
};

static const char *const finding_types[] = {
	[DIFFERENCE_CHANGE] = "change",
	[DIFFERENCE_NEW_FAULT] = "new fault",
	[DIFFERENCE_FIXED_FAULT] = "fixed fault",
	[DIFFERENCE_SHARED_FAULT] = "shared fault",
	[NDIFFERENCE_TYPES] = NULL,
};

static const struct field finding_fields[] = {
	{ "type", &field_word, offsetof(struct finding, type), .words = finding_types },
	{ "summary", &field_text, offsetof(struct finding, summary) },
	{ "sanitizers", &field_flag, offsetof(struct finding, is_sanitized) },
	{ "steps", &field_texts, offsetof(struct finding, steps) },
	{ "report", &field_text, offsetof(struct finding, report), REQUIRED_OR_NULL },
	{ "reproducer", &field_text, offsetof(struct finding, reproducer), REQUIRED_OR_NULL },
	{ "replay", &field_text, offsetof(struct finding, replay), REQUIRED_OR_NULL },
	{},
};

#define AT(member) offsetof(struct check_outcome, member)

const struct field check_outcome_fields[] = {
	{ "name", &field_text, AT(name) },
	{ "status", &field_word, AT(status), .words = check_status_names },
	{ "summary", &field_text, AT(summary) },
	{ "evidence", &field_text, AT(evidence) },
	{ "failures", &field_texts, AT(failures) },
	{ "known_failures", &field_texts, AT(known_failures) },
	{ "skipped", &field_texts, AT(skipped) },
	{ "fixed_by", &field_text, AT(fixed_by), REQUIRED_OR_NULL },
	{ "fixes", &field_texts, AT(fixes), OPTIONAL },
	{ "shared_failures", &field_texts, AT(shared_failures), OPTIONAL },
	{ "differences", &field_texts, AT(differences), OPTIONAL },
	{ "findings", &field_list, AT(findings), OPTIONAL,
	  LIST_OF_STRUCTS(struct finding, finding_fields) },
	{ "untested_lines", &field_texts, AT(untested_lines), OPTIONAL },
	{ "changed_lines", &field_whole, AT(changed_lines), OPTIONAL },
	{},
};

#define REPORT_FIELDS                                                                         \
	{ "checks", &field_list, offsetof(struct check_report, outcomes),                     \
	  LIST_OF_STRUCTS(struct check_outcome, check_outcome_fields) },                      \
	{                                                                                     \
		"environment", &field_environment, offsetof(struct check_report, environment) \
	}

const struct field check_report_fields[] = { REPORT_FIELDS, {} };

const struct field check_pair_report_fields[] = {
	REPORT_FIELDS,
	{ "first_environment", &field_environment, offsetof(struct check_report, before) },
	{},
};

struct machine *check_subjects_machine(struct check_subjects *subjects, size_t side)
{
	struct machine **machine = &subjects->machines[side];
	struct srv6_error why;

	if (*machine && (*machine)->lost) {
		machine_stop(*machine, -1, &why);
		*machine = NULL;
	}
	if (*machine || subjects->lost[side])
		return *machine;
	*machine = machine_start(&subjects->sides[side], &why);
	if (!*machine)
		subjects->lost[side] = pool_printf("%s", why.text);
	return *machine;
}

int check_subjects_start(struct check_subjects *subjects, struct check_report *report,
			 struct srv6_error *err)
{
	struct machine_options *first = &subjects->sides[0], *second = &subjects->sides[1];
	const struct machine *machine;

	/* The second kernel is built first, since its build is more likely to fail. */
	if (subjects->count > 1 && machine_prepare(second, err))
		return -1;
	subjects->machines[0] = machine_start(first, err);
	if (!subjects->machines[0])
		return -1;
	report->environment = environment_of_machine(subjects->machines[0], first);
	if (subjects->count == 1)
		return 0;
	report->before = report->environment;
	/*
	 * It is no error here if the second kernel does not boot. Each check reports that as a
	 * failure.
	 */
	machine = check_subjects_machine(subjects, 1);
	report->environment = environment_of_machine(machine ?: subjects->machines[0], second);
	if (!machine)
		report->environment.kernel = second->kernel->release;
	return 0;
}

int check_subjects_stop(struct check_subjects *subjects, int ret, struct srv6_error *err)
{
	struct srv6_error ignored;

	differential_stop_builds(&subjects->differential);
	if (subjects->count == 1 && subjects->machines[0])
		return machine_stop(subjects->machines[0], ret, err);
	for (size_t side = 0; side < subjects->count; side++)
		if (subjects->machines[side])
			machine_stop(subjects->machines[side], -1, &ignored);
	return ret;
}

int check_run(const struct check *check, struct check_subjects *subjects,
	      struct check_outcome *outcome, struct srv6_error *err)
{
	int ret;

	*outcome = (struct check_outcome){ check->name, check->summary, check->fix,
					   .changed_lines = NAN };
	if (subjects->count > 1)
		outcome->fixes = outcome->shared_failures = outcome->differences = texts_present();
	ret = check->run(check, subjects, outcome, err);
	progress_clear();
	return ret;
}
