/* SPDX-License-Identifier: GPL-2.0-only */
/* Keeps one guest running behind a private Unix socket, and serves one client at a time. */
#ifndef LAB_SERVE_H
#define LAB_SERVE_H

#include "lab/options.h"

/* Boots the machine, and serves clients until a signal arrives or the machine dies. */
int serve_machine(struct machine_options *options, const char *socket_path, struct srv6_error *err);
/*
 * Connects a client to a server. Returns a socket that behaves as if it led straight to the agent,
 * or -1.
 */
int serve_connect(const char *socket_path, struct srv6_error *err);

#endif
