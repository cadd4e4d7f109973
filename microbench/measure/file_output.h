/* SPDX-License-Identifier: GPL-2.0-only */
/* Judging what comes of a scenario file's frames: by their outcomes, its `expect`, or another side. */
#ifndef MEASURE_FILE_OUTPUT_H
#define MEASURE_FILE_OUTPUT_H

#include "measure/instance.h"

/* Where the kernel drops some of a file's frames. Either text is NULL if the kernel does not tell. */
struct drop_place {
	const char *function, *reason;
	uint64_t frames;
};

struct drop_places {
	struct drop_place *items;
	size_t count;
};

/* What an untimed pass has seen. */
struct file_findings {
	uint64_t sinks; /* that were reached: a bit for each of the network's */
	uint32_t *bytes; /* that left by sinks, for each frame that was sent */
	bool has_fragments;
	bool has_chance; /* some frames have fields that the kernel may choose by chance */
	struct drop_places drops;
	struct texts answers; /* the kinds of them */
};

/* Sends every frame, and sets the instance's findings. */
int file_output_verify(struct instance *instance, struct srv6_error *err);
/* Where the module's error starts with a packet's number, puts its line or frame there. Returns -1. */
int file_output_name_packet(const struct scenario_file *file, struct srv6_error *err);
/* The two lists are from inspection_collect(). */
int file_output_compare(const struct scenario_file *file, const struct frame_list *first,
			const struct frame_list *second, struct srv6_error *err);

#endif
