// SPDX-License-Identifier: GPL-2.0-only
/*
 * Encodes a nexthop object as a netlink message, and decodes one. The kernel's constants and
 * structs are repeated here, since its headers before 5.3 lack them.
 */
#include <errno.h>
#include <srv6/nexthop.h>

/* The kernel's NHA_* attributes. */
enum {
	ID = SRV6_NHA_ID,
	GROUP,
	GROUP_TYPE,
	BLACKHOLE,
	OIF,
	GATEWAY,
	ENCAP_TYPE,
	ENCAP,
	MASTER = 10,
	FDB,
	RES_GROUP,
	OP_FLAGS = 14,
	NATTRS
};

#define GROUP_TYPE_RESILIENT 1
/* Converts an enum srv6_resilience to the kernel's NHA_RES_GROUP_* attribute. */
#define RESILIENCE_ATTR(which) ((which) + 1)

/* The kernel's struct nhmsg. */
struct header {
	uint8_t family, scope, protocol, reserved;
	uint32_t flags;
};

/* One member of a group: the kernel's struct nexthop_grp. */
struct member {
	uint32_t id;
	uint8_t weight, weight_high; /* the low and the high byte of (weight - 1) */
	uint16_t reserved;
};

void srv6_nexthop_init(struct srv6_nexthop *nexthop, int family)
{
	memset(nexthop, 0, offsetof(struct srv6_nexthop, path));
	srv6_path_init(&nexthop->path);
	nexthop->nmembers = 0;
	nexthop->family = family;
	nexthop->index = -1;
}

/* Each put_ function in this file returns 0, or non-zero if the message is full. */
static int put_members(struct nl_msg *msg, const struct srv6_nexthop *group)
{
	struct member members[SRV6_MAX_MEMBERS];

	for (unsigned int i = 0; i < group->nmembers; i++) {
		const uint32_t weight = group->members[i].weight - 1;

		members[i] = (struct member){ group->members[i].id, weight & 0xff, weight >> 8 };
	}
	return nla_put(msg, GROUP, (int)(group->nmembers * sizeof(members[0])), members);
}

static int put_timer(struct nl_msg *msg, const struct srv6_nexthop *group,
		     enum srv6_resilience timer)
{
	return nla_put_u32(msg, RESILIENCE_ATTR(timer), group->resilience[timer] * SRV6_USER_HZ);
}

static int put_resilience(struct nl_msg *msg, const struct srv6_nexthop *group)
{
	struct nlattr *nest = nla_nest_start(msg, RES_GROUP | NLA_F_NESTED);

	if (!nest)
		return -1;
	if (nla_put_u16(msg, RESILIENCE_ATTR(SRV6_BUCKETS), group->resilience[SRV6_BUCKETS]))
		return -1;
	if (put_timer(msg, group, SRV6_IDLE_TIMER))
		return -1;
	if (put_timer(msg, group, SRV6_UNBALANCED_TIMER))
		return -1;
	if (nla_nest_end(msg, nest))
		return -1;
	return nla_put_u16(msg, GROUP_TYPE, GROUP_TYPE_RESILIENT);
}

static int put_body(struct nl_msg *msg, const struct srv6_nexthop *nexthop)
{
	const struct srv6_path *path = &nexthop->path;
	const int via_len = (int)srv6_family_bytes(path->via.family);

	if (nexthop->nmembers && put_members(msg, nexthop))
		return -1;
	if (nexthop->resilient && put_resilience(msg, nexthop))
		return -1;
	if (nexthop->blackhole && nla_put_flag(msg, BLACKHOLE))
		return -1;
	if (nexthop->fdb && nla_put_flag(msg, FDB))
		return -1;
	if (path->ifindex && nla_put_u32(msg, OIF, path->ifindex))
		return -1;
	if (path->via.family && nla_put(msg, GATEWAY, via_len, path->via.bytes))
		return -1;
	if (!path->seg6.mode)
		return 0;
	return srv6_seg6_encode(&path->seg6, ENCAP, ENCAP_TYPE, msg);
}

/*
 * Adds the filters that the kernel applies to a dump: the device and its master. The master cannot
 * be checked here afterwards, since the replies do not contain it.
 */
static int put_filter(struct nl_msg *msg, const struct srv6_nexthop *selector)
{
	if (selector->path.ifindex && nla_put_u32(msg, OIF, selector->path.ifindex))
		return -1;
	if (!selector->master_ifindex)
		return 0;
	return nla_put_u32(msg, MASTER, selector->master_ifindex);
}

