// SPDX-License-Identifier: GPL-2.0-only
/*
 * Generic operations on a change, which call the callbacks of its kind (struct srv6_object). Most
 * callbacks are optional, and these wrappers supply the default for a missing one.
 */
#include <srv6/object.h>

enum srv6_verb srv6_object_making_verb(const struct srv6_object *object)
{
	if (object->is_setting || !srv6_verb_name(object, SRV6_ADD))
		return SRV6_REPLACE;
	return SRV6_ADD;
}

void srv6_found_init(struct srv6_change *found, const struct srv6_object *object,
		     const struct nlmsghdr *message)
{
	found->object = object;
	found->verb = srv6_object_making_verb(object);
	found->is_exact = false;
	found->message = message;
}

enum srv6_maker srv6_protocol_maker(uint32_t proto)
{
	if (proto == SRV6_OWNER)
		return SRV6_MADE_BY_APPLY;
	return proto == RTPROT_KERNEL ? SRV6_MADE_BY_KERNEL : SRV6_MADE_BY_OTHER;
}

int srv6_own_protocol(uint32_t *proto, bool given, struct srv6_error *err)
{
	if (given && *proto != SRV6_OWNER)
		return srv6_bad_input(
			err, "apply marks what it owns with its own protocol; leave 'proto' out");
	*proto = SRV6_OWNER;
	return 0;
}

struct srv6_key srv6_change_key(const struct srv6_change *change)
{
	struct srv6_key key = { srv6_object_general(change->object) };

	if (change->object->key)
		change->object->key(change, &key);
	return key;
}

void srv6_traits_mask(uint8_t mask[16], unsigned int len)
{
	memset(mask, 0xff, len / 8);
	if (len % 8)
		mask[len / 8] = 0xff << (8 - len % 8);
}

/* The 128-bit digest is two 64-bit FNV-1a hashes with different initial values. */
void srv6_key_digest(struct srv6_key *key, const void *bytes, size_t len)
{
	uint64_t hashes[] = { 0xcbf29ce484222325, 0x6c62272e07bb0142 };

	for (size_t i = 0; i < len; i++)
		for (size_t half = 0; half < ARRAY_SIZE(hashes); half++)
			hashes[half] = (hashes[half] ^ ((const uint8_t *)bytes)[i]) * 0x100000001b3;
	memcpy(key->bytes, hashes, sizeof(key->bytes));
}

int srv6_change_split(const struct srv6_change *change, const struct srv6_scope *scope,
		      srv6_change_visitor *visit, void *arg, struct srv6_error *err)
{
	if (change->object->split)
		return change->object->split(change, scope, visit, arg, err);
	return visit(change, arg, err);
}

bool srv6_change_matches(const struct srv6_change *selector, const struct srv6_change *found)
{
	if (selector->object != found->object)
		return false;
	return !found->object->matches || found->object->matches(selector, found);
}

enum srv6_verb srv6_object_update_verb(const struct srv6_object *object, bool exists)
{
	if (srv6_verb_name(object, SRV6_REPLACE))
		return SRV6_REPLACE;
	return exists ? SRV6_CHANGE : SRV6_ADD;
}

const struct srv6_seg6 *srv6_change_seg6(const struct srv6_change *change, unsigned int index)
{
	if (!change->object->seg6 || !srv6_verb_makes(change->verb))
		return NULL;
	return change->object->seg6(change, index);
}

unsigned int srv6_change_features(const struct srv6_change *change)
{
	const struct srv6_seg6 *seg6;
	unsigned int features = 0;

	for (unsigned int index = 0; (seg6 = srv6_change_seg6(change, index)); index++)
		features |= srv6_seg6_features(seg6);
	return features;
}

void srv6_change_to_delete(struct srv6_change *change)
{
	change->verb = SRV6_DEL;
	change->is_exact = true;
}

int srv6_change_send(struct srv6_nl *nl, struct srv6_change *change, struct srv6_error *err)
{
	return change->object->send(nl, change, err);
}

struct search {
	struct srv6_key key;
	struct srv6_change *found;
};

static int keep_match(const struct srv6_change *object, void *arg, struct srv6_error *err)
{
	const struct srv6_key key = srv6_change_key(object);
	const struct search *search = arg;

	if (search->found->object || !srv6_key_equal(&key, &search->key))
		return 0;
	srv6_found_init(search->found, object->object, NULL);
	memcpy(search->found->model, object->model, object->object->model_size);
	return 0;
}

int srv6_change_find(struct srv6_nl *nl, const struct srv6_change *change,
		     struct srv6_change *found, struct srv6_error *err)
{
	struct search search = { srv6_change_key(change), found };

	found->object = NULL;
	if (change->object->dump(&(struct srv6_scope){ nl }, keep_match, &search, err))
		return -1;
	return found->object != NULL;
}
