/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * uSIDs, the compressed SIDs of RFC 9800. A "container" is one IPv6 address that holds a locator
 * block, then some uSIDs, and then zeros. The address itself does not show that it is a container
 * or how long its parts are, so a struct srv6_usid_format supplies that knowledge.
 */
#ifndef SRV6_USID_H
#define SRV6_USID_H

#include <srv6/array.h>
#include <srv6/emit.h>
#include <srv6/route.h>

struct srv6_usid_format {
	struct srv6_prefix block;
	uint8_t bits; /* the length of one uSID, in bits */
};

/*
 * Appends the formats of this host's next-csid SIDs to `formats`, an array of struct
 * srv6_usid_format.
 */
int srv6_usid_formats_load(struct srv6_nl *nl, UT_array *formats, struct srv6_error *err);
/* Returns the format whose locator block contains the address, or NULL if there is none. */
const struct srv6_usid_format *srv6_usid_format_of(const UT_array *formats,
						   const struct srv6_addr *address);
/*
 * Infers the format from a destination address before and after a router processed the packet.
 * Returns false unless `after` is `before` with one 16-bit uSID shifted out.
 */
bool srv6_usid_format_infer(const struct srv6_addr *before, const struct srv6_addr *after,
			    struct srv6_usid_format *format);

/*
 * Removes the first uSID from the container and shifts the rest up, as a uN SID does. Returns
 * false, and changes nothing, if no other uSID follows the first.
 */
bool srv6_usid_shift(struct srv6_addr *container, unsigned int block_bits, unsigned int usid_bits);
#define SRV6_USID_TEXT 33
/*
 * Writes the container's uSID number `index` (from 0) into `text`, in hexadecimal. Returns false if
 * the container has no such uSID, or has no known format.
 */
bool srv6_usid_at(const UT_array *formats, const struct srv6_addr *container, unsigned int index,
		  char text[SRV6_USID_TEXT]);
/*
 * Prints the uSIDs in the address, as `uSIDs 2,5,e000` in text or under the key "usids" in JSON.
 * Prints nothing if the address has no known format.
 */
void srv6_usid_print(struct emitter *out, const UT_array *formats, const struct srv6_addr *address);

#endif
