/* SPDX-License-Identifier: GPL-2.0-only */
/* An expression of pcap-filter(7), compiled for each link type that a file turns out to have. */
#ifndef SCENARIO_CAPTURE_FILTER_H
#define SCENARIO_CAPTURE_FILTER_H

#include "scenario/capture_link.h"

struct filter_program {
	int link_type;
	bool reads_frame; /* the Ethernet frame that we made, in place of the record */
	struct bpf_program code;
};

struct capture_filter {
	const char *expression; /* NULL matches everything */
	LIST_OF(struct filter_program) programs;
};

/* Returns 1 if the record matches, 0 if not, and -1 if the expression is wrong for its link type. */
int capture_filter_match(struct capture_filter *filter, const struct capture_record *record,
			 const struct capture_frame *frame, struct srv6_error *err);
void capture_filter_free(struct capture_filter *filter);

#endif
