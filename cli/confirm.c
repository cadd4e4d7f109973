// SPDX-License-Identifier: GPL-2.0-only
/*
 * srv6ctl apply --confirm, and srv6ctl confirm.
 *
 * The transaction runs in a child process, the "keeper". The keeper has its own session, so it
 * survives the loss of the terminal. After it has made all the changes, it lets the original
 * command exit, and waits for a confirmation while it holds the undo snapshot. `srv6ctl confirm`
 * reaches the keeper through the socket of SRV6_LOCK_CONFIRM.
 *
 * The keeper has a child of its own, the "guard". If the keeper is killed, the guard undoes the
 * changes from the undo file. If both are killed, the next srv6ctl command that changes something
 * undoes them.
 */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <srv6/lock.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <syslog.h>

#include "transaction.h"

/*
 * The longest wait for a confirmation. It is limited because the keeper stores every change that
 * other programs make in that time.
 */
#define MOST_SECONDS 3600
#define POLL_MILLISECONDS 100

/*
 * The byte that `srv6ctl confirm` sends to the keeper. The keeper replies with an exit status as
 * one digit, followed by a message.
 */
enum verdict {
	VERDICT_NONE,
	VERDICT_KEEP,
	VERDICT_UNDO,
};

struct keeper {
	struct cli *cli;
	uint32_t seconds;
	/*
	 * A socket to the original process. The keeper sends one byte on it when all changes are
	 * made, and then sets this member to -1.
	 */
	int parent;
	struct srv6_lock lock;
	int client;
	enum verdict verdict;
};

static pid_t keeper_pid;

/*
 * Closes all inherited descriptors, and points stdin, stdout and stderr at /dev/null. Otherwise
 * this background process would keep the user's SSH connection or pipeline open.
 */
static void close_inherited(void)
{
	const int null = open("/dev/null", O_RDWR);

	fflush(stdout);
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		dup2(null, fd);
	/*
	 * Our own descriptors all have FD_CLOEXEC, so a descriptor without that flag was inherited.
	 */
	for (int fd = STDERR_FILENO + 1; fd < FD_SETSIZE; fd++)
		if (fcntl(fd, F_GETFD) == 0)
			close(fd);
	signal(SIGHUP, SIG_IGN);
}

static void detach(struct keeper *keeper)
{
	close_inherited();
	send(keeper->parent, "", 1, MSG_NOSIGNAL);
	close(keeper->parent);
	keeper->parent = -1;
}

/*
 * Accepts one connection, and reads its verdict. Any user can connect, so the verdict counts only
 * if it comes from root or from our own user.
 */
static void hear_client(struct keeper *keeper)
{
	struct pollfd client = { accept4(keeper->lock.socket, NULL, NULL, SOCK_CLOEXEC), POLLIN };
	uint8_t verdict = VERDICT_NONE;

	if (client.fd < 0)
		return;
	if (srv6_peer_is_trusted(client.fd, NULL) && poll(&client, 1, 10 * POLL_MILLISECONDS) > 0)
		recv(client.fd, &verdict, sizeof(verdict), 0);
	if (verdict != VERDICT_KEEP && verdict != VERDICT_UNDO) {
		close(client.fd);
		return;
	}
	keeper->client = client.fd;
	keeper->verdict = verdict;
}

static int await_verdict(struct srv6_transaction *transaction, void *arg, struct srv6_error *err)
{
	struct keeper *keeper = arg;
	const volatile sig_atomic_t *stop = transaction_options(keeper->cli).stop;
	const double deadline = srv6_seconds() + keeper->seconds;
	struct pollfd caller = { keeper->lock.socket, POLLIN };

	/*
	 * Start listening only now that the changes are made. An earlier confirmation would not
	 * prove that the node is still reachable after them.
	 */
	if (listen(keeper->lock.socket, SOMAXCONN))
		return srv6_refused(err, errno, "cannot wait for a confirmation");
	print_summary(keeper->cli, transaction);
	print_note("this is undone in %u s, unless you run 'srv6ctl confirm' in this namespace",
		   keeper->seconds);
	detach(keeper);
	while (!keeper->verdict && !*stop && srv6_seconds() < deadline)
		if (poll(&caller, 1, POLL_MILLISECONDS) > 0)
			hear_client(keeper);
	/*
	 * Release the lock, so that a later `srv6ctl confirm` finds no keeper and reports that it
	 * is too late.
	 */
	srv6_lock_release(&keeper->lock);
	if (keeper->verdict == VERDICT_KEEP)
		return 0;
	if (keeper->verdict == VERDICT_UNDO)
		return srv6_refused(err, 0, "the changes were rejected");
	if (*stop)
		return srv6_refused(err, 0, "interrupted before the changes were confirmed");
	return srv6_refused(err, 0, "the changes were not confirmed within %u s", keeper->seconds);
}

