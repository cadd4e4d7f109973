// SPDX-License-Identifier: GPL-2.0-only
/*
 * Looks up symbols and source lines with libdw. An instruction in inlined code has several source
 * lines: one in the innermost inlined function, and one in each function that it was inlined
 * through. DWARF's line table has only the innermost line. Each of the others is recorded as the
 * call site of an inlined function.
 */
#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <inttypes.h>

#include "lab/cache.h"
#include "lab/debug_info.h"

#define MAX_PADDING 128

struct debug_info {
	Dwfl *session; /* NULL after debug_info_close() */
	Dwfl_Module *module; /* NULL if the file cannot be read */
	Dwarf *dwarf;
	Dwarf_Addr bias; /* add it to an address in the DWARF data to get a symbol's address */
	Dwarf_Die unit; /* the compilation unit of the last look-up, which is tried first */
	bool has_unit;
	bool is_labs;
};

static int find_nothing(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
			const char *file, const char *link, GElf_Word crc, char **found)
{
	return -1;
}

void debug_info_close(struct debug_info *info)
{
	dwfl_end(info->session);
	*info = (struct debug_info){};
}

static void release(void *info)
{
	debug_info_close(info);
}

struct debug_info *debug_info_open(const struct kernel *kernel, const char *path)
{
	static const Dwfl_Callbacks callbacks = { .find_debuginfo = find_nothing };
	struct debug_info *info = pool_alloc(1, sizeof(*info));
	Dwfl *session = dwfl_begin(&callbacks);

	info->session = session;
	pool_adopt(info, release);
	info->is_labs = *kernel->tree;
	info->module = dwfl_report_elf(session, "vmlinux", path, -1, 0, true);
	dwfl_report_end(session, NULL, NULL);
	info->dwarf = dwfl_module_getdwarf(info->module, &info->bias);
	return info;
}

bool debug_info_has_lines(const struct debug_info *info)
{
	return info->dwarf;
}

const char *debug_info_advice(const struct kernel *kernel)
{
	return pool_printf(
		"source lines need debug information, and Linux %s has none here. The lab's own builds have it: add --config small. Or install linux-image-%s-dbg, or build with CONFIG_DEBUG_INFO",
		kernel->release, kernel->release);
}

bool debug_info_find(const struct debug_info *info, const char *name, uint64_t size,
		     uint64_t *address)
{
	const int count = dwfl_module_getsymtab(info->module);
	int found = 0;

	for (int i = 0; i < count; i++) {
		GElf_Addr start;
		GElf_Sym symbol;
		const char *own = dwfl_module_getsym_info(info->module, i, &symbol, &start, NULL,
							  NULL, NULL);

		/* The size that the kernel prints includes the padding up to the next symbol. */
		if (own && streq(own, name) &&
		    (!size || (symbol.st_size <= size && size - symbol.st_size <= MAX_PADDING))) {
			*address = start;
			found++;
		}
	}
	return found == 1;
}

const char *debug_info_name(const struct debug_info *info, uint64_t address)
{
	GElf_Off offset;
	GElf_Sym symbol;
	const char *name = dwfl_module_addrinfo(info->module, address, &offset, &symbol, NULL, NULL,
						NULL);

	if (!name || GELF_ST_TYPE(symbol.st_info) != STT_FUNC)
		return NULL;
	return pool_printf("%s+0x%" PRIx64 "/0x%" PRIx64, name, offset, symbol.st_size);
}

const char *debug_info_variable(const struct debug_info *info, uint64_t address)
{
	GElf_Off offset;
	GElf_Sym symbol;
	const char *name = dwfl_module_addrinfo(info->module, address, &offset, &symbol, NULL, NULL,
						NULL);

	if (!name || GELF_ST_TYPE(symbol.st_info) != STT_OBJECT || offset >= symbol.st_size)
		return NULL;
	return pool_printf("%s", name);
}

/*
 * Sets info->unit to the compilation unit that contains the address, and returns false if none
 * does. dwarf_addrdie() cannot be used, since it needs .debug_aranges, which clang does not write.
 */
static bool find_unit(struct debug_info *info, Dwarf_Addr address)
{
	Dwarf_CU *unit = NULL;

	if (info->has_unit && dwarf_haspc(&info->unit, address) > 0)
		return true;
	info->has_unit = false;
	while (!info->has_unit &&
	       dwarf_get_units(info->dwarf, unit, &unit, NULL, NULL, &info->unit, NULL) == 0)
		info->has_unit = dwarf_haspc(&info->unit, address) > 0;
	return info->has_unit;
}

/*
 * Fills `functions` with the function that contains the address, followed by the functions that are
 * inlined at that address, from the outermost to the innermost. Returns their number.
 */
static size_t find_functions(Dwarf_Die scope, Dwarf_Addr address, Dwarf_Die *functions)
{
	size_t count = 0;
	int end = dwarf_child(&scope, &scope);

	while (!end && count < MAX_CODE_PLACES) {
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

static const char *short_path(const struct debug_info *info, const char *path)
{
	if (info->is_labs)
		path = cache_source_path(path);
	return starts_with(path, "./") ? path + strlen("./") : path;
}

size_t debug_info_places(struct debug_info *info, uint64_t address,
			 struct code_place places[MAX_CODE_PLACES])
{
	Dwarf_Die functions[MAX_CODE_PLACES];
	Dwarf_Files *paths;
	size_t count = 0;
	const char *path;
	Dwarf_Line *row;
	int number;

	address -= info->bias;
	if (!info->dwarf || !find_unit(info, address))
		return 0;
	row = dwarf_getsrc_die(&info->unit, address);
	if (dwarf_lineno(row, &number) || dwarf_getsrcfiles(&info->unit, &paths, NULL))
		return 0;
	path = dwarf_linesrc(row, NULL, NULL);

	for (size_t i = find_functions(info->unit, address, functions); i > 0 && path; i--) {
		Dwarf_Die *function = &functions[i - 1];

		places[count++] = (struct code_place){ dwarf_diename(function),
						       short_path(info, path), number };
		path = dwarf_filesrc(paths, number_of(function, DW_AT_call_file), NULL, NULL);
		number = (int)number_of(function, DW_AT_call_line);
	}
	return count;
}
