// SPDX-License-Identifier: GPL-2.0-only
/*
 * Times netlink system calls. rtnetlink carries out a request inside the send() call, and, since no
 * ACK is asked for, replies only on error. The kernel makes a dump in parts: the first inside the
 * send(), and each later part inside the recv() of the previous part.
 */
#include <errno.h>
#include <linux/nexthop.h>
#include <sys/socket.h>

#include <srv6bench/stats.h>

#include "agent/clock.h"
#include "agent/control_wire.h"

/* Large enough for a batch of the longest requests, and for an error reply to each of them. */
#define SOCKET_BUFFER_BYTES (16 << 20)
#define EMPTY_SENDS 63
#define MEMORY_TRIES 100
#define MEMORY_WAIT_MICROSECONDS 1000

/*
 * The receive buffer. The kernel sizes each part of a dump to fit the buffer that we pass, up to 32
 * KiB.
 */
static char received[32768] __attribute__((aligned(8)));

int control_wire_open(struct control_wire *wire, struct control_objects *objects,
		      struct srv6_error *err)
{
	const int on = 1, size = SOCKET_BUFFER_BYTES;

	*wire = (struct control_wire){ socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC, NETLINK_ROUTE),
				       objects };
	if (wire->socket < 0 ||
	    setsockopt(wire->socket, SOL_NETLINK, NETLINK_CAP_ACK, &on, sizeof(on)) ||
	    setsockopt(wire->socket, SOL_NETLINK, NETLINK_GET_STRICT_CHK, &on, sizeof(on)))
		return srv6_refused(err, errno, "cannot open a netlink socket");
	/*
	 * Ignore failures. If forcing the sizes is not permitted, the default sizes are enough for
	 * all but the longest requests.
	 */
	setsockopt(wire->socket, SOL_SOCKET, SO_SNDBUFFORCE, &size, sizeof(size));
	setsockopt(wire->socket, SOL_SOCKET, SO_RCVBUFFORCE, &size, sizeof(size));
	return 0;
}

/* Sends the bytes, and adds the time of the system call to *time. */
static int timed_send(const struct control_wire *wire, const void *bytes, size_t len,
		      struct wire_time *time, struct srv6_error *err)
{
	const uint64_t interruptions = meter_interruptions(&wire->meter);
	const uint64_t start = clock_read();
	const ssize_t sent = send(wire->socket, bytes, len, 0);

	time->whole += clock_read() - start;
	time->overlap += meter_interruptions(&wire->meter) - interruptions;
	return sent < 0 ? srv6_refused(err, errno, "cannot send %zu bytes of requests", len) : 0;
}

uint32_t control_wire_overhead(const struct control_wire *wire)
{
	static const struct nlmsghdr nothing = { sizeof(nothing), NLMSG_NOOP };
	uint32_t windows[EMPTY_SENDS];
	struct srv6_error ignored;

	for (size_t i = 0; i < ARRAY_SIZE(windows); i++) {
		struct wire_time time = {};

		timed_send(wire, &nothing, sizeof(nothing), &time, &ignored);
		windows[i] = MIN(time.whole, SRV6BENCH_SAMPLE_MAX);
	}
	return stats_median(windows, ARRAY_SIZE(windows));
}

int requests_make(struct requests *requests, struct control_objects *objects, enum srv6_verb verb,
		  enum object_state state, struct srv6_error *err)
{
	requests->offsets = calloc(objects->count + 1, sizeof(*requests->offsets));
	if (!requests->offsets)
		return srv6_no_memory(err);
	for (size_t number = 0; number < objects->count; number++) {
		struct nl_msg *request = control_objects_encode(objects, number, verb, state, err);
		int ret;

		if (!request)
			return -1;
		nlmsg_hdr(request)->nlmsg_flags |= NLM_F_REQUEST;
		nlmsg_hdr(request)->nlmsg_seq = number;
		ret = srv6_messages_add(nlmsg_hdr(request), &requests->messages, err);
		nlmsg_free(request);
		if (ret)
			return -1;
		requests->offsets[number + 1] = requests->messages.used;
	}
	return 0;
}

void requests_free(struct requests *requests)
{
	srv6_messages_free(&requests->messages);
	free(requests->offsets);
}

static int send_range(const struct control_wire *wire, const struct requests *requests,
		      size_t first, size_t count, struct wire_time *time, struct srv6_error *err)
{
	const size_t start = requests->offsets[first];

	return timed_send(wire, requests->messages.bytes + start,
			  requests->offsets[first + count] - start, time, err);
}

