/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The events of one step, in words. Two kernels are compared by these words, so whatever a kernel
 * may choose freely, such as the id of a fragment, is left out of them.
 */
#ifndef DIFFERENTIAL_FACTS_H
#define DIFFERENTIAL_FACTS_H

#include <linux/netlink.h>

#include "differential/sequence.h"

#define FACT_TEXT 200
#define FACT_FUNCTION 128 /* so that a headline has room for the name */

struct fact {
	char headline[FACT_TEXT]; /* such as "p2 sends a frame" */
	char place[FACT_TEXT]; /* in the kernel's code, or empty. It is shown, but not compared. */
	char function
		[FACT_FUNCTION]; /* of that place, without a compiler's suffix such as ".cold" */
	char *fields; /* a newline, and then a line "LABEL\tVALUE" for each */
	const char *absent; /* the value of a field that it lacks */
	uint32_t faults; /* not 0 if it is wrong in any kernel, as a leak is; then how much so */
};

struct facts {
	struct fact *items;
	size_t count;
};

struct events {
	const uint8_t *bytes;
	size_t len;
};

/* Takes the events of the next step from a list that starts with an EVENT_STEP. */
struct events events_take_step(struct events *rest);
#define EVENT_BIT(type) (1U << (type))
#define FAULT_EVENTS \
	(EVENT_BIT(EVENT_CLONE_CHANGED) | EVENT_BIT(EVENT_WRONG_SUM) | EVENT_BIT(EVENT_LEAK))
/* The EVENT_BIT() of each type that is among them. */
uint32_t events_types(struct events events);

/* Of the events whose EVENT_BIT() is in `types`. `step` is NULL for the end of the namespace. */
struct facts facts_of(const struct step *step, struct events events, uint32_t types);
void facts_free(struct facts *facts);

/* For the files that dissect. */
SRV6_PRINTF(4, 5)
void field_put(FILE *fields, const char *prefix, const char *label, const char *format, ...);
void field_put_bytes(FILE *fields, const char *prefix, const char *label, const void *bytes,
		     size_t len);
void dissect_frame(FILE *fields, const uint8_t *frame, size_t len);
void dissect_netlink(FILE *fields, const struct nlmsghdr *message, bool is_seg6,
		     char headline[FACT_TEXT]);

#endif
