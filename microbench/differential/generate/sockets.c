// SPDX-License-Identifier: GPL-2.0-only
/*
 * Generates the steps that use the router's own sockets. Each socket is bound to a fixed port,
 * because the kernel would choose a random one.
 */
#include <linux/if_packet.h>
#include <net/ethernet.h>
#include <netinet/udp.h>

#include "differential/generate/generator.h"

#define MOST_PAYLOAD 4000
/*
 * The receive buffer is so large that it never fills. The point at which a buffer fills depends on
 * how the kernel allocated the packets, and two kernels may legitimately differ in that.
 */
#define RECEIVE_BUFFER (64 << 20)

enum socket_number {
	SOCKET_LISTENER, /* a UDP socket for both IPv4 and IPv6, outside the VRF */
	SOCKET_VRF_LISTENER,
	SOCKET_SENDER, /* opened anew for each use */
	SOCKET_CAPTURE,
	SOCKET_CONNECTED,
};

union socket_address {
	struct sockaddr_in ipv4;
	struct sockaddr_in6 ipv6;
};

static void set_option(struct generator *gen, enum socket_number number, int level, int name,
		       const void *value, size_t len, const char *text)
{
	add_step(gen, &(struct packed_step){ STEP_SETSOCKOPT, .len = len, { number, level, name } },
		 value, "socket %u sets %s", number, text);
}

static void set_number(struct generator *gen, enum socket_number number, int level, int name,
		       const char *word, uint32_t value)
{
	char text[64];

	snprintf(text, sizeof(text), "%s to %u", word, value);
	set_option(gen, number, level, name, &value, sizeof(value), text);
}

#define SET(gen, number, level, name, value) set_number(gen, number, level, name, #name, value)

/*
 * Fills in a socket address for a socket of `family`, and returns its length. For an IPv6 socket,
 * an IPv4 address becomes an IPv4-mapped address.
 */
static size_t make_address(union socket_address *to, int family, const struct srv6_addr *address,
			   uint16_t port)
{
	if (family == AF_INET) {
		to->ipv4 = (struct sockaddr_in){ AF_INET, htons(port) };
		memcpy(&to->ipv4.sin_addr, address->bytes, 4);
		return sizeof(to->ipv4);
	}
	to->ipv6 = (struct sockaddr_in6){ AF_INET6, htons(port) };
	if (address->family == AF_INET) {
		to->ipv6.sin6_addr.s6_addr16[5] = 0xffff;
		memcpy(&to->ipv6.sin6_addr.s6_addr32[3], address->bytes, 4);
	} else {
		memcpy(&to->ipv6.sin6_addr, address->bytes, 16);
	}
	return sizeof(to->ipv6);
}

static void open_socket(struct generator *gen, enum socket_number number, struct srv6_addr own,
			int type, enum device device, uint16_t port)
{
	const int family = own.family;
	union socket_address address;
	const size_t len = make_address(&address, family, &own, port);

	add_step(gen, &(struct packed_step){ STEP_SOCKET, .arguments = { number, family, type } },
		 NULL, "socket %u opens, for %s over %s", number,
		 type == SOCK_DGRAM ? "UDP" : "TCP", srv6_family_name(family));
	if (device) {
		char text[64];

		snprintf(text, sizeof(text), "SO_BINDTODEVICE to %s", device_name(device));
		set_option(gen, number, SOL_SOCKET, SO_BINDTODEVICE, device_name(device),
			   strlen(device_name(device)), text);
	}
	if (number != SOCKET_SENDER)
		SET(gen, number, SOL_SOCKET, SO_REUSEADDR, 1);
	add_step(gen, &(struct packed_step){ STEP_BIND, .len = len, { number } }, &address,
		 "socket %u binds to port %u", number, port);
}

