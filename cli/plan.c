// SPDX-License-Identifier: GPL-2.0-only
/* batch, diff and apply: a file made into a plan, which is shown or run. */
#include <errno.h>
#include <srv6/plan.h>

#include "cli.h"

static volatile sig_atomic_t stop;
static bool progress_shown;

static void on_signal(int number)
{
	stop = 1;
}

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

static int print_one(const struct srv6_change *change, void *arg, struct srv6_error *err)
{
	struct cli *cli = arg;

	item_begin(cli, NULL);
	srv6_print_change(&cli->printer, change);
	return item_end(cli);
}

static size_t count_all(const struct srv6_plan *plan)
{
	size_t count = 0;

	for (enum srv6_verb verb = 0; verb <= SRV6_FLUSH; verb++)
		count += srv6_plan_count(plan, verb);
	return count;
}

static int run(struct cli *cli, struct srv6_plan *plan)
{
	static const int signals[] = { SIGINT, SIGTERM, SIGHUP };
	const struct sigaction action = { .sa_handler = on_signal, .sa_flags = SA_RESTART };
	int ret;

	for (size_t i = 0; i < ARRAY_SIZE(signals); i++) {
		struct sigaction old;

		/* nohup asks us to outlive the terminal. */
		if (signals[i] != SIGHUP ||
		    (!sigaction(SIGHUP, NULL, &old) && old.sa_handler != SIG_IGN))
			sigaction(signals[i], &action, NULL);
	}
	signal(SIGPIPE, SIG_IGN);
	ret = srv6_plan_run(plan, cli->err);
	clear_progress();
	return ret;
}

static int summarize(struct cli *cli, const struct srv6_plan *plan)
{
	const json_int_t added = (json_int_t)srv6_plan_count(plan, SRV6_ADD),
			 deleted = (json_int_t)srv6_plan_count(plan, SRV6_DEL);
	const json_int_t changed = (json_int_t)count_all(plan) - added - deleted;

	if (cli->json)
		return print_json(cli, json_pack("{sI sI sI}", "added", added, "changed", changed,
						 "deleted", deleted));
	printf("%lld added, %lld changed, %lld deleted\n", added, changed, deleted);
	return 0;
}

static int use_plan(struct cli *cli, const struct subcommand *command, struct srv6_plan *plan,
		    FILE *file)
{
	const bool batch = command == &batch_command;

	if ((batch ? srv6_plan_read : srv6_plan_converge)(plan, file, cli->err))
		return -1;
	if (!cli->dry_run && command != &diff_command)
		return run(cli, plan) ?: batch && !cli->json ? 0 : summarize(cli, plan);
	cli->printer.devices = srv6_plan_devices(plan);
	cli->printer.configuration = !batch;
	if (srv6_plan_visit(plan, print_one, cli, cli->err) || list_end(cli))
		return -1;
	return command == &diff_command && count_all(plan) ? SRV6_FOUND : 0;
}

static int use_file(struct cli *cli, const struct subcommand *command)
{
	const char *path = srv6_words_take(&cli->words) ?: command == &batch_command ? "-" : NULL;
	struct srv6_plan_options options = {
		path,  cli->family, cli->force,
		&stop, complain,    isatty(STDERR_FILENO) ? show_progress : NULL
	};
	struct srv6_plan *plan;
	FILE *file;
	int ret;

	if (!path)
		return srv6_bad_input(cli->err, "%s needs a file, or - for stdin", command->name);
	if (srv6_words_end(&cli->words, cli->err))
		return -1;
	if (cli->secrets && !cli->dry_run && command != &diff_command)
		return srv6_bad_input(cli->err, "%s prints no key, so --secrets needs --dry-run",
				      command->name);
	file = streq(path, "-") ? stdin : fopen(path, "re");
	if (!file)
		return srv6_bad_file(cli->err, errno, "cannot open %s", path);
	if (file == stdin)
		options.file = "stdin";
	plan = srv6_plan_new(cli->nl, &options, cli->err);
	ret = plan ? use_plan(cli, command, plan, file) : -1;
	srv6_plan_free(plan);
	fclose(file);
	return ret;
}

static int batch(struct cli *cli)
{
	return use_file(cli, &batch_command);
}

static int diff(struct cli *cli)
{
	return use_file(cli, &diff_command);
}

static int apply(struct cli *cli)
{
	return use_file(cli, &apply_command);
}

const struct subcommand batch_command = {
	.name = "batch",
	.summary = "many changes from a file: all of them, or none",
	.help = "Usage: srv6ctl batch [--force] [FILE]\n"
		"\n"
		"Each line is a command without the word srv6ctl, as for 'ip -batch'. With no FILE,\n"
		"stdin is read. If any line is bad, nothing is changed. If the kernel refuses one, or\n"
		"on Ctrl-C, the earlier state is restored; --force goes on instead, and lists the\n"
		"failures.\n"
		"\n"
		"Example:\n"
		"  srv6ctl batch routes.txt",
	.uses = USES_FAMILY | USES_FORCE | USES_SECRETS,
	.run = batch,
};

const struct subcommand diff_command = {
	.name = "diff",
	.summary = "what apply would change",
	.help = "Usage: srv6ctl diff [--force] FILE\n"
		"\n"
		"Prints the changes in their order, and exits 3 if there are any.\n"
		"\n"
		"Example:\n"
		"  srv6ctl diff /etc/srv6.conf",
	.uses = USES_FORCE | USES_SECRETS,
	.run = diff,
};

const struct subcommand apply_command = {
	.name = "apply",
	.summary = "make the kernel match a configuration",
	.help = "Usage: srv6ctl apply [--force] FILE\n"
		"\n"
		"FILE is what export prints, as text or JSON; its lines may be in any order. apply\n"
		"makes the fewest changes, deletes what an earlier apply made and FILE lacks, and\n"
		"undoes it all on a failure. Only --force lets it harm what other tools made.\n"
		"\n"
		"Example:\n"
		"  srv6ctl apply /etc/srv6.conf",
	.uses = USES_FORCE | USES_SECRETS,
	.run = apply,
};
