/* SPDX-License-Identifier: GPL-2.0-only */
/* The machine's end of a command that the lab runs on it. lab/exec.c is the other end. */
#ifndef AGENT_EXEC_H
#define AGENT_EXEC_H

#include "agent/netns.h"
#include "protocol/messages.h"
#include "protocol/wire.h"

/* A message other than input that came while a command ran. It is still to be handled. */
struct exec_interruption {
	bool happened;
	struct message message;
};

struct exec_place {
	const struct netns *netns; /* NULL for the agent's own */
	int cpu; /* NO_CPU unless the command is timed */
};

/* Runs the command of a REQUEST_EXEC. An interruption kills it, and is a failure. */
int exec_command(int channel, const struct message *request, struct exec_place place,
		 struct exec_interruption *interruption, struct command_outcome *outcome,
		 struct srv6_error *err);

#endif
