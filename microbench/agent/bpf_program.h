/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * An XDP program that times bpf_fib_lookup(). It is never attached to a device, and runs only
 * through BPF_PROG_TEST_RUN.
 */
#ifndef AGENT_BPF_PROGRAM_H
#define AGENT_BPF_PROGRAM_H

#include <srv6/error.h>

#define BPF_ADDRESS_BYTES 16

/*
 * The input and output of one window, which is a batch of look-ups that are timed together. It
 * lives in a BPF map that the agent shares with the program through mmap().
 */
struct fib_window {
	uint64_t nanoseconds;
	uint64_t outcomes; /* the sum of the return codes of the window's look-ups */
	uint8_t gateway[BPF_ADDRESS_BYTES]; /* the gateway that the last look-up found */
	uint8_t addresses[][BPF_ADDRESS_BYTES];
};

/* The caller sets the first four members and zeroes the rest, which fib_timer_load() fills in. */
struct fib_timer {
	int family;
	unsigned int ifindex; /* the ingress device that the look-ups assume */
	/*
	 * The number of look-ups in each window. With 0, a window measures only the cost of reading
	 * the clock.
	 */
	uint32_t batch;
	uint32_t windows;

	int map, program;
	void *shared;
};

/*
 * Creates the map and loads the program. Fails with EOPNOTSUPP if the kernel has no BPF. Call
 * fib_timer_unload() afterwards, even if this fails.
 */
int fib_timer_load(struct fib_timer *timer, struct srv6_error *err);
void fib_timer_unload(struct fib_timer *timer);
struct fib_window *fib_timer_window(const struct fib_timer *timer, uint32_t index);
/*
 * Runs `count` windows, starting at index `first` and wrapping around after the last. The look-ups
 * use the routes of the calling thread's network namespace.
 */
int fib_timer_run(const struct fib_timer *timer, uint32_t first, uint32_t count,
		  struct srv6_error *err);

#endif
