/* SPDX-License-Identifier: GPL-2.0-only */
/* What must come out when a router forwards a plain frame, or steers it into SRv6 (RFC 8986, 5). */
#ifndef SCENARIO_HEADEND_H
#define SCENARIO_HEADEND_H

#include "scenario/packet.h"

void expect_forwarded(const struct packet *packet, struct frame *out);
void expect_encapsulated(const struct packet *packet, struct frame *out);
void expect_inserted(const struct packet *packet, struct frame *out);

/* The last two, for any frame. The End.B6 behaviours apply them to one that has an SRH already. */
void headend_encapsulate(const struct packet *packet, const struct frame *plain, struct frame *out);
void headend_insert(const struct packet *packet, const struct frame *plain, struct frame *out);

#endif
