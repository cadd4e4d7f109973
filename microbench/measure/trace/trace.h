/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A trace is every instruction of one window, in order. A site is an instruction's place in the code,
 * and is shared by all the steps that run it. All of it lives in the pool.
 */
#ifndef MEASURE_TRACE_TRACE_H
#define MEASURE_TRACE_TRACE_H

#include "lab/debugger.h"
#include "measure/sampling.h"

#define CACHE_LINE 64
#define MAX_MEMORY_OPERANDS 3
#define NO_REGISTER (-1)
#define SITE_BUCKETS 4096

enum segment {
	SEGMENT_FLAT,
	SEGMENT_FS,
	SEGMENT_GS, /* per-CPU data */
};

struct memory_operand {
	enum segment segment;
	int base, index; /* of enum general_register, or NO_REGISTER */
	uint8_t scale;
	uint64_t displacement;
	uint32_t size;
	bool is_written;
};

struct symbol {
	const char *name; /* as the kernel has it; NULL if it has none */
	const char *function; /* without the compiler's suffixes, such as .isra.0 */
	const char *module; /* NULL for the kernel itself */
	uint64_t offset;
};

struct site {
	uint64_t address;
	struct site *next; /* in its bucket */
	struct site *older; /* of all the tracer's */

	uint8_t length;
	bool is_call, is_return, is_indirect, is_atomic, is_repeated, reads_clock;
	struct memory_operand operands[MAX_MEMORY_OPERANDS];
	size_t noperands;

	struct symbol symbol;
	LIST_OF(size_t)
	lines; /* places in the profile's, from the innermost inlined function out */
};

struct step {
	const struct site *site;
	uint64_t stack_pointer;
};

struct access {
	const struct site *site;
	uint64_t address;
	uint32_t size;
	bool is_write;
};

struct memory_range {
	uint64_t start, size;
};

struct traces {
	struct trace *items;
	size_t count;
};

struct trace {
	LIST_OF(struct step) steps;
	LIST_OF(struct access) accesses;
	struct memory_range task, stack; /* of the task that measures */
	struct traces deferred; /* the windows of the work that it left for later */
};

/* Set the first three, and leave the rest zero. */
struct tracer {
	struct instance *instance;
	const struct sampler *sampler;
	uint32_t max_steps;

	uint64_t tracing_point, tracing_deferred; /* the module's; see kmod/tracing.h */
	bool counts_deferred, defers; /* as the warm-up has found */
	uint64_t netlink_rcv_skb; /* where a request of the control plane enters */
	uint64_t anchor; /* where TRACER_ANCHOR lies, which tells how far the kernel was moved */
	uint32_t counted; /* the median of a warm-up, where the clock counts instructions; else 0 */
	struct site *buckets[SITE_BUCKETS];
	struct site *newest;
	size_t nsites;
};

#define TRACER_ANCHOR "netif_receive_skb"

/* Its instructions, with the deferred ones. */
size_t trace_length(const struct trace *trace);
/* Takes a verified round of one operation, the `position`th of the scenario, and steps through it. */
int trace_operation(struct tracer *tracer, size_t position, struct trace *trace,
		    struct srv6_error *err);

#endif
