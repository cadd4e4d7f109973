// SPDX-License-Identifier: GPL-2.0-only
/*
 * The packed list of steps.h. The index is a hash table whose chains run through the steps
 * themselves, so it costs 8 bytes a step, and a list that is never searched does without.
 */
#include "steps.h"

/* A tag has 32 bits, and counts units of NLMSG_ALIGNTO bytes. */
#define MAX_BYTES ((size_t)UINT32_MAX / 2 * NLMSG_ALIGNTO)

static size_t step_size(const struct step *step)
{
	return offsetof(struct step, message) + NLMSG_ALIGN(step->message.nlmsg_len);
}

static void *payload_of(const struct step *step)
{
	return (void *)(step + 1);
}

static size_t payload_size(const struct step *step)
{
	return step->message.nlmsg_len - NLMSG_HDRLEN;
}

struct step *steps_after(const struct steps *steps, const struct step *step)
{
	size_t offset = 0;

	if (step)
		offset = (const char *)step - steps->bytes + step_size(step);
	if (offset >= steps->used)
		return NULL;
	return (struct step *)(steps->bytes + offset);
}

uint32_t steps_tag(const struct steps *steps, const struct step *step)
{
	const size_t offset = (const char *)step - steps->bytes;

	return offset / NLMSG_ALIGNTO + 1;
}

uint32_t steps_last_tag(const struct steps *steps)
{
	return steps->used / NLMSG_ALIGNTO;
}

struct step *steps_tagged(const struct steps *steps, uint32_t tag)
{
	if (!tag)
		return NULL;
	return (struct step *)(steps->bytes + (size_t)(tag - 1) * NLMSG_ALIGNTO);
}

int step_unpack(const struct step *step, struct srv6_change *change, struct srv6_error *err)
{
	change->object = step_object(step);
	change->verb = step->verb;
	if (step->has_message) {
		change->message = &step->message;
		return change->object->decode(&step->message, change, err);
	}
	change->message = NULL;
	memcpy(change->model, payload_of(step), payload_size(step));
	return 0;
}

void step_update_model(struct step *step, const struct srv6_change *change)
{
	memcpy(payload_of(step), change->model, payload_size(step));
}

bool step_same_contents(const struct step *a, const struct step *b)
{
	return payload_size(a) == payload_size(b) &&
	       !memcmp(payload_of(a), payload_of(b), payload_size(a));
}

/* Not inlined, so that the quick way does not pay for so large a stack frame. */
static __attribute__((noinline)) struct srv6_key key_by_unpacking(const struct step *step)
{
	struct srv6_change change;
	struct srv6_error unused;

	if (step_unpack(step, &change, &unused))
		return (struct srv6_key){};
	return srv6_change_key(&change);
}

struct srv6_key step_key(const struct step *step)
{
	const struct srv6_object *object = step_object(step);
	struct srv6_key key = { srv6_object_general(object) };

	if (!step->has_message || !object->message_key)
		return key_by_unpacking(step);
	object->message_key(&step->message, &key);
	return key;
}

static uint32_t *bucket_of(const struct steps *steps, const struct srv6_key *key)
{
	uint64_t words[sizeof(*key) / sizeof(uint64_t)];
	uint64_t hash = 0;

	memcpy(words, key, sizeof(words));
	for (size_t i = 0; i < ARRAY_SIZE(words); i++)
		hash = hash_mix(hash, words[i]);
	return &steps->buckets[hash % steps->nbuckets];
}

static void add_to_index(struct steps *steps, struct step *step)
{
	struct srv6_key key;
	uint32_t *bucket;

	if (step->verb == SRV6_FLUSH || step->state == STEP_REMOVED)
		return;
	key = step_key(step);
	if (key.aspect == SRV6_ANY_METRIC)
		steps->has_any_metric = true;
	bucket = bucket_of(steps, &key);
	step->next = *bucket;
	*bucket = steps_tag(steps, step);
}

static int rebuild_index(struct steps *steps, struct srv6_error *err)
{
	const size_t nbuckets = 2 * steps->count + 1;
	uint32_t *buckets = calloc(nbuckets, sizeof(*buckets));

	if (!buckets)
		return srv6_no_memory(err);
	free(steps->buckets);
	steps->buckets = buckets;
	steps->nbuckets = nbuckets;
	for_each_step(step, steps)
		add_to_index(steps, step);
	return 0;
}

