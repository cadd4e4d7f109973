// SPDX-License-Identifier: GPL-2.0-only
/*
 * Creates a scenario's mount namespace in a short-lived thread, so that the agent's main thread
 * never has to leave its own mount namespace.
 */
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/stat.h>

#include "agent/mounts.h"
#include "base/io.h"

#define NETNS_DIR "/run/netns"

struct making {
	struct mounts *mounts;
	int errnum;
};

static void *make(void *arg)
{
	struct making *making = arg;
	struct mounts *mounts = making->mounts;

	/*
	 * Mount /run/netns as shared, so that a name added by a command that has unshared its mount
	 * namespace also appears here.
	 */
	if (!unshare(CLONE_NEWNS) && !mount(NULL, "/", NULL, MS_REC | MS_SLAVE, NULL) &&
	    (!mkdir(NETNS_DIR, 0755) || errno == EEXIST) &&
	    !mount("netns", NETNS_DIR, "tmpfs", 0, "mode=0755") &&
	    !mount(NULL, NETNS_DIR, NULL, MS_SHARED, NULL))
		mounts->root = open("/", O_PATH | O_CLOEXEC);
	if (mounts->root >= 0)
		mounts->fd = open("/proc/thread-self/ns/mnt", O_RDONLY | O_CLOEXEC);
	making->errnum = errno;
	return NULL;
}

int mounts_open(struct mounts *mounts, struct srv6_error *err)
{
	struct making making = { mounts, ENOMEM };
	pthread_t thread;

	if (mounts->fd < 0 && pthread_create(&thread, NULL, make, &making) == 0)
		pthread_join(thread, NULL);
	if (mounts->fd >= 0)
		return 0;
	mounts_close(mounts);
	return srv6_refused(err, making.errnum, "cannot give the scenario its own " NETNS_DIR);
}

int mounts_enter(const struct mounts *mounts)
{
	return setns(mounts->fd, CLONE_NEWNS) ?: fchdir(mounts->root) ?: chroot(".");
}

void mounts_close(struct mounts *mounts)
{
	close_if_open(mounts->fd);
	close_if_open(mounts->root);
	*mounts = MOUNTS_NONE;
}
