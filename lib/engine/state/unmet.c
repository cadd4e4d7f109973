// SPDX-License-Identifier: GPL-2.0-only
/*
 * Works out why the kernel refuses a change. Before a change is sent, this is a prediction. After a
 * refusal, the same functions explain it from a freshly read state. They do not check whether a
 * gateway is reachable, which is left to the kernel.
 */
#include <stdio.h>

#include <linux/rtnetlink.h>

#include "state/model.h"

static struct unmet check_device(struct state *state, unsigned int ifindex,
				 enum srv6_requirement requirement)
{
	const struct srv6_device *named = NULL;
	struct unmet unmet = { .ifindex = ifindex };
	struct srv6_device device = { "?" };
	const char *problem = "";

	if (!state_get_device(state, ifindex, &device)) {
		named = state->names ? srv6_devices_indexed(state->names, ifindex) : NULL;
		unmet.kind = UNMET_MISSING;
		problem = "is not there";
	} else if (requirement >= SRV6_REQUIRES_UP && !device.facts.up) {
		unmet.kind = UNMET_DEVICE_DOWN;
		problem = "is down";
	} else if (requirement == SRV6_REQUIRES_CARRIER && !device.facts.carrier &&
		   !state->has_raised_link) {
		unmet.kind = UNMET_NO_CARRIER;
		problem = "has no carrier";
	}
	if (unmet.kind)
		snprintf(unmet.text, sizeof(unmet.text), "device '%s' %s",
			 named ? named->name : device.name, problem);
	return unmet;
}

/*
 * Checks the addresses that provide a source address. One usable address is enough. If none is
 * usable, the last address gives the reason.
 */
static struct unmet judge_addresses(const struct resource *source)
{
	struct unmet unmet = { UNMET_SOURCE_MISSING };
	struct srv6_facts facts;

	if (!source)
		return unmet;
	srv6_for_each_item(struct entry *, address, &source->providers) {
		unmet.is_removed_by_plan |= (*address)->is_removed;
		if ((*address)->is_removed)
			continue;
		entry_describe(*address, &facts);
		if (!facts.is_duplicate && !facts.is_tentative)
			return (struct unmet){};
		unmet.kind = facts.is_duplicate ? UNMET_SOURCE_DUPLICATE : UNMET_SOURCE_TENTATIVE;
		unmet.ifindex = facts.ifindex;
	}
	unmet.is_removed_by_plan &= unmet.kind == UNMET_SOURCE_MISSING;
	return unmet;
}

static struct unmet check_source(struct state *state, const struct srv6_key *key)
{
	static const char *const problems[] = {
		[UNMET_SOURCE_MISSING] = "is no address of this host",
		[UNMET_SOURCE_TENTATIVE] = "is tentative, until duplicate address detection ends",
		[UNMET_SOURCE_DUPLICATE] = "is in use by another host",
	};
	const struct srv6_addr source = srv6_addr_from(key->family, key->bytes);
	struct unmet unmet = judge_addresses(state_resource(state, key)), link = {};
	char text[SRV6_ADDR_TEXT];

	if (!unmet.kind)
		return unmet;
	srv6_addr_format(&source, text);
	/* Duplicate address detection does not start until the link is up and has a carrier. */
	if (unmet.kind == UNMET_SOURCE_TENTATIVE)
		link = check_device(state, unmet.ifindex, SRV6_REQUIRES_CARRIER);
	if (link.kind) {
		srv6_append(link.text, sizeof(link.text), ", so the source %s is tentative", text);
		return link;
	}
	if (unmet.is_removed_by_plan)
		snprintf(unmet.text, sizeof(unmet.text),
			 "its source %s would not be there: no line has that address", text);
	else
		snprintf(unmet.text, sizeof(unmet.text), "the source %s %s", text,
			 problems[unmet.kind]);
	return unmet;
}

struct unmet state_check_dependency(struct state *state, const struct srv6_dependency *dependency)
{
	const struct srv6_key *key = &dependency->key;
	struct unmet unmet = {};

	if (!dependency->requirement)
		return unmet;
	if (key->aspect == SRV6_SOURCE_ADDRESS)
		return check_source(state, key);
	if (key->object == &srv6_device_object)
		return check_device(state, key->number, dependency->requirement);
	if (!state_find(state, key)) {
		unmet.kind = UNMET_MISSING;
		unmet.is_removed_by_plan = state_find_original(state, key) != NULL;
		snprintf(unmet.text, sizeof(unmet.text), "%s %u is not there", key->object->name,
			 key->number);
	}
	return unmet;
}

