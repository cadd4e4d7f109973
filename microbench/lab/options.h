/* SPDX-License-Identifier: GPL-2.0-only */
/* The options that choose the machine on which a command runs, and the kernel that it boots. */
#ifndef LAB_OPTIONS_H
#define LAB_OPTIONS_H

#include "base/cpus.h"
#include "lab/kernel.h"
#include "lab/kind.h"

#define MAX_NICS 4
/*
 * The most bytes of --append. x86 truncates the kernel's command line at 2048 bytes, and our own
 * parameters come first.
 */
#define MAX_APPEND 1500

struct layout;

struct machine_options {
	/* NULL to choose the default kind, and when `attach` is set. */
	const struct machine_kind *kind;
	struct kernel_request request;
	const char *append; /* extra boot parameters; may be empty */
	const char *cpu_model; /* the CPU model to emulate; NULL for QEMU's default */
	/*
	 * The socket of a guest that is already running, to use in place of the members above, or
	 * NULL.
	 */
	const char *attach;
	int cpu; /* the host CPU to measure on; NO_CPU to choose one automatically */
	/*
	 * The number of CPUs that the work keeps busy. 0 means unknown, and a guest then gets its
	 * kind's max_cpus.
	 */
	unsigned int cpus_needed;
	/* A guest that is silent for this many seconds is taken to hang. 0 selects the default. */
	unsigned int timeout;
	unsigned int nics; /* the number of emulated e1000e cards, which are connected to nothing */
	/*
	 * True if this boot is one of several runs of a measurement. It must then be a fresh boot,
	 * and not a resumed guest.
	 */
	bool is_one_of_several;
	/*
	 * If set, this relinked kernel is booted in place of the original image. See lab/layout.h.
	 */
	struct layout *layout;
	bool parallel; /* emulated CPUs must run in parallel, each in its own thread */
	/* The work does not use srv6bench.ko, so --on host does not build it. */
	bool needs_no_module;
	/* Set by machine_prepare(), so that every boot uses the same kernel. */
	const struct kernel *kernel;
};

/*
 * Rejects options that conflict. If no kind was given, it chooses kvm if KVM works and no CPU model
 * was asked for, and `fallback` otherwise. Set cpus_needed first. A non-zero value marks a command
 * that measures, which reports an unusable KVM even if stderr is not a terminal.
 */
int machine_options_check(struct machine_options *options, const struct machine_kind *fallback,
			  struct srv6_error *err);
/*
 * Assigns two different host CPUs to two guests that run at the same time and are not timed. It
 * does nothing if only one CPU is available.
 */
void machine_options_spread(struct machine_options *first, struct machine_options *second);
/*
 * Adds the configuration options that the kernel needs to run on this many CPUs, if its kind needs
 * any. Call it before machine_prepare().
 */
void machine_options_allow_cpus(struct machine_options *options, unsigned int cpus);
/*
 * Fetches or builds a guest's kernel, unless that has been done. Starting the guest calls this too.
 */
int machine_prepare(struct machine_options *options, struct srv6_error *err);

#endif
