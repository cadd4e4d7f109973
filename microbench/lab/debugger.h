/* SPDX-License-Identifier: GPL-2.0-only */
/* Stopping a guest's kernel from outside, and running it one instruction at a time. */
#ifndef LAB_DEBUGGER_H
#define LAB_DEBUGGER_H

#include <srv6/error.h>

struct machine;

/* In the order of their numbers in an instruction. R8 to R15 follow. */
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

/* Set the machine, and leave the rest zero. */
struct debuggee {
	struct machine *machine;
	/*
	 * attach() sets this to the host's vDSO, from which UML reads the time. That code starts again whenever
	 * the host's clock ticks, so its length depends on how fast we step.
	 */
	uint64_t host_code_start, host_code_end;
	/* The rest is the debugger's own. */
	unsigned long stopped_cpu;
	pid_t thread;
	bool holds_signals;
	uint64_t signal_mask;
};

/* attach() comes first and detach() last. After a failure the guest is good only for being stopped. */
struct debugger {
	/* Stops the guest. */
	int (*attach)(struct debuggee *debuggee, struct srv6_error *err);
	/* Runs until the timed CPU is at that address. From there on, interrupts are held off. */
	int (*run_to)(struct debuggee *debuggee, uint64_t address, struct srv6_error *err);
	int (*read_registers)(struct debuggee *debuggee, struct registers *registers,
			      struct srv6_error *err);
	/* Reads an aligned block of DEBUGGER_BLOCK bytes, which thus lies in one page. */
	int (*read_block)(struct debuggee *debuggee, uint64_t address, uint8_t *bytes,
			  struct srv6_error *err);
	int (*step)(struct debuggee *debuggee, struct srv6_error *err);
	int (*detach)(struct debuggee *debuggee, struct srv6_error *err);
};

#define DEBUGGER_BLOCK 64

extern const struct debugger gdb_stub_debugger, ptrace_debugger;

#endif
