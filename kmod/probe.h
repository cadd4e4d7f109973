/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The table of probes. A probe is one thing that the module can measure, and the first word of a
 * control line names it. Code outside a probe's own file may test the members of struct probe, but
 * must never test which probe is running.
 *
 * To add a probe, define `const struct probe NAME_probe` in a new file, and list NAME below.
 */
#ifndef KMOD_PROBE_H
#define KMOD_PROBE_H

#include "run.h"

/* clang-format off */
#define FOR_EACH_PROBE(row) \
	row(fib4)           \
	row(fib6)           \
	row(packet)         \
	row(inspect)        \
	row(guard)          \
	row(load)           \
	row(symbols)        \
	row(checksum)
/* clang-format on */

struct probe {
	const char *name;
	/*
	 * The keys that the probe accepts, ending with NULL. Error messages list them in this
	 * order.
	 */
	const struct param_key *const *keys;
	/*
	 * The default values of the probe's parameters. A probe with keys of its own defines a
	 * larger struct, whose first member is the struct params that this points to. params_size
	 * is the size of that whole struct.
	 */
	const struct params *defaults;
	size_t params_size;
	/* The address family that the probe accepts; AF_UNSPEC for both IPv4 and IPv6. */
	int family;
	/*
	 * True if the probe calls run_sample(), so that its result has a histogram. Otherwise the
	 * result is a single line.
	 */
	bool takes_samples;
	/*
	 * Checks that the keys are consistent, and does the measurement. The task is already pinned
	 * to the CPU of cpu=.
	 */
	int (*run)(struct run *run);
};

#define DECLARE_PROBE(name) extern const struct probe name##_probe;
FOR_EACH_PROBE(DECLARE_PROBE)

/* Parses a control line, modifying it in place, and runs the probe that it names. */
int probe_run_line(struct run *run, char *line);

#endif
