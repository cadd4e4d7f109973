// SPDX-License-Identifier: GPL-2.0-only
/*
 * The command-line side of a transaction, shared by batch, diff and apply: it reads the input
 * files, handles signals, and prints progress and the summary.
 */
#include "transaction.h"

#include <errno.h>
#include <srv6/file.h>
#include <sys/stat.h>

static volatile sig_atomic_t stop;
static bool progress_shown;

static void clear_progress(void)
{
	if (progress_shown)
		fputs("\r\033[K", stderr);
	progress_shown = false;
}

static void show_progress(size_t done, size_t total)
{
	fprintf(stderr, "\r%zu of %zu changes (%zu%%)", done, total, 100 * done / total);
	progress_shown = true;
}

static void complain(const struct srv6_error *err)
{
	clear_progress();
	print_error(err);
}

static int print_change(const struct srv6_change *change, void *printer, struct srv6_error *err)
{
	srv6_print_item_begin(printer, NULL);
	srv6_print_change(printer, change);
	srv6_print_item_end(printer);
	return 0;
}

int show_changes(struct cli *cli, struct srv6_transaction *transaction)
{
	cli->printer.devices = srv6_transaction_devices(transaction);
	if (srv6_transaction_visit(transaction, print_change, &cli->printer, cli->err))
		return -1;
	print_list_end(cli);
	return 0;
}

int show_differences(struct cli *cli, struct srv6_transaction *transaction)
{
	cli->printer.configuration = true;
	return show_changes(cli, transaction);
}

static void on_signal(int number)
{
	stop = 1;
}

static bool is_ignored(int number)
{
	struct sigaction action;

	if (sigaction(number, NULL, &action))
		return false;
	return action.sa_handler == SIG_IGN;
}

/*
 * Catches every signal that a user or a service manager might send and that would kill us, so that
 * we can undo a half-finished transaction first.
 */
void catch_signals(void)
{
	static const int numbers[] = {
		SIGINT, SIGTERM, SIGQUIT, SIGUSR1, SIGUSR2, SIGALRM, SIGXCPU
	};
	const struct sigaction action = { .sa_handler = on_signal, .sa_flags = SA_RESTART };

	for (size_t i = 0; i < ARRAY_SIZE(numbers); i++)
		sigaction(numbers[i], &action, NULL);
	/*
	 * If SIGHUP is ignored, as under nohup, leave it ignored so that we outlive the terminal.
	 */
	if (!is_ignored(SIGHUP))
		sigaction(SIGHUP, &action, NULL);
	/*
	 * Writing to a closed pipe, or to a file at its size limit, must not kill us in the middle
	 * of a transaction.
	 */
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);
}

int run_changes(struct cli *cli, struct srv6_transaction *transaction)
{
	int ret;

	catch_signals();
	ret = srv6_transaction_run(transaction, cli->err);
	clear_progress();
	cli->has_changed = !ret;
	return ret;
}

static json_t *waits_to_json(const struct srv6_wait *waits, size_t count)
{
	json_t *list = json_array();

	for (const struct srv6_wait *wait = waits; count && wait < waits + count; wait++) {
		json_t *item = json_pack("{so so}", "object", srv6_json_text(wait->object),
					 "reason", srv6_json_text(wait->reason));

		if (wait->file) {
			json_object_set_new(item, "file", srv6_json_text(wait->file));
			json_object_set_new(item, wait->unit, json_integer(wait->line));
		}
		json_array_append_new(list, item);
	}
	return list;
}

size_t note_waits(struct srv6_transaction *transaction)
{
	char text[PATH_MAX];
	size_t count;
	const struct srv6_wait *waits = srv6_transaction_waits(transaction, &count);

	for (size_t i = 0; i < count; i++)
		print_note("%s", srv6_wait_format(&waits[i], text, sizeof(text)));
	return count;
}

int print_summary(struct cli *cli, struct srv6_transaction *transaction)
{
	const json_int_t all = (json_int_t)srv6_transaction_size(transaction);
	const json_int_t added = (json_int_t)srv6_transaction_count(transaction, SRV6_ADD);
	const json_int_t deleted = (json_int_t)srv6_transaction_count(transaction, SRV6_DEL);
	const json_int_t changed = all - added - deleted;
	char text[PATH_MAX];
	size_t count;
	const struct srv6_wait *waits = srv6_transaction_waits(transaction, &count);

	if (cli->json)
		return print_json(cli,
				  json_pack("{sI sI sI so*}", "added", added, "changed", changed,
					    "deleted", deleted, "waiting",
					    cli->partial ? waits_to_json(waits, count) : NULL));
	for (size_t i = 0; i < count; i++)
		puts(srv6_wait_format(&waits[i], text, sizeof(text)));
	printf("%lld added, %lld changed, %lld deleted", added, changed, deleted);
	if (count)
		printf(", %zu waiting", count);
	putchar('\n');
	return 0;
}

