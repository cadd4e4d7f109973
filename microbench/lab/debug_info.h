/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Reads a kernel's symbols and source lines from its ELF file. All addresses are those in the file,
 * without any relocation at boot.
 */
#ifndef LAB_DEBUG_INFO_H
#define LAB_DEBUG_INFO_H

#include "lab/kernel.h"

#define MAX_CODE_PLACES 64

struct debug_info;

struct code_place {
	const char *function; /* NULL if the function's name is unknown */
	const char *file;
	unsigned int line;
};

/*
 * Opens an ELF file of the kernel. The result is allocated from the pool. If the file cannot be
 * read, the result simply has no symbols and no lines.
 */
struct debug_info *debug_info_open(const struct kernel *kernel, const char *path);
/*
 * Closes the file and frees its memory now, instead of leaving that to the memory pool. The strings
 * that debug_info_places() has returned become invalid.
 */
void debug_info_close(struct debug_info *info);
bool debug_info_has_lines(const struct debug_info *info);
/*
 * Returns a sentence which tells the user that the kernel lacks debug information, and how to get
 * it.
 */
const char *debug_info_advice(const struct kernel *kernel);

/*
 * Looks up the address of a function by its name and size. A size of 0 matches any size. Returns
 * false unless exactly one symbol matches.
 */
bool debug_info_find(const struct debug_info *info, const char *name, uint64_t size,
		     uint64_t *address);
/*
 * Returns the address as the kernel would print it, as in "name+0x12/0x80", or NULL if it is in no
 * function.
 */
const char *debug_info_name(const struct debug_info *info, uint64_t address);
/* Returns the name of the variable that contains the address, or NULL. */
const char *debug_info_variable(const struct debug_info *info, uint64_t address);
/*
 * Fills `places` with the source line of the instruction at the address, followed by the call sites
 * through which that line was inlined. Returns the number of places.
 */
size_t debug_info_places(struct debug_info *info, uint64_t address,
			 struct code_place places[MAX_CODE_PLACES]);

#endif
