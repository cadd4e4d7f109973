/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Turns the events that a kernel produced in one step into text. Each event becomes a "fact": a
 * headline and a list of named fields. Two kernels are compared by their facts, so the facts omit
 * anything that a kernel may choose freely, such as a fragment's id.
 */
#ifndef DIFFERENTIAL_FACTS_H
#define DIFFERENTIAL_FACTS_H

#include <linux/netlink.h>

#include "differential/sequence.h"

#define FACT_TEXT 200
/* The size of a function's name. It is less than FACT_TEXT, so that a name fits in a headline. */
#define FACT_FUNCTION 128

struct fact {
	char headline[FACT_TEXT]; /* such as "p2 sends a frame" */
	/* The location in the kernel's code, or empty; it is shown but not compared. */
	char place[FACT_TEXT];
	/* The function that `place` is in, without a compiler's suffix such as ".cold". */
	char function[FACT_FUNCTION];
	char *fields; /* a newline, followed by a line "LABEL\tVALUE" for each field */
	/* The value to show for a field that only the other kernel's fact has. */
	const char *absent;
	/*
	 * The number of faults that this fact stands for. A fault is behaviour that is wrong in any
	 * kernel. The value is 0 for an ordinary fact, the number of leaked objects for a leak, and
	 * 1 for any other fault.
	 */
	uint32_t faults;
};

struct facts {
	struct fact *items;
	size_t count;
};

struct events {
	const uint8_t *bytes;
	size_t len;
};

/*
 * Removes the events of the next step from `rest`, and returns them. `rest` must start with an
 * EVENT_STEP.
 */
struct events events_take_step(struct events *rest);
#define EVENT_BIT(type) (1U << (type))
#define FAULT_EVENTS \
	(EVENT_BIT(EVENT_CLONE_CHANGED) | EVENT_BIT(EVENT_WRONG_SUM) | EVENT_BIT(EVENT_LEAK))
/* Returns a mask with the EVENT_BIT() of each type that occurs in `events`. */
uint32_t events_types(struct events events);

/*
 * Returns the facts for the events whose EVENT_BIT() is in `types`. `step` is NULL for the events
 * that follow the deletion of the namespace. Free the result with facts_free().
 */
struct facts facts_of(const struct step *step, struct events events, uint32_t types);
void facts_free(struct facts *facts);

/* The functions below write a fact's fields. facts.c and the dissect_*.c files share them. */
SRV6_PRINTF(4, 5)
void field_put(FILE *fields, const char *prefix, const char *label, const char *format, ...);
void field_put_bytes(FILE *fields, const char *prefix, const char *label, const void *bytes,
		     size_t len);
void dissect_frame(FILE *fields, const uint8_t *frame, size_t len);
void dissect_netlink(FILE *fields, const struct nlmsghdr *message, bool is_seg6,
		     char headline[FACT_TEXT]);

#endif