struct srv6_transaction_options transaction_options(const struct cli *cli)
{
	return (struct srv6_transaction_options){
		.family = cli->family,
		.force = cli->force,
		.timeout = SRV6_TIMEOUT_SECONDS,
		.adopts = cli->adopt,
		.partial = cli->partial,
		.stop = &stop,
		.complain = complain,
		.note = print_note,
		.progress = isatty(STDERR_FILENO) ? show_progress : NULL,
	};
}

int recover(struct cli *cli, bool *was_unconfirmed)
{
	const struct srv6_transaction_options options = transaction_options(cli);
	const int ret = srv6_recover(cli->nl, &options, was_unconfirmed, cli->err);

	if (ret > 0)
		complain(cli->err);
	return ret;
}

static bool will_run(const struct cli *cli, const struct file_command *command)
{
	return command->run && !cli->dry_run;
}

/*
 * The input of a transaction. A batch is read once, from the stream `batch`. A configuration is
 * parsed several times, so it is held in memory in `files`.
 */
struct input {
	const char *name;
	FILE *batch;
	struct srv6_files files;
};

static int use_input(struct cli *cli, struct input *input, const struct file_command *command)
{
	struct srv6_transaction_options options = transaction_options(cli);
	const bool runs = will_run(cli, command);
	struct srv6_transaction *transaction;
	int ret = 0;

	options.remarks = !runs;
	options.is_dry_run = command->run && !runs;
	options.confirm = command->confirm;
	options.confirm_arg = command->confirm_arg;
	transaction = srv6_transaction_new(cli->nl, &options, cli->err);
	if (!transaction)
		return -1;
	if (runs)
		ret = srv6_transaction_lock(transaction, command->is_configuration, cli->err);
	if (!ret && input->batch)
		ret = srv6_transaction_read_batch(transaction, input->name, input->batch, cli->err);
	else if (!ret)
		ret = srv6_transaction_read_files(transaction, &input->files, cli->err);
	if (!ret)
		ret = runs ? command->run(cli, transaction) : command->show(cli, transaction);
	srv6_transaction_free(transaction);
	return ret;
}

/*
 * Runs or shows a batch. If a batch that will be run comes from a pipe, it is read into memory
 * before we take the transaction lock. The pipe's writer may be slow, or may be another srv6ctl
 * that needs the same lock.
 */
static int use_batch(struct cli *cli, FILE *file, const char *name,
		     const struct file_command *command)
{
	FILE *spooled;
	int ret;

	if (!will_run(cli, command) || ftell(file) >= 0)
		return use_input(cli, &(struct input){ name, file }, command);
	spooled = srv6_spool(file, cli->err);
	if (!spooled)
		return -1;
	ret = use_input(cli, &(struct input){ name, spooled }, command);
	fclose(spooled);
	return ret;
}

static int use_configuration(struct cli *cli, const struct file_command *command)
{
	struct input input = {};
	const int ret =
		srv6_files_load(&input.files, cli->words, SRV6_COMMAND_WRITER_LIMITS, cli->err) ?:
			use_input(cli, &input, command);

	srv6_files_free(&input.files);
	return ret;
}

int file_command_run(struct cli *cli, const struct file_command *command)
{
	const char *path = srv6_words_peek(&cli->words) ?: command->default_path;
	FILE *file;
	int ret;

	if (!path)
		return srv6_bad_input(cli->err, "%s needs a file, or - for stdin", command->name);
	if (cli->secrets && will_run(cli, command))
		return srv6_bad_input(cli->err, "%s prints no key, so --secrets needs --dry-run",
				      command->name);
	if (command->is_configuration)
		return use_configuration(cli, command);
	srv6_words_take(&cli->words);
	if (srv6_words_end(&cli->words, cli->err))
		return -1;
	if (streq(path, "-"))
		return use_batch(cli, stdin, "stdin", command);
	file = fopen(path, "re");
	if (!file)
		return srv6_bad_file(cli->err, errno, "cannot open %s", path);
	ret = use_batch(cli, file, path, command);
	fclose(file);
	return ret;
}
