// SPDX-License-Identifier: GPL-2.0-only
/* Enters and creates network namespaces, and reads and writes their sysctls. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <net/if.h>
#include <sched.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include <srv6/file.h>
#include <srv6/netns.h>

#ifndef SO_NETNS_COOKIE
#define SO_NETNS_COOKIE 71
#endif

int srv6_netns_enter(const char *name, struct srv6_error *err)
{
	char path[PATH_MAX];
	int fd, ret = 0;

	if (!*name || strchr(name, '/') || streq(name, ".") || streq(name, ".."))
		return srv6_bad_input(
			err,
			"'%s' is no namespace name; give a name that 'ip netns' lists, not a path",
			name);
	snprintf(path, sizeof(path), SRV6_NETNS_DIR "/%s", name);
	fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0 && (errno == ENOENT || errno == ENAMETOOLONG))
		return srv6_bad_input(err, "there is no namespace '%s'; 'ip netns' lists them",
				      name);
	if (fd < 0 || setns(fd, CLONE_NEWNET))
		ret = srv6_refused(err, errno, "cannot enter namespace '%s'", name);
	if (ret && err->errnum == EPERM)
		srv6_hint(err, "this needs root privilege (CAP_SYS_ADMIN)");
	if (fd >= 0)
		close(fd);
	return ret;
}

int srv6_netns_create(struct srv6_error *err)
{
	int fd;

	if (unshare(CLONE_NEWNET))
		return srv6_refused(err, errno, "cannot make a network namespace");
	fd = open("/proc/thread-self/ns/net", O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return srv6_refused(err, errno, "cannot make a network namespace");
	return fd;
}

void srv6_run_dir_make(void)
{
	if (mkdir(SRV6_RUN_DIR, 0755) == 0)
		chmod(SRV6_RUN_DIR, 0755);
}

uint64_t srv6_netns_inode(void)
{
	struct stat netns = {};

	stat("/proc/thread-self/ns/net", &netns);
	return netns.st_ino;
}

uint64_t srv6_netns_cookie(void)
{
	const int fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
	uint64_t cookie = 0;
	socklen_t len = sizeof(cookie);

	if (fd < 0)
		return 0;
	getsockopt(fd, SOL_SOCKET, SO_NETNS_COOKIE, &cookie, &len);
	close(fd);
	return cookie;
}

int srv6_sysctl_set(const char *path, const char *value, struct srv6_error *err)
{
	char full[PATH_MAX];

	return srv6_write_line(srv6_path(full, "/proc/sys/%s", path), value, err);
}

int srv6_conf_get(const char *family, const char *dev, const char *name)
{
	char path[PATH_MAX], line[32];

	srv6_path(path, "/proc/sys/net/%s/conf/%s/%s", family, dev, name);
	if (!srv6_read_line(path, line, sizeof(line)))
		return -1;
	return (int)strtol(line, NULL, 10);
}

const char *srv6_conf_name(const char *family, const char *dev, const char *name,
			   char text[SRV6_SYSCTL_TEXT])
{
	char undotted[IFNAMSIZ];

	/*
	 * sysctl(8) separates components with dots, so a dot in a device name is written as a
	 * slash.
	 */
	snprintf(undotted, sizeof(undotted), "%s", dev);
	for (char *at = undotted; *at; at++)
		if (*at == '.')
			*at = '/';
	snprintf(text, SRV6_SYSCTL_TEXT, "net.%s.conf.%s.%s", family, undotted, name);
	return text;
}
