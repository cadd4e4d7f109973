// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reads a complete netlink dump, even while other programs change the objects.
 *
 * The kernel fills each datagram of a dump in one go, and finds its place for the next datagram by
 * counting objects. After a change it can therefore omit or repeat objects that nobody touched, and
 * for routes it does not set NLM_F_DUMP_INTR. Repeating the dump until no change disturbs it would
 * never end on a busy router.
 *
 * So we listen for notifications during the dump. Until the first notification, objects are
 * delivered as they arrive. After it, each datagram is kept as a "slice", and only the boundaries
 * between slices (the "joints") may have lost objects. We then repeat the dump with a different
 * datagram size, so that the new slices span the old boundaries. slices.c merges the slices.
 *
 * A dump whose order we do not know, such as that of links, is short. It is simply read again if
 * the kernel flags it as interrupted.
 */
#include <errno.h>
#include <linux/rtnetlink.h>
#include <poll.h>
#include <sys/param.h>

#include "slices.h"
#include "socket.h"

/*
 * The kernel sizes a dump's datagrams by the largest buffer that a recv() on the socket has
 * offered, within these limits.
 */
#define LEAST_DATAGRAM 4096
#define MOST_DATAGRAM 32000
#define MOST_DATAGRAM_OF_OLD_KERNELS 15000
/*
 * The step in bytes between the datagram sizes of successive dumps. It is about 0.618 (the golden
 * ratio) of the range of sizes, which spreads the sizes evenly, so that successive dumps are split
 * at different places.
 */
#define DATAGRAM_STRIDE 17248

/* The state of one dump while it is being read. */
struct reading {
	struct listing *listing;
	int listener;
	bool is_first; /* this is the listing's first dump, and not a repeat */
	bool is_disturbed;
	/*
	 * The replies that are not yet delivered or stored. While the first dump is undisturbed,
	 * replies are delivered at once, and this slice holds only the objects at the current
	 * position.
	 */
	struct slice slice;
	size_t last_offset; /* the offset in `slice` of the first object at slice.last */

	size_t datagrams;
	size_t first_room; /* the buffer size that we offer for the first datagram */
	size_t last_datagram, largest_datagram, largest_reply; /* the sizes seen so far, in bytes */
};

static int give_up(struct srv6_error *err)
{
	srv6_refused(err, 0,
		     "the kernel's list kept changing, and no complete dump could be read in %d s",
		     SRV6_DUMP_SECONDS);
	err->errnum = EAGAIN;
	return -1;
}

static bool is_streaming(const struct reading *reading)
{
	return reading->is_first && !reading->is_disturbed;
}

static int deliver_slice(struct reading *reading, struct srv6_error *err)
{
	const struct listing *listing = reading->listing;
	const int ret = srv6_messages_visit(&reading->slice.messages, listing->handler,
					    listing->arg, err);

	reading->slice.messages.used = 0;
	return ret;
}

/*
 * Detects that the kernel is repeating the routes of the current prefix, and discards the earlier
 * copies. A change to a cached route, which causes no notification, makes an IPv6 dump search for
 * its place again. If the dump was among the routes of one prefix, it restarts at the first of
 * them.
 */
static void drop_repeats(struct reading *reading, const struct nlmsghdr *reply)
{
	struct srv6_messages *messages = &reading->slice.messages;
	const struct nlmsghdr *first = (const void *)(messages->bytes + reading->last_offset);

	if (first->nlmsg_len == reply->nlmsg_len && !memcmp(first, reply, reply->nlmsg_len))
		messages->used = reading->last_offset;
}

static int begin_position(struct reading *reading, const struct position *position,
			  struct srv6_error *err)
{
	struct slice *slice = &reading->slice;

	if (is_streaming(reading)) {
		if (deliver_slice(reading, err))
			return -1;
		reading->listing->due = *position;
	}
	if (!slice->messages.used)
		slice->first = *position;
	else if (listing_compare(reading->listing, position, &slice->last) < 0)
		return srv6_refused(
			err, EAGAIN,
			"the kernel's list changed while it was read, and has an order that we do not know");
	slice->last = *position;
	reading->last_offset = slice->messages.used;
	return 0;
}

static int keep_reply(const struct nlmsghdr *reply, void *arg, struct srv6_error *err)
{
	struct reading *reading = arg;
	struct listing *listing = reading->listing;
	struct slice *slice = &reading->slice;
	struct position position = {};

	reading->largest_reply = MAX(reading->largest_reply, reply->nlmsg_len);
	listing->order->locate(reply, &position);
	if (!slice->messages.used || position.table != slice->last.table) {
		if (reading->is_first && listing_note_table(listing, position.table, err))
			return -1;
		if (!listing_has_table(listing, position.table))
			return 0;
	}
	if (slice->messages.used && !memcmp(&position, &slice->last, sizeof(position)))
		drop_repeats(reading, reply);
	else if (begin_position(reading, &position, err))
		return -1;
	return srv6_messages_add(reply, &slice->messages, err);
}

static int end_slice(struct reading *reading, struct srv6_error *err)
{
	struct slice *slice = &reading->slice;

	if (slice->messages.used || (slice->starts && slice->ends))
		return listing_add(reading->listing, slice, err);
	slice->starts = false;
	return 0;
}

/*
 * Returns true if the previous datagram had room for more replies. It then ended because the list
 * ended, and not because it was full.
 */
