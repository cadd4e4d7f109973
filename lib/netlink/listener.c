// SPDX-License-Identifier: GPL-2.0-only
/*
 * A listener is a netlink socket on which a program waits for the kernel's notifications. It suits
 * programs that can recover from lost notifications.
 */
#include <arpa/inet.h>
#include <errno.h>
#include <linux/filter.h>
#include <linux/rtnetlink.h>
#include <netlink/netlink.h>

#include "socket.h"

#define SOCKET_BUFFER_BYTES (16 << 20)
/*
 * The most notifications to read in one call, so that a flood cannot starve the caller's other
 * work.
 */
#define MOST_AT_A_TIME 4096

void srv6_nl_enlarge(int listener)
{
	const int bytes = SOCKET_BUFFER_BYTES;

	/*
	 * SO_RCVBUFFORCE can exceed net.core.rmem_max, but needs CAP_NET_ADMIN in the initial user
	 * namespace.
	 */
	if (setsockopt(listener, SOL_SOCKET, SO_RCVBUFFORCE, &bytes, sizeof(bytes)))
		setsockopt(listener, SOL_SOCKET, SO_RCVBUF, &bytes, sizeof(bytes));
}

int srv6_listener_open(struct srv6_error *err)
{
	static const unsigned int groups[] = {
		RTNLGRP_LINK,	      RTNLGRP_NEIGH,	    RTNLGRP_IPV4_IFADDR,
		RTNLGRP_IPV6_IFADDR,  RTNLGRP_IPV4_ROUTE,   RTNLGRP_IPV6_ROUTE,
		RTNLGRP_IPV4_RULE,    RTNLGRP_IPV6_RULE,    RTNLGRP_IPV4_NETCONF,
		RTNLGRP_IPV6_NETCONF, SRV6_RTNLGRP_NEXTHOP,
	};
	uint32_t mask = 0;
	int listener;

	for (size_t i = 0; i < ARRAY_SIZE(groups); i++)
		mask |= SRV6_GROUP(groups[i]);
	listener = srv6_nl_listen(mask, err);
	if (listener >= 0)
		srv6_nl_enlarge(listener);
	return listener;
}

int srv6_listener_filter(int listener, const struct srv6_nl *nl, uint8_t proto,
			 struct srv6_error *err)
{
	struct sock_filter code[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct nlmsghdr, nlmsg_pid)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, htonl(nl_socket_get_local_port(nl->sock)), 7,
			 0),
		BPF_STMT(BPF_LD | BPF_H | BPF_ABS, offsetof(struct nlmsghdr, nlmsg_type)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, htons(RTM_NEWROUTE), 0, 4),
		BPF_STMT(BPF_LD | BPF_H | BPF_ABS, offsetof(struct nlmsghdr, nlmsg_flags)),
		BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, htons(NLM_F_REPLACE), 2, 0),
		BPF_STMT(BPF_LD | BPF_B | BPF_ABS,
			 NLMSG_HDRLEN + offsetof(struct rtmsg, rtm_protocol)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, proto, 0, 1),
		BPF_STMT(BPF_RET | BPF_K, UINT32_MAX),
		BPF_STMT(BPF_RET | BPF_K, 0),
	};
	const struct sock_fprog program = { ARRAY_SIZE(code), code };

	if (setsockopt(listener, SOL_SOCKET, SO_ATTACH_FILTER, &program, sizeof(program)))
		return srv6_refused(err, errno, "cannot filter the kernel's notifications");
	return 0;
}

/* Each datagram holds exactly one notification, so one read() gives one message. */
int srv6_listener_read(int listener, srv6_nl_handler *handler, void *arg, bool *lost,
		       struct srv6_error *err)
{
	char buffer[SRV6_NL_MESSAGE_MAX] __attribute__((aligned(8)));
	const struct nlmsghdr *message = (const void *)buffer;

	for (int count = 0; count < MOST_AT_A_TIME; count++) {
		const ssize_t len = read(listener, buffer, sizeof(buffer));

		if (len < 0 && (errno == EAGAIN || errno == EINTR))
			break;
		if (len < 0 && errno != ENOBUFS)
			return srv6_refused(err, errno, "cannot read the kernel's notifications");
		if (!nlmsg_ok(message, (int)len))
			*lost = true;
		else if (handler(message, arg, err))
			return -1;
	}
	return 0;
}
