/* SPDX-License-Identifier: GPL-2.0-only */
/* Decodes x86-64 instructions, as far as a profile needs: calls, returns and memory accesses. */
#ifndef MEASURE_TRACE_INSTRUCTION_H
#define MEASURE_TRACE_INSTRUCTION_H

#include "measure/trace/trace.h"

/*
 * Decodes an instruction into `site`, whose address must be set. Returns false if the bytes do not
 * hold a complete, valid instruction.
 */
bool instruction_decode(const uint8_t *bytes, size_t len, struct site *site);
/* Appends to the trace the memory accesses that the instruction will make with these registers. */
void instruction_note_accesses(const struct site *site, const struct registers *registers,
			       struct trace *trace);

#endif
