// SPDX-License-Identifier: GPL-2.0-only
/* Looks at what an object stands on, to say what it waits for. */
#include <errno.h>
#include <srv6/obstacle.h>

static struct srv6_obstacle device_obstacle(struct srv6_nl *nl, const struct srv6_devices *devices,
					    unsigned int ifindex)
{
	const struct srv6_device *known = devices ? srv6_devices_indexed(devices, ifindex) : NULL;
	struct srv6_obstacle obstacle = { .ifindex = ifindex };
	struct srv6_link_facts facts;
	struct srv6_error unused;
	const char *state = "";
	char name[IFNAMSIZ];

	if (!if_indextoname(ifindex, name) || srv6_link_describe(nl, name, &facts, &unused)) {
		snprintf(name, sizeof(name), "%s", known ? known->name : "?");
		obstacle.kind = SRV6_BASE_MISSING;
		state = "is not there";
	} else if (!facts.up) {
		obstacle.kind = SRV6_DEVICE_DOWN;
		state = "is down";
	} else if (!facts.carrier) {
		obstacle.kind = SRV6_NO_CARRIER;
		state = "has no carrier";
	}
	snprintf(obstacle.text, sizeof(obstacle.text), "device '%s' %s", name, state);
	return obstacle;
}

static struct srv6_obstacle base_obstacle(struct srv6_nl *nl, const struct srv6_devices *devices,
					  const struct srv6_key *base)
{
	struct srv6_obstacle obstacle = {};
	struct srv6_nexthop nexthop;
	struct srv6_error unused;

	if (base->object == &srv6_device_object)
		return device_obstacle(nl, devices, base->number);
	if (srv6_nexthop_get(nl, base->number, &nexthop, &unused)) {
		obstacle.kind = SRV6_BASE_MISSING;
		snprintf(obstacle.text, sizeof(obstacle.text), "nexthop %u is not there",
			 base->number);
	}
	return obstacle;
}

static struct srv6_obstacle source_obstacle(struct srv6_nl *nl, const struct srv6_addr *source)
{
	static const char *const states[] = {
		[SRV6_SOURCE_MISSING] = "is no address of this host",
		[SRV6_SOURCE_TENTATIVE] = "is tentative, until duplicate address detection ends",
		[SRV6_SOURCE_DUPLICATE] = "is in use by another host",
	};
	struct srv6_obstacle obstacle = srv6_address_obstacle(nl, source);
	struct srv6_obstacle link = {};
	char text[SRV6_ADDR_TEXT];

	/* The detection does not start before the link works. */
	if (obstacle.kind == SRV6_SOURCE_TENTATIVE)
		link = device_obstacle(nl, NULL, obstacle.ifindex);
	if (link.kind) {
		srv6_append(link.text, sizeof(link.text), ", so the source %s is tentative",
			    srv6_addr_format(source, text));
		return link;
	}
	if (obstacle.kind)
		snprintf(obstacle.text, sizeof(obstacle.text), "the source %s %s",
			 srv6_addr_format(source, text), states[obstacle.kind]);
	return obstacle;
}

/* Only a nexthop needs a carrier. Routes need a device that is up, and so does a VLAN to come up. */
static bool stops(const struct srv6_obstacle *obstacle, const struct srv6_object *object)
{
	if (obstacle->kind == SRV6_NO_CARRIER)
		return object == &srv6_nexthop_object;
	if (obstacle->kind == SRV6_DEVICE_DOWN)
		return object->is_base || object->bulk;
	return obstacle->kind != SRV6_NO_OBSTACLE;
}

bool srv6_base_is_usable(struct srv6_nl *nl, const struct srv6_key *base,
			 const struct srv6_object *object)
{
	const struct srv6_obstacle obstacle = base_obstacle(nl, NULL, base);

	return !stops(&obstacle, object);
}

int srv6_source_explain(struct srv6_nl *nl, const struct srv6_change *change,
			struct srv6_error *err)
{
	const struct srv6_addr *source = srv6_change_source(change);
	struct srv6_obstacle obstacle = {};

	if (source && err->errnum == EINVAL && srv6_verb_makes(change->verb))
		obstacle = source_obstacle(nl, source);
	return obstacle.kind ? srv6_hint(err, "%s", obstacle.text) : -1;
}

struct srv6_obstacle srv6_change_obstacle(struct srv6_nl *nl, const struct srv6_devices *devices,
					  const struct srv6_change *change)
{
	const struct srv6_addr *source = srv6_change_source(change);
	struct srv6_bases bases;

	if (!srv6_verb_makes(change->verb))
		return (struct srv6_obstacle){};
	srv6_change_bases(change, &bases);
	for (size_t i = 0; i < bases.count; i++) {
		const struct srv6_obstacle obstacle = base_obstacle(nl, devices, &bases.all[i].key);

		if (stops(&obstacle, change->object))
			return obstacle;
	}
	return source ? source_obstacle(nl, source) : (struct srv6_obstacle){};
}
