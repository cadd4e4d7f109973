/* SPDX-License-Identifier: GPL-2.0-only */
/* Judging what comes out of a scenario file, by its `expect` or by what another side gives. */
#ifndef MEASURE_FILE_OUTPUT_H
#define MEASURE_FILE_OUTPUT_H

#include "measure/instance.h"

/* Sends every frame. Each must reach a sink, and be as expected if anything is. */
int file_output_verify(struct instance *instance, struct srv6_error *err);
/* The two lists have a frame for each of the file's. */
int file_output_compare(const struct scenario_file *file, const struct frame_list *first,
			const struct frame_list *second, struct srv6_error *err);

#endif
