// SPDX-License-Identifier: GPL-2.0-only
/*
 * Netlink helpers for the kinds of object that the kernel reports in one message per object. They
 * decode dump replies and notifications, and read attributes.
 */
#include <srv6/object.h>

struct walk {
	const struct srv6_object *object;
	srv6_change_visitor *visit;
	void *arg;
};

static int visit_reply(const struct nlmsghdr *reply, void *arg, struct srv6_error *err)
{
	const struct walk *walk = arg;
	struct srv6_change found;

	if (walk->object->recognises && !walk->object->recognises(reply))
		return 0;
	srv6_found_init(&found, walk->object, reply);
	if (walk->object->decode(reply, &found, err))
		return -1;
	return walk->visit(&found, walk->arg, err);
}

int srv6_object_ask(struct srv6_nl *nl, const struct srv6_object *object, struct nl_msg *request,
		    srv6_change_visitor *visit, void *arg, struct srv6_error *err)
{
	struct walk walk = { object, visit, arg };

	return srv6_nl_ask(nl, request, visit_reply, &walk, err);
}

int srv6_notification_read(const struct nlmsghdr *message, struct srv6_change *notification,
			   struct srv6_error *err)
{
	/* Map RTM_DEL* to RTM_NEW*: each RTM_NEW* is even, and its RTM_DEL* is the next number. */
	const uint16_t type = message->nlmsg_type & ~1;

	for (size_t row = 0; type && row < srv6_nobjects; row++) {
		const struct srv6_object *object = srv6_objects[row];

		if (object->notification != type ||
		    (object->recognises && !object->recognises(message)))
			continue;
		srv6_found_init(notification, object, message);
		return object->decode(message, notification, err) ? -1 : 1;
	}
	return 0;
}

struct nl_msg *srv6_message_replay(const struct nlmsghdr *message, int type, int flags)
{
	return srv6_nl_request(type, flags, nlmsg_data(message), nlmsg_datalen(message));
}

const void *srv6_message_value(const struct nlmsghdr *message, size_t header_len, int type,
			       size_t size)
{
	const struct nlattr *attr = nlmsg_find_attr((struct nlmsghdr *)message, (int)header_len,
						    type);

	return attr && (size_t)nla_len(attr) == size ? nla_data(attr) : NULL;
}

struct srv6_addr srv6_message_addr(const struct nlmsghdr *message, size_t header_len, int type,
				   int family)
{
	const void *bytes = srv6_message_value(message, header_len, type,
					       srv6_family_bytes(family));

	return bytes ? srv6_addr_from(family, bytes) : (struct srv6_addr){};
}
