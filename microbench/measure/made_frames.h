/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What can be verified of the frames that the kernel makes itself, with no frame to compare them with:
 * answers, a socket's packets, and fragments.
 */
#ifndef MEASURE_MADE_FRAMES_H
#define MEASURE_MADE_FRAMES_H

#include "base/pool.h"
#include "scenario/frame_list.h"

typedef void chance_clearer(uint8_t *bytes, size_t len);
/*
 * What clears the fields that the kernel may have chosen by chance in a frame, which came of the sent
 * one at that index. NULL if it has none.
 */
chance_clearer *made_frame_clearer(struct frame_view frame, const struct frame_list *sent,
				   size_t index);

/* `frames` are all that came of one operation. This adds what kind of answer it is to `names`. */
int verify_answers(struct frame_view sent, const struct frame_list *frames, struct texts *names,
		   struct srv6_error *err);
/* Each packet, once its fragments are joined, must end in the payload of the frame that was written. */
int verify_written(struct frame_view sent, const struct frame_list *frames, struct srv6_error *err);
/* No part of a packet may be missing between its fragments. */
int verify_fragments(const struct frame_list *frames, struct srv6_error *err);

#endif
