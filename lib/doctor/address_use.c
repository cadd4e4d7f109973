// SPDX-License-Identifier: GPL-2.0-only
/*
 * Finds out whether any route or socket of this host relies on one of the host's addresses, so that
 * the doctor does not suggest removing an address that is in use. When in doubt, the address counts
 * as used.
 */
#include <srv6/fib.h>
#include <srv6/lines.h>

#include "context.h"

struct search {
	const struct srv6_addr *address;
	unsigned int ifindex;
	bool is_used;
};

static bool is_address(const struct search *search, const struct srv6_addr *other)
{
	return other->family == AF_INET6 &&
	       !memcmp(other->bytes, search->address->bytes, sizeof(other->bytes));
}

/*
 * The address counts as used if it is a route's preferred source, or if we route anything over its
 * link. In the second case the neighbour on that link may well use the address as its gateway.
 */
static int spot_route(const struct srv6_route *route, void *arg, struct srv6_error *err)
{
	struct search *search = arg;
	const bool is_own_host_route = route->dst.len == 128 &&
				       is_address(search, &route->dst.addr);

	search->is_used |= is_address(search, &route->src);
	if (route->type != RTN_UNICAST || is_own_host_route ||
	    doctor_is_link_local(&route->dst.addr))
		return 0;
	for (unsigned int i = 0; i < route->npaths; i++)
		search->is_used |= route->paths[i].ifindex == search->ifindex &&
				   !route->paths[i].seg6.mode;
	return 0;
}

/* A line of /proc/net/tcp6 or udp6 has a slot number, a colon, and then the local address. */
static int spot_socket(char *line, void *local, struct srv6_error *err)
{
	return starts_with(strchrnul(line, ':'), local);
}

/*
 * Returns true if a socket in the listing is bound to the address, or if the listing cannot be
 * read. The kernel prints an address as four 32-bit words in host byte order, followed by a colon
 * and the port.
 */
static bool has_socket(const char *listing, const struct srv6_addr *address)
{
	struct srv6_error unknown;
	uint32_t words[4];
	char local[64];

	memcpy(words, address->bytes, sizeof(words));
	snprintf(local, sizeof(local), ": %08X%08X%08X%08X:", words[0], words[1], words[2],
		 words[3]);
	return srv6_file_visit_lines(listing, spot_socket, local, &unknown) != 0;
}

bool doctor_address_is_used(struct doctor *doctor, const struct srv6_addr *address,
			    unsigned int ifindex)
{
	struct search search = { address, ifindex };
	struct srv6_error unknown;

	return srv6_fib_list_all(doctor->nl, AF_INET6, spot_route, &search, &unknown) ||
	       search.is_used || has_socket("/proc/thread-self/net/tcp6", address) ||
	       has_socket("/proc/thread-self/net/udp6", address);
}
