/* SPDX-License-Identifier: GPL-2.0-only */
/* Network namespaces and their sysctls. Each function acts on the calling thread. */
#ifndef SRV6_NETNS_H
#define SRV6_NETNS_H

#include <limits.h>
#include <srv6/error.h>

#define SRV6_NETNS_DIR "/run/netns"

/* Enters the network namespace that `ip netns` knows by this name. */
int srv6_netns_enter(const char *name, struct srv6_error *err);
/*
 * Creates a network namespace and enters it. Returns a descriptor for the namespace, or -1. The
 * namespace has no name, so it disappears when nothing uses it any more.
 */
int srv6_netns_create(struct srv6_error *err);

/* Tracks the name that `ip netns` has given to our namespace, to detect `ip netns del`. */
struct srv6_netns_name {
	char path[PATH_MAX]; /* the file under /run/netns; empty if the namespace has no name */
	int fd; /* an inotify descriptor that becomes readable when any name is deleted, or -1 */
};

/*
 * Starts tracking the name. `given` is the name by which we entered the namespace, or NULL to
 * search for its name.
 */
void srv6_netns_name_follow(struct srv6_netns_name *name, const char *given);
bool srv6_netns_name_is_deleted(const struct srv6_netns_name *name);
void srv6_netns_name_close(struct srv6_netns_name *name);

#define SRV6_RUN_DIR "/run/srv6ctl"
/*
 * Creates SRV6_RUN_DIR, readable by all users, if it is missing. A failure is not reported here,
 * but shows up when a file is created in the directory.
 */
void srv6_run_dir_make(void);
/*
 * Returns the inode number of our namespace, which is used in the names of its files in
 * SRV6_RUN_DIR. The kernel can reuse the number for a later namespace.
 */
uint64_t srv6_netns_inode(void);
/*
 * Returns the cookie of our namespace, which is never reused until a reboot. Returns 0 before Linux
 * 5.14.
 */
uint64_t srv6_netns_cookie(void);

/* Writes a sysctl. `path` is relative to /proc/sys. */
int srv6_sysctl_set(const char *path, const char *value, struct srv6_error *err);

#define SRV6_SYSCTL_TEXT 80
/* Returns the value of the sysctl net.FAMILY.conf.DEV.NAME, or -1 if it cannot be read. */
int srv6_conf_get(const char *family, const char *dev, const char *name);
/* Formats the name net.FAMILY.conf.DEV.NAME as sysctl(8) accepts it. Returns `text`. */
const char *srv6_conf_name(const char *family, const char *dev, const char *name,
			   char text[SRV6_SYSCTL_TEXT]);

#endif
