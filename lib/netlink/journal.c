// SPDX-License-Identifier: GPL-2.0-only
/*
 * A journal stores the kernel's notifications until its owner reads them. The socket's buffer may
 * hold only a few hundred notifications, so they are moved to a list that can grow. Both the
 * background thread and the reader move them only while holding the mutex, which preserves their
 * order.
 */
#include <arpa/inet.h>
#include <errno.h>
#include <linux/filter.h>
#include <linux/rtnetlink.h>
#include <netlink/netlink.h>
#include <poll.h>
#include <pthread.h>
#include <sys/eventfd.h>

#include "socket.h"

struct srv6_journal {
	int socket;
	int stop; /* an eventfd that tells the thread to exit; -1 if there is no thread */
	pthread_t thread;
	pthread_mutex_t mutex;
	struct srv6_messages unread;
	bool has_gap;
	char buffer[SRV6_NL_MESSAGE_MAX] __attribute__((aligned(8)));
};

/*
 * Moves all queued notifications from the socket to the list. Each datagram holds exactly one
 * notification.
 */
static void collect(struct srv6_journal *journal)
{
	struct nlmsghdr *message = (void *)journal->buffer;
	struct srv6_error unused;

	for (;;) {
		const ssize_t len = read(journal->socket, message, sizeof(journal->buffer));

		if (len < 0 && errno != ENOBUFS)
			return;
		message->nlmsg_seq = (uint32_t)srv6_seconds();
		if (!nlmsg_ok(message, (int)len) ||
		    srv6_messages_add(message, &journal->unread, &unused))
			journal->has_gap = true;
	}
}

static void *keep_up(void *arg)
{
	struct srv6_journal *journal = arg;
	struct pollfd fds[] = { { journal->stop, POLLIN }, { journal->socket, POLLIN } };

	while (TEMP_FAILURE_RETRY(poll(fds, ARRAY_SIZE(fds), -1)) > 0 && !fds[0].revents) {
		pthread_mutex_lock(&journal->mutex);
		collect(journal);
		pthread_mutex_unlock(&journal->mutex);
	}
	return NULL;
}

/*
 * Attaches a socket filter that discards the notifications caused by `own_port` or by the kernel
 * itself. A notification's nlmsg_pid is the port of the socket that requested the change, or 0 for
 * the kernel's own changes.
 */
static int pass_only_others(int socket, uint32_t own_port)
{
	struct sock_filter code[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct nlmsghdr, nlmsg_pid)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, htonl(own_port), 2, 0),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, 0, 1, 0),
		BPF_STMT(BPF_RET | BPF_K, UINT32_MAX),
		BPF_STMT(BPF_RET | BPF_K, 0),
	};
	const struct sock_fprog program = { ARRAY_SIZE(code), code };

	return setsockopt(socket, SOL_SOCKET, SO_ATTACH_FILTER, &program, sizeof(program));
}

static int follow_others(struct srv6_journal *journal, const struct srv6_nl *nl,
			 struct srv6_error *err)
{
	int errnum;

	if (pass_only_others(journal->socket, nl_socket_get_local_port(nl->sock)))
		return srv6_refused(err, errno, "cannot filter the kernel's notifications");
	journal->stop = eventfd(0, EFD_CLOEXEC);
	if (journal->stop < 0)
		return srv6_refused(err, errno, "cannot listen for the kernel's changes");
	errnum = pthread_create(&journal->thread, NULL, keep_up, journal);
	if (!errnum)
		return 0;
	close(journal->stop);
	journal->stop = -1;
	return srv6_refused(err, errnum, "cannot start a thread");
}

/*
 * Returns the multicast groups that the journal listens to. IPv6 addresses are left out, because
 * their notifications do not say who made the change.
 */
static uint32_t groups_of(enum srv6_journal_kind kind)
{
	const uint32_t routing = SRV6_GROUP(RTNLGRP_IPV4_ROUTE) | SRV6_GROUP(RTNLGRP_IPV6_ROUTE) |
				 SRV6_GROUP(RTNLGRP_IPV4_RULE) | SRV6_GROUP(RTNLGRP_IPV6_RULE) |
				 SRV6_GROUP(SRV6_RTNLGRP_NEXTHOP);

	if (kind == SRV6_JOURNAL_ALL)
		return routing;
	return routing | SRV6_GROUP(RTNLGRP_IPV4_IFADDR) | SRV6_GROUP(RTNLGRP_NEIGH);
}

struct srv6_journal *srv6_journal_open(const struct srv6_nl *nl, enum srv6_journal_kind kind,
				       struct srv6_error *err)
{
	struct srv6_journal *journal = calloc(1, sizeof(*journal));

	if (!journal) {
		srv6_no_memory(err);
		return NULL;
	}
	journal->stop = -1;
	pthread_mutex_init(&journal->mutex, NULL);
	journal->socket = srv6_nl_listen(groups_of(kind), err);
	if (journal->socket < 0 ||
	    (kind == SRV6_JOURNAL_OTHERS && follow_others(journal, nl, err))) {
		srv6_journal_close(journal);
		return NULL;
	}
	srv6_nl_enlarge(journal->socket);
	return journal;
}

int srv6_journal_read(struct srv6_journal *journal, srv6_nl_handler *handler, void *arg,
		      struct srv6_error *err)
{
	struct srv6_messages messages;
	int ret;

	pthread_mutex_lock(&journal->mutex);
	collect(journal);
	messages = journal->unread;
	journal->unread = (struct srv6_messages){};
	pthread_mutex_unlock(&journal->mutex);

	ret = srv6_messages_visit(&messages, handler, arg, err);
	srv6_messages_free(&messages);
	return ret;
}

bool srv6_journal_has_gap(struct srv6_journal *journal)
{
	bool has_gap;

	pthread_mutex_lock(&journal->mutex);
	has_gap = journal->has_gap;
	pthread_mutex_unlock(&journal->mutex);
	return has_gap;
}

void srv6_journal_close(struct srv6_journal *journal)
{
	if (!journal)
		return;
	if (journal->stop >= 0) {
		eventfd_write(journal->stop, 1);
		pthread_join(journal->thread, NULL);
		close(journal->stop);
	}
	if (journal->socket >= 0)
		close(journal->socket);
	srv6_messages_free(&journal->unread);
	free(journal);
}
