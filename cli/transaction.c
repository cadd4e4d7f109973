// SPDX-License-Identifier: GPL-2.0-only
/* A transaction at the command line: its file, its signals, its progress and its summary. */
#include "transaction.h"

#include <errno.h>
#include <srv6/file.h>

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
	print_note("%s", err->text);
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

/* All that would end us, and that a person or a supervisor may send. */
static void catch_signals(void)
{
	static const int numbers[] = {
		SIGINT, SIGTERM, SIGQUIT, SIGUSR1, SIGUSR2, SIGALRM, SIGXCPU
	};
	const struct sigaction action = { .sa_handler = on_signal, .sa_flags = SA_RESTART };

	for (size_t i = 0; i < ARRAY_SIZE(numbers); i++)
		sigaction(numbers[i], &action, NULL);
	/* nohup asks us to outlive the terminal. */
	if (!is_ignored(SIGHUP))
		sigaction(SIGHUP, &action, NULL);
	/* A closed or full stderr must not end us half-way. */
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

int print_summary(struct cli *cli, struct srv6_transaction *transaction)
{
	const json_int_t all = (json_int_t)srv6_transaction_size(transaction);
	const json_int_t added = (json_int_t)srv6_transaction_count(transaction, SRV6_ADD);
	const json_int_t deleted = (json_int_t)srv6_transaction_count(transaction, SRV6_DEL);
	const json_int_t changed = all - added - deleted;

	if (cli->json)
		return print_json(cli, json_pack("{sI sI sI}", "added", added, "changed", changed,
						 "deleted", deleted));
	printf("%lld added, %lld changed, %lld deleted\n", added, changed, deleted);
	return 0;
}

static bool will_run(const struct cli *cli, const struct file_command *command)
{
	return command->run && !cli->dry_run;
}

static int use_file(struct cli *cli, FILE *file, const char *name,
		    const struct file_command *command)
{
	const struct srv6_transaction_options options = {
		.file = name,
		.family = cli->family,
		.force = cli->force,
		.stop = &stop,
		.complain = complain,
		.note = print_note,
		.progress = isatty(STDERR_FILENO) ? show_progress : NULL,
	};
	struct srv6_transaction *transaction = srv6_transaction_new(cli->nl, &options, cli->err);
	const bool runs = will_run(cli, command);
	int ret = 0;

	if (!transaction)
		return -1;
	if (runs)
		ret = srv6_transaction_lock(transaction, cli->err);
	if (!ret)
		ret = command->read(transaction, file, cli->err);
	if (!ret)
		ret = runs ? command->run(cli, transaction) : command->show(cli, transaction);
	srv6_transaction_free(transaction);
	return ret;
}

/* A writer that is slow, or is itself a transaction, must not find us holding the lock. */
static int use_spooled(struct cli *cli, FILE *file, const char *name,
		       const struct file_command *command)
{
	FILE *spooled;
	int ret;

	if (!will_run(cli, command) || ftell(file) >= 0)
		return use_file(cli, file, name, command);
	spooled = srv6_spool(file, cli->err);
	if (!spooled)
		return -1;
	ret = use_file(cli, spooled, name, command);
	fclose(spooled);
	return ret;
}

int file_command_run(struct cli *cli, const struct file_command *command)
{
	const char *path = srv6_words_take(&cli->words) ?: command->default_path;
	FILE *file;
	int ret;

	if (!path)
		return srv6_bad_input(cli->err, "%s needs a file, or - for stdin", command->name);
	if (srv6_words_end(&cli->words, cli->err))
		return -1;
	if (cli->secrets && will_run(cli, command))
		return srv6_bad_input(cli->err, "%s prints no key, so --secrets needs --dry-run",
				      command->name);
	if (streq(path, "-"))
		return use_spooled(cli, stdin, "stdin", command);

	file = fopen(path, "re");
	if (!file)
		return srv6_bad_file(cli->err, errno, "cannot open %s", path);
	ret = use_spooled(cli, file, path, command);
	fclose(file);
	return ret;
}
