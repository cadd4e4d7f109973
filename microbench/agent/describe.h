/* SPDX-License-Identifier: GPL-2.0-only */
/* The running kernel and its CPU, as a result's environment records them. */
#ifndef AGENT_DESCRIBE_H
#define AGENT_DESCRIBE_H

#include "protocol/messages.h"

/* Fills in all but the lab's part. */
void describe_machine(struct machine_description *description);

#endif
