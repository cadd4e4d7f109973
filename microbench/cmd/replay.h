/* SPDX-License-Identifier: GPL-2.0-only */
/* The command line that replays a reproducer on the kernels that it was found on. */
#ifndef CMD_REPLAY_H
#define CMD_REPLAY_H

#include "cmd/groups.h"
#include "differential/differential.h"

void replay_add_commands(struct findings *findings, const struct machine_choice *choice,
			 const struct machine_options sides[2]);

#endif
