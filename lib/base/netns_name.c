// SPDX-License-Identifier: GPL-2.0-only
/*
 * `ip netns del` only removes a name, and the namespace lasts while any process is in it. So a command
 * that runs for good must notice that itself, or it would keep the namespace's devices from going.
 */
#include <glob.h>
#include <srv6/file.h>
#include <srv6/netns.h>
#include <sys/inotify.h>
#include <sys/stat.h>

static bool is_our_namespace(const struct stat *info)
{
	struct stat ours;

	return !stat("/proc/thread-self/ns/net", &ours) && info->st_dev == ours.st_dev &&
	       info->st_ino == ours.st_ino;
}

/* Only the kernel's first namespace has that directory. In a container, it is that of process 1. */
static bool is_machines_own(void)
{
	struct stat info;

	return !access("/proc/sys/net/ipv4/neigh/default", F_OK) ||
	       (!stat("/proc/1/ns/net", &info) && is_our_namespace(&info));
}

/*
 * As under `ip netns exec`. The machine's own namespace may be given a name, and so may a container's by
 * a symbolic link. Those outlive their names, and so are passed over.
 */
static void find_name(char path[PATH_MAX])
{
	struct stat info;
	glob_t names;

	if (is_machines_own() || glob(SRV6_NETNS_DIR "/*", 0, NULL, &names))
		return;
	for (size_t i = 0; i < names.gl_pathc; i++)
		if (!lstat(names.gl_pathv[i], &info) && is_our_namespace(&info))
			srv6_path(path, "%s", names.gl_pathv[i]);
	globfree(&names);
}

void srv6_netns_name_follow(struct srv6_netns_name *name, const char *given)
{
	*name = (struct srv6_netns_name){ .fd = -1 };
	if (given)
		srv6_path(name->path, SRV6_NETNS_DIR "/%s", given);
	else
		find_name(name->path);
	if (!*name->path)
		return;
	name->fd = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
	inotify_add_watch(name->fd, SRV6_NETNS_DIR, IN_DELETE);
}

bool srv6_netns_name_is_deleted(const struct srv6_netns_name *name)
{
	char events[4096];
	struct stat info;

	if (!*name->path)
		return false;
	while (read(name->fd, events, sizeof(events)) > 0)
		continue;
	return stat(name->path, &info) || !is_our_namespace(&info);
}

void srv6_netns_name_close(struct srv6_netns_name *name)
{
	if (name->fd >= 0)
		close(name->fd);
}
