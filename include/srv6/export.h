/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The library behind `srv6ctl export`. It prints the kernel's state as a configuration file that
 * apply and batch can read.
 */
#ifndef SRV6_EXPORT_H
#define SRV6_EXPORT_H

#include <srv6/record.h>

#define SRV6_EXPORT_FORMAT 1

/*
 * Which part of a node's configuration an export covers. A text export lies between the lines
 * `begin NAME format 1` and `end NAME`, so that a truncated file is detected and rejected. A JSON
 * export has the NAME under the key "covers".
 */
enum srv6_extent {
	SRV6_EXTENT_NODE,
	SRV6_EXTENT_ROUTES, /* every kind of object that does not set `is_of_node` */
	SRV6_EXTENT_IPV4_ROUTES,
	SRV6_EXTENT_IPV6_ROUTES,
	SRV6_NEXTENTS,
};

extern const char *const srv6_extent_names[SRV6_NEXTENTS];

/* The JSON key under which an export lists the objects that it has omitted. */
#define SRV6_EXPORT_LEFT_OUT "left_out"

/* The state of one export. The caller sets the first four members, and leaves the rest zero. */
struct srv6_export {
	struct srv6_scope scope; /* scope.note is called to report omitted objects */
	struct srv6_printer *printer;
	bool own; /* export only the objects that apply owns */
	bool node; /* also export the kinds of object that set `is_of_node` */

	struct srv6_record record;
	const struct srv6_object *object; /* the kind of object that is being printed */
	bool header_printed, section_open;
	size_t left_out;
	/* The number of omitted objects that no daemon or other program will recreate. */
	size_t lacking;
	/*
	 * The kinds of object for which the export prints a `keep` line, with one bit for each
	 * index in srv6_objects[]. Such a line stops apply from deleting an object that it owns but
	 * that the export had to omit.
	 */
	uint32_t kept_rows;
	/* Collects the NUL-terminated notes about omitted objects, which JSON prints at its end. */
	FILE *remarks;
};

int srv6_export_all(struct srv6_export *export, struct srv6_error *err);

/* The remaining functions are helpers for the `export` operation of a struct srv6_object. */

/*
 * Returns true if the object belongs in the current section of the export. It must be of the
 * current kind. With `own` it must be owned by apply, and otherwise it must not have been created
 * by the kernel.
 */
bool srv6_export_covers(const struct srv6_export *export, const struct srv6_change *found);
void srv6_export_print(struct srv6_export *export, const struct srv6_change *found);
/*
 * Reports that an object is omitted and why, both to the user and in the exported file. A NULL
 * `found` means that no object of the current kind could be read.
 */
void srv6_export_leave_out(struct srv6_export *export, const struct srv6_change *found,
			   const char *why);
/*
 * Like srv6_export_leave_out(), but for an object that the file does not need, such as a routing
 * daemon's route. The object is not counted in `lacking`.
 */
void srv6_export_pass_over(struct srv6_export *export, const struct srv6_change *found,
			   const char *why);
/*
 * Like srv6_export_leave_out(), but for something that cannot be printed as a command. `what`
 * describes it.
 */
void srv6_export_lack(struct srv6_export *export, const char *what, const char *why);
/*
 * If apply owns this omitted object, adds a `keep` line for its kind, so that applying the export
 * does not delete the object. A NULL `found` means that no object of the current kind could be
 * read. srv6_export_leave_out() and srv6_export_pass_over() already call this function.
 */
void srv6_export_keep_if_owned(struct srv6_export *export, const struct srv6_change *found);
/* Returns true if `export node` prints lines for the device. */
bool srv6_export_names_device(const struct srv6_device *device);

/*
 * Returns true if a route or nexthop with this protocol belongs to another program, such as a
 * routing daemon, which will recreate it.
 */
bool srv6_protocol_is_daemons(uint32_t proto);
#define SRV6_DAEMON_MAKES_IT "its protocol is a daemon's"

#endif
