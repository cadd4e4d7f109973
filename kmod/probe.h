/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The table of probes. A probe is one thing that the module can measure, and the first word of a
 * control line names it. Code outside a probe's own file asks what it can do, and never which it
 * is.
 *
 * To add one, define `const struct probe NAME_probe` in a new file, and list NAME below.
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
	/* The keys that it takes, in the order in which an error lists them. NULL ends the list. */
	const struct param_key *const *keys;
	/*
	 * Its parameters before any key is read. A probe with keys of its own has a struct for
	 * them, whose first member is this one. params_size is the size of the whole.
	 */
	const struct params *defaults;
	size_t params_size;
	int family; /* of the addresses that it takes; AF_UNSPEC for both IPv4 and IPv6 */
	/* It calls run_sample(), and its result has a histogram. Otherwise that is one line. */
	bool takes_samples;
	/* Checks the keys against each other, and measures. The task is pinned to cpu= by then. */
	int (*run)(struct run *run);
};

#define DECLARE_PROBE(name) extern const struct probe name##_probe;
FOR_EACH_PROBE(DECLARE_PROBE)

/* Parses a control line, which it cuts up, and runs its probe. */
int probe_run_line(struct run *run, char *line);

#endif
