/* SPDX-License-Identifier: GPL-2.0-only */
/* Names for addresses. The running kernel gives them, so its modules have names too. */
#ifndef MEASURE_TRACE_SYMBOLS_H
#define MEASURE_TRACE_SYMBOLS_H

#include "measure/trace/trace.h"

/* Sets the tracer's tracing_point and anchor. */
int symbols_find_landmarks(struct tracer *tracer, struct srv6_error *err);

/* These overwrite the scenario's addresses, so it cannot be run afterwards. */
/* The variable at that address, or NULL. Only a kernel with KALLSYMS_ALL knows, so its file is asked too. */
int symbols_name_variable(const struct tracer *tracer, uint64_t address, const char **name,
			  struct srv6_error *err);
int symbols_name_sites(struct tracer *tracer, struct srv6_error *err);

/* From the kernel's "name.isra.0+0x12/0x80 [module]", which it cuts up. */
struct symbol symbol_parse(char *text);

#endif
