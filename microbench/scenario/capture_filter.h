/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Applies a pcap-filter(7) expression to the records of a capture. A file may mix link types, so
 * the expression is compiled once for each link type that is met.
 */
#ifndef SCENARIO_CAPTURE_FILTER_H
#define SCENARIO_CAPTURE_FILTER_H

#include "scenario/capture_link.h"

struct filter_program {
	int link_type;
	/*
	 * True if the program runs on the Ethernet frame that capture_link.c makes from a record,
	 * and false if it runs on the record itself.
	 */
	bool reads_frame;
	struct bpf_program code;
};

struct capture_filter {
	const char *expression; /* NULL matches everything */
	LIST_OF(struct filter_program) programs;
};

/*
 * Returns 1 if the record matches, 0 if it does not, and -1 if the expression is not valid for the
 * record's link type.
 */
int capture_filter_match(struct capture_filter *filter, const struct capture_record *record,
			 const struct capture_frame *frame, struct srv6_error *err);
void capture_filter_free(struct capture_filter *filter);

#endif
