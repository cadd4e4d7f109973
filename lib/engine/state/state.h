/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A state is an in-memory copy of the kernel's objects. Each kind of object is read from the kernel
 * when it is first needed.
 *
 * state_apply() is the "model": the only code that predicts what the kernel does with a change,
 * including everything that the kernel removes or resets as a side effect. The planner, the dry run
 * and the undo all use it. The model need not be perfect, since an apply reads the kernel back
 * afterwards, and an undo repeats until nothing differs.
 *
 * Several routes can have the same key, and packets then take the first of them. In IPv6, each path
 * of a multipath route is a separate route, called a "sibling" of the other paths, and may belong
 * to another program. A state therefore has one entry for each such path.
 */
#ifndef LIB_ENGINE_STATE_STATE_H
#define LIB_ENGINE_STATE_STATE_H

#include <srv6/keymap.h>

#include "state/selectors.h"

/* The way in which an operation affects an object. */
enum loss_cause {
	LOSS_NAMED, /* the operation deletes or overwrites this very object */
	LOSS_DEPENDENCY_DELETED, /* the operation deletes the object's device or nexthop */
	LOSS_SIDE_EFFECT, /* any other side effect, as when the object's device joins a VRF */
	LOSS_STALE, /* the object is a SID that stays in its table, but no longer finds its VRF */
};

/* A "loss" records that an operation removes or alters an object. */
struct loss {
	struct entry *object;
	const struct entry *op;
	enum loss_cause cause;
};

/*
 * To initialise a state, set `objects.pool` and `nl`, and leave the rest zero. If `nl` is NULL,
 * nothing is read from the kernel, and the caller adds the objects itself.
 */
struct state {
	struct store objects;
	struct srv6_nl *nl;
	/* Read only the routes that apply created. This saves time when a full table is loaded. */
	bool has_only_own_routes;
	/* Only apply's own routes were read, but the plan turned out to need all routes. */
	bool lacks_routes;
	/* Supplies the names of devices that do not exist yet, for messages. May be NULL. */
	const struct srv6_devices *names;

	/*
	 * The kinds that have been read from the kernel, and the kinds that have been entered in
	 * `resources`. Each has one bit for each row of srv6_objects[].
	 */
	uint32_t loaded_rows, indexed_rows;
	struct srv6_devices devices; /* the devices as they were read from the kernel */
	/* The dependency graph, as struct resource; see dependents.c. */
	struct srv6_keymap resources;
	struct selectors selectors; /* the selectors of the flushes that will be applied */
	uint32_t nselected; /* how many entries of `objects` have been offered to `selectors` */

	/* The members below hold what the model has predicted since the last state_rewind(). */
	UT_array losses; /* array of struct loss */
	const struct entry *op; /* the operation that state_apply() is working on, or NULL */
	/*
	 * The kinds for which this state may be incomplete, as bits from row_bit(). For example,
	 * the kernel creates routes for a new address, and the model does not add them.
	 */
	uint32_t unlisted_rows;
	/*
	 * The value of `objects.count` at the last flush or side effect. An object with a higher
	 * position was added later, so no flush or side effect can have removed it.
	 */
	uint32_t last_cascade;
	bool has_raised_link; /* a link was brought up, so any device may have gained a carrier */
};

static inline uint32_t row_bit(const struct srv6_object *object)
{
	return 1U << srv6_object_row(srv6_object_general(object));
}

/* Reads all objects of a kind from the kernel, unless they have been read already. */
int state_load(struct state *state, const struct srv6_object *kind, struct srv6_error *err);
/*
 * Reads from the kernel the objects that are needed to apply the change. For a sysctl, these are
 * the sysctl itself and the other sysctls that writing it overwrites.
 */
int state_load_for(struct state *state, const struct entry *change, struct srv6_error *err);
/* A visitor for dumps, which appends the dumped object to the state that is passed as `arg`. */
srv6_change_visitor state_insert;

/* Returns the first object with the key, which is the one in effect, or NULL if there is none. */
struct entry *state_find(struct state *state, const struct srv6_key *key);
/* Like state_find(), but looks at the state as it was before the model changed anything. */
struct entry *state_find_original(struct state *state, const struct srv6_key *key);
/*
 * Returns the entry that the kernel would regard as the same object as `found`, so that it would
 * not hold both. Returns NULL if there is none.
 */
struct entry *state_find_same(struct state *state, const struct srv6_change *found);
/* Copies the device with that ifindex to `*device`. Returns false if there is no such device. */
bool state_get_device(struct state *state, unsigned int ifindex, struct srv6_device *device);
/*
 * Unpacks an object in the form that a dump shows. For a path of an IPv6 multipath route, that is
 * the whole route with all its paths.
 */
int state_unpack_whole(struct state *state, const struct entry *entry, struct srv6_change *whole,
		       struct srv6_error *err);

/* These return the `rank` that places a new object after, or before, all existing objects. */
uint32_t state_last_rank(const struct state *state);
uint32_t state_first_rank(const struct state *state);

/*
 * Reverts every change that the model has predicted. This invalidates all pointers to the state's
 * entries.
 */
