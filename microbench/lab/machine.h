/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A machine is a running kernel, either the host's or a guest's, with an agent process on it that
 * carries out our requests. These functions start a machine of any kind, send it requests, and stop
 * it.
 */
#ifndef LAB_MACHINE_H
#define LAB_MACHINE_H

#include "lab/backtrace.h"
#include "lab/options.h"
#include "protocol/messages.h"
#include "protocol/wire.h"

/* A callback with its argument. */
struct errand {
	int (*run)(void *arg, struct srv6_error *err);
	void *arg;
};

struct machine {
	const struct machine_kind *kind;
	int channel; /* the socket that leads to the agent */
	struct wire_pace pace;
	int console; /* the file that collects a guest's console output; -1 if there is none */
	/* The offset up to which console_has_new_report() has read the console. */
	off_t console_seen;
	struct running_code code; /* the kernel, if this process booted the guest */
	int monitor; /* the socket to QEMU's monitor (QMP); -1 if there is none */
	int debug_line; /* the socket to QEMU's GDB stub; -1 if there is none */
	/*
	 * If this callback is set, machine_call() runs it after sending a request and before
	 * waiting for the reply.
	 */
	struct errand meanwhile;
	pid_t pid; /* the guest's or the agent's process; 0 if we have not started one */
	/*
	 * The path of the file that holds the data of the current request, or "" if there is none.
	 */
	char request_file[PATH_MAX];
	int timeout_ms;
	/*
	 * The host CPUs that the machine is pinned to. They are NO_CPU unless this process has
	 * pinned the machine.
	 */
	struct cpu_pair real_cpus;
	struct cpu_pair cpus; /* the CPUs to measure on, as the machine's own kernel numbers them */
	struct machine_description description;
	bool has_answered;
	bool lost; /* the machine has died or hangs, and will not answer again */
	bool guarded; /* the guard probe (measure/guard.h) has already tested this kernel */
};

/* The reply to a request. The caller must release its message with wire_release(). */
struct answer {
	union reply reply;
	struct message message; /* holds any data that follows the reply */
};

struct machine *machine_start(struct machine_options *options, struct srv6_error *err);
/*
 * The two halves of machine_start(), which let several guests boot at the same time.
 * machine_begin() returns NULL on failure. machine_await_start() accepts that NULL, and then
 * returns NULL too.
 */
struct machine *machine_begin(struct machine_options *options, struct srv6_error *err);
struct machine *machine_await_start(struct machine *machine, const struct machine_options *options,
				    struct srv6_error *err);
/*
 * Stops the machine and frees it. `ret` is the result of the caller's work on the machine, and is
 * normally returned unchanged. If `ret` is 0, the agent first removes its scenarios, and this
 * function fails if the kernel does not survive that.
 */
int machine_stop(struct machine *machine, int ret, struct srv6_error *err);

/*
 * Ends the machine's process and closes its file descriptors, so that the machine can be started
 * again.
 */
void machine_disconnect(struct machine *machine);

/*
 * Marks the machine as lost, and sets `err` to say that the guest has died or hangs, with an
 * excerpt of its console. For a hang, err->errnum is ETIMEDOUT. Returns -1.
 */
int machine_report_loss(struct machine *machine, bool hangs, struct srv6_error *err);
/*
 * Marks the machine as lost, and sets `err` to the caller's reason, with an excerpt of the guest's
 * console. Returns -1.
 */
int machine_report_trouble(struct machine *machine, const char *reason, struct srv6_error *err);
/* Send or receive one message. If the guest has died or hangs, both call machine_report_loss(). */
int machine_send(struct machine *machine, const struct message *message, struct srv6_error *err);
int machine_receive(struct machine *machine, struct message *message, struct srv6_error *err);
/*
 * Waits for a message of the given type, and skips others. If the agent sends a WIRE_ERROR, this
 * fails with that error.
 */
int machine_await(struct machine *machine, enum wire_type type, struct message *message,
		  struct srv6_error *err);

/*
 * Sends a request without waiting for the reply. Large data may be passed in a file, so call
 * machine_remove_request_file() once the reply has arrived.
 */
int machine_post(struct machine *machine, const struct request *request, const void *data,
		 size_t len, struct srv6_error *err);
void machine_remove_request_file(struct machine *machine);
/*
 * Sends a request, and waits for the reply. `answer` may be NULL if the caller does not need the
 * reply.
 */
int machine_call(struct machine *machine, const struct request *request, const void *data,
		 size_t len, struct answer *answer, struct srv6_error *err);
/* Makes the agent abort whatever it is doing, and remove its scenarios. */
int machine_reset(struct machine *machine, struct srv6_error *err);

/*
 * Runs a command on the machine, in our current directory. Returns its exit status, or -1. If
 * `netns` is NO_NETNS, the command uses our stdin, stdout and stderr. In a scenario's network
 * namespace it gets no input, and all its output goes to our stderr.
 */
int machine_exec(struct machine *machine, int netns, const char *const *argv,
		 struct srv6_error *err);
/* Like machine_exec(), but runs the command on the CPU that is measured, and fills in `outcome`. */
int machine_time(struct machine *machine, int netns, const char *const *argv,
		 struct command_outcome *outcome, struct srv6_error *err);

#endif
