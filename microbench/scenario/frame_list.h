/* SPDX-License-Identifier: GPL-2.0-only */
/* Ethernet frames in order: those that a file sends or expects, or those that came out. */
#ifndef SCENARIO_FRAME_LIST_H
#define SCENARIO_FRAME_LIST_H

#include <srv6/error.h>

/* Where a frame is from, as an error names it: a file, and a number unless that is 0. */
struct frame_origin {
	const char *name;
	uint32_t number;
};

struct listed_frame {
	size_t offset; /* among the list's bytes */
	uint32_t len;
	const char *dev; /* that is to receive it; NULL for IN_DEV */
	struct frame_origin origin;
};

/* Zeroes are an empty one. */
struct frame_list {
	struct listed_frame *frames;
	size_t count, frames_capacity;
	uint8_t *bytes;
	size_t len, capacity;
};

/* Adds a frame of that length, and returns its bytes to be filled in, or NULL. */
uint8_t *frame_list_add(struct frame_list *list, size_t len, struct frame_origin origin,
			struct srv6_error *err);
/* Keeps only the first `count` frames. */
void frame_list_truncate(struct frame_list *list, size_t count);
/* Takes a struct frame_list, so that the pool can adopt one. It is then empty. */
void frame_list_free(void *list);

static inline uint8_t *frame_list_bytes(const struct frame_list *list, size_t index)
{
	return list->bytes + list->frames[index].offset;
}

/* A text in the pool, such as "in.pcap, frame 7". */
const char *frame_list_name(const struct frame_list *list, size_t index);

/* Fails if the module could not take so many, or so much. */
int frame_list_check_limits(const struct frame_list *list, struct srv6_error *err);
/* The size of the module's frames file, and a new buffer with that file, or NULL. */
size_t frame_list_packed_size(const struct frame_list *list);
void *frame_list_pack(const struct frame_list *list);

#endif
