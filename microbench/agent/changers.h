/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Changers are processes on other CPUs that keep changing a scenario's routes while a round of
 * samples is timed.
 *
 * In a control-plane scenario, each changer has its own routing table, in which it does the
 * scenario's operation and then undoes it. In a look-up scenario, a changer adds and deletes backup
 * routes, with a higher metric, for prefixes of the scenario's table. That modifies the table's
 * nodes without changing the result of any look-up.
 */
#ifndef AGENT_CHANGERS_H
#define AGENT_CHANGERS_H

#include "base/cpus.h"
#include "scenario/scenario.h"

struct changers;
struct netns;

/*
 * Starts the changers, which then wait for the first round. It sets netns->changers even if it
 * fails, so that netns_free() can stop them.
 */
int changers_start(struct netns *netns, const struct scenario *scenario,
		   const struct cpu_pair *cpus, struct srv6_error *err);

/*
 * changers_begin_round() returns once all changers are working, and changers_end_round() once all
 * have paused. *changes gets the smallest number of changes that any changer made in the round.
 */
int changers_begin_round(struct changers *changers, struct srv6_error *err);
int changers_end_round(struct changers *changers, uint64_t *changes, struct srv6_error *err);

/*
 * changers_pause() and changers_resume() interrupt the changers within a round. changers_stop()
 * kills them. All three accept NULL.
 */
int changers_pause(struct changers *changers, struct srv6_error *err);
int changers_resume(struct changers *changers, struct srv6_error *err);
void changers_stop(struct changers *changers);

#endif
