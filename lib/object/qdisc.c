// SPDX-License-Identifier: GPL-2.0-only
/*
 * Tracks the qdiscs that somebody has configured. No srv6ctl command creates a qdisc, but the
 * kernel removes one when its device is deleted. A recreated qdisc would lack its classes and
 * filters, so an undo does not restore it, and only reports it as lost.
 */
#include <errno.h>
#include <srv6/object.h>

extern const struct srv6_object srv6_qdisc_object;

struct qdisc {
	unsigned int ifindex;
	uint32_t parent;
};

/* Skips the default qdiscs that the kernel attaches by itself, which have no handle. */
static bool recognises(const struct nlmsghdr *message)
{
	const struct tcmsg *header = nlmsg_data(message);

	return header->tcm_handle != 0;
}

static int decode(const struct nlmsghdr *message, struct srv6_change *change,
		  struct srv6_error *err)
{
	const struct tcmsg *header = nlmsg_data(message);
	struct qdisc *qdisc = srv6_model(change);

	*qdisc = (struct qdisc){ header->tcm_ifindex, header->tcm_parent };
	return 0;
}

static void label(const struct srv6_change *change, char text[SRV6_LABEL_TEXT])
{
	const struct qdisc *qdisc = srv6_model(change);
	char name[IFNAMSIZ];

	snprintf(text, SRV6_LABEL_TEXT, "a qdisc of %s, with its classes and filters",
		 if_indextoname(qdisc->ifindex, name) ?: "a device that is gone");
}

static int dump(const struct srv6_scope *scope, srv6_change_visitor *visit, void *arg,
		struct srv6_error *err)
{
	const struct tcmsg header = {};
	struct nl_msg *request = srv6_nl_request(RTM_GETQDISC, NLM_F_DUMP, &header, sizeof(header));

	if (!srv6_object_ask(scope->nl, &srv6_qdisc_object, request, visit, arg, err))
		return 0;
	/* The kernel may have been built without qdisc support. */
	return err->errnum == EOPNOTSUPP ? 0 : -1;
}

static void get_key(const struct srv6_change *change, struct srv6_key *key)
{
	const struct qdisc *qdisc = srv6_model(change);

	key->number = qdisc->ifindex;
	key->metric = qdisc->parent;
}

static int send_qdisc(struct srv6_nl *nl, struct srv6_change *change, struct srv6_error *err)
{
	return srv6_refused(err, 0, "a qdisc can only be created with tc");
}

/* srv6ctl never modifies a qdisc, so one that still exists counts as unchanged. */
static enum srv6_likeness compare(const struct srv6_change *wanted, const struct srv6_change *found)
{
	return SRV6_IDENTICAL;
}

static void describe(const struct srv6_change *change, struct srv6_facts *facts)
{
	const struct qdisc *qdisc = srv6_model(change);

	srv6_facts_depend_on_device(facts, qdisc->ifindex, SRV6_REQUIRES_PRESENCE, 0);
}

const struct srv6_object srv6_qdisc_object = {
	.name = "qdisc",
	.label = label,
	.model_size = sizeof(struct qdisc),
	.key = get_key,
	.is_part_of_device = true,
	.compare = compare,
	.describe = describe,
	.dump = dump,
	.send = send_qdisc,
	.decode = decode,
	.recognises = recognises,
};