static int load_dependencies(struct state *state, const struct srv6_facts *facts,
			     struct srv6_error *err)
{
	srv6_for_each_dependency(dependency, facts) {
		const struct srv6_key *key = &dependency->key;

		if (dependency->requirement && state_load(state, key->object, err))
			return -1;
		if (key->aspect == SRV6_SOURCE_ADDRESS &&
		    (state_load(state, &srv6_device_object, err) ||
		     state_index(state, row_bit(key->object), err)))
			return -1;
	}
	return 0;
}

int state_find_unmet(struct state *state, const struct srv6_facts *facts, struct unmet *unmet,
		     struct srv6_error *err)
{
	*unmet = (struct unmet){};
	if (load_dependencies(state, facts, err))
		return -1;
	srv6_for_each_dependency(dependency, facts) {
		*unmet = state_check_dependency(state, dependency);
		if (unmet->kind)
			break;
	}
	return 0;
}

/*
 * Returns true if the kernel certainly has this object. That is in doubt if an earlier line created
 * the object and let the kernel choose a detail, such as its device. The model does not know that
 * detail, so it cannot tell whether a later flush or side effect has removed the object.
 */
static bool is_surely_there(struct state *state, const struct entry *present)
{
	struct srv6_facts facts;

	if (!present || present->is_at_risk)
		return false;
	entry_describe(present, &facts);
	return !facts.is_incomplete ||
	       (entry_is_route(present) && state_last_rank(state) - present->rank <=
						   state->objects.count - state->last_cascade);
}

/*
 * Returns the existing object that makes the kernel refuse the operation, or NULL. An add conflicts
 * with any object of the same key. An append or a prepend conflicts only with the same route.
 */
static __attribute__((noinline)) const struct entry *find_conflict(struct state *state,
								   const struct entry *op)
{
	const struct srv6_key key = entry_key(op);
	struct srv6_change wanted, held;
	const struct entry *same;

	if (op->verb == SRV6_ADD)
		return state_find(state, &key);
	if (!entry_is_route(op) || (op->verb != SRV6_APPEND && op->verb != SRV6_PREPEND))
		return NULL;
	entry_unpack(op, &wanted);
	same = state_find_same(state, &wanted);
	if (!same || key.family == AF_INET6)
		return same;
	entry_unpack(same, &held);
	return key.object->compare(&wanted, &held) == SRV6_IDENTICAL ? same : NULL;
}

/*
 * Returns true if the model has removed an object with the operation's key, and that object was not
 * created by the kernel. It is then certainly gone. The kernel may add routes and addresses that
 * the model does not know of, but it never recreates what a program had added.
 */
static bool was_removed_for_good(struct state *state, const struct entry *op)
{
	const struct srv6_key key = entry_key(op), prefix = srv6_key_any_metric(key);
	const struct entry *removed = state_find_original(state,
							  entry_is_route(op) ? &prefix : &key);

	return removed && removed->is_removed && removed->body->maker != SRV6_MADE_BY_KERNEL;
}

static bool is_surely_absent(struct state *state, const struct entry *op)
{
	const struct srv6_key key = entry_key(op), prefix = srv6_key_any_metric(key);

	if ((state->unlisted_rows & row_bit(key.object)) && !was_removed_for_good(state, op))
		return false;
	for_each_entry_at(route, &state->objects, entry_is_route(op) ? &prefix : &key)
		if (route->is_predicted && op->verb == SRV6_DEL)
			return false;
	return true;
}

static int predict_delete(struct state *state, const struct entry *op, struct srv6_error *err)
{
	struct srv6_change selector;
	UT_array selected = {};
	size_t count;
	int ret;

	entry_unpack(op, &selector);
	ret = state_select(state, &selector, &selected, err);
	count = utarray_len(&selected);
	srv6_array_free(&selected);
	if (ret || count || !is_surely_absent(state, op))
		return ret;
	srv6_refused(err, 0, "no such %s", selector.object->name);
	return 1;
}

/*
 * Returns true if the unmet dependency will certainly cause a refusal. A tentative source address
 * will not, since the run waits until the address is usable. A source or a nexthop that seems to be
 * missing may exist without the model knowing.
 */
static bool is_sure(const struct state *state, const struct unmet *unmet)
{
	if (unmet->kind == UNMET_SOURCE_MISSING)
		return unmet->is_removed_by_plan;
	if (unmet->kind == UNMET_MISSING && !unmet->ifindex)
		return !(state->unlisted_rows & row_bit(&srv6_nexthop_object));
	return unmet->kind && unmet->kind != UNMET_SOURCE_TENTATIVE;
}

/* Predicts the refusal of a new device whose name, or whose VLAN id on that link, is in use. */
static int predict_clash(struct state *state, const struct srv6_facts *facts,
			 struct srv6_error *err)
{
	char label[SRV6_LABEL_TEXT];

