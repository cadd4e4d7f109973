/* SPDX-License-Identifier: GPL-2.0-only */
/* Sets the keys of a packet scenario that depend on other keys, and rejects keys that conflict. */
#ifndef SCENARIO_PACKET_KEYS_H
#define SCENARIO_PACKET_KEYS_H

#include "scenario/spec.h"

/* Sets dependent defaults and checks all keys, for the packet catalogue's `complete` callback. */
int packet_keys_complete(struct spec *spec, struct srv6_error *err);
/*
 * Does only the part of packet_keys_complete() that concerns the socket buffer, such as gso= and
 * csum=. That part applies to the frames of a scenario file too.
 */
int packet_keys_complete_buffer(struct spec *spec, struct srv6_error *err);

#endif