/* Fills the request. The kernel requires a zeroed header in any request but an add or a replace. */
static int put_request(struct nl_msg *msg, const struct srv6_nexthop *nexthop, enum srv6_verb verb)
{
	struct header header = {};

	if (srv6_verb_makes(verb)) {
		header.family = nexthop->family;
		header.protocol = nexthop->proto;
		header.flags = nexthop->path.flags & RTNH_F_ONLINK;
	}
	if (nlmsg_append(msg, &header, sizeof(header), NLMSG_ALIGNTO))
		return -1;
	if (verb == SRV6_LIST)
		return put_filter(msg, nexthop);
	if (nexthop->id && nla_put_u32(msg, ID, nexthop->id))
		return -1;
	if (!srv6_verb_makes(verb))
		return 0;
	return put_body(msg, nexthop);
}

static int message_type(enum srv6_verb verb)
{
	if (srv6_verb_makes(verb))
		return SRV6_RTM_NEWNEXTHOP;
	return verb == SRV6_DEL ? SRV6_RTM_DELNEXTHOP : SRV6_RTM_GETNEXTHOP;
}

struct nl_msg *srv6_nexthop_encode(const struct srv6_nexthop *nexthop, enum srv6_verb verb,
				   struct srv6_error *err)
{
	struct nl_msg *msg = nlmsg_alloc_simple(message_type(verb), srv6_verb_flags(verb));

	if (!msg || put_request(msg, nexthop, verb)) {
		nlmsg_free(msg);
		srv6_no_memory(err);
		return NULL;
	}
	return msg;
}

static void read_group(const struct nlattr *attr, struct srv6_nexthop *nexthop)
{
	const struct member *members = nla_data(attr);
	const size_t count = nla_len(attr) / sizeof(*members);

	nexthop->nmembers = count;
	if (count > SRV6_MAX_MEMBERS) {
		nexthop->nmembers = SRV6_MAX_MEMBERS;
		nexthop->undescribed = true;
	}
	for (unsigned int i = 0; i < nexthop->nmembers; i++) {
		nexthop->members[i].id = members[i].id;
		nexthop->members[i].weight = (members[i].weight_high << 8 | members[i].weight) + 1;
	}
}

static void read_resilience(const struct nlattr *nest, struct srv6_nexthop *nexthop)
{
	nexthop->resilient = true;
	for (int i = 0; i < SRV6_NRESILIENCE; i++) {
		const struct nlattr *attr = nla_find(nla_data(nest), nla_len(nest),
						     RESILIENCE_ATTR(i));
		const size_t len = attr ? nla_len(attr) : 0;

		if (i == SRV6_BUCKETS && len == sizeof(uint16_t))
			nexthop->resilience[i] = nla_get_u16(attr);
		else if (i != SRV6_BUCKETS && len == sizeof(uint32_t))
			nexthop->resilience[i] = nla_get_u32(attr) / SRV6_USER_HZ;
		else
			nexthop->undescribed = true;
	}
}

/* Parses the message's attributes into `attrs`. Returns false if the message is malformed. */
static bool split_message(const struct nlmsghdr *msg, struct nlattr *attrs[NATTRS])
{
	static const struct nla_policy policy[NATTRS] = {
		[ID] = { NLA_U32 }, [OIF] = { NLA_U32 }, [ENCAP_TYPE] = { NLA_U16 }
	};
	const struct header *header = nlmsg_data(msg);

	if (nlmsg_parse((struct nlmsghdr *)msg, sizeof(*header), attrs, NATTRS - 1, policy))
		return false;
	if (header->family == AF_UNSPEC)
		return !attrs[GATEWAY];
	if (header->family != AF_INET && header->family != AF_INET6)
		return false;
	return !attrs[GATEWAY] || nla_len(attrs[GATEWAY]) == (int)srv6_family_bytes(header->family);
}

int srv6_nexthop_decode(const struct nlmsghdr *msg, struct srv6_nexthop *nexthop,
			struct srv6_error *err)
{
	const struct header *header = nlmsg_data(msg);
	struct srv6_path *path = &nexthop->path;
	struct nlattr *attrs[NATTRS];

	if (!split_message(msg, attrs))
		return srv6_refused(err, EBADMSG, "cannot read a nexthop from the kernel");
	srv6_nexthop_init(nexthop, header->family);
	nexthop->message = msg;
	nexthop->proto = header->protocol;
	nexthop->id = attrs[ID] ? nla_get_u32(attrs[ID]) : 0;
	nexthop->blackhole = attrs[BLACKHOLE];
	nexthop->fdb = attrs[FDB];
	path->flags = header->flags;
	path->ifindex = attrs[OIF] ? nla_get_u32(attrs[OIF]) : 0;
	if (attrs[GATEWAY])
		path->via = srv6_addr_from(header->family, nla_data(attrs[GATEWAY]));
	if (attrs[GROUP])
		read_group(attrs[GROUP], nexthop);
	if (attrs[RES_GROUP])
		read_resilience(attrs[RES_GROUP], nexthop);
	if (attrs[ENCAP_TYPE] &&
	    !srv6_path_decode_encap(nla_get_u16(attrs[ENCAP_TYPE]), attrs[ENCAP], path))
		nexthop->undescribed = true;
	return 0;
}
