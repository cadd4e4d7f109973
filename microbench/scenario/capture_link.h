/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Parses the link-layer header of a captured record, and converts the record to an Ethernet frame.
 */
#ifndef SCENARIO_CAPTURE_LINK_H
#define SCENARIO_CAPTURE_LINK_H

#include <srv6bench/abi.h>

#include "scenario/capture_file.h"

struct capture_frame {
	enum capture_direction direction;
	uint32_t device; /* distinguishes the devices of a Linux cooked capture; otherwise 0 */
	/*
	 * The captured and original lengths of the converted frame. Both are 0 if the record cannot
	 * be converted.
	 */
	struct pcap_pkthdr header;
	uint8_t bytes[SRV6BENCH_MAX_LISTED_FRAME]; /* a longer frame is truncated */
};

/*
 * Converts a record to an Ethernet frame. This never fails, because a bad record does no harm if it
 * is then filtered out. Call capture_frame_check() before using the frame.
 */
void capture_frame_make(struct capture_frame *frame, const struct capture_record *record);
/*
 * Fails if the frame cannot be sent: its link type is unsupported, or it is truncated or too long.
 */
int capture_frame_check(const struct capture_frame *frame, const struct capture_record *record,
			struct srv6_error *err);

#endif
