// SPDX-License-Identifier: GPL-2.0-only
/*
 * Sends the operations of a plan. Routes are queued and sent many to a system call, and the kernel
 * replies only to those that it refuses. After refusing one request, the kernel still runs the
 * other requests of that system call. Any other operation is sent on its own, once the queue has
 * been flushed.
 *
 * The first route to use a feature that an older kernel would silently drop is also sent on its
 * own, and is compared with the kernel's echo. An apply checks the first route of each body (see
 * state/store.h) in the same way. It then need not dump a full table again to know that the routes
 * are right.
 */
#include <errno.h>
#include <stdio.h>

#include <linux/rtnetlink.h>

#include <srv6/fib.h>

#include "run/run.h"

#define PROGRESS_OPS 4096
/*
 * The most routes whose echo is checked, at one for each distinct body. Beyond this, one dump of
 * the table is faster.
 */
#define MOST_ECHOES 64
/*
 * The queue's limit while a mirror is in use, so that the notifications from one send fit in the
 * mirror's socket buffer.
 */
#define QUEUED_BESIDE_MIRROR 64

/*
 * The kernel's refusal of a queued operation. It is handled later, when the socket is free again.
 */
struct failure {
	struct entry *op;
	int errnum;
	bool has_kernels_words;
	char text[256];
};

/* Unpacks an operation into the change that is sent to the kernel. */
static void op_unpack(const struct entry *op, struct srv6_change *change)
{
	entry_unpack(op, change);
	change->is_exact = op->is_exact;
	/*
	 * A later path of an IPv6 multipath route is listed with the first path's protocol, which
	 * may not be its own. So its delete names no protocol.
	 */
	if (op->is_further_path && op->verb == SRV6_DEL && op->body->is_listed)
		change->route.proto = RTPROT_UNSPEC;
}

static bool has_failed(const struct run *run)
{
	return run->refusals && run->on_refusal == STOP_AT_REFUSAL;
}

/* Records that the kernel has refused `op`, with the error in `err`. Returns -1 to end the run. */
static int note_refusal(struct run *run, struct entry *op, struct srv6_error *err)
{
	unsigned int ifindex;
	int ret;

	run->needs_read_back = true;
	if (op->is_cleanup && op->verb == SRV6_DEL && srv6_error_is_absence(err)) {
		op->status = OP_DONE;
		return 0;
	}
	ifindex = explain_refusal(run, op, err);
	if (op->is_probe && err->errnum == ESRCH)
		srv6_refused(
			err, 0,
			"another tool has added a next hop to this route; --force overwrites it");
	err->status = SRV6_REFUSED;

	if (!run->first_refused || (op->is_reordered && op->line < run->first_refused->line)) {
		run->first_refused = op;
		run->refusal = *err;
		run->unready_ifindex = ifindex;
	}
	ret = run->refused ? run->refused(op, err, run->arg) : 0;
	if (ret > 0 && !run->refusals)
		run->first_refused = NULL;
	run->refusals += ret <= 0;
	return ret < 0 ? -1 : 0;
}

static int hear_refusal(uint32_t position, void *arg, struct srv6_error *err)
{
	struct run *run = arg;
	struct failure failure = { store_at(run->ops, position), err->errnum,
				   err->has_kernels_words };

	if (!failure.op)
		return srv6_refused(err, 0, "the kernel has refused a request that was never sent");
	failure.op->status = OP_REFUSED;
	run->accepted--;
	snprintf(failure.text, sizeof(failure.text), "%.255s", err->text);
	return srv6_push(&run->failures, failure, err);
}

/*
 * Returns true if a later operation on the same route has already run, so that sending `op` again
 * would put the two out of order.
 */
static bool is_overtaken(struct store *ops, const struct entry *op)
{
	const struct srv6_key key = entry_key(op), prefix = srv6_key_any_metric(key);

	for_each_entry_at(later, ops, &prefix) {
		const struct srv6_key other = entry_key(later);

		if (later == op)
			break;
		if (later->status == OP_DONE &&
		    (other.metric == key.metric || other.aspect || key.aspect))
			return true;
	}
	return false;
}

static int send_alone(struct run *run, struct entry *op, struct srv6_error *err);

/*
 * Handles the refusal of a queued route. The kernel can briefly run out of memory for an
 * encapsulation, and a source address can still be tentative. In these cases the route is sent
 * again with send_alone(), which waits for the cause to pass.
 */
