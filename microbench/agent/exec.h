/* SPDX-License-Identifier: GPL-2.0-only */
/* The machine's end of a command that the lab runs on it. lab/exec.c is the other end. */
#ifndef AGENT_EXEC_H
#define AGENT_EXEC_H

#include "protocol/wire.h"

/* A message other than input that came while a command ran. It is still to be handled. */
struct exec_interruption {
	bool happened;
	struct message message;
};

/*
 * Runs the command of a REQUEST_EXEC, in the network namespace netns_fd unless that is -1. Returns
 * its exit status, or -1. An interruption kills the command.
 */
int exec_command(int channel, const struct message *request, int netns_fd,
		 struct exec_interruption *interruption, struct srv6_error *err);

#endif
