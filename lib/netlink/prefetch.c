// SPDX-License-Identifier: GPL-2.0-only
/*
 * Receives a long dump in a second thread. The kernel generates a dump inside recv(), which takes
 * longer than all our processing of it, so a thread lets the two overlap. The thread forwards each
 * datagram through a socket pair. While it runs, no other thread reads the netlink socket. If the
 * thread cannot be started, the dump is read without it.
 */
#include <errno.h>
#include <netlink/netlink.h>
#include <pthread.h>
#include <sched.h>

#include "socket.h"

enum {
	READ_END,
	WRITE_END,
};

struct srv6_prefetch {
	pthread_t thread;
	int netlink_fd;
	int pair[2];
	uint32_t seq; /* the sequence number of the dump request */
	int errnum;
	char buffer[SRV6_NL_MESSAGE_MAX] __attribute__((aligned(8)));
};

static bool ends_answer(const struct srv6_prefetch *prefetch, int len)
{
	for (struct nlmsghdr *reply = (void *)prefetch->buffer; nlmsg_ok(reply, len);
	     reply = nlmsg_next(reply, &len))
		if (reply->nlmsg_seq == prefetch->seq && srv6_nl_is_outcome(reply))
			return true;
	return false;
}

/*
 * Forwards datagrams from the netlink socket to the socket pair until the dump ends. Returns 0 or
 * an errno.
 */
static int pass_on_answer(struct srv6_prefetch *prefetch)
{
	char *buffer = prefetch->buffer;
	ssize_t len, sent;

	do {
		len = TEMP_FAILURE_RETRY(
			recv(prefetch->netlink_fd, buffer, sizeof(prefetch->buffer), MSG_TRUNC));
		if (len < 0)
			return errno;
		if ((size_t)len > sizeof(prefetch->buffer))
			return EMSGSIZE;
		sent = TEMP_FAILURE_RETRY(
			send(prefetch->pair[WRITE_END], buffer, len, MSG_NOSIGNAL));
		if (sent < 0)
			return errno;
	} while (!ends_answer(prefetch, (int)len));
	return 0;
}

static void *run_thread(void *arg)
{
	struct srv6_prefetch *prefetch = arg;

	prefetch->errnum = pass_on_answer(prefetch);
	close(prefetch->pair[WRITE_END]);
	return NULL;
}

static bool has_second_cpu(void)
{
	cpu_set_t cpus;

	if (sched_getaffinity(0, sizeof(cpus), &cpus))
		return false;
	return CPU_COUNT(&cpus) >= 2;
}

void srv6_prefetch_start(struct srv6_nl *nl)
{
	struct srv6_prefetch *prefetch;

	if (!has_second_cpu())
		return;
	prefetch = calloc(1, sizeof(*prefetch));
	if (!prefetch)
		return;
	prefetch->netlink_fd = nl->source;
	prefetch->seq = nl->seq;
	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, prefetch->pair))
		goto free_prefetch;
	if (pthread_create(&prefetch->thread, NULL, run_thread, prefetch))
		goto close_pair;
	nl->prefetch = prefetch;
	nl->source = prefetch->pair[READ_END];
	return;

close_pair:
	close(prefetch->pair[READ_END]);
	close(prefetch->pair[WRITE_END]);
free_prefetch:
	free(prefetch);
}

int srv6_prefetch_stop(struct srv6_nl *nl)
{
	struct srv6_prefetch *prefetch = nl->prefetch;
	int errnum;

	if (!prefetch)
		return 0;
	close(prefetch->pair[READ_END]);
	pthread_join(prefetch->thread, NULL);
	errnum = prefetch->errnum;
	nl->source = prefetch->netlink_fd;
	nl->prefetch = NULL;
	free(prefetch);
	return errnum;
}
