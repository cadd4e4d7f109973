/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A list of changes, packed end to end, with an optional index by key.
 *
 * A struct srv6_change is far too large for a list of a million. So a step holds a netlink message
 * where the object's row can encode one, or the kernel gave one, and otherwise the model's bytes.
 * Adding a step may move all the others: a pointer to a step lasts only until then.
 */
#ifndef LIB_TRANSACTION_STEPS_H
#define LIB_TRANSACTION_STEPS_H

#include <srv6/object.h>

enum step_state {
	STEP_PENDING,
	STEP_DONE,
	STEP_REFUSED,
	STEP_RETRY, /* the kernel was short of memory */
	/* These are for the lines of a configuration. */
	STEP_DUPLICATE, /* an earlier line has its place */
	STEP_FULFILLED, /* the kernel has it already */
	STEP_SCHEDULED, /* it has been copied to the transaction */
	STEP_WAITING, /* a partial transaction leaves it for later */
	/* And these for lists of objects. */
	STEP_IN_USE, /* the transaction made it, and another program has built on it */
	STEP_REMOVED, /* it is no longer in the index */
};

/* Why a step is sent, which decides what its refusal means. */
enum step_purpose {
	STEP_ASKED_FOR, /* by a line */
	STEP_SEARCH, /* by a line too; see the `searches` of struct srv6_object */
	STEP_CLEANUP, /* retires what a configuration lacks, which may have gone already */
	STEP_PROBE, /* see the `probe` of struct srv6_object */
};

struct step {
	union {
		uint32_t line; /* of a change; 0 if it has none */
		uint32_t rank; /* of a route in a state.h: the lowest of a place comes first */
	};
	uint32_t next; /* the tag of the next step in its bucket of the index */
	unsigned int row : 5; /* in srv6_objects[] */
	unsigned int features : 8;
	unsigned int verb : 4; /* enum srv6_verb */
	unsigned int state : 4; /* enum step_state */
	unsigned int purpose : 2; /* enum step_purpose */
	unsigned int phase : 4; /* enum srv6_phase, for a line that is to be put in order */
	unsigned int matched : 1; /* for a line: an object was found that it is about */
	unsigned int is_stranded : 1; /* and that object goes, or loses what it needs */
	unsigned int is_news : 1; /* in a state.h: it is from a notification, and no dump */
	unsigned int
		is_further_path : 1; /* there too: it shows the attributes of its first sibling */
	unsigned int has_message : 1; /* else `message` has only a length, and the model follows */
	struct nlmsghdr message;
};

/* Zeroed, it is empty and has no index. */
struct steps {
	char *bytes;
	size_t used, size, count;
	uint32_t *buckets; /* each has the tag of its newest step */
	size_t nbuckets;
	bool has_any_metric; /* some key in the index has */
};

#define for_each_step(at, steps) \
	for (struct step * (at) = steps_after(steps, NULL); (at); (at) = steps_after(steps, at))
/* Those with a key, the newest first. */
#define for_each_step_at(at, steps, key)                              \
	for (struct step * (at) = steps_find(steps, key, NULL); (at); \
	     (at) = steps_find(steps, key, at))

/* One round of a quick hash. */
static inline uint64_t hash_mix(uint64_t hash, uint64_t word)
{
	hash = (hash ^ word) * 0x9e3779b97f4a7c15;
	return hash ^ hash >> 32;
}

static inline const struct srv6_object *step_object(const struct step *step)
{
	return srv6_objects[step->row];
}

/* Whether the step's object is of that general kind, or of one of its variants. */
static inline bool step_is_of(const struct step *step, const struct srv6_object *general)
{
	return srv6_object_general(step_object(step)) == general;
}

/* These three return the new step, or NULL. */
struct step *steps_add(struct steps *steps, const struct srv6_change *change, uint32_t line,
		       struct srv6_error *err);
struct step *steps_copy(struct steps *steps, const struct step *step, struct srv6_error *err);
/* Adds an object of a dump. The kernel's own message is kept, as it may say more than the model. */
struct step *steps_add_found(struct steps *steps, const struct srv6_change *found,
			     struct srv6_error *err);
void steps_free(struct steps *steps);

/* Splits the change, and adds a step for each part, with its phase. Returns the last, or NULL. */
struct step *steps_add_line(struct steps *steps, const struct srv6_change *change,
			    const struct srv6_scope *scope, uint32_t line, struct srv6_error *err);
/* Dumps a kind. Of one that has `read`, that is only what the list's steps are about. */
int steps_dump(const struct steps *steps, const struct srv6_object *object,
	       const struct srv6_scope *scope, bool related, srv6_change_visitor *visit, void *arg,
	       struct srv6_error *err);
/* Copies the pending steps of a phase, in the order of their ranks, and marks them as scheduled. */
int steps_copy_phase(struct steps *to, const struct steps *from, enum srv6_phase phase,
		     const struct srv6_devices *devices, struct srv6_error *err);

int step_unpack(const struct step *step, struct srv6_change *change, struct srv6_error *err);
/* Only for a step without a message. */
void step_update_model(struct step *step, const struct srv6_change *change);
/* Whether they hold the same request or model, byte for byte. */
bool step_same_contents(const struct step *a, const struct step *b);
struct srv6_key step_key(const struct step *step);

/* With NULL, the first. */
struct step *steps_after(const struct steps *steps, const struct step *step);
/* A tag is a number that stands for a step, also after the steps have moved. It is never 0. */
uint32_t steps_tag(const struct steps *steps, const struct step *step);
/* No step so far has a greater one, and every later step will. */
uint32_t steps_last_tag(const struct steps *steps);
struct step *steps_tagged(const struct steps *steps, uint32_t tag);

/* Makes the index, if there is none. Later steps join it. A flush has no key, and is not in it. */
int steps_index(struct steps *steps, struct srv6_error *err);
/* The newest step with the key that is older than `after`, which may be NULL. Needs the index. */
struct step *steps_find(const struct steps *steps, const struct srv6_key *key,
			const struct step *after);

/* Takes a step out of the index. It stays in the list, as STEP_REMOVED. */
void steps_remove(struct steps *steps, struct step *step);

static inline bool steps_have(const struct steps *steps, const struct srv6_key *key)
{
	return steps_find(steps, key, NULL) != NULL;
}

/* Whether a step has the key, or is a delete that could find an object there. */
bool steps_reach(const struct steps *steps, const struct srv6_key *key);

#endif