int steps_index(struct steps *steps, struct srv6_error *err)
{
	if (steps->buckets)
		return 0;
	return rebuild_index(steps, err);
}

struct step *steps_find(const struct steps *steps, const struct srv6_key *key,
			const struct step *after)
{
	uint32_t tag;

	if (!steps->count)
		return NULL;
	tag = after ? after->next : *bucket_of(steps, key);
	while (tag) {
		struct step *step = steps_tagged(steps, tag);
		const struct srv6_key other = step_key(step);

		if (!memcmp(key, &other, sizeof(other)))
			return step;
		tag = step->next;
	}
	return NULL;
}

bool steps_reach(const struct steps *steps, const struct srv6_key *key)
{
	struct srv6_key any;

	if (steps_have(steps, key))
		return true;
	if (!steps->has_any_metric)
		return false;
	any = srv6_key_any_metric(*key);
	return steps_have(steps, &any);
}

void steps_remove(struct steps *steps, struct step *step)
{
	const struct srv6_key key = step_key(step);
	const uint32_t tag = steps_tag(steps, step);
	uint32_t *link = bucket_of(steps, &key);

	while (*link != tag)
		link = &steps_tagged(steps, *link)->next;
	*link = step->next;
	step->state = STEP_REMOVED;
}

/* Makes room for one more step, in the list and in its index. */
static int reserve(struct steps *steps, size_t size, struct srv6_error *err)
{
	const size_t needed = steps->used + size;
	char *bytes;

	if (steps->buckets && steps->count >= steps->nbuckets && rebuild_index(steps, err))
		return -1;
	if (needed <= steps->size)
		return 0;
	if (steps->used >= MAX_BYTES)
		return srv6_no_memory(err);
	bytes = realloc(steps->bytes, 2 * needed);
	if (!bytes)
		return srv6_no_memory(err);
	steps->bytes = bytes;
	steps->size = 2 * needed;
	return 0;
}

static struct step *append(struct steps *steps, const struct step *head, const void *payload,
			   struct srv6_error *err)
{
	struct step *step;

	if (reserve(steps, step_size(head), err))
		return NULL;
	step = (struct step *)(steps->bytes + steps->used);
	*step = *head;
	memcpy(payload_of(step), payload, payload_size(head));
	steps->used += step_size(head);
	steps->count++;
	if (steps->buckets)
		add_to_index(steps, step);
	return step;
}

/* Without a message, the change's model is kept. */
static struct step *append_change(struct steps *steps, const struct srv6_change *change,
				  const struct nlmsghdr *message, struct srv6_error *err)
{
	struct step head = { .row = srv6_object_row(change->object), .verb = change->verb };

	if (!message) {
		head.message.nlmsg_len = NLMSG_HDRLEN + change->object->model_size;
		return append(steps, &head, change->model, err);
	}
	head.has_message = true;
	head.message = *message;
	return append(steps, &head, NLMSG_DATA(message), err);
}

struct step *steps_add(struct steps *steps, const struct srv6_change *change, uint32_t line,
		       struct srv6_error *err)
{
	const struct nlmsghdr *message = NULL;
	struct nl_msg *request = NULL;
	struct step *step;

	/* A flush is no one request. */
	if (change->object->encode && change->verb != SRV6_FLUSH) {
		request = change->object->encode(change, err);
		if (!request)
			return NULL;
		message = nlmsg_hdr(request);
	}
	step = append_change(steps, change, message, err);
	nlmsg_free(request);
	if (!step)
		return NULL;
	step->line = line;
	step->features = srv6_change_features(change);
	return step;
}

struct step *steps_add_found(struct steps *steps, const struct srv6_change *found,
			     struct srv6_error *err)
{
	return append_change(steps, found, found->message, err);
}

struct step *steps_copy(struct steps *steps, const struct step *step, struct srv6_error *err)
{
	return append(steps, step, payload_of(step), err);
}

void steps_free(struct steps *steps)
{
	free(steps->bytes);
	free(steps->buckets);
	*steps = (struct steps){};
}
