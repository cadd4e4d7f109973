/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Printing objects, as the words that the parsers read back or as iproute2's JSON. One function
 * serves both forms: see <srv6/emit.h>.
 */
#ifndef SRV6_PRINT_H
#define SRV6_PRINT_H

#include <srv6/change.h>
#include <srv6/emit.h>
#include <srv6/names.h>

struct srv6_printer {
	struct emitter out;
	const struct srv6_devices *devices; /* names that the kernel does not know yet, or NULL */
	bool stats; /* show counters */
	bool secrets;
	bool numeric; /* numbers in place of the names of tables, protocols and so on */
	bool shows_nexthops; /* after a route's words, the paths of its nexthop object */
	bool configuration; /* leave out state and owner */
	const char *action; /* what a dry run would do to the objects of a listing, or NULL */
	size_t incomplete; /* objects printed with something undescribed */
	/* Asking the kernel for each route's device would take longer than all the rest. */
	struct srv6_cached_name {
		unsigned int ifindex;
		char name[IFNAMSIZ];
	} names[256];
	struct srv6_addr via; /* the last gateway, which the next route mostly shares */
	char via_text[SRV6_ADDR_TEXT];
};

/*
 * An item of a listing is a line of text, or an element of a JSON array. The array opens with its
 * first item, so that an early error leaves the output empty. `action` is what a dry run would do
 * to the item, or NULL.
 */
void srv6_print_item_begin(struct srv6_printer *printer, const char *action);
void srv6_print_item_end(struct srv6_printer *printer);
/* A whole item, with the change's fields. */
void srv6_print_item(struct srv6_printer *printer, const char *action,
		     const struct srv6_change *change);
void srv6_print_list_end(struct srv6_printer *printer);
/* A visitor that prints each object as an item, with the printer's `action`. */
srv6_change_visitor srv6_print_found;
srv6_bucket_visitor srv6_print_bucket;

/* The rest write fields, and leave the braces and the end of the line to their caller. */

/* As a line of a batch. */
void srv6_print_change(struct srv6_printer *printer, const struct srv6_change *change);
void srv6_print_route(struct srv6_printer *printer, const struct srv6_route *route);
/* To a delete, the usual protocol is not the same as none. */
void srv6_print_route_to_delete(struct srv6_printer *printer, const struct srv6_route *route);
/* That of a flush, but for its family, which words have before the command. */
void srv6_print_route_selector(struct srv6_printer *printer, const struct srv6_route *selector);
void srv6_print_nexthop(struct srv6_printer *printer, const struct srv6_nexthop *nexthop);
void srv6_print_nexthop_selector(struct srv6_printer *printer, const struct srv6_nexthop *selector);
void srv6_print_path(struct srv6_printer *printer, int family, const struct srv6_path *path,
		     bool weighted);
void srv6_print_seg6(struct srv6_printer *printer, const struct srv6_seg6 *seg6);
/* As the words of `link set`, and then its type and carrier. */
void srv6_print_link(struct srv6_printer *printer, const struct srv6_device *device);
/* The name lasts until the next call. */
const char *srv6_printer_device_name(struct srv6_printer *printer, unsigned int ifindex);
void srv6_print_dev(struct srv6_printer *printer, const char *key, unsigned int ifindex);
void srv6_print_name(struct srv6_printer *printer, const char *key, const char *keyword,
		     enum srv6_names kind, uint32_t value);
/* Prints nothing if there is no address. */
void srv6_print_addr(struct emitter *out, const char *key, const char *keyword,
		     const struct srv6_addr *addr);

#endif