void state_rewind(struct state *state);
/* Makes the removals so far permanent, so that state_rewind() does not bring those objects back. */
void state_commit(struct state *state);
/* Frees the contents of the state. It can be used again, and then reads the kernel afresh. */
void state_free(struct state *state);

/* model.c */

/*
 * Changes the state as the kernel would for this operation, and adds the objects that are removed
 * or altered to `state->losses`. An add of an existing object, or a change of a missing one, has no
 * effect, since the kernel would refuse it. If the operation is a delete and the caller already
 * knows which entry it removes, `target` is that entry. Otherwise `target` is NULL.
 */
int state_apply(struct state *state, const struct entry *op, struct entry *target,
		struct srv6_error *err);
/*
 * Acts as if `events` (bits of enum srv6_event) had happened to the key. Each object that depends
 * on the key is marked as removed, changed or at risk, according to its facts.
 */
int state_raise(struct state *state, const struct srv6_key *key, unsigned int events,
		struct srv6_error *err);

/* select.c */

/*
 * Registers a flush that will be applied later. Register all flushes before applying the first, so
 * that together they cost only one pass over the state.
 */
int state_expect_flush(struct state *state, const struct entry *flush, struct srv6_error *err);
/* Fills an array with pointers to the objects that a delete or a flush would remove. */
int state_select(struct state *state, const struct srv6_change *selector, UT_array *selected,
		 struct srv6_error *err);

/* unmet.c */

/* An unmet dependency: why the kernel would refuse an object now, though it may accept it later. */
enum unmet_kind {
	ALL_MET,
	UNMET_MISSING, /* a device or a nexthop that the object needs does not exist */
	UNMET_DEVICE_DOWN,
	UNMET_NO_CARRIER,
	UNMET_SOURCE_MISSING,
	UNMET_SOURCE_TENTATIVE, /* the source is in duplicate address detection, which will end */
	UNMET_SOURCE_DUPLICATE,
};

struct unmet {
	enum unmet_kind kind;
	unsigned int ifindex; /* the device that has the problem, or 0 */
	bool is_removed_by_plan; /* the missing dependency existed until the model removed it */
	char text[SRV6_LABEL_TEXT]; /* the reason for the user, such as "device 'eth1' is down" */
};

/*
 * Finds the first unmet dependency of an object with these facts. Sets `unmet->kind` to ALL_MET if
 * there is none.
 */
int state_find_unmet(struct state *state, const struct srv6_facts *facts, struct unmet *unmet,
		     struct srv6_error *err);
/* Checks a single dependency. The kind of object that it names must have been loaded already. */
struct unmet state_check_dependency(struct state *state, const struct srv6_dependency *dependency);
/*
 * Returns 1 if the kernel would certainly refuse the operation, with the reason in `err`. Returns 0
 * if the kernel may accept it, or -1 on error.
 */
int state_predict_refusal(struct state *state, const struct entry *op, struct srv6_error *err);

/* follow.c */

/*
 * The notification for one path of an IPv6 multipath route lists all paths of the route.
 * state_follow() ignores each path for which `rejects` returns true.
 */
struct sibling_filter {
	bool (*rejects)(const struct srv6_change *sibling, void *arg);
	void *arg;
};

/* Updates the state with the change that a kernel notification reports. `filter` may be NULL. */
int state_follow(struct state *state, const struct srv6_change *notification,
		 const struct sibling_filter *filter, struct srv6_error *err);

/* dependents.c */

/*
 * Returns true if the dependency matters after the object is created: some event on the dependency
 * can remove or alter the object.
 */
static inline bool dependency_is_binding(const struct srv6_dependency *dependency)
{
	return dependency->removed_by || dependency->changed_by || dependency->endangered_by;
}

/*
 * A node of the dependency graph: the objects that provide one key, and the objects that depend on
 * it. Both arrays hold pointers to entries, including entries that have been removed.
 */
struct resource {
	struct srv6_keyed keyed;
	UT_array providers, dependents;
	unsigned int endangered_by; /* events that have already marked the dependents as at risk */
};

/*
 * Loads the kinds in `rows`, and enters their objects in the dependency graph. Objects of these
 * kinds that are added later are entered automatically.
 */
int state_index(struct state *state, uint32_t rows, struct srv6_error *err);
/*
 * Returns the kinds that must be searched for dependent objects, as bits for rows of
 * srv6_objects[]. These are all kinds that can be listed without privilege.
 */
uint32_t dependent_rows(void);
/* Enters a new object in the dependency graph, if state_index() has been called for its kind. */
int state_index_entry(struct state *state, struct entry *entry, struct srv6_error *err);
/*
 * Returns the key's node in the dependency graph, or NULL if no indexed object provides the key or
 * depends on it.
 */
struct resource *state_resource(struct state *state, const struct srv6_key *key);
/*
 * Returns the first object that provides the key and has not been removed, or NULL. The key may
 * also be the `list` from an object's facts, or the `role` of an address or a rule. The result is
 * then the first object in that list or with that role.
 */
struct entry *state_provider(struct state *state, const struct srv6_key *key);
void state_drop_index(struct state *state);

#endif
