// SPDX-License-Identifier: GPL-2.0-only
/* A growing list of netlink messages, stored back to back as they are in a datagram. */
#include <srv6/netlink.h>

int srv6_messages_add(const struct nlmsghdr *message, void *arg, struct srv6_error *err)
{
	struct srv6_messages *messages = arg;
	const size_t needed = messages->used + NLMSG_ALIGN(message->nlmsg_len);

	if (needed > messages->size) {
		char *bytes = realloc(messages->bytes, needed + needed / 2);

		if (!bytes)
			return srv6_no_memory(err);
		messages->bytes = bytes;
		messages->size = needed + needed / 2;
	}
	memcpy(messages->bytes + messages->used, message, message->nlmsg_len);
	messages->used = needed;
	return 0;
}

const struct nlmsghdr *srv6_messages_after(const struct srv6_messages *messages,
					   const struct nlmsghdr *message)
{
	size_t offset = 0;

	if (message)
		offset = (const char *)message - messages->bytes + NLMSG_ALIGN(message->nlmsg_len);
	if (offset >= messages->used)
		return NULL;
	return (const struct nlmsghdr *)(messages->bytes + offset);
}

int srv6_messages_visit(const struct srv6_messages *messages, srv6_nl_handler *handler, void *arg,
			struct srv6_error *err)
{
	srv6_for_each_message(message, messages)
		if (handler(message, arg, err))
			return -1;
	return 0;
}

void srv6_messages_free(struct srv6_messages *messages)
{
	free(messages->bytes);
	*messages = (struct srv6_messages){};
}
