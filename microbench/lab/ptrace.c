// SPDX-License-Identifier: GPL-2.0-only
/*
 * A debugger for UML. A UML kernel is our child process, so ptrace() can single-step it. Its
 * interrupts are signals.
 */
#include <errno.h>
#include <signal.h>
#include <sys/ptrace.h>
#include <sys/wait.h>

#include <srv6/lines.h>

#include "base/pool.h"
#include "lab/debugger.h"
#include "lab/guest.h"

#ifdef __x86_64__
#include <sys/user.h>

#define INT3 0xccUL

/*
 * Calls ptrace() on the guest's thread. `address` and `data` are integers of the size of a pointer,
 * since ptrace() reads both arguments as pointers.
 */
static int trace(const struct debuggee *debuggee, enum __ptrace_request request, uintptr_t address,
		 uintptr_t data, struct srv6_error *err)
{
	if (ptrace(request, debuggee->thread, address, data))
		return srv6_refused(err, errno, "cannot trace the guest's kernel");
	return 0;
}

static int peek(const struct debuggee *debuggee, uint64_t address, unsigned long *word,
		struct srv6_error *err)
{
	errno = 0;
	*word = ptrace(PTRACE_PEEKTEXT, debuggee->thread, address, NULL);
	return errno ? srv6_refused(err, errno, "cannot read the guest's code") : 0;
}

/*
 * Waits for the thread to stop. Returns the signal that stopped it, 0 if our PTRACE_INTERRUPT
 * stopped it, or -1 on an error.
 */
static int await_stop(const struct debuggee *debuggee, struct srv6_error *err)
{
	siginfo_t info = {};

	/*
	 * WNOWAIT leaves a process that has exited for machine_stop() to reap. A ptrace stop does
	 * not need to be collected.
	 */
	if (waitid(P_PID, debuggee->thread, &info, WEXITED | WSTOPPED | WNOWAIT | __WALL) ||
	    info.si_code != CLD_TRAPPED)
		return machine_report_loss(debuggee->machine, false, err);
	return info.si_status >> 8 == PTRACE_EVENT_STOP ? 0 : info.si_status & 0xff;
}

/* Resumes the thread until it stops with the signal `wanted`. Other signals are delivered to it. */
static int resume_until(const struct debuggee *debuggee, enum __ptrace_request request, int wanted,
			struct srv6_error *err)
{
	const double deadline = srv6_seconds() + debuggee->machine->timeout_ms / 1000.0;
	int signal = 0;

	do {
		if (srv6_seconds() > deadline)
			return machine_report_loss(debuggee->machine, true, err);
		if (trace(debuggee, request, 0, signal, err))
			return -1;
		signal = await_stop(debuggee, err);
	} while (signal >= 0 && signal != wanted);
	return signal < 0 ? -1 : 0;
}

static int note_vdso(char *line, void *arg, struct srv6_error *err)
{
	struct debuggee *debuggee = arg;

	if (strstr(line, " [vdso]")) {
		debuggee->host_code_start = strtoull(line, &line, 16);
		debuggee->host_code_end = strtoull(line + 1, NULL, 16);
	}
	return 0;
}

static int attach(struct debuggee *debuggee, struct srv6_error *err)
{
	const struct machine *machine = debuggee->machine;
	int signal;

	debuggee->thread = machine->cpus.timed ? guest_thread_of(machine, machine->cpus.timed) :
						 machine->pid;
	if (trace(debuggee, PTRACE_SEIZE, 0, 0, err))
		return srv6_hint(
			err,
			"this host forbids ptrace (see kernel.yama.ptrace_scope, and a container's seccomp profile), or a debugger has the guest; --on count needs no ptrace");
	if (trace(debuggee, PTRACE_INTERRUPT, 0, 0, err))
		return -1;
	/*
	 * The thread may stop for a signal first. In that case, deliver the signal and interrupt it
	 * again.
	 */
	while ((signal = await_stop(debuggee, err)) > 0)
		if (trace(debuggee, PTRACE_INTERRUPT, 0, 0, err) ||
		    trace(debuggee, PTRACE_CONT, 0, signal, err))
			return -1;
	if (signal < 0)
		return -1;
	return srv6_file_visit_lines(pool_printf("/proc/%d/maps", machine->pid), note_vdso,
				     debuggee, err);
}

