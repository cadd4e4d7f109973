// SPDX-License-Identifier: GPL-2.0-only
/*
 * The code that batch and apply share: taking the locks, sending a plan so that it can be undone,
 * and giving the results to the caller.
 */
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "command/transaction.h"

struct srv6_transaction *srv6_transaction_new(struct srv6_nl *nl,
					      const struct srv6_transaction_options *options,
					      struct srv6_error *err)
{
	struct srv6_transaction *transaction = calloc(1, sizeof(*transaction));
	struct pool *pool;

	if (!transaction) {
		srv6_no_memory(err);
		return NULL;
	}
	pool = &transaction->pool;
	transaction->nl = nl;
	transaction->options = *options;
	transaction->configuration_lock = transaction->transaction_lock = SRV6_UNLOCKED;
	transaction->key_files.limits = SRV6_COMMAND_WRITER_LIMITS;
	transaction->reading = (struct reading){ nl, &transaction->options,
						 &transaction->key_files };
	transaction->state = (struct state){ { pool }, nl, .names = &transaction->reading.devices };
	transaction->plan.ops.pool = transaction->kept.pool = pool;
	transaction->snapshot =
		(struct snapshot){ nl, &transaction->plan.ops, { { pool } }, { pool } };
	transaction->snapshot.file = &transaction->undo_file;
	transaction->run = (struct run){ nl,
					 &transaction->plan.ops,
					 .timeout = options->timeout,
					 .stop = options->stop,
					 .note = options->note,
					 .show_progress = options->progress,
					 .arg = transaction };
	return transaction;
}

void srv6_transaction_free(struct srv6_transaction *transaction)
{
	if (!transaction)
		return;
	transaction_forget_snapshot(transaction);
	transaction_unlock(transaction);
	apply_free(transaction->apply);
	srv6_array_free(&transaction->waits);
	store_free(&transaction->kept);
	run_free(&transaction->run);
	plan_free(&transaction->plan);
	state_free(&transaction->state);
	reading_free(&transaction->reading);
	srv6_key_files_free(&transaction->key_files);
	pool_free(&transaction->pool);
	free(transaction);
}

int transaction_lock_configuration(struct srv6_transaction *transaction, struct srv6_error *err)
{
	transaction->is_locked = true;
	return srv6_lock_take(SRV6_LOCK_CONFIGURATION, &transaction->configuration_lock,
			      transaction->options.stop, transaction->options.note, err);
}

static void warn_of_watch(srv6_notifier *note)
{
	pid_t watch;
	const int fd = note ? srv6_lock_connect(SRV6_LOCK_WATCH, &watch) : -1;

	if (fd < 0)
		return;
	close(fd);
	note("process %d watches this namespace, and will undo any change that is not also in its own files",
	     watch);
}

int srv6_transaction_lock(struct srv6_transaction *transaction, bool is_configuration,
			  struct srv6_error *err)
{
	const struct srv6_transaction_options *options = &transaction->options;

	transaction->is_locked = true;
	if (is_configuration)
		warn_of_watch(options->note);
	if (is_configuration && transaction_lock_configuration(transaction, err))
		return -1;
	if (srv6_lock_take(SRV6_LOCK_TRANSACTION, &transaction->transaction_lock, options->stop,
			   options->note, err))
		return -1;
	return transaction_recover(transaction, is_configuration, err);
}

void transaction_unlock(struct srv6_transaction *transaction)
{
	srv6_lock_release(&transaction->transaction_lock);
	srv6_lock_release(&transaction->configuration_lock);
}

int transaction_save(struct srv6_transaction *transaction, struct srv6_error *err)
{
	transaction->has_snapshot = true;
	return snapshot_extend(&transaction->snapshot, &transaction->state, transaction->plan.first,
			       err);
}

void transaction_forget_snapshot(struct srv6_transaction *transaction)
{
	undo_file_remove(&transaction->undo_file);
	snapshot_free(&transaction->snapshot);
	transaction->has_snapshot = false;
}

/*
 * Writes the undo file. A failure is not an error, since a user namespace may have no writable
 * /run. The transaction still works, but cannot be recovered if it is killed.
 */
static void write_undo_file(struct srv6_transaction *transaction, const uint32_t *order)
{
	const bool has_routes = transaction->state.loaded_rows & row_bit(&srv6_route_object);
	struct undo_file *file = &transaction->undo_file;
	struct srv6_error err;

	if (!transaction->is_locked)
		return;
	if (!undo_file_write(file, &transaction->snapshot, transaction->plan.first, order,
			     has_routes, &err))
		return;
	if (transaction->options.note && err.errnum != EACCES && err.errnum != EROFS &&
	    err.errnum != ENOENT && err.errnum != EPERM)
		transaction->options.note("%s, so nothing will undo this if it is killed",
					  err.text);
}

static void append_to_undo_file(const struct entry *op, void *arg)
{
	struct srv6_transaction *transaction = arg;

	undo_file_append(&transaction->undo_file, op);
}

int transaction_send(struct srv6_transaction *transaction, struct srv6_error *err)
{
	struct undo_file *file = &transaction->undo_file;
	struct plan *plan = &transaction->plan;
	struct run *run = &transaction->run;
	/*
	 * A batch that continues after refusals reports them as they occur, so it must be sent in
	 * the order of its lines.
	 */
	uint32_t *order = run->on_refusal == GO_ON ? NULL :
						     plan_quicker_order(&plan->ops, plan->first);
	int ret = 0;

	if (transaction->has_snapshot) {
		write_undo_file(transaction, order);
		ret = snapshot_learn_paths(&transaction->snapshot, err);
		if (ret > 0)
			write_undo_file(transaction, order);
	}
	run->order = order;
	run->progress = file->header ? &file->header->progress : NULL;
	run->completed = append_to_undo_file;
	if (ret >= 0)
		ret = plan_run(run, plan->first, err);
	run->order = NULL;
	free(order);
	return ret;
}

