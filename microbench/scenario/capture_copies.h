/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds the packets that a capture shows more than once, on devices that are stacked. */
#ifndef SCENARIO_CAPTURE_COPIES_H
#define SCENARIO_CAPTURE_COPIES_H

#include "scenario/frame_list.h"

/* Where a frame was captured. Only the devices of one interface are known to be of one host. */
struct sighting {
	uint32_t interface, device;
	bool is_copy;
};

/*
 * Removes the copies among the list's frames from `first` on, and returns their number.
 * `sightings` has an item for each of those frames, which must all be whole IP packets.
 */
size_t capture_remove_copies(struct frame_list *list, size_t first, struct sighting *sightings,
			     bool are_outgoing);

#endif