static void tell_outcome(const struct keeper *keeper, int ret)
{
	const char *text = ret ? keeper->cli->err->text : "the changes are confirmed";
	const bool is_as_asked = !ret || (keeper->verdict == VERDICT_UNDO &&
					  !keeper->cli->err->is_half_undone);
	char answer[sizeof(keeper->cli->err->text) + 1];

	syslog(LOG_DAEMON | (is_as_asked ? LOG_NOTICE : LOG_WARNING), "%s", text);
	snprintf(answer, sizeof(answer), "%d%s", is_as_asked ? SRV6_DONE : SRV6_REFUSED, text);
	if (keeper->verdict)
		send(keeper->client, answer, strlen(answer), MSG_NOSIGNAL);
}

/*
 * The guard process. It waits for the pipe `from_keeper` to close, and then undoes the changes. The
 * guard sees the pipe close only if the keeper was killed, because a keeper that exits normally
 * kills the guard first.
 */
static void guard(struct cli *cli, pid_t keeper, int from_keeper)
{
	bool was_unconfirmed;
	char byte;

	prctl(PR_SET_NAME, "srv6ctl-guard");
	close_inherited();
	catch_signals();
	TEMP_FAILURE_RETRY(read(from_keeper, &byte, 1));
	/*
	 * Wait until the keeper has fully exited, because its locks are released only when all its
	 * threads have ended.
	 */
	while (getppid() == keeper)
		usleep(1000);
	cli->nl = srv6_nl_open(NETLINK_ROUTE, cli->err);
	if (!cli->nl || recover(cli, &was_unconfirmed))
		syslog(LOG_DAEMON | LOG_WARNING, "%s", cli->err->text);
	else if (was_unconfirmed)
		syslog(LOG_DAEMON | LOG_WARNING,
		       "an apply was killed before it was confirmed; the earlier state is restored");
}

/* Forks the guard. Returns the guard's pid, or -1. */
static pid_t start_guard(struct keeper *keeper)
{
	const pid_t self = getpid();
	int ends[2];
	pid_t pid;

	if (pipe2(ends, O_CLOEXEC))
		return srv6_refused(keeper->cli->err, errno, "cannot make a pipe");
	pid = fork();
	if (pid < 0)
		return srv6_refused(keeper->cli->err, errno,
				    "cannot start the process that would undo unconfirmed changes");
	close(ends[pid ? 0 : 1]);
	if (pid)
		return pid;
	close(keeper->parent);
	guard(keeper->cli, self, ends[0]);
	_exit(0);
}

static int keep(struct keeper *keeper, const struct file_command *apply)
{
	struct srv6_error *err = keeper->cli->err;
	struct file_command command = *apply;
	pid_t holder;
	int ret;

	ret = srv6_lock_try(SRV6_LOCK_CONFIRM, &keeper->lock, &holder, err);
	if (ret < 0)
		return -1;
	if (ret)
		return srv6_refused(
			err, 0,
			"an earlier apply is not confirmed yet; run 'srv6ctl confirm' or 'srv6ctl confirm undo' first");
	command.confirm = await_verdict;
	command.confirm_arg = keeper;
	ret = file_command_run(keeper->cli, &command);
	if (keeper->parent < 0)
		tell_outcome(keeper, ret);
	return ret;
}

static int keep_guarded(struct keeper *keeper, const struct file_command *apply)
{
	pid_t guard_pid;
	int ret;

	setsid();
	guard_pid = start_guard(keeper);
	if (guard_pid < 0)
		return -1;
	ret = keep(keeper, apply);
	kill(guard_pid, SIGKILL);
	waitpid(guard_pid, NULL, 0);
	return ret;
}

static void pass_on(int number)
{
	kill(keeper_pid, number);
}

