/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The facts of an object are all that the engine knows about it apart from its key: who made it, what
 * it depends on, and what it provides to others. A row's `describe` operation fills them in, from the
 * object alone and without asking the kernel. What to do about them is the planner's decision.
 */
#ifndef SRV6_FACTS_H
#define SRV6_FACTS_H

#include <srv6/key.h>
#include <srv6/nexthop.h>
#include <srv6/route.h>

#define SRV6_IPV6_MIN_MTU 1280

/* What can happen to a dependency. */
enum srv6_event {
	SRV6_GONE = 1 << 0, /* it is deleted; for a resource, the last object that provided it is */
	/* These happen to a device. */
	SRV6_DOWN = 1 << 1, /* it goes down, if only for a moment, as when it joins a VRF */
	SRV6_IPV6_FLUSHED = 1 << 2, /* it goes down, and keep_addr_on_down is not set */
	SRV6_IPV4_OFF = 1 << 3, /* it loses its last IPv4 address */
	SRV6_IPV6_OFF = 1 << 4, /* by disable_ipv6, or by an MTU under 1280 */
	SRV6_FORWARDING_ON = 1 << 5, /* IPv6 forgets the routers that it has heard there */
	SRV6_CARRIER_LOST = 1 << 6, /* possibly, since its peer or one of its ports goes down */
	/* An address of the subnet is deleted or replaced. */
	SRV6_SUBNET_CHANGED = 1 << 7,
	/* The table gets a new VRF device. */
	SRV6_VRF_CREATED = 1 << 8,
};

static inline unsigned int srv6_family_off(int family)
{
	return family == AF_INET ? SRV6_IPV4_OFF : SRV6_IPV6_OFF;
}

/* What the kernel demands of a dependency before it accepts a new object. Each includes the earlier. */
enum srv6_requirement {
	SRV6_REQUIRES_NOTHING,
	SRV6_REQUIRES_PRESENCE,
	SRV6_REQUIRES_UP,
	SRV6_REQUIRES_CARRIER,
};

struct srv6_dependency {
	struct srv6_key key;
	enum srv6_requirement requirement;
	/* The events, as bits, after which the kernel removes the object, changes it, or may do either. */
	uint16_t removed_by, changed_by, endangered_by;
};

/* The order in which objects are made, so that each finds its dependencies. */
enum srv6_phase {
	SRV6_PHASE_SYSCTLS, /* of no one device; first, since `default` reaches only later devices */
	SRV6_PHASE_DEVICES, /* with their settings and sysctls */
	SRV6_PHASE_ADDRESSES,
	SRV6_PHASE_SETTINGS, /* what needs at most a device */
	SRV6_PHASE_LINK_ROUTES, /* those with no gateway, by which gateways are reached */
	SRV6_PHASE_NEXTHOPS,
	SRV6_PHASE_GROUPS,
	SRV6_PHASE_GATEWAY_ROUTES,
	SRV6_PHASE_ENCAP_ROUTES, /* late, so that their first segments are reachable */
	SRV6_PHASE_RULES, /* last, so that no packet is sent to a table that is half full */
	SRV6_NPHASES,
};

/* The order of what is done to one device. An MTU under 1280 has no IPv6 sysctls. */
enum srv6_stage {
	SRV6_STAGE_MAKE,
	SRV6_STAGE_MTU,
	SRV6_STAGE_SYSCTLS,
	SRV6_STAGE_MASTER,
	SRV6_STAGE_STATE,
	SRV6_NSTAGES,
};

enum srv6_maker {
	SRV6_UNMARKED, /* the kernel keeps no mark for its kind, so any program may overwrite it */
	SRV6_MADE_BY_APPLY,
	SRV6_MADE_BY_OTHER,
	SRV6_MADE_BY_KERNEL,
};

/* A path can have a device, a gateway, a key and a VRF, and a route has a few more of its own. */
#define SRV6_MAX_DEPENDENCIES (4 * SRV6_MAX_PATHS + 8)
#define SRV6_MAX_PROVIDED 6

/* A key whose `object` is NULL stands for none. */
struct srv6_facts {
	enum srv6_maker maker;
	enum srv6_phase phase;
	enum srv6_stage stage; /* within the first two phases */
	unsigned int ifindex; /* the device that it is, or of which it is a setting or an address */
	int unsaid_family; /* a line needs -4 or -6 for this family, since its words do not tell it */

	struct srv6_key list; /* shared by the objects among which its position matters */
	struct srv6_key role; /* shared by the objects that could take over its job */

	bool is_secret; /* `print` leaves a part out unless the printer has `secrets` */
	bool is_search; /* it is a flush or a delete that must find its objects in a listing */
	bool is_incomplete; /* it is a request that leaves a part of the object for the kernel to choose */
	bool is_notable; /* diff mentions it if it is neither ours nor in the configuration */
	bool is_automatic; /* the kernel makes it again by itself, perhaps a while later */
	bool is_irrecoverable; /* no request could make it again */
	bool needs_ipv6; /* on each device that it depends on */
	bool is_dead; /* the kernel keeps it, but would refuse it now, since a device of it is down */
	bool is_tentative, is_duplicate; /* an address, in or after duplicate address detection */
	bool cannot_take_mark; /* so only the ownership record shows that apply has adopted it */
	bool is_transient; /* a daemon or a lease has made it, so an entry in the record is not about it */

	/*
	 * What apply says if it would harm this object of another tool's: because a dependency is deleted,
	 * or in any other way. NULL means that this is no harm.
	 */
	const char *loss_with_dependency, *loss_by_change;

	size_t nprovided, ndependencies;
	struct srv6_key provided[SRV6_MAX_PROVIDED];
	struct srv6_dependency
		dependencies[SRV6_MAX_DEPENDENCIES]; /* last: only a few are touched */
};

_Static_assert(SRV6_MAX_DEPENDENCIES > SRV6_MAX_MEMBERS, "a group depends on each member");

#define srv6_for_each_dependency(at, facts)                              \
	for (const struct srv6_dependency *(at) = (facts)->dependencies; \
	     (at) < (facts)->dependencies + (facts)->ndependencies; (at)++)

#define srv6_for_each_provided(at, facts)                     \
	for (const struct srv6_key *(at) = (facts)->provided; \
	     (at) < (facts)->provided + (facts)->nprovided; (at)++)

/* The rest is for a row's `describe`. */

static inline void srv6_facts_provide(struct srv6_facts *facts, struct srv6_key resource)
{
	facts->provided[facts->nprovided++] = resource;
}

static inline void srv6_facts_depend(struct srv6_facts *facts, struct srv6_dependency dependency)
{
	facts->dependencies[facts->ndependencies++] = dependency;
}

/* The object goes with the device, and with those other events. An ifindex of 0 adds nothing. */
void srv6_facts_depend_on_device(struct srv6_facts *facts, unsigned int ifindex,
				 enum srv6_requirement requirement, unsigned int removed_by);
/* Adds what a path needs apart from its device: an address for its gateway, its HMAC key and its VRF. */
void srv6_facts_depend_on_path(struct srv6_facts *facts, const struct srv6_path *path);

struct srv6_key srv6_device_key(unsigned int ifindex);
/* The resource of that aspect with that ifindex or table. `family` may be AF_UNSPEC. */
struct srv6_key srv6_resource(enum srv6_aspect aspect, uint32_t number, int family);
/* The same for a resource that also has a prefix, whose host bits are cleared. */
struct srv6_key srv6_prefix_resource(enum srv6_aspect aspect, uint32_t number,
				     struct srv6_prefix prefix);
struct srv6_key srv6_source_resource(const struct srv6_addr *addr);

#endif
