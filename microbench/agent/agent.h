/* SPDX-License-Identifier: GPL-2.0-only */
/* The part of srv6bench that runs on the kernel under test, and serves the lab's requests. */
#ifndef AGENT_AGENT_H
#define AGENT_AGENT_H

/* Serves until the end of the channel, then cleans up. Returns an exit status. */
int agent_serve(int channel, const char *module_path);

#endif