int transaction_check_run(struct srv6_transaction *transaction, struct srv6_error *err)
{
	const struct run *run = &transaction->run;
	const struct entry *next = store_at(run->ops, run->end);

	if (run->refusals && run->on_refusal == STOP_AT_REFUSAL) {
		*err = run->refusal;
		return reading_locate(&transaction->reading, run->first_refused->line, err);
	}
	if (!run->is_interrupted)
		return 0;
	srv6_refused(err, 0, "interrupted");
	return reading_locate(&transaction->reading, next ? next->line : 0, err);
}

bool transaction_undo(struct srv6_transaction *transaction, struct srv6_error *err)
{
	bool has_changed = false, is_restored = true;
	struct srv6_error why;

	for_each_entry(op, &transaction->plan.ops)
		has_changed |= op->status == OP_DONE;
	state_free(&transaction->state);
	/*
	 * Even a refused operation can have an effect, as on an IPv6 multipath route. So the undo
	 * is skipped only if nothing was accepted and the refusal was for lack of permission.
	 */
	if (has_changed || err->errnum != EPERM)
		is_restored = !undo_all(&transaction->snapshot, transaction->options.complain,
					&why);
	transaction_forget_snapshot(transaction);

	err->is_half_undone = !is_restored;
	if (!is_restored)
		srv6_hint(err, "UNDOING FAILED: %.2000s", why.text);
	else
		srv6_hint(err, "%s",
			  has_changed ? "the earlier state is restored" : "nothing was changed");
	return is_restored;
}

int srv6_transaction_run(struct srv6_transaction *transaction, struct srv6_error *err)
{
	return transaction->apply ? transaction_run_apply(transaction, err) :
				    transaction_run_batch(transaction, err);
}

const struct srv6_devices *srv6_transaction_devices(const struct srv6_transaction *transaction)
{
	return &transaction->reading.devices;
}

static bool is_shown(const struct entry *op)
{
	return !op->is_hidden && op->status != OP_REFUSED;
}

int srv6_transaction_visit(const struct srv6_transaction *transaction, srv6_change_visitor *visit,
			   void *arg, struct srv6_error *err)
{
	const struct store *const stores[] = { &transaction->kept, &transaction->plan.ops };
	struct srv6_change change;

	for (size_t i = 0; i < ARRAY_SIZE(stores); i++) {
		for_each_entry(op, stores[i]) {
			if (!is_shown(op))
				continue;
			entry_unpack(op, &change);
			if (visit(&change, arg, err))
				return -1;
		}
	}
	return 0;
}

static size_t count_verbs(const struct store *ops, unsigned int verbs)
{
	size_t count = 0;

	for_each_entry(op, ops)
		count += is_shown(op) && (SRV6_VERB(op->verb) & verbs);
	return count;
}

size_t srv6_transaction_size(const struct srv6_transaction *transaction)
{
	return count_verbs(&transaction->kept, ~0U) + count_verbs(&transaction->plan.ops, ~0U);
}

size_t srv6_transaction_count(const struct srv6_transaction *transaction, enum srv6_verb verb)
{
	return count_verbs(&transaction->kept, SRV6_VERB(verb)) +
	       count_verbs(&transaction->plan.ops, SRV6_VERB(verb));
}

static int add_waits(struct srv6_transaction *transaction, const UT_array *problems,
		     struct srv6_error *err)
{
	srv6_for_each_item(struct problem, problem, problems) {
		const struct input *input =
			problem->line ? reading_input(&transaction->reading, problem->line) : NULL;
		struct srv6_wait wait = { .object = problem->object, .reason = problem->reason };

		/*
		 * A line that sets several things may give several waits with one label. List it
		 * once.
		 */
		if (input && problem != srv6_items(problems) && problem[-1].line == problem->line &&
		    streq(problem[-1].object, problem->object))
			continue;
		if (input) {
			wait.file = input->name;
			wait.unit = input->unit;
			wait.line = problem->line - input->lines_before;
		}
		if (srv6_push(&transaction->waits, wait, err))
			return -1;
	}
	return 0;
}

static int by_line(const void *first, const void *second)
{
	const struct srv6_wait *a = first, *b = second;

	if (!a->file || !b->file)
		return a->file ? -1 : b->file ? 1 : strcmp(a->object, b->object);
	return strcmp(a->file, b->file) ?: (a->line > b->line) - (a->line < b->line);
}

int transaction_list_waits(struct srv6_transaction *transaction, struct srv6_error *err)
{
	srv6_array_clear(&transaction->waits);
	if (add_waits(transaction, &transaction->reading.waits, err) ||
	    add_waits(transaction, &transaction->plan.waits, err))
		return -1;
	srv6_array_sort(&transaction->waits, by_line);
	return 0;
}

const struct srv6_wait *srv6_transaction_waits(const struct srv6_transaction *transaction,
					       size_t *count)
{
	*count = utarray_len(&transaction->waits);
	return srv6_items(&transaction->waits);
}

const char *srv6_wait_format(const struct srv6_wait *wait, char *text, size_t size)
{
	*text = '\0';
	if (wait->file)
		srv6_append(text, size, "%s, %s %u: ", wait->file, wait->unit, wait->line);
	srv6_append(text, size, "%s waits: %s", wait->object, wait->reason);
	return text;
}
