/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The agent is the part of srv6bench that runs on the kernel under test. It serves the requests of
 * protocol/messages.h.
 */
#ifndef AGENT_AGENT_H
#define AGENT_AGENT_H

/*
 * Serves requests until the other end closes the channel, and then cleans up. Returns an exit
 * status.
 */
int agent_serve(int channel, const char *module_path);

#endif
