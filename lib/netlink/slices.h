/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Merges the slices of several dumps into one complete "listing", and passes its objects to a
 * handler in order. dump.c explains why that is needed.
 *
 * A slice is a stretch of one dump from which no object can be missing. The groups of objects at
 * its first and last positions may be incomplete, so only the positions in between are trusted. The
 * listing advances for as long as some slice spans the next position that it needs.
 */
#ifndef LIB_NETLINK_SLICES_H
#define LIB_NETLINK_SLICES_H

#include "order.h"

struct slice {
	struct slice *next;
	struct srv6_messages messages;
	struct position first, last;
	bool starts; /* no undelivered object comes before this slice */
	bool ends; /* this slice reaches the end of the dump */
};

/*
 * The state of one merged listing. The caller sets the first three members, and leaves the rest
 * zero.
 */
struct listing {
	const struct dump_order *order;
	srv6_nl_handler *handler;
	void *arg;

	/*
	 * The routing tables, in the order of the first dump. A table that appears only in a later
	 * dump is ignored, because all its routes were added after the listing began.
	 */
	uint32_t *tables;
	size_t ntables;
	struct position due; /* the next position to deliver; all earlier objects are delivered */
	bool is_complete;
	struct slice *slices, *newest;
	double seconds_delivering;
};

/* Appends the routing table to listing->tables, unless it is already there. */
int listing_note_table(struct listing *listing, uint32_t table, struct srv6_error *err);
bool listing_has_table(const struct listing *listing, uint32_t table);
/*
 * Compares two positions, with a result like that of memcmp(). Both positions' tables must have
 * been passed to listing_note_table().
 */
int listing_compare(const struct listing *listing, const struct position *a,
		    const struct position *b);
/*
 * Moves the slice's contents into the listing, and leaves `slice` empty. Then it passes all the
 * objects that have become deliverable to the handler.
 */
int listing_add(struct listing *listing, struct slice *slice, struct srv6_error *err);
void listing_free(struct listing *listing);

#endif
