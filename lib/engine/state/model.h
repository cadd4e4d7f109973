/* SPDX-License-Identifier: GPL-2.0-only */
/* What the files of the model share. model.c has the general rules, and the others one subject each. */
#ifndef LIB_ENGINE_STATE_MODEL_H
#define LIB_ENGINE_STATE_MODEL_H

#include "state/state.h"

/* state.c */

struct entry *state_add_listed(struct state *state, const struct srv6_change *found, uint32_t rank,
			       struct srv6_error *err);
int state_read_sysctl(struct state *state, const struct srv6_change *sysctl,
		      struct srv6_error *err);

/* model.c */

/* Adds the object that a change makes. Returns it, or NULL. */
struct entry *model_add_change(struct state *state, const struct srv6_change *change, uint32_t rank,
			       struct srv6_error *err);
/* Lists an object among the losses of the present operation. */
int model_note_loss(struct state *state, struct entry *object, enum loss_cause cause,
		    struct srv6_error *err);
/* Removes an object, and whatever goes with it. */
int model_remove(struct state *state, struct entry *object, enum loss_cause cause,
		 struct srv6_error *err);

/* model_device.c */

/* For an operation that makes or changes a device, or one of its settings. */
int model_change_device(struct state *state, const struct entry *op, struct srv6_error *err);
/* For a device that has been removed. */
int model_device_removed(struct state *state, const struct entry *device, struct srv6_error *err);

/* model_sysctl.c */

/* For an operation that has set a sysctl. */
int model_sysctl_effects(struct state *state, const struct entry *op, struct srv6_error *err);
/* Finds a device's IPv6 MTU if somebody has set that apart from the link's. Otherwise `*sysctl` is NULL. */
int model_find_own_mtu(struct state *state, unsigned int ifindex, struct entry **sysctl,
		       struct srv6_error *err);
/* For a device on which IPv6 stops. When it starts again, IPv6 takes the link's MTU. */
int model_endanger_own_mtu(struct state *state, unsigned int ifindex, struct srv6_error *err);
/* For a device that loses all its state of that family. Reads the sysctls that go, so that they are saved. */
int model_forget_sysctls(struct state *state, unsigned int ifindex, const char *family,
			 struct srv6_error *err);
/* Finds net.FAMILY.conf.DEVICE.LEAF, where an ifindex of 0 means `all`. `*sysctl` may be set to NULL. */
int model_find_sysctl(struct state *state, const char *family, unsigned int ifindex,
		      const char *leaf, struct entry **sysctl, struct srv6_error *err);
/* The same for its value, which is 0 if there is no such sysctl. */
int model_sysctl_value(struct state *state, const char *family, unsigned int ifindex,
		       const char *leaf, long *value, struct srv6_error *err);

/* model_address.c */

int model_address_added(struct state *state, const struct entry *address, struct srv6_error *err);
/* For an address that has been removed or replaced. */
int model_address_effects(struct state *state, const struct entry *address,
			  const struct srv6_facts *facts, struct srv6_error *err);
/* Whether a route keeps its source, which was that removed address, through another device. */
bool model_keeps_source(struct state *state, const struct entry *route, const struct entry *address,
			const struct srv6_key *source);

/* siblings.c */

typedef int sibling_visitor(const struct srv6_change *sibling, bool is_further, void *arg,
			    struct srv6_error *err);

bool has_siblings(const struct srv6_change *change);
/* Visits each path of an IPv6 multipath route as a route. Any other object is visited as it is. */
int siblings_visit(const struct srv6_change *change, sibling_visitor *visit, void *arg,
		   struct srv6_error *err);
/* Fills an array with the entry and its siblings, in their order. */
int siblings_gather(struct state *state, const struct entry *entry, UT_array *siblings,
		    struct srv6_error *err);
/* Fills an array with the routes that a replace by this route overwrites. */
int siblings_find_replaced(struct state *state, const struct srv6_change *route, UT_array *replaced,
			   struct srv6_error *err);

#endif