/*
 * Waits until the keeper has made all the changes. If the keeper exits before that, it has already
 * printed the error, and this function returns the keeper's exit status.
 */
static int wait_for_keeper(int from_keeper, struct srv6_error *err)
{
	const struct sigaction action = { .sa_handler = pass_on, .sa_flags = SA_RESTART };
	int status = 0;
	char byte;

	sigaction(SIGINT, &action, NULL);
	sigaction(SIGTERM, &action, NULL);
	sigaction(SIGQUIT, &action, NULL);
	if (read(from_keeper, &byte, 1) == 1)
		return SRV6_DONE;
	if (waitpid(keeper_pid, &status, 0) < 0 || !WIFEXITED(status))
		return srv6_refused(
			err, 0,
			"the process that made the changes was killed; 'srv6ctl confirm undo' takes back whatever is left of them");
	return WEXITSTATUS(status);
}

int confirm_run(struct cli *cli, const struct file_command *apply)
{
	struct keeper keeper = { cli };
	int ends[2], ret;

	if (srv6_parse_u32(cli->confirm, "--confirm", 1, MOST_SECONDS, &keeper.seconds, cli->err))
		return -1;
	if (cli->dry_run)
		return file_command_run(cli, apply);
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		return srv6_refused(cli->err, errno, "cannot make a socket");
	signal(SIGCHLD, SIG_DFL);
	keeper_pid = fork();
	if (keeper_pid < 0)
		return srv6_refused(cli->err, errno,
				    "cannot start the process that would undo unconfirmed changes");
	close(ends[keeper_pid ? 1 : 0]);
	if (!keeper_pid) {
		keeper.parent = ends[1];
		return keep_guarded(&keeper, apply);
	}
	ret = wait_for_keeper(ends[0], cli->err);
	close(ends[0]);
	return ret;
}

static int ask_keeper(int fd, uint8_t verdict, struct srv6_error *err)
{
	char answer[sizeof(err->text) + 1] = "";

	/*
	 * Make the socket blocking, because the keeper replies only after the undo, which may take
	 * a while.
	 */
	fcntl(fd, F_SETFL, 0);
	send(fd, &verdict, sizeof(verdict), MSG_NOSIGNAL);
	if (recv(fd, answer, sizeof(answer) - 1, 0) <= 0)
		return srv6_refused(
			err, 0,
			"the waiting apply did not accept this command: either it needs root privilege, or the time has run out");
	return *answer == '0' + SRV6_DONE ? 0 : srv6_refused(err, 0, "%s", answer + 1);
}

static int answer_without_keeper(struct cli *cli, bool undoes)
{
	const struct srv6_transaction_options options = transaction_options(cli);
	bool was_unconfirmed;

	if (srv6_recover(cli->nl, &options, &was_unconfirmed, cli->err))
		return -1;
	if (!was_unconfirmed)
		return srv6_refused(
			cli->err, 0,
			"no apply waits to be confirmed in this namespace; syslog tells what became of an earlier one");
	return undoes ? 0 :
			srv6_refused(cli->err, 0,
				     "it is too late to confirm; apply the files again");
}

static int run(struct cli *cli)
{
	const bool undoes = srv6_words_accept(&cli->words, "undo");
	int fd, ret;

	if (srv6_words_end(&cli->words, cli->err))
		return -1;
	if (cli->dry_run)
		return 0;
	fd = srv6_lock_connect(SRV6_LOCK_CONFIRM, NULL);
	if (fd < 0)
		return answer_without_keeper(cli, undoes);
	ret = ask_keeper(fd, undoes ? VERDICT_UNDO : VERDICT_KEEP, cli->err);
	close(fd);
	return ret;
}

const struct subcommand confirm_command = {
	.name = "confirm",
	.summary = "keep or undo the changes of 'apply --confirm'",
	.help = "Usage: srv6ctl confirm [undo]\n"
		"\n"
		"Keeps the changes of the last 'apply --confirm', or with 'undo' reverts them now.\n"
		"It exits 2 if no apply is waiting for confirmation, as when the time has run out.\n"
		"\n"
		"Example:\n"
		"  srv6ctl apply --confirm 60 /etc/srv6ctl && ssh router srv6ctl confirm",
	.run = run,
};
