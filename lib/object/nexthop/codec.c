// SPDX-License-Identifier: GPL-2.0-only
/* A nexthop object to and from netlink. The ABI is spelled out, since headers before 5.3 lack it. */
#include <errno.h>
#include <srv6/nexthop.h>

enum {
	NEW_NEXTHOP = 104,
	DEL_NEXTHOP,
	GET_NEXTHOP
};

/* NHA_* */
enum {
	ID = 1,
	GROUP,
	GROUP_TYPE,
	BLACKHOLE,
	OIF,
	GATEWAY,
	ENCAP_TYPE,
	ENCAP,
	FDB = 11,
	RES_GROUP,
	OP_FLAGS = 14,
	NATTRS
};

struct header {
	uint8_t family, scope, protocol, reserved;
	uint32_t flags;
};

/* The weight, less one. */
struct member {
	uint32_t id;
	uint8_t weight, weight_high;
	uint16_t reserved;
};

void srv6_nexthop_init(struct srv6_nexthop *nexthop, int family)
{
	memset(nexthop, 0, offsetof(struct srv6_nexthop, path));
	srv6_path_init(&nexthop->path);
	nexthop->nmembers = 0;
	nexthop->family = family;
}

/* Each put_ function returns 0, or something else if the message is full. */
static int put_group(struct nl_msg *msg, const struct srv6_nexthop *nexthop)
{
	const uint32_t *values = nexthop->resilience;
	struct member members[SRV6_MAX_MEMBERS];
	struct nlattr *nest;

	for (unsigned int i = 0; i < nexthop->nmembers; i++) {
		const uint32_t weight = nexthop->members[i].weight - 1;

		members[i] = (struct member){ nexthop->members[i].id, weight & 0xff, weight >> 8 };
	}
	if (nla_put(msg, GROUP, (int)(nexthop->nmembers * sizeof(members[0])), members))
		return -1;
	if (!nexthop->resilient)
		return 0;
	nest = nla_nest_start(msg, RES_GROUP | NLA_F_NESTED);
	return !nest || nla_put_u16(msg, 1 + SRV6_BUCKETS, values[SRV6_BUCKETS]) ||
	       nla_put_u32(msg, 1 + SRV6_IDLE_TIMER, values[SRV6_IDLE_TIMER] * SRV6_USER_HZ) ||
	       nla_put_u32(msg, 1 + SRV6_UNBALANCED_TIMER,
			   values[SRV6_UNBALANCED_TIMER] * SRV6_USER_HZ) ||
	       nla_nest_end(msg, nest) || nla_put_u16(msg, GROUP_TYPE, 1);
}

static int put_body(struct nl_msg *msg, const struct srv6_nexthop *nexthop)
{
	const struct srv6_path *path = &nexthop->path;

	return (nexthop->nmembers && put_group(msg, nexthop)) ||
	       (nexthop->blackhole && nla_put_flag(msg, BLACKHOLE)) ||
	       (nexthop->fdb && nla_put_flag(msg, FDB)) ||
	       (path->ifindex && nla_put_u32(msg, OIF, path->ifindex)) ||
	       (path->via.family &&
		nla_put(msg, GATEWAY, (int)srv6_family_bytes(path->via.family), path->via.bytes)) ||
	       (path->seg6.mode && srv6_seg6_encode(&path->seg6, ENCAP, ENCAP_TYPE, msg));
}

struct nl_msg *srv6_nexthop_encode(const struct srv6_nexthop *nexthop, enum srv6_verb verb,
				   struct srv6_error *err)
{
	const bool makes = verb == SRV6_ADD || verb == SRV6_REPLACE;
	struct nl_msg *msg = nlmsg_alloc_simple(makes		 ? NEW_NEXTHOP :
						verb == SRV6_DEL ? DEL_NEXTHOP :
								   GET_NEXTHOP,
						srv6_verb_flags(verb));
	struct header header = {};

	if (makes)
		header = (struct header){ nexthop->family, .protocol = nexthop->proto,
					  .flags = nexthop->path.flags & RTNH_F_ONLINK };
	if (msg && !nlmsg_append(msg, &header, sizeof(header), NLMSG_ALIGNTO) &&
	    (verb == SRV6_LIST || !nexthop->id || !nla_put_u32(msg, ID, nexthop->id)) &&
	    (!makes || !put_body(msg, nexthop)))
		return msg;
	nlmsg_free(msg);
	srv6_no_memory(err);
	return NULL;
}

static void read_group(const struct nlattr *attr, struct srv6_nexthop *nexthop)
{
	const struct member *members = nla_data(attr);
	const size_t count = nla_len(attr) / sizeof(*members);

	nexthop->undescribed |= count > SRV6_MAX_MEMBERS;
	nexthop->nmembers = count > SRV6_MAX_MEMBERS ? SRV6_MAX_MEMBERS : count;
	for (unsigned int i = 0; i < nexthop->nmembers; i++) {
		nexthop->members[i].id = members[i].id;
		nexthop->members[i].weight = (members[i].weight_high << 8 | members[i].weight) + 1;
	}
}

static void read_resilience(const struct nlattr *nest, struct srv6_nexthop *nexthop)
{
	nexthop->resilient = true;
	for (int i = 0; i < SRV6_NRESILIENCE; i++) {
		const struct nlattr *attr = nla_find(nla_data(nest), nla_len(nest), 1 + i);

		if (!attr || nla_len(attr) != (i == SRV6_BUCKETS ? 2 : 4))
			nexthop->undescribed = true;
		else
			nexthop->resilience[i] = i == SRV6_BUCKETS ?
							 nla_get_u16(attr) :
							 nla_get_u32(attr) / SRV6_USER_HZ;
	}
}

int srv6_nexthop_decode(const struct nlmsghdr *msg, struct srv6_nexthop *nexthop,
			struct srv6_error *err)
{
	static const struct nla_policy policy[NATTRS] = {
		[ID] = { NLA_U32 }, [OIF] = { NLA_U32 }, [ENCAP_TYPE] = { NLA_U16 }
	};
	const struct header *header = nlmsg_data(msg);
	struct srv6_path *path = &nexthop->path;
	struct nlattr *attrs[NATTRS];

	if (nlmsg_parse((struct nlmsghdr *)msg, sizeof(*header), attrs, NATTRS - 1, policy) ||
	    (header->family && header->family != AF_INET && header->family != AF_INET6) ||
	    (attrs[GATEWAY] && (!header->family ||
				nla_len(attrs[GATEWAY]) != (int)srv6_family_bytes(header->family))))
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
