/* SPDX-License-Identifier: GPL-2.0-only */
/* The one model of a route, and its conversions to and from words and netlink. */
#ifndef SRV6_ROUTE_H
#define SRV6_ROUTE_H

#include <srv6/key.h>
#include <srv6/path.h>
#include <srv6/verb.h>

#define SRV6_MAX_PATHS 64
#define SRV6_RTA_NH_ID 30 /* not in headers before 5.3 */
#define SRV6_RTA_FLOWLABEL 31 /* nor this before 6.14 */
#define SRV6_CONGESTION_TEXT 16

#define SRV6_USER_HZ 100
#define SRV6_IPV6_METRIC 1024 /* what the kernel makes of 0 */

/* Fields where 0 is a value, so that "not given" must be told apart. */
enum srv6_route_field {
	SRV6_HAS_DST = 1 << 0,
	SRV6_HAS_TYPE = 1 << 1,
	SRV6_HAS_TABLE = 1 << 2,
	SRV6_HAS_PROTO = 1 << 3,
	SRV6_HAS_SCOPE = 1 << 4,
	SRV6_HAS_METRIC = 1 << 5,
	SRV6_HAS_PREF = 1 << 6,
	SRV6_HAS_EXPIRES = 1 << 7,
	SRV6_HAS_TOS = 1 << 8,
	SRV6_HAS_FROM = 1 << 9,
	SRV6_HAS_UID = 1 << 10,
};

/* How a selector's prefix is compared with a route's. */
enum srv6_match {
	SRV6_MATCH_EXACT,
	SRV6_MATCH_ROOT, /* routes inside it */
	SRV6_MATCH_COVERING, /* routes that contain it */
};

/* A route, or the selector of a delete, a listing or a look-up. */
struct srv6_route {
	int family; /* AF_UNSPEC only in a selector, for both */
	unsigned int has; /* enum srv6_route_field */
	struct srv6_prefix dst, from;
	struct srv6_addr src;
	uint32_t type, table, proto, scope, metric, pref, expires, nhid, tos;
	uint32_t metrics[RTAX_MAX + 1];
	char congestion[SRV6_CONGESTION_TEXT]; /* the one metric that is a name */
	bool is_cached; /* an exception, as for a path's MTU; a selector then selects only those */
	char vrf[IFNAMSIZ]; /* srv6_route_resolve() finds its table */
	bool masked; /* the words had host bits in an IPv6 prefix */

	/* These are only for selectors. */
	enum srv6_match match, from_match;
	struct srv6_prefix src_within, via_within; /* in place of one address */

	/* And these only for look-ups. */
	uint32_t mark, uid, ipproto, sport, dport, flowlabel;
	char iif[IFNAMSIZ];
	unsigned int iifindex;
	bool fibmatch;

	/* What the kernel's route has and the model lacks, comma-separated. */
	char undescribed[128];

	const struct nlmsghdr *message; /* what it was decoded from */

	bool multipath;
	unsigned int npaths;
	struct srv6_path paths[SRV6_MAX_PATHS]; /* last: only those in use are ever touched */
};

enum srv6_metric_form {
	SRV6_METRIC_NUMBER,
	SRV6_METRIC_TIME,
	SRV6_METRIC_FEATURES,
	SRV6_METRIC_NAME,
};

/* One of the kernel's RTAX_*. */
struct srv6_metric {
	const char *name;
	unsigned int id;
	uint32_t max; /* the kernel would silently lower anything above it */
	enum srv6_metric_form form;
	uint32_t per_millisecond; /* of a time */
	uint8_t shortest; /* abbreviation; 0 for none */
};

extern const struct srv6_metric srv6_metrics[];
extern const size_t srv6_nmetrics;

