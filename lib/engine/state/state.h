/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A state is a copy of the kernel's objects. Each kind is read when it is first needed.
 *
 * state_apply() is the one model of what the kernel does with a change, including all that it removes or
 * resets along the way. The planner, the dry run and the undo all use it. The model need not be perfect,
 * since an apply reads the kernel back afterwards, and an undo compares until nothing differs.
 *
 * One key can hold several routes, of which packets take the first. In IPv6 each path of a multipath
 * route is a route of its own, a "sibling" of the others, and may be another program's. So a state has an
 * entry for each path.
 */
#ifndef LIB_ENGINE_STATE_STATE_H
#define LIB_ENGINE_STATE_STATE_H

#include <srv6/keymap.h>

#include "state/selectors.h"

/* How an operation reaches an object. */
enum loss_cause {
	LOSS_NAMED, /* the operation deletes or overwrites this very object */
	LOSS_DEPENDENCY_DELETED, /* its device or its nexthop is deleted */
	LOSS_SIDE_EFFECT, /* any other way, as when its device joins a VRF */
	LOSS_STALE, /* it is a SID that stays, but no longer finds its VRF */
};

/* An object that an operation removes or alters. */
struct loss {
	struct entry *object;
	const struct entry *op;
	enum loss_cause cause;
};

/* Set the pool of `objects`, and `nl`. With no `nl` nothing is read, and the caller adds the objects. */
struct state {
	struct store objects;
	struct srv6_nl *nl;
	/* Other programs' routes are not read, which saves time beside a full table. */
	bool has_only_own_routes;
	bool lacks_routes; /* it has only those, and the model has needed the others */
	const struct srv6_devices *names; /* of devices that are yet to be made; may be NULL */

	uint32_t loaded_rows, indexed_rows; /* a bit for each row of srv6_objects[] */
	struct srv6_devices devices; /* as they were read */
	struct srv6_keymap resources; /* see dependents.c */
	struct selectors selectors; /* of the flushes to come */
	uint32_t nselected; /* how many of the objects the selectors have been shown */

	/* What the model has predicted since the last rewind. */
	UT_array losses; /* struct loss */
	const struct entry *op; /* the one that is being applied */
	uint32_t unlisted_rows; /* the kernel makes further objects of these kinds, which we lack */
	uint32_t last_cascade; /* how many objects there were when some were last removed unnamed */
	bool has_raised_link; /* so any device may have a carrier by now */
};

static inline uint32_t row_bit(const struct srv6_object *object)
{
	return 1U << srv6_object_row(srv6_object_general(object));
}

/* Reads all objects of a kind, unless that has been done. */
int state_load(struct state *state, const struct srv6_object *kind, struct srv6_error *err);
/* Reads what is needed to apply the change. For a sysctl, that is it and the sysctls that it overwrites. */
int state_load_for(struct state *state, const struct entry *change, struct srv6_error *err);
/* A visitor that adds a listed object behind the others. Its argument is the state. */
srv6_change_visitor state_insert;

/* The first object with the key, which is the one in effect; or NULL. */
struct entry *state_find(struct state *state, const struct srv6_key *key);
/* The same, as it was before the model changed anything. */
struct entry *state_find_original(struct state *state, const struct srv6_key *key);
/* The entry that is the same object to the kernel, which would not hold both; or NULL. */
struct entry *state_find_same(struct state *state, const struct srv6_change *found);
/* Returns false if there is no such device. */
bool state_get_device(struct state *state, unsigned int ifindex, struct srv6_device *device);
/* Unpacks an object as a listing shows it, which for an IPv6 route is with all its siblings. */
int state_unpack_whole(struct state *state, const struct entry *entry, struct srv6_change *whole,
		       struct srv6_error *err);

/* The rank of an object that is put behind, or before, all others. */
uint32_t state_last_rank(const struct state *state);
uint32_t state_first_rank(const struct state *state);

