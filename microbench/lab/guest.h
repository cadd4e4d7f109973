/* SPDX-License-Identifier: GPL-2.0-only */
/* What the kinds of guest share. */
#ifndef MICROBENCH_LAB_GUEST_H
#define MICROBENCH_LAB_GUEST_H

#include "lab/machine.h"

#define GUEST_MIB 3072
/* A kernel that warns has made the figures suspect, so it stops at once. */
#define GUEST_PARAMETERS "loglevel=5 panic=-1 oops=panic panic_on_warn=1"

/* Descriptors that a guest starts with. They are fixed, since they show among its parameters. */
#define GUEST_INITRAMFS 100
#define GUEST_CHANNEL 101
#define GUEST_RECEIPTS 102

#define TEXT_OF(macro) QUOTED(macro)
#define QUOTED(text) #text

int guest_start(struct machine *machine, struct machine_options *options, struct srv6_error *err);

__attribute__((noreturn)) void qemu_exec(const struct machine_options *options);
/* Pins the thread of that vCPU to the timed real CPU, and keeps QEMU's other threads off it. */
int qemu_pin(const struct machine *machine, int timed_vcpu, struct srv6_error *err);

/* UML keeps its memory in a file without a name, which it maps and executes. */
struct uml_memory {
	char dir[PATH_MAX];
	unsigned long mib;
};

int uml_find_memory(struct uml_memory *memory, struct srv6_error *err);
__attribute__((noreturn)) void uml_exec(const struct machine_options *options,
					const struct uml_memory *memory);

#endif
