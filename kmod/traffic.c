// SPDX-License-Identifier: GPL-2.0-only
/*
 * Builds the skbs of a run's flows. Frames from the `frames` file are validated one by one as they
 * are sent, since a run may use only a few hundred out of a million.
 */
#include <linux/etherdevice.h>
#include <net/ipv6.h>

#include "guard.h"
#include "traffic.h"

static u32 address_size(const struct frame *frame)
{
	return frame->protocol == htons(ETH_P_IP) ? sizeof(struct in_addr) :
						    sizeof(struct in6_addr);
}

static int check_gso(struct run *run, const struct frame *frame)
{
	const struct headers *headers = &frame->headers;
	const u32 segments = run->params->gso;

	if (run->params->csum != SUM_PARTIAL && !frame->is_written)
		return run_fail(run, -EINVAL, "gso= needs csum=partial");
	if (!headers_checksum(headers, frame->bytes + frame->mac_len) || headers->ip ||
	    !frame_payload_size(frame) || ETH_HLEN + headers->end != frame->len)
		return run_fail(
			run, -EINVAL,
			"gso= needs TCP or UDP with a payload and a checksum, and no tag, tunnel or padding");
	if (headers->payload + segments * frame_payload_size(frame) > SRV6BENCH_MAX_GSO_BYTES)
		return run_fail(run, -EINVAL, "gso=%u makes a packet of more than %u bytes",
				segments, SRV6BENCH_MAX_GSO_BYTES);
	return 0;
}

static int check_socket(struct run *run, const struct frame *frame)
{
	const struct params *params = run->params;
	const struct headers *headers = &frame->headers;

	if (!headers->protocol || (headers->protocol == IPPROTO_TCP && !frame_payload_size(frame)))
		return run_fail(run, -EINVAL, "a socket needs UDP, or TCP with a payload");
	if (params->input != INPUT_FRAMES && params->flows > 1)
		return run_fail(run, -EINVAL,
				"a socket's flows need input=frames if there is more than one");
	if (frame->is_written && (params->burst || params->cloned || params->remote_free))
		return run_fail(run, -EINVAL,
				"a write to a socket takes no burst=, cloned=on or free_cpu=other");
	return 0;
}

/*
 * Fills the page of payload that this CPU's GSO packets share. The kernel only reads the page, and
 * has normally finished with it by the end of each operation. With other_cpus=, a queued packet may
 * still use the page when it is filled again. That is harmless as long as all frames have the same
 * payload.
 */
static int prepare_gso(struct traffic *traffic)
{
	struct frame *frame = &traffic->frame;
	const u32 size = frame_payload_size(frame);
	const int err = check_gso(traffic->run, frame);

	for (u32 i = 0; !err && i < traffic->run->params->gso - 1; i++)
		memcpy(page_address(traffic->more_payload) + i * size, frame_payload(frame), size);
	return err;
}

/*
 * Checks that the current frame suits the run's parameters, and prepares its GSO payload if there
 * is one.
 */
static int accept_frame(struct traffic *traffic)
{
	const struct frame *frame = &traffic->frame;
	struct run *run = traffic->run;
	const struct params *params = run->params;
	int err = 0;

	if (frame->protocol == htons(ETH_P_IPV6) && !ipv6_mod_enabled())
		return run_fail(run, -EAFNOSUPPORT, "IPv6 is disabled in this kernel");
	if (params->headroom < frame->mac_len)
		return run_fail(run, -EINVAL, "headroom must hold the frame's MAC header, %u bytes",
				frame->mac_len);
	if (params->send_path == SEND_LOCAL && frame_is_tagged(frame))
		return run_fail(
			run, -EINVAL,
			"a packet of path=local has no tag; leave out vlan=, or use an untagged frame");
	if (params->burst && (params->cloned || params->gso || params->send_path == SEND_LOCAL ||
			      frame_is_tagged(frame)))
		return run_fail(run, -EINVAL,
				"burst= cannot go with cloned=on, gso=, path=local or a tag");
	if (frame->is_written || frame->outcome == OUTCOME_SOCKET)
		err = check_socket(run, frame);
	if (!err && params->gso > 1)
		err = prepare_gso(traffic);
	return err;
}

static int begin_with_frame(struct traffic *traffic)
{
	struct run *run = traffic->run;
	const struct params *params = run->params;
	struct frame *frame = &traffic->frame;
	int err;

	err = frame_make(run, traffic->dev, frame);
	if (err)
		return err;
	if (params->input == INPUT_FRAME && params->flows > SRV6BENCH_MAX_FLOWS)
		return run_fail(run, -EINVAL, "flows must be a number from 1 to %u, without a list",
				SRV6BENCH_MAX_FLOWS);
	if (params->input == INPUT_ADDRESSES &&
	    run->addresses->len < (size_t)params->flows * address_size(frame))
		return run_fail(run, -EINVAL, "the addresses file has fewer than %u addresses",
				params->flows);
	return accept_frame(traffic);
}

static int begin_with_list(struct run *run)
{
	const struct params *params = run->params;
	struct srv6bench_listed first;

	if (params->dst.family || params->src.family || params->size || params->vlan ||
	    params->outcome != OUTCOME_FORWARD || params->send_path != SEND_FORWARD)
		return run_fail(
			run, -EINVAL,
			"input=frames takes no dst=, src=, size=, vlan=, outcome= or path=");
	/*
	 * The first frame's bytes start where the table of entries ends, so its offset gives the
	 * number of frames.
	 */
	if (!pieces_read(run->frames, 0, &first, sizeof(first)) ||
	    first.offset / sizeof(first) < params->flows)
		return run_fail(run, -EINVAL, "the frames file has fewer than %u frames",
				params->flows);
	return 0;
}

