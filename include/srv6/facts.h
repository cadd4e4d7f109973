/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The "facts" of an object are everything that the planner (lib/engine/) knows about it besides its
 * key: who created it, what it depends on, and what it provides to other objects. The `describe`
 * operation of each kind of object fills them in from the object alone, without asking the kernel.
 * The planner then decides what to do.
 */
#ifndef SRV6_FACTS_H
#define SRV6_FACTS_H

#include <srv6/key.h>
#include <srv6/nexthop.h>
#include <srv6/route.h>

#define SRV6_IPV6_MIN_MTU 1280

/* Events that can happen to something on which an object depends. */
enum srv6_event {
	/*
	 * The dependency is deleted. A resource (<srv6/key.h>) is gone when the last object that
	 * provides it is deleted.
	 */
	SRV6_GONE = 1 << 0,
	/*
	 * The next five events happen to a device. With SRV6_DOWN the device goes down, even if
	 * only briefly, as when it joins a VRF.
	 */
	SRV6_DOWN = 1 << 1,
	SRV6_IPV6_FLUSHED = 1 << 2, /* the device goes down without keep_addr_on_down */
	SRV6_IPV4_OFF = 1 << 3, /* the device loses its last IPv4 address */
	SRV6_IPV6_OFF = 1 << 4, /* IPv6 is turned off by disable_ipv6, or by an MTU under 1280 */
	/*
	 * Forwarding is turned on, so IPv6 deletes the routes that it learnt from router
	 * advertisements on the device.
	 */
	SRV6_FORWARDING_ON = 1 << 5,
	/* The device may lose its carrier, because its peer or one of its ports goes down. */
	SRV6_CARRIER_LOST = 1 << 6,
	/* An address in the subnet is deleted or replaced. */
	SRV6_SUBNET_CHANGED = 1 << 7,
	/* A new VRF device is created for the routing table. */
	SRV6_VRF_CREATED = 1 << 8,
};

static inline unsigned int srv6_family_off(int family)
{
	return family == AF_INET ? SRV6_IPV4_OFF : SRV6_IPV6_OFF;
}

/*
 * The state that a dependency must be in before the kernel accepts a new object that uses it. Each
 * level includes the levels before it.
 */
enum srv6_requirement {
	SRV6_REQUIRES_NOTHING,
	SRV6_REQUIRES_PRESENCE,
	SRV6_REQUIRES_UP,
	SRV6_REQUIRES_CARRIER,
};

struct srv6_dependency {
	struct srv6_key key;
	enum srv6_requirement requirement;
	/*
	 * Three masks of enum srv6_event. After an event in `removed_by` the kernel deletes the
	 * dependent object, after one in `changed_by` it modifies the object, and after one in
	 * `endangered_by` it may do either.
	 */
	uint16_t removed_by, changed_by, endangered_by;
};

/* The order in which objects are created, so that the dependencies of each object already exist. */
enum srv6_phase {
	/*
	 * Sysctls that do not belong to one device. They come first, because a `default` sysctl
	 * affects only devices that are created later.
	 */
	SRV6_PHASE_SYSCTLS,
	SRV6_PHASE_DEVICES, /* devices, with their settings and sysctls */
	SRV6_PHASE_ADDRESSES,
	SRV6_PHASE_SETTINGS, /* objects that depend on nothing, or only on a device */
	SRV6_PHASE_LINK_ROUTES, /* routes with no gateway, which make gateways reachable */
	SRV6_PHASE_NEXTHOPS,
	SRV6_PHASE_GROUPS,
	SRV6_PHASE_GATEWAY_ROUTES,
	/*
	 * Routes with an encapsulation or a nexthop object. They come late, so that their first
	 * segments are already reachable.
	 */
	SRV6_PHASE_ENCAP_ROUTES,
	/*
	 * Rules come last, so that no packet is sent to a routing table that is only partly filled.
	 */
	SRV6_PHASE_RULES,
	SRV6_NPHASES,
};

/*
 * The order of the changes to one device. The MTU is set before the sysctls, because a device with
 * an MTU under 1280 has no IPv6 sysctls.
 */
enum srv6_stage {
	SRV6_STAGE_MAKE,
	SRV6_STAGE_MTU,
	SRV6_STAGE_SYSCTLS,
	SRV6_STAGE_MASTER,
	SRV6_STAGE_STATE,
	SRV6_NSTAGES,
};

/*
 * Who created an object, according to the mark that the kernel keeps, such as a route's protocol.
 */
enum srv6_maker {
	/* The kernel records no owner for this kind of object, so any program may overwrite it. */
	SRV6_UNMARKED,
	SRV6_MADE_BY_APPLY,
	SRV6_MADE_BY_OTHER,
	SRV6_MADE_BY_KERNEL,
};

/*
 * Each path can depend on a device, a gateway, an HMAC key and a VRF. The route itself has a few
 * more dependencies.
 */
#define SRV6_MAX_DEPENDENCIES (4 * SRV6_MAX_PATHS + 8)
#define SRV6_MAX_PROVIDED 6

