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
	bool has_codes; /* a router's status codes stand before the route */
	bool has_slash;
	bool has_details; /* more words follow the route */
	bool follows_semicolon; /* that starts the line, as it starts a comment in some lists */
	size_t indent;
	size_t cell, cells_after;
};

/* What the lines so far have shown. Of the two layouts, a list or a BGP table, it is one at a time. */
struct layout {
	struct reader *reader;
	bool is_bgp;
	size_t doubtful_comment; /* the first line whose leading # could be a status code, or 0 */
	/* Of a list. */
	struct position first;
	size_t route_offset; /* of the latest route in its line */
	size_t heading_cells; /* of the last line before that, which may be a heading */
	bool heading_has_cells;
	size_t length_cell; /* that a heading names so, or NO_CELL */
	uint64_t number_cells; /* a bit for each that a heading names as some other number */
	bool has_adjacent_length, has_length_after_gap; /* an empty cell follows the address */
	/* The line before ended where an address was due, after this much of the address. */
	bool awaits_address;
	char address_start[INET6_ADDRSTRLEN];
	/* Of a BGP table: where its heading has these, or 0 without one. */
	size_t network_offset, next_hop_offset;
};

/* Both leave the prefix with a family of 0 if the line has no route. */
int list_read_line(struct layout *layout, const struct line *line, struct srv6_prefix *prefix,
		   struct srv6_error *err);
int bgp_read_line(const struct layout *layout, const struct line *line, struct srv6_prefix *prefix,
		  struct srv6_error *err);
/* Notes in the layout if a BGP table starts with this line. */
void bgp_recognise(struct layout *layout, const struct line *line);

/* Whether the line is a prompt with the command that printed the listing. */
bool line_is_command(const struct line *line);
/* Whether the line adds to the route above it: it is indented, and blank in that route's column. */
bool line_is_continuation(const struct layout *layout, const struct line *line);

/* Fails if a line in which no route was found may hold one all the same. */
int skip_check_line(const struct layout *layout, const struct line *line, struct srv6_error *err);
/* For a line that is known to give a next hop: fails only if an address in it has a length. */
int skip_check_prefixes(const struct layout *layout, const struct line *line,
			struct srv6_error *err);
/* Refuses a word that stands in the place of the routes and cannot be read. Returns -1. */
int skip_refuse_destination(const struct layout *layout, const char *word, struct srv6_error *err);
/* For a line whose route was read: fails if the line holds a second one. */
int skip_check_rest(const struct line *line, struct srv6_error *err);
/* For every line of a list: fails if it starts with an address that belongs to the line before. */
int skip_check_wrap(struct layout *layout, const struct line *line, struct srv6_error *err);
/* Takes a line that is all comment. Only the whole file shows whether its # could be a status. */
void skip_comment(struct layout *layout, const struct line *line);
/* After the last line: fails, with the reader at that line, if a comment may have been a route. */
int skip_check_comments(const struct layout *layout, struct srv6_error *err);

#endif
