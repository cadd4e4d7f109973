// SPDX-License-Identifier: GPL-2.0-only
/*
 * Converts routes and route selectors to struct srv6_traits, a fixed-size summary that lets many
 * selectors be checked quickly against many routes. It is only a first filter, so a selector's
 * traits must never exclude a route that srv6_route_matches() accepts.
 */
#include "row.h"

static struct srv6_traits values_of(const struct srv6_route *route, const struct srv6_path *path)
{
	struct srv6_traits values = {
		.family = route->family,
		.table = route->table,
		.type = route->type,
		.proto = route->proto,
		.scope = route->scope,
		.metric = route->metric,
		.tos = route->tos,
		.nhid = route->nhid,
		.ifindex = path->ifindex,
		.encap = path->encap_type,
		.dst_len = route->dst.len,
	};
	const struct srv6_addr *src = route->src.family ? &route->src : &route->src_within.addr;
	const struct srv6_addr *via = path->via.family ? &path->via : &route->via_within.addr;

	memcpy(values.dst, route->dst.addr.bytes, sizeof(values.dst));
	memcpy(values.from, route->from.addr.bytes, sizeof(values.from));
	memcpy(values.src, src->bytes, sizeof(values.src));
	memcpy(values.via, via->bytes, sizeof(values.via));
	return values;
}

static uint32_t all_if(bool asked)
{
	return asked ? UINT32_MAX : 0;
}

static unsigned int asked_bits(const struct srv6_addr *exact, const struct srv6_prefix *within)
{
	return exact->family ? srv6_family_bits(exact->family) : within->len;
}

/* Returns a mask of the fields that the selector gives. visit_selector() adds the destination. */
static struct srv6_traits mask_of(const struct srv6_route *selector)
{
	const struct srv6_path *path = &selector->paths[0];
	const unsigned int has = selector->has;
	struct srv6_traits mask = {
		.family = all_if(selector->family),
		.table = all_if(selector->table),
		.type = all_if(has & SRV6_HAS_TYPE),
		.proto = all_if(has & SRV6_HAS_PROTO),
		.scope = all_if(has & SRV6_HAS_SCOPE),
		.metric = all_if(has & SRV6_HAS_METRIC),
		.tos = all_if(has & SRV6_HAS_TOS),
		.nhid = all_if(selector->nhid),
		.ifindex = all_if(path->ifindex),
		.encap = all_if(path->encap_type),
	};

	/* The host bits of a prefix are always 0, so an exact match can compare all the bits. */
	if ((has & SRV6_HAS_FROM) && selector->from_match == SRV6_MATCH_EXACT)
		memset(mask.from, 0xff, sizeof(mask.from));
	if ((has & SRV6_HAS_FROM) && selector->from_match == SRV6_MATCH_ROOT)
		srv6_traits_mask(mask.from, selector->from.len);
	srv6_traits_mask(mask.src, asked_bits(&selector->src, &selector->src_within));
	srv6_traits_mask(mask.via, asked_bits(&path->via, &selector->via_within));
	return mask;
}

static int visit_selector(const struct srv6_route *selector, srv6_traits_visitor *visit, void *arg,
			  struct srv6_error *err)
{
	struct srv6_traits values = values_of(selector, selector->paths);
	struct srv6_traits mask = mask_of(selector);
	struct srv6_prefix dst = selector->dst;

	if (!(selector->has & SRV6_HAS_DST))
		return visit(&values, &mask, arg, err);
	if (selector->match == SRV6_MATCH_ROOT) {
		srv6_traits_mask(mask.dst, dst.len);
		return visit(&values, &mask, arg, err);
	}
	/*
	 * Visit the prefix itself. For `match`, which selects the routes that contain the prefix,
	 * also visit each shorter prefix.
	 */
	mask.dst_len = UINT32_MAX;
	memset(mask.dst, 0xff, sizeof(mask.dst));
	for (;; dst.len--) {
		srv6_prefix_mask(&dst);
		values.dst_len = dst.len;
		memcpy(values.dst, dst.addr.bytes, sizeof(values.dst));
		if (visit(&values, &mask, arg, err))
			return -1;
		if (selector->match == SRV6_MATCH_EXACT || !dst.len)
			return 0;
	}
}

int srv6_route_traits(const struct srv6_change *change, srv6_traits_visitor *visit, void *arg,
		      struct srv6_error *err)
{
	const struct srv6_route *route = &change->route;

	if (route->is_cached)
		return 0;
	if (!srv6_verb_makes(change->verb))
		return visit_selector(route, visit, arg, err);
	for (unsigned int i = 0; i < route->npaths; i++) {
		const struct srv6_traits values = values_of(route, &route->paths[i]);

		if (visit(&values, NULL, arg, err))
			return -1;
	}
	return 0;
}
