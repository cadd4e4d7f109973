// SPDX-License-Identifier: GPL-2.0-only
/*
 * Sends one netlink request at a time, and reads its replies. libnl only opens the socket, because
 * its receive code would lose the errno and the extended ACK, in which the kernel explains an
 * error. The replies are read to the end even after a failure, or the next request would receive
 * the leftovers.
 */
#include <errno.h>
#include <libmnl/libmnl.h>
#include <netlink/netlink.h>

#include "socket.h"

#define MAX_ERRNO 4095
#define LONG_ANSWER 8 /* after this many datagrams, a second thread receives the rest */
#ifndef NETLINK_GET_STRICT_CHK
#define NETLINK_GET_STRICT_CHK 12
#endif

struct srv6_nl *srv6_nl_open(int protocol, struct srv6_error *err)
{
	static const int options[] = { NETLINK_EXT_ACK, NETLINK_CAP_ACK, NETLINK_GET_STRICT_CHK };
	struct srv6_nl *nl = calloc(1, sizeof(*nl));
	const int on = 1;
	int ret = -NLE_NOMEM;

	if (nl)
		nl->sock = nl_socket_alloc();
	if (nl && nl->sock)
		ret = nl_connect(nl->sock, protocol);
	if (ret) {
		srv6_refused(err, 0, "cannot open a netlink socket: %s", nl_geterror(ret));
		srv6_nl_close(nl);
		return NULL;
	}
	nl->protocol = protocol;
	nl->room = sizeof(nl->buffer);
	nl->source = nl_socket_get_fd(nl->sock);
	/*
	 * Ignore failures. An old kernel that lacks one of these options only gives less detailed
	 * errors, or filters dumps less.
	 */
	for (size_t i = 0; i < ARRAY_SIZE(options); i++)
		setsockopt(nl->source, SOL_NETLINK, options[i], &on, sizeof(on));
	nl_socket_set_buffer_size(nl->sock, 1 << 20, 1 << 20);
	return nl;
}

void srv6_nl_close(struct srv6_nl *nl)
{
	if (nl)
		nl_socket_free(nl->sock);
	free(nl);
}

int srv6_nl_listen(uint32_t groups, struct srv6_error *err)
{
	const struct sockaddr_nl address = { .nl_family = AF_NETLINK, .nl_groups = groups };
	const int fd = socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC | SOCK_NONBLOCK, NETLINK_ROUTE);

	if (fd >= 0 && !bind(fd, (const struct sockaddr *)&address, sizeof(address)))
		return fd;
	srv6_refused(err, errno, "cannot listen for the kernel's changes");
	if (fd >= 0)
		close(fd);
	return -1;
}

struct nl_msg *srv6_nl_request(int type, int flags, const void *header, size_t len)
{
	struct nl_msg *request = nlmsg_alloc_simple(type, flags);

	/* This cannot fail, because a new message has a page of room. */
	if (request)
		nlmsg_append(request, (void *)header, len, NLMSG_ALIGNTO);
	return request;
}

bool srv6_error_is_absence(const struct srv6_error *err)
{
	return err->errnum == ESRCH || err->errnum == ENOENT || err->errnum == ENODEV ||
	       err->errnum == EADDRNOTAVAIL;
}

int srv6_nl_send(struct srv6_nl *nl, const void *data, size_t len, struct srv6_error *err)
{
	if (send(nl_socket_get_fd(nl->sock), data, len, 0) < 0)
		return srv6_refused(err, errno, "cannot send to the kernel");
	return 0;
}

int srv6_nl_receive(struct srv6_nl *nl, int flags, struct srv6_error *err)
{
	const ssize_t len =
		TEMP_FAILURE_RETRY(recv(nl->source, nl->buffer, nl->room, flags | MSG_TRUNC));
	int errnum;

	if (len < 0 && errno == EAGAIN)
		return 0;
	if (len < 0)
		errnum = errno;
	else if ((size_t)len > nl->room)
		errnum = EMSGSIZE;
	else if (len == 0 && nl->prefetch)
		errnum = srv6_prefetch_stop(nl); /* the prefetch thread failed early */
	else
		return (int)len;
	return srv6_refused(err, errnum, "cannot read the kernel's answer");
}

