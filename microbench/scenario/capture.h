/* SPDX-License-Identifier: GPL-2.0-only */
/* Files of captured packets, as tcpdump and Wireshark save and read them. */
#ifndef SCENARIO_CAPTURE_H
#define SCENARIO_CAPTURE_H

#include "scenario/frame_list.h"

/* Takes IPv4 and IPv6 packets, tagged or not, on every link type. */
#define CAPTURE_IP_FILTER "ip or ip6 or (vlan and (ip or ip6))"

/* A router's input is what it received, and its output is what it sent. */
enum capture_use {
	CAPTURE_AS_INPUT,
	CAPTURE_AS_OUTPUT,
};

/*
 * Adds the frames that match a filter in tcpdump's words, or all if that is NULL. A packet that was
 * captured with no Ethernet header gets one with addresses of zeroes. The list keeps the path.
 *
 * Frames of the direction that does not suit the use are left out, unless there are no others. So
 * are the copies of a packet on stacked devices. Both are reported on stderr.
 */
int capture_read(const char *path, const char *filter, enum capture_use use,
		 struct frame_list *list, struct srv6_error *err);
int capture_save(const struct frame_list *list, const char *path, struct srv6_error *err);

#endif
