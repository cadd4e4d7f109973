/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A scenario file in memory, with the contents of the configurations and captures that it names.
 * srv6bench.scenario(5) describes the format.
 */
#ifndef SCENARIO_FILE_H
#define SCENARIO_FILE_H

#include "scenario/frame_list.h"
#include "scenario/ignored.h"
#include "scenario/scenario.h"

#define MAX_SCENARIO_FILE_MIB 1

/* One step of a scenario file's set-up: a batch of srv6ctl lines, or a shell command. */
struct setup_step {
	bool is_shell;
	const char *text;
	const char *name; /* for error messages: the batch's file, or the command's file and line */
	const char *directory; /* the directory that paths in `text` are relative to */
};

/* A parsed scenario file. It is allocated from the pool, and lasts until the command ends. */
struct scenario_file {
	struct catalogue_entry entry; /* the entry's name is the file's path */
	/*
	 * The file's text, with LF line ends. It is NULL for a built-in scenario of outcomes.c,
	 * which uses this struct but has no file.
	 */
	const char *text;
	/*
	 * A hash of the file's set-up and traffic. Comments, spacing, and the names and formats of
	 * captures do not affect it.
	 */
	uint64_t hash;
	struct texts paths; /* the paths of this file and of every file that was read for it */

	struct network network;
	LIST_OF(struct setup_step) steps;
	struct frame_list frames;
	bool has_tags; /* at least one of `frames` has a VLAN tag */
	/* All frames that must leave by the sinks, in order; empty if there is no `expect` line. */
	struct frame_list expected;
	struct ignored ignored;
	/*
	 * For a file that times a command instead of sending frames: the command to time, and the
	 * command to run between samples. A step's `text` is NULL if the file has no such line.
	 */
	struct setup_step timed, reset;
};

/*
 * Reads a scenario file. `pairs` is the KEY=VALUE,... text that follows the file's name on the
 * command line, from which its params take their values. Returns NULL on failure.
 */
const struct scenario_file *scenario_file_read(const char *path, const char *pairs,
					       struct srv6_error *err);
/* Returns a new scenario file that has the router of topology.h and nothing else. */
struct scenario_file *scenario_file_new(void);
/* Fails if a key of the spec, such as gso=, cannot be used with one of the file's frames. */
int scenario_file_check_keys(const struct scenario_file *file, const struct spec *spec,
			     struct srv6_error *err);
/*
 * Returns the value that `pairs` (KEY=VALUE,...) gives the param, or else the param's default.
 * Returns NULL if the value is invalid or is given twice.
 */
const char *file_param_value(const struct file_param *param, const char *pairs,
			     struct srv6_error *err);

/*
 * Returns true if the MAC addresses of the expected frame at `index` should be compared. That is so
 * only if the frame's source address is that of one of our sinks. A frame that was captured on a
 * real network has other addresses.
 */
bool scenario_file_knows_macs(const struct scenario_file *file, size_t index);

#endif