	srv6_for_each_provided(resource, facts) {
		const struct entry *other;

		if (resource->aspect != SRV6_DEVICE_NAME && resource->aspect != SRV6_VLAN_TAG)
			continue;
		if (state_index(state, row_bit(resource->object), err))
			return -1;
		other = state_provider(state, resource);
		if (!other)
			continue;
		srv6_refused(err, 0, "%s exists%s", entry_label(other, label),
			     resource->aspect == SRV6_VLAN_TAG ? ", with that id on that link" :
								 "");
		return 1;
	}
	return 0;
}

/*
 * Predicts the refusal of an IPv6 object on a device without IPv6. An MTU below 1280 removes IPv6
 * from a device completely. With disable_ipv6, the device still accepts neighbours and sysctls.
 */
static int predict_ipv6_off(struct state *state, const struct entry *op,
			    const struct srv6_facts *facts, struct srv6_error *err)
{
	const bool needs_enabled = entry_kind(op) != &srv6_neighbour_object &&
				   entry_kind(op) != &srv6_sysctl_object;
	struct srv6_device device;
	long is_off;

	if (!facts->needs_ipv6)
		return 0;
	srv6_for_each_dependency(dependency, facts) {
		struct entry *sysctl;

		if (dependency->key.object != &srv6_device_object || !dependency->requirement ||
		    !state_get_device(state, dependency->key.number, &device))
			continue;
		if (model_find_sysctl(state, "ipv6", device.facts.ifindex, "disable_ipv6", &sysctl,
				      err) ||
		    model_sysctl_value(state, "ipv6", device.facts.ifindex, "disable_ipv6", &is_off,
				       err))
			return -1;
		if (device.facts.mtu && device.facts.mtu < SRV6_IPV6_MIN_MTU) {
			srv6_refused(err, 0, "IPv6 is off on %s, since its MTU is under 1280",
				     device.name);
			return 1;
		}
		if (needs_enabled && is_off && !sysctl->is_changed) {
			srv6_ipv6_is_off(device.name, err);
			return 1;
		}
	}
	return 0;
}

/*
 * Predicts the refusal of a route whose source is not an address of this host. The kernel still
 * accepts such a source if a local route covers it, as one does all of 127.0.0.0/8.
 */
static int predict_bad_source(struct state *state, const struct entry *op,
			      const struct unmet *unmet, struct srv6_error *err)
{
	struct srv6_change route;
	struct srv6_prefix source;

	if (unmet->kind != UNMET_SOURCE_MISSING || !entry_is_route(op) ||
	    (state->unlisted_rows & row_bit(&srv6_address_object)))
		return 0;
	entry_unpack(op, &route);
	if (route.route.type == RTN_LOCAL)
		return 0;
	source = (struct srv6_prefix){ route.route.src,
				       8 * srv6_family_bytes(route.route.src.family) };
	for_each_entry(other, &state->objects) {
		const struct rtmsg *header = NLMSG_DATA(&other->body->message);
		struct srv6_prefix prefix;

		if (!entry_is_route(other) || header->rtm_type != RTN_LOCAL)
			continue;
		prefix = entry_prefix(other);
		if (srv6_prefix_contains(&prefix, &source))
			return 0;
	}
	srv6_refused(err, 0, "%s", unmet->text);
	return 1;
}

int state_predict_refusal(struct state *state, const struct entry *op, struct srv6_error *err)
{
	const struct srv6_key key = entry_key(op);
	char label[SRV6_LABEL_TEXT];
	struct unmet unmet;
	struct srv6_facts facts;
	int ret;

	if (op->verb == SRV6_FLUSH || key.object->needs_privilege)
		return 0;
	if (state_load_for(state, op, err))
		return -1;
	if (op->verb == SRV6_DEL)
		return predict_delete(state, op, err);

	entry_describe(op, &facts);
	if (facts.is_incomplete && !entry_is_route(op))
		state->unlisted_rows |= row_bit(key.object);
	if (!op->is_exact && is_surely_there(state, find_conflict(state, op))) {
		srv6_refused(err, 0, "%s exists", entry_label(op, label));
		return 1;
	}
	if (op->verb == SRV6_CHANGE && !state_find(state, &key) && is_surely_absent(state, op)) {
		srv6_refused(err, 0, "no such %s", key.object->name);
		return 1;
	}
	if (state_find_unmet(state, &facts, &unmet, err))
		return -1;
	if (is_sure(state, &unmet)) {
		srv6_refused(err, 0, "%s", unmet.text);
		return 1;
	}
	ret = op->verb == SRV6_ADD ? predict_clash(state, &facts, err) : 0;
	ret = ret ?: predict_bad_source(state, op, &unmet, err);
	return ret ?: predict_ipv6_off(state, op, &facts, err);
}
