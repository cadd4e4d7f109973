/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Joins the slices of several dumps into one whole listing, which it delivers in order.
 *
 * A slice is a run of a dump from which nothing can be missing. The objects at its first and its
 * last position may be incomplete, so it vouches only for what lies between. The listing goes on
 * for as long as some slice spans the position that is due next.
 */
#ifndef LIB_NETLINK_SLICES_H
#define LIB_NETLINK_SLICES_H

#include "order.h"

struct slice {
	struct slice *next;
	struct srv6_messages messages;
	struct position first, last;
	bool starts; /* nothing that is still due lies before it */
	bool ends; /* nothing lies after it */
};

/* Set the first three, and leave the rest zero. */
struct listing {
	const struct dump_order *order;
	srv6_nl_handler *handler;
	void *arg;

	/* In the order of the first dump. A later table has only routes that came meanwhile. */
	uint32_t *tables;
	size_t ntables;
	struct position due; /* all before it has been delivered */
	bool is_complete;
	struct slice *slices, *newest;
	double seconds_delivering;
};

/* Adds the table, if it is new. */
int listing_note_table(struct listing *listing, uint32_t table, struct srv6_error *err);
bool listing_has_table(const struct listing *listing, uint32_t table);
/* As memcmp(). Both tables must have been noted. */
int listing_compare(const struct listing *listing, const struct position *a,
		    const struct position *b);
/* Takes the slice's contents, leaves it empty, and delivers what it can. */
int listing_add(struct listing *listing, struct slice *slice, struct srv6_error *err);
void listing_free(struct listing *listing);

#endif
