/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The differential check. Two kernels get the same generated routers and steps, and the first is the
 * oracle for the second. docs/checking.md describes it, and docs/architecture.md its parts.
 */
#ifndef DIFFERENTIAL_DIFFERENTIAL_H
#define DIFFERENTIAL_DIFFERENTIAL_H

#include "differential/coverage.h"
#include "differential/difference.h"
#include "differential/generate.h"
#include "differential/reproducer.h"

enum differential_effort {
	EFFORT_USUAL, /* shrinks a few of the second kernel's failures */
	EFFORT_HUNT, /* shrinks many, and the first kernel's faults too */
	EFFORT_FIRST, /* ends at the first failure, and shrinks it */
	EFFORT_LEAST, /* ends there, and neither shrinks nor saves */
};

struct differential_options {
	uint32_t seed;
	struct generation generation; /* its modes, and whether it has only packets */
	/* Each build ends after its routers or its seconds, whichever comes first. 0 is no limit. */
	uint32_t routers, sanitized_routers;
	double seconds;
	bool uses_sanitizers; /* if both kernels are ones that we build */
	bool accepts_changes; /* so that only faults are failures */
	enum differential_effort effort;
	const char *directory; /* for reproducers; NULL for the cache */
	const struct reproducer *replayed; /* in place of generated routers; may be NULL */
	pid_t builder; /* see differential_build_ahead(); 0 for none */
};

struct finding {
	enum difference_type type;
	const char *topic; /* as in struct difference */
	const char *summary; /* one line */
	const char *report; /* the kernel's own, or NULL */
	struct texts steps; /* after the setup; none if it was not shrunk */
	bool is_sanitized; /* the build that it was found on */
	const char *reproducer; /* its path, or NULL */
	const char *replay; /* the command, which the caller adds */
};

struct findings {
	struct finding *items;
	size_t count;
};

struct differential_report {
	struct findings findings;
	bool has_failure; /* a new fault, or a change that is not accepted */
	uint32_t routers, sanitized_routers;
	uint64_t steps;
	uint32_t failing; /* routers on which the second kernel fails */
	uint32_t uncompared; /* routers that the first kernel did not survive */
	const char *last_step; /* what the second kernel did at the end of a reproducer, or NULL */
	struct texts limits; /* a sentence for each thing that could not be tested */
	/* The caller may choose files beforehand. Otherwise they are those that differ. */
	struct coverage coverage;
	bool has_coverage;
};

/* Sets the numbers of routers that `check` tries without --duration. */
void differential_set_usual_length(struct differential_options *options,
				   const struct machine_kind *kind);
/*
 * Starts the builds with sanitizers in another process, if there will be any. The other checks and the
 * first routers leave a CPU idle. Both kernels must have been prepared, and the second function must follow.
 */
void differential_build_ahead(const struct machine_options sides[2],
			      struct differential_options *options);
void differential_stop_builds(struct differential_options *options);
/* Both kernels must have been prepared. `report` starts as zeroes. */
int differential_run(const struct machine_options sides[2],
		     const struct differential_options *options, struct differential_report *report,
		     struct srv6_error *err);

#endif
