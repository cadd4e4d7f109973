// SPDX-License-Identifier: GPL-2.0-only
/*
 * Sends probes, and matches the answers with them. There are three sockets, which need only
 * CAP_NET_RAW:
 *
 * - The ICMP socket is bound to the VRF, if there is one. It sends echo requests along the
 *   installed route. An echo reply counts as received only if the kernel delivers it to this
 *   socket.
 * - The raw socket sends the packets whose headers we have built.
 * - The tap is a packet socket. It captures probes as they leave, and sends the replayed copies. It
 *   also captures answers that the kernel will not deliver: ICMP errors for a tunsrc that is not an
 *   address of this host, and replies that a SID or a firewall of this host drops.
 */
#include <errno.h>
#include <linux/if_packet.h>
#include <netinet/ip6.h>
#include <poll.h>
#include <sys/random.h>

#include "prober.h"

#define IPV6_FLOWINFO_SEND 33 /* copied from <linux/in6.h>, which conflicts with libc's headers */
#define MAX_BACKLOG 64
/* How long a probe may take to leave. The kernel stops resolving a neighbour after 3 seconds. */
#define DEPARTURE_SECONDS 3.5

union socket_address {
	struct sockaddr any;
	struct sockaddr_in ipv4;
	struct sockaddr_in6 ipv6;
};

static union socket_address socket_address(const struct srv6_addr *addr)
{
	union socket_address address;

	memset(&address, 0, sizeof(address));
	address.any.sa_family = addr->family;
	if (addr->family == AF_INET)
		memcpy(&address.ipv4.sin_addr, addr->bytes, sizeof(address.ipv4.sin_addr));
	else
		memcpy(&address.ipv6.sin6_addr, addr->bytes, sizeof(address.ipv6.sin6_addr));
	return address;
}

static int set_option(int fd, int level, int name, int value)
{
	return setsockopt(fd, level, name, &value, sizeof(value));
}

/* Probes are never fragmented, whatever MTU the kernel has learnt for the path. */
static int set_up_icmp(const struct srv6_prober *prober)
{
	const int fd = prober->icmp;

	if (prober->vrf &&
	    set_option(fd, SOL_SOCKET, SO_BINDTOIFINDEX, (int)prober->vrf->facts.ifindex))
		return -1;
	if (prober->source.family == AF_INET)
		return set_option(fd, IPPROTO_IP, IP_MTU_DISCOVER, IP_PMTUDISC_PROBE);
	return set_option(fd, IPPROTO_IPV6, IPV6_MTU_DISCOVER, IPV6_PMTUDISC_PROBE) ||
	       set_option(fd, IPPROTO_IPV6, IPV6_DONTFRAG, 1) ||
	       set_option(fd, IPPROTO_IPV6, IPV6_RECVHOPLIMIT, 1);
}

static int set_up_raw(int fd)
{
	return set_option(fd, IPPROTO_IPV6, IPV6_MTU_DISCOVER, IPV6_PMTUDISC_PROBE) ||
	       set_option(fd, IPPROTO_IPV6, IPV6_FLOWINFO_SEND, 1) ||
	       set_option(fd, IPPROTO_IPV6, IPV6_FREEBIND, 1);
}

int sockets_open(struct srv6_prober *prober, struct srv6_error *err)
{
	const union socket_address source = socket_address(&prober->source);
	const int family = prober->source.family;
	char text[SRV6_ADDR_TEXT];

	if (getrandom(&prober->cookie, sizeof(prober->cookie), GRND_INSECURE) < 0)
		return srv6_refused(err, errno, "cannot choose an id for the probes");
	prober->id = prober->cookie;
	prober->icmp = socket(family, SOCK_RAW | SOCK_CLOEXEC, srv6_icmp_protocol(family));
	prober->raw = socket(AF_INET6, SOCK_RAW | SOCK_CLOEXEC, IPPROTO_RAW);
	prober->tap = socket(AF_PACKET, SOCK_RAW | SOCK_CLOEXEC, 0);
	if (prober->icmp < 0 || prober->raw < 0 || prober->tap < 0) {
		srv6_refused(err, errno, "cannot open a raw socket");
		return err->errnum == EPERM ? srv6_hint(err, "probes need CAP_NET_RAW") : -1;
	}
	if (set_up_icmp(prober) || set_up_raw(prober->raw) || tap_start(prober))
		return srv6_refused(err, errno, "cannot set up a raw socket");
	if (!bind(prober->icmp, &source.any, sizeof(source)))
		return 0;
	srv6_refused(err, errno, "cannot send from %s", srv6_addr_format(&prober->source, text));
	return srv6_hint(err, "'src' must be an address of this host, in the probes' VRF");
}

