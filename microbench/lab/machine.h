/* SPDX-License-Identifier: GPL-2.0-only */
/* The one way to a kernel. A machine is started, asked and stopped, whatever its kind. */
#ifndef MICROBENCH_LAB_MACHINE_H
#define MICROBENCH_LAB_MACHINE_H

#include "base/cpus.h"
#include "lab/kernel.h"
#include "protocol/wire.h"

#define MAX_NICS 4

struct machine;
struct machine_options;

struct machine_kind {
	const char *name;
	const char *unit; /* what its clock must turn out to count; NULL if it depends */
	bool guest;
	bool real_time; /* runs on this machine's CPU at its true speed */
	unsigned int max_cpus; /* of a guest */
	const char *const *qemu; /* its accelerator's arguments; NULL without QEMU */
	int (*start)(struct machine *machine, struct machine_options *options,
		     struct srv6_error *err);
};

struct machine_options {
	const struct machine_kind *kind;
	struct kernel_request request;
	const char *append; /* boot parameters; may be empty */
	const char *attach; /* the socket of a guest that is running, in place of the above */
	int cpu; /* the real one to measure on; NO_CPU to have it chosen */
	/* How many CPUs the work keeps busy: 1 or 2. With 0 it is unknown, and a guest gets all. */
	unsigned int cpus_needed;
	unsigned int
		timeout; /* seconds of silence that mean that a guest hangs; 0 for the default */
	unsigned int nics; /* emulated e1000e, each cabled to nothing */
	bool parallel; /* emulated CPUs must really run at once */
	/* Made by machine_prepare(), so that every boot has the same. Release it with free(). */
	struct kernel *kernel;
};

struct machine {
	const struct machine_kind *kind;
	int channel; /* to the agent */
	struct wire_pace pace;
	int console; /* a guest's messages; -1 if there are none */
	pid_t pid; /* 0 if no process is ours */
	int timeout_ms;
	struct cpu_pair real_cpus; /* that it is pinned to; NO_CPU if it is not, or not by us */
	struct cpu_pair cpus; /* to measure on, as its own kernel numbers them */
	json_t *hello; /* the agent's description of the machine */
	bool lost; /* it will not answer again */
	bool guarded; /* the guard probe has judged its kernel */
};

const struct machine_kind *machine_kind_find(const char *name, struct srv6_error *err);
/* Whether its clock counts instructions, and so gives the same figures every time. */
bool machine_kind_counts(const struct machine_kind *kind);
/*
 * Chooses the kind if none was given: kvm where it works, else the one named. Refuses clashes.
 * Set cpus_needed first, since only a command that measures is told why it has no KVM.
 */
int machine_options_check(struct machine_options *options, const char *without_kvm,
			  struct srv6_error *err);

/* Fetches or builds a guest's kernel, once. Starting the guest does so too. */
int machine_prepare(struct machine_options *options, struct srv6_error *err);
struct machine *machine_start(struct machine_options *options, struct srv6_error *err);
/*
 * Stops the machine and frees it, and returns `ret`, the outcome of the work done on it. If that
 * is 0, it first makes sure that the machine survives the clean-up.
 */
int machine_stop(struct machine *machine, int ret, struct srv6_error *err);

/* Adds to a hello the real CPU that is timed, which may be NO_CPU. */
void machine_describe_cpu(json_t *hello, int cpu);

/* These two report a guest that has died or hangs, with its console. */
int machine_send(struct machine *machine, const struct message *message, struct srv6_error *err);
int machine_receive(struct machine *machine, struct message *message, struct srv6_error *err);

/* Waits for a message of the given type. A WIRE_ERROR is returned as the error. */
int machine_await(struct machine *machine, enum wire_type type, struct message *message,
		  struct srv6_error *err);
/* Sends a request, whose body it releases. The reply may be NULL. */
int machine_call(struct machine *machine, json_t *body, const void *data, size_t len,
		 struct message *reply, struct srv6_error *err);
/* Ends whatever the agent is doing. */
int machine_reset(struct machine *machine, struct srv6_error *err);

/*
 * Runs a command in the caller's directory, and returns its exit status, or -1. With scenario -1
 * it has our stdin, stdout and stderr; in a scenario's namespace, only our stderr.
 */
int machine_exec(struct machine *machine, int scenario, const char *const *argv,
		 struct srv6_error *err);

/* Serves the machine to one `--attach` after another, until a signal or its death. */
int machine_serve(struct machine_options *options, const char *socket_path, struct srv6_error *err);

/* The ways to start, for the table of kinds. */
int host_start(struct machine *machine, struct machine_options *options, struct srv6_error *err);
int attach_start(struct machine *machine, struct machine_options *options, struct srv6_error *err);

#endif