/*
 * Blocks the guest's signals, which are its interrupts. SIGTERM stays unblocked, so that the guest
 * still ends if srv6bench dies. Traps and faults stay unblocked too, because they cannot be
 * postponed.
 */
static int hold_signals(struct debuggee *debuggee, struct srv6_error *err)
{
	static const int let_through[] = { SIGTERM, SIGTRAP, SIGSEGV, SIGBUS, SIGILL, SIGFPE };
	uint64_t mask = UINT64_MAX;

	for (size_t i = 0; i < ARRAY_SIZE(let_through); i++)
		mask &= ~(1ULL << (let_through[i] - 1));
	if (trace(debuggee, PTRACE_GETSIGMASK, sizeof(mask), (uintptr_t)&debuggee->signal_mask,
		  err))
		return -1;
	debuggee->holds_signals = true;
	return trace(debuggee, PTRACE_SETSIGMASK, sizeof(mask), (uintptr_t)&mask, err);
}

static int release_signals(struct debuggee *debuggee, struct srv6_error *err)
{
	if (!debuggee->holds_signals)
		return 0;
	debuggee->holds_signals = false;
	return trace(debuggee, PTRACE_SETSIGMASK, sizeof(debuggee->signal_mask),
		     (uintptr_t)&debuggee->signal_mask, err);
}

static int run_to(struct debuggee *debuggee, uint64_t address, struct srv6_error *err)
{
	const uintptr_t rip = offsetof(struct user, regs.rip);
	unsigned long code;

	if (release_signals(debuggee, err) || peek(debuggee, address, &code, err) ||
	    trace(debuggee, PTRACE_POKETEXT, address, (code & ~0xffUL) | INT3, err) ||
	    resume_until(debuggee, PTRACE_CONT, SIGTRAP, err))
		return -1;
	if (trace(debuggee, PTRACE_POKETEXT, address, code, err) ||
	    trace(debuggee, PTRACE_POKEUSER, rip, address, err))
		return -1;
	return hold_signals(debuggee, err);
}

static int read_registers(struct debuggee *debuggee, struct registers *registers,
			  struct srv6_error *err)
{
	struct user_regs_struct got = {};

	if (trace(debuggee, PTRACE_GETREGS, 0, (uintptr_t)&got, err))
		return -1;
	*registers = (struct registers){
		.general = { got.rax, got.rcx, got.rdx, got.rbx, got.rsp, got.rbp, got.rsi, got.rdi,
			     got.r8, got.r9, got.r10, got.r11, got.r12, got.r13, got.r14, got.r15 },
		.ip = got.rip,
		.fs_base = got.fs_base,
		.gs_base = got.gs_base,
	};
	return 0;
}

static int read_block(struct debuggee *debuggee, uint64_t address, uint8_t *bytes,
		      struct srv6_error *err)
{
	unsigned long word;

	for (size_t at = 0; at < DEBUGGER_BLOCK; at += sizeof(word)) {
		if (peek(debuggee, address + at, &word, err))
			return -1;
		memcpy(bytes + at, &word, sizeof(word));
	}
	return 0;
}

static int step(struct debuggee *debuggee, struct srv6_error *err)
{
	return resume_until(debuggee, PTRACE_SINGLESTEP, SIGTRAP, err);
}

static int detach(struct debuggee *debuggee, struct srv6_error *err)
{
	return release_signals(debuggee, err) ?: trace(debuggee, PTRACE_DETACH, 0, 0, err);
}

const struct debugger ptrace_debugger = {
	attach, run_to, read_registers, read_block, step, detach,
};

#else

static int attach(struct debuggee *debuggee, struct srv6_error *err)
{
	return srv6_refused(err, 0, "UML can be traced only on x86-64");
}

const struct debugger ptrace_debugger = { attach };

#endif
