/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * An ordered list of Ethernet frames. It holds the frames that a scenario sends or expects, or the
 * frames that the kernel sent out.
 */
#ifndef SCENARIO_FRAME_LIST_H
#define SCENARIO_FRAME_LIST_H

#include <srv6/error.h>
#include <srv6bench/abi.h>

struct frame_view {
	const uint8_t *bytes;
	size_t len;
};

/*
 * Where a frame came from, for error messages: a name, such as a file's, and the frame's number
 * there. A number of 0 is not printed.
 */
struct frame_origin {
	const char *name;
	uint32_t number;
	bool is_captured;
};

/*
 * A frame's "fate": how it is injected, and what the kernel must do with it. A zeroed struct means
 * that the frame is received on a device and must be forwarded once.
 */
struct frame_fate {
	enum packet_outcome outcome;
	uint8_t more_copies; /* how many copies must leave in addition to the first */
	/*
	 * If true, no device receives the frame. Instead, its payload is written to a socket that
	 * has the frame's addresses and ports.
	 */
	bool is_written;
};

struct listed_frame {
	size_t offset; /* where the frame starts in the list's `bytes` */
	uint32_t len;
	/*
	 * The device that receives the frame, or that its socket is bound to; NULL for the default.
	 */
	const char *dev;
	struct frame_origin origin;
	struct frame_fate fate;
};

/* A zeroed struct is an empty list. */
struct frame_list {
	struct listed_frame *frames;
	size_t count, frames_capacity;
	uint8_t *bytes;
	size_t len, capacity;
};

/*
 * Appends a frame of `len` bytes, and returns its buffer for the caller to fill in. Returns NULL if
 * memory runs out.
 */
uint8_t *frame_list_add(struct frame_list *list, size_t len, struct frame_origin origin,
			struct srv6_error *err);
/* Appends a frame that is a copy of `bytes`. */
int frame_list_copy(struct frame_list *list, const uint8_t *bytes, size_t len,
		    struct frame_origin origin, struct srv6_error *err);
/* Keeps only the first `count` frames. */
void frame_list_truncate(struct frame_list *list, size_t count);
/*
 * Frees the list's memory and leaves it empty. The argument is a struct frame_list; it is declared
 * as void so that this function can be passed to pool_adopt().
 */
void frame_list_free(void *list);

static inline uint8_t *frame_list_bytes(const struct frame_list *list, size_t index)
{
	return list->bytes + list->frames[index].offset;
}

static inline struct frame_view frame_list_view(const struct frame_list *list, size_t index)
{
	return (struct frame_view){ frame_list_bytes(list, index), list->frames[index].len };
}

/* Returns a frame's name for error messages, such as "in.pcap, frame 7". Do not free it. */
const char *frame_list_name(const struct frame_list *list, size_t index);

/*
 * Encodes a frame_fate for the module's `frames` file. The result is to be ORed with the frame's
 * length, in the `len` member of struct srv6bench_listed.
 */
uint32_t frame_fate_bits(struct frame_fate fate);
/* Returns true if every frame is received on a device and must be forwarded exactly once. */
bool frame_list_only_forwards(const struct frame_list *list);

/* Fails if the list has more frames or more bytes than the kernel module accepts. */
int frame_list_check_limits(const struct frame_list *list, struct srv6_error *err);
/*
 * These two functions encode the list in the format of the module's `frames` file. The first
 * returns the size. The second returns a buffer that the caller frees, or NULL if memory runs out.
 */
size_t frame_list_packed_size(const struct frame_list *list);
void *frame_list_pack(const struct frame_list *list);

#endif
