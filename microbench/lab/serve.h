/* SPDX-License-Identifier: GPL-2.0-only */
/* One long-lived guest behind a private socket, for one client after another. */
#ifndef LAB_SERVE_H
#define LAB_SERVE_H

#include "lab/options.h"

/* Serves the machine until a signal, or until it dies. */
int serve_machine(struct machine_options *options, const char *socket_path, struct srv6_error *err);
/* The client's side. Returns a channel that works as if it led to the agent itself, or -1. */
int serve_connect(const char *socket_path, struct srv6_error *err);

#endif