/* NOLINTNEXTLINE(misc-no-recursion): the queue is empty by now, so this cannot recurse further. */
static int handle_failure(struct run *run, const struct failure *failure, struct srv6_error *err)
{
	struct srv6_change change;

	entry_unpack(failure->op, &change);
	if ((failure->errnum == ENOMEM || (failure->errnum == EINVAL && change.route.src.family)) &&
	    !is_overtaken(run->ops, failure->op))
		return send_alone(run, failure->op, err);
	srv6_refused(err, 0, "%s", failure->text);
	err->errnum = failure->errnum;
	err->has_kernels_words = failure->has_kernels_words;
	srv6_fib_explain(&change.route, err);
	return note_refusal(run, failure->op, err);
}

/* Sends all queued routes and handles their refusals, so that every outcome so far is known. */
static int settle(struct run *run, struct srv6_error *err)
{
	int ret;

	if (!run->nqueued)
		return 0;
	run->nqueued = 0;
	ret = srv6_batch_flush(run->batch, err);
	srv6_for_each_item(struct failure, failure, &run->failures)
		ret = ret ?: handle_failure(run, failure, err);
	srv6_array_clear(&run->failures);
	return ret ?: mirror_catch_up(&run->mirror, err);
}

static int queue(struct run *run, struct entry *op, uint32_t position, struct srv6_error *err)
{
	const struct body *body = op->body;
	struct nlmsghdr *request = srv6_batch_next(run->batch, &body->message, err);
	struct rtmsg *header;

	if (!request)
		return -1;
	header = NLMSG_DATA(request);
	request->nlmsg_flags = srv6_verb_flags(op->verb);
	header->rtm_dst_len = op->prefix_len;
	if (body->prefix_offset)
		memcpy((char *)request + body->prefix_offset, op->prefix,
		       srv6_family_bytes(header->rtm_family));
	op->status = OP_DONE;
	run->accepted++;
	run->nqueued++;
	return srv6_batch_commit(run->batch, position, err);
}

static unsigned int unproven_features(const struct run *run, const struct entry *op)
{
	if (op->body->is_listed || !srv6_verb_makes(op->verb))
		return 0;
	return op->body->features & ~run->proven_features;
}

static bool wants_echo(const struct run *run, const struct entry *op)
{
	return run->checks_echoes && !run->needs_read_back && entry_is_route(op) &&
	       op->verb != SRV6_DEL && !op->body->is_read_back;
}

/*
 * Sends the change, and compares the kernel's echo with it. Returns 0 on success, 1 if the kernel
 * has accepted the change but dropped one of its features, or -1 if the kernel refused it.
 */
static int send_and_compare(struct run *run, struct entry *op, struct srv6_change *change,
			    struct srv6_error *err)
{
	const unsigned int unproven = unproven_features(run, op);
	struct srv6_change kept;
	unsigned int features;

	run->needs_read_back |= ++run->echoes > MOST_ECHOES;
	if (change->object->install(run->nl, change, &kept, err))
		return -1;
	op->body->is_read_back = kept.object &&
				 change->object->compare(change, &kept) >= SRV6_EQUIVALENT;
	run->needs_read_back |= !op->body->is_read_back;
	features = kept.object ? srv6_change_features(&kept) : 0;
	run->proven_features |= features;
	return srv6_features_verify(unproven, features, err) ? 1 : 0;
}

static int send_once(struct run *run, struct entry *op, struct srv6_change *change,
		     struct srv6_error *err)
{
	if (op->is_search && run->mirror.searches_left)
		return mirror_search(run, change, err);
	if (unproven_features(run, op) && run->send_or_take_back) {
		if (run->send_or_take_back(run->nl, change, err))
			return -1;
		run->proven_features |= op->body->features;
		run->needs_read_back = true;
		return 0;
	}
	if (unproven_features(run, op) || wants_echo(run, op))
		return send_and_compare(run, op, change, err);
	run->needs_read_back |= !entry_is_route(op) ||
				(op->verb != SRV6_DEL && !op->body->is_read_back);
	return srv6_change_send(run->nl, change, err);
}

/*
 * Updates the operation if the kernel has chosen part of its key, such as an id. An undo needs the
 * full key to find the object.
 */
static int note_completion(struct run *run, struct entry *op, const struct srv6_change *change,
			   struct srv6_error *err)
{
	const struct srv6_key sent = entry_key(op), key = srv6_change_key(change);

