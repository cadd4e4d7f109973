/* SPDX-License-Identifier: GPL-2.0-only */
/* Starts child processes and waits for them. No child outlives srv6bench. */
#ifndef MICROBENCH_BASE_PROCESS_H
#define MICROBENCH_BASE_PROCESS_H

#include <errno.h>
#include <signal.h>
#include <sys/types.h>

#include <srv6/error.h>

/*
 * Like fork(), but the child has default signal handling, and receives `last_signal` when its
 * parent dies.
 */
pid_t process_fork(int last_signal, struct srv6_error *err);
/* For use in the child: executes the program. If that fails, prints why and exits with 127. */
__attribute__((noreturn)) void process_exec(const char *const *argv);
/*
 * What process_wait() returns if it cannot wait for the process. A shell's `wait` returns the same
 * status for a process that is not its child.
 */
#define PROCESS_LOST 127
/*
 * Waits for the child. Returns its exit status, or 128 plus the signal that killed it, or
 * PROCESS_LOST if waitpid() fails.
 */
int process_wait(pid_t pid);
/*
 * process_capture() runs a program with its stdin from the descriptor `input`, or from /dev/null if
 * that is -1. It returns the program's stdout without the final newline, and the caller frees it.
 *
 * If the program fails, it returns NULL, and the output becomes the error's text. Exit status 1
 * makes the error SRV6_BAD_INPUT. Exit status 3 means that source code did not compile, and sets
 * the error's errnum to NOT_COMPILED.
 */
#define NOT_COMPILED ENOEXEC
char *process_capture(const char *const *argv, int input, struct srv6_error *err);

#endif
