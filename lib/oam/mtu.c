// SPDX-License-Identifier: GPL-2.0-only
/*
 * Finds the path MTU. It tries 1500 bytes, and then the largest size that this host's link allows.
 * Each Packet Too Big error gives the size of the next probe.
 *
 * If large probes vanish without such an error, the limit is called "silent". A binary search then
 * finds the largest size that passes, and probes with low hop limits find the link that drops
 * larger ones. The binary search works only if the target answers.
 */
#include "prober.h"

#define MIN_WAIT_SECONDS 0.1
#define MAX_SEARCHES 3
/*
 * A link often accepts frames a few bytes larger than its MTU, to allow for VLAN tags. So when we
 * need a probe to be dropped, we make it this many bytes larger than the largest size that passed.
 */
#define RECEIVE_SLACK 32

struct search {
	struct srv6_prober *prober;
	unsigned int flow;
	const struct headers *headers;
	double wait; /* how long the binary search waits for each reply, in seconds */
	struct srv6_trace *trace;
};

/*
 * Returns the shape of a probe of this size. It is not a fault if a probe of more than 1500 bytes
 * is dropped, so such a probe is marked for `doctor --live` to ignore.
 */
static struct probe_shape shape_of(uint32_t size)
{
	return (struct probe_shape){ size, USUAL_HOP_LIMIT, USUAL_HOP_LIMIT, size > ETH_DATA_LEN };
}

static int try_size(const struct search *search, uint32_t size, struct srv6_answer *answer,
		    struct srv6_error *err)
{
	const struct probe_shape shape = shape_of(size);

	return probe_until_answered(search->prober, search->flow, search->headers, &shape, answer,
				    err);
}

static void start_with_own_link(const struct search *search, struct srv6_path_mtu *mtu)
{
	const struct srv6_prober *prober = search->prober;
	const struct flow *flow = &prober->flows[search->flow];
	const uint32_t overhead = search->headers->len - search->headers->link_len -
				  ip_header_bytes(prober->source.family);

	mtu->link_mtu =
		MIN(srv6_devices_indexed(&prober->lookups.devices, flow->ifindex)->facts.mtu,
		    MAX_PACKET_BYTES);
	if (flow->way.mtu && flow->way.ifindex == flow->ifindex)
		mtu->link_mtu = MIN(mtu->link_mtu, flow->way.mtu);
	mtu->size = mtu->link_mtu > overhead ? mtu->link_mtu - overhead : 0;
	mtu->is_in_tunnel = overhead > 0;
}

/*
 * Lowers *mtu according to a Packet Too Big error. The quoted probe shows how large the probe was
 * at that hop, with its SRv6 headers. Returns false if the answer is not such an error, or if its
 * MTU is implausible.
 */
static bool take_error(const struct search *search, const struct srv6_answer *error,
		       struct srv6_path_mtu *mtu)
{
	const int64_t size = (int64_t)mtu->size - ((int64_t)error->quoted_size - error->mtu);

	if (error->kind != SRV6_ANSWER_TOO_BIG || size >= mtu->size ||
	    size < usual_size(search->prober->source.family))
		return false;
	*mtu = (struct srv6_path_mtu){
		.size = size,
		.is_in_tunnel = error->segment.family != AF_UNSPEC,
		.link_mtu = error->mtu,
		.node = error->from,
		.hop = trace_hop_of(search->trace, &error->from),
	};
	return true;
}

/* Raises *passes by binary search, until it is one byte less than a size that gets no reply. */
static int bisect(const struct search *search, uint32_t *passes, uint32_t fails,
		  struct srv6_error *err)
{
	while (fails - *passes > 1 && !*search->prober->stop) {
		const struct probe_shape shape = shape_of((*passes + fails) / 2);
		const int index = probe_replay(search->prober, search->flow, search->headers,
					       &shape, err);

		if (index < 0)
			return -1;
		probe_await(search->prober, index, search->wait);
		if (probe_at(search->prober, index)->answer.kind == SRV6_ANSWER_REPLY)
			*passes = shape.size;
		else
			fails = shape.size;
	}
	return 0;
}

