/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What a reviewer asks about a measurement: the kernel, the machine, the clock and the options.
 * docs/formats.md explains each member. Only `machine` and `kernel` are always there; the others may
 * be absent, in the ways that base/fields.h gives.
 */
#ifndef MICROBENCH_RESULT_ENVIRONMENT_H
#define MICROBENCH_RESULT_ENVIRONMENT_H

#include "base/fields.h"

struct vulnerability {
	const char *name, *state;
};

struct vulnerabilities {
	struct vulnerability *items;
	size_t count;
};

struct environment {
	const char *version; /* of srv6bench */
	struct texts command; /* its words, after the program's name */
	const char *machine;

	const char *kernel, *kernel_build, *compiler;
	const char *boot_parameters, *append;
	enum switch_state init_on_alloc;
	struct vulnerabilities vulnerabilities;
	/* Of a kernel that the lab built. */
	const char *source, *tree, *config;
	struct texts patches, config_additions;
	double layouts; /* of its code, that the runs took in turn; absent where time is not real */

	const char *cpu_model, *emulated_cpu;
	double cpus;
	double cpu, second_cpu;
	const char *cpu_kind, *governor;
	enum switch_state shared_core, turbo;

	const char *clock;
	double clock_khz, clock_step, timer_overhead;

	double seed;
	const char *table_hash, *setup;
	const char *pairing; /* the same in two results that took turns */

	/* Of throughput. */
	const char *generator, *method;
	double trial_seconds, loss;
	struct texts hazards;

	const struct json_t *stored; /* what it was read from, with the keys that we do not know */
};

/* For a field that holds a struct environment. */
extern const struct field_type field_environment;

/* With everything absent. */
struct environment environment_empty(void);

/* The values are in JSON's notation, and an absent one is "null". */
struct environment_difference {
	const char *key, *before, *after;
};

struct differences {
	struct environment_difference *items;
	size_t count;
};

/* Keys that only a newer srv6bench knows are compared too. A nested key is "outer.inner". */
struct differences environment_differences(const struct environment *before,
					   const struct environment *after);

#endif
