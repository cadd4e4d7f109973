// SPDX-License-Identifier: GPL-2.0-only
/*
 * Detects a file that is still being written; see <srv6/writers.h>. The kernel refuses a read lease
 * while any process has the file open for writing, so requesting a lease is an exact test. Only the
 * file's owner, or a process with CAP_LEASE, may request one. Without a lease, we rely on the
 * file's modification time.
 */
#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <signal.h>
#include <srv6/writers.h>
#include <sys/param.h>
#include <sys/vfs.h>
#include <time.h>

#define PAUSE_MICROSECONDS 50000
#define QUIET_SECONDS_WITHOUT_LEASE 1.5
#define QUIET_SECONDS_BEFORE_DELETING 0.5

enum writers {
	WRITERS_NONE,
	WRITERS_SOME,
	WRITERS_UNKNOWN,
};

/*
 * Returns true for NFS and SMB. These filesystems also refuse a lease when the server has not
 * delegated the file to us, so a refusal does not prove that there is a writer.
 */
static bool is_on_network_filesystem(int fd)
{
	struct statfs filesystem;

	if (fstatfs(fd, &filesystem))
		return false;
	return filesystem.f_type == NFS_SUPER_MAGIC || filesystem.f_type == CIFS_SUPER_MAGIC ||
	       filesystem.f_type == SMB2_SUPER_MAGIC;
}

static enum writers find_writers(int fd, const struct stat *info)
{
	/*
	 * Skip the test if our own descriptor is open for writing, because it would count as a
	 * writer itself. That happens when the caller has passed its own temporary file as our
	 * stdin.
	 */
	if (S_ISDIR(info->st_mode) || (fcntl(fd, F_GETFL) & O_ACCMODE) != O_RDONLY)
		return WRITERS_NONE;
	/*
	 * If a writer opens the file while we hold the lease, the kernel sends SIGIO, which would
	 * kill us. Ask for SIGURG instead, which is ignored by default.
	 */
	fcntl(fd, F_SETSIG, SIGURG);
	if (fcntl(fd, F_SETLEASE, F_RDLCK) == 0) {
		fcntl(fd, F_SETLEASE, F_UNLCK);
		return WRITERS_NONE;
	}
	return errno == EAGAIN && !is_on_network_filesystem(fd) ? WRITERS_SOME : WRITERS_UNKNOWN;
}

/*
 * Returns true if `time` is within `seconds` of now. A time far in the future does not count as
 * recent, because during boot the clock may not be set yet.
 */
static bool is_recent(const struct timespec *time, double seconds)
{
	struct timespec now;
	double age;

	clock_gettime(CLOCK_REALTIME, &now);
	age = (double)(now.tv_sec - time->tv_sec) + (double)(now.tv_nsec - time->tv_nsec) / 1e9;
	return age < seconds && age > -seconds;
}

static bool is_being_written(int fd, const struct stat *info, double quiet)
{
	const enum writers writers = find_writers(fd, info);

	if (writers == WRITERS_UNKNOWN)
		quiet = MAX(quiet, QUIET_SECONDS_WITHOUT_LEASE);
	return writers == WRITERS_SOME || is_recent(&info->st_mtim, quiet);
}

static bool is_stream(const struct stat *info)
{
	return !S_ISREG(info->st_mode) && !S_ISDIR(info->st_mode);
}

static int refuse(const char *why, struct srv6_error *err)
{
	srv6_bad_input(err, "%s", why);
	err->errnum = EBUSY;
	return -1;
}

int srv6_writers_await(int fd, struct srv6_writer_limits limits, struct stat *before,
		       struct srv6_error *err)
{
	const double deadline = srv6_seconds() + limits.timeout;

	*before = (struct stat){};
	if (fd < 0)
		return 0;
	do {
		if (fstat(fd, before))
			return srv6_bad_file(err, errno, "cannot read it");
		if (is_stream(before) || !is_being_written(fd, before, limits.quiet))
			return fstat(fd, before) ? srv6_bad_file(err, errno, "cannot read it") : 0;
	} while (srv6_seconds() < deadline && usleep(PAUSE_MICROSECONDS) == 0);
	if (find_writers(fd, before) == WRITERS_SOME)
		return refuse("it is still being written, and its writer must close it first", err);
	return refuse("it has only just been changed, and may still be being written", err);
}

static bool is_rewritten(const struct stat *before, const struct stat *after)
{
	return after->st_size != before->st_size ||
	       memcmp(&after->st_mtim, &before->st_mtim, sizeof(after->st_mtim)) != 0;
}

int srv6_writers_check(int fd, const struct stat *before, struct srv6_error *err)
{
	struct stat after;

	if (is_stream(before))
		return 0;
	if (find_writers(fd, before) == WRITERS_SOME || fstat(fd, &after) ||
	    is_rewritten(before, &after))
		return refuse("it was changed while it was being read", err);
	return 0;
}

bool srv6_writers_have_returned(const char *path, struct srv6_file_version *version)
{
	const struct stat *before = &version->when_read;
	struct stat now;

	if (version->is_final || !S_ISREG(before->st_mode))
		return version->is_outdated;
	while (is_recent(&before->st_mtim, QUIET_SECONDS_BEFORE_DELETING))
		usleep(PAUSE_MICROSECONDS);
	version->is_final = true;
	/*
	 * A different inode means that the file was replaced atomically, so the version that we
	 * read was complete.
	 */
	version->is_outdated = !stat(path, &now) && now.st_ino == before->st_ino &&
			       is_rewritten(before, &now);
	return version->is_outdated;
}
