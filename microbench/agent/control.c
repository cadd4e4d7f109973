// SPDX-License-Identifier: GPL-2.0-only
/*
 * Times control-plane operations. A "pass" applies the operation to every object, in batches, and
 * each batch gives one sample. Each round of samples continues the pass where the previous round
 * stopped. At the end of a pass the table is read back and checked, and before the next pass the
 * table is restored.
 *
 * An untimed "rehearsal" comes first, and also measures how much kernel memory the objects take.
 * The timed rounds cannot measure that, because they alternate with the rounds of other scenarios.
 *
 * The work that a request defers depends on the table's state, so the meter (meter.h) runs during
 * the timed requests themselves. The meter is stopped while the table is read back or restored.
 */
#include "agent/control.h"
#include "agent/control_wire.h"
#include "agent/memory.h"
#include "agent/netns.h"
#include "base/io.h"

/* After undoing at least this many objects, wait until the kernel has finished freeing memory. */
#define OBJECTS_TO_AWAIT 10000
#define MOST_TRACE_TRIES 16
#define GRACE_MICROSECONDS 50000

struct transition {
	enum srv6_verb verb;
	enum object_state state; /* the state that an object is in after the request */
};

static const struct transition loading = { SRV6_ADD, STATE_FIRST };

/* For each operation except a dump: the request that is timed, and the request that undoes it. */
static const struct operation {
	struct transition timed, undoing;
} operations[] = {
	[CONTROL_ADD] = { { SRV6_ADD, STATE_FIRST }, { SRV6_DEL, STATE_ABSENT } },
	[CONTROL_DELETE] = { { SRV6_DEL, STATE_ABSENT }, { SRV6_ADD, STATE_FIRST } },
	[CONTROL_REPLACE] = { { SRV6_REPLACE, STATE_REPLACED }, { SRV6_REPLACE, STATE_FIRST } },
};

struct control {
	struct control_objects objects;
	struct control_wire wire;
	const struct netns *netns;
	const struct operation *operation; /* NULL if the scenario times a dump */
	struct requests timed, undoing;
	bool is_unweighed, is_rehearsed;
	size_t done; /* the number of objects that the current pass has changed so far */
};

static int open_control(struct netns *netns, const struct scenario *scenario, void **state,
			struct srv6_error *err)
{
	struct control *control = calloc(1, sizeof(*control));

	*state = control;
	if (!control)
		return srv6_no_memory(err);
	control->netns = netns;
	control->is_unweighed = scenario->is_unweighed;
	if (scenario->plan.operation != CONTROL_DUMP)
		control->operation = &operations[scenario->plan.operation];
	if (control_wire_open(&control->wire, &control->objects, err) ||
	    control_objects_make(&control->objects, netns->nl, scenario, err))
		return -1;
	return control_objects_try(&control->objects, err);
}

static void close_control(void *state)
{
	struct control *control = state;

	close_if_open(control->wire.socket);
	requests_free(&control->timed);
	requests_free(&control->undoing);
	control_objects_free(&control->objects);
	free(control);
}

static int prepare(struct control *control, struct requests *requests,
		   const struct transition *transition, struct srv6_error *err)
{
	return requests_make(requests, &control->objects, transition->verb, transition->state, err);
}

/* Sends the first `count` requests, in batches, without timing them. */
static int send_first(struct control *control, const struct requests *requests, size_t count,
		      struct srv6_error *err)
{
	const size_t batch = control->objects.plan.batch;
	struct wire_time unused = {};

	for (size_t first = 0; first < count; first += batch)
		if (control_wire_send(&control->wire, requests, first, MIN(batch, count - first),
				      &unused, err))
			return -1;
	return 0;
}

/*
 * Like send_first(), but under the meter, so that the module learns how long the deferred work of
 * these requests takes; see kmod/scout.h.
 */
static int rehearse_first(struct control *control, const struct requests *requests, size_t count,
			  struct srv6_error *err)
{
	struct meter *meter = &control->wire.meter;

	if (meter_start(meter, err) || send_first(control, requests, count, err))
		return -1;
	return meter_stop(meter, err);
}

