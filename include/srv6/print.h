/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Prints objects, either as command words that srv6ctl can parse again or as JSON in iproute2's
 * format. Each function handles both formats; see <srv6/emit.h>.
 */
#ifndef SRV6_PRINT_H
#define SRV6_PRINT_H

#include <srv6/change.h>
#include <srv6/emit.h>
#include <srv6/names.h>

struct srv6_printer {
	struct emitter out;
	/* Gives the names of devices that do not exist in the kernel yet. May be NULL. */
	const struct srv6_devices *devices;
	bool stats; /* print counters */
	bool secrets;
	bool numeric; /* print numbers instead of the names of tables, protocols and so on */
	bool shows_nexthops; /* after a route, also print the paths of its nexthop object */
	bool configuration; /* print as configuration, without run-time state or ownership marks */
	const char *action; /* in a dry run, what would be done to each listed object; or NULL */
	size_t incomplete; /* the number of objects that could be printed only in part */
	/*
	 * A cache of device names. Asking the kernel for the device name of each route would take
	 * longer than all the rest of a listing.
	 */
	struct srv6_cached_name {
		unsigned int ifindex;
		char name[IFNAMSIZ];
	} names[256];
	/*
	 * The gateway that was printed last, whose text is cached in `via_text`. The next route
	 * usually has the same gateway.
	 */
	struct srv6_addr via;
	char via_text[SRV6_ADDR_TEXT];
};

/*
 * These begin and end one item of a listing, which is a line of text or an element of a JSON array.
 * The array is opened with its first item, so that an early error leaves the output empty. In a dry
 * run, `action` is what would be done to the item. Otherwise it is NULL.
 */
void srv6_print_item_begin(struct srv6_printer *printer, const char *action);
void srv6_print_item_end(struct srv6_printer *printer);
/* Prints the change's object as one complete item of a listing. */
void srv6_print_item(struct srv6_printer *printer, const char *action,
		     const struct srv6_change *change);
void srv6_print_list_end(struct srv6_printer *printer);
/* A visitor that prints each object as an item, with printer->action. Its `arg` is the printer. */
srv6_change_visitor srv6_print_found;
srv6_bucket_visitor srv6_print_bucket;

/*
 * The remaining functions print only fields. The caller prints the JSON braces and the end of the
 * line.
 */

/* Prints the change as a complete command, in the syntax of a batch file. */
void srv6_print_change(struct srv6_printer *printer, const struct srv6_change *change);
void srv6_print_route(struct srv6_printer *printer, const struct srv6_route *route);
/*
 * Like srv6_print_route(), but prints the protocol whenever it was given, even if it is the
 * default. A delete with no protocol means something else: it matches any protocol.
 */
void srv6_print_route_to_delete(struct srv6_printer *printer, const struct srv6_route *route);
/*
 * Prints the selector of a route flush. In text the family is omitted, because -4 or -6 comes
 * before the command.
 */
void srv6_print_route_selector(struct srv6_printer *printer, const struct srv6_route *selector);
void srv6_print_nexthop(struct srv6_printer *printer, const struct srv6_nexthop *nexthop);
void srv6_print_nexthop_selector(struct srv6_printer *printer, const struct srv6_nexthop *selector);
void srv6_print_path(struct srv6_printer *printer, int family, const struct srv6_path *path,
		     bool weighted);
void srv6_print_seg6(struct srv6_printer *printer, const struct srv6_seg6 *seg6);
/* Prints the device as the arguments of `link set`, followed by its type and its carrier state. */
void srv6_print_link(struct srv6_printer *printer, const struct srv6_device *device);
/* Returns the name of the device with this ifindex. The string is valid until the next call. */
const char *srv6_printer_device_name(struct srv6_printer *printer, unsigned int ifindex);
void srv6_print_dev(struct srv6_printer *printer, const char *key, unsigned int ifindex);
void srv6_print_name(struct srv6_printer *printer, const char *key, const char *keyword,
		     enum srv6_names kind, uint32_t value);
/* Prints an address field, or nothing if the address's family is AF_UNSPEC. */
void srv6_print_addr(struct emitter *out, const char *key, const char *keyword,
		     const struct srv6_addr *addr);

#endif
