/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Checks on frames that the kernel builds itself: replies such as ICMP errors, packets sent from a
 * socket, and fragments. These checks need no expected frame to compare with.
 */
#ifndef MEASURE_MADE_FRAMES_H
#define MEASURE_MADE_FRAMES_H

#include "base/pool.h"
#include "scenario/frame_list.h"

typedef void chance_clearer(uint8_t *bytes, size_t len);
/*
 * Returns a function that zeroes the fields of `frame` that the kernel may have chosen at random,
 * or NULL if the frame has no such fields. `frame` is output that sent->frames[index] has caused.
 */
chance_clearer *made_frame_clearer(struct frame_view frame, const struct frame_list *sent,
				   size_t index);

/*
 * Verifies the kernel's replies to the frame `sent`: their checksums, the quoted packet in an ICMP
 * error, and their fragments. `frames` is all the output of that one operation. A description of
 * each new kind of reply is added to `names`.
 */
int verify_answers(struct frame_view sent, const struct frame_list *frames, struct texts *names,
		   struct srv6_error *err);
/*
 * Verifies the output of a write to a socket. Each packet, after reassembly, must have correct
 * checksums and end in the payload of `sent`.
 */
int verify_written(struct frame_view sent, const struct frame_list *frames, struct srv6_error *err);
/* Fails if the offset of a fragment does not continue where the previous fragment ended. */
int verify_fragments(const struct frame_list *frames, struct srv6_error *err);

#endif
