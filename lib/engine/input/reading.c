// SPDX-License-Identifier: GPL-2.0-only
/*
 * Keeps the list of input files, maps line numbers to positions in them, and counts their errors.
 */
#include "input/input.h"

struct input *reading_add_input(struct reading *reading, const char *name, struct srv6_error *err)
{
	const struct input input = { name, .unit = "line", .lines_before = reading->last_line };

	if (srv6_push(&reading->inputs, input, err))
		return NULL;
	return (struct input *)srv6_items(&reading->inputs) + utarray_len(&reading->inputs) - 1;
}

void reading_free(struct reading *reading)
{
	srv6_for_each_item(struct input, input, &reading->inputs)
		json_decref(input->json);
	srv6_array_free(&reading->inputs);
	problems_free(&reading->waits);
	srv6_devices_free(&reading->devices);
}

const struct input *reading_input(const struct reading *reading, uint32_t line)
{
	const struct input *inputs = srv6_items(&reading->inputs);
	size_t count = utarray_len(&reading->inputs);

	if (!line)
		return count == 1 ? inputs : NULL;
	while (count && inputs[count - 1].lines_before >= line)
		count--;
	return count ? &inputs[count - 1] : NULL;
}

const char *reading_name_line(const struct reading *reading, uint32_t line, uint32_t beside,
			      char text[PATH_MAX])
{
	const struct input *input = reading_input(reading, line);

	*text = '\0';
	if (!beside || input != reading_input(reading, beside))
		srv6_append(text, PATH_MAX, "%s, ", input->name);
	srv6_append(text, PATH_MAX, "%s %u", input->unit, line - input->lines_before);
	return text;
}

int reading_locate(const struct reading *reading, uint32_t line, struct srv6_error *err)
{
	const struct input *input = reading_input(reading, line);
	char text[PATH_MAX];

	if (!input)
		return -1;
	return srv6_context(err, "%s",
			    line ? reading_name_line(reading, line, 0, text) : input->name);
}

void reading_count_error(struct reading *reading, const struct srv6_error *err)
{
	reading->options->complain(err);
	reading->complaints++;
	reading->complaint_status = err->status;
}

void reading_complain(struct reading *reading, uint32_t line, struct srv6_error *err)
{
	struct srv6_error unused;

	if (reading->skips_errors &&
	    !problems_add(&reading->waits, line, SRV6_FOUND, line ? "the line" : "a file",
			  err->text, &unused)) {
		reading->has_skipped = true;
		return;
	}
	if (line)
		reading_locate(reading, line, err);
	reading_count_error(reading, err);
}

int reading_skip_line(struct reading *reading, uint32_t line, struct srv6_error *err)
{
	if (err->status != SRV6_BAD_INPUT)
		return -1;
	reading_complain(reading, line, err);
	return 0;
}

int reading_check(const struct reading *reading, struct srv6_error *err)
{
	const size_t count = reading->complaints;

	if (!count)
		return 0;
	srv6_error_set(err, reading->complaint_status, 0, "%zu error%s; nothing was changed", count,
		       count == 1 ? "" : "s");
	return -1;
}
