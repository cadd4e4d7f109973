// SPDX-License-Identifier: GPL-2.0-only
/*
 * Users name their output files, so a path may be a link, a device, a pipe, or a descriptor that the
 * shell has opened. Only a regular file is replaced, and that by a rename, so it is never half written.
 */
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <signal.h>
#include <sys/param.h>
#include <sys/random.h>
#include <sys/stat.h>

#include <srv6/output.h>

int write_all(int fd, const void *data, size_t len)
{
	for (const char *at = data; len;) {
		const ssize_t written = TEMP_FAILURE_RETRY(write(fd, at, len));

		if (written < 0)
			return -1;
		at += written;
		len -= written;
	}
	return 0;
}

bool file_is_regular(const char *path)
{
	struct stat info;

	return !stat(path, &info) && S_ISREG(info.st_mode);
}

/*
 * The descriptor of ours that a path such as /dev/stdout or /dev/fd/3 stands for, or -1. The shell
 * has opened that file, perhaps to append, so it must be neither replaced nor opened afresh.
 */
static int own_descriptor(const char *path)
{
	char link[PATH_MAX], target[PATH_MAX], own_dir[PATH_MAX];

	srv6_path(own_dir, "/proc/%d/fd", getpid());
	srv6_path(link, "%s", path);
	for (int depth = 0; depth < MAXSYMLINKS; depth++) {
		const ssize_t len = readlink(link, target, sizeof(target) - 1);
		char copy[PATH_MAX], dir[PATH_MAX];

		if (len < 0 || !realpath(dirname(srv6_path(copy, "%s", link)), dir))
			return -1;
		if (streq(dir, own_dir))
			return (int)strtol(basename(link), NULL, 10);
		target[len] = '\0';
		srv6_path(link, "%s/%s", target[0] == '/' ? "" : dir, target);
	}
	return -1;
}

/* Follows links. Returns false for what must be written in place: a device, or a pipe. */
static bool find_target(const char *path, char target[PATH_MAX])
{
	/* The kernel does the following: unlike realpath(), it refuses a stranger's link in /tmp. */
	const int fd = open(path, O_PATH | O_CLOEXEC);
	char opened[PATH_MAX];
	bool regular;

	srv6_path(target, "%s", path);
	if (fd < 0)
		return true;
	regular = file_is_regular(srv6_path(opened, "/proc/self/fd/%d", fd)) &&
		  realpath(opened, target);
	close(fd);
	return regular;
}

bool file_is_stream(const char *path)
{
	char target[PATH_MAX];

	return own_descriptor(path) >= 0 || !find_target(path, target);
}

int file_check_writable(const char *path, struct srv6_error *err)
{
	const int own = own_descriptor(path);
	char target[PATH_MAX];
	struct stat info;

	if (own >= 0 && (fcntl(own, F_GETFL) & O_ACCMODE) == O_RDONLY)
		return srv6_bad_file(err, EBADF, "cannot write %s", path);
	if (own >= 0)
		return 0;
	if (!stat(path, &info) && S_ISDIR(info.st_mode))
		return srv6_bad_file(err, EISDIR, "cannot write %s", path);
	if (!*path)
		return srv6_bad_file(err, ENOENT, "cannot write %s", path);
	if (access(path, W_OK) && errno != ENOENT)
		return srv6_bad_file(err, errno, "cannot write %s", path);
	/* A file is replaced by making another in its directory. */
	if (find_target(path, target) && access(dirname(target), W_OK | X_OK))
		return srv6_bad_file(err, errno, "cannot write %s", path);
	return 0;
}

/* Returns 0 or an errno. */
static int write_and_close(int fd, const void *data, size_t len)
{
	int errnum = 0;

	if (fd < 0)
		return errno;
	if (write_all(fd, data, len))
		errnum = errno;
	if (close(fd))
		errnum = errnum ?: errno;
	return errnum;
}

/* Makes a file with the owner and mode of `model`, if that exists, but no rights beyond `most`. */
static int create_like(const char *path, const char *model, mode_t most)
{
	const int flags = O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC;
	struct stat old;
	mode_t mode;
	int fd;

	if (stat(model, &old))
		return open(path, flags, DEFFILEMODE & most);
	fd = open(path, flags, 0600);
	if (fd < 0)
		return -1;
	mode = old.st_mode & most;
	/* Only root can give a file away. If even the group is lost, ours must not get its rights. */
	if (fchown(fd, old.st_uid, old.st_gid) && fchown(fd, -1, old.st_gid))
		mode &= ~S_IRWXG;
	fchmod(fd, mode);
	return fd;
}

/* Returns 0 or an errno. */
static int replace_whole(const char *target, const void *data, size_t len, mode_t most)
{
	char temporary[PATH_MAX];
	sigset_t all, before;
	uint32_t random = 0;
	int errnum, fd;

	/* SIGKILL can leave the temporary file, and a later process may have the same id. */
	if (getrandom(&random, sizeof(random), 0) < 0)
		return errno;
	srv6_path(temporary, "%s.%08x.tmp", target, random);
	/* A signal waits, so that it leaves no temporary file. */
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &before);
	fd = create_like(temporary, target, most);
	errnum = fd < 0 ? errno : write_and_close(dup(fd), data, len);
	/* Or a crash could leave the new name with none of the bytes. */
	if (!errnum && fsync(fd) && errno != EINVAL)
		errnum = errno;
	if (fd >= 0)
		close(fd);
	if (!errnum && rename(temporary, target))
		errnum = errno;
	if (errnum && fd >= 0)
		unlink(temporary);
	sigprocmask(SIG_SETMASK, &before, NULL);
	return errnum;
}

/* Returns a copy of the descriptor. If the shell has made a file for it, that gets no rights beyond `most`. */
static int narrow_and_copy(int fd, mode_t most)
{
	struct stat info;

	if (!fstat(fd, &info) && S_ISREG(info.st_mode) && (info.st_mode & ACCESSPERMS & ~most))
		fchmod(fd, info.st_mode & most);
	return dup(fd);
}

static int replace(const char *path, const void *data, size_t len, mode_t most,
		   struct srv6_error *err)
{
	const int own = own_descriptor(path);
	char target[PATH_MAX];
	int errnum;

	/* What was printed comes first, if the path leads to stdout. */
	fflush(stdout);
	if (own >= 0)
		errnum = write_and_close(narrow_and_copy(own, most), data, len);
	else if (find_target(path, target))
		errnum = replace_whole(target, data, len, most);
	else
		errnum = write_and_close(open(path, O_WRONLY | O_CLOEXEC), data, len);
	if (errnum)
		return srv6_refused(err, errnum, "cannot write %s", path);
	return 0;
}

int file_replace_bytes(const char *path, const void *data, size_t len, struct srv6_error *err)
{
	return replace(path, data, len, ACCESSPERMS, err);
}

int file_replace_private(const char *path, const char *text, struct srv6_error *err)
{
	return replace(path, text, strlen(text), S_IRWXU, err);
}

int file_replace(const char *path, const char *text, struct srv6_error *err)
{
	return file_replace_bytes(path, text, strlen(text), err);
}
