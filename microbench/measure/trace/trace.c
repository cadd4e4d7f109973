// SPDX-License-Identifier: GPL-2.0-only
/*
 * Single-steps through the window of an operation, which is the code between the module's two
 * readings of the clock. The module calls tracing_point() just before the window. So the trace
 * starts at the next clock reading, and ends at the following reading in the same stack frame.
 *
 * Deferred work is traced in a separate pass, in which the module repeats the operation. The module
 * calls tracing_deferred() before each window of deferred work.
 *
 * The control plane is timed from user space. Its window is the kernel's call of the handler for
 * the first netlink message of a send, so the system call itself is left out. Its deferred work is
 * traced for one more request, which the agent sends separately after the batch.
 */
#include "measure/trace/instruction.h"

/*
 * The most instructions to step through from a breakpoint to the start of the window. There are one
 * or two dozen between tracing_point() and the first clock reading.
 */
#define MAX_STEPS_TO_WINDOW 1000

struct session {
	struct tracer *tracer;
	const struct debugger *debugger;
	struct debuggee debuggee;
	struct trace *trace;
	bool is_of_request;
	/* In deferred work, the clock reading that ends the window. */
	const struct site *deferred_clock;
	struct registers registers; /* the registers before the next instruction executes */
	const struct site *site; /* the next instruction to execute */
	uint64_t block_address;
	/* The block of code that was read last, and room for the block that follows it. */
	uint8_t block[2 * DEBUGGER_BLOCK];
};

/*
 * Reads and decodes the instruction at a site. The following block of memory may not be mapped, so
 * it is read only if the instruction extends into it.
 */
static int decode(struct session *session, struct site *site, struct srv6_error *err)
{
	const struct debugger *debugger = session->debugger;
	const size_t offset = site->address % DEBUGGER_BLOCK;
	const uint64_t start = site->address - offset;
	uint8_t *block = session->block;

	if (start != session->block_address &&
	    debugger->read_block(&session->debuggee, start, block, err))
		return -1;
	session->block_address = start;
	if (instruction_decode(block + offset, DEBUGGER_BLOCK - offset, site))
		return 0;
	if (debugger->read_block(&session->debuggee, start + DEBUGGER_BLOCK, block + DEBUGGER_BLOCK,
				 err))
		return -1;
	if (instruction_decode(block + offset, sizeof(session->block) - offset, site))
		return 0;
	return srv6_refused(err, 0, "cannot decode the instruction at %#llx",
			    (unsigned long long)site->address);
}

static const struct site *site_at(struct session *session, uint64_t address, struct srv6_error *err)
{
	struct tracer *tracer = session->tracer;
	struct site **bucket = &tracer->buckets[address % SITE_BUCKETS];
	struct site *site;

	for (site = *bucket; site; site = site->next)
		if (site->address == address)
			return site;
	site = pool_alloc(1, sizeof(*site));
	*site = (struct site){ address, *bucket, tracer->newest };
	if (decode(session, site, err))
		return NULL;
	*bucket = site;
	tracer->newest = site;
	tracer->nsites++;
	return site;
}

static int look(struct session *session, struct srv6_error *err)
{
	if (session->debugger->read_registers(&session->debuggee, &session->registers, err))
		return -1;
	session->site = site_at(session, session->registers.ip, err);
	return session->site ? 0 : -1;
}

/*
 * Executes one instruction. It steps on through any code that belongs to the host and not to the
 * kernel under test, so that such code is not traced.
 */
static int step(struct session *session, struct srv6_error *err)
{
	struct debuggee *debuggee = &session->debuggee;
	const uint64_t *ip = &session->registers.ip;

	do {
		if (session->debugger->step(debuggee, err) || look(session, err))
			return -1;
	} while (*ip >= debuggee->host_code_start && *ip < debuggee->host_code_end);
	return 0;
}

static int run_to(struct session *session, uint64_t address, struct srv6_error *err)
{
	return session->debugger->run_to(&session->debuggee, address, err) ?: look(session, err);
}

static int reach_clock(struct session *session, struct srv6_error *err)
{
	for (int i = 0; i < MAX_STEPS_TO_WINDOW; i++) {
		if (session->site->reads_clock)
			return 0;
		if (step(session, err))
			return -1;
	}
	return srv6_refused(err, 0, "the module does not read its clock with rdtsc");
}

