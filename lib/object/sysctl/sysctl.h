/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The model of a network sysctl. row.c parses, reads and writes it, and export.c chooses the
 * sysctls to export.
 */
#ifndef LIB_OBJECT_SYSCTL_SYSCTL_H
#define LIB_OBJECT_SYSCTL_SYSCTL_H

#include <srv6/export.h>
#include <srv6/object.h>

/* Unused bytes are 0, so that two of these structs can be compared with memcmp(). */
struct sysctl {
	/*
	 * The path under /proc/sys. net.ipv4.ip_forward is stored as net/ipv4/conf/all/forwarding,
	 * which is the same setting.
	 */
	char path[128];
	char value[256]; /* the value, with one space between its words */
	unsigned int ifindex; /* the device that the sysctl belongs to, or 0 */
	/*
	 * After writing the value, read it back, and fail if the kernel has stored a different one.
	 * apply sets this, since such a line would otherwise differ from the kernel for ever.
	 */
	bool is_read_back;
};

/* Reads the sysctl at `path` into `found`. Returns 1, 0 if there is no such sysctl, or -1. */
int sysctl_read(const char *path, unsigned int ifindex, struct srv6_change *found,
		struct srv6_error *err);
/* Returns true if writing this sysctl under `all` also sets it for `default` and every device. */
bool sysctl_spreads(const char *family, const char *leaf);

/* Visits the sysctls that matter to SRv6, and whose values a fresh boot might not reproduce. */
int sysctl_dump(const struct srv6_scope *scope, srv6_change_visitor *visit, void *arg,
		struct srv6_error *err);
int sysctl_export(struct srv6_export *export, struct srv6_error *err);

#endif
