// SPDX-License-Identifier: GPL-2.0-only
/*
 * The kernel makes a dump inside recv(), and that takes longer than all that we do with it. So a
 * second thread receives a long one, and passes it on through a socket pair.
 */
#include <errno.h>
#include <netlink/netlink.h>
#include <pthread.h>
#include <sched.h>

#include "socket.h"

struct srv6_ahead {
	pthread_t thread;
	int from, ends[2];
	uint32_t seq;
	int errnum;
	char buffer[SRV6_NL_MESSAGE_MAX] __attribute__((aligned(8)));
};

static bool is_last(const struct srv6_ahead *ahead, int len)
{
	for (struct nlmsghdr *reply = (void *)ahead->buffer; nlmsg_ok(reply, len);
	     reply = nlmsg_next(reply, &len))
		if (reply->nlmsg_seq == ahead->seq && srv6_nl_is_outcome(reply))
			return true;
	return false;
}

static void *pass_on(void *arg)
{
	struct srv6_ahead *ahead = arg;
	ssize_t len;

	do {
		len = TEMP_FAILURE_RETRY(
			recv(ahead->from, ahead->buffer, sizeof(ahead->buffer), MSG_TRUNC));
		if (len > (ssize_t)sizeof(ahead->buffer))
			ahead->errnum = EMSGSIZE;
		else if (len < 0 || TEMP_FAILURE_RETRY(send(ahead->ends[1], ahead->buffer, len,
							    MSG_NOSIGNAL)) < 0)
			ahead->errnum = errno;
	} while (!ahead->errnum && !is_last(ahead, (int)len));
	close(ahead->ends[1]);
	return NULL;
}

void srv6_ahead_start(struct srv6_nl *nl)
{
	struct srv6_ahead *ahead;
	cpu_set_t cpus;

	if (sched_getaffinity(0, sizeof(cpus), &cpus) || CPU_COUNT(&cpus) < 2)
		return;
	ahead = calloc(1, sizeof(*ahead));
	if (ahead && !socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ahead->ends)) {
		ahead->from = nl->source;
		ahead->seq = nl->seq;
		if (!pthread_create(&ahead->thread, NULL, pass_on, ahead)) {
			nl->ahead = ahead;
			nl->source = ahead->ends[0];
			return;
		}
		close(ahead->ends[0]);
		close(ahead->ends[1]);
	}
	free(ahead);
}

int srv6_ahead_stop(struct srv6_nl *nl)
{
	struct srv6_ahead *ahead = nl->ahead;
	int errnum;

	if (!ahead)
		return 0;
	close(ahead->ends[0]);
	pthread_join(ahead->thread, NULL);
	errnum = ahead->errnum;
	nl->source = ahead->from;
	nl->ahead = NULL;
	free(ahead);
	return errnum;
}