static void add_listener(struct generator *gen, enum socket_number number, enum device device)
{
	open_socket(gen, number, (struct srv6_addr){ AF_INET6 }, SOCK_DGRAM, device,
		    LISTENING_PORT);
	SET(gen, number, SOL_SOCKET, SO_RCVBUFFORCE, RECEIVE_BUFFER);
	SET(gen, number, SOL_IPV6, IPV6_RECVERR, 1);
	SET(gen, number, SOL_IPV6, IPV6_RECVPKTINFO, 1);
	SET(gen, number, SOL_IPV6, IPV6_RECVHOPLIMIT, 1);
	SET(gen, number, SOL_IPV6, IPV6_RECVRTHDR, 1);
	SET(gen, number, SOL_IPV6, IPV6_RECVHOPOPTS, 1);
	SET(gen, number, SOL_IPV6, IPV6_RECVDSTOPTS, 1);
	SET(gen, number, SOL_IP, IP_RECVERR, 1);
	SET(gen, number, SOL_IP, IP_PKTINFO, 1);
	SET(gen, number, SOL_IP, IP_RECVTTL, 1);
	SET(gen, number, SOL_IP, IP_RECVOPTS, 1);
}

static void connect_socket(struct generator *gen, enum socket_number number, struct srv6_addr peer)
{
	union socket_address address;
	const size_t len = make_address(&address, peer.family, &peer, LISTENING_PORT);

	add_step(gen, &(struct packed_step){ STEP_CONNECT, .len = len, { number } }, &address,
		 "socket %u connects to %s", number, ADDRESS_TEXT(&peer));
}

void add_listeners(struct generator *gen)
{
	open_socket(gen, SOCKET_CONNECTED, address_on_link(AF_INET6, DEVICE_P1, 1), SOCK_DGRAM, 0,
		    CONNECTED_PORT);
	SET(gen, SOCKET_CONNECTED, SOL_IPV6, IPV6_RECVERR, 1);
	connect_socket(gen, SOCKET_CONNECTED, address_on_link(AF_INET6, DEVICE_P2, 2));
	add_listener(gen, SOCKET_LISTENER, 0);
	add_listener(gen, SOCKET_VRF_LISTENER, DEVICE_VRF);
	add_step(gen,
		 &(struct packed_step){ STEP_SOCKET,
					.arguments = { SOCKET_CAPTURE, AF_PACKET, SOCK_RAW } },
		 NULL, "socket %u opens, to capture packets", SOCKET_CAPTURE);
	SET(gen, SOCKET_CAPTURE, SOL_SOCKET, SO_RCVBUFFORCE, RECEIVE_BUFFER);
}

/*
 * Starts to capture a device's packets, as tcpdump does. The kernel then clones every packet on
 * that device.
 */
void add_capture(struct generator *gen)
{
	const struct sockaddr_ll address = { AF_PACKET, htons(ETH_P_ALL),
					     (int)PICK(gen, DEVICE_VRF, DEVICE_VRF, DEVICE_P2) };

	add_step(gen,
		 &(struct packed_step){ STEP_BIND, .len = sizeof(address), { SOCKET_CAPTURE } },
		 &address, "socket %u captures the packets of %s", SOCKET_CAPTURE,
		 device_name(address.sll_ifindex));
}

static void send_datagram(struct generator *gen, enum socket_number number, int family,
			  const struct srv6_addr *destination, size_t payload_len)
{
	union {
		union socket_address address;
		uint8_t bytes[sizeof(union socket_address) + MOST_PAYLOAD];
	} data;
	const size_t len = make_address(&data.address, family, destination, LISTENING_PORT);

	for (size_t i = 0; i < payload_len; i++)
		data.bytes[len + i] = i % 251;
	add_step(gen,
		 &(struct packed_step){ STEP_SEND, .len = len + payload_len, { number, 0, len } },
		 data.bytes, "socket %u sends %zu bytes of UDP to %s", number, payload_len,
		 ADDRESS_TEXT(destination));
}

