// SPDX-License-Identifier: GPL-2.0-only
/*
 * Recovers from a transaction that was killed. An undo file whose lock is free was left by such a
 * transaction, and its changes are normally undone. The exception is a killed apply without
 * --confirm, when the next command is also an apply. The new apply will finish the work, so only
 * the side effects of the killed apply are undone first.
 */
#include <unistd.h>

#include "command/transaction.h"

struct recovery {
	struct pool pool;
	struct store ops;
	struct snapshot snapshot;
	struct undo_file_header header;
};

static int undo_apply(struct srv6_transaction *transaction, struct recovery *recovery,
		      bool is_finished_next, struct srv6_error *err)
{
	const struct srv6_scope scope = { transaction->nl };
	struct state present = { { &recovery->pool }, transaction->nl };
	int ret;

	if (!is_finished_next)
		return undo_all(&recovery->snapshot, transaction->options.complain, err) ?:
			       srv6_record_forget_new(&scope, err);
	ret = undo_side_effects(&recovery->snapshot, &present, err);
	state_free(&present);
	return ret < 0 ? -1 : 0;
}

/* Undoes the killed transaction. Returns 0 on success, 1 if differences remain, or -1 on error. */
static int recover(struct srv6_transaction *transaction, struct recovery *recovery,
		   bool is_configuration, struct srv6_error *err)
{
	static const char *const killed[] = {
		[UNDO_FILE_BATCH] = "an earlier batch was killed",
		[UNDO_FILE_APPLY] = "an earlier apply was killed",
		[UNDO_FILE_UNCONFIRMED] = "an earlier apply was killed before it was confirmed",
	};
	const struct undo_file_header *header = &recovery->header;
	const bool is_finished_next = is_configuration && header->kind == UNDO_FILE_APPLY;
	const bool is_unsure = !header->has_earlier_routes &&
			       header->progress.accepted < recovery->ops.count;
	int ret;

	if (snapshot_listen(&recovery->snapshot, err) || snapshot_refresh(&recovery->snapshot, err))
		return -1;
	if (header->kind == UNDO_FILE_BATCH)
		ret = undo_all(&recovery->snapshot, transaction->options.complain, err);
	else
		ret = undo_apply(transaction, recovery, is_finished_next, err);

	if (ret) {
		srv6_context(err, "%s; UNDOING FAILED", killed[header->kind]);
		return 1;
	}
	if (transaction->options.note && is_finished_next)
		transaction->options.note("%s, and this one goes on from there",
					  killed[header->kind]);
	else if (transaction->options.note)
		transaction->options.note(
			"%s; its changes have now been undone%s", killed[header->kind],
			is_unsure ?
				", apart from its last " TEXT_OF(
					SRV6_BATCH_REQUESTS) " routes, which may have been there before" :
				"");
	return 0;
}

/*
 * Recovers from one undo file, and deletes it unless there is an error. Returns 0 on success, 1 if
 * differences remain, or -1 on error.
 */
static int recover_file(struct srv6_transaction *transaction, const char *path,
			bool is_configuration, bool *was_unconfirmed, struct srv6_error *err)
{
	struct recovery recovery = { .ops.pool = &recovery.pool };
	struct pool *pool = &recovery.pool;
	int ret;

	recovery.snapshot =
		(struct snapshot){ transaction->nl, &recovery.ops, { { pool } }, { pool } };
	ret = undo_file_read(path, &recovery.snapshot, &recovery.header, err);
	if (ret < 0) {
		srv6_context(err, "%s", path);
		srv6_hint(err, "a killed srv6ctl has left it; check the node, and delete the file");
	} else if (ret) {
		*was_unconfirmed |= recovery.header.kind == UNDO_FILE_UNCONFIRMED;
		ret = recover(transaction, &recovery, is_configuration, err);
	}
	if (ret >= 0)
		unlink(path);
	snapshot_free(&recovery.snapshot);
	store_free(&recovery.ops);
	pool_free(pool);
	return ret;
}

static const struct {
	enum undo_file_kind kind;
	enum srv6_lock_name lock;
} files[] = {
	{ UNDO_FILE_BATCH, SRV6_LOCK_TRANSACTION },
	{ UNDO_FILE_APPLY, SRV6_LOCK_CONFIGURATION },
};

static bool holds(const struct srv6_transaction *transaction, enum srv6_lock_name name)
{
	const struct srv6_lock *lock = name == SRV6_LOCK_TRANSACTION ?
					       &transaction->transaction_lock :
					       &transaction->configuration_lock;

	return lock->socket >= 0;
}

static int recover_all(struct srv6_transaction *transaction, bool is_configuration,
		       bool *was_unconfirmed, struct srv6_error *err)
{
	char path[PATH_MAX];
	int ret = 0;

	for (size_t i = 0; !ret && i < ARRAY_SIZE(files); i++) {
		struct srv6_lock lock = SRV6_UNLOCKED;
		pid_t holder;

		if (access(undo_file_path(files[i].kind, path), R_OK) ||
		    !srv6_nl_is_privileged(transaction->nl))
			continue;
		if (holds(transaction, files[i].lock) ||
		    !srv6_lock_try(files[i].lock, &lock, &holder, err))
			ret = recover_file(transaction, path, is_configuration, was_unconfirmed,
					   err);
		srv6_lock_release(&lock);
	}
	return ret;
}

/* If differences remain after the recovery, they are reported, but the new command still runs. */
int transaction_recover(struct srv6_transaction *transaction, bool is_configuration,
			struct srv6_error *err)
{
	bool was_unconfirmed = false;
	const int ret = recover_all(transaction, is_configuration, &was_unconfirmed, err);

	if (ret > 0)
		transaction->options.complain(err);
	return ret < 0 ? -1 : 0;
}

int srv6_recover(struct srv6_nl *nl, const struct srv6_transaction_options *options,
		 bool *was_unconfirmed, struct srv6_error *err)
{
	struct srv6_transaction *transaction = srv6_transaction_new(nl, options, err);
	int ret;

	*was_unconfirmed = false;
	ret = transaction ? recover_all(transaction, false, was_unconfirmed, err) : -1;
	srv6_transaction_free(transaction);
	return ret;
}

void transaction_note_unfinished(const struct srv6_transaction *transaction)
{
	char path[PATH_MAX];

	for (size_t i = 0; transaction->options.note && i < ARRAY_SIZE(files); i++) {
		const int holder = access(undo_file_path(files[i].kind, path), F_OK) ?
					   -2 :
					   srv6_lock_connect(files[i].lock, NULL);

		if (holder >= 0)
			close(holder);
		if (holder == -1)
			transaction->options.note(
				"an earlier srv6ctl was killed; the next one that changes something will first finish or undo its work");
	}
}
