/* SPDX-License-Identifier: GPL-2.0-only */
/* What a record's link-layer header says, and the Ethernet frame that we make of the record. */
#ifndef SCENARIO_CAPTURE_LINK_H
#define SCENARIO_CAPTURE_LINK_H

#include <srv6bench/abi.h>

#include "scenario/capture_file.h"

struct capture_frame {
	enum capture_direction direction;
	uint32_t device; /* tells apart the devices of a cooked capture; otherwise 0 */
	/* The lengths as an Ethernet frame. Both are 0 if the record cannot be made into one. */
	struct pcap_pkthdr header;
	uint8_t bytes[SRV6BENCH_MAX_LISTED_FRAME]; /* a longer frame is cut off */
};

/* This never fails, because a record that is left out need not be usable. */
void capture_frame_make(struct capture_frame *frame, const struct capture_record *record);
/* Fails unless the frame is a whole IP packet that can be sent. */
int capture_frame_check(const struct capture_frame *frame, const struct capture_record *record,
			struct srv6_error *err);

#endif
