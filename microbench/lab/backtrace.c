// SPDX-License-Identifier: GPL-2.0-only
/*
 * A kernel prints a code address as "name+0x12/0x80". That form can be looked up in vmlinux even
 * with KASLR. UML prints some addresses as plain numbers, and a relinked UML kernel (lab/layout.h)
 * prints all of them that way. We first convert those numbers to the named form, using the symbols
 * of the booted image. The offsets are valid in vmlinux too, since relinking does not change the
 * code inside a function.
 */
#include <regex.h>

#include "lab/backtrace.h"
#include "lab/debug_info.h"

#define BARE_ADDRESS "\\b0x[0-9a-f]{8,16}\\b"
#define NAMED_ADDRESS "([[:alnum:]_.]+)\\+(0x[0-9a-f]+)/(0x[0-9a-f]+)( \\[)?"

struct annotator {
	struct debug_info *vmlinux;
	/*
	 * The booted image. Its symbols are available only under UML, where the image is an ELF
	 * file and runs at the addresses given in that file.
	 */
	struct debug_info *image;
	regex_t bare, named;
};

/*
 * Replaces the first plain address in the line that lies in a function with "name+offset/size". An
 * address of data may come before it, and is skipped.
 */
static const char *name_address(const struct annotator *annotator, const char *line)
{
	regmatch_t match;

	for (const char *rest = line; !regexec(&annotator->bare, rest, 1, &match, 0);
	     rest += match.rm_eo) {
		const char *address = rest + match.rm_so;
		const char *name = debug_info_name(annotator->image, strtoull(address, NULL, 16));

		if (name)
			return pool_printf("%.*s%s%s", (int)(address - line), line, name,
					   rest + match.rm_eo);
	}
	return line;
}

static const char *add_places(const struct annotator *annotator, const char *line)
{
	struct code_place places[MAX_CODE_PLACES];
	const char *name, *list = "";
	regmatch_t groups[5];
	uint64_t address, offset;
	size_t count;

	/*
	 * Skip a warning, which already names its source line. Also skip an address that is
	 * followed by "[module]", since that code is not in vmlinux.
	 */
	if (strstr(line, "WARNING:") ||
	    regexec(&annotator->named, line, ARRAY_SIZE(groups), groups, 0) || groups[4].rm_so >= 0)
		return line;
	name = pool_printf("%.*s", groups[1].rm_eo - groups[1].rm_so, line + groups[1].rm_so);
	if (!debug_info_find(annotator->vmlinux, name, strtoull(line + groups[3].rm_so, NULL, 16),
			     &address))
		return line;
	offset = strtoull(line + groups[2].rm_so, NULL, 16);
	address += offset;
	/*
	 * Except for the faulting instruction, the address is a return address. Step back, so that
	 * it points into the call instruction.
	 */
	if (!strstr(line, "RIP:") && !strstr(line, " ip ") && offset)
		address--;
	count = debug_info_places(annotator->vmlinux, address, places);
	for (size_t i = 0; i < count; i++)
		list = pool_join(list, ", inlined at ",
				 pool_printf("%s:%u", places[i].file, places[i].line));
	return count ? pool_printf("%s (%s)", line, list) : line;
}

const char *backtrace_annotate(const struct running_code *code, const char *text)
{
	struct annotator annotator = {};
	char *rest = pool_printf("%s", text);
	struct texts lines = {};

	if (!code->kernel)
		return text;
	if (regcomp(&annotator.bare, BARE_ADDRESS, REG_EXTENDED))
		return text;
	if (regcomp(&annotator.named, NAMED_ADDRESS, REG_EXTENDED) == 0) {
		annotator.vmlinux = debug_info_open(code->kernel, code->kernel->vmlinux);
		annotator.image = debug_info_open(code->kernel, code->image);
		while (rest)
			*list_append(&lines) = add_places(
				&annotator, name_address(&annotator, strsep(&rest, "\n")));
		text = texts_join(&lines, "\n");
		debug_info_close(annotator.image);
		debug_info_close(annotator.vmlinux);
		regfree(&annotator.named);
	}
	regfree(&annotator.bare);
	return text;
}
