// SPDX-License-Identifier: GPL-2.0-only
/* The kernel's nexthop objects. */
#include <errno.h>
#include <srv6/nexthop.h>

bool srv6_nexthop_matches(const struct srv6_nexthop *selector, const struct srv6_nexthop *nexthop)
{
	return (!selector->id || selector->id == nexthop->id) &&
	       (!selector->family || selector->family == nexthop->family) &&
	       (!selector->proto || selector->proto == nexthop->proto) &&
	       (!selector->groups || nexthop->nmembers) && (!selector->fdb || nexthop->fdb) &&
	       srv6_path_matches(&selector->path, &nexthop->path);
}

bool srv6_nexthop_equal(const struct srv6_nexthop *a, const struct srv6_nexthop *b)
{
	return a->family == b->family && a->blackhole == b->blackhole && a->fdb == b->fdb &&
	       a->resilient == b->resilient && a->undescribed == b->undescribed &&
	       !memcmp(a->resilience, b->resilience, sizeof(a->resilience)) &&
	       a->nmembers == b->nmembers &&
	       !memcmp(a->members, b->members, a->nmembers * sizeof(a->members[0])) &&
	       srv6_path_fulfils(&a->path, &b->path);
}

bool srv6_nexthop_can_become(const struct srv6_nexthop *is, const struct srv6_nexthop *wanted)
{
	return !is->nmembers == !wanted->nmembers && is->resilient == wanted->resilient &&
	       is->resilience[SRV6_BUCKETS] == wanted->resilience[SRV6_BUCKETS];
}

struct walk {
	const struct srv6_nexthop *selector;
	srv6_nexthop_visitor *visit;
	void *arg;
};

static int visit_reply(const struct nlmsghdr *reply, void *arg, struct srv6_error *err)
{
	const struct walk *walk = arg;
	struct srv6_nexthop nexthop;

	if (srv6_nexthop_decode(reply, &nexthop, err))
		return -1;
	return walk->selector && !srv6_nexthop_matches(walk->selector, &nexthop) ?
		       0 :
		       walk->visit(&nexthop, walk->arg, err);
}

static int ask(struct srv6_nl *nl, enum srv6_verb verb, const struct srv6_nexthop *nexthop,
	       int flags, struct walk walk, struct srv6_error *err)
{
	struct nl_msg *request = srv6_nexthop_encode(nexthop, verb, err);

	if (!request)
		return -1;
	nlmsg_hdr(request)->nlmsg_flags |= flags;
	if (!srv6_nl_ask(nl, request, visit_reply, &walk, err))
		return 0;
	return err->errnum == ENOENT ? srv6_hint(err, "there is no nexthop %u", nexthop->id) : -1;
}

static int keep_id(const struct srv6_nexthop *nexthop, void *id, struct srv6_error *err)
{
	*(uint32_t *)id = nexthop->id;
	return 0;
}

int srv6_nexthop_change(struct srv6_nl *nl, enum srv6_verb verb, struct srv6_nexthop *nexthop,
			struct srv6_error *err)
{
	if (!ask(nl, verb, nexthop, nexthop->id ? 0 : NLM_F_ECHO,
		 (struct walk){ NULL, keep_id, &nexthop->id }, err))
		return 0;
	if (err->errnum == EEXIST)
		return srv6_hint(err, "nexthop %u exists: use 'nexthop replace'", nexthop->id);
	if (nexthop->path.seg6.mode)
		return srv6_seg6_explain(&nexthop->path.seg6, err);
	return err->errnum == EOPNOTSUPP ? srv6_hint(err, "nexthop objects need Linux 5.3") : -1;
}

int srv6_nexthop_list(struct srv6_nl *nl, const struct srv6_nexthop *selector,
		      srv6_nexthop_visitor *visit, void *arg, struct srv6_error *err)
{
	struct srv6_nexthop all;

	srv6_nexthop_init(&all, AF_UNSPEC);
	/* A kernel that lacks them has none. */
	return ask(nl, SRV6_LIST, &all, 0, (struct walk){ selector, visit, arg }, err) &&
			       err->errnum != EOPNOTSUPP ?
		       -1 :
		       0;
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
	srv6_nexthop_init(nexthop, AF_UNSPEC);
	nexthop->id = id;
	return ask(nl, SRV6_GET, nexthop, 0, (struct walk){ NULL, keep_copy, nexthop }, err);
}

static int write_id(const struct srv6_nexthop *nexthop, void *ids, struct srv6_error *err)
{
	return fwrite(&nexthop->id, sizeof(nexthop->id), 1, ids) ? 0 : srv6_no_memory(err);
}

int srv6_nexthop_flush(struct srv6_nl *nl, const struct srv6_nexthop *selector,
		       struct srv6_error *err)
{
	struct srv6_nexthop doomed;
	uint32_t *ids = NULL;
	size_t size = 0;
	FILE *list = open_memstream((char **)&ids, &size);
	int ret = list ? srv6_nexthop_list(nl, selector, write_id, list, err) : srv6_no_memory(err);

	if (list && fclose(list) && !ret)
		ret = srv6_no_memory(err);
	srv6_nexthop_init(&doomed, AF_UNSPEC);
	/* A group goes with its last member. */
	for (size_t i = 0; !ret && i < size / sizeof(*ids); i++) {
		doomed.id = ids[i];
		ret = srv6_nexthop_change(nl, SRV6_DEL, &doomed, err) && err->errnum != ENOENT ?
			      -1 :
			      0;
	}
	free(ids);
	return ret;
}

int srv6_nexthop_check_family(struct srv6_nl *nl, uint32_t id, int family, struct srv6_error *err)
{
	struct srv6_nexthop found, member;
	struct srv6_error absent;

	if (srv6_nexthop_get(nl, id, &found, &absent) || found.family == family)
		return 0;
	for (unsigned int i = 0; i < found.nmembers; i++)
		if (!srv6_nexthop_get(nl, found.members[i].id, &member, &absent) &&
		    member.family == family)
			return 0;
	return srv6_bad_input(err, "nexthop %u is %s, not %s", id,
			      srv6_family_name(family == AF_INET ? AF_INET6 : AF_INET),
			      srv6_family_name(family));
}
