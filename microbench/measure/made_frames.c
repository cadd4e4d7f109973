// SPDX-License-Identifier: GPL-2.0-only
/*
 * Verifies frames that the kernel builds itself. The checks assume nothing about the router's
 * configuration, so they work with any tunnel that leaves the payload unchanged.
 */
#include <netinet/icmp6.h>
#include <netinet/ip_icmp.h>
#include <netinet/tcp.h>
#include <sys/param.h>

#include <srv6/addr.h>

#include "measure/made_frames.h"
#include "scenario/layers.h"

/* The size of the source and destination ports, with which both TCP and UDP headers start. */
#define PORTS_BYTES 4

static const struct icmp_name {
	uint8_t protocol, type;
	bool is_error; /* it is an ICMP error, which quotes the packet that caused it */
	const char *name;
} icmp_names[] = {
	{ IPPROTO_ICMP, ICMP_ECHOREPLY, false, "Echo Reply" },
	{ IPPROTO_ICMP, ICMP_DEST_UNREACH, true, "Destination Unreachable" },
	{ IPPROTO_ICMP, ICMP_TIME_EXCEEDED, true, "Time Exceeded" },
	{ IPPROTO_ICMP, ICMP_PARAMETERPROB, true, "Parameter Problem" },
	{ IPPROTO_ICMPV6, ICMP6_ECHO_REPLY, false, "Echo Reply" },
	{ IPPROTO_ICMPV6, ICMP6_DST_UNREACH, true, "Destination Unreachable" },
	{ IPPROTO_ICMPV6, ICMP6_PACKET_TOO_BIG, true, "Packet Too Big" },
	{ IPPROTO_ICMPV6, ICMP6_TIME_EXCEEDED, true, "Time Exceeded" },
	{ IPPROTO_ICMPV6, ICMP6_PARAM_PROB, true, "Parameter Problem" },
};

/*
 * An outer IPv6 header from a seg6 route needs no clearing. It depends only on the inner packet,
 * unless seg6_flowlabel asks for a hash.
 */
chance_clearer *made_frame_clearer(struct frame_view frame, const struct frame_list *sent,
				   size_t index)
{
	const struct listed_frame *origin = &sent->frames[index];
	const struct layers layers = layers_of(frame);
	const bool has_grown = frame.len >= origin->len + sizeof(struct iphdr);

	if (origin->fate.is_written || origin->fate.outcome == OUTCOME_REPLY ||
	    layers_fragment(&layers, frame).is_one)
		return layers_clear_chance;
	if (has_grown && layers.count &&
	    (layers.items[0].protocol == IPPROTO_IPIP ||
	     (layers.count > 2 && layers.items[1].protocol == IPPROTO_UDP)))
		return layers_clear_tunnel_chance;
	return NULL;
}

static const struct icmp_name *find_icmp(const struct layer *layer, struct frame_view frame)
{
	for (size_t i = 0; i < ARRAY_SIZE(icmp_names); i++)
		if (icmp_names[i].protocol == layer->protocol &&
		    icmp_names[i].type == frame.bytes[layer->start])
			return &icmp_names[i];
	return NULL;
}

static const char *answer_name(const struct layers *layers, struct frame_view frame)
{
	const struct layer *last = layers->count ? &layers->items[layers->count - 1] : NULL;
	const struct icmp_name *icmp = last ? find_icmp(last, frame) : NULL;
	const char *version = last && last->protocol == IPPROTO_ICMPV6 ? "ICMPv6" : "ICMP";

	if (!last)
		return "a frame that is not IP";
	if (icmp)
		return pool_printf("%s %s, code %u", version, icmp->name,
				   frame.bytes[last->start + 1]);
	if (last->protocol == IPPROTO_ICMP || last->protocol == IPPROTO_ICMPV6)
		return pool_printf("%s of type %u", version, frame.bytes[last->start]);
	if (last->protocol != IPPROTO_TCP)
		return "an IP packet";
	return frame.bytes[last->start + offsetof(struct tcphdr, th_flags)] & TH_RST ?
		       "a TCP reset" :
		       "a TCP segment";
}

/*
 * Returns true if an ICMP error's payload quotes the packet that was sent. The router may have
 * changed the packet's headers first, so this searches only for its ports and its payload.
 */