/* Writes the next probe into the buffer, and returns its index, or -1. */
static int add_probe(struct srv6_prober *prober, unsigned int flow, const struct headers *headers,
		     const struct probe_shape *shape, size_t *len, struct srv6_error *err)
{
	const unsigned int index = utarray_len(&prober->probes);
	struct srv6_probe probe = { flow };

	if (index == UINT16_MAX)
		return srv6_refused(err, 0, "there are no more sequence numbers for probes");
	*len = probe_compose(prober, headers, shape, index + 1);
	probe.sent_at = srv6_seconds();
	return srv6_push(&prober->probes, probe, err) ?: (int)index;
}

static ssize_t send_frame(const struct srv6_prober *prober, unsigned int ifindex, size_t link_len,
			  size_t len)
{
	const uint16_t protocol = prober->buffer[link_len] >> 4 == 4 ? ETH_P_IP : ETH_P_IPV6;
	const struct sockaddr_ll link = { AF_PACKET, htons(protocol), (int)ifindex };

	return sendto(prober->tap, prober->buffer, len, MSG_DONTWAIT,
		      (const struct sockaddr *)&link, sizeof(link));
}

/* Injects the probe on lo, which expects an Ethernet header. The MAC addresses are all zeros. */
static ssize_t send_by_loopback(struct srv6_prober *prober, size_t len)
{
	const struct ethhdr ethernet = { .h_proto = htons(ETH_P_IPV6) };

	memmove(prober->buffer + sizeof(ethernet), prober->buffer, len);
	memcpy(prober->buffer, &ethernet, sizeof(ethernet));
	return send_frame(prober, SRV6_LOOPBACK_IFINDEX, sizeof(ethernet), sizeof(ethernet) + len);
}

/*
 * Sends a probe whose headers we have built. The kernel does not read those headers to route the
 * packet, so we also pass the destination, source and flow label to sendmsg().
 */
static ssize_t send_built(struct srv6_prober *prober, const struct flow *flow, size_t len)
{
	union {
		char bytes[CMSG_SPACE(sizeof(struct in6_pktinfo))];
		struct cmsghdr header;
	} control = {};
	struct in6_pktinfo info = { .ipi6_ifindex = flow->launch == LAUNCH_BUILT_IN_VRF ?
							    prober->vrf->facts.ifindex :
							    0 };
	struct iovec data = { prober->buffer, len };
	union socket_address to;
	const struct msghdr message = { &to, sizeof(to.ipv6), &data, 1, &control, sizeof(control) };
	struct srv6_packet packet;

	headers_read(&flow->launched, &packet);
	to = socket_address(&packet.layers->dst);
	to.ipv6.sin6_flowinfo = htonl(headers_flowlabel(&flow->launched));
	memcpy(&info.ipi6_addr, packet.layers->src.bytes, sizeof(info.ipi6_addr));
	control.header.cmsg_len = CMSG_LEN(sizeof(info));
	control.header.cmsg_level = IPPROTO_IPV6;
	control.header.cmsg_type = IPV6_PKTINFO;
	memcpy(control.bytes + CMSG_LEN(0), &info, sizeof(info));
	return sendmsg(prober->raw, &message, MSG_DONTWAIT);
}

