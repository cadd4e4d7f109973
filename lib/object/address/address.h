/* SPDX-License-Identifier: GPL-2.0-only */
/* An IP address of a device, between its words (words.c) and the kernel (row.c). */
#ifndef LIB_OBJECT_ADDRESS_ADDRESS_H
#define LIB_OBJECT_ADDRESS_ADDRESS_H

#include <srv6/entry.h>
#include <srv6/keywords.h>
#include <srv6/object.h>

#define ADDRESS_UNDESCRIBED_FLAGS (IFA_F_HOMEADDRESS | IFA_F_MANAGETEMPADDR | IFA_F_MCAUTOJOIN)

struct address {
	unsigned int ifindex;
	struct srv6_prefix local; /* with a peer, the length is that of the peer's prefix */
	struct srv6_addr peer, broadcast;
	uint32_t flags; /* IFA_F_* */
	uint32_t scope, metric, proto;
	char label[IFNAMSIZ]; /* of an IPv4 address; usually the name of its device */
};

/* The operations of <srv6/object.h>, by the same names. */
int address_parse(struct srv6_words *words, const struct srv6_scope *scope,
		  struct srv6_change *change, struct srv6_error *err);
void address_print(struct srv6_printer *printer, const struct srv6_change *change);
int address_export(struct srv6_export *export, struct srv6_error *err);
extern const struct srv6_keyword address_keywords[];
extern const struct srv6_field address_fields[];

typedef int address_sender(struct srv6_nl *nl, struct srv6_change *change, struct srv6_error *err);

/* Has `send` replace or delete the address, and puts back a route that the kernel deletes by mistake. */
int address_spare_routes(struct srv6_nl *nl, struct srv6_change *change, address_sender *send,
			 struct srv6_error *err);

#endif
