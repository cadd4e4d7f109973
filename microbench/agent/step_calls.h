/* SPDX-License-Identifier: GPL-2.0-only */
/* The system calls of each kind of step, and the events that come of them. */
#ifndef AGENT_STEP_CALLS_H
#define AGENT_STEP_CALLS_H

#include <srv6/error.h>

#include "protocol/steps.h"

/* What the steps in one namespace share. A descriptor is -1 while it is closed. */
struct step_context {
	FILE *events;
	int observer;
	int route_netlink, generic_netlink;
	uint16_t seg6_family;
	int sockets[STEP_SOCKETS];
};

/* Like a system call, it returns -1 and sets errno. */
int observer_command(int observer, enum observer_operation operation, uint32_t argument);
void event_write(FILE *events, const struct event *event, const void *data);

/* Opens the netlink sockets, in the caller's namespace. */
int step_context_open(struct step_context *context, struct srv6_error *err);
void step_context_close(struct step_context *context);

/* A call that fails gives an event, and is no error of ours. */
void step_call(struct step_context *context, const struct packed_step *step);
/* Records what the steps' sockets have received. */
void step_read_sockets(const struct step_context *context);

#endif
