/* SPDX-License-Identifier: GPL-2.0-only */
/* Comparing two frames of a scenario file, but for the fields that its `ignore` names. */
#ifndef SCENARIO_IGNORED_H
#define SCENARIO_IGNORED_H

#include <srv6/error.h>

#include "base/pool.h"
#include "scenario/frame_list.h"

struct byte_range {
	uint32_t first, last;
};

/* Zeroes ignore nothing. */
struct ignored {
	unsigned int fields; /* a bit for each row of the table in ignored.c */
	LIST_OF(struct byte_range) ranges;
	struct texts names; /* of both, as they were given */
};

/* Adds a list with commas, such as "flowlabel,70..73". */
int ignored_parse(const char *list, struct ignored *ignored, struct srv6_error *err);
/* Fails, and names the first byte that differs. It starts after so many bytes. */
int ignored_compare(const struct ignored *ignored, size_t from, struct frame_view wanted,
		    struct frame_view found, struct srv6_error *err);

#endif
