/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The interface for stopping a guest's kernel from outside, and running it one instruction at a
 * time.
 */
#ifndef LAB_DEBUGGER_H
#define LAB_DEBUGGER_H

#include <srv6/error.h>

struct machine;

/* The x86-64 registers, numbered as instructions encode them. R8 to R15 are consecutive. */
enum general_register {
	RAX,
	RCX,
	RDX,
	RBX,
	RSP,
	RBP,
	RSI,
	RDI,
	R8,
	NREGISTERS = 16,
};

struct registers {
	uint64_t general[NREGISTERS];
	uint64_t ip, fs_base, gs_base;
};

/* A guest that is being debugged. The caller sets `machine`, and zeroes the other members. */
struct debuggee {
	struct machine *machine;
	/*
	 * Under UML, attach() sets these to the address range of the host's vDSO, which UML calls
	 * to read the time. The vDSO's code starts again if the host's clock ticks meanwhile. So
	 * the number of instructions that it executes depends on how fast we step, and is not
	 * repeatable.
	 */
	uint64_t host_code_start, host_code_end;
	/* The remaining members are private to the debugger. */
	unsigned long stopped_cpu;
	pid_t thread;
	bool holds_signals;
	uint64_t signal_mask;
};

/*
 * The operations of a debugger. Call attach() first and detach() last. After any operation fails,
 * the guest is unusable, and must be shut down.
 */
struct debugger {
	/* Attaches to the guest, and pauses it. */
	int (*attach)(struct debuggee *debuggee, struct srv6_error *err);
	/*
	 * Runs the guest until the measuring CPU reaches the address. From then on, interrupts are
	 * held off.
	 */
	int (*run_to)(struct debuggee *debuggee, uint64_t address, struct srv6_error *err);
	int (*read_registers)(struct debuggee *debuggee, struct registers *registers,
			      struct srv6_error *err);
	/*
	 * Reads DEBUGGER_BLOCK bytes. The address must be aligned to that size, so that the block
	 * lies in one page.
	 */
	int (*read_block)(struct debuggee *debuggee, uint64_t address, uint8_t *bytes,
			  struct srv6_error *err);
	int (*step)(struct debuggee *debuggee, struct srv6_error *err);
	int (*detach)(struct debuggee *debuggee, struct srv6_error *err);
};

#define DEBUGGER_BLOCK 64

extern const struct debugger gdb_stub_debugger, ptrace_debugger;

#endif
