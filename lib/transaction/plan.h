/* SPDX-License-Identifier: GPL-2.0-only */
/* What the parts of a plan share. */
#ifndef LIB_PLAN_PLAN_H
#define LIB_PLAN_PLAN_H

#include <srv6/fib.h>
#include <srv6/plan.h>

#include "steps.h"

struct srv6_plan {
	struct srv6_nl *nl;
	struct srv6_plan_options options;
	struct srv6_devices devices;
	struct steps steps;
	bool declared; /* made by srv6_plan_converge() */
	const char *unit; /* what a step's `line` counts */
	size_t complaints;
	enum srv6_status verdict; /* that of the last complaint */
};

/* Says where in the file an error is. Returns -1. */
int plan_locate(const struct srv6_plan *plan, uint32_t line, struct srv6_error *err);
/* Reports and counts one line's error, so that the others can be looked at. Returns 0. */
int plan_complain(struct srv6_plan *plan, uint32_t line, struct srv6_error *err);
/* Fails if there were complaints. */
int plan_check(const struct srv6_plan *plan, struct srv6_error *err);
/* The words of a line, against the plan's devices. */
int plan_parse(const struct srv6_plan *plan, struct srv6_words *words, struct srv6_change *change,
	       struct srv6_error *err);

/* Its bad input is complained of, and reading goes on. */
typedef int line_handler(struct srv6_words *words, uint32_t line, void *arg,
			 struct srv6_error *err);

/* A configuration may be JSON, whose entries reach the handler as lines would. */
int lines_read(struct srv6_plan *plan, FILE *file, line_handler *handle, void *arg,
	       struct srv6_error *err);
int entries_read(struct srv6_plan *plan, FILE *file, line_handler *handle, void *arg,
		 struct srv6_error *err);
/* Passes over the handler's bad input with a complaint. */
int plan_outcome(struct srv6_plan *plan, int ret, uint32_t line, struct srv6_error *err);

#endif
