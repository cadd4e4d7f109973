// SPDX-License-Identifier: GPL-2.0-only
/*
 * Prints how many seconds the kernel alone needs to load or dump routes. That is a lower bound for
 * any tool in the same benchmark.
 *   floor load <LINES   adds the lines' routes, encoded beforehand, in the fastest order known
 *   floor dump          receives the IPv4 and IPv6 route dumps, and parses nothing
 */
#include <arpa/inet.h>
#include <errno.h>
#include <sched.h>
#include <srv6/fib.h>
#include <srv6/file.h>
#include <srv6/route.h>
#include <sys/socket.h>

#include "base/progress.h"

#define MESSAGES_PER_SEND 128

static char buffer[1 << 16] __attribute__((aligned(8)));

/* Appends the netlink request for a `route add ...` line to `messages`. */
static int encode_line(char *line, FILE *messages, struct srv6_error *err)
{
	char *argv[64];
	const int count = srv6_words_split(line, argv, ARRAY_SIZE(argv), err);
	struct srv6_words words = { argv + 2, count - 2 };
	struct srv6_route route;
	struct nl_msg *request;

	if (count < 2)
		return srv6_bad_input(err, "a line must start with 'route add'");
	if (srv6_route_parse(&words, SRV6_ADD, AF_UNSPEC, &route, err))
		return -1;
	if (srv6_route_resolve(NULL, NULL, SRV6_ADD, &route, err))
		return -1;
	request = srv6_route_encode(&route, SRV6_ADD, err);
	if (!request)
		return -1;
	nlmsg_hdr(request)->nlmsg_flags |= NLM_F_REQUEST;
	fwrite(nlmsg_hdr(request), nlmsg_hdr(request)->nlmsg_len, 1, messages);
	nlmsg_free(request);
	return 0;
}

/* Encodes all the lines of stdin. The caller frees `*messages`, even after a failure. */
static int encode_lines(char **messages, size_t *size, struct srv6_error *err)
{
	FILE *file = open_memstream(messages, size);
	int ret = 0;

	if (!file)
		return srv6_no_memory(err);
	while (!ret && fgets(buffer, sizeof(buffer), stdin))
		ret = encode_line(buffer, file, err);
	return srv6_memstream_close(file, ret, err);
}

static unsigned int rank_of(const struct nlmsghdr *request)
{
	const struct rtmsg *header = NLMSG_DATA(request);
	uint32_t address;

	if (header->rtm_family != AF_INET)
		return 0;
	memcpy(&address, RTA_DATA(RTM_RTA(header)), sizeof(address));
	return srv6_fib_load_rank(ntohl(address));
}

/* Copies the messages to `sorted`, in the order that the kernel loads fastest (a counting sort). */
static void sort_messages(const char *messages, size_t size, char *sorted)
{
	static size_t starts[SRV6_LOAD_RANKS + 1];
	const struct nlmsghdr *request;

	for (size_t at = 0; at < size; at += request->nlmsg_len) {
		request = (const struct nlmsghdr *)(messages + at);
		starts[rank_of(request) + 1] += request->nlmsg_len;
	}
	for (size_t rank = 1; rank < SRV6_LOAD_RANKS; rank++)
		starts[rank] += starts[rank - 1];
	for (size_t at = 0; at < size; at += request->nlmsg_len) {
		request = (const struct nlmsghdr *)(messages + at);
		memcpy(sorted + starts[rank_of(request)], request, request->nlmsg_len);
		starts[rank_of(request)] += request->nlmsg_len;
	}
}

static int load(int sock, const char *at, const char *end, struct srv6_error *err)
{
	const struct nlmsgerr *refusal = NLMSG_DATA((const struct nlmsghdr *)buffer);

	while (at < end) {
		const char *first = at;
		ssize_t sent;

		for (int i = 0; i < MESSAGES_PER_SEND && at < end; i++)
			at += ((const struct nlmsghdr *)at)->nlmsg_len;
		sent = send(sock, first, at - first, 0);
		while (sent > 0 && recv(sock, buffer, sizeof(buffer), MSG_DONTWAIT) > 0) {
			if (refusal->error != -ENOMEM)
				return srv6_refused(err, -refusal->error, "a route was refused");
			/*
			 * An encap route needs an atomic allocation, which fails until a kernel
			 * worker has refilled the pool. So yield the CPU, and send the route again.
			 */
			sched_yield();
			sent = send(sock, &refusal->msg, refusal->msg.nlmsg_len, 0);
		}
		if (sent < 0)
			return srv6_refused(err, errno, "cannot send");
	}
	return 0;
}

static int dump(int sock, int family, struct srv6_error *err)
{
	const struct {
		struct nlmsghdr header;
		struct rtmsg body;
	} request = { { sizeof(request), RTM_GETROUTE, NLM_F_REQUEST | NLM_F_DUMP }, { family } };

	/*
	 * The kernel generates a dump as we read it, so the dump has ended once the socket is
	 * empty.
	 */
	if (send(sock, &request, sizeof(request), 0) < 0)
		return srv6_refused(err, 0, "cannot ask for a dump");
	while (recv(sock, buffer, sizeof(buffer), MSG_DONTWAIT) > 0)
		;
	return 0;
}

static int time_messages(int sock, const char *messages, size_t size, double *seconds,
			 struct srv6_error *err)
{
	char *sorted = malloc(size);
	double start;
	int ret;

	if (!sorted)
		return srv6_no_memory(err);
	sort_messages(messages, size, sorted);
	start = srv6_seconds();
	ret = load(sock, sorted, sorted + size, err);
	*seconds = srv6_seconds() - start;
	free(sorted);
	return ret;
}

static int time_load(int sock, double *seconds, struct srv6_error *err)
{
	char *messages = NULL;
	size_t size = 0;
	int ret = encode_lines(&messages, &size, err);

	if (!ret)
		ret = time_messages(sock, messages, size, seconds, err);
	free(messages);
	return ret;
}

static int time_dumps(int sock, double *seconds, struct srv6_error *err)
{
	const double start = srv6_seconds();

	if (dump(sock, AF_INET, err))
		return -1;
	if (dump(sock, AF_INET6, err))
		return -1;
	*seconds = srv6_seconds() - start;
	return 0;
}

int main(int argc, char **argv)
{
	const int sock = socket(AF_NETLINK, SOCK_RAW, NETLINK_ROUTE);
	struct srv6_error err;
	double seconds;
	int ret;

	if (argc > 1 && streq(argv[1], "load"))
		ret = time_load(sock, &seconds, &err);
	else
		ret = time_dumps(sock, &seconds, &err);
	if (ret) {
		fprintf(stderr, "floor: %s\n", err.text);
		return 1;
	}
	printf("%.3f\n", seconds);
	return 0;
}
