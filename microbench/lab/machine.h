/* SPDX-License-Identifier: GPL-2.0-only */
/* The one way to a kernel. A machine is started, asked and stopped, whatever its kind. */
#ifndef LAB_MACHINE_H
#define LAB_MACHINE_H

#include "lab/backtrace.h"
#include "lab/options.h"
#include "protocol/messages.h"
#include "protocol/wire.h"

struct errand {
	int (*run)(void *arg, struct srv6_error *err);
	void *arg;
};

struct machine {
	const struct machine_kind *kind;
	int channel; /* to the agent */
	struct wire_pace pace;
	int console; /* a guest's messages; -1 if there are none */
	off_t console_seen; /* how much of that console_has_new_report() has looked at */
	struct running_code code; /* of a guest that we booted */
	int monitor; /* to QEMU's QMP; -1 if there is none */
	int debug_line; /* to a debugger's stub; -1 if there is none */
	/* If it is set, machine_call() runs it after sending a request, and before it waits. */
	struct errand meanwhile;
	pid_t pid; /* 0 if no process is ours */
	char request_file[PATH_MAX]; /* that has the data of the request under way, or empty */
	int timeout_ms;
	struct cpu_pair real_cpus; /* that it is pinned to; NO_CPU if it is not, or not by us */
	struct cpu_pair cpus; /* to measure on, as its own kernel numbers them */
	struct machine_description description;
	bool has_answered;
	bool lost; /* it will not answer again */
	bool guarded; /* the guard probe has judged its kernel */
};

/* The reply to a request. Release its message. */
struct answer {
	union reply reply;
	struct message message; /* has the data */
};

struct machine *machine_start(struct machine_options *options, struct srv6_error *err);
/* Its two halves, so that guests can boot at once. The second passes on a NULL from the first. */
struct machine *machine_begin(struct machine_options *options, struct srv6_error *err);
struct machine *machine_await_start(struct machine *machine, const struct machine_options *options,
				    struct srv6_error *err);
/*
 * Stops the machine and frees it, and returns `ret`, the outcome of the work done on it. If that
 * is 0, it first makes sure that the machine survives the clean-up.
 */
int machine_stop(struct machine *machine, int ret, struct srv6_error *err);

/* Ends the machine's process and closes its descriptors, so that it can be started again. */
void machine_disconnect(struct machine *machine);

/* Says that the guest has died or hangs, with its console. A hang has ETIMEDOUT. Returns -1. */
int machine_report_loss(struct machine *machine, bool hangs, struct srv6_error *err);
/* Gives up on a guest for a reason of the caller's, and adds its console to that. Returns -1. */
int machine_report_trouble(struct machine *machine, const char *reason, struct srv6_error *err);
/* These two report a guest that has died or hangs, with its console. */
int machine_send(struct machine *machine, const struct message *message, struct srv6_error *err);
int machine_receive(struct machine *machine, struct message *message, struct srv6_error *err);
/* Waits for a message of the given type. A WIRE_ERROR is returned as the error. */
int machine_await(struct machine *machine, enum wire_type type, struct message *message,
		  struct srv6_error *err);

/* Sends a request. Long data may go by a file, which the caller removes once the answer has come. */
int machine_post(struct machine *machine, const struct request *request, const void *data,
		 size_t len, struct srv6_error *err);
void machine_remove_request_file(struct machine *machine);
/* Sends a request, and waits for the answer, which may be NULL if it is of no interest. */
int machine_call(struct machine *machine, const struct request *request, const void *data,
		 size_t len, struct answer *answer, struct srv6_error *err);
/* Ends whatever the agent is doing, and removes its scenarios. */
int machine_reset(struct machine *machine, struct srv6_error *err);

/*
 * Runs a command in the caller's directory, and returns its exit status, or -1. With NO_NETNS it
 * has our stdin, stdout and stderr. In a scenario's namespace it has only our stderr.
 */
int machine_exec(struct machine *machine, int netns, const char *const *argv,
		 struct srv6_error *err);
/* The same, on the timed CPU. */
int machine_time(struct machine *machine, int netns, const char *const *argv,
		 struct command_outcome *outcome, struct srv6_error *err);

#endif
