// SPDX-License-Identifier: GPL-2.0-only
/*
 * Detects that our network namespace has been deleted. `ip netns del` only removes the name, and
 * the namespace exists for as long as any process is in it. A long-running command must therefore
 * notice the deletion and exit, or it would keep the namespace and its devices alive.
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

/*
 * Returns true if we are in the main network namespace of the machine or container. Only the
 * kernel's initial namespace has the neigh/default directory. In a container, the main namespace is
 * that of process 1.
 */
static bool is_machines_own(void)
{
	struct stat info;

	return !access("/proc/sys/net/ipv4/neigh/default", F_OK) ||
	       (!stat("/proc/1/ns/net", &info) && is_our_namespace(&info));
}

/*
 * Searches /run/netns for our namespace's name, for the case that we were started by `ip netns
 * exec`. It ignores a name for the machine's main namespace, and a symbolic link to a container's
 * namespace, because those namespaces continue to exist when the name is deleted.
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
