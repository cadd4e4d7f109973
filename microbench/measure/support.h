/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Whether a kernel has what a scenario needs. A kernel that refuses a scenario is excused only by
 * its version or its configuration. Its errno proves nothing, since a broken kernel may give any.
 */
#ifndef MEASURE_SUPPORT_H
#define MEASURE_SUPPORT_H

#include "lab/machine.h"
#include "scenario/scenario.h"

/* The kernel's options, in the pool, or NULL. This loads the module. */
const char *support_read_config(struct machine *machine, struct srv6_error *err);
bool support_has_option(const char *config, const char *option);
/* `err` has a refusal. Its errnum becomes EOPNOTSUPP if that is excused, and only then. Returns -1. */
int support_judge_refusal(struct machine *machine, const struct requirements *requirements,
			  struct srv6_error *err);

#endif
