// SPDX-License-Identifier: GPL-2.0-only
/*
 * Two IPv6 routes are called twins here if they differ only in their encapsulation, which `route
 * append` allows. The kernel's delete ignores the encapsulation, and removes the first twin. So
 * srv6ctl refuses a delete or a flush that selects only the second twin.
 */
#include <srv6/fib.h>

int srv6_route_refuse_twin(const struct srv6_route *earlier, const struct srv6_route *target,
			   struct srv6_error *err)
{
	const struct srv6_path *a = earlier->paths, *b = target->paths;
	char prefix[SRV6_ADDR_TEXT];

	if (target->family != AF_INET6 || !srv6_route_has_same_key(earlier, target) ||
	    earlier->proto != target->proto || earlier->nhid || target->nhid ||
	    a->ifindex != b->ifindex || (b->via.family && !srv6_addr_equal(&a->via, &b->via)))
		return 0;
	return srv6_refused(
		err, 0,
		"the kernel would delete another route to %s instead, which comes first and differs only in its encapsulation; delete both, and add that one again",
		srv6_prefix_format(&target->dst, prefix));
}

struct search {
	const struct srv6_route *selector;
	bool is_flush, is_done;
	/* The last route so far that the selector does not match. Its family is 0 if none. */
	struct srv6_route spared;
};

static int check_route(const struct srv6_route *route, void *arg, struct srv6_error *err)
{
	struct search *search = arg;

	if (search->is_done)
		return 0;
	if (!srv6_route_matches(search->selector, route))
		return srv6_route_keep(route, &search->spared, err);
	search->is_done = !search->is_flush;
	return search->spared.family ? srv6_route_refuse_twin(&search->spared, route, err) : 0;
}

int srv6_fib_refuse_twins(struct srv6_nl *nl, const struct srv6_route *selector,
			  enum srv6_verb verb, struct srv6_error *err)
{
	struct srv6_route any_encap;
	struct search search; /* has no initialiser, because zeroing such a large struct is slow */

	if (selector->family == AF_INET || selector->multipath || !selector->paths->encap_type)
		return 0;
	search.selector = selector;
	search.is_flush = verb == SRV6_FLUSH;
	search.is_done = false;
	search.spared.family = AF_UNSPEC;
	srv6_route_copy(&any_encap, selector);
	any_encap.family = AF_INET6;
	any_encap.paths->encap_type = 0;
	any_encap.paths->seg6.mode = NULL;
	return srv6_fib_list(nl, &any_encap, check_route, &search, err);
}
