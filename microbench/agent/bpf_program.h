/* SPDX-License-Identifier: GPL-2.0-only */
/* An XDP program that times bpf_fib_lookup(). It is only ever run by BPF_PROG_TEST_RUN. */
#ifndef AGENT_BPF_PROGRAM_H
#define AGENT_BPF_PROGRAM_H

#include <srv6/error.h>

#define BPF_ADDRESS_BYTES 16

/* One sample's input and output, in the memory that we share with the program. */
struct fib_window {
	uint64_t nanoseconds;
	uint64_t outcomes; /* the sum of what its look-ups returned */
	uint8_t gateway[BPF_ADDRESS_BYTES]; /* that the last one found */
	uint8_t addresses[][BPF_ADDRESS_BYTES];
};

/* Set the first four. The rest are zeroes until it is loaded. */
struct fib_timer {
	int family;
	unsigned int ifindex; /* that packets are taken to arrive by */
	uint32_t batch; /* look-ups in a window; with 0 the windows are empty */
	uint32_t windows;

	int map, program;
	void *shared;
};

/* Fails with EOPNOTSUPP if the kernel has no BPF. Unload it also after a failure. */
int fib_timer_load(struct fib_timer *timer, struct srv6_error *err);
void fib_timer_unload(struct fib_timer *timer);
struct fib_window *fib_timer_window(const struct fib_timer *timer, uint32_t index);
/* Goes through so many windows, round and round, in the routes of the calling thread's namespace. */
int fib_timer_run(const struct fib_timer *timer, uint32_t first, uint32_t count,
		  struct srv6_error *err);

#endif
