/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The kinds of machine that the option --on selects. To learn what a machine can do, code outside a
 * kind's own file must test the members of struct machine_kind, and never which kind it is. The
 * table of kinds is in lab/kinds.c.
 */
#ifndef LAB_KIND_H
#define LAB_KIND_H

#include <srv6/error.h>

#include "base/unit.h"

struct debugger;
struct machine;
struct machine_options;

struct machine_kind {
	const char *name;
	const char *in_words; /* a description for readers who do not know srv6bench */
	/*
	 * The unit that the machine's clock is expected to count in, or NULL if that depends on the
	 * host.
	 */
	const struct unit *unit;
	bool real_time; /* it runs on the host's real CPU, at its true speed */
	/*
	 * The reason why this kind cannot show the cost of a CPU mitigation. NULL if it can, or if
	 * it takes no boot parameters.
	 */
	const char *hides_mitigations;

	/*
	 * True for a guest, which boots a kernel of the user's choice. The next members apply only
	 * to guests.
	 */
	bool is_guest;
	const char *arch; /* the value of ARCH= in the kernel's build */
	/* The default number of virtual CPUs. A measurement may ask for more or fewer. */
	unsigned int max_cpus;
	bool builds_for_smp; /* to have several CPUs, its kernel must be built with extra options */
	/*
	 * A hint that explains why a correct command may die of SIGSEGV in this guest, and
	 * how to avoid that. May be NULL.
	 */
	const char *kills_processes;
	bool has_nics; /* it can emulate network cards */
	bool has_slow_channel; /* the channel carries only about 1 MB a second into the guest */
	/*
	 * True if the CPU is emulated. The CPU can then be any model, and the debugger can trace a
	 * guest that has two CPUs.
	 */
	bool is_emulated;
	const struct debugger *debugger; /* NULL if this kind cannot be single-stepped */
	/*
	 * own_functions is a shell pattern for the functions that only this kind's kernel runs, and
	 * a real machine does not. own_functions_in_words describes them for reports. Both may be
	 * NULL.
	 */
	const char *own_functions, *own_functions_in_words;

	/* Fails, with the reason, if the host cannot run this kind of machine. May be NULL. */
	int (*check)(struct srv6_error *err);
	/*
	 * Opens an unlinked, executable file to hold a relinked kernel (see lab/layout.h). NULL if
	 * this kind's kernels are not relinked.
	 */
	int (*open_layout)(struct srv6_error *err);
	/*
	 * Starts the process that runs the agent, and sets the machine's file descriptors and its
	 * pid.
	 */
	int (*start)(struct machine *machine, const struct machine_options *options,
		     struct srv6_error *err);
	/*
	 * Pins the threads that start() could not pin yet. It is called once the agent has
	 * answered. May be NULL.
	 */
	int (*pin)(const struct machine *machine, struct srv6_error *err);
	/* Ends the machine's process. May be NULL if closing the channel makes the process exit. */
	void (*stop)(const struct machine *machine);
};

extern const struct machine_kind host_machine, kvm_machine, count_machine, uml_machine,
	emulated_machine;

const struct machine_kind *machine_kind_find(const char *name, struct srv6_error *err);
/* Returns the kind that a stored result names. An unknown name gives host_machine. */
const struct machine_kind *machine_kind_named(const char *name);
/* Returns true if the function's name matches the kind's own_functions. */
bool machine_kind_owns(const struct machine_kind *kind, const char *function);

/* Returns true if the same work gives the same figures every time on this kind of machine. */
static inline bool machine_kind_is_exact(const struct machine_kind *kind)
{
	return kind->unit && kind->unit->is_exact;
}

static inline bool machine_kind_has_one_cpu(const struct machine_kind *kind)
{
	return kind->is_guest && kind->max_cpus < 2;
}

#endif