/* Forgets all that the model has predicted. Pointers to the state's entries are then invalid. */
void state_rewind(struct state *state);
/* Makes the removals so far permanent, so that no rewind brings those objects back. */
void state_commit(struct state *state);
/* Forgets everything, so that the kernel is read again. */
void state_free(struct state *state);

/* model.c */

/*
 * Does to the state what the kernel would, and adds to `losses`. An operation that the kernel would
 * refuse has no effect. `target` is the object of an exact delete, and else NULL.
 */
int state_apply(struct state *state, const struct entry *op, struct entry *target,
		struct srv6_error *err);
/* Marks the objects that depend on the key, as if those events had happened to it. */
int state_raise(struct state *state, const struct srv6_key *key, unsigned int events,
		struct srv6_error *err);

/* select.c */

/* Call it for each flush before the first is applied, so that they cost one pass over the state in all. */
int state_expect_flush(struct state *state, const struct entry *flush, struct srv6_error *err);
/* Fills an array with pointers to the objects that a delete or a flush would take. */
int state_select(struct state *state, const struct srv6_change *selector, UT_array *selected,
		 struct srv6_error *err);

/* unmet.c */

/* Why the kernel does not accept an object now, though it may later. */
enum unmet_kind {
	ALL_MET,
	UNMET_MISSING, /* a device or a nexthop */
	UNMET_DEVICE_DOWN,
	UNMET_NO_CARRIER,
	UNMET_SOURCE_MISSING,
	UNMET_SOURCE_TENTATIVE, /* in duplicate address detection, which ends by itself */
	UNMET_SOURCE_DUPLICATE,
};

struct unmet {
	enum unmet_kind kind;
	unsigned int ifindex; /* of the device that it is about, or 0 */
	bool is_removed_by_plan; /* the missing object was there before the model's changes */
	char text[SRV6_LABEL_TEXT]; /* as "device 'eth1' is down" */
};

/* Finds the first unmet dependency of an object with these facts. */
int state_find_unmet(struct state *state, const struct srv6_facts *facts, struct unmet *unmet,
		     struct srv6_error *err);
/* The same for one dependency, whose kind must have been loaded. */
struct unmet state_check_dependency(struct state *state, const struct srv6_dependency *dependency);
/* Returns 1, with the reason in `err`, if the kernel would surely refuse the operation; 0; or -1. */
int state_predict_refusal(struct state *state, const struct entry *op, struct srv6_error *err);

/* follow.c */

/* A notification of one sibling lists them all. This says which of them are to be ignored. */
struct sibling_filter {
	bool (*rejects)(const struct srv6_change *sibling, void *arg);
	void *arg;
};

/* Does to the state what a notification says that the kernel has done. The filter may be NULL. */
int state_follow(struct state *state, const struct srv6_change *notification,
		 const struct sibling_filter *filter, struct srv6_error *err);

/* dependents.c */

/* Whether some event on the dependency affects the object. */
static inline bool dependency_is_binding(const struct srv6_dependency *dependency)
{
	return dependency->removed_by || dependency->changed_by || dependency->endangered_by;
}

/* What provides one key, and what depends on it. Both arrays hold pointers to entries, removed ones too. */
struct resource {
	struct srv6_keyed keyed;
	UT_array providers, dependents;
	unsigned int endangered_by; /* the events that have marked its dependents already */
};

/* Loads those kinds, and enters their objects in the resources. Later objects are entered as they come. */
int state_index(struct state *state, uint32_t rows, struct srv6_error *err);
/* The kinds that can depend on others. */
uint32_t dependent_rows(void);
/* Enters one new object, if its kind is indexed. */
int state_index_entry(struct state *state, struct entry *entry, struct srv6_error *err);
/* NULL if nothing in the indexed kinds provides it or depends on it. */
struct resource *state_resource(struct state *state, const struct srv6_key *key);
/* The first object that still provides it, or NULL. A list and a role count as resources too. */
struct entry *state_provider(struct state *state, const struct srv6_key *key);
void state_drop_index(struct state *state);

#endif
