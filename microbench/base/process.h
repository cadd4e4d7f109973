/* SPDX-License-Identifier: GPL-2.0-only */
/* Child processes, none of which outlives srv6bench. */
#ifndef MICROBENCH_BASE_PROCESS_H
#define MICROBENCH_BASE_PROCESS_H

#include <errno.h>
#include <signal.h>
#include <sys/types.h>

#include <srv6/error.h>

/* fork(), but the child has default signal handling and gets last_signal when its parent dies. */
pid_t process_fork(int last_signal, struct srv6_error *err);
/* In the child: becomes the program, or exits 127 and says why on stderr. */
__attribute__((noreturn)) void process_exec(const char *const *argv);
/* As a shell's `wait` gives for a process that is not its child. */
#define PROCESS_LOST 127
/* Returns the exit status as a shell would, or PROCESS_LOST if that cannot be learnt. */
int process_wait(pid_t pid);
/*
 * Runs a program with stdin from `input`, or none for -1. Returns its stdout without the last
 * newline. If it fails, that output is the error's text, and exit status 1 makes it an error of input.
 * Exit status 3 says that a source does not compile, and gives the error that errnum.
 */
#define NOT_COMPILED ENOEXEC
char *process_capture(const char *const *argv, int input, struct srv6_error *err);

#endif
