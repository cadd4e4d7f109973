// SPDX-License-Identifier: GPL-2.0-only
/*
 * A dump that is whole, though others make changes while it is read.
 *
 * The kernel fills each datagram in one go, and between two of them finds its place again by
 * counting. After a change it so omits or repeats objects that nobody touched, and for routes it
 * sets no flag. To repeat the dump until it is undisturbed would never end on a busy router.
 *
 * So we listen for changes. Until the first, objects are delivered as they come. From then on each
 * datagram is a slice, and only the joints between slices are in doubt. Further dumps are cut at
 * other places, so that their slices span those joints; slices.c puts them together.
 *
 * A list that has no order, such as that of links, is short, and is simply read again if the kernel
 * flags it as interrupted.
 */
#include <errno.h>
#include <linux/rtnetlink.h>
#include <poll.h>
#include <sys/param.h>

#include "slices.h"
#include "socket.h"

/* The kernel fills a datagram up to the most that a read has offered, within these limits. */
#define LEAST_DATAGRAM 4096
#define MOST_DATAGRAM 32000
#define MOST_DATAGRAM_OF_OLD_KERNELS 15000
/* Nearly the golden section of their range, so that no two dumps are cut alike. */
#define DATAGRAM_STRIDE 17248

/* One dump, while it is read. */
struct reading {
	struct listing *listing;
	int listener;
	bool is_first; /* of the listing's dumps */
	bool is_disturbed;
	struct slice slice; /* while the first is undisturbed, only the objects of one position */
	size_t last_offset; /* in the slice, of the first object at its last position */

	size_t datagrams;
	size_t first_room; /* of the first datagram */
	size_t last_datagram, largest_datagram, largest_reply; /* in bytes */
};

static int give_up(struct srv6_error *err)
{
	srv6_refused(err, 0,
		     "the kernel's list kept changing, and no whole one could be read in %d s",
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
 * A cached route, of which there is no notification, makes IPv6 find its place again. If that was
 * among the routes of one prefix, it starts on those again.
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

/* If so, it was the end of the list that ended the last datagram. */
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
	/* Older kernels say that they are done in a datagram of its own. */
	const bool is_joint = reading->datagrams &&
			      !(srv6_nl_is_outcome(first) && last_datagram_had_room(reading));

	reading->datagrams++;
	reading->last_datagram = len;
	reading->largest_datagram = MAX(reading->largest_datagram, len);
	if (!is_joint)
		return 0;
	/* A delete upsets the count only at some later joint, so none is trusted after a change. */
	if (!reading->is_disturbed && poll(&listener, 1, 0) == 0)
		return 0;
	reading->is_disturbed = true;
	return end_slice(reading, err);
}

/*
 * Asks for a link, with so much room for the answer, which sets the size of a new socket's first
 * datagram. It also waits for any change that was announced before we listened, and is under way.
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
	/* The time that the handler takes, as for a reader of a pipe, is not held against the kernel. */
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
