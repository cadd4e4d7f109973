/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Reads and changes the kernel's routing tables (the FIB). Every route and selector that is passed
 * in must have been through srv6_route_resolve().
 */
#ifndef SRV6_FIB_H
#define SRV6_FIB_H

#include <srv6/route.h>

/*
 * A callback that gets one route, which is valid only during the call. It returns 0, or -1 with
 * `err` set.
 */
typedef int srv6_route_visitor(const struct srv6_route *route, void *arg, struct srv6_error *err);

/* Adds, replaces or deletes a route. If the kernel refuses, the error includes the likely cause. */
int srv6_fib_change(struct srv6_nl *nl, enum srv6_verb verb, const struct srv6_route *route,
		    struct srv6_error *err);

/*
 * Like srv6_fib_change(), and also fills `kept` with the route as the kernel installed it. If that
 * route could not be read back, kept->family is 0.
 */
int srv6_fib_install(struct srv6_nl *nl, enum srv6_verb verb, const struct srv6_route *route,
		     struct srv6_route *kept, struct srv6_error *err);
/*
 * Adds or deletes a route that came from a dump, with the request that srv6_route_replay() builds.
 */
int srv6_fib_replay(struct srv6_nl *nl, const struct srv6_route *route, enum srv6_verb verb,
		    struct srv6_error *err);
/*
 * Restores a saved route that the kernel once held but now refuses to add. It sends the closest
 * route that forwards in the same way: dead paths are left out, and `onlink` is added if the
 * gateways are no longer on a connected network.
 */
int srv6_fib_substitute(struct srv6_nl *nl, const struct srv6_route *route, enum srv6_verb verb,
			struct srv6_error *err);
/* Appends the likely cause to the error with which the kernel refused the route. Returns -1. */
int srv6_fib_explain(const struct srv6_route *route, struct srv6_error *err);
/*
 * Returns true if the kernel would ignore a part of this delete request, so that the caller must
 * first find the exact route in a dump. An IPv6 delete ignores the encapsulation and the route
 * type. An IPv4 delete ignores an encapsulation that is given with no parameters, or with only a
 * mode.
 */
bool srv6_delete_is_blind(const struct srv6_route *selector);
/*
 * Fails if a request to delete `target` would make the kernel delete `earlier` instead. That
 * happens with "twins", which are IPv6 routes that differ only in their encapsulation.
 */
int srv6_route_refuse_twin(const struct srv6_route *earlier, const struct srv6_route *target,
			   struct srv6_error *err);
/*
 * Fails if a delete or a flush with this selector would make the kernel delete the wrong twin; see
 * srv6_route_refuse_twin(). It dumps the routes to find that out.
 */
int srv6_fib_refuse_twins(struct srv6_nl *nl, const struct srv6_route *selector,
			  enum srv6_verb verb, struct srv6_error *err);
/*
 * Removes from `route` the paths that the delete's selector does not name, so that only the named
 * paths are deleted.
 */
void srv6_delete_narrow(struct srv6_route *route, const struct srv6_route *selector);
int srv6_fib_list(struct srv6_nl *nl, const struct srv6_route *selector, srv6_route_visitor *visit,
		  void *arg, struct srv6_error *err);
/* Calls `visit` for each route in every routing table. */
int srv6_fib_list_all(struct srv6_nl *nl, int family, srv6_route_visitor *visit, void *arg,
		      struct srv6_error *err);
/*
 * Finds the route that a packet to `dst` would match. `iifindex` is the device on which the packet
 * arrives, or 0 for a packet that this host sends.
 */
int srv6_fib_match(struct srv6_nl *nl, const struct srv6_addr *dst, unsigned int iifindex,
		   struct srv6_route *match, struct srv6_error *err);
/* A srv6_route_visitor that copies the route into `copy`, which points to a struct srv6_route. */
int srv6_route_keep(const struct srv6_route *route, void *copy, struct srv6_error *err);
int srv6_fib_lookup(struct srv6_nl *nl, const struct srv6_route *query, srv6_route_visitor *visit,
		    void *arg, struct srv6_error *err);
int srv6_fib_flush(struct srv6_nl *nl, const struct srv6_route *selector, struct srv6_error *err);

/*
 * Returns a sort rank below SRV6_LOAD_RANKS for the address of an IPv4 prefix, which is in host
 * byte order. The kernel inserts routes fastest if they are sent by ascending rank, and within one
 * rank by ascending address.
 */
#define SRV6_LOAD_RANKS 6400 /* 25 counts of trailing zero bits, times 256 first octets */
unsigned int srv6_fib_load_rank(uint32_t address);

/* A callback of srv6_fib_load() that adjusts each route after its prefix has been set. */
typedef void srv6_route_adapter(struct srv6_route *copy);
/*
 * Adds a route for each prefix, with `model` as the template, and sends the requests in batches.
 * `adapt` may be NULL.
 */
int srv6_fib_load(struct srv6_nl *nl, struct srv6_route *model, srv6_route_adapter *adapt,
		  const struct srv6_prefix *prefixes, size_t count, struct srv6_error *err);

#endif