void srv6_route_init(struct srv6_route *route, int family);
/* Returns NULL when the route is full. */
struct srv6_path *srv6_route_add_path(struct srv6_route *route);
/* Copies only the paths in use. */
void srv6_route_copy(struct srv6_route *copy, const struct srv6_route *route);
/* The table and the scope that ip chooses if none is given. */
uint32_t srv6_route_usual_table(const struct srv6_route *route);
uint32_t srv6_route_usual_scope(const struct srv6_route *route);
/* The metric that the kernel will give it. */
uint32_t srv6_route_metric(const struct srv6_route *route);
/* Whether `route` is what the kernel would make of `wanted`. The key and the protocol are not compared. */
bool srv6_route_fulfils(const struct srv6_route *wanted, const struct srv6_route *route);
/* Whether two routes of one key are the same to the kernel, which would not hold both. */
bool srv6_route_is_same(const struct srv6_route *a, const struct srv6_route *b);
/* Whether one of the wanted route's paths is the first path of `route`. */
bool srv6_route_has_path_of(const struct srv6_route *wanted, const struct srv6_route *route);
bool srv6_route_has_metrics(const struct srv6_route *route);
/*
 * An IPv4 route with a nexthop object and no RTA_METRICS gets those of any other route that is like
 * it in the rest: fib_find_info_nh() does not compare them. An empty attribute keeps it from that.
 */
static inline bool srv6_route_needs_empty_metrics(const struct srv6_route *route)
{
	return route->family == AF_INET && route->nhid && !srv6_route_has_metrics(route);
}
/* Of its metric `features`: whether it has a bit that words have no name for. */
bool srv6_route_has_unknown_features(const struct srv6_route *route);
bool srv6_route_matches(const struct srv6_route *selector, const struct srv6_route *route);
/* On all its paths. */
bool srv6_route_lacks_carrier(const struct srv6_route *route);
/* Of two routes that the kernel has given. */
bool srv6_route_has_same_key(const struct srv6_route *a, const struct srv6_route *b);
/* Whether it is an IPv6 route of the kind that the kernel joins with others into a multipath one. */
bool srv6_route_takes_siblings(const struct srv6_route *route);
/* The first encapsulation among a route's paths, or NULL. */
const struct srv6_seg6 *srv6_route_seg6(const struct srv6_route *route);

/* Reads and checks the grammar of ip-route(8), without asking the kernel anything. */
int srv6_route_parse(struct srv6_words *words, enum srv6_verb verb, int family,
		     struct srv6_route *route, struct srv6_error *err);
/* Turns the names of devices and of a VRF into numbers. `devices` may be NULL, to ask the kernel. */
int srv6_route_resolve(struct srv6_nl *nl, const struct srv6_devices *devices, enum srv6_verb verb,
		       struct srv6_route *route, struct srv6_error *err);

struct nl_msg *srv6_route_encode(const struct srv6_route *route, enum srv6_verb verb,
				 struct srv6_error *err);
/* These two take a message that was encoded here or has been decoded once, and so is well formed. */
/* Where the bytes of the destination are in it, or 0 if it has none. */
size_t srv6_route_destination_offset(const struct nlmsghdr *message);
/* As srv6_change_key(), and quicker than decoding the message first. */
void srv6_route_message_key(const struct nlmsghdr *message, struct srv6_key *key);
/* A request made from the kernel's own message of a route, which has what the model lacks. */
struct nl_msg *srv6_route_replay(const struct srv6_route *route, enum srv6_verb verb,
				 struct srv6_error *err);
/* Is asked of each path of a multipath route. The index may be beyond those that the model holds. */
typedef bool srv6_path_filter(const struct rtnexthop *hop, unsigned int index, const void *arg);
/* The kernel's message of a multipath route, with only the paths that `keeps` passes. */
struct nl_msg *srv6_route_narrow(const struct nlmsghdr *message, srv6_path_filter *keeps,
				 const void *arg, struct srv6_error *err);
/* The message of a single route, with the paths of a multipath message in place of its own path. */
struct nl_msg *srv6_route_graft(const struct nlmsghdr *single, const struct nlmsghdr *multipath,
				struct srv6_error *err);
/* 0 unless it is a multipath route. */
unsigned int srv6_route_count_hops(const struct nlmsghdr *message);
int srv6_route_decode(const struct nlmsghdr *msg, struct srv6_route *route, struct srv6_error *err);

#endif