static void set_srh(struct generator *gen)
{
	char text[STEP_TEXT] = "IPV6_RTHDR to ";
	uint8_t bytes[MAX_SRH_BYTES];
	struct srh srh;
	size_t len;

	srh_choose(gen, &srh);
	if (chance(gen, 15))
		srh.left = below(gen, srh.count + 2);
	len = srh_write(gen, &srh, NULL, bytes);
	srh_describe(&srh, text);
	if (chance(gen, 15)) {
		len = 8UL * below(gen, len / 8);
		srv6_append(text, sizeof(text), ", cut to %zu bytes", len);
	}
	set_option(gen, SOCKET_SENDER, SOL_IPV6, IPV6_RTHDR, bytes, len, text);
}

static void set_sending_options(struct generator *gen, int family)
{
	if (chance(gen, 35))
		SET(gen, SOCKET_SENDER, SOL_SOCKET, SO_MARK, PICK(gen, 1, 2));
	if (family == AF_INET) {
		SET(gen, SOCKET_SENDER, SOL_IP, IP_TOS, 0x10);
		SET(gen, SOCKET_SENDER, SOL_IP, IP_MTU_DISCOVER, below(gen, 3));
		return;
	}
	if (chance(gen, 40))
		SET(gen, SOCKET_SENDER, SOL_IPV6, IPV6_TCLASS, PICK(gen, 0x10, 0xb9));
	if (chance(gen, 25))
		SET(gen, SOCKET_SENDER, SOL_IPV6, IPV6_UNICAST_HOPS, PICK(gen, 1, 9));
	if (chance(gen, 25))
		SET(gen, SOCKET_SENDER, SOL_IPV6, IPV6_MTU_DISCOVER, IPV6_PMTUDISC_DO);
	if (chance(gen, 30))
		set_srh(gen);
}

/*
 * Makes a TCP socket send one SYN, and closes it before it can retransmit. The MSS in the SYN shows
 * how much room the route reserves for its encapsulation.
 */
static void start_connection(struct generator *gen, const struct srv6_addr *destination)
{
	/*
	 * A TCP socket has a random flow hash, which some multipath hash policies use to choose a
	 * route's path. Select policies that ignore it, so that both kernels choose the same path.
	 */
	if (gen->has_multipath) {
		add_sysctl(gen, "net/ipv4/fib_multipath_hash_policy=0");
		add_sysctl(gen, "net/ipv6/fib_multipath_hash_policy=2");
	}
	connect_socket(gen, SOCKET_SENDER, *destination);
	add_step(gen, &(struct packed_step){ STEP_CLOSE, .arguments = { SOCKET_SENDER } }, NULL,
		 "socket %u closes", SOCKET_SENDER);
	if (gen->has_multipath)
		add_sysctl(gen, "net/ipv6/fib_multipath_hash_policy=0");
}

void send_locally(struct generator *gen, struct srv6_addr destination)
{
	const int type = chance(gen, 25) ? SOCK_STREAM : SOCK_DGRAM;
	size_t len = chance(gen, 15) ? 1100 + below(gen, 500) : 1 + below(gen, 64);

	if (chance(gen, 65)) {
		send_datagram(gen, chance(gen, 88) ? SOCKET_LISTENER : SOCKET_VRF_LISTENER,
			      AF_INET6, &destination, len);
		return;
	}
	open_socket(gen, SOCKET_SENDER, (struct srv6_addr){ destination.family }, type,
		    chance(gen, 15) ? PICK(gen, DEVICE_VRF, DEVICE_P2) : 0, SENDING_PORT);
	set_sending_options(gen, destination.family);
	if (type == SOCK_STREAM) {
		start_connection(gen, &destination);
		return;
	}
	if (chance(gen, 40)) {
		SET(gen, SOCKET_SENDER, SOL_UDP, UDP_SEGMENT, len);
		len = 2 * len + below(gen, 100);
	}
	send_datagram(gen, SOCKET_SENDER, destination.family, &destination, len);
}