int probe_launch(struct srv6_prober *prober, unsigned int flow_index, uint32_t size,
		 struct srv6_error *err)
{
	const union socket_address target = socket_address(&prober->request->target);
	const struct probe_shape shape = { size, USUAL_HOP_LIMIT, USUAL_HOP_LIMIT };
	const struct flow *flow = &prober->flows[flow_index];
	ssize_t sent;
	size_t len;
	int index;

	flow_derive(prober, flow_index);
	index = add_probe(prober, flow_index, &flow->launched, &shape, &len, err);
	if (index < 0)
		return -1;
	if (flow->launch == LAUNCH_BY_ROUTE)
		sent = sendto(prober->icmp, prober->buffer + flow->launched.len,
			      len - flow->launched.len, MSG_DONTWAIT, &target.any, sizeof(target));
	else if (flow->launch == LAUNCH_BY_LOOPBACK)
		sent = send_by_loopback(prober, len);
	else
		sent = send_built(prober, flow, len);
	if (sent < 0 && errno == ENETDOWN && flow->launch == LAUNCH_BY_LOOPBACK)
		return srv6_refused(
			err, 0,
			"the first segment is a SID of this host, so probes must come in by lo, which is down");
	probe_at(prober, index)->errnum = sent < 0 ? errno : 0;
	return index;
}

int probe_replay(struct srv6_prober *prober, unsigned int flow, const struct headers *headers,
		 const struct probe_shape *shape, struct srv6_error *err)
{
	size_t len;
	const int index = add_probe(prober, flow, headers, shape, &len, err);

	if (index >= 0 &&
	    send_frame(prober, prober->flows[flow].ifindex, headers->link_len, len) < 0)
		probe_at(prober, index)->errnum = errno;
	return index;
}

static struct srv6_probe *find_probe(const struct srv6_prober *prober, uint16_t id,
				     uint16_t sequence)
{
	if (id != prober->id || !sequence || sequence > utarray_len(&prober->probes))
		return NULL;
	return probe_at(prober, sequence - 1);
}

/*
 * Returns true if the reply is addressed to an End.DX4 or End.DX6 of this host. Those SIDs hand
 * every packet to the customer, so the reply can never reach our socket, and counts as received
 * when it arrives.
 */
static bool ends_at_cross_connect(struct srv6_prober *prober, const struct srv6_answer *reply)
{
	struct srv6_route route;
	const struct srv6_seg6 *sid = find_own_sid(prober, &reply->return_sid, &route);

	return sid && sid->mode->decapsulates &&
	       srv6_seg6_has(sid, reply->from.family == AF_INET ? SRV6_NH4 : SRV6_NH6);
}

static void note_answer(struct srv6_prober *prober, const uint8_t *bytes, size_t len,
			bool is_delivered)
{
	struct srv6_answer answer;
	struct srv6_probe *probe;

	if (!srv6_answer_read(bytes, len, &answer))
		return;
	probe = find_probe(prober, answer.id, answer.sequence);
	answer.seconds = srv6_seconds() - (probe ? probe->sent_at : 0);
	if (!probe && answer.segment.family)
		prober->bystanders[prober->nbystanders++ % MAX_BYSTANDERS] = answer;
	if (!probe)
		return;
	if (answer.kind == SRV6_ANSWER_REPLY && !is_delivered) {
		if (probe->arrival.kind)
			return;
		probe->arrival = answer;
		if (!ends_at_cross_connect(prober, &answer))
			return;
	}
	if (probe->answer.kind == SRV6_ANSWER_NONE)
		probe->answer = answer;
}

/*
 * Saves the headers of the first probe of a flow that the tap sees leaving. Frames on a VRF device
 * or on lo are ignored, since a probe does not have its final headers there.
 */
