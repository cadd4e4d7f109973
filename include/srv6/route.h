/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * struct srv6_route, which represents a route throughout the library, and its conversions to and
 * from command words and netlink messages.
 */
#ifndef SRV6_ROUTE_H
#define SRV6_ROUTE_H

#include <srv6/key.h>
#include <srv6/path.h>
#include <srv6/verb.h>

#define SRV6_MAX_PATHS 64
#define SRV6_RTA_NH_ID 30 /* missing from kernel headers before Linux 5.3 */
#define SRV6_RTA_FLOWLABEL 31 /* missing from kernel headers before Linux 6.14 */
#define SRV6_CONGESTION_TEXT 16

#define SRV6_USER_HZ 100
#define SRV6_IPV6_METRIC 1024 /* the metric that the kernel gives an IPv6 route with metric 0 */

/*
 * Bits for srv6_route.has, which records the fields that were given. They are needed where 0 is a
 * valid value.
 */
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
	SRV6_MATCH_ROOT, /* match routes that lie within the selector's prefix */
	SRV6_MATCH_COVERING, /* match routes whose prefix contains the selector's prefix */
};

/*
 * Describes either a route or a selector, which is the filter of a delete, a listing or a look-up.
 */
struct srv6_route {
	int family; /* AF_INET or AF_INET6; a selector may have AF_UNSPEC to match both */
	unsigned int has; /* a mask of enum srv6_route_field */
	struct srv6_prefix dst, from;
	struct srv6_addr src;
	uint32_t type, table, proto, scope, metric, pref, expires, nhid, tos;
	uint32_t metrics[RTAX_MAX + 1];
	char congestion[SRV6_CONGESTION_TEXT]; /* the congctl metric, whose value is a name */
	/*
	 * The route is a cached exception, such as a learnt path MTU. A selector with this flag
	 * matches only cached routes.
	 */
	bool is_cached;
	char vrf[IFNAMSIZ]; /* the VRF's name; srv6_route_resolve() converts it to `table` */
	bool masked; /* the command's IPv6 prefix had host bits set, which were cleared */

	/* The members from here to `via_within` are used only in selectors. */
	enum srv6_match match, from_match;
	/* A route matches if its `src`, or its gateway, lies within the given prefix. */
	struct srv6_prefix src_within, via_within;

	/* The next members are used only in look-ups (`route get`). */
	uint32_t mark, uid, ipproto, sport, dport, flowlabel;
	char iif[IFNAMSIZ];
	unsigned int iifindex;
	bool fibmatch;

	/*
	 * A comma-separated list of the attributes of the kernel's route that this struct cannot
	 * hold.
	 */
	char undescribed[128];

	const struct nlmsghdr *message; /* the netlink message that this was decoded from */

	bool multipath;
	unsigned int npaths;
	/*
	 * This large array is last, so that its unused entries need not be initialised or copied.
	 */
	struct srv6_path paths[SRV6_MAX_PATHS];
};

enum srv6_metric_form {
	SRV6_METRIC_NUMBER,
	SRV6_METRIC_TIME,
	SRV6_METRIC_FEATURES,
	SRV6_METRIC_NAME,
};

/* Describes one of the kernel's RTAX_* route metrics, such as mtu. */
struct srv6_metric {
	const char *name;
	unsigned int id;
	uint32_t max; /* the largest value; the kernel would silently reduce a larger value */
	enum srv6_metric_form form;
	/* For a time: the number of the kernel's units in a millisecond. */
	uint32_t per_millisecond;
	uint8_t shortest; /* the minimum length of an abbreviation; 0 if none is allowed */
};

extern const struct srv6_metric srv6_metrics[];
extern const size_t srv6_nmetrics;

void srv6_route_init(struct srv6_route *route, int family);
/*
 * Adds an empty path to the route and returns it. Returns NULL if the route already has
 * SRV6_MAX_PATHS.
 */
struct srv6_path *srv6_route_add_path(struct srv6_route *route);
/* Copies a route. This is faster than an assignment, because it skips the unused paths. */
void srv6_route_copy(struct srv6_route *copy, const struct srv6_route *route);
/* These return the table and the scope that ip would choose if the command gave none. */
uint32_t srv6_route_usual_table(const struct srv6_route *route);
uint32_t srv6_route_usual_scope(const struct srv6_route *route);
/* Returns the metric that the route will have in the kernel, after the default is applied. */
uint32_t srv6_route_metric(const struct srv6_route *route);
/*
 * Returns true if `route` is what the kernel would install when it is asked for `wanted`. The key
 * (table, prefixes, tos and metric) and the protocol are not compared.
 */
