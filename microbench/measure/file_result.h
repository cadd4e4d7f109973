/* SPDX-License-Identifier: GPL-2.0-only */
/* The result of measuring a scenario file: its kind-specific fields, and its text in reports. */
#ifndef MEASURE_FILE_RESULT_H
#define MEASURE_FILE_RESULT_H

#include "measure/file_output.h"
#include "measure/sampling.h"

/* How many of a file's frames have each outcome, and how many are written to a socket. */
struct outcome_counts {
	uint64_t frames[NOUTCOMES];
	uint64_t written;
};

/* The `details` of a scenario file's result. docs/formats.md explains the members. */
struct file_details {
	uint64_t forwarded, headroom, frames;
	bool has_expect;
	const struct outcome_counts *outcomes; /* NULL if every frame is received and forwarded */
	struct drop_places drops;
	struct texts answers;
};

extern const struct field file_fields[];

/*
 * Returns true if the total length of the timed rounds' output is checked against the lengths that
 * were seen during the untimed verification.
 */
bool file_lengths_are_verified(const struct job *job);

void file_summarise(const struct series *series, struct result *result);
/* The `warn`, `describe` and `explain` callbacks of struct result_kind. */
void file_warn(const struct result *before, const struct result *after, struct texts *warnings);
void file_describe(const struct result *result);
const char *file_explain(const struct result *result);

#endif