static int verify_state(struct control *control, struct srv6_error *err)
{
	const struct operation *operation = control->operation;
	struct table_state wanted = { 0, STATE_FIRST, STATE_FIRST };

	if (operation)
		wanted = (struct table_state){ control->done, operation->timed.state,
					       operation->undoing.state };
	return control_objects_verify(&control->objects, wanted, err);
}

static int undo(struct control *control, struct srv6_error *err)
{
	if (send_first(control, &control->undoing, control->done, err))
		return -1;
	if (control->done >= OBJECTS_TO_AWAIT)
		memory_used_at_rest();
	control->done = 0;
	return 0;
}

static int load(struct control *control, struct probe_result *result, struct srv6_error *err)
{
	const struct table_state full = { 0, STATE_FIRST, STATE_FIRST };
	struct requests requests = {};
	int ret = prepare(control, &requests, &loading, err);
	const int64_t before = control->is_unweighed ? 0 : memory_used_at_rest();

	if (!ret)
		ret = rehearse_first(control, &requests, control->objects.count, err);
	if (!control->is_unweighed)
		result->slab_growth = memory_used_at_rest() - before;
	requests_free(&requests);
	return ret ?: control_objects_verify(&control->objects, full, err);
}

static int rehearse_dump(struct control *control, struct probe_result *result,
			 struct srv6_error *err)
{
	struct wire_time unused = {};

	/*
	 * Dump twice, and count the parts of the second dump only. The first dump starts with a
	 * smaller part than usual, because the kernel has not yet seen the size of our receive
	 * buffer.
	 */
	for (int dumps = 0; dumps < 2; dumps++) {
		result->pass_samples = 0;
		do {
			const int got = control_wire_dump(&control->wire, &unused, err);

			if (got < 0)
				return -1;
			result->pass_samples += got > 0;
		} while (control->wire.is_dumping);
	}
	return 0;
}

/*
 * Runs an add, delete or replace once without timing it, and checks the result. A delete or replace
 * is applied to only half of the objects. If the kernel changes more than it was asked to, the
 * other half shows that.
 */
static int rehearse_change(struct control *control, struct probe_result *result,
			   struct srv6_error *err)
{
	const struct operation *operation = control->operation;
	const size_t count = control->objects.count;

	result->pass_samples = howmany(count, control->objects.plan.batch);
	if (prepare(control, &control->timed, &operation->timed, err) ||
	    prepare(control, &control->undoing, &operation->undoing, err))
		return -1;
	if (operation->timed.verb == SRV6_ADD) {
		control->done = count;
	} else {
		control->done = howmany(count, 2);
		if (rehearse_first(control, &control->timed, control->done, err) ||
		    verify_state(control, err))
			return -1;
	}
	return undo(control, err) ?: verify_state(control, err);
}

static int rehearse(struct control *control, struct probe_result *result, struct srv6_error *err)
{
	if (meter_open(&control->wire.meter, err) || load(control, result, err))
		return -1;
	return (control->operation ? rehearse_change : rehearse_dump)(control, result, err);
}

static int verify_control(void *state, const struct timing_request *request,
			  struct runner_output *output, struct srv6_error *err)
{
	struct control *control = state;
	int ret;

	if (control->is_rehearsed) {
		output->result->retries = control->wire.retries;
		/* A completed pass has already been read back by time_change(). */
		return control->done == control->objects.count ? 0 : verify_state(control, err);
	}
	ret = rehearse(control, output->result, err);
	meter_close(&control->wire.meter, 1, output->result);
	control->is_rehearsed = true;
	control->wire.retries = 0;
	return ret;
}

/*
 * Reads the table back and checks it, with the changers (changers.h) paused. Their route changes
 * would make the dump restart again and again.
 */
static int verify_at_rest(struct control *control, struct srv6_error *err)
{
	struct changers *changers = control->netns->changers;

	return changers_pause(changers, err)	  ?:
		       verify_state(control, err) ?:
						    changers_resume(changers, err);
}

/*
 * Times one batch of changes. Like time_dump(), it returns the number of objects that were timed,
 * which is at least 1, or -1 on failure.
 */
