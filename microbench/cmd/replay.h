/* SPDX-License-Identifier: GPL-2.0-only */
/* Builds the command line that replays a reproducer on the kernels where it was found. */
#ifndef CMD_REPLAY_H
#define CMD_REPLAY_H

#include "cmd/groups.h"
#include "differential/differential.h"

void replay_add_commands(struct findings *findings, const struct machine_choice *choice,
			 const struct machine_options sides[2]);

#endif
