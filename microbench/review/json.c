// SPDX-License-Identifier: GPL-2.0-only
/* Writes a review as JSON. docs/formats.md describes the format. */
#include "review/review.h"

#define REVIEW_FORMAT 1

const char *const commit_status_names[] = {
	[COMMIT_OK] = "ok",
	[COMMIT_SLOWER] = "slower",
	[COMMIT_BROKEN] = "broken",
	NULL,
};

const char *const review_stage_names[] = {
	[STAGE_BUILD] = "build", [STAGE_COUNT] = "count", [STAGE_CHECK] = "check",
	[STAGE_TIME] = "time",	 [NSTAGES] = NULL,
};

static const struct field count_fields[] = {
	{ "scenario", &field_text, offsetof(struct instruction_count, scenario) },
	{ "before", &field_real, offsetof(struct instruction_count, before) },
	{ "after", &field_real, offsetof(struct instruction_count, after) },
	{ "changed", &field_flag, offsetof(struct instruction_count, has_changed) },
	{},
};

#define AT(member) offsetof(struct reviewed_commit, member)

static const struct field commit_fields[] = {
	{ "number", &field_count32, AT(number) },
	{ "commit", &field_text, AT(hash), REQUIRED_OR_NULL },
	{ "subject", &field_text, AT(subject) },
	{ "status", &field_word, AT(status), .words = commit_status_names },
	{ "warnings", &field_texts, AT(warnings) },
	{ "failures", &field_texts, AT(failures) },
	{ "untested_lines", &field_texts, AT(untested_lines) },
	{ "comparisons", &field_list, AT(changes), LIST_OF_STRUCTS(struct change, change_fields) },
	{ "causes", &field_list, AT(causes), LIST_OF_STRUCTS(struct cause, cause_fields) },
	{ "instructions", &field_list, AT(counts),
	  LIST_OF_STRUCTS(struct instruction_count, count_fields) },
	{ "checks", &field_list, AT(checks),
	  LIST_OF_STRUCTS(struct check_outcome, check_outcome_fields) },
	{ "notes", &field_texts, AT(notes) },
	{ "log", &field_text, AT(log), REQUIRED_OR_NULL },
	{},
};

struct saved_review {
	uint32_t format;
	struct review review;
	const char *unit;
};

#define SAVED_AT(member) offsetof(struct saved_review, member)

static const struct field review_fields[] = {
	{ "format", &field_count32, SAVED_AT(format) },
	{ "base", &field_text, SAVED_AT(review.base) },
	{ "machine", &field_text, SAVED_AT(review.machine) },
	{ "unit", &field_text, SAVED_AT(unit), REQUIRED_OR_NULL },
	{ "threshold", &field_real, SAVED_AT(review.threshold) },
	{ "commits", &field_list, SAVED_AT(review.commits),
	  LIST_OF_STRUCTS(struct reviewed_commit, commit_fields) },
	{ "series", &field_pointer, SAVED_AT(review.series), REQUIRED_OR_NULL, commit_fields,
	  sizeof(struct reviewed_commit) },
	{},
};

int review_save(const struct review *review, const char *path, struct srv6_error *err)
{
	struct saved_review saved = { REVIEW_FORMAT, *review };

	list_for_each(commit, &review->commits)
		if (commit->comparison)
			saved.unit = result_set_first(commit->comparison->before)->unit->name;
	return fields_save(review_fields, &saved, path, err);
}
