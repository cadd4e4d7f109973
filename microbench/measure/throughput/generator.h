/* SPDX-License-Identifier: GPL-2.0-only */
/* A source of traffic, with the forwarder that it feeds. */
#ifndef MICROBENCH_MEASURE_THROUGHPUT_GENERATOR_H
#define MICROBENCH_MEASURE_THROUGHPUT_GENERATOR_H

#include <signal.h>

#include "lab/machine.h"
#include "measure/plan.h"
#include "measure/throughput/search.h"

/* Those that every generator honours. */
#define GENERATOR_KEYS (KEY_BIT(KEY_SEGS) | KEY_BIT(KEY_TUNSRC) | KEY_BIT(KEY_SIZE))

struct generator_options {
	const char *name; /* local, pktgen or trex://HOST */
	const char *ports; /* T-Rex's, as TX,RX */
	bool force; /* takes T-Rex's ports from their owner */
};

/* What verifying a scenario showed. */
struct feed {
	double line_rate;
	json_t *facts; /* headroom and the counters; null where they cannot be known */
};

struct generator {
	const struct generator_ops *ops;
	const struct plan *plan;
	struct machine *machine; /* NULL with T-Rex */
	json_t *environment;
	int cpu; /* that forwards */
	bool emulated;
	struct feed feeds[MAX_SCENARIOS]; /* in the order of the plan's jobs */
};

struct generator_ops {
	/* Installs the job's routes, verifies a forwarded packet, and fills in its feed. */
	int (*prepare)(struct generator *generator, size_t job, struct srv6_error *err);
	int (*offer)(struct generator *generator, size_t job, struct offer *offer,
		     struct srv6_error *err);
	/* Undoes everything, frees the generator, and returns `ret` unless that fails too. */
	int (*close)(struct generator *generator, int ret, struct srv6_error *err);
};

/* Set by SIGINT, SIGTERM and SIGHUP once a generator is open. */
extern volatile sig_atomic_t interrupted;

/* With every wanted job prepared. */
struct generator *generator_open(const struct generator_options *options,
				 struct machine_options *machine, const struct plan *plan,
				 struct srv6_error *err);
int generator_close(struct generator *generator, int ret, struct srv6_error *err);
/* Of a frame, with its FCS, preamble and gap. */
double generator_line_rate(const struct spec *spec, double gigabits);

struct generator *staged_open(bool pktgen, struct machine_options *machine, const struct plan *plan,
			      struct srv6_error *err);
struct generator *tester_open(const struct generator_options *options, const struct plan *plan,
			      struct srv6_error *err);

#endif
