/* SPDX-License-Identifier: GPL-2.0-only */
/* Ethernet frames in order: those that a file sends or expects, or those that came out. */
#ifndef SCENARIO_FRAME_LIST_H
#define SCENARIO_FRAME_LIST_H

#include <srv6/error.h>
#include <srv6bench/abi.h>

struct frame_view {
	const uint8_t *bytes;
	size_t len;
};

/* Where a frame is from, as an error names it: a file, and a number unless that is 0. */
struct frame_origin {
	const char *name;
	uint32_t number;
	bool is_captured;
};

/* How a frame is sent, and what must become of it. Zeroes are one that is received and forwarded. */
struct frame_fate {
	enum packet_outcome outcome;
	uint8_t more_copies; /* that must leave beside the first */
	bool is_written; /* its payload is written to a socket, which has its addresses and ports */
};

struct listed_frame {
	size_t offset; /* among the list's bytes */
	uint32_t len;
	const char *dev; /* that receives it, or that its socket is bound to; NULL for the usual */
	struct frame_origin origin;
	struct frame_fate fate;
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
/* The same for bytes that are at hand. */
int frame_list_copy(struct frame_list *list, const uint8_t *bytes, size_t len,
		    struct frame_origin origin, struct srv6_error *err);
/* Keeps only the first `count` frames. */
void frame_list_truncate(struct frame_list *list, size_t count);
/* Takes a struct frame_list, so that the pool can adopt one. It is then empty. */
void frame_list_free(void *list);

static inline uint8_t *frame_list_bytes(const struct frame_list *list, size_t index)
{
	return list->bytes + list->frames[index].offset;
}

static inline struct frame_view frame_list_view(const struct frame_list *list, size_t index)
{
	return (struct frame_view){ frame_list_bytes(list, index), list->frames[index].len };
}

/* A text in the pool, such as "in.pcap, frame 7". */
const char *frame_list_name(const struct frame_list *list, size_t index);

/* The bits that the module's frames file has beside a frame's length. */
uint32_t frame_fate_bits(struct frame_fate fate);
/* Whether every frame is received and forwarded once. */
bool frame_list_only_forwards(const struct frame_list *list);

/* Fails if the module could not take so many, or so much. */
int frame_list_check_limits(const struct frame_list *list, struct srv6_error *err);
/* The size of the module's frames file, and a new buffer with that file, or NULL. */
size_t frame_list_packed_size(const struct frame_list *list);
void *frame_list_pack(const struct frame_list *list);

#endif
