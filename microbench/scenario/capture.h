/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads and writes packet captures: the pcap and pcapng files of tcpdump and Wireshark. */
#ifndef SCENARIO_CAPTURE_H
#define SCENARIO_CAPTURE_H

#include "scenario/frame_list.h"

/* A pcap filter that matches IPv4 and IPv6 packets, VLAN-tagged or not, on every link type. */
#define CAPTURE_IP_FILTER "ip or ip6 or (vlan and (ip or ip6))"

/*
 * What a capture is read for, which decides the direction of the frames that are taken from it. A
 * router's input is the frames that it received, and its output is the frames that it sent.
 */
enum capture_use {
	CAPTURE_AS_INPUT,
	CAPTURE_AS_OUTPUT,
};

/*
 * Appends to `list` the frames of a capture that match `filter`, which is in tcpdump's syntax, or
 * all frames if `filter` is NULL. A packet that was captured without an Ethernet header gets one
 * with all-zero addresses. The list keeps a pointer to `path`.
 *
 * Frames whose direction does not suit `use` are left out, unless the file has no others.
 * Duplicates of a packet that was captured on several stacked devices are left out too. Both
 * omissions are reported on stderr.
 */
int capture_read(const char *path, const char *filter, enum capture_use use,
		 struct frame_list *list, struct srv6_error *err);
int capture_save(const struct frame_list *list, const char *path, struct srv6_error *err);

#endif
