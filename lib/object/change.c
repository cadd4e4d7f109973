// SPDX-License-Identifier: GPL-2.0-only
/* A change, sent to the kernel by its object's own means. */
#include <srv6/change.h>
#include <srv6/fib.h>
#include <srv6/tunsrc.h>

void srv6_change_of_device(struct srv6_change *change, enum srv6_verb verb,
			   const struct srv6_device *device)
{
	change->object = device->kind == SRV6_DEVICE_VLAN ? SRV6_OBJECT_VLAN : SRV6_OBJECT_VRF;
	change->verb = verb;
	change->device = *device;
}

unsigned int srv6_change_features(const struct srv6_change *change)
{
	if (!srv6_verb_makes(change->verb))
		return 0;
	if (change->object == SRV6_OBJECT_ROUTE)
		return srv6_route_features(&change->route);
	return change->object == SRV6_OBJECT_NEXTHOP ?
		       srv6_seg6_features(&change->nexthop.path.seg6) :
		       0;
}

static int send_route(struct srv6_nl *nl, const struct srv6_change *change, unsigned int *kept,
		      struct srv6_error *err)
{
	if (change->verb == SRV6_FLUSH)
		return srv6_fib_flush(nl, &change->route, err);
	if (kept)
		return srv6_fib_install(nl, change->verb, &change->route, kept, err);
	return srv6_fib_change(nl, change->verb, &change->route, err);
}

static int send_nexthop(struct srv6_nl *nl, struct srv6_change *change, unsigned int *kept,
			struct srv6_error *err)
{
	struct srv6_nexthop installed;

	if (change->verb == SRV6_FLUSH)
		return srv6_nexthop_flush(nl, &change->nexthop, err);
	if (srv6_nexthop_change(nl, change->verb, &change->nexthop, err) ||
	    (kept && srv6_nexthop_get(nl, change->nexthop.id, &installed, err)))
		return -1;
	if (kept)
		*kept = srv6_seg6_features(&installed.path.seg6);
	return 0;
}

int srv6_change_send(struct srv6_nl *nl, struct srv6_change *change, unsigned int *kept,
		     struct srv6_error *err)
{
	switch (change->object) {
	case SRV6_OBJECT_ROUTE:
		return send_route(nl, change, kept, err);
	case SRV6_OBJECT_NEXTHOP:
		return send_nexthop(nl, change, kept, err);
	case SRV6_OBJECT_TUNSRC:
		return srv6_tunsrc_set(&change->tunsrc, err);
	case SRV6_OBJECT_HMAC:
		return srv6_hmac_set(&change->key, err);
	default:
		if (change->verb == SRV6_DEL)
			return srv6_link_del(nl, change->device.name, err);
		return (change->verb == SRV6_ADD ? srv6_device_add :
						   srv6_device_set)(nl, &change->device, err);
	}
}
