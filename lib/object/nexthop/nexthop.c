// SPDX-License-Identifier: GPL-2.0-only
/* Compares nexthop objects, and sends the requests that list, change and flush them. */
#include <errno.h>
#include <srv6/array.h>
#include <srv6/file.h>
#include <srv6/nexthop.h>

bool srv6_nexthop_matches(const struct srv6_nexthop *selector, const struct srv6_nexthop *nexthop)
{
	if (selector->id && selector->id != nexthop->id)
		return false;
	if (selector->family && selector->family != nexthop->family)
		return false;
	if (selector->proto && selector->proto != nexthop->proto)
		return false;
	if (selector->groups && !nexthop->nmembers)
		return false;
	if (selector->fdb && !nexthop->fdb)
		return false;
	return srv6_path_matches(&selector->path, &nexthop->path);
}

static bool same_group(const struct srv6_nexthop *a, const struct srv6_nexthop *b)
{
	if (a->nmembers != b->nmembers || a->resilient != b->resilient)
		return false;
	return !memcmp(a->members, b->members, a->nmembers * sizeof(a->members[0])) &&
	       !memcmp(a->resilience, b->resilience, sizeof(a->resilience));
}

bool srv6_nexthop_equal(const struct srv6_nexthop *a, const struct srv6_nexthop *b)
{
	if (a->family != b->family || a->blackhole != b->blackhole || a->fdb != b->fdb ||
	    a->undescribed != b->undescribed)
		return false;
	return same_group(a, b) && srv6_path_fulfils(&a->path, &b->path);
}

struct walk {
	const struct srv6_nexthop *selector; /* NULL selects all nexthops */
	srv6_nexthop_visitor *visit;
	void *arg;
};

static int visit_reply(const struct nlmsghdr *reply, void *arg, struct srv6_error *err)
{
	const struct walk *walk = arg;
	struct srv6_nexthop nexthop;

	if (srv6_nexthop_decode(reply, &nexthop, err))
		return -1;
	if (walk->selector && !srv6_nexthop_matches(walk->selector, &nexthop))
		return 0;
	return walk->visit(&nexthop, walk->arg, err);
}

static int ask(struct srv6_nl *nl, enum srv6_verb verb, const struct srv6_nexthop *nexthop,
	       int flags, struct walk *walk, struct srv6_error *err)
{
	struct nl_msg *request = srv6_nexthop_encode(nexthop, verb, err);

	if (!request)
		return -1;
	nlmsg_hdr(request)->nlmsg_flags |= flags;
	if (!srv6_nl_ask(nl, request, visit_reply, walk, err))
		return 0;
	if (err->errnum == ENOENT)
		return srv6_hint(err, "there is no nexthop %u", nexthop->id);
	return -1;
}

static int keep_id(const struct srv6_nexthop *nexthop, void *id, struct srv6_error *err)
{
	*(uint32_t *)id = nexthop->id;
	return 0;
}

int srv6_nexthop_change(struct srv6_nl *nl, enum srv6_verb verb, struct srv6_nexthop *nexthop,
			struct srv6_error *err)
{
	/* If no id is given, ask for an echo of the new nexthop, to learn the id that it got. */
	const int flags = nexthop->id ? 0 : NLM_F_ECHO;
	struct walk walk = { NULL, keep_id, &nexthop->id };

	if (!ask(nl, verb, nexthop, flags, &walk, err))
		return 0;
	if (err->errnum == EEXIST)
		return srv6_hint(err, "nexthop %u exists: use 'nexthop replace'", nexthop->id);
	if (nexthop->path.seg6.mode)
		return srv6_seg6_explain(&nexthop->path.seg6, err);
	if (err->errnum == EOPNOTSUPP)
		return srv6_hint(err, "nexthop objects need Linux 5.3");
	return -1;
}

int srv6_nexthop_list(struct srv6_nl *nl, const struct srv6_nexthop *selector,
		      srv6_nexthop_visitor *visit, void *arg, struct srv6_error *err)
{
	struct walk walk = { selector, visit, arg };
	struct srv6_nexthop all;

	srv6_nexthop_init(&all, AF_UNSPEC);
	if (!ask(nl, selector && selector->id ? SRV6_GET : SRV6_LIST, selector ?: &all, 0, &walk,
		 err))
		return 0;
	/* An unknown id, or a kernel without nexthop objects, gives an empty list. */
	return err->errnum == EOPNOTSUPP || err->errnum == ENOENT ? 0 : -1;
}

static int keep_copy(const struct srv6_nexthop *nexthop, void *arg, struct srv6_error *err)
{
	struct srv6_nexthop *copy = arg;

	*copy = *nexthop;
	copy->message = NULL;
	return 0;
}

int srv6_nexthop_get(struct srv6_nl *nl, uint32_t id, struct srv6_nexthop *nexthop,
		     struct srv6_error *err)
{
	struct walk walk = { NULL, keep_copy, nexthop };

	srv6_nexthop_init(nexthop, AF_UNSPEC);
	nexthop->id = id;
	return ask(nl, SRV6_GET, nexthop, 0, &walk, err);
}

static int note_id(const struct srv6_nexthop *nexthop, void *ids, struct srv6_error *err)
{
	return srv6_push(ids, nexthop->id, err);
}

int srv6_nexthop_flush(struct srv6_nl *nl, const struct srv6_nexthop *selector,
		       struct srv6_error *err)
{
	struct srv6_nexthop nexthop;
	UT_array ids = {};
	int ret = srv6_nexthop_list(nl, selector, note_id, &ids, err);

	srv6_nexthop_init(&nexthop, AF_UNSPEC);
	srv6_for_each_item(uint32_t, id, &ids) {
		nexthop.id = *id;
		/* Ignore ENOENT: the kernel deletes a group when its last member is deleted. */
		if (!ret && srv6_nexthop_change(nl, SRV6_DEL, &nexthop, err) &&
		    err->errnum != ENOENT)
			ret = -1;
	}
	srv6_array_free(&ids);
	return ret;
}
