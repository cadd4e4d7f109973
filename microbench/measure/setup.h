/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Sets up a scenario file in its new namespace: applies the file's configuration, runs its shell
 * commands, and loads its frames.
 */
#ifndef MEASURE_SETUP_H
#define MEASURE_SETUP_H

#include "measure/instance.h"

int setup_file(const struct instance *instance, struct srv6_error *err);
/*
 * Gives the kernel module the frames that it is to send. setup_file() calls this for a file's
 * frames.
 */
int setup_frames(const struct instance *instance, const struct frame_list *frames,
		 struct srv6_error *err);

#endif
