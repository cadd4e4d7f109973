// SPDX-License-Identifier: GPL-2.0-only
/*
 * An LD_PRELOAD library that makes ptrace() behave as on a host whose CPU has Intel AMX. There the
 * XSAVE area is larger than on other CPUs. The kernel lets a tracer read a part of the area, but
 * refuses a write of less than the whole.
 *
 * On the first read of the area, the library creates the file that the environment variable
 * AMX_WITNESS names, so that a test can tell that the library was in use.
 */
#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

/* ptrace() is declared below, since <sys/ptrace.h> would declare it as variadic. */
#include <linux/ptrace.h>

#define AMX_XSAVE_BYTES 11008

long ptrace(int request, pid_t pid, void *address, void *data);

static void bear_witness(void)
{
	static bool is_done;
	const char *path = getenv("AMX_WITNESS");

	if (!is_done && path)
		close(creat(path, 0644));
	is_done = true;
}

static long get_area(pid_t pid, struct iovec *wanted)
{
	struct iovec real = *wanted;

	wanted->iov_len = MIN(wanted->iov_len, AMX_XSAVE_BYTES);
	memset(wanted->iov_base, 0, wanted->iov_len);
	bear_witness();
	return syscall(SYS_ptrace, PTRACE_GETREGSET, pid, NT_X86_XSTATE, &real);
}

/* Refuses a write that is too short for AMX. The real kernel ignores bytes beyond its own area. */
static long set_area(pid_t pid, const struct iovec *given)
{
	struct iovec real = *given;

	if (given->iov_len < AMX_XSAVE_BYTES) {
		errno = EFAULT;
		return -1;
	}
	return syscall(SYS_ptrace, PTRACE_SETREGSET, pid, NT_X86_XSTATE, &real);
}

long ptrace(int request, pid_t pid, void *address, void *data)
{
	const bool is_xsave = (uintptr_t)address == NT_X86_XSTATE;
	long word;

	if (request == PTRACE_GETREGSET && is_xsave)
		return get_area(pid, data);
	if (request == PTRACE_SETREGSET && is_xsave)
		return set_area(pid, data);
	if (request < PTRACE_PEEKTEXT || request > PTRACE_PEEKUSR)
		return syscall(SYS_ptrace, request, pid, address, data);
	/* For a PEEK request, the system call stores the word, but libc's ptrace() returns it. */
	if (syscall(SYS_ptrace, request, pid, address, &word))
		return -1;
	errno = 0;
	return word;
}
