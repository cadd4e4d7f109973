// SPDX-License-Identifier: GPL-2.0-only
/*
 * The command-line side of `srv6ctl apply --watch`: it handles signals, reports what was changed,
 * and sends the status to systemd.
 */
#include <srv6/watch.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "transaction.h"

/* If one round of the watch makes more changes than this, only their summary is printed. */
#define MOST_CHANGES_SHOWN 20

static volatile sig_atomic_t reload;

static void on_hangup(int number)
{
	reload = 1;
}

/*
 * Sends a status to the service manager, with the protocol of sd_notify(3). A leading @ in
 * NOTIFY_SOCKET means an abstract socket.
 */
static void notify(const char *state)
{
	const char *path = getenv("NOTIFY_SOCKET") ?: "";
	struct sockaddr_un address = { AF_UNIX };
	const size_t len = strlen(path);
	int fd;

	if (!len || len > sizeof(address.sun_path))
		return;
	memcpy(address.sun_path, path, len);
	if (*path == '@')
		*address.sun_path = '\0';
	fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
	if (fd < 0)
		return;
	sendto(fd, state, strlen(state), MSG_DONTWAIT, (const struct sockaddr *)&address,
	       offsetof(struct sockaddr_un, sun_path) + len);
	close(fd);
}

static void loaded(void *cli)
{
	notify("READY=1");
}

static void report(struct srv6_transaction *round, bool skips_errors, void *arg)
{
	struct cli *cli = arg;
	char status[128] = "STATUS=All is in place";
	size_t waiting;

	memset(cli->printer.names, 0, sizeof(cli->printer.names));
	if (!cli->json && srv6_transaction_size(round) <= MOST_CHANGES_SHOWN)
		show_differences(cli, round);
	print_summary(cli, round);

	srv6_transaction_waits(round, &waiting);
	if (waiting)
		snprintf(status, sizeof(status), "STATUS=%s%zu waiting",
			 skips_errors ? "ERROR: the files have errors, which the journal names; " :
					"",
			 waiting);
	notify(status);
}

int watch_run(struct cli *cli)
{
	const struct sigaction hangup = { .sa_handler = on_hangup, .sa_flags = SA_RESTART };
	struct srv6_watch watch = {
		cli->nl,	  cli->words,	       transaction_options(cli), &reload,
		.report = report, .netns = cli->netns, .loaded = loaded,	 .arg = cli,
	};

	if (!cli->words.left)
		return srv6_bad_input(cli->err, "apply needs a file or a directory");
	if (cli->secrets)
		return srv6_bad_input(cli->err,
				      "apply prints no key, so --secrets needs --dry-run");
	watch.options.progress = NULL;
	watch.options.complain = log_error;
	if (log_start(cli->err))
		return -1;
	cli->printer.out.file = stdout;
	catch_signals();
	sigaction(SIGHUP, &hangup, NULL);
	return srv6_watch(&watch, cli->err);
}
