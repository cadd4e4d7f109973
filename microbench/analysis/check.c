// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>

#include "analysis/check.h"
#include "base/progress.h"
#include "measure/trial.h"
#include "result/fields.h"

#define PACKETS 16

struct tally {
	const struct check *check;
	struct machine *machine;
	size_t passed;
	json_t *failures, *skipped; /* sentences */
};

static void add_sentence(json_t *list, const struct spec *spec, const char *text)
{
	char sentence[1024];

	snprintf(sentence, sizeof(sentence), "%s: %.800s", spec->name, text);
	json_array_append_new(list, srv6_json_text(sentence));
}

/* Returns the list that the case belongs in, with the reason in `why`, or NULL if it passes. */
static json_t *judge(const struct tally *tally, struct trial *trial, struct srv6_error *why)
{
	const struct check *check = tally->check;
	uint32_t samples[PACKETS];
	double count;

	if (check->test == CHECK_GUARD) {
		if (trial_guard(trial, why))
			return why->errnum == ENOMEM ? tally->skipped : tally->failures;
		srv6_refused(
			why, 0,
			"the MAC header was written outside the buffer at %lld of %lld headrooms, the first being %lld",
			field_integer(trial->details, "damaged"),
			field_integer(trial->details, "headrooms"),
			field_integer(trial->details, "first_damaged"));
		return field_integer(trial->details, "damaged") ? tally->failures : NULL;
	}

	/* A dropped or wrong packet fails any check: no other may send a buffer of this kind. */
	if (trial_round(trial, samples, PACKETS, why))
		return tally->failures;
	if (check->test == CHECK_OUTPUT)
		return NULL;

	if (!field_integer(trial->details, "counted")) {
		srv6_refused(why, 0,
			     "this kernel has no tracepoints to count with (CONFIG_FTRACE)");
		return tally->skipped;
	}
	count = field_number(trial->details, check->counter) /
		field_number(trial->details, "counted");
	srv6_refused(why, 0, "%s a packet: %g, not %u", check->counter_text, count, check->wanted);
	return count == check->wanted ? NULL : tally->failures;
}

static int try_case(const struct spec *spec, void *arg, struct srv6_error *err)
{
	struct tally *tally = arg;
	const struct job job = { *spec };
	struct trial trial = { tally->machine, &job };
	json_t *list = tally->skipped;
	bool prepared;

	progress("%s: %s", tally->check->name, spec->name);
	prepared = !trial_prepare(&trial, NULL, err);
	if (prepared)
		list = judge(tally, &trial, err);
	json_decref(trial.details);
	if (tally->machine->lost)
		return srv6_context(err, "%s: %s", tally->check->name, spec->name);

	if (list)
		add_sentence(list, spec, err->text);
	else
		tally->passed++;
	return prepared ? trial_release(&trial, err) : 0;
}

static json_t *conclude(const struct tally *tally)
{
	const size_t failed = json_array_size(tally->failures),
		     skipped = json_array_size(tally->skipped);
	const struct check *check = tally->check;
	char evidence[128];

	snprintf(evidence, sizeof(evidence), "%zu of %zu cases hold", tally->passed,
		 tally->passed + failed + skipped);
	if (skipped)
		srv6_append(evidence, sizeof(evidence), "; %zu could not be tried", skipped);
	return json_pack("{ss ss ss ss sO sO ss?}", "name", check->name, "status",
			 failed	       ? "fail" :
			 tally->passed ? "pass" :
					 "skip",
			 "summary", check->summary, "evidence", evidence, "failures",
			 tally->failures, "skipped", tally->skipped, "fixed_by", check->fix);
}

json_t *check_run(const struct check *check, struct machine *machine, struct srv6_error *err)
{
	struct tally tally = { check, machine, 0, json_array(), json_array() };
	json_t *outcome = NULL;
	int ret = 0;

	for (const char *const *text = check->scenarios; !ret && *text; text++)
		ret = spec_expand(*text, try_case, &tally, err);
	if (!ret && !(outcome = conclude(&tally)))
		srv6_no_memory(err);
	json_decref(tally.failures);
	json_decref(tally.skipped);
	progress_clear();
	return outcome;
}