static void note_departure(struct srv6_prober *prober, unsigned int ifindex, size_t link_len,
			   size_t len)
{
	const struct srv6_device *device = srv6_devices_indexed(&prober->lookups.devices, ifindex);
	const struct srv6_probe *probe = NULL;
	struct srv6_packet packet;
	uint16_t id, sequence;
	struct flow *flow;

	if (!device || device->kind == SRV6_DEVICE_VRF || ifindex == SRV6_LOOPBACK_IFINDEX)
		return;
	if (srv6_packet_read(prober->buffer + link_len, len - link_len, &packet) &&
	    packet_is_request(&packet, &id, &sequence))
		probe = find_probe(prober, id, sequence);
	if (!probe || prober->flows[probe->flow].seen.len)
		return;
	flow = &prober->flows[probe->flow];
	flow->ifindex = ifindex;
	flow->seen.link_len = link_len;
	flow->seen.len = packet.payload - prober->buffer;
	memcpy(flow->seen.bytes, prober->buffer, flow->seen.len);
}

static void read_tap(struct srv6_prober *prober)
{
	struct tapped_frame frame;

	if (!tap_read(prober, &frame))
		return;
	if (frame.is_outgoing)
		note_departure(prober, frame.ifindex, frame.link_len, frame.len);
	else
		note_answer(prober, prober->buffer + frame.link_len, frame.len - frame.link_len,
			    false);
}

/*
 * Reads one packet from the ICMP socket. A raw IPv6 socket delivers no IP header, so we build one
 * in front of the message. The hop limit comes from the only control message.
 */
static void read_icmp(struct srv6_prober *prober)
{
	struct ip6_hdr ipv6 = { .ip6_nxt = IPPROTO_ICMPV6 };
	const size_t room = prober->source.family == AF_INET6 ? sizeof(ipv6) : 0;
	union {
		char bytes[CMSG_SPACE(sizeof(int))];
		struct cmsghdr header;
	} control = {};
	struct iovec data = { prober->buffer + room, MAX_HEADER_BYTES };
	union socket_address from = {};
	struct msghdr message = { &from, sizeof(from), &data, 1, &control, sizeof(control) };
	const ssize_t len = recvmsg(prober->icmp, &message, MSG_DONTWAIT);
	int hop_limit;

	if (len <= 0)
		return;
	memcpy(&hop_limit, control.bytes + CMSG_LEN(0), sizeof(hop_limit));
	ipv6.ip6_vfc = 6 << 4;
	ipv6.ip6_hlim = hop_limit;
	ipv6.ip6_src = from.ipv6.sin6_addr;
	memcpy(prober->buffer, &ipv6, room);
	note_answer(prober, prober->buffer, room + len, true);
}

static bool read_within(struct srv6_prober *prober, int milliseconds)
{
	struct pollfd sockets[] = { { prober->tap, POLLIN }, { prober->icmp, POLLIN } };

	if (*prober->stop || poll(sockets, ARRAY_SIZE(sockets), milliseconds) <= 0)
		return false;
	if (sockets[0].revents)
		read_tap(prober);
	if (sockets[1].revents)
		read_icmp(prober);
	return true;
}

bool prober_receive(struct srv6_prober *prober, double deadline)
{
	const double left = deadline - srv6_seconds();

	return left > 0 && read_within(prober, (int)(left * 1000) + 1);
}

/*
 * Reads the packets that are already queued. If this process was not scheduled for a while, an
 * answer may have arrived before the deadline and still be unread.
 */
static void read_backlog(struct srv6_prober *prober)
{
	for (int i = 0; i < MAX_BACKLOG && read_within(prober, 0); i++)
		continue;
}

void probe_await(struct srv6_prober *prober, int index, double seconds)
{
	const struct srv6_probe *probe = probe_at(prober, index);

	while (!probe_has_ended(probe) && prober_receive(prober, probe->sent_at + seconds))
		continue;
	read_backlog(prober);
}

void probe_await_departure(struct srv6_prober *prober, int index)
{
	const struct srv6_probe *probe = probe_at(prober, index);
	const struct flow *flow = &prober->flows[probe->flow];

	while (!flow->seen.len && !probe_has_ended(probe) &&
	       prober_receive(prober, probe->sent_at + DEPARTURE_SECONDS))
		continue;
	read_backlog(prober);
}
