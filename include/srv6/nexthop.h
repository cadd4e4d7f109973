/* SPDX-License-Identifier: GPL-2.0-only */
/* The kernel's nexthop objects and nexthop groups, as in ip-nexthop(8). */
#ifndef SRV6_NEXTHOP_H
#define SRV6_NEXTHOP_H

#include <srv6/keywords.h>
#include <srv6/route.h>

#define SRV6_MAX_MEMBERS 256

/*
 * The parameters of a resilient group, in the order of the kernel's NHA_RES_GROUP_* attributes. The
 * timers are in seconds.
 */
enum srv6_resilience {
	SRV6_BUCKETS,
	SRV6_IDLE_TIMER,
	SRV6_UNBALANCED_TIMER,
	SRV6_NRESILIENCE,
};

extern const char *const srv6_resilience_names[SRV6_NRESILIENCE];

/* Describes either a nexthop object or a selector, which is the filter of a `show` or `flush`. */
struct srv6_nexthop {
	uint32_t id; /* 0 lets the kernel choose the id */
	uint32_t proto;
	int family; /* AF_UNSPEC for a group */
	bool blackhole, fdb, resilient;
	bool groups; /* in a selector: match only nexthop groups */
	bool buckets; /* in a selector: list the buckets of resilient groups instead of nexthops */
	uint32_t member; /* with `buckets`: list only the buckets that use this nexthop id */
	int index; /* with `buckets`: list only the bucket with this index; -1 for all */
	char master[IFNAMSIZ]; /* in a selector: match nexthops whose device is in this VRF */
	unsigned int master_ifindex;
	bool undescribed; /* the kernel's nexthop has attributes that this struct cannot hold */
	uint32_t resilience[SRV6_NRESILIENCE];
	const struct nlmsghdr *message; /* the netlink message that this was decoded from */
	struct srv6_path path;
	unsigned int nmembers;
	struct srv6_member {
		uint32_t id, weight;
	} members[SRV6_MAX_MEMBERS];
};

typedef int srv6_nexthop_visitor(const struct srv6_nexthop *nexthop, void *arg,
				 struct srv6_error *err);

extern const struct srv6_keyword srv6_nexthop_keywords[];

void srv6_nexthop_init(struct srv6_nexthop *nexthop, int family);
/* Parses and validates a nexthop command in the syntax of ip-nexthop(8). */
int srv6_nexthop_parse(struct srv6_words *words, enum srv6_verb verb, int family,
		       struct srv6_nexthop *nexthop, struct srv6_error *err);
bool srv6_nexthop_matches(const struct srv6_nexthop *selector, const struct srv6_nexthop *nexthop);
/*
 * Returns true if the two nexthops forward packets in the same way. Their protocols are not
 * compared.
 */
bool srv6_nexthop_equal(const struct srv6_nexthop *a, const struct srv6_nexthop *b);

struct nl_msg *srv6_nexthop_encode(const struct srv6_nexthop *nexthop, enum srv6_verb verb,
				   struct srv6_error *err);
int srv6_nexthop_decode(const struct nlmsghdr *msg, struct srv6_nexthop *nexthop,
			struct srv6_error *err);

/* Adds, replaces or deletes a nexthop. If the kernel chose the id, it is stored in nexthop->id. */
int srv6_nexthop_change(struct srv6_nl *nl, enum srv6_verb verb, struct srv6_nexthop *nexthop,
			struct srv6_error *err);
/* Calls `visit` for each nexthop that matches the selector, or for all if `selector` is NULL. */
int srv6_nexthop_list(struct srv6_nl *nl, const struct srv6_nexthop *selector,
		      srv6_nexthop_visitor *visit, void *arg, struct srv6_error *err);
/* Reads the nexthop with this id from the kernel. Fails with ENOENT if it does not exist. */
int srv6_nexthop_get(struct srv6_nl *nl, uint32_t id, struct srv6_nexthop *nexthop,
		     struct srv6_error *err);
int srv6_nexthop_flush(struct srv6_nl *nl, const struct srv6_nexthop *selector,
		       struct srv6_error *err);

/* One hash bucket of a resilient group, which spreads its flows over its buckets. */
struct srv6_bucket {
	uint32_t group, index, nhid;
	uint64_t idle_time; /* in clock ticks, of which a second has SRV6_USER_HZ */
};

typedef int srv6_bucket_visitor(const struct srv6_bucket *bucket, void *arg,
				struct srv6_error *err);

int srv6_bucket_list(struct srv6_nl *nl, const struct srv6_nexthop *selector,
		     srv6_bucket_visitor *visit, void *arg, struct srv6_error *err);

#endif
