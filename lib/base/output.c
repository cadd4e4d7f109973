// SPDX-License-Identifier: GPL-2.0-only
/*
 * Writes output files; see <srv6/output.h>. The path comes from the user, so it may be a symbolic
 * link, a device, a pipe, or a descriptor that the shell has opened. A regular file is replaced by
 * renaming a temporary file over it, so it is never half written. Anything else is written in
 * place.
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
 * If the path refers to one of our own descriptors, as /dev/stdout and /dev/fd/3 do, returns that
 * descriptor, and otherwise -1. The shell has already opened such a file, perhaps for appending, so
 * we must neither replace it nor open it again.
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

/*
 * Follows symbolic links, and stores the path of the file to replace in `target`. Returns false if
 * the path must be written in place, as a device or a pipe must.
 */
static bool find_target(const char *path, char target[PATH_MAX])
{
	/*
	 * Let open() follow the links. Unlike realpath(), the kernel refuses to follow another
	 * user's symbolic link in /tmp.
	 */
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
	/*
	 * Replacing a file creates a temporary file next to it, so the directory must be writable.
	 */
	if (find_target(path, target) && access(dirname(target), W_OK | X_OK))
		return srv6_bad_file(err, errno, "cannot write %s", path);
	return 0;
}

/*
 * Writes the data to `fd` and closes it. Returns 0 or an errno. If `fd` is -1, returns the current
 * errno.
 */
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

/*
 * Creates a file with the same owner and mode as the file `model`, if that file exists. The mode is
 * limited to the permission bits in `most`. Returns a descriptor, or -1.
 */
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
	/*
	 * Only root can change a file's owner. If we cannot keep the old group either, clear the
	 * group permissions, so that our own group does not get them.
	 */
	if (fchown(fd, old.st_uid, old.st_gid) && fchown(fd, -1, old.st_gid))
		mode &= ~S_IRWXG;
	fchmod(fd, mode);
	return fd;
}

/* Writes the data to a temporary file, and renames that file to `target`. Returns 0 or an errno. */
static int replace_whole(const char *target, const void *data, size_t len, mode_t most)
{
	char temporary[PATH_MAX];
	sigset_t all, before;
	uint32_t random = 0;
	int errnum, fd;

	/*
	 * The temporary name is random and not based on our pid, because SIGKILL can leave the file
	 * behind, and a later process may get the same pid.
	 */
	if (getrandom(&random, sizeof(random), 0) < 0)
		return errno;
	srv6_path(temporary, "%s.%08x.tmp", target, random);
	/* Block signals, so that a signal cannot leave the temporary file behind. */
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &before);
	fd = create_like(temporary, target, most);
	errnum = fd < 0 ? errno : write_and_close(dup(fd), data, len);
	/* Without fsync(), a system crash after the rename could leave an empty file. */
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

/*
 * Returns a duplicate of the descriptor. If it refers to a regular file, such as one that the shell
 * created for a redirection, the file's permissions are first limited to `most`.
 */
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

	/* The path may refer to stdout, in which case our earlier output must come first. */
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
