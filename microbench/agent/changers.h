/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Other CPUs that change a scenario's routes while a round is timed. For the control plane each has a
 * table of its own, to which it does the scenario's operation and then undoes that. For look-ups it
 * adds and deletes backup routes, with a higher metric, for prefixes of the scenario's table. That
 * changes the table's nodes, and no look-up's answer.
 */
#ifndef AGENT_CHANGERS_H
#define AGENT_CHANGERS_H

#include "base/cpus.h"
#include "scenario/scenario.h"

struct changers;
struct netns;

/* Sets netns->changers, also if it fails. They wait for the first round. */
int changers_start(struct netns *netns, const struct scenario *scenario,
		   const struct cpu_pair *cpus, struct srv6_error *err);

/* These return once all of them are at work, or at rest. `changes` gets the fewest that one has made. */
int changers_begin_round(struct changers *changers, struct srv6_error *err);
int changers_end_round(struct changers *changers, uint64_t *changes, struct srv6_error *err);

/* The last three take NULL too. The first two are for a pause within a round. */
int changers_pause(struct changers *changers, struct srv6_error *err);
int changers_resume(struct changers *changers, struct srv6_error *err);
void changers_stop(struct changers *changers);

#endif
