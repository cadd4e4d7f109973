/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Builds the frame that a router must send out when it forwards a plain frame, or steers it into an
 * SRv6 policy (RFC 8986, section 5).
 */
#ifndef SCENARIO_HEADEND_H
#define SCENARIO_HEADEND_H

#include "scenario/packet.h"

void expect_forwarded(const struct packet *packet, struct frame *out);
void expect_encapsulated(const struct packet *packet, struct frame *out);
void expect_inserted(const struct packet *packet, struct frame *out);

/*
 * These work like expect_encapsulated() and expect_inserted(), but on any frame `plain`. The End.B6
 * behaviours use them on a frame that already has an SRH.
 */
void headend_encapsulate(const struct packet *packet, const struct frame *plain, struct frame *out);
void headend_insert(const struct packet *packet, const struct frame *plain, struct frame *out);

#endif
