/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Resolves kernel addresses to symbols. The running kernel does that, so addresses in modules are
 * resolved too.
 */
#ifndef MEASURE_TRACE_SYMBOLS_H
#define MEASURE_TRACE_SYMBOLS_H

#include "measure/trace/trace.h"

/* Asks the module for the kernel addresses that the tracer needs: its breakpoints and `anchor`. */
int symbols_find_landmarks(struct tracer *tracer, struct srv6_error *err);

/*
 * The next two functions overwrite the scenario's addresses in the module, so the scenario cannot
 * be run afterwards.
 */
/*
 * Stores the name of the variable at that address in *name, or NULL if it is unknown. The running
 * kernel knows variables only with KALLSYMS_ALL, so its vmlinux file is searched too.
 */
int symbols_name_variable(const struct tracer *tracer, uint64_t address, const char **name,
			  struct srv6_error *err);
int symbols_name_sites(struct tracer *tracer, struct srv6_error *err);

/* Parses a symbol in the kernel's form "name.isra.0+0x12/0x80 [module]". It modifies `text`. */
struct symbol symbol_parse(char *text);

#endif
