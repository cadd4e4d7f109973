/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The differential check. It runs the same randomly generated router configurations and packets on
 * two kernels, and reports where the second kernel behaves differently from the first. One "router"
 * is one generated sequence of steps (sequence.h). docs/checking.md describes the check, and
 * docs/architecture.md describes its parts.
 */
#ifndef DIFFERENTIAL_DIFFERENTIAL_H
#define DIFFERENTIAL_DIFFERENTIAL_H

#include "differential/coverage.h"
#include "differential/difference.h"
#include "differential/generate.h"
#include "differential/reproducer.h"

/*
 * How much work goes into the differences that are found. To "shrink" a difference is to reduce its
 * sequence to the few steps that cause it.
 */
enum differential_effort {
	EFFORT_USUAL, /* shrink a few of the second kernel's failures */
	EFFORT_HUNT, /* shrink many differences, including the first kernel's faults */
	EFFORT_FIRST, /* stop at the first failure, and shrink it */
	EFFORT_LEAST, /* stop at the first failure, without shrinking or saving it */
};

struct differential_options {
	uint32_t seed;
	struct generation generation; /* the caller sets only `modes` and `has_only_packets` */
	/*
	 * The check has two phases: it runs on the ordinary builds of the kernels, and then on
	 * builds with sanitizers. The first phase tries at most `routers` routers, and the second
	 * at most `sanitized_routers`. A phase also ends when it has used its share of `seconds`.
	 * In all three members, 0 means no limit.
	 */
	uint32_t routers, sanitized_routers;
	double seconds;
	bool uses_sanitizers; /* has an effect only if srv6bench builds both kernels */
	bool accepts_changes; /* a change in behaviour is not a failure; only a new fault is */
	enum differential_effort effort;
	const char *directory; /* where to save reproducers; NULL for the cache directory */
	/* A reproducer to run instead of generated routers, or NULL. */
	const struct reproducer *replayed;
	pid_t builder; /* the process that differential_build_ahead() started, or 0 */
};

struct finding {
	enum difference_type type;
	const char *topic; /* see `topic` in struct difference */
	const char *summary; /* a description in one line */
	const char *report; /* the kernel's own crash report or warning, or NULL */
	/*
	 * Descriptions of the steps that follow the set-up; empty unless the finding was shrunk or
	 * replayed.
	 */
	struct texts steps;
	bool is_sanitized; /* it was found on the build with sanitizers */
	const char *reproducer; /* the path of the saved reproducer, or NULL */
	const char *replay; /* the command that replays the reproducer; the caller fills it in */
};

struct findings {
	struct finding *items;
	size_t count;
};

struct differential_report {
	struct findings findings;
	bool has_failure; /* there is a new fault, or a change in behaviour that is not accepted */
	uint32_t routers, sanitized_routers;
	uint64_t steps;
	uint32_t failing; /* the number of routers on which the second kernel failed */
	uint32_t uncompared; /* the number of routers on which the first kernel died */
	/* What the second kernel did at the last step of a replayed reproducer, or NULL. */
	const char *last_step;
	struct texts limits; /* a sentence for each thing that could not be tested */
	/*
	 * The caller may select the files for coverage beforehand. If it selects none, the files
	 * that differ between the two kernels are used.
	 */
	struct coverage coverage;
	bool has_coverage;
};

/* Sets the numbers of routers that `srv6bench check` tries when --duration is not given. */
void differential_set_usual_length(struct differential_options *options,
				   const struct machine_kind *kind);
/*
 * Starts to build the kernels with sanitizers in a child process, if those builds will be needed.
 * This uses a CPU that the other checks and the first routers would leave idle. Both kernels must
 * have been prepared with machine_prepare(). Call differential_stop_builds() afterwards.
 */
void differential_build_ahead(const struct machine_options sides[2],
			      struct differential_options *options);
void differential_stop_builds(struct differential_options *options);
/*
 * Runs the check. Both kernels must have been prepared with machine_prepare(), and the caller must
 * have zero-initialised `report`.
 */
int differential_run(const struct machine_options sides[2],
		     const struct differential_options *options, struct differential_report *report,
		     struct srv6_error *err);

#endif
