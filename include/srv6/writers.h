/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A file that another program is still writing reads like a shorter one, which may be a valid
 * configuration or a valid secret. These functions tell the two apart. They fail as bad input, with
 * the errnum EBUSY, and they pass any pipe or terminal, and the -1 of a stream in memory.
 */
#ifndef SRV6_WRITERS_H
#define SRV6_WRITERS_H

#include <srv6/error.h>
#include <sys/stat.h>

/* In seconds. */
struct srv6_writer_limits {
	double quiet; /* how long ago the last write must be, for a writer that opens it for each line */
	double timeout; /* how long to wait for that, and for the last writer to close it */
};

/* For a command that a person or a script runs, often just after writing the file. */
#define SRV6_COMMAND_WRITER_LIMITS ((struct srv6_writer_limits){ .timeout = 5 })

/* Call it before reading a file or a directory. It fills `before`. A signal ends the wait. */
int srv6_writers_await(int fd, struct srv6_writer_limits limits, struct stat *before,
		       struct srv6_error *err);
/* Call it after reading. It fails if a writer has come meanwhile. */
int srv6_writers_check(int fd, const struct stat *before, struct srv6_error *err);

/*
 * A script that appends line by line has the file closed most of the time. To wait for each new file
 * would slow every command down, so this second check is made only before something is deleted.
 */
struct srv6_file_version {
	struct stat when_read; /* as srv6_writers_await() gave it */
	bool is_final, is_outdated; /* the outcome of the check; set the first to leave it out */
};

/* Waits until half a second after that version was written, and tells whether more has come since. */
bool srv6_writers_have_returned(const char *path, struct srv6_file_version *version);

#endif
