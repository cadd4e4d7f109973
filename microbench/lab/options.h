/* SPDX-License-Identifier: GPL-2.0-only */
/* Which machine a command wants, and on which kernel. */
#ifndef LAB_OPTIONS_H
#define LAB_OPTIONS_H

#include "base/cpus.h"
#include "lab/kernel.h"
#include "lab/kind.h"

#define MAX_NICS 4
#define MAX_APPEND 1500 /* x86 cuts its command line at 2048 bytes, and ours come first */

struct layout;

struct machine_options {
	const struct machine_kind *kind; /* NULL for the default, and with `attach` */
	struct kernel_request request;
	const char *append; /* boot parameters; may be empty */
	const char *cpu_model; /* to emulate; NULL for QEMU's default */
	const char *attach; /* the socket of a guest that is running, in place of the above */
	int cpu; /* the real one to measure on; NO_CPU to have it chosen */
	/* How many CPUs the work keeps busy. With 0 it is unknown, and a guest gets all. */
	unsigned int cpus_needed;
	/* After so many seconds of silence a guest is taken to hang; 0 for the default. */
	unsigned int timeout;
	unsigned int nics; /* emulated e1000e, each cabled to nothing */
	bool is_one_of_several; /* the boot must be independent of the other runs of a measurement */
	/* If set, it is booted in place of the kernel as it was built. See lab/layout.h. */
	struct layout *layout;
	bool parallel; /* emulated CPUs must really run at once */
	bool needs_no_module; /* so the host does not build one */
	/* Set by machine_prepare(), so that every boot has the same. */
	const struct kernel *kernel;
};

/*
 * Chooses the kind if none was given: kvm where that works, and else the fallback. Refuses options
 * that clash. Set cpus_needed first, since only a command that measures is told why it has no KVM.
 */
int machine_options_check(struct machine_options *options, const struct machine_kind *fallback,
			  struct srv6_error *err);
/* For two guests that run at once, and are not timed: gives each a real CPU, if there are two. */
void machine_options_spread(struct machine_options *first, struct machine_options *second);
/* Before machine_prepare(): has the kernel built for so many CPUs, if that takes anything. */
void machine_options_allow_cpus(struct machine_options *options, unsigned int cpus);
/* Fetches or builds a guest's kernel, once. Starting the guest does so too. */
int machine_prepare(struct machine_options *options, struct srv6_error *err);

#endif
