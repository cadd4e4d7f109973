/* SPDX-License-Identifier: GPL-2.0-only */
/* What the kinds of guest share. */
#ifndef LAB_GUEST_H
#define LAB_GUEST_H

#include "base/pool.h"
#include "lab/machine.h"

#define GUEST_MIB 3072
/* init.sh adds panic_on_warn at the end of the boot. */
#define GUEST_PARAMETERS "loglevel=5 panic=-1 oops=panic"

/* Descriptors that a guest starts with. They are fixed, since they show among its parameters. */
#define GUEST_INITRAMFS 100
#define GUEST_CHANNEL 101
#define GUEST_RECEIPTS 102
#define GUEST_DEBUG_LINE 103
#define GUEST_MONITOR 104
#define GUEST_SAVED_STATE 105

/* The process that is the guest. Its stdout and stderr are the console. */
struct guest_process {
	struct texts argv;
	int initramfs, saved_state; /* the caller closes them; the second is -1 for a fresh boot */
	int last_signal; /* that it gets if srv6bench dies */
	bool gives_receipts; /* see struct wire_pace */
	bool has_control_lines; /* one for a GDB stub, and one for a monitor */
	bool uses_all_cpus; /* of the machine's real ones, and else only the timed one */
	void (*before_exec)(void); /* runs in the child; may be NULL */
};

int guest_start(struct machine *machine, const struct machine_options *options,
		const struct guest_process *process, struct srv6_error *err);
/* The host's thread that runs one of the guest's CPUs, or 0 if no thread has that name. */
pid_t guest_thread_of(const struct machine *machine, int vcpu);
/* Gives each of those threads its real CPU, and keeps the guest's other threads off the timed one. */
int guest_pin_threads(const struct machine *machine, struct srv6_error *err);
/* A guest has nothing to save, so it is killed. */
void guest_stop(const struct machine *machine);

#endif
