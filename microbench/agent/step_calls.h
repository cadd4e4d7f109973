/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Makes the system calls for each kind of step in protocol/steps.h, and records the resulting
 * events.
 */
#ifndef AGENT_STEP_CALLS_H
#define AGENT_STEP_CALLS_H

#include <srv6/error.h>

#include "protocol/steps.h"

/* The state that the steps in one namespace share. A closed descriptor is -1. */
struct step_context {
	FILE *events;
	int observer;
	int route_netlink, generic_netlink;
	uint16_t seg6_family;
	int sockets[STEP_SOCKETS];
};

/*
 * Sends a command with one argument to the module's observer. On failure it returns -1 and sets
 * errno.
 */
int observer_command(int observer, enum observer_operation operation, uint32_t argument);
void event_write(FILE *events, const struct event *event, const void *data);

/* Opens the netlink sockets, in the calling thread's namespace. */
int step_context_open(struct step_context *context, struct srv6_error *err);
void step_context_close(struct step_context *context);

/*
 * Runs one step. If its system call fails, that is recorded as an EVENT_ERROR, and is not an error
 * of the agent.
 */
void step_call(struct step_context *context, const struct packed_step *step);
/* Records an event for everything that the steps' sockets have received. */
void step_read_sockets(const struct step_context *context);

#endif
