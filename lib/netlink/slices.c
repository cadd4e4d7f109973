// SPDX-License-Identifier: GPL-2.0-only
/*
 * Merges the slices of several dumps into one listing; see slices.h. Each slice is stored until the
 * listing has reached it, and is then delivered and freed.
 */
#include "slices.h"

/*
 * Returns the table's position in the dump order, counted from 1, or 0 for an unknown table. It
 * searches from the end, because a dump usually asks about the newest table.
 */
static size_t rank_of(const struct listing *listing, uint32_t table)
{
	size_t rank = listing->ntables;

	while (rank > 0 && listing->tables[rank - 1] != table)
		rank--;
	return rank;
}

bool listing_has_table(const struct listing *listing, uint32_t table)
{
	return rank_of(listing, table) > 0;
}

int listing_note_table(struct listing *listing, uint32_t table, struct srv6_error *err)
{
	uint32_t *tables;

	if (listing_has_table(listing, table))
		return 0;
	tables = reallocarray(listing->tables, listing->ntables + 1, sizeof(*tables));
	if (!tables)
		return srv6_no_memory(err);
	tables[listing->ntables++] = table;
	listing->tables = tables;
	return 0;
}

int listing_compare(const struct listing *listing, const struct position *a,
		    const struct position *b)
{
	if (a->table == b->table)
		return memcmp(a->bytes, b->bytes, sizeof(a->bytes));
	return rank_of(listing, a->table) < rank_of(listing, b->table) ? -1 : 1;
}

static bool has_begun(const struct listing *listing, const struct slice *slice)
{
	return slice->starts || listing_compare(listing, &slice->first, &listing->due) < 0;
}

static int deliver(struct listing *listing, const struct slice *slice, struct srv6_error *err)
{
	const double start = srv6_seconds();

	if (!slice->ends && listing_compare(listing, &slice->last, &listing->due) <= 0)
		return 0;
	srv6_for_each_message(message, &slice->messages) {
		struct position position = {};

		listing->order->locate(message, &position);
		if (listing_compare(listing, &position, &listing->due) < 0)
			continue;
		if (!slice->ends && !listing_compare(listing, &position, &slice->last))
			break;
		if (listing->handler(message, listing->arg, err))
			return -1;
	}
	listing->due = slice->last;
	listing->is_complete = slice->ends;
	listing->seconds_delivering += srv6_seconds() - start;
	return 0;
}

/*
 * Unlinks and returns a slice that starts before the listing's `due` position, or returns NULL if
 * there is none. Such a slice either extends the listing now or will never be needed.
 */
static struct slice *take_begun(struct listing *listing)
{
	struct slice **link = &listing->slices, *previous = NULL, *slice;

	while (*link && !has_begun(listing, *link)) {
		previous = *link;
		link = &previous->next;
	}
	slice = *link;
	if (!slice)
		return NULL;
	*link = slice->next;
	if (listing->newest == slice)
		listing->newest = previous;
	return slice;
}

static void free_slice(struct slice *slice)
{
	srv6_messages_free(&slice->messages);
	free(slice);
}

int listing_add(struct listing *listing, struct slice *slice, struct srv6_error *err)
{
	struct slice *kept = malloc(sizeof(*kept));

	if (!kept)
		return srv6_no_memory(err);
	*kept = *slice;
	*slice = (struct slice){};
	if (listing->newest)
		listing->newest->next = kept;
	else
		listing->slices = kept;
	listing->newest = kept;

	/*
	 * Every stored slice starts after a gap in the listing, or it would have been delivered. If
	 * the new slice also starts after that gap, nothing can be delivered yet.
	 */
	if (!has_begun(listing, kept))
		return 0;
	while (!listing->is_complete) {
		struct slice *begun = take_begun(listing);
		int ret;

		if (!begun)
			break;
		ret = deliver(listing, begun, err);
		free_slice(begun);
		if (ret)
			return -1;
	}
	return 0;
}

void listing_free(struct listing *listing)
{
	while (listing->slices) {
		struct slice *next = listing->slices->next;

		free_slice(listing->slices);
		listing->slices = next;
	}
	free(listing->tables);
}