	if (!srv6_verb_makes(op->verb) || srv6_key_equal(&sent, &key))
		return 0;
	if (entry_pack(op, run->ops->pool, change, err))
		return -1;
	store_truncate(run->ops, run->ops->count);
	if (run->completed)
		run->completed(op, run->arg);
	return 0;
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static int send_alone(struct run *run, struct entry *op, struct srv6_error *err)
{
	struct srv6_change change;
	int ret;

	op_unpack(op, &change);
	for (unsigned int tries = 1; (ret = send_once(run, op, &change, err)) < 0; tries++) {
		if (!retry_waits(run, op, tries)) {
			op->status = OP_REFUSED;
			return note_refusal(run, op, err);
		}
	}
	op->status = OP_DONE;
	run->accepted++;
	/*
	 * The kernel has accepted the change but dropped a feature. That counts as a refusal, but
	 * the operation stays OP_DONE, so that an undo reverts it.
	 */
	if (ret && note_refusal(run, op, err))
		return -1;
	if (note_completion(run, op, &change, err) || retry_note_change(run, op, err))
		return -1;
	/*
	 * The kernel does not report every route that it removes along with a device or an address,
	 * so the mirror must be read again.
	 */
	if (op->body->phase <= SRV6_PHASE_ADDRESSES && op->verb != SRV6_ADD)
		mirror_forget(&run->mirror);
	return mirror_catch_up(&run->mirror, err);
}

static bool can_queue(const struct run *run, const struct entry *op)
{
	return entry_is_route(op) && !op->body->is_listed && !op->is_search &&
	       !unproven_features(run, op) && !wants_echo(run, op);
}

static bool must_stop(const struct run *run)
{
	return run->stop && *run->stop && !run->finishes;
}

/* Records that `turn` operations have been sent so far. The queue must be empty. */
static void note_progress(struct run *run, uint32_t turn)
{
	if (!run->progress)
		return;
	if (!run->refusals)
		run->progress->accepted = turn;
	run->progress->started = turn + SRV6_BATCH_REQUESTS;
}

/*
 * Sends or queues the operation at `position`. Returns 0 to continue, 1 if the run ends before this
 * operation, or -1 on error.
 */
static int take_turn(struct run *run, uint32_t turn, uint32_t position, struct srv6_error *err)
{
	const size_t most_queued = run->mirror.journal ? QUEUED_BESIDE_MIRROR : SRV6_BATCH_REQUESTS;
	struct entry *op = store_at(run->ops, position);
	const bool is_queued = can_queue(run, op);

	if ((!is_queued || op->is_barrier || run->nqueued >= most_queued || must_stop(run)) &&
	    settle(run, err))
		return -1;
	if (!run->nqueued)
		note_progress(run, turn);
	if (must_stop(run) || (op->is_barrier && run->refusals && run->on_refusal != GO_ON))
		return 1;
	/*
	 * In a reordered stretch, lines before the refused line are still sent. One of them may
	 * fail too, and the first failing line is the one to report.
	 */
	if (has_failed(run) && (!op->is_reordered || op->line > run->first_refused->line))
		return !op->is_reordered;
	return is_queued ? queue(run, op, position, err) : send_alone(run, op, err);
}

static void begin(struct run *run, uint32_t first)
{
	run->accepted = run->refusals = run->echoes = 0;
	run->needs_read_back = false;
	run->first_refused = NULL;
	run->recent.objects.pool = run->ops->pool;
	run->recent.nl = run->nl;
	state_free(&run->recent);
	mirror_plan(run, first);
}

int plan_run(struct run *run, uint32_t first, struct srv6_error *err)
{
	const uint32_t count = run->ops->count;
	int ret = 0;

	run->batch = run->batch ?: srv6_batch_new(run->nl, hear_refusal, run, err);
	if (!run->batch)
		return -1;
	begin(run, first);

	for (run->end = first; run->end < count; run->end++) {
		const uint32_t turn = run->end - first;

		if (run->order && run->end + 8 < count)
			__builtin_prefetch(store_at(run->ops, run->order[turn + 8]));
		ret = take_turn(run, run->end, run->order ? run->order[turn] : run->end, err);
		if (ret)
			break;
		if (run->show_progress && (turn + 1) % PROGRESS_OPS == 0)
			run->show_progress(turn + 1, count - first);
	}
	if (ret >= 0)
		ret = settle(run, err);
	if (!ret)
		note_progress(run, run->end);
	run->is_interrupted = must_stop(run);
	mirror_forget(&run->mirror);
	return ret;
}

void run_free(struct run *run)
{
	srv6_batch_free(run->batch);
	srv6_array_free(&run->failures);
	state_free(&run->recent);
	srv6_keymap_free(&run->raised);
}
