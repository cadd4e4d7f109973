// SPDX-License-Identifier: GPL-2.0-only
/*
 * Lists the buckets of resilient nexthop groups, for `nexthop bucket show`. The kernel manages the
 * buckets, so they can be shown but not configured.
 */
#include <errno.h>
#include <srv6/nexthop.h>

#define GET_BUCKET 118 /* the kernel's RTM_GETNEXTHOPBUCKET */
#define HEADER_BYTES 8 /* sizeof(struct nhmsg) */
#define NHA_RES_BUCKET 13

/* The kernel's NHA_RES_BUCKET_* attributes, which are nested in NHA_RES_BUCKET. */
enum {
	INDEX = 1,
	IDLE_TIME,
	NH_ID,
	NATTRS
};

struct walk {
	const struct srv6_nexthop *selector;
	srv6_bucket_visitor *visit;
	void *arg;
};

static bool decode(const struct nlmsghdr *reply, struct srv6_bucket *bucket)
{
	static const struct nla_policy policy[NATTRS] = {
		[INDEX] = { NLA_U16 }, [IDLE_TIME] = { NLA_U64 }, [NH_ID] = { NLA_U32 }
	};
	struct nlmsghdr *message = (struct nlmsghdr *)reply;
	struct nlattr *id = nlmsg_find_attr(message, HEADER_BYTES, SRV6_NHA_ID);
	struct nlattr *nest = nlmsg_find_attr(message, HEADER_BYTES, NHA_RES_BUCKET);
	struct nlattr *attrs[NATTRS];

	if (!id || !nest || nla_parse_nested(attrs, NATTRS - 1, nest, policy))
		return false;
	if (!attrs[INDEX] || !attrs[IDLE_TIME] || !attrs[NH_ID])
		return false;
	*bucket = (struct srv6_bucket){ nla_get_u32(id), nla_get_u16(attrs[INDEX]),
					nla_get_u32(attrs[NH_ID]), nla_get_u64(attrs[IDLE_TIME]) };
	return true;
}

static int visit_reply(const struct nlmsghdr *reply, void *arg, struct srv6_error *err)
{
	const struct walk *walk = arg;
	const struct srv6_nexthop *selector = walk->selector;
	struct srv6_bucket bucket;

	if (!decode(reply, &bucket))
		return srv6_refused(err, EBADMSG, "cannot read a bucket from the kernel");
	if (selector->member && selector->member != bucket.nhid)
		return 0;
	if (selector->index >= 0 && (uint32_t)selector->index != bucket.index)
		return 0;
	return walk->visit(&bucket, walk->arg, err);
}

int srv6_bucket_list(struct srv6_nl *nl, const struct srv6_nexthop *selector,
		     srv6_bucket_visitor *visit, void *arg, struct srv6_error *err)
{
	/* A dump of buckets takes the same filters as a dump of nexthops, plus the group's id. */
	struct nl_msg *request = srv6_nexthop_encode(selector, SRV6_LIST, err);
	struct walk walk = { selector, visit, arg };

	if (!request)
		return -1;
	nlmsg_hdr(request)->nlmsg_type = GET_BUCKET;
	/* This cannot fail, since a new message has a page of room. */
	if (selector->id)
		nla_put_u32(request, SRV6_NHA_ID, selector->id);
	if (!srv6_nl_ask(nl, request, visit_reply, &walk, err))
		return 0;
	if (err->errnum == EOPNOTSUPP)
		return srv6_hint(err, "resilient groups need Linux 5.13");
	return -1;
}
