/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Finds the routes in a routing table that is given as text. Taking whatever looks like a prefix
 * would give a wrong table that looks right: next hops would become routes, and a route with a
 * status code attached to it would be lost. So the first lines fix the layout, which is the
 * position of the route in a line, and a later line that does not fit that layout is an error.
 */
#ifndef TABLE_LAYOUT_H
#define TABLE_LAYOUT_H

#include "table/line.h"

#define NO_CELL SIZE_MAX

/* The position of the route in a line, and what surrounds it. */
struct position {
	size_t line; /* the line's number; 0 if no route has been found yet */
	/* The route's index among the words, not counting a route type such as "blackhole". */
	size_t word;
	bool has_cells, is_indented;
	bool has_codes; /* a router's status codes come before the route */
	bool has_slash;
	bool has_details; /* more words follow the route */
	/* The line starts with a semicolon, which marks a comment in some lists. */
	bool follows_semicolon;
	size_t indent;
	size_t cell, cells_after;
};

/*
 * What the lines so far have shown about the file's layout. At any time the layout is either a list
 * with one route on each line (list.c) or a router's BGP table (bgp.c).
 */
struct layout {
	struct reader *reader;
	bool is_bgp;
	/*
	 * The number of the first line that was skipped as a comment, although its leading # could
	 * be a router's status code. It is 0 if there is no such line.
	 */
	size_t doubtful_comment;
	/*
	 * The position of the first route. The members from here to `address_start` are for the
	 * list layout.
	 */
	struct position first;
	size_t route_offset; /* the column at which the latest route starts in its line */
	/* The number of cells in the last line before the first route, which may be a heading. */
	size_t heading_cells;
	bool heading_has_cells;
	size_t length_cell; /* the cell that the heading names as the prefix length, or NO_CELL */
	/*
	 * A bit for each cell whose heading names a number that is not a prefix length, such as an
	 * AS number.
	 */
	uint64_t number_cells;
	/*
	 * The first is true if some row had its prefix length directly after the address. The
	 * second is true if some row had an empty cell between the two.
	 */
	bool has_adjacent_length, has_length_after_gap;
	/*
	 * `awaits_address` is true if the previous line ended before or within an address, and so
	 * may have been wrapped. `address_start` is the part of the address that was on that line.
	 */
	bool awaits_address;
	char address_start[INET6_ADDRSTRLEN];
	/*
	 * For a BGP table: the columns of "Network" and "Next Hop" in its heading, or 0 if it has
	 * none.
	 */
	size_t network_offset, next_hop_offset;
};

/*
 * These two functions read the route in one line, each for its own layout. If the line has no
 * route, they succeed and leave the prefix's family at 0.
 */
int list_read_line(struct layout *layout, const struct line *line, struct srv6_prefix *prefix,
		   struct srv6_error *err);
int bgp_read_line(const struct layout *layout, const struct line *line, struct srv6_prefix *prefix,
		  struct srv6_error *err);
/* Switches to the BGP layout if this line starts a BGP table. */
void bgp_recognise(struct layout *layout, const struct line *line);

/* Returns true if the line is a router's prompt followed by a command, such as `show`. */
bool line_is_command(const struct line *line);
/*
 * Returns true if the line continues the route above it: the line is indented, and is blank in the
 * column where that route starts.
 */
bool line_is_continuation(const struct layout *layout, const struct line *line);

/* Checks a line in which no route was found. Fails if the line may hold a route nevertheless. */
int skip_check_line(const struct layout *layout, const struct line *line, struct srv6_error *err);
/*
 * Checks a line that is known to give a next hop. Fails only if an address in the line has a prefix
 * length or a netmask.
 */
int skip_check_prefixes(const struct layout *layout, const struct line *line,
			struct srv6_error *err);
/* Reports that `word` stands where a route should be, but is not a valid prefix. Returns -1. */
int skip_refuse_destination(const struct layout *layout, const char *word, struct srv6_error *err);
/* Checks a line from which a route was read. Fails if the line holds a second prefix. */
int skip_check_rest(const struct line *line, struct srv6_error *err);
/*
 * Fails if the line starts with an address that may be the wrapped end of the previous line. Call
 * it for every line of a list.
 */
int skip_check_wrap(struct layout *layout, const struct line *line, struct srv6_error *err);
/*
 * Records a line that holds only a comment. Some routers use # as a status code, and whether this
 * file does is known only at its end; see skip_check_comments().
 */
void skip_comment(struct layout *layout, const struct line *line);
/*
 * Fails if a line that was skipped as a comment may have been a route, and then sets the reader's
 * position to that line. Call it after the last line.
 */
int skip_check_comments(const struct layout *layout, struct srv6_error *err);

#endif
