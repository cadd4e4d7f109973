/* SPDX-License-Identifier: GPL-2.0-only */
/* A scenario file, read whole with the files that it names. docs/scenarios.md has the format. */
#ifndef SCENARIO_FILE_H
#define SCENARIO_FILE_H

#include "scenario/frame_list.h"
#include "scenario/ignored.h"
#include "scenario/scenario.h"

#define MAX_SCENARIO_FILE_MIB 1

/* One part of its set-up: a batch of srv6ctl's lines, or a shell command. */
struct setup_step {
	bool is_shell;
	const char *text;
	const char *name; /* for errors: the batch's file, or the command's file and line */
	const char *directory; /* that its paths are relative to */
};

/* It lives in the pool. */
struct scenario_file {
	struct catalogue_entry entry; /* whose name is the path */
	const char *text; /* with plain line ends; NULL if a catalogue has made it */
	/* Of all that it does. Comments, spacing and the names and formats of captures do not count. */
	uint64_t hash;
	struct texts paths; /* of every file that was read for it */

	struct network network;
	LIST_OF(struct setup_step) steps;
	struct frame_list frames;
	bool has_tags; /* some of those frames have */
	struct frame_list expected; /* all that must leave the sinks, in order; or none */
	struct ignored ignored;
	/* In place of frames: a command to time, and one to run between samples. Their texts may be NULL. */
	struct setup_step timed, reset;
};

/* `pairs` are the keys that follow its name, for its params. Returns NULL on failure. */
const struct scenario_file *scenario_file_read(const char *path, const char *pairs,
					       struct srv6_error *err);
/* With the router of topology.h, and nothing else yet. */
struct scenario_file *scenario_file_new(void);
/* Fails if a key does not suit one of its frames. */
int scenario_file_check_keys(const struct scenario_file *file, const struct spec *spec,
			     struct srv6_error *err);
/* The value that the param has with those keys. Returns NULL on failure. */
const char *file_param_value(const struct file_param *param, const char *pairs,
			     struct srv6_error *err);

/* Whether an expected frame has MAC addresses to compare, which it has if it came out of a sink. */
bool scenario_file_knows_macs(const struct scenario_file *file, size_t index);

#endif
