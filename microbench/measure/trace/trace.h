/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A trace lists, in order, every instruction that is executed in one window, which is the timed
 * part of an operation. A step is one execution of an instruction. A site is the instruction at one
 * address, and is shared by all the steps that execute it. All are allocated in the pool.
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
	SEGMENT_GS, /* the kernel addresses per-CPU data through GS */
};

struct memory_operand {
	enum segment segment;
	int base, index; /* each is an enum general_register, or NO_REGISTER */
	uint8_t scale;
	uint64_t displacement;
	uint32_t size;
	bool is_written;
};

struct symbol {
	const char *name; /* the kernel's full name for the symbol; NULL if the address has none */
	const char *function; /* the name without the compiler's suffixes, such as .isra.0 */
	const char *module; /* the name of the module; NULL for the kernel itself */
	uint64_t offset;
};

struct site {
	uint64_t address;
	struct site *next; /* the next site in the same hash bucket */
	struct site *older; /* the next site in the list that starts at tracer->newest */

	uint8_t length;
	bool is_call, is_return, is_indirect, is_atomic, is_repeated, reads_clock;
	struct memory_operand operands[MAX_MEMORY_OPERANDS];
	size_t noperands;

	struct symbol symbol;
	/* Indexes into the profile's source lines, from the innermost inlined function outwards. */
	LIST_OF(size_t) lines;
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
	struct memory_range task, stack; /* the task_struct and the stack of the measuring task */
	struct traces deferred; /* a trace of each piece of work that the operation deferred */
};

/* The caller sets `instance`, `sampler` and `max_steps`, and zeroes the rest. */
struct tracer {
	struct instance *instance;
	const struct sampler *sampler;
	uint32_t max_steps;

	/* The addresses of the module's two functions for breakpoints; see kmod/tracing.h. */
	uint64_t tracing_point, tracing_deferred;
	/*
	 * Set by the warm-up: whether deferred work can be counted, and whether there is any to
	 * trace.
	 */
	bool counts_deferred, defers;
	uint64_t netlink_rcv_skb; /* the address of the function where netlink requests enter */
	/*
	 * The address of TRACER_ANCHOR in the running kernel. Comparing it with the address in
	 * vmlinux gives the KASLR offset.
	 */
	uint64_t anchor;
	/*
	 * The length that a trace should have: the median instruction count of the warm-up's
	 * operations, plus their deferred work. It is 0 if that is not known exactly.
	 */
	uint32_t counted;
	struct site *buckets[SITE_BUCKETS];
	struct site *newest;
	size_t nsites;
};

#define TRACER_ANCHOR "netif_receive_skb"

/* Returns the number of instructions in the trace, including those of deferred work. */
size_t trace_length(const struct trace *trace);
/*
 * Runs the scenario's operation number `position` as a verified round of one sample, and
 * single-steps through it.
 */
int trace_operation(struct tracer *tracer, size_t position, struct trace *trace,
		    struct srv6_error *err);

#endif
