/* SPDX-License-Identifier: GPL-2.0-only */
/* Printing the kernel's state as a configuration, which apply and batch read. */
#ifndef SRV6_EXPORT_H
#define SRV6_EXPORT_H

#include <srv6/print.h>

#define SRV6_EXPORT_FORMAT 1
/* The first line of the text form. The format's number follows. */
#define SRV6_EXPORT_HEADER "# srv6ctl configuration, format"
/* The key under which JSON names what it lacks. */
#define SRV6_EXPORT_LEFT_OUT "left_out"

/* Set the first three, and leave the rest zero. */
struct srv6_export {
	struct srv6_scope scope; /* its `note` is told of what is left out */
	struct srv6_printer *printer;
	bool own; /* only what apply made */

	const struct srv6_object *object; /* the kind being printed */
	bool header_printed, section_open;
	size_t left_out;
	FILE *remarks; /* for JSON, which has them at its end: each with its NUL */
};

int srv6_export_all(struct srv6_export *export, struct srv6_error *err);

/* The rest are for a row's `export` operation. */

/* False for an object of another kind, and for one that `own` or its maker rules out. */
bool srv6_export_covers(const struct srv6_export *export, const struct srv6_change *found);
void srv6_export_print(struct srv6_export *export, const struct srv6_change *found);
/* Says, in the file too, why an object is not there. NULL is a singleton that cannot be read. */
void srv6_export_leave_out(struct srv6_export *export, const struct srv6_change *found,
			   const char *why);

/* Whether a route or nexthop of that protocol is another program's to make again. */
bool srv6_protocol_is_daemons(uint32_t proto);
#define SRV6_DAEMON_MAKES_IT "its protocol is a daemon's"

#endif