int traffic_begin(struct traffic *traffic, struct run *run, struct net_device *dev)
{
	const struct params *params = run->params;

	traffic->run = run;
	traffic->dev = dev;
	traffic->headroom = params->headroom;
	if (params->send_path == SEND_LOCAL && params->csum == SUM_COMPLETE)
		return run_fail(run, -EINVAL, "csum=complete is for a received packet");
	if (params->gso > 1) {
		traffic->more_payload = alloc_pages(GFP_KERNEL | __GFP_COMP | __GFP_NOWARN,
						    get_order(SRV6BENCH_MAX_GSO_BYTES));
		if (!traffic->more_payload)
			return run_no_memory(run);
	}
	if (params->input == INPUT_FRAMES)
		return begin_with_list(run);
	return begin_with_frame(traffic);
}

void traffic_end(struct traffic *traffic)
{
	if (traffic->more_payload)
		put_page(traffic->more_payload);
}

int traffic_choose(struct traffic *traffic, u32 flow)
{
	struct run *run = traffic->run;
	int err;

	traffic->flow = flow;
	if (run->params->input != INPUT_FRAMES)
		return 0;
	err = frame_from_list(run, flow, &traffic->frame);
	if (err)
		return err;
	err = accept_frame(traffic);
	if (err)
		return err;
	return frame_is_tagged(&traffic->frame) ? guard_check_cleared(run) : 0;
}

static void set_flow(const struct traffic *traffic, u8 *packet)
{
	const struct frame *frame = &traffic->frame;
	const u32 size = address_size(frame);
	struct in6_addr destination;

	if (traffic->run->params->input == INPUT_ADDRESSES) {
		memcpy(&destination, traffic->run->addresses->data + traffic->flow * size, size);
	} else {
		memcpy(&destination, headers_destination(packet, frame->protocol), size);
		be16_add_cpu(&destination.s6_addr16[size / sizeof(__be16) - 1], traffic->flow);
	}
	headers_set_destination(&frame->headers, packet, frame->protocol, destination.s6_addr);
}

/* Makes the skb CHECKSUM_PARTIAL. A packet that has no TCP or UDP checksum is left unchanged. */
static void make_partial(const struct frame *frame, struct sk_buff *skb)
{
	const struct headers *headers = &frame->headers;
	u8 *packet = skb->data + frame->mac_len;
	const u32 checksum = headers_checksum(headers, packet);

	if (!checksum)
		return;
	headers_make_partial(headers, packet);
	skb_partial_csum_set(skb, frame->mac_len + headers->transport,
			     checksum - headers->transport);
}

static unsigned int gso_type(const struct headers *headers)
{
	if (headers->protocol == IPPROTO_UDP)
		return SKB_GSO_UDP_L4;
	return headers->is_ipv4 ? SKB_GSO_TCPV4 : SKB_GSO_TCPV6;
}

/*
 * Turns the skb into a GSO packet, laid out as GRO would leave it: the first segment in the head,
 * and the payload of the other segments in a page.
 */
static void add_segments(const struct traffic *traffic, struct sk_buff *skb)
{
	const struct frame *frame = &traffic->frame;
	const u32 segments = traffic->run->params->gso;
	const u32 more = (segments - 1) * frame_payload_size(frame);

	headers_lengthen(&frame->headers, skb->data + frame->mac_len, more);
	get_page(traffic->more_payload);
	skb_add_rx_frag(skb, 0, traffic->more_payload, 0, more, more);
	skb_shinfo(skb)->gso_size = frame_payload_size(frame);
	skb_shinfo(skb)->gso_segs = segments;
	skb_shinfo(skb)->gso_type = gso_type(&frame->headers);
}

struct sk_buff *traffic_fill(const struct traffic *traffic, struct buffer *buffer, u32 place)
{
	const struct params *params = traffic->run->params;
	const struct frame *frame = &traffic->frame;
	struct sk_buff *skb = buffer_fill(buffer, frame, traffic->headroom);

	if (!skb)
		return NULL;
	if (params->input == INPUT_ADDRESSES || (params->input == INPUT_FRAME && traffic->flow))
		set_flow(traffic, skb->data + frame->mac_len);
	if (place)
		headers_advance(&frame->headers, skb->data + frame->mac_len, place);
	if (params->csum == SUM_PARTIAL)
		make_partial(frame, skb);
	if (traffic->more_payload)
		add_segments(traffic, skb);
	return skb;
}

int traffic_hand_over(const struct traffic *traffic, struct sk_buff *skb, u32 flow)
{
	const struct params *params = traffic->run->params;
	struct net_device *dev = traffic->dev;

	if (params->send_path == SEND_LOCAL) {
		skb_pull(skb, traffic->frame.mac_len);
		skb_reset_network_header(skb);
		skb->protocol = traffic->frame.protocol;
		return 0;
	}
	if (params->input == INPUT_FRAMES)
		dev = frame_listed_device(traffic->run, flow, dev);
	if (!dev)
		return run_fail(traffic->run, -ENODEV,
				"a frame's device is missing, down, or not an Ethernet device");
	skb->protocol = eth_type_trans(skb, dev);
	if (params->csum == SUM_COMPLETE) {
		skb->csum = csum_partial(skb->data, skb->len, 0);
		skb->ip_summed = CHECKSUM_COMPLETE;
	}
	return 0;
}
