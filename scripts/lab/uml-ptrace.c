// SPDX-License-Identifier: GPL-2.0-only
/*
 * Linked into every UML kernel with --wrap=ptrace, so that it boots on a host with AMX.
 *
 * UML saves and restores a process's XSAVE registers with ptrace(). Older UML kernels keep them in
 * a buffer of a fixed size, which is smaller than the XSAVE area of a CPU with AMX. The host lets
 * PTRACE_GETREGSET read only the start of the area, but PTRACE_SETREGSET must write all of it, and
 * otherwise fails with EFAULT. Without this wrapper, the guest's first process would die.
 */
#include <elf.h>
#include <errno.h>
#include <stdint.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/types.h>
#include <sys/uio.h>

/* An upper bound on the size of the XSAVE area, which has 11008 bytes with AMX. */
#define MAX_XSAVE_BYTES 65536

long host_ptrace(int request, ...) __asm__("__real_ptrace");
long uml_ptrace(int request, pid_t pid, void *address, void *data) __asm__("__wrap_ptrace");

/* Writes the start of the process's XSAVE area, and leaves the rest of the area unchanged. */
static long set_start_of_area(pid_t pid, void *regset, const struct iovec *start)
{
	/* Too large for a kernel's stack. The UML kernels that need it have one CPU. */
	static uint8_t area[MAX_XSAVE_BYTES];
	struct iovec whole = { area, sizeof(area) };

	if (host_ptrace(PTRACE_GETREGSET, pid, regset, &whole))
		return -1;
	if (whole.iov_len <= start->iov_len) {
		errno = EFAULT;
		return -1;
	}
	memcpy(area, start->iov_base, start->iov_len);
	return host_ptrace(PTRACE_SETREGSET, pid, regset, &whole);
}

long uml_ptrace(int request, pid_t pid, void *address, void *data)
{
	const long ret = host_ptrace(request, pid, address, data);

	if (ret < 0 && request == PTRACE_SETREGSET && (uintptr_t)address == NT_X86_XSTATE &&
	    errno == EFAULT)
		return set_start_of_area(pid, address, data);
	return ret;
}
