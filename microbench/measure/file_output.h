/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Verifies what the kernel does with the frames of a scenario file. The output is checked against
 * each frame's declared outcome, the file's `expect` lines, or the other side of a comparison.
 */
#ifndef MEASURE_FILE_OUTPUT_H
#define MEASURE_FILE_OUTPUT_H

#include "measure/instance.h"

/*
 * A place in the kernel that drops some of a file's frames, and how many it drops. `function` and
 * `reason` are each NULL if the kernel does not report them.
 */
struct drop_place {
	const char *function, *reason;
	uint64_t frames;
};

struct drop_places {
	struct drop_place *items;
	size_t count;
};

/* What was observed when a file's frames were sent untimed, for verification. */
struct file_findings {
	uint64_t sinks; /* bit N is set if a frame left through sink device N of the network */
	uint32_t *bytes; /* for each frame that was sent, the bytes that left through sinks */
	bool has_fragments;
	bool has_chance; /* some output has fields that the kernel may choose at random */
	struct drop_places drops;
	struct texts answers; /* a description of each kind of reply that the kernel sent */
};

/* Sends every frame of the file untimed, verifies the outcomes, and sets instance->findings. */
int file_output_verify(struct instance *instance, struct srv6_error *err);
/*
 * If the module's error starts with "packet N of the list", replaces that with the line or captured
 * frame that the packet came from. Always returns -1.
 */
int file_output_name_packet(const struct scenario_file *file, struct srv6_error *err);
/* Fails if the outputs of two sides differ. Both lists come from inspection_collect(). */
int file_output_compare(const struct scenario_file *file, const struct frame_list *first,
			const struct frame_list *second, struct srv6_error *err);

#endif
