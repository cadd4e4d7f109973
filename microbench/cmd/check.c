// SPDX-License-Identifier: GPL-2.0-only
#include <srv6/words.h>

#include "analysis/check.h"
#include "cmd/command.h"
#include "result/environment.h"
#include "result/fields.h"
#include "result/result.h"

/* JSON has them all. */
#define SENTENCES_SHOWN 4

static void print_sentences(const char *indent, const json_t *sentences)
{
	const size_t count = json_array_size(sentences);

	for (size_t i = 0; i < count && i < SENTENCES_SHOWN; i++)
		printf("%s%s\n", indent, json_string_value(json_array_get(sentences, i)));
	if (count > SENTENCES_SHOWN)
		printf("%sand %zu more\n", indent, count - SENTENCES_SHOWN);
}

static void print_outcome(const json_t *outcome, size_t number, bool tap)
{
	const char *status = field_text(outcome, "status"), *name = field_text(outcome, "name");
	const char *indent = tap ? "# " : "      ";
	const bool failed = streq(status, "fail");

	if (tap)
		printf("%s %zu - %s%s\n", failed ? "not ok" : "ok", number, name,
		       streq(status, "skip") ? " # SKIP no case could be tried" : "");
	else
		printf("%s  %s: %s\n", status, name, field_text(outcome, "summary"));
	printf("%s%s\n", indent, field_text(outcome, "evidence"));
	print_sentences(indent, json_object_get(outcome, "failures"));
	print_sentences(indent, json_object_get(outcome, "skipped"));
	if (failed && *field_text(outcome, "fixed_by"))
		printf("%sfixed by %s\n", indent, field_text(outcome, "fixed_by"));
	fflush(stdout);
}

/* A bit for each check that is named, or for all. */
static int choose_checks(char *const *names, uint64_t *chosen, struct srv6_error *err)
{
	*chosen = *names ? 0 : (1ULL << nchecks) - 1;
	for (; *names; names++) {
		const int row = srv6_choose_row(*names, "check", checks, nchecks, sizeof(checks[0]),
						err);

		if (row < 0)
			return -1;
		*chosen |= 1ULL << row;
	}
	return 0;
}

static int run_checks(const struct options *options, uint64_t chosen, struct machine *machine,
		      json_t *outcomes, struct srv6_error *err)
{
	if (options->tap)
		printf("TAP version 13\n1..%d\n# ", __builtin_popcountll(chosen));
	if (!options->json)
		printf("Linux %s\n", field_text(machine->hello, "kernel"));

	for (size_t i = 0; i < nchecks; i++) {
		json_t *outcome;

		if (!(chosen & 1ULL << i))
			continue;
		outcome = check_run(&checks[i], machine, err);
		if (!outcome)
			return -1;
		if (!options->json)
			print_outcome(outcome, json_array_size(outcomes) + 1, options->tap);
		json_array_append_new(outcomes, outcome);
	}
	return 0;
}

static int find_status(const json_t *outcomes, struct srv6_error *err)
{
	const json_t *outcome;
	bool judged = false;
	size_t i;

	json_array_foreach(outcomes, i, outcome) {
		if (streq(field_text(outcome, "status"), "fail"))
			return SRV6_FOUND;
		judged |= streq(field_text(outcome, "status"), "pass");
	}
	return judged ? SRV6_DONE : srv6_refused(err, 0, "no check could be made on this kernel");
}

static int check(struct options *options, struct srv6_error *err)
{
	json_t *outcomes, *document;
	struct machine *machine;
	uint64_t chosen;
	int ret;

	if (choose_checks(options->operands, &chosen, err) ||
	    machine_options_check(&options->machine, "emulated", err))
		return -1;
	options->machine.cpus_needed = 1;
	machine = machine_start(&options->machine, err);
	if (!machine)
		return -1;

	outcomes = json_array();
	document = json_pack("{sO so}", "checks", outcomes, "environment",
			     environment_describe(machine, &options->machine));
	ret = machine_stop(machine, run_checks(options, chosen, machine, outcomes, err), err);
	if (!ret && options->json)
		ret = result_save(document, NULL, err);
	ret = ret ?: find_status(outcomes, err);
	json_decref(outcomes);
	json_decref(document);
	return ret;
}

const struct command check_command = {
	.name = "check",
	.summary = "test a kernel for known seg6 faults and regressions",
	.usage = "[CHECK...] [OPTION...]",
	.about = "Judges a kernel by exact counts and by packets' contents, never by time, and\n"
		 "exits 3 if a check fails. Without names it runs them all.",
	.example = "srv6bench check --kernel ~/linux --patch fix.patch --tap",
	.groups = TAKES_JSON | TAKES_MACHINE | TAKES_TAP,
	.run = check,
};
