// SPDX-License-Identifier: GPL-2.0-only
/* Making and locking a transaction, asking what is in it, and keeping count of the errors in its file. */
#include "transaction.h"

struct srv6_transaction *srv6_transaction_new(struct srv6_nl *nl,
					      const struct srv6_transaction_options *options,
					      struct srv6_error *err)
{
	struct srv6_transaction *transaction = malloc(sizeof(*transaction));

	if (!transaction) {
		srv6_no_memory(err);
		return NULL;
	}
	*transaction =
		(struct srv6_transaction){ nl, *options, .configuration_lock = SRV6_UNLOCKED,
					   .transaction_lock = SRV6_UNLOCKED,
					   .own_key_files.limits = SRV6_COMMAND_WRITER_LIMITS };
	return transaction;
}

void srv6_transaction_free(struct srv6_transaction *transaction)
{
	if (!transaction)
		return;
	transaction_unlock(transaction);
	free(transaction->inputs);
	srv6_key_files_free(&transaction->own_key_files);
	srv6_record_free(&transaction->record);
	waits_free(&transaction->waits);
	steps_free(&transaction->steps);
	steps_free(&transaction->device_sysctls);
	srv6_devices_free(&transaction->devices);
	free(transaction);
}

int transaction_lock_configuration(struct srv6_transaction *transaction, struct srv6_error *err)
{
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
	note("process %d watches this namespace, and will undo whatever its own files lack", watch);
}

int srv6_transaction_lock(struct srv6_transaction *transaction, bool is_configuration,
			  struct srv6_error *err)
{
	const struct srv6_transaction_options *options = &transaction->options;

	if (is_configuration)
		warn_of_watch(options->note);
	if (is_configuration && transaction_lock_configuration(transaction, err))
		return -1;
	return srv6_lock_take(SRV6_LOCK_TRANSACTION, &transaction->transaction_lock, options->stop,
			      options->note, err);
}

void transaction_unlock(struct srv6_transaction *transaction)
{
	srv6_lock_release(&transaction->transaction_lock);
	srv6_lock_release(&transaction->configuration_lock);
}

const struct srv6_devices *srv6_transaction_devices(const struct srv6_transaction *transaction)
{
	return &transaction->devices;
}

int srv6_transaction_visit(const struct srv6_transaction *transaction, srv6_change_visitor *visit,
			   void *arg, struct srv6_error *err)
{
	struct srv6_change change;

	for_each_step(step, &transaction->steps) {
		if (step->state == STEP_WAITING)
			continue;
		if (step_unpack(step, &change, err))
			return -1;
		if (visit(&change, arg, err))
			return -1;
	}
	return 0;
}

size_t srv6_transaction_size(const struct srv6_transaction *transaction)
{
	size_t count = 0;

	for_each_step(step, &transaction->steps)
		count += step->state != STEP_WAITING;
	return count;
}

size_t srv6_transaction_count(const struct srv6_transaction *transaction, enum srv6_verb verb)
{
	size_t count = 0;

	for_each_step(step, &transaction->steps)
		if (step->verb == verb && step->state != STEP_WAITING)
			count++;
	return count;
}

const struct input *transaction_input(const struct srv6_transaction *transaction, uint32_t line)
{
	size_t count = transaction->ninputs;

	if (!line && !transaction->is_reading && count > 1)
		return NULL;
	while (line && count && transaction->inputs[count - 1].lines_before >= line)
		count--;
	return count ? &transaction->inputs[count - 1] : NULL;
}

const char *transaction_name_line(const struct srv6_transaction *transaction, uint32_t line,
				  uint32_t beside, char text[PATH_MAX])
{
	const struct input *input = transaction_input(transaction, line);

	*text = '\0';
	if (!beside || input != transaction_input(transaction, beside))
		srv6_append(text, PATH_MAX, "%s, ", input->name);
	srv6_append(text, PATH_MAX, "%s %u", input->unit, line - input->lines_before);
	return text;
}

int transaction_locate(const struct srv6_transaction *transaction, uint32_t line,
		       struct srv6_error *err)
{
	const struct input *input = transaction_input(transaction, line);
	char text[PATH_MAX];

	if (!input || !input->name)
		return -1;
	if (!line)
		return srv6_context(err, "%s", input->name);
	return srv6_context(err, "%s", transaction_name_line(transaction, line, 0, text));
}

void transaction_count_error(struct srv6_transaction *transaction, const struct srv6_error *err)
{
	transaction->options.complain(err);
	transaction->complaints++;
	transaction->complaint_status = err->status;
}

/*
 * A watch goes on with the rest of the files that are in force. They may have been bad from its start,
 * or the machine may have changed under them. It cannot know all that they want, so it removes nothing.
 */
static bool waits_in_place_of_error(struct srv6_transaction *transaction, uint32_t line,
				    const struct srv6_error *err)
{
	struct srv6_error unused;

	if (!transaction->round || !transaction->round->was_checked ||
	    waits_add(transaction, NULL, line, err->text, &unused))
		return false;
	transaction->waits.keeps_all = true;
	return true;
}

void transaction_complain(struct srv6_transaction *transaction, uint32_t line,
			  struct srv6_error *err)
{
	if (waits_in_place_of_error(transaction, line, err))
		return;
	transaction_locate(transaction, line, err);
	transaction_count_error(transaction, err);
}

void transaction_complain_of_file(struct srv6_transaction *transaction,
				  const struct srv6_error *err)
{
	if (!waits_in_place_of_error(transaction, 0, err))
		transaction_count_error(transaction, err);
}

int transaction_skip_line(struct srv6_transaction *transaction, uint32_t line,
			  struct srv6_error *err)
{
	if (err->status != SRV6_BAD_INPUT)
		return -1;
	transaction_complain(transaction, line, err);
	return 0;
}

int transaction_check(const struct srv6_transaction *transaction, struct srv6_error *err)
{
	const size_t count = transaction->complaints;

	if (!count)
		return 0;
	srv6_error_set(err, transaction->complaint_status, 0, "%zu error%s; nothing was changed",
		       count, count == 1 ? "" : "s");
	return -1;
}
