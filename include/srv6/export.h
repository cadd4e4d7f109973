/* SPDX-License-Identifier: GPL-2.0-only */
/* Printing the kernel's state as a configuration, which apply and batch read. */
#ifndef SRV6_EXPORT_H
#define SRV6_EXPORT_H

#include <srv6/print.h>

#define SRV6_EXPORT_FORMAT 1
/* The first line of the text form. The format's number follows. */
#define SRV6_EXPORT_HEADER "# srv6ctl configuration, format"

/* Set the first three, and leave the rest zero. */
struct srv6_export {
	struct srv6_scope scope; /* its `note` is told of what is left out */
	struct srv6_printer *printer;
	bool own; /* only what apply made */

	const struct srv6_object *object; /* the kind being printed */
	bool header_printed, section_open;
	size_t left_out;
};

int srv6_export_all(struct srv6_export *export, struct srv6_error *err);

/* The rest are for a row's `export` operation. */

/* False for an object of another kind, and for one that `own` or its maker rules out. */
bool srv6_export_covers(const struct srv6_export *export, const struct srv6_change *found);
void srv6_export_print(struct srv6_export *export, const struct srv6_change *found);
/* Says that an object belongs in the configuration, and why it cannot be there. */
void srv6_export_leave_out(struct srv6_export *export, const char *label, const char *why);

#endif