/* Finds the last hop that a probe of this size still reaches. The size is too big for the path. */
static int locate_silent_limit(const struct search *search, uint32_t size,
			       struct srv6_path_mtu *mtu, struct srv6_error *err)
{
	const struct srv6_trace *trace = search->trace;
	unsigned int inner_limit = 0;
	struct srv6_packet packet;

	headers_read(search->headers, &packet);
	for (unsigned int i = 0; i < trace->nhops; i++) {
		const struct srv6_answer *usual = srv6_hop_answer(&trace->hops[i]);
		struct probe_shape shape = { size, i + 1, 1, true };
		struct srv6_answer answer;

		if (!usual || usual->kind != SRV6_ANSWER_EXPIRED)
			continue;
		if (packet.nlayers > 1 && !usual->segment.family) {
			shape.outer_limit = USUAL_HOP_LIMIT;
			shape.inner_limit = ++inner_limit;
		}
		if (probe_until_answered(search->prober, search->flow, search->headers, &shape,
					 &answer, err))
			return -1;
		if (answer.kind != SRV6_ANSWER_EXPIRED)
			break;
		mtu->node = answer.from;
		mtu->hop = i + 1;
		mtu->is_in_tunnel = answer.segment.family != AF_UNSPEC;
	}
	return 0;
}

/*
 * Finds an MTU limit that no ICMP error reports. The binary search sends each probe once and waits
 * only briefly, so a random loss can mislead it. Its result is accepted only if a probe that is one
 * byte larger also fails in several tries with longer waits.
 */
static int search_silent_limit(const struct search *search, struct srv6_path_mtu *mtu,
			       struct srv6_error *err)
{
	uint32_t passes = usual_size(search->prober->source.family);
	const uint32_t fails = mtu->size;
	struct srv6_answer answer;

	*mtu = (struct srv6_path_mtu){ .is_silent = true,
				       .is_in_tunnel = search->trace->first_segment.family };
	for (int round = 0; round < MAX_SEARCHES && passes < fails; round++) {
		if (bisect(search, &passes, fails, err) ||
		    try_size(search, passes + 1, &answer, err) ||
		    (!answer.kind && try_size(search, passes + 1, &answer, err)))
			return -1;
		if (answer.kind == SRV6_ANSWER_REPLY) {
			passes++;
			continue;
		}
		/* A later link may have an even smaller MTU, and report it with an ICMP error. */
		mtu->size = passes + 1;
		if (take_error(search, &answer, mtu))
			return 0;
		mtu->size = passes;
		return locate_silent_limit(search, MIN(fails, passes + RECEIVE_SLACK), mtu, err);
	}
	return 0;
}

int mtu_discover(struct srv6_prober *prober, unsigned int flow, const struct srv6_answer *reply,
		 struct srv6_trace *trace, struct srv6_error *err)
{
	const struct search search = { prober, flow, &prober->flows[flow].seen,
				       MIN_WAIT_SECONDS + 2 * reply->seconds, trace };
	struct srv6_path_mtu *mtu = &trace->mtu;
	struct srv6_answer answer = {};

	start_with_own_link(&search, mtu);
	/*
	 * There is no MTU to find if a small probe gets an ICMP error, or is too big for our own
	 * link.
	 */
	if (reply->kind > SRV6_ANSWER_REPLY || mtu->size < usual_size(prober->source.family)) {
		mtu->size = 0;
		return 0;
	}
	if (reply->kind == SRV6_ANSWER_REPLY && mtu->size > ETH_DATA_LEN) {
		if (try_size(&search, ETH_DATA_LEN, &answer, err))
			return -1;
		if (answer.kind == SRV6_ANSWER_TOO_BIG)
			mtu->size = ETH_DATA_LEN;
	}
	for (unsigned int i = 0; i < SRV6_MAX_HOPS; i++) {
		if (try_size(&search, mtu->size, &answer, err))
			return -1;
		if (!take_error(&search, &answer, mtu))
			break;
	}
	if (answer.kind == SRV6_ANSWER_REPLY)
		return 0;
	if (reply->kind == SRV6_ANSWER_REPLY)
		return search_silent_limit(&search, mtu, err);
	mtu->is_upper_bound = true;
	if (!mtu->node.family)
		mtu->size = 0;
	return 0;
}