static bool quotes(struct frame_view quote, struct frame_view sent)
{
	const struct layers layers = layers_of(sent);
	const struct layer *transport = layers_transport(&layers);
	const uint8_t *end = quote.bytes + quote.len;

	if (!transport)
		return true;
	for (const uint8_t *at = quote.bytes;
	     (at = memmem(at, end - at, sent.bytes + transport->start, PORTS_BYTES)); at++) {
		const size_t header = MIN(transport->payload - transport->start,
					  (size_t)(end - at));
		const size_t len = MIN(transport->end - transport->payload, end - at - header);

		if (!memcmp(at + header, sent.bytes + transport->payload, len))
			return true;
	}
	return false;
}

/*
 * Returns ", to ADDRESS and not to the sender", for appending to the description of a reply.
 * Returns "" if the reply does go to the packet's sender.
 */
static const char *addressee(const struct layer *answer, struct frame_view frame,
			     struct frame_view sent)
{
	const int family = answer->address_len == sizeof(struct in_addr) ? AF_INET : AF_INET6;
	const uint8_t *destination = frame.bytes + answer->destination;
	const struct srv6_addr address = srv6_addr_from(family, destination);
	const struct layers layers = layers_of(sent);
	char text[SRV6_ADDR_TEXT];

	for (const struct layer *layer = layers.items; layer < layers.items + layers.count; layer++)
		if (layer->address_len == answer->address_len &&
		    !memcmp(sent.bytes + layer->source, destination, answer->address_len))
			return "";
	return pool_printf(", to %s and not to the sender", srv6_addr_format(&address, text));
}

static void add_once(struct texts *names, const char *name)
{
	list_for_each(known, names)
		if (streq(*known, name))
			return;
	*list_append(names) = name;
}

int verify_answers(struct frame_view sent, const struct frame_list *frames, struct texts *names,
		   struct srv6_error *err)
{
	for (size_t i = 0; i < frames->count; i++) {
		const struct frame_view frame = frame_list_view(frames, i);
		const struct layers layers = layers_of(frame);
		const struct layer *last = &layers.items[layers.count ? layers.count - 1 : 0];
		const struct icmp_name *icmp = layers.count ? find_icmp(last, frame) : NULL;
		const struct frame_view quote = { frame.bytes + last->payload,
						  last->end - last->payload };

		if (layers_verify_checksums(&layers, frame, err))
			return srv6_context(err, "its answer came out wrong");
		if (icmp && icmp->is_error && !quotes(quote, sent))
			return srv6_refused(err, 0, "its answer, %s, does not quote it",
					    icmp->name);
		if (!layers_fragment(&layers, frame).offset)
			add_once(names,
				 pool_printf("%s%s", answer_name(&layers, frame),
					     layers.count ? addressee(last, frame, sent) : ""));
	}
	return verify_fragments(frames, err);
}

int verify_fragments(const struct frame_list *frames, struct srv6_error *err)
{
	size_t joined = 0;

	for (size_t i = 0; i < frames->count; i++) {
		const struct frame_view frame = frame_list_view(frames, i);
		const struct layers layers = layers_of(frame);
		const struct fragment fragment = layers_fragment(&layers, frame);

		if (fragment.offset != joined)
			return srv6_refused(
				err, 0,
				"its fragments came out wrong: one starts at byte %zu, not %zu",
				fragment.offset, joined);
		joined = fragment.has_more ? joined + fragment.data.len : 0;
	}
	return 0;
}

/*
 * Removes as many bytes from the end of `payload` as `data` has, or all that are left. Returns true
 * if the removed bytes equal the end of `data`.
 */
static bool take_end(struct frame_view *payload, struct frame_view data)
{
	const size_t len = MIN(payload->len, data.len);

	payload->len -= len;
	return !memcmp(payload->bytes + payload->len, data.bytes + data.len - len, len);
}

int verify_written(struct frame_view sent, const struct frame_list *frames, struct srv6_error *err)
{
	const struct layers of_sent = layers_of(sent);
	const struct layer *transport = layers_transport(&of_sent);
	struct frame_view left = { sent.bytes };

	if (verify_fragments(frames, err))
		return -1;
	/* Go through the frames backwards, so that each packet's last fragment is seen first. */
	for (size_t i = frames->count; i-- > 0;) {
		const struct frame_view frame = frame_list_view(frames, i);
		const struct layers layers = layers_of(frame);
		const struct fragment fragment = layers_fragment(&layers, frame);

		if (layers_verify_checksums(&layers, frame, err))
			return srv6_context(err, "it came out wrong");
		if (!fragment.has_more)
			left = (struct frame_view){ sent.bytes + transport->payload,
						    transport->end - transport->payload };
		if (!take_end(&left, fragment.is_one ? fragment.data : frame) ||
		    (left.len && !fragment.offset))
			return srv6_refused(
				err, 0,
				"it came out wrong: the packet does not end in the payload that was written");
	}
	return 0;
}
