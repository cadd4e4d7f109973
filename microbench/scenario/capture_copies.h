/* SPDX-License-Identifier: GPL-2.0-only */
/* Removes the duplicates that a capture has when one packet passed several stacked devices. */
#ifndef SCENARIO_CAPTURE_COPIES_H
#define SCENARIO_CAPTURE_COPIES_H

#include "scenario/frame_list.h"

/*
 * Where a frame was captured. `interface` is the capture's pcapng interface, and `device` is the
 * network device within it, as for `tcpdump -i any`. Only frames with the same `interface` are
 * known to come from the same host.
 */
struct sighting {
	uint32_t interface, device;
	bool is_copy;
};

/*
 * Removes the duplicates among the list's frames from index `first` on, and returns how many it
 * removed. `sightings` has one item for each of those frames. Only IP packets can be recognised as
 * duplicates, and no IP packet may be truncated.
 */
size_t capture_remove_copies(struct frame_list *list, size_t first, struct sighting *sightings,
			     bool are_outgoing);

#endif