/*
 * Reads the kernel's error replies to a batch, and fails on any error but ENOMEM. Memory for an
 * encapsulation can run short for a moment, so after ENOMEM the request is sent again. The pause
 * before that is not timed, but the repeated request is.
 */
static int hear_refusals(struct control_wire *wire, const struct requests *requests, size_t count,
			 struct wire_time *time, struct srv6_error *err)
{
	const struct nlmsghdr *reply = (const void *)received;
	const struct nlmsgerr *refusal = NLMSG_DATA(reply);

	for (size_t tries = 0; recv(wire->socket, received, sizeof(received), MSG_DONTWAIT) > 0;
	     tries++) {
		if (refusal->error != -ENOMEM || tries == count * MEMORY_TRIES) {
			srv6_refused(err, -refusal->error, "the kernel refused it");
			/*
			 * Clear the errno, so that the caller does not conclude that the kernel
			 * lacks the feature. The kernel has already accepted a similar request, in
			 * control_objects_try().
			 */
			err->errnum = 0;
			return control_objects_name(wire->objects, reply->nlmsg_seq, err);
		}
		if (tries % count == 0)
			usleep(MEMORY_WAIT_MICROSECONDS);
		wire->retries++;
		if (send_range(wire, requests, reply->nlmsg_seq, 1, time, err))
			return -1;
	}
	return errno == EAGAIN ?
		       0 :
		       srv6_refused(err, errno, "cannot receive the kernel's error replies");
}

int control_wire_send(struct control_wire *wire, const struct requests *requests, size_t first,
		      size_t count, struct wire_time *time, struct srv6_error *err)
{
	return send_range(wire, requests, first, count, time, err) ?:
		       hear_refusals(wire, requests, count, time, err);
}

static int start_dump(struct control_wire *wire, struct srv6_error *err)
{
	struct {
		struct nlmsghdr header;
		struct rtmsg body;
	} request = { { sizeof(request), RTM_GETROUTE, NLM_F_REQUEST | NLM_F_DUMP },
		      { wire->objects->family } };

	if (wire->objects->plan.nexthops) {
		request.header.nlmsg_len = NLMSG_LENGTH(sizeof(struct nhmsg));
		request.header.nlmsg_type = SRV6_RTM_GETNEXTHOP;
		request.body.rtm_family = AF_UNSPEC;
	}
	wire->is_dumping = true;
	wire->dumped = 0;
	wire->part_time = (struct wire_time){};
	return timed_send(wire, &request, request.header.nlmsg_len, &wire->part_time, err);
}

/*
 * Returns the number of objects in the part of a dump that was just received, or -1 if the dump
 * failed.
 */
static int count_part(struct control_wire *wire, int len, struct srv6_error *err)
{
	int count = 0;

	for (struct nlmsghdr *message = (void *)received; nlmsg_ok(message, len);
	     message = nlmsg_next(message, &len)) {
		const int *outcome = nlmsg_data(message);

		if (message->nlmsg_type != NLMSG_DONE && message->nlmsg_type != NLMSG_ERROR)
			count++;
		else if (*outcome < 0)
			return srv6_refused(err, -*outcome, "the dump failed");
		else
			wire->is_dumping = false;
	}
	return count;
}

static int end_dump(struct control_wire *wire, struct srv6_error *err)
{
	if (!wire->whole_dump)
		wire->whole_dump = wire->dumped;
	if (wire->dumped < wire->objects->count || wire->dumped != wire->whole_dump)
		return srv6_refused(err, 0, "a dump had %zu entries, not %zu", wire->dumped,
				    MAX(wire->whole_dump, wire->objects->count));
	return 0;
}

int control_wire_dump(struct control_wire *wire, struct wire_time *time, struct srv6_error *err)
{
	uint64_t interruptions, start;
	ssize_t len;
	int count;

	if (!wire->is_dumping && start_dump(wire, err))
		return -1;
	*time = wire->part_time;
	interruptions = meter_interruptions(&wire->meter);
	start = clock_read();
	len = recv(wire->socket, received, sizeof(received), MSG_DONTWAIT);
	wire->part_time.whole = clock_read() - start;
	wire->part_time.overlap = meter_interruptions(&wire->meter) - interruptions;
	if (len < 0)
		return srv6_refused(err, errno, "cannot receive the dump");

	count = count_part(wire, (int)len, err);
	if (count < 0)
		return -1;
	wire->dumped += count;
	if (!wire->is_dumping && end_dump(wire, err))
		return -1;
	return count;
}
