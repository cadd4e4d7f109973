/* SPDX-License-Identifier: GPL-2.0-only */
/* A sysctl of the network, between its row (row.c) and the choice of those to export (export.c). */
#ifndef LIB_OBJECT_SYSCTL_SYSCTL_H
#define LIB_OBJECT_SYSCTL_SYSCTL_H

#include <srv6/export.h>
#include <srv6/object.h>

/* Unused bytes are 0, so that two can be compared as bytes. */
struct sysctl {
	char path
		[128]; /* under /proc/sys; net.ipv4.ip_forward has that of its twin, all.forwarding */
	char value[256]; /* with one blank between its words */
	unsigned int ifindex; /* 0 unless it is one device's */
	bool is_read_back; /* as a configuration's is, which would else differ for good */
};

/* Fills `found` with the present value. Returns 1, 0 if there is no such sysctl, or -1. */
int sysctl_read(const char *path, unsigned int ifindex, struct srv6_change *found,
		struct srv6_error *err);
/* Whether the kernel copies a value that is written to `all` to `default` and to every device. */
bool sysctl_spreads(const char *family, const char *leaf);

/* Visits those that bear on SRv6, and that a fresh boot might not have. */
int sysctl_dump(const struct srv6_scope *scope, srv6_change_visitor *visit, void *arg,
		struct srv6_error *err);
int sysctl_export(struct srv6_export *export, struct srv6_error *err);

#endif
