// SPDX-License-Identifier: GPL-2.0-only
/*
 * Finds the source lines of traced instructions. A trace has the running kernel's addresses, so the
 * KASLR offset is subtracted before they are looked up in vmlinux.
 */
#include "lab/debug_info.h"
#include "measure/trace/lines.h"

/*
 * Opens the kernel's debug information. *anchor gets the address that vmlinux has for
 * TRACER_ANCHOR. Returns NULL with an error if there is no line information or no such symbol.
 */
static struct debug_info *open_lines(const struct kernel *kernel, uint64_t *anchor,
				     struct srv6_error *err)
{
	struct debug_info *info = debug_info_open(kernel, kernel->vmlinux);

	if (debug_info_has_lines(info) && debug_info_find(info, TRACER_ANCHOR, 0, anchor))
		return info;
	debug_info_close(info);
	srv6_refused(err, 0, "%s", debug_info_advice(kernel));
	return NULL;
}

int lines_check(const struct kernel *kernel, struct srv6_error *err)
{
	uint64_t unused;
	struct debug_info *info = open_lines(kernel, &unused, err);

	if (!info)
		return -1;
	debug_info_close(info);
	return 0;
}

static size_t place_of(struct profile *profile, struct source_line line)
{
	list_for_each(known, &profile->lines)
		if (known->line == line.line && streq(known->function, line.function) &&
		    streq(known->within, line.within) && streq(known->file, line.file))
			return known - profile->lines.items;
	line.function = storable_text(line.function);
	line.file = storable_text(line.file);
	*list_append(&profile->lines) = line;
	return profile->lines.count - 1;
}

static void locate(struct debug_info *info, uint64_t slide, struct site *site,
		   struct profile *profile)
{
	struct code_place places[MAX_CODE_PLACES];
	const size_t count = debug_info_places(info, site->address - slide, places);

	for (size_t i = 0; i < count; i++) {
		const struct source_line line = { places[i].function ?: site->symbol.function,
						  site->symbol.function, places[i].file,
						  places[i].line };

		*list_append(&site->lines) = place_of(profile, line);
	}
}

static int add_texts(const struct machine_options *options, struct profile *profile,
		     struct srv6_error *err)
{
	struct texts places = {};
	char *texts;

	list_for_each(line, &profile->lines)
		texts_add(&places, "%u:%s", line->line, line->file);
	texts = kernel_source_lines(options->kernel, &options->request, &places, err);
	if (!texts)
		return -1;
	for (size_t i = 0; texts && i < profile->lines.count; i++) {
		const char *text = strsep(&texts, "\n");

		profile->lines.items[i].text = *text ? storable_text(text) : NULL;
	}
	return 0;
}

int lines_locate_sites(struct tracer *tracer, const struct machine_options *options,
		       struct profile *profile, struct srv6_error *err)
{
	uint64_t anchor;
	struct debug_info *info = open_lines(options->kernel, &anchor, err);

	if (!info)
		return -1;
	for (struct site *site = tracer->newest; site; site = site->older)
		if (!site->symbol.module)
			locate(info, tracer->anchor - anchor, site, profile);
	debug_info_close(info);
	return add_texts(options, profile, err);
}
