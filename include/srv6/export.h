/* SPDX-License-Identifier: GPL-2.0-only */
/* Printing the kernel's state as a configuration, which apply and batch read. */
#ifndef SRV6_EXPORT_H
#define SRV6_EXPORT_H

#include <srv6/record.h>

#define SRV6_EXPORT_FORMAT 1

/*
 * What an export covers. Its text lies between the lines `begin NAME format 1` and `end NAME`, so that
 * it is refused wherever it is cut off. Its JSON has the name under the key "covers".
 */
enum srv6_extent {
	SRV6_EXTENT_NODE,
	SRV6_EXTENT_ROUTES, /* all kinds but those that are `is_of_node` */
	SRV6_EXTENT_IPV4_ROUTES,
	SRV6_EXTENT_IPV6_ROUTES,
	SRV6_NEXTENTS,
};

extern const char *const srv6_extent_names[SRV6_NEXTENTS];

/* The key under which JSON names what it lacks. */
#define SRV6_EXPORT_LEFT_OUT "left_out"

/* Set the first four, and leave the rest zero. */
struct srv6_export {
	struct srv6_scope scope; /* its `note` is told of what is left out */
	struct srv6_printer *printer;
	bool own; /* only what apply made */
	bool node; /* the kinds that are `is_of_node` too */

	struct srv6_record record;
	const struct srv6_object *object; /* the kind being printed */
	bool header_printed, section_open;
	size_t left_out;
	size_t lacking; /* of those, the ones that nothing else will bring back */
	uint32_t kept_rows; /* the kinds of which something is left out that apply owns */
	FILE *remarks; /* for JSON, which has them at its end: each with its NUL */
};

int srv6_export_all(struct srv6_export *export, struct srv6_error *err);

/* The rest are for a row's `export` operation. */

/* False for an object of another kind, and for one that `own` or its maker rules out. */
bool srv6_export_covers(const struct srv6_export *export, const struct srv6_change *found);
void srv6_export_print(struct srv6_export *export, const struct srv6_change *found);
/* Says, in the file too, why an object is not there. NULL is all of a kind that cannot be read. */
void srv6_export_leave_out(struct srv6_export *export, const struct srv6_change *found,
			   const char *why);
/* The same for one that the file need not carry, as a daemon's. It does not count as lacking. */
void srv6_export_pass_over(struct srv6_export *export, const struct srv6_change *found,
			   const char *why);
/* The same for something that is lacking, and has no words. */
void srv6_export_lack(struct srv6_export *export, const char *what, const char *why);
/*
 * For an object that is left out: if apply owns it, the file will not cover its kind. NULL is all of a
 * kind that cannot be read. srv6_export_leave_out() and srv6_export_pass_over() call this.
 */
void srv6_export_keep_if_owned(struct srv6_export *export, const struct srv6_change *found);
/* Whether a node's export has lines about the device. */
bool srv6_export_names_device(const struct srv6_device *device);

/* Whether a route or nexthop of that protocol is another program's to make again. */
bool srv6_protocol_is_daemons(uint32_t proto);
#define SRV6_DAEMON_MAKES_IT "its protocol is a daemon's"

#endif
