// SPDX-License-Identifier: GPL-2.0-only
/*
 * Adds the route to tunsrc; see way_back.h. The test for an existing route connects a UDP socket,
 * which does a route look-up but sends nothing.
 */
#include <arpa/inet.h>
#include <errno.h>

#include <srv6/command.h>
#include <srv6/tunsrc.h>

#include "agent/way_back.h"
#include "base/io.h"

static bool has_route(const struct in6_addr *address)
{
	const struct sockaddr_in6 to = { AF_INET6, htons(1), .sin6_addr = *address };
	const int fd = socket(AF_INET6, SOCK_DGRAM | SOCK_CLOEXEC, 0);
	const bool is_unreachable = fd >= 0 && connect(fd, &to, sizeof(to)) && errno == ENETUNREACH;

	close_if_open(fd);
	return !is_unreachable;
}

static int add_within(const struct netns *netns, const void *unused, struct srv6_error *err)
{
	char text[INET6_ADDRSTRLEN];
	struct in6_addr tunsrc;

	/* A kernel without seg6 has no tunsrc, so a failure to read it is not an error. */
	if (srv6_tunsrc_get(&tunsrc, err) || IN6_IS_ADDR_UNSPECIFIED(&tunsrc) || has_route(&tunsrc))
		return 0;
	inet_ntop(AF_INET6, &tunsrc, text, sizeof(text));
	return srv6_command_send(netns->nl, SRV6_WORDS("route", "add", text, "dev", IN_DEV), err);
}

int way_back_add(const struct netns *netns, struct srv6_error *err)
{
	return netns_call(netns, add_within, NULL, err);
}
