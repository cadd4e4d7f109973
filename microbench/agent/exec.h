/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Runs a command on the machine under test, on behalf of the lab. lab/exec.c is the other end of
 * the connection.
 */
#ifndef AGENT_EXEC_H
#define AGENT_EXEC_H

#include "agent/netns.h"
#include "protocol/messages.h"
#include "protocol/wire.h"

/*
 * A message other than WIRE_STDIN that arrived while a command was running. The agent's main loop
 * must still handle it.
 */
struct exec_interruption {
	bool happened;
	struct message message;
};

struct exec_place {
	const struct netns *netns; /* the namespace to run in; NULL for the agent's own */
	int cpu; /* the CPU to pin a timed command to; NO_CPU if the command is not timed */
};

/*
 * Runs the command of a REQUEST_EXEC. If a message other than WIRE_STDIN arrives meanwhile, this
 * kills the command, stores the message in *interruption, and fails.
 */
int exec_command(int channel, const struct message *request, struct exec_place place,
		 struct exec_interruption *interruption, struct command_outcome *outcome,
		 struct srv6_error *err);

#endif
