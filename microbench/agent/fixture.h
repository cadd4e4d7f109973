/* SPDX-License-Identifier: GPL-2.0-only */
/* What a packet scenario adds to a router, be that a private namespace or a real testbed. */
#ifndef MICROBENCH_AGENT_FIXTURE_H
#define MICROBENCH_AGENT_FIXTURE_H

#include <srv6/change.h>

#include "scenario/spec.h"

struct fixture {
	struct srv6_nl *nl;
	const char *out; /* the device that stands for OUT_DEV */
	struct srv6_change made[4];
	size_t count;
	bool made_strict;
};

/* An errnum of EOPNOTSUPP says that the kernel is too old for the scenario. */
int fixture_install(struct fixture *fixture, const struct spec *spec, struct srv6_error *err);
/* Also after a failed install. Returns `ret` unless it fails too. */
int fixture_remove(struct fixture *fixture, int ret, struct srv6_error *err);

#endif
