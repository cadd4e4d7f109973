/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The layouts of a table in text. Taking whatever looks like a prefix gives a wrong table that looks
 * right: next hops become routes, and a route with a mark glued to it is lost. So the first lines
 * decide where the routes stand, and a later line that does not keep to that is an error.
 */
#ifndef TABLE_LAYOUT_H
#define TABLE_LAYOUT_H

#include "table/line.h"

#define NO_CELL SIZE_MAX

/* Where a line has its route. */
struct position {
	size_t line; /* its number; 0 before the first route */
	size_t word; /* after any word of ip's for the route's type */
	bool has_cells, is_indented;
	size_t cell, cells_after;
};

/* What the lines so far have shown. Of the two layouts, a list or a BGP table, it is one at a time. */
struct layout {
	bool is_bgp;
	/* Of a list. */
	struct position first;
	size_t heading_cells; /* of the last line before that, which may be a heading */
	bool heading_has_cells;
	size_t length_cell; /* that a heading names so, or NO_CELL */
	uint64_t number_cells; /* a bit for each that a heading names as some other number */
	/* Of a BGP table: where its heading has these, or 0 without one. */
	size_t network_offset, next_hop_offset;
};

/* Both leave the prefix with a family of 0 if the line has no route. */
int list_read_line(const struct reader *reader, struct layout *layout, const struct line *line,
		   struct srv6_prefix *prefix, struct srv6_error *err);
int bgp_read_line(const struct layout *layout, const struct line *line, struct srv6_prefix *prefix,
		  struct srv6_error *err);
/* Notes in the layout if a BGP table starts with this line. */
void bgp_recognise(struct layout *layout, const struct line *line);
/* Fails if a line in which no route was found has a prefix all the same. */
int layout_check_no_prefix(const struct line *line, struct srv6_error *err);

#endif
