/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Compares an output frame with the expected frame, skipping the fields and bytes that a scenario
 * file lists after `ignore`.
 */
#ifndef SCENARIO_IGNORED_H
#define SCENARIO_IGNORED_H

#include <srv6/error.h>

#include "base/pool.h"
#include "scenario/frame_list.h"

struct byte_range {
	uint32_t first, last;
};

/* What a comparison skips. A zeroed struct skips nothing. */
struct ignored {
	unsigned int fields; /* a bit for each ignored row of `fields` in ignored.c */
	LIST_OF(struct byte_range) ranges;
	struct texts names; /* the fields and the ranges as the user wrote them */
};

/* Parses a comma-separated list, such as "flowlabel,70..73", and adds it to `ignored`. */
int ignored_parse(const char *list, struct ignored *ignored, struct srv6_error *err);
/*
 * Compares two frames, starting at the offset `from`. If they differ, it fails with an error that
 * names the first differing byte.
 */
int ignored_compare(const struct ignored *ignored, size_t from, struct frame_view wanted,
		    struct frame_view found, struct srv6_error *err);

#endif