static int time_change(struct control *control, struct wire_time *time, struct srv6_error *err)
{
	const size_t count = control->objects.count;
	const uint64_t retries = control->wire.retries;
	struct meter *meter = &control->wire.meter;
	size_t batch;

	if (control->done == count && undo(control, err))
		return -1;
	control->wire.retries = retries;
	batch = MIN(control->objects.plan.batch, count - control->done);
	if (meter_start(meter, err) ||
	    control_wire_send(&control->wire, &control->timed, control->done, batch, time, err))
		return -1;
	control->done += batch;
	if (control->done == count && (meter_stop(meter, err) || verify_at_rest(control, err)))
		return -1;
	return (int)batch;
}

static int time_dump(struct control *control, struct wire_time *time, struct srv6_error *err)
{
	int got = meter_start(&control->wire.meter, err);

	while (!got)
		got = control_wire_dump(&control->wire, time, err);
	return got;
}

static uint32_t mean_of(uint64_t time, int count)
{
	return MIN((time + count / 2) / count, SRV6BENCH_SAMPLE_MAX);
}

static int take_samples(struct control *control, uint32_t count, struct runner_samples round,
			struct srv6_error *err)
{
	for (uint32_t i = 0; i < count; i++) {
		struct wire_time time = {};
		const int objects = control->operation ? time_change(control, &time, err) :
							 time_dump(control, &time, err);

		if (objects <= 0)
			return -1;
		control->wire.meter.operations += objects;
		round.samples[i] = mean_of(time.whole, objects);
		round.overlaps[i] = mean_of(MIN(time.overlap, time.whole), objects);
	}
	return meter_stop(&control->wire.meter, err);
}

static int send_next(struct control *control, struct srv6_error *err)
{
	struct wire_time unused = {};

	if (!control->operation)
		return time_dump(control, &unused, err) < 0 ? -1 : 0;
	return control_wire_send(&control->wire, &control->timed, control->done, 1, &unused, err);
}

static int undo_next(struct control *control, struct srv6_error *err)
{
	struct wire_time unused = {};

	if (!control->operation)
		return 0;
	return control_wire_send(&control->wire, &control->undoing, control->done, 1, &unused, err);
}

/*
 * Counts the deferred work of one more request, for a debugger's trace. A trace must be repeatable,
 * so if unrelated work interrupts the count, the request is undone and sent again.
 */
static int meter_one_more(struct control *control, struct srv6_error *err)
{
	struct meter *meter = &control->wire.meter;

	if (control->done == control->objects.count && undo(control, err))
		return -1;
	for (int tries = 1;; tries++) {
		int was_interrupted;

		if (meter_start(meter, err) || send_next(control, err))
			return -1;
		was_interrupted = (tries < MOST_TRACE_TRIES ? meter_stop_strictly :
							      meter_stop)(meter, err);
		if (!was_interrupted)
			break;
		if (was_interrupted < 0 || undo_next(control, err))
			return -1;
	}
	control->done += control->operation != NULL;
	return 0;
}

static int time_control(void *state, const struct timing_request *request,
			struct runner_samples round, struct probe_result *result,
			struct srv6_error *err)
{
	struct control *control = state;
	struct meter *meter = &control->wire.meter;
	const size_t batch = control->objects.plan.batch;
	int ret = 0;

	if (!request->first)
		result->overhead = control_wire_overhead(&control->wire);
	/*
	 * Wait for an RCU grace period. Closing the previous round's /proc files has left objects
	 * for RCU to free, and that must not happen during a trace.
	 */
	if (request->is_traced)
		usleep(GRACE_MICROSECONDS);
	if (request->counts_deferred && !request->is_traced)
		ret = meter_open(meter, err);
	if (!ret)
		ret = take_samples(control, request->count, round, err);
	if (!ret && request->counts_deferred && request->is_traced)
		ret = meter_open(meter, err) ?: meter_one_more(control, err);
	meter_close(meter, batch, result);
	return ret;
}

const struct runner_kind control_runner = { open_control, verify_control, time_control,
					    close_control };
