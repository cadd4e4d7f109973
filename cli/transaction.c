// SPDX-License-Identifier: GPL-2.0-only
/* A transaction at the command line: its file, its signals, its progress and its summary. */
#include "transaction.h"

#include <errno.h>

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

static void catch_signals(void)
{
	const struct sigaction action = { .sa_handler = on_signal, .sa_flags = SA_RESTART };

	sigaction(SIGINT, &action, NULL);
	sigaction(SIGTERM, &action, NULL);
	/* nohup asks us to outlive the terminal. */
	if (!is_ignored(SIGHUP))
		sigaction(SIGHUP, &action, NULL);
	/* A closed stderr must not end us half-way. */
	signal(SIGPIPE, SIG_IGN);
}

int run_changes(struct cli *cli, struct srv6_transaction *transaction)
{
	int ret;

	catch_signals();
	ret = srv6_transaction_run(transaction, cli->err);
	clear_progress();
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

static int use_file(struct cli *cli, FILE *file, const char *name, srv6_transaction_reader *read,
		    transaction_user *use)
{
	const struct srv6_transaction_options options = {
		.file = name,
		.family = cli->family,
		.force = cli->force,
		.stop = &stop,
		.complain = complain,
		.progress = isatty(STDERR_FILENO) ? show_progress : NULL,
	};
	struct srv6_transaction *transaction = srv6_transaction_new(cli->nl, &options, cli->err);
	int ret;

	if (!transaction)
		return -1;
	ret = read(transaction, file, cli->err);
	if (!ret)
		ret = use(cli, transaction);
	srv6_transaction_free(transaction);
	return ret;
}

int file_command_run(struct cli *cli, const struct file_command *command)
{
	const char *path = srv6_words_take(&cli->words) ?: command->default_path;
	const bool runs = command->run && !cli->dry_run;
	transaction_user *use = runs ? command->run : command->show;
	FILE *file;
	int ret;

	if (!path)
		return srv6_bad_input(cli->err, "%s needs a file, or - for stdin", command->name);
	if (srv6_words_end(&cli->words, cli->err))
		return -1;
	if (cli->secrets && runs)
		return srv6_bad_input(cli->err, "%s prints no key, so --secrets needs --dry-run",
				      command->name);
	if (streq(path, "-"))
		return use_file(cli, stdin, "stdin", command->read, use);

	file = fopen(path, "re");
	if (!file)
		return srv6_bad_file(cli->err, errno, "cannot open %s", path);
	ret = use_file(cli, file, path, command->read, use);
	fclose(file);
	return ret;
}
