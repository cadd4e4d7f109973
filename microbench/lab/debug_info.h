/* SPDX-License-Identifier: GPL-2.0-only */
/* A kernel's symbols and source lines, from its ELF file. All addresses are those of the file. */
#ifndef LAB_DEBUG_INFO_H
#define LAB_DEBUG_INFO_H

#include "lab/kernel.h"

#define MAX_CODE_PLACES 64

struct debug_info;

struct code_place {
	const char *function; /* NULL if it is unknown */
	const char *file;
	unsigned int line;
};

/* Returns a part of the pool. A file that cannot be read has no symbols and no lines. */
struct debug_info *debug_info_open(const struct kernel *kernel, const char *path);
/* Gives its file and memory back before the pool does. What it has returned goes with them. */
void debug_info_close(struct debug_info *info);
bool debug_info_has_lines(const struct debug_info *info);
/* A sentence that says that the kernel has no lines, and how to get them. */
const char *debug_info_advice(const struct kernel *kernel);

/* Finds a function of that size, or of any with 0. Fails if there is none, or more than one. */
bool debug_info_find(const struct debug_info *info, const char *name, uint64_t size,
		     uint64_t *address);
/* Gives "name+0x12/0x80" as the kernel would print it, or NULL for an address in no function. */
const char *debug_info_name(const struct debug_info *info, uint64_t address);
/* The name of the variable that has the address, or NULL. */
const char *debug_info_variable(const struct debug_info *info, uint64_t address);
/* The instruction's line, and then those of the calls through which it was inlined. */
size_t debug_info_places(struct debug_info *info, uint64_t address,
			 struct code_place places[MAX_CODE_PLACES]);

#endif