static bool last_datagram_had_room(const struct reading *reading)
{
	size_t room = MAX(reading->largest_datagram, MOST_DATAGRAM_OF_OLD_KERNELS);

	if (reading->datagrams == 1)
		room = MIN(room, reading->first_room);
	return reading->last_datagram + 2 * reading->largest_reply <= room;
}

static int begin_datagram(const struct nlmsghdr *first, size_t len, void *arg,
			  struct srv6_error *err)
{
	struct reading *reading = arg;
	struct pollfd listener = { reading->listener, POLLIN };
	/*
	 * Older kernels send NLMSG_DONE in a separate datagram. The boundary before that datagram
	 * is safe if the previous datagram was not full.
	 */
	const bool is_joint = reading->datagrams &&
			      !(srv6_nl_is_outcome(first) && last_datagram_had_room(reading));

	reading->datagrams++;
	reading->last_datagram = len;
	reading->largest_datagram = MAX(reading->largest_datagram, len);
	if (!is_joint)
		return 0;
	/*
	 * A delete may upset the kernel's count only at a later boundary, so after the first
	 * notification no boundary is trusted.
	 */
	if (!reading->is_disturbed && poll(&listener, 1, 0) == 0)
		return 0;
	reading->is_disturbed = true;
	return end_slice(reading, err);
}

/*
 * Sends a dummy request for the loopback device, and reads the reply with a buffer of `room` bytes.
 * On a new socket, that sets the size of the dump's first datagram.
 *
 * The request has a second purpose. A change may still be in progress although its notification was
 * sent before we started listening. The kernel answers the request only after such a change has
 * finished.
 */
static void prepare_socket(struct srv6_nl *nl, size_t room)
{
	struct {
		struct nlmsghdr header;
		struct ifinfomsg link;
	} request = { { sizeof(request), RTM_GETLINK }, { .ifi_index = 1 } };
	struct srv6_nl_reader reader = {};
	struct srv6_error ignored;

	nl->room = room;
	srv6_nl_exchange(nl, &request.header, &reader, &ignored);
	nl->room = sizeof(nl->buffer);
}

static int read_dump(struct srv6_nl *nl, struct nlmsghdr *request, struct reading *reading,
		     struct srv6_error *err)
{
	struct srv6_nl_reader reader = { keep_reply, begin_datagram, reading };
	int ret;

	reading->listener = srv6_nl_listen(reading->listing->order->groups, err);
	if (reading->listener < 0)
		return -1;
	prepare_socket(nl, reading->first_room);
	reading->slice.starts = true;
	ret = srv6_nl_exchange(nl, request, &reader, err);
	close(reading->listener);

	reading->slice.ends = true;
	if (!ret && is_streaming(reading)) {
		reading->listing->is_complete = true;
		ret = deliver_slice(reading, err);
	} else if (!ret) {
		ret = end_slice(reading, err);
	}
	srv6_messages_free(&reading->slice.messages);
	return ret;
}

static int read_again(struct nlmsghdr *request, struct listing *listing, size_t attempt,
		      struct srv6_error *err)
{
	const size_t offset = attempt * DATAGRAM_STRIDE % (MOST_DATAGRAM - LEAST_DATAGRAM);
	struct reading reading = { listing, .first_room = LEAST_DATAGRAM + offset };
	struct srv6_nl *nl = srv6_nl_open(NETLINK_ROUTE, err);
	int ret;

	if (!nl)
		return -1;
	ret = read_dump(nl, request, &reading, err);
	srv6_nl_close(nl);
	return ret;
}

static int dump_in_order(struct srv6_nl *nl, struct nlmsghdr *request, struct listing *listing,
			 struct srv6_error *err)
{
	struct reading first = { listing, .is_first = true, .first_room = sizeof(nl->buffer) };
	double start;

	if (read_dump(nl, request, &first, err))
		return -1;
	/*
	 * Time spent in the handler, which may block on a pipe, does not count towards the timeout.
	 */
	start = srv6_seconds() - listing->seconds_delivering;
	for (size_t attempt = 1; !listing->is_complete; attempt++) {
		if (srv6_seconds() - listing->seconds_delivering - start > SRV6_DUMP_SECONDS)
			return give_up(err);
		if (read_again(request, listing, attempt, err))
			return -1;
	}
	return 0;
}

static int read_uninterrupted(struct srv6_nl *nl, struct nlmsghdr *request,
			      struct srv6_messages *replies, struct srv6_error *err)
{
	const double start = srv6_seconds();

	while (srv6_seconds() - start <= SRV6_DUMP_SECONDS) {
		struct srv6_nl_reader reader = { srv6_messages_add, .arg = replies };

		replies->used = 0;
		if (srv6_nl_exchange(nl, request, &reader, err))
			return -1;
		if (!reader.was_interrupted)
			return 0;
	}
	return give_up(err);
}

int srv6_nl_dump(struct srv6_nl *nl, struct nlmsghdr *request, srv6_nl_handler *handler, void *arg,
		 struct srv6_error *err)
{
	struct listing listing = { NULL, handler, arg };
	struct srv6_messages replies = {};
	int ret;

	if (nl->protocol == NETLINK_ROUTE)
		listing.order = dump_order_of(request);
	if (listing.order) {
		ret = dump_in_order(nl, request, &listing, err);
		listing_free(&listing);
		return ret;
	}
	ret = read_uninterrupted(nl, request, &replies, err);
	if (!ret)
		ret = srv6_messages_visit(&replies, handler, arg, err);
	srv6_messages_free(&replies);
	return ret;
}