/* The facts about one object. A key in this struct is unset if its `object` is NULL. */
struct srv6_facts {
	enum srv6_maker maker;
	enum srv6_phase phase;
	enum srv6_stage stage; /* orders the changes within the first two phases */
	/*
	 * The device itself if the object is a device, or the device to which a setting or an
	 * address belongs.
	 */
	unsigned int ifindex;
	/*
	 * The address family, if the object's command needs -4 or -6 because none of its words
	 * shows the family. Otherwise 0.
	 */
	int unsaid_family;

	/* A key that is shared by all the objects whose order relative to each other matters. */
	struct srv6_key list;
	/*
	 * A key that is shared by all the objects that could take over this object's job, such as
	 * the routes to one prefix with any metric.
	 */
	struct srv6_key role;

	/* The object contains a secret, which is printed only if the printer's `secrets` is set. */
	bool is_secret;
	/* The change is a flush or a delete that must first find its objects in a dump. */
	bool is_search;
	/*
	 * The request lets the kernel choose a part of the object, such as a nexthop's id or a
	 * route's device.
	 */
	bool is_incomplete;
	/*
	 * `srv6ctl diff` mentions this object even if apply does not own it and the configuration
	 * has no line for it.
	 */
	bool is_notable;
	bool is_automatic; /* the kernel recreates the object by itself, perhaps after a delay */
	bool is_irrecoverable; /* once the object is deleted, no request of ours can recreate it */
	bool needs_ipv6; /* IPv6 must be enabled on each device that the object depends on */
	/*
	 * The kernel still has the object, but would refuse to add it now, because one of its
	 * devices is down.
	 */
	bool is_dead;
	/* For an IPv6 address: duplicate address detection is still running, or has failed. */
	bool is_tentative, is_duplicate;
	/*
	 * An existing object cannot be given apply's ownership mark, so only the ownership record
	 * (<srv6/record.h>) shows that apply has adopted it.
	 */
	bool cannot_take_mark;
	/*
	 * This cannot be an object that the ownership record lists, so a record entry with its key
	 * refers to an earlier object. It is set for an address with a limited lifetime, for a
	 * daemon's nexthop group, and for any nexthop that is not a group.
	 */
	bool is_transient;

	/*
	 * The words that describe the harm, such as "would be deleted", in the error with which
	 * apply refuses to damage another program's object. `loss_with_dependency` is used if one
	 * of the object's dependencies would be deleted, and `loss_by_change` for any other side
	 * effect. NULL means that such a loss is harmless.
	 */
	const char *loss_with_dependency, *loss_by_change;

	size_t nprovided, ndependencies;
	struct srv6_key provided[SRV6_MAX_PROVIDED];
	/* This large array is last, so that its unused entries need not be initialised. */
	struct srv6_dependency dependencies[SRV6_MAX_DEPENDENCIES];
};

_Static_assert(SRV6_MAX_DEPENDENCIES > SRV6_MAX_MEMBERS, "a group depends on each member");

#define srv6_for_each_dependency(at, facts)                              \
	for (const struct srv6_dependency *(at) = (facts)->dependencies; \
	     (at) < (facts)->dependencies + (facts)->ndependencies; (at)++)

#define srv6_for_each_provided(at, facts)                     \
	for (const struct srv6_key *(at) = (facts)->provided; \
	     (at) < (facts)->provided + (facts)->nprovided; (at)++)

/* The remaining functions are helpers for the `describe` operation of a struct srv6_object. */

static inline void srv6_facts_provide(struct srv6_facts *facts, struct srv6_key resource)
{
	facts->provided[facts->nprovided++] = resource;
}

static inline void srv6_facts_depend(struct srv6_facts *facts, struct srv6_dependency dependency)
{
	facts->dependencies[facts->ndependencies++] = dependency;
}

/*
 * Adds a dependency on a device. The kernel deletes the object when the device is deleted, and also
 * after any event in `removed_by`. Does nothing if `ifindex` is 0.
 */
void srv6_facts_depend_on_device(struct srv6_facts *facts, unsigned int ifindex,
				 enum srv6_requirement requirement, unsigned int removed_by);
/*
 * Adds the dependencies of a path other than its device: an address through which its gateway is
 * reached, its HMAC key and its VRF.
 */
void srv6_facts_depend_on_path(struct srv6_facts *facts, const struct srv6_path *path);

struct srv6_key srv6_device_key(unsigned int ifindex);
/*
 * Returns the key of a resource. `number` is an ifindex or a table number, depending on the aspect.
 * `family` may be AF_UNSPEC.
 */
struct srv6_key srv6_resource(enum srv6_aspect aspect, uint32_t number, int family);
/*
 * Like srv6_resource(), for a resource that is also identified by a prefix. The prefix's host bits
 * are ignored.
 */
struct srv6_key srv6_prefix_resource(enum srv6_aspect aspect, uint32_t number,
				     struct srv6_prefix prefix);
struct srv6_key srv6_source_resource(const struct srv6_addr *addr);

#endif
