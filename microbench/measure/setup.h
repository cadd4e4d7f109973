/* SPDX-License-Identifier: GPL-2.0-only */
/* What a scenario file adds to its bare network: its configuration, its commands and its frames. */
#ifndef MEASURE_SETUP_H
#define MEASURE_SETUP_H

#include "measure/instance.h"

int setup_file(const struct instance *instance, struct srv6_error *err);
/* Hands the module the frames to send. setup_file() does so for a file. */
int setup_frames(const struct instance *instance, const struct frame_list *frames,
		 struct srv6_error *err);

#endif
