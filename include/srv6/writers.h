/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Detects a file that another program is still writing. Such a file reads like a shorter file,
 * which could be mistaken for a valid configuration or a valid secret. When these functions detect
 * a writer, they fail with SRV6_BAD_INPUT and the errnum EBUSY. They always accept a pipe, a
 * terminal, and the descriptor -1 of an in-memory stream.
 */
#ifndef SRV6_WRITERS_H
#define SRV6_WRITERS_H

#include <srv6/error.h>
#include <sys/stat.h>

/* How long srv6_writers_await() waits. Both times are in seconds. */
struct srv6_writer_limits {
	/*
	 * The minimum time since the last write. This catches a writer that reopens the file for
	 * each line.
	 */
	double quiet;
	/* The maximum time to wait for the file to be quiet and for all its writers to close it. */
	double timeout;
};

/*
 * The limits for a one-off command. The quiet time is 0, because a person or a script often runs
 * the command just after writing the file, and should not have to wait.
 */
#define SRV6_COMMAND_WRITER_LIMITS ((struct srv6_writer_limits){ .timeout = 5 })

/*
 * Waits until nobody is writing a file or a directory, and stores its status in `before`. Call it
 * before reading. A signal ends the wait.
 */
int srv6_writers_await(int fd, struct srv6_writer_limits limits, struct stat *before,
		       struct srv6_error *err);
/*
 * Fails if the file has been modified or opened for writing since srv6_writers_await(). Call it
 * after reading.
 */
int srv6_writers_check(int fd, const struct stat *before, struct srv6_error *err);

/*
 * The state for a second check, srv6_writers_have_returned(). A script that appends line by line
 * has the file closed most of the time, so srv6_writers_check() can miss it. The second check has
 * to wait for more writes, which would slow every command down, so it is made only before apply
 * deletes something.
 */
struct srv6_file_version {
	struct stat when_read; /* the status that srv6_writers_await() returned */
	/*
	 * `is_final` is true once the check has been made, and `is_outdated` is its result. Setting
	 * `is_final` beforehand skips the check.
	 */
	bool is_final, is_outdated;
};

/*
 * Waits until half a second after this version of the file was written. Returns true if the file
 * has been written to again since it was read.
 */
bool srv6_writers_have_returned(const char *path, struct srv6_file_version *version);

#endif