static int reach_window(struct session *session, struct srv6_error *err)
{
	const uint64_t *general = session->registers.general;

	if (run_to(session, session->tracer->tracing_point, err))
		return -1;
	/* The arguments of tracing_point(). */
	session->trace->task = (struct memory_range){ general[RDI], general[RSI] };
	session->trace->stack = (struct memory_range){ general[RDX], general[RCX] };
	return reach_clock(session, err);
}

static bool has_left_window(const struct session *session, uint64_t window_stack)
{
	const uint64_t stack_pointer = session->registers.general[RSP];

	if (session->deferred_clock)
		return session->site == session->deferred_clock;
	if (session->is_of_request)
		return stack_pointer == window_stack + sizeof(uint64_t);
	return session->site->reads_clock && stack_pointer == window_stack;
}

static int step_through_window(struct session *session, struct trace *trace, struct srv6_error *err)
{
	const uint64_t *stack_pointer = &session->registers.general[RSP];
	const uint64_t window_stack = *stack_pointer;
	const uint32_t max_steps = session->tracer->max_steps;

	do {
		if (trace->steps.count == max_steps)
			return srv6_refused(
				err, 0,
				"the operation has not ended after %u instructions; --max-steps raises that limit",
				max_steps);
		*list_append(&trace->steps) = (struct step){ session->site, *stack_pointer };
		instruction_note_accesses(session->site, &session->registers, trace);
		if (step(session, err))
			return -1;
	} while (!has_left_window(session, window_stack));
	return 0;
}

/*
 * Runs to the start of the netlink request's handler. The handler is a static function, so the
 * module cannot give its address. It is taken from the second argument of netlink_rcv_skb().
 */
static int reach_handler(struct session *session, struct srv6_error *err)
{
	uint64_t handler;

	if (run_to(session, session->tracer->netlink_rcv_skb, err))
		return -1;
	handler = session->registers.general[RSI];
	for (int i = 0; i < MAX_STEPS_TO_WINDOW; i++) {
		if (session->registers.ip == handler)
			return 0;
		if (step(session, err))
			return -1;
	}
	return srv6_refused(err, 0, "netlink_rcv_skb() does not call the request's handler");
}

static int follow_deferred(struct session *session, struct srv6_error *err)
{
	struct traces *windows = &session->trace->deferred;

	for (;;) {
		enum srv6bench_deferred_event event;

		if (run_to(session, session->tracer->tracing_deferred, err))
			return -1;
		event = (uint32_t)session->registers.general[RDI];
		if (event == SRV6BENCH_DEFERRED_END)
			return 0;
		if (event == SRV6BENCH_DEFERRED_BEGIN) {
			*windows = (struct traces){};
			if (step(session, err))
				return -1;
			continue;
		}
		if (reach_clock(session, err))
			return -1;
		session->deferred_clock = session->site;
		if (step_through_window(session, list_append(windows), err))
			return -1;
	}
}

/* Drives the debugger. It is called while the agent is working on the request for the round. */
static int follow_round(void *arg, struct srv6_error *err)
{
	struct session *session = arg;

	if ((session->is_of_request ? reach_handler : reach_window)(session, err) ||
	    step_through_window(session, session->trace, err))
		return -1;
	if (session->tracer->defers && follow_deferred(session, err))
		return -1;
	return session->debugger->detach(&session->debuggee, err);
}

size_t trace_length(const struct trace *trace)
{
	size_t length = trace->steps.count;

	list_for_each(window, &trace->deferred)
		length += window->steps.count;
	return length;
}

int trace_operation(struct tracer *tracer, size_t position, struct trace *trace,
		    struct srv6_error *err)
{
	struct machine *machine = tracer->instance->machine;
	const bool is_of_request = tracer->instance->job->scenario.runner == RUNNER_NETLINK;
	struct session session = {
		tracer, machine->kind->debugger, { machine }, trace, is_of_request
	};
	uint32_t sample;
	struct round round = { &sample, 1, position, .deferred = tracer->defers,
			       .is_traced = true };
	int ret;

	*trace = (struct trace){};
	if (session.debugger->attach(&session.debuggee, err))
		return -1;
	machine->meanwhile = (struct errand){ follow_round, &session };
	ret = tracer->sampler->take_round(tracer->instance, &round, err);
	machine->meanwhile = (struct errand){};
	return ret;
}
