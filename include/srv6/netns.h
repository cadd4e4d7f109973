/* SPDX-License-Identifier: GPL-2.0-only */
/* Network namespaces. Each call acts on the calling thread. */
#ifndef SRV6_NETNS_H
#define SRV6_NETNS_H

#include <limits.h>
#include <srv6/error.h>

#define SRV6_NETNS_DIR "/run/netns"

/* One that `ip netns` has named. */
int srv6_netns_enter(const char *name, struct srv6_error *err);
/* Enters a new one, and returns a descriptor of it. With no name, it cannot outlive its users. */
int srv6_netns_create(struct srv6_error *err);

/* The name that `ip netns` has given to our namespace. */
struct srv6_netns_name {
	char path[PATH_MAX]; /* empty if it has none */
	int fd; /* to poll: it is readable when a name has been deleted. It may be -1. */
};

/* `given` is the name by which we have entered it, or NULL. */
void srv6_netns_name_follow(struct srv6_netns_name *name, const char *given);
bool srv6_netns_name_is_deleted(const struct srv6_netns_name *name);
void srv6_netns_name_close(struct srv6_netns_name *name);

#define SRV6_RUN_DIR "/run/srv6ctl"
/* Makes it if it is missing, so that any user can read it. A failure shows when a file is made there. */
void srv6_run_dir_make(void);
/* Names a namespace's files there. A later namespace can have the same inode. */
uint64_t srv6_netns_inode(void);
/* No other namespace since the boot has had it. It is 0 before Linux 5.14. */
uint64_t srv6_netns_cookie(void);

/* path is relative to /proc/sys. */
int srv6_sysctl_set(const char *path, const char *value, struct srv6_error *err);

#define SRV6_SYSCTL_TEXT 80
/* net.FAMILY.conf.DEV.NAME, or -1 if it cannot be read. */
int srv6_conf_get(const char *family, const char *dev, const char *name);
/* Its name, as sysctl(8) takes it. Returns text. */
const char *srv6_conf_name(const char *family, const char *dev, const char *name,
			   char text[SRV6_SYSCTL_TEXT]);

#endif