static const char *extended_ack(const struct nlmsghdr *reply)
{
	/*
	 * Because of NETLINK_CAP_ACK, an error does not echo the request's payload, so the
	 * attributes start at a fixed offset.
	 */
	const int skip = reply->nlmsg_type == NLMSG_ERROR ? sizeof(struct nlmsgerr) : sizeof(int);
	const struct nlattr *attr;

	if (!(reply->nlmsg_flags & NLM_F_ACK_TLVS) || !nlmsg_valid_hdr(reply, skip))
		return NULL;
	attr = nlmsg_find_attr((struct nlmsghdr *)reply, skip, NLMSGERR_ATTR_MSG);
	if (!attr || mnl_attr_validate(attr, MNL_TYPE_NUL_STRING))
		return NULL;
	return mnl_attr_get_str(attr);
}

int srv6_nl_outcome(const struct nlmsghdr *reply, struct srv6_error *err)
{
	const char *words;
	int code;

	if (!nlmsg_valid_hdr(reply, sizeof(code)))
		return srv6_refused(err, EBADMSG, "cannot read the kernel's answer");
	code = *(const int *)nlmsg_data(reply);
	if (code >= 0)
		return 0;
	code = code < -MAX_ERRNO ? EBADMSG : -code;

	words = extended_ack(reply);
	if (words)
		srv6_refused(err, 0, "the kernel says: %s (%s)", words, strerror(code));
	else
		srv6_refused(err, 0, "the kernel says: %s", strerror(code));
	err->errnum = code;
	err->has_kernels_words = words != NULL;
	if (code == EPERM && !words)
		return srv6_hint(err, "this needs root privilege (CAP_NET_ADMIN)");
	return -1;
}

static int read_answer(struct srv6_nl *nl, struct srv6_nl_reader *reader, struct srv6_error *err)
{
	int ret = 0;

	for (size_t datagrams = 1;; datagrams++) {
		const struct nlmsghdr *reply = (const void *)nl->buffer;
		int len = srv6_nl_receive(nl, 0, err);

		if (len < 0)
			return -1;
		if (!ret && reader->begin_datagram && nlmsg_ok(reply, len))
			ret = reader->begin_datagram(reply, len, reader->arg, err);
		/*
		 * Use libnl's nlmsg_ok(), because mnl_nlmsg_ok() in libmnl 1.0.4 wrongly accepts a
		 * length of 2 GiB or more.
		 */
		for (; nlmsg_ok(reply, len); reply = mnl_nlmsg_next(reply, &len)) {
			if (reply->nlmsg_seq != nl->seq)
				continue;
			if (reply->nlmsg_flags & NLM_F_DUMP_INTR)
				reader->was_interrupted = true;
			if (srv6_nl_is_outcome(reply))
				return ret ? -1 : srv6_nl_outcome(reply, err);
			if (!ret && reader->handle_reply)
				ret = reader->handle_reply(reply, reader->arg, err);
		}
		if (ret && err->errnum == ECANCELED)
			return -1;
		if (datagrams == LONG_ANSWER)
			srv6_prefetch_start(nl);
	}
}

int srv6_nl_exchange(struct srv6_nl *nl, struct nlmsghdr *request, struct srv6_nl_reader *reader,
		     struct srv6_error *err)
{
	int ret;

	request->nlmsg_flags |= NLM_F_REQUEST | NLM_F_ACK;
	request->nlmsg_seq = ++nl->seq;
	if (srv6_nl_send(nl, request, request->nlmsg_len, err))
		return -1;
	ret = read_answer(nl, reader, err);
	srv6_prefetch_stop(nl);
	return ret;
}

int srv6_nl_ask(struct srv6_nl *nl, struct nl_msg *request, srv6_nl_handler *handler, void *arg,
		struct srv6_error *err)
{
	struct srv6_nl_reader reader = { handler, .arg = arg };
	struct nlmsghdr *header;
	int ret;

	if (!request)
		return srv6_no_memory(err);
	header = nlmsg_hdr(request);
	if ((header->nlmsg_flags & NLM_F_DUMP) == NLM_F_DUMP)
		ret = srv6_nl_dump(nl, header, handler, arg, err);
	else
		ret = srv6_nl_exchange(nl, header, &reader, err);
	nlmsg_free(request);
	return ret;
}

/*
 * Tests the privilege by adding a route of the family AF_UNSPEC, which changes nothing. The kernel
 * checks the privilege first, and only then rejects the family, so EPERM means that we are not
 * privileged.
 */
bool srv6_nl_is_privileged(struct srv6_nl *nl)
{
	const struct rtmsg header = { AF_UNSPEC };
	struct nl_msg *request = srv6_nl_request(RTM_NEWROUTE, 0, &header, sizeof(header));
	struct srv6_error refusal;

	return !srv6_nl_ask(nl, request, NULL, NULL, &refusal) || refusal.errnum != EPERM;
}
