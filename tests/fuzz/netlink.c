// SPDX-License-Identifier: GPL-2.0-only
/*
 * Fuzzes the code that reads netlink replies from the kernel. The linker redirects send() and
 * recv() to the wrappers below, which answer every request with the fuzzer's input.
 */
#include <errno.h>
#include <libmnl/libmnl.h>
#include <srv6/fib.h>
#include <srv6/object.h>

#include "fuzz.h"

ssize_t __wrap_send(int fd, const void *data, size_t len, int flags);
ssize_t __wrap_recv(int fd, void *buffer, size_t size, int flags);

static struct {
	const uint8_t *data;
	size_t size;
	uint32_t seq;
	unsigned int reads; /* the number of recv() calls since the last request */
} answer;

ssize_t __wrap_send(int fd, const void *data, size_t len, int flags)
{
	answer.seq = ((const struct nlmsghdr *)data)->nlmsg_seq;
	answer.reads = 0;
	return (ssize_t)len;
}

ssize_t __wrap_recv(int fd, void *buffer, size_t size, int flags)
{
	const struct {
		struct nlmsghdr header;
		int error;
	} done = { { sizeof(done), NLMSG_DONE, 0, answer.seq } };
	int left = (int)MIN(answer.size, size);

	if (answer.reads++) {
		errno = EAGAIN;
		memcpy(buffer, &done, sizeof(done));
		return flags & MSG_DONTWAIT ? -1 : (ssize_t)sizeof(done);
	}
	memcpy(buffer, answer.data, left);
	for (struct nlmsghdr *reply = buffer; nlmsg_ok(reply, left);
	     reply = mnl_nlmsg_next(reply, &left)) {
		reply->nlmsg_seq = answer.seq;
		/* Clear this flag, or the library would retry the dump for half a minute. */
		reply->nlmsg_flags &= ~NLM_F_DUMP_INTR;
	}
	return (ssize_t)answer.size;
}

/* Copies a message into a buffer of its exact size, so that the sanitizer sees any overrun. */
static struct nlmsghdr *copy_of(const struct nlmsghdr *message)
{
	const size_t size = NLMSG_ALIGN(message->nlmsg_len);
	struct nlmsghdr *copy = calloc(1, size);

	require(copy);
	return memcpy(copy, message, message->nlmsg_len);
}

static int use_route(const struct srv6_route *route, void *printer, struct srv6_error *err)
{
	static struct srv6_route again;
	struct nlmsghdr *copy = copy_of(route->message);

	require(!srv6_route_decode(copy, &again, err));
	srv6_print_route(printer, &again);
	nlmsg_free(srv6_route_replay(&again, SRV6_ADD, err));
	free(copy);
	return 0;
}

static int use_nexthop(const struct srv6_nexthop *nexthop, void *printer, struct srv6_error *err)
{
	static struct srv6_nexthop again;
	struct nlmsghdr *copy = copy_of(nexthop->message);

	require(!srv6_nexthop_decode(copy, &again, err));
	srv6_print_nexthop(printer, &again);
	free(copy);
	return 0;
}

static int print(const struct srv6_change *found, void *printer, struct srv6_error *err)
{
	srv6_print_change(printer, found);
	return 0;
}

/* Dumps the objects that use generic netlink. They are the ones that set `needs_privilege`. */
static void dump_settings(struct srv6_nl *nl, struct srv6_printer *printer, struct srv6_error *err)
{
	const struct srv6_scope scope = { nl };

	for (size_t row = 0; row < srv6_nobjects; row++) {
		const struct srv6_object *object = srv6_objects[row];

		if (object->needs_privilege)
			object->dump(&scope, print, printer, err);
	}
}

/* Decodes the input as notifications, as `apply --watch` and `monitor` do. */
static void use_as_notifications(const uint8_t *data, size_t size, struct srv6_printer *printer)
{
	static struct srv6_change notification;
	struct nlmsghdr *all = malloc(size + 1);
	int left = (int)MIN(size, INT_MAX);
	struct srv6_error err;

	require(all);
	memcpy(all, data, size);
	for (const struct nlmsghdr *at = all; nlmsg_ok(at, left); at = mnl_nlmsg_next(at, &left)) {
		struct nlmsghdr *copy = copy_of(at);

		if (srv6_notification_read(copy, &notification, &err) > 0) {
			srv6_change_key(&notification);
			srv6_print_change(printer, &notification);
		}
		free(copy);
	}
	free(all);
}

static int go_on(uint32_t tag, void *arg, struct srv6_error *err)
{
	return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static struct srv6_printer printer;
	static struct srv6_nl *nl;
	struct srv6_batch *batch;
	struct srv6_error err;

	if (!nl)
		nl = srv6_nl_open(NETLINK_ROUTE, &err);
	require(nl);
	answer.data = data;
	answer.size = size;
	printer.out = (struct emitter){ stdout, .json = size & 4 };
	printer.stats = printer.secrets = true;

	srv6_fib_list_all(nl, AF_INET, use_route, &printer, &err);
	srv6_fib_list_all(nl, AF_INET6, use_route, &printer, &err);
	srv6_nexthop_list(nl, NULL, use_nexthop, &printer, &err);
	dump_settings(nl, &printer, &err);
	use_as_notifications(data, size, &printer);

	batch = srv6_batch_new(nl, go_on, NULL, &err);
	srv6_batch_add(batch, &(struct nlmsghdr){ sizeof(struct nlmsghdr) }, 1, &err);
	srv6_batch_flush(batch, &err);
	srv6_batch_free(batch);
	return 0;
}
