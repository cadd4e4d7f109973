/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The model of an IP address on a device. words.c parses and prints it, and row.c exchanges it with
 * the kernel.
 */
#ifndef LIB_OBJECT_ADDRESS_ADDRESS_H
#define LIB_OBJECT_ADDRESS_ADDRESS_H

#include <srv6/entry.h>
#include <srv6/keywords.h>
#include <srv6/object.h>

#define ADDRESS_UNDESCRIBED_FLAGS (IFA_F_HOMEADDRESS | IFA_F_MANAGETEMPADDR | IFA_F_MCAUTOJOIN)

struct address {
	unsigned int ifindex;
	/* The address and prefix length; with a peer, the length is that of the peer's prefix. */
	struct srv6_prefix local;
	struct srv6_addr peer, broadcast;
	uint32_t flags; /* the kernel's IFA_F_* flags */
	uint32_t scope, metric, proto;
	char label[IFNAMSIZ]; /* IPv4 only: the address's label, usually the name of its device */
};

/* These implement the members of struct srv6_object that have the same names. */
int address_parse(struct srv6_words *words, const struct srv6_scope *scope,
		  struct srv6_change *change, struct srv6_error *err);
void address_print(struct srv6_printer *printer, const struct srv6_change *change);
int address_export(struct srv6_export *export, struct srv6_error *err);
extern const struct srv6_keyword address_keywords[];
extern const struct srv6_field address_fields[];

typedef int address_sender(struct srv6_nl *nl, struct srv6_change *change, struct srv6_error *err);

/*
 * Calls `send` to replace or delete the address. For IPv6 the kernel may then delete the wrong
 * route for the address's prefix, and this function restores that route; see prefix_route.c.
 */
int address_spare_routes(struct srv6_nl *nl, struct srv6_change *change, address_sender *send,
			 struct srv6_error *err);

#endif
