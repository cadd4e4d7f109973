// SPDX-License-Identifier: GPL-2.0-only
/*
 * Finds duplicate packets in a capture. `tcpdump -i any` shows a received packet on its port, and
 * again on each VLAN, bridge, bond or VRF above the port. After decapsulation it also shows the
 * inner packet on a tunnel or VRF device. Only the frame on the port crossed the wire. An outgoing
 * packet passes the same devices in the reverse order.
 *
 * So a frame is a duplicate if its IP packet equals the whole or the tail of a packet that was
 * captured on another device shortly before it (or shortly after it, for outgoing frames).
 */
#include "scenario/capture_copies.h"
#include "scenario/frame.h"

/*
 * How many frames away to search for the original of a duplicate. The kernel handles packets in
 * batches and on several CPUs, so other frames may come between the two.
 */
#define MAX_DISTANCE 64

static bool is_end_of(const struct frame_list *list, size_t inner_index, size_t outer_index)
{
	const uint8_t *inner = frame_list_bytes(list, inner_index);
	const uint8_t *outer = frame_list_bytes(list, outer_index);
	const struct frame_layout in = frame_layout_of(inner, list->frames[inner_index].len);
	const struct frame_layout out = frame_layout_of(outer, list->frames[outer_index].len);
	const size_t len = in.end - in.start;

	return in.family && out.family && len <= out.end - out.start &&
	       !memcmp(inner + in.start, outer + out.end - len, len);
}

/*
 * Returns true if the frame at `index` is a duplicate. It looks for the nearest frame that contains
 * the same packet. If that frame is from another device, this one is a duplicate. If it is from the
 * same device, the sender really sent the packet twice, and both are kept.
 */
static bool is_copy(const struct frame_list *list, size_t first, const struct sighting *sightings,
		    size_t index, bool are_outgoing)
{
	const size_t available = are_outgoing ? list->count - first - 1 - index : index;

	for (size_t distance = 1; distance <= MIN(available, MAX_DISTANCE); distance++) {
		const size_t other = are_outgoing ? index + distance : index - distance;

		if (!sightings[other].is_copy &&
		    sightings[other].interface == sightings[index].interface &&
		    is_end_of(list, first + index, first + other))
			return sightings[other].device != sightings[index].device;
	}
	return false;
}

static bool has_several_devices(const struct sighting *sightings, size_t count)
{
	for (size_t i = 1; i < count; i++)
		if (sightings[i].device != sightings[0].device)
			return true;
	return false;
}

/*
 * Removes the duplicates from the list. The frames' bytes are compacted too, because a scenario's
 * hash covers the list's whole buffer.
 */
static void close_gaps(struct frame_list *list, size_t first, const struct sighting *sightings)
{
	const size_t count = list->count;

	frame_list_truncate(list, first);
	for (size_t i = first; i < count; i++) {
		struct listed_frame frame = list->frames[i];

		if (sightings[i - first].is_copy)
			continue;
		memmove(list->bytes + list->len, list->bytes + frame.offset, frame.len);
		frame.offset = list->len;
		list->frames[list->count++] = frame;
		list->len += frame.len;
	}
}

size_t capture_remove_copies(struct frame_list *list, size_t first, struct sighting *sightings,
			     bool are_outgoing)
{
	const size_t count = list->count - first;

	if (!has_several_devices(sightings, count))
		return 0;
	for (size_t i = 0; i < count; i++) {
		const size_t index = are_outgoing ? count - 1 - i : i;

		sightings[index].is_copy = is_copy(list, first, sightings, index, are_outgoing);
	}
	close_gaps(list, first, sightings);
	return first + count - list->count;
}
