/* SPDX-License-Identifier: GPL-2.0-only */
/* How the keys of a packet scenario bear on each other. */
#ifndef SCENARIO_PACKET_KEYS_H
#define SCENARIO_PACKET_KEYS_H

#include "scenario/spec.h"

/* The `complete` of the packet catalogue. */
int packet_keys_complete(struct spec *spec, struct srv6_error *err);
/* Only the part of that which is about the buffer, and so holds for a file's frames too. */
int packet_keys_complete_buffer(struct spec *spec, struct srv6_error *err);

#endif
