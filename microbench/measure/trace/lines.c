// SPDX-License-Identifier: GPL-2.0-only
/*
 * An instruction has a line in the function that holds it, and one more in each function that was
 * inlined on the way to it. DWARF has the innermost in its table of lines, and each of the others
 * as the place where the next was called.
 */
#include <dwarf.h>
#include <elfutils/libdwfl.h>

#include "measure/trace/lines.h"

#define MAX_INLINED 64
#define LAB_TREE "/tree/" /* ends the path of the lab's work tree */

struct debug_file {
	Dwfl *session;
	Dwarf *dwarf;
	uint64_t slide; /* from an address in the file to one in the guest */
	Dwarf_Die unit; /* the last that had an address */
	bool has_unit;
	bool is_labs;
};

static int find_nothing(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
			const char *file, const char *link, GElf_Word crc, char **found)
{
	return -1;
}

static bool find_anchor(Dwfl_Module *module, GElf_Addr *address)
{
	const int count = dwfl_module_getsymtab(module);

	for (int i = 0; i < count; i++) {
		GElf_Sym symbol;
		const char *name = dwfl_module_getsym_info(module, i, &symbol, address, NULL, NULL,
							   NULL);

		if (name && streq(name, TRACER_ANCHOR))
			return true;
	}
	return false;
}

/* dwfl_end() must follow, also after a failure. */
static int open_debug_file(const struct kernel *kernel, uint64_t anchor, struct debug_file *file,
			   struct srv6_error *err)
{
	static const Dwfl_Callbacks callbacks = { .find_debuginfo = find_nothing };
	Dwfl_Module *module;
	GElf_Addr linked;
	Dwarf_Addr bias;

	*file = (struct debug_file){ dwfl_begin(&callbacks), .is_labs = *kernel->tree };
	module = dwfl_report_elf(file->session, "vmlinux", kernel->vmlinux, -1, 0, true);
	dwfl_report_end(file->session, NULL, NULL);
	if (module && find_anchor(module, &linked))
		file->dwarf = dwfl_module_getdwarf(module, &bias);
	if (!file->dwarf)
		return srv6_refused(
			err, 0,
			"source lines need debug information, and Linux %s has none here. The lab's own builds have it: add --config small. Or install linux-image-%s-dbg, or build with CONFIG_DEBUG_INFO",
			kernel->release, kernel->release);
	file->slide = anchor - (linked - bias);
	return 0;
}

int lines_check(const struct kernel *kernel, struct srv6_error *err)
{
	struct debug_file file;
	const int ret = open_debug_file(kernel, 0, &file, err);

	dwfl_end(file.session);
	return ret;
}

/* dwarf_addrdie() would need .debug_aranges, which clang does not write. */
static bool find_unit(struct debug_file *file, Dwarf_Addr address)
{
	Dwarf_CU *unit = NULL;

	if (file->has_unit && dwarf_haspc(&file->unit, address) > 0)
		return true;
	file->has_unit = false;
	while (!file->has_unit &&
	       dwarf_get_units(file->dwarf, unit, &unit, NULL, NULL, &file->unit, NULL) == 0)
		file->has_unit = dwarf_haspc(&file->unit, address) > 0;
	return file->has_unit;
}

/* The function that has the address, and those inlined there, from the outermost. */
static size_t find_functions(Dwarf_Die scope, Dwarf_Addr address, Dwarf_Die *functions)
{
	size_t count = 0;
	int end = dwarf_child(&scope, &scope);

	while (!end && count < MAX_INLINED) {
		const int tag = dwarf_tag(&scope);

		if (dwarf_haspc(&scope, address) <= 0) {
			end = dwarf_siblingof(&scope, &scope);
			continue;
		}
		if (tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine)
			functions[count++] = scope;
		end = dwarf_child(&scope, &scope);
	}
	return count;
}

static Dwarf_Word number_of(Dwarf_Die *die, unsigned int name)
{
	Dwarf_Attribute attribute;
	Dwarf_Word number = 0;

	dwarf_formudata(dwarf_attr(die, name, &attribute), &number);
	return number;
}

static const char *short_path(const struct debug_file *file, const char *path)
{
	const char *tree;

	while (file->is_labs && (tree = strstr(path, LAB_TREE)))
		path = tree + strlen(LAB_TREE);
	return starts_with(path, "./") ? path + strlen("./") : path;
}

static size_t place_of(struct profile *profile, struct source_line line)
{
	list_for_each(known, &profile->lines)
		if (known->line == line.line && streq(known->function, line.function) &&
		    streq(known->within, line.within) && streq(known->file, line.file))
			return known - profile->lines.items;
	/* libdw's texts go with its session. */
	line.function = storable_text(line.function);
	line.file = storable_text(line.file);
	*list_append(&profile->lines) = line;
	return profile->lines.count - 1;
}

static void locate(struct debug_file *file, struct site *site, struct profile *profile)
{
	const Dwarf_Addr address = site->address - file->slide;
	Dwarf_Die functions[MAX_INLINED];
	Dwarf_Files *paths;
	Dwarf_Line *row;
	const char *path;
	int number;

	if (site->symbol.module || !find_unit(file, address))
		return;
	row = dwarf_getsrc_die(&file->unit, address);
	if (dwarf_lineno(row, &number) || dwarf_getsrcfiles(&file->unit, &paths, NULL))
		return;
	path = dwarf_linesrc(row, NULL, NULL);

	for (size_t i = find_functions(file->unit, address, functions); i > 0 && path; i--) {
		Dwarf_Die *function = &functions[i - 1];
		const struct source_line line = { dwarf_diename(function) ?: site->symbol.function,
						  site->symbol.function, short_path(file, path),
						  number };

		*list_append(&site->lines) = place_of(profile, line);
		path = dwarf_filesrc(paths, number_of(function, DW_AT_call_file), NULL, NULL);
		number = (int)number_of(function, DW_AT_call_line);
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
	struct debug_file file;
	const int ret = open_debug_file(options->kernel, tracer->anchor, &file, err);

	for (struct site *site = tracer->newest; !ret && site; site = site->older)
		locate(&file, site, profile);
	dwfl_end(file.session);
	return ret ?: add_texts(options, profile, err);
}
