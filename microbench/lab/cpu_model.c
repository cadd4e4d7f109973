// SPDX-License-Identifier: GPL-2.0-only
/*
 * Searches the output of `qemu-system-x86_64 -cpu help`. It has one CPU model on each line, as "x86
 * NAME ..." before QEMU 9.1, and as an indented "NAME ..." from 9.1 on.
 */
#include "base/pool.h"
#include "base/process.h"
#include "lab/cpu_model.h"

#define END_OF_MODELS "Recognized CPUID flags"

static bool line_names(char *line, const char *model)
{
	char *rest;
	const char *word = strtok_r(line, " ", &rest);

	if (word && streq(word, "x86"))
		word = strtok_r(NULL, " ", &rest);
	return word && streq(word, model);
}

int cpu_model_check(const char *model, struct srv6_error *err)
{
	static const char *const argv[] = { "qemu-system-x86_64", "-cpu", "help", NULL };
	char *list = process_capture(argv, -1, err);

	if (!list)
		return srv6_hint(err, "--cpu-model needs the package qemu-system-x86");
	pool_adopt(list, free);
	/* Skip the first line, which is a heading. */
	strsep(&list, "\n");
	while (list && !starts_with(list, END_OF_MODELS))
		if (line_names(strsep(&list, "\n"), model) && !streq(model, "host"))
			return 0;
	return srv6_bad_input(
		err,
		"QEMU cannot emulate a CPU '%s'; 'qemu-system-x86_64 -cpu help' lists them, such as EPYC-Milan and Skylake-Server",
		model);
}
