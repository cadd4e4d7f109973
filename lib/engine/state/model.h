/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Declarations that are private to state/. The "model" is the code that predicts how the kernel
 * reacts to an operation; its entry point is state_apply(). model.c has the general rules, and each
 * model_*.c file has the rules for one kind of object.
 */
#ifndef LIB_ENGINE_STATE_MODEL_H
#define LIB_ENGINE_STATE_MODEL_H

#include "state/state.h"

/* state.c */

struct entry *state_add_listed(struct state *state, const struct srv6_change *found, uint32_t rank,
			       struct srv6_error *err);
int state_read_sysctl(struct state *state, const struct srv6_change *sysctl,
		      struct srv6_error *err);

/* model.c */

/*
 * Adds the object that a change creates to the state, and marks it as predicted. Returns the new
 * entry, or NULL on failure.
 */
struct entry *model_add_change(struct state *state, const struct srv6_change *change, uint32_t rank,
			       struct srv6_error *err);
/* Records in `state->losses` that the operation being applied removes or alters the object. */
int model_note_loss(struct state *state, struct entry *object, enum loss_cause cause,
		    struct srv6_error *err);
/* Removes an object from the state, along with everything that the kernel would remove with it. */
int model_remove(struct state *state, struct entry *object, enum loss_cause cause,
		 struct srv6_error *err);

/* model_device.c */

/* Applies an operation that creates or changes a device, or sets its MTU, VRF or up/down state. */
int model_change_device(struct state *state, const struct entry *op, struct srv6_error *err);
/* Applies the side effects of a device's removal: its sysctls go, and its ports are released. */
int model_device_removed(struct state *state, const struct entry *device, struct srv6_error *err);

/* model_sysctl.c */

/* Applies the side effects of an operation that has set a sysctl. */
int model_sysctl_effects(struct state *state, const struct entry *op, struct srv6_error *err);
/*
 * Sets `*sysctl` to the device's IPv6 MTU sysctl if its value differs from the link's original MTU,
 * which means that somebody has set it separately. Otherwise sets `*sysctl` to NULL.
 */
int model_find_own_mtu(struct state *state, unsigned int ifindex, struct entry **sysctl,
		       struct srv6_error *err);
/*
 * Marks a device's separately set IPv6 MTU as at risk. Call it when IPv6 stops on the device, since
 * the kernel resets that sysctl to the link's MTU when IPv6 starts again.
 */
int model_endanger_own_mtu(struct state *state, unsigned int ifindex, struct srv6_error *err);
/*
 * Call this when the kernel discards a device's settings for `family` ("ipv4" or "ipv6"), as when
 * the device is deleted. It reads the sysctls that will be lost and marks them in the state, so
 * that they are saved for an undo.
 */
int model_forget_sysctls(struct state *state, unsigned int ifindex, const char *family,
			 struct srv6_error *err);
/*
 * Finds the sysctl net.FAMILY.conf.DEVICE.LEAF, where an ifindex of 0 stands for `all`. Sets
 * `*sysctl` to NULL if there is no such sysctl.
 */
int model_find_sysctl(struct state *state, const char *family, unsigned int ifindex,
		      const char *leaf, struct entry **sysctl, struct srv6_error *err);
/* Like model_find_sysctl(), but gets the sysctl's value, which is 0 if it does not exist. */
int model_sysctl_value(struct state *state, const char *family, unsigned int ifindex,
		       const char *leaf, long *value, struct srv6_error *err);

/* model_address.c */

int model_address_added(struct state *state, const struct entry *address, struct srv6_error *err);
/* Applies the side effects of removing or replacing an address. */
int model_address_effects(struct state *state, const struct entry *address,
			  const struct srv6_facts *facts, struct srv6_error *err);
/*
 * Returns true if a route keeps its source address although `address`, which provided it, has been
 * removed. That happens when another device has the same address.
 */
bool model_keeps_source(struct state *state, const struct entry *route, const struct entry *address,
			const struct srv6_key *source);

/* siblings.c */

typedef int sibling_visitor(const struct srv6_change *sibling, bool is_further, void *arg,
			    struct srv6_error *err);

bool has_siblings(const struct srv6_change *change);
/*
 * Visits each path of an IPv6 multipath route as a separate route, with `is_further` set for all
 * but the first path. Any other object is visited once, unchanged.
 */
int siblings_visit(const struct srv6_change *change, sibling_visitor *visit, void *arg,
		   struct srv6_error *err);
/*
 * Fills an array with pointers to all paths of the IPv6 multipath route that the entry belongs to,
 * in the kernel's order. For any other object, the array holds only the entry itself.
 */
int siblings_gather(struct state *state, const struct entry *entry, UT_array *siblings,
		    struct srv6_error *err);
/* Fills an array with the existing routes that the kernel overwrites in a replace with `route`. */
int siblings_find_replaced(struct state *state, const struct srv6_change *route, UT_array *replaced,
			   struct srv6_error *err);

#endif
