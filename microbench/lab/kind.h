/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The kinds of machine that --on names. Code outside a kind's own file asks what it can do, and
 * never which one it is. lab/kinds.c has the table.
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
	const char *in_words; /* for someone who does not know srv6bench */
	const struct unit *unit; /* what its clock must turn out to count; NULL if that depends */
	bool real_time; /* it runs on this machine's CPU, at its true speed */
	/* Why it cannot show the cost of a CPU mitigation; NULL if it can, or takes no --append. */
	const char *hides_mitigations;

	/* A guest boots a kernel of the user's choice. The next members are for guests. */
	bool is_guest;
	const char *arch; /* as the kernel's build names it */
	unsigned int max_cpus; /* unless cpus= asks for more */
	bool builds_for_smp; /* its kernel needs other options for those */
	const char *
		kills_processes; /* why a sound command may get SIGSEGV there, and what helps; or NULL */
	bool has_nics; /* it can emulate some */
	bool has_slow_channel; /* about a megabyte a second, on the way in */
	bool is_emulated; /* so its CPU can be any model, and a trace can have two */
	const struct debugger *debugger; /* NULL if it cannot be traced */
	/* A shell pattern for the functions that only its own kernel runs, and what they are; or NULL. */
	const char *own_functions, *own_functions_in_words;

	/* Fails, and says why, if this machine cannot run one. May be NULL. */
	int (*check)(struct srv6_error *err);
	/* Opens a nameless, executable file for lab/layout.h. A kind without layouts leaves it NULL. */
	int (*open_layout)(struct srv6_error *err);
	/* Starts the agent, and sets the machine's descriptors and its pid. */
	int (*start)(struct machine *machine, const struct machine_options *options,
		     struct srv6_error *err);
	/* Once the agent has answered, pins whatever start() could not. May be NULL. */
	int (*pin)(const struct machine *machine, struct srv6_error *err);
	/* Makes the process end. May be NULL, if closing the channel does that. */
	void (*stop)(const struct machine *machine);
};

extern const struct machine_kind host_machine, kvm_machine, count_machine, uml_machine,
	emulated_machine;

const struct machine_kind *machine_kind_find(const char *name, struct srv6_error *err);
/* For the name in a stored result. One that we do not know gives the host. */
const struct machine_kind *machine_kind_named(const char *name);
/* Whether the function is one of its own_functions. */
bool machine_kind_owns(const struct machine_kind *kind, const char *function);

/* Whether the same work gives the same figures every time. */
static inline bool machine_kind_is_exact(const struct machine_kind *kind)
{
	return kind->unit && kind->unit->is_exact;
}

static inline bool machine_kind_has_one_cpu(const struct machine_kind *kind)
{
	return kind->is_guest && kind->max_cpus < 2;
}

#endif
