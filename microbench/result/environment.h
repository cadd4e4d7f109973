/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The environment records the conditions of a measurement: the kernel, the machine, the clock and
 * the options. docs/formats.md explains each member. Only `machine` and `kernel` are always set.
 * The other members may be absent, which base/fields.h defines for each type (NULL, NAN and so on).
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
	const char *version; /* the version of srv6bench that measured */
	struct texts command; /* the command line, without the program's name */
	const char *machine;

	const char *kernel, *kernel_build, *compiler;
	const char *boot_parameters, *append;
	enum switch_state init_on_alloc;
	struct vulnerabilities vulnerabilities;
	/* These five are set only if srv6bench built the kernel itself. */
	const char *source, *tree, *config;
	struct texts patches, config_additions;
	/*
	 * The number of different link orders of the kernel's code that the runs used. It is absent
	 * on machines that do not measure real time.
	 */
	double layouts;

	const char *cpu_model, *emulated_cpu;
	double cpus;
	double cpu, second_cpu;
	const char *cpu_kind, *governor;
	enum switch_state shared_core, turbo;

	const char *clock;
	double clock_khz, clock_step, timer_overhead;

	double seed;
	const char *table_hash, *setup;
	/* A random id that two results share if they were measured in alternating rounds. */
	const char *pairing;

	/* These are set only for throughput measurements. */
	const char *generator, *method;
	double trial_seconds, loss;
	struct texts hazards;

	/* The JSON that this was loaded from, including unknown keys, or NULL. */
	const struct json_t *stored;
};

/* The field type for a member that is a struct environment. */
extern const struct field_type field_environment;

/* Returns an environment in which every member is absent. */
struct environment environment_empty(void);

/* A key whose value differs. Both values are JSON text, with "null" for an absent value. */
struct environment_difference {
	const char *key, *before, *after;
};

struct differences {
	struct environment_difference *items;
	size_t count;
};

/*
 * Lists the keys whose values differ, including keys that only a newer srv6bench knows. A nested
 * key is named "outer.inner".
 */
struct differences environment_differences(const struct environment *before,
					   const struct environment *after);

#endif
