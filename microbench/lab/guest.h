/* SPDX-License-Identifier: GPL-2.0-only */
/* The code that QEMU guests and UML guests share: starting the process, and pinning its threads. */
#ifndef LAB_GUEST_H
#define LAB_GUEST_H

#include "base/pool.h"
#include "lab/machine.h"

#define GUEST_MIB 3072
/*
 * Boot parameters for every guest. panic_on_warn is not among them, so that a warning during the
 * boot is tolerated; init.sh sets it when the boot ends.
 */
#define GUEST_PARAMETERS "loglevel=5 panic=-1 oops=panic"

/*
 * The file descriptors that a guest's process inherits. Their numbers are fixed, since they appear
 * in its command line.
 */
#define GUEST_INITRAMFS 100
#define GUEST_CHANNEL 101
#define GUEST_RECEIPTS 102
#define GUEST_DEBUG_LINE 103
#define GUEST_MONITOR 104
#define GUEST_SAVED_STATE 105
/*
 * Any other descriptor that the process needs must have at least this number, or it may be
 * overwritten.
 */
#define GUEST_FIRST_FREE_FD (GUEST_SAVED_STATE + 1)

/* Describes the QEMU or UML process to start. Its stdout and stderr become the guest's console. */
struct guest_process {
	struct texts argv;
	/* File descriptors, which the caller closes. saved_state is -1 for a fresh boot. */
	int initramfs, saved_state;
	int last_signal; /* the signal that the process gets if srv6bench dies */
	/* The agent acknowledges data on a second line; see struct wire_pace. */
	bool gives_receipts;
	/* The process gets a socket for a GDB stub and one for QEMU's monitor. */
	bool has_control_lines;
	/*
	 * True if the process may run on all of machine->real_cpus. Otherwise it is pinned to the
	 * CPU that is measured.
	 */
	bool uses_all_cpus;
	void (*before_exec)(void); /* called in the child process just before exec; may be NULL */
};

int guest_start(struct machine *machine, const struct machine_options *options,
		const struct guest_process *process, struct srv6_error *err);
/*
 * Returns the id of the host thread that runs one virtual CPU of the guest, or 0 if no thread is
 * named for that CPU.
 */
pid_t guest_thread_of(const struct machine *machine, int vcpu);
/*
 * Pins the thread of each virtual CPU to its host CPU. If there is a second host CPU, the guest's
 * other threads are moved there, away from the CPU that is measured.
 */
int guest_pin_threads(const struct machine *machine, struct srv6_error *err);
/* Kills the guest's process group. A guest has nothing to save, so it needs no clean shutdown. */
void guest_stop(const struct machine *machine);

#endif
