// SPDX-License-Identifier: GPL-2.0-only
/*
 * Lists a scenario's routes with a netlink dump. A dump walks the whole table without doing
 * look-ups, so a bug in the kernel's look-up code cannot affect the list.
 */
#include <srv6/fib.h>
#include <srv6/file.h>

#include "agent/routes.h"

struct listing {
	struct netns_facts *facts;
	FILE *packed;
	uint32_t table; /* the routing table that the dump is currently listing */
	/*
	 * That table's prefixes so far: `rejecting` has those whose routes reject packets, and
	 * `leading` has the others.
	 */
	struct table leading, rejecting;
	struct srv6_prefix previous;
};

/*
 * Counts the route if it is one of the scenario's. Those have the protocol "static", unlike the
 * routes that the kernel adds itself.
 */
static int count_route(const struct srv6_route *route, void *arg, struct srv6_error *err)
{
	struct netns_facts *facts = arg;

	if (route->table == facts->table && route->proto == RTPROT_STATIC)
		facts->routes++;
	return 0;
}

struct dump {
	srv6_route_visitor *visit;
	void *arg;
};

static int dump_routes(const struct netns *netns, const void *arg, struct srv6_error *err)
{
	const struct dump *dump = arg;

	return srv6_fib_list_all(netns->nl, netns->family, dump->visit, dump->arg, err);
}

static int list_within(const struct netns *netns, srv6_route_visitor *visit, void *arg,
		       struct srv6_error *err)
{
	const struct dump dump = { visit, arg };

	return netns_call(netns, dump_routes, &dump, err);
}

int routes_count(const struct netns *netns, struct netns_facts *facts, struct srv6_error *err)
{
	*facts = netns->facts;
	/*
	 * No table was loaded, so skip the dump. It could be slow: a scenario file may have a
	 * million routes of its own.
	 */
	if (!facts->table)
		return 0;
	return list_within(netns, count_route, facts, err);
}

static int write_group(struct listing *listing, struct table *prefixes, struct srv6_error *err)
{
	struct route_group group = { listing->table, prefixes == &listing->rejecting };
	uint8_t *packed = table_pack(prefixes, &group.packed_len);

	table_free(prefixes);
	if (!packed)
		return srv6_no_memory(err);
	fwrite(&group, sizeof(group), 1, listing->packed);
	fwrite(packed, 1, group.packed_len, listing->packed);
	free(packed);
	return 0;
}

static int write_table(struct listing *listing, struct srv6_error *err)
{
	if (write_group(listing, &listing->leading, err))
		return -1;
	return write_group(listing, &listing->rejecting, err);
}

/*
 * Returns true if a look-up could find this route. Our look-ups never match a source-specific
 * route, and the kernel skips a route whose next hops are all dead.
 */
static bool can_match(const struct srv6_route *route)
{
	if (route->from.len)
		return false;
	for (unsigned int i = 0; i < route->npaths; i++)
		if (!(route->paths[i].flags & RTNH_F_DEAD))
			return true;
	return !route->npaths;
}

static bool rejects(const struct srv6_route *route)
{
	return route->type == RTN_BLACKHOLE || route->type == RTN_UNREACHABLE ||
	       route->type == RTN_PROHIBIT || route->type == RTN_THROW;
}

static int list_route(const struct srv6_route *route, void *arg, struct srv6_error *err)
{
	struct listing *listing = arg;
	struct srv6_prefix prefix = route->dst;

	count_route(route, listing->facts, err);
	if (route->table != listing->table) {
		if (write_table(listing, err))
			return -1;
		listing->table = route->table;
		listing->previous = (struct srv6_prefix){};
	}
	prefix.addr.family = route->family;
	/*
	 * Keep only the first usable route of each prefix. The dump lists a prefix's routes
	 * together, with the preferred one first.
	 */
	if (!can_match(route) || !memcmp(&prefix, &listing->previous, sizeof(prefix)))
		return 0;
	listing->previous = prefix;
	return table_add(rejects(route) ? &listing->rejecting : &listing->leading, &prefix, err);
}

void *routes_list(const struct netns *netns, struct netns_facts *facts, size_t *len,
		  struct srv6_error *err)
{
	char *packed = NULL;
	struct listing listing = { facts, open_memstream(&packed, len), RT_TABLE_MAIN };
	int ret;

	if (!listing.packed) {
		srv6_no_memory(err);
		return NULL;
	}
	*facts = netns->facts;
	ret = list_within(netns, list_route, &listing, err);
	if (!ret)
		ret = write_table(&listing, err);
	table_free(&listing.leading);
	table_free(&listing.rejecting);
	if (srv6_memstream_close(listing.packed, ret, err)) {
		free(packed);
		return NULL;
	}
	return packed;
}
