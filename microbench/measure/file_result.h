/* SPDX-License-Identifier: GPL-2.0-only */
/* The result of a scenario file: its own fields, and its words. */
#ifndef MEASURE_FILE_RESULT_H
#define MEASURE_FILE_RESULT_H

#include "measure/file_output.h"
#include "measure/sampling.h"

/* Of the file's frames. */
struct outcome_counts {
	uint64_t frames[NOUTCOMES];
	uint64_t written;
};

/* docs/formats.md explains these. */
struct file_details {
	uint64_t forwarded, headroom, frames;
	bool has_expect;
	const struct outcome_counts *outcomes; /* NULL if every frame is received and forwarded */
	struct drop_places drops;
	struct texts answers;
};

extern const struct field file_fields[];

/* Whether the timed packets' lengths must add up to those of the untimed pass. */
bool file_lengths_are_verified(const struct job *job);

void file_summarise(const struct series *series, struct result *result);
/* These are the operations of a struct result_kind. */
void file_warn(const struct result *before, const struct result *after, struct texts *warnings);
void file_describe(const struct result *result);
const char *file_explain(const struct result *result);

#endif
