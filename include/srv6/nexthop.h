/* SPDX-License-Identifier: GPL-2.0-only */
/* Nexthop objects and their groups. */
#ifndef SRV6_NEXTHOP_H
#define SRV6_NEXTHOP_H

#include <srv6/keywords.h>
#include <srv6/route.h>

#define SRV6_MAX_MEMBERS 256

/* A resilient group's, in the order of the kernel's NHA_RES_GROUP_*. Timers are in seconds. */
enum srv6_resilience {
	SRV6_BUCKETS,
	SRV6_IDLE_TIMER,
	SRV6_UNBALANCED_TIMER,
	SRV6_NRESILIENCE,
};

extern const char *const srv6_resilience_names[SRV6_NRESILIENCE];

/* An object, or the selector of a listing. */
struct srv6_nexthop {
	uint32_t id; /* 0: the kernel chooses */
	uint32_t proto;
	int family; /* AF_UNSPEC in a group */
	bool blackhole, fdb, resilient;
	bool groups; /* in a selector: only groups match */
	bool buckets; /* in a selector: those of resilient groups are listed, and no nexthops */
	uint32_t member; /* with `buckets`: only those that hold this nexthop */
	int index; /* with `buckets`: only that one, unless it is -1 */
	char master[IFNAMSIZ]; /* in a selector: the VRF of the nexthop's device */
	unsigned int master_ifindex;
	bool undescribed; /* the kernel's has more than the model holds */
	uint32_t resilience[SRV6_NRESILIENCE];
	const struct nlmsghdr *message; /* what it was decoded from */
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
/* Reads and checks the grammar of ip-nexthop(8). */
int srv6_nexthop_parse(struct srv6_words *words, enum srv6_verb verb, int family,
		       struct srv6_nexthop *nexthop, struct srv6_error *err);
bool srv6_nexthop_matches(const struct srv6_nexthop *selector, const struct srv6_nexthop *nexthop);
/* Whether they forward alike. The protocol is not compared. */
bool srv6_nexthop_equal(const struct srv6_nexthop *a, const struct srv6_nexthop *b);

struct nl_msg *srv6_nexthop_encode(const struct srv6_nexthop *nexthop, enum srv6_verb verb,
				   struct srv6_error *err);
int srv6_nexthop_decode(const struct nlmsghdr *msg, struct srv6_nexthop *nexthop,
			struct srv6_error *err);

/* Adds, replaces or deletes, and sets the id if the kernel chose it. */
int srv6_nexthop_change(struct srv6_nl *nl, enum srv6_verb verb, struct srv6_nexthop *nexthop,
			struct srv6_error *err);
/* With a NULL selector, all of them. */
int srv6_nexthop_list(struct srv6_nl *nl, const struct srv6_nexthop *selector,
		      srv6_nexthop_visitor *visit, void *arg, struct srv6_error *err);
/* Fails with ENOENT if there is none. */
int srv6_nexthop_get(struct srv6_nl *nl, uint32_t id, struct srv6_nexthop *nexthop,
		     struct srv6_error *err);
int srv6_nexthop_flush(struct srv6_nl *nl, const struct srv6_nexthop *selector,
		       struct srv6_error *err);

/* One of the slots among which a resilient group spreads its flows. */
struct srv6_bucket {
	uint32_t group, index, nhid;
	uint64_t idle_time; /* in ticks of SRV6_USER_HZ */
};

typedef int srv6_bucket_visitor(const struct srv6_bucket *bucket, void *arg,
				struct srv6_error *err);

int srv6_bucket_list(struct srv6_nl *nl, const struct srv6_nexthop *selector,
		     srv6_bucket_visitor *visit, void *arg, struct srv6_error *err);

#endif