bool srv6_route_fulfils(const struct srv6_route *wanted, const struct srv6_route *route);
/*
 * Returns true if the kernel regards two routes with the same key as duplicates, and so would not
 * hold both.
 */
bool srv6_route_is_same(const struct srv6_route *a, const struct srv6_route *b);
/* Returns true if the first path of `route` is one of the paths of `wanted`. */
bool srv6_route_has_path_of(const struct srv6_route *wanted, const struct srv6_route *route);
bool srv6_route_has_metrics(const struct srv6_route *route);
/*
 * Returns true if the request for this route needs an empty RTA_METRICS attribute. Without the
 * attribute, an IPv4 route that uses a nexthop object inherits the metrics of any otherwise equal
 * route, because the kernel's fib_find_info_nh() does not compare metrics.
 */
static inline bool srv6_route_needs_empty_metrics(const struct srv6_route *route)
{
	return route->family == AF_INET && route->nhid && !srv6_route_has_metrics(route);
}
/* Returns true if the route's `features` metric has a bit for which srv6ctl has no keyword. */
bool srv6_route_has_unknown_features(const struct srv6_route *route);
bool srv6_route_matches(const struct srv6_route *selector, const struct srv6_route *route);
/* Returns true if every path of the route is on a device without carrier. */
bool srv6_route_lacks_carrier(const struct srv6_route *route);
/*
 * Returns true if two routes have the same table, prefixes, tos and metric. Both must come from the
 * kernel, because no defaults are applied.
 */
bool srv6_route_has_same_key(const struct srv6_route *a, const struct srv6_route *b);
/*
 * Returns true for an IPv6 route that the kernel would merge with similar routes into a multipath
 * route.
 */
bool srv6_route_takes_siblings(const struct srv6_route *route);
/* Returns the first SRv6 encapsulation among the route's paths, or NULL if there is none. */
const struct srv6_seg6 *srv6_route_seg6(const struct srv6_route *route);

/*
 * Parses and validates a route command in the syntax of ip-route(8). It sends no request to the
 * kernel.
 */
int srv6_route_parse(struct srv6_words *words, enum srv6_verb verb, int family,
		     struct srv6_route *route, struct srv6_error *err);
/*
 * Converts the route's device and VRF names to ifindexes and table numbers. If `devices` is NULL,
 * the names are looked up in the kernel.
 */
int srv6_route_resolve(struct srv6_nl *nl, const struct srv6_devices *devices, enum srv6_verb verb,
		       struct srv6_route *route, struct srv6_error *err);

struct nl_msg *srv6_route_encode(const struct srv6_route *route, enum srv6_verb verb,
				 struct srv6_error *err);
/*
 * The next two functions do not validate the message. It must come from srv6_route_encode(), or
 * have been decoded successfully before.
 *
 * srv6_route_destination_offset() returns the offset of the destination address in the message, or
 * 0 if the message has none.
 */
size_t srv6_route_destination_offset(const struct nlmsghdr *message);
/*
 * Computes the same key as srv6_change_key(), but faster, because it does not decode the whole
 * message.
 */
void srv6_route_message_key(const struct nlmsghdr *message, struct srv6_key *key);
/*
 * Builds a request from route->message, the kernel's own message for the route. The request
 * therefore keeps attributes that struct srv6_route cannot hold.
 */
struct nl_msg *srv6_route_replay(const struct srv6_route *route, enum srv6_verb verb,
				 struct srv6_error *err);
/*
 * A callback that returns true to keep a path of a multipath route. `index` can be SRV6_MAX_PATHS
 * or more, because the kernel's route may have more paths than our struct.
 */
typedef bool srv6_path_filter(const struct rtnexthop *hop, unsigned int index, const void *arg);
/*
 * Returns a copy of the kernel's message for a multipath route, with only the paths for which
 * `keeps` returns true.
 */
struct nl_msg *srv6_route_narrow(const struct nlmsghdr *message, srv6_path_filter *keeps,
				 const void *arg, struct srv6_error *err);
/*
 * Returns a copy of the route message `single`, with its path replaced by the paths of the message
 * `multipath`.
 */
struct nl_msg *srv6_route_graft(const struct nlmsghdr *single, const struct nlmsghdr *multipath,
				struct srv6_error *err);
/* Returns the number of paths in a multipath route's message, or 0 for any other route. */
unsigned int srv6_route_count_hops(const struct nlmsghdr *message);
int srv6_route_decode(const struct nlmsghdr *msg, struct srv6_route *route, struct srv6_error *err);

#endif
