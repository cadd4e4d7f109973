// SPDX-License-Identifier: GPL-2.0-only
/*
 * Sending routes many to a system call. A queued step counts as done until its refusal is heard,
 * and the kernel runs the rest of a send after refusing one of its requests.
 *
 * An encapsulation's memory can run short for a moment, and a source address can be tentative. Such a
 * step is sent again, alone. So is any that a partial run must look into, which needs the socket.
 */
#include <errno.h>
#include <srv6/fib.h>
#include <srv6/obstacle.h>

#include "run.h"

static int hear_refusal(uint32_t tag, void *arg, struct srv6_error *err)
{
	struct run *run = arg;
	struct step *step = steps_tagged(&run->transaction->steps, tag);
	struct srv6_change change;
	struct srv6_error unused;

	if (step_unpack(step, &change, &unused))
		return -1;
	if (err->errnum == ENOMEM || run->transaction->options.partial ||
	    (err->errnum == EINVAL && srv6_change_source(&change))) {
		step->state = STEP_RETRY;
		run->retries[run->nretries++] = (struct retry){ step, err->errnum };
		return 0;
	}
	step->state = STEP_REFUSED;
	srv6_fib_explain(&change.route, err);
	run_refused(run, step, err);
	return 0;
}

int bulk_start(struct run *run, struct srv6_error *err)
{
	run->batch = srv6_batch_new(run->transaction->nl, hear_refusal, run, err);
	return run->batch ? 0 : -1;
}

void bulk_free(struct run *run)
{
	srv6_batch_free(run->batch);
}

/* Whether a later step of the same key has run, so that this one would now come out of order. */
static bool is_overtaken(const struct steps *steps, const struct step *step)
{
	const struct srv6_key key = step_key(step);
	const struct srv6_key any = srv6_key_any_metric(key);

	for_each_step_at(other, steps, &key)
		if (other > step && other->state == STEP_DONE)
			return true;
	for_each_step_at(other, steps, &any)
		if (other > step && other->state == STEP_DONE)
			return true;
	return false;
}

/* A request that is sent alone waits for memory, which a batch cannot. */
static int send_again(struct run *run, const struct retry *retry, struct srv6_error *err)
{
	struct srv6_nl *nl = run->transaction->nl;
	struct srv6_change change;

	if (step_unpack(retry->step, &change, err))
		return -1;
	if (is_overtaken(&run->transaction->steps, retry->step)) {
		srv6_refused(err, retry->errnum, "the kernel says");
		return srv6_source_explain(nl, &change, err);
	}
	for (unsigned int tries = 1; srv6_change_send(nl, &change, err); tries++)
		if (!patience_waits(run, &change, tries))
			return srv6_source_explain(nl, &change, err);
	return 0;
}

int bulk_settle(struct run *run, struct srv6_error *err)
{
	struct steps *steps = &run->transaction->steps;

	if (srv6_batch_flush(run->batch, err))
		return -1;
	run->queued = false;
	if (!run->nretries)
		return 0;
	if (steps_index(steps, err))
		return -1;

	for (size_t i = 0; i < run->nretries; i++) {
		struct step *step = run->retries[i].step;

		step->state = STEP_DONE;
		if (send_again(run, &run->retries[i], err)) {
			step->state = STEP_REFUSED;
			run_refused(run, step, err);
		}
	}
	run->nretries = 0;
	return 0;
}

int bulk_queue(struct run *run, struct step *step, struct srv6_error *err)
{
	step->state = STEP_DONE;
	run->queued |= step->verb != SRV6_DEL;
	return srv6_batch_add(run->batch, &step->message, steps_tag(&run->transaction->steps, step),
			      err);
}
