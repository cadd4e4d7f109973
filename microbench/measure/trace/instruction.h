/* SPDX-License-Identifier: GPL-2.0-only */
/* What an x86-64 instruction does, as far as a profile asks. */
#ifndef MEASURE_TRACE_INSTRUCTION_H
#define MEASURE_TRACE_INSTRUCTION_H

#include "measure/trace/trace.h"

/* Fills in a site that has its address. Returns false if the bytes are no whole instruction. */
bool instruction_decode(const uint8_t *bytes, size_t len, struct site *site);
/* Adds what the instruction is about to touch. */
void instruction_note_accesses(const struct site *site, const struct registers *registers,
			       struct trace *trace);

#endif
