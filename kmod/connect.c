// SPDX-License-Identifier: GPL-2.0-only
/*
 * Opens a flow's sockets and does TCP's handshake; none of this is timed. Connections are closed
 * with a reset, so that the next run can use the same ports at once.
 */
#include <net/tcp.h>
#include <net/udp.h>

#include "connect.h"
#include "outcome.h"

/* Large enough for one burst or GSO packet from every CPU at once. */
#define RECEIVE_BUFFER_BYTES SZ_16M

/*
 * These are global because only one run happens at a time. The lock protects the list, and also
 * keeps one CPU from accepting another CPU's connection.
 */
static LIST_HEAD(listeners);
static DEFINE_MUTEX(connect_lock);

int connect_fail(struct run *run, int err, const char *what)
{
	/*
	 * Explain each error in words. The kernel's %pe would print only a name such as EACCES, and
	 * even that depends on a config option.
	 */
	static const struct {
		int err;
		const char *why;
	} reasons[] = {
		{ -ENETUNREACH, "there is no route to the destination" },
		{ -EHOSTUNREACH, "the route to the destination rejects it" },
		{ -EACCES, "the route to the destination prohibits it" },
		{ -EINVAL, "the kernel calls it invalid, as it does for a blackhole route" },
		{ -EADDRNOTAVAIL, "this host lacks that source address, or any usable one" },
		{ -EADDRINUSE, "another socket has the port" },
		{ -ENODEV, "there is no such device" },
		{ -ECONNREFUSED, "an earlier packet was refused" },
		{ -EMSGSIZE, "the packet is too long for the path" },
		{ -EIO,
		  "this kernel sends UDP GSO only with checksum offload; turn it on for the sink with 'ethtool -K DEVICE tx on'" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(reasons); i++)
		if (reasons[i].err == err)
			return run_fail(run, -EIO, "%s: %s", what, reasons[i].why);
	return run_fail(run, -EIO, "%s: error %d", what, -err);
}

union socket_address {
	struct sockaddr_in v4;
	struct sockaddr_in6 v6;
};

static union socket_address address_of(u8 family, const struct in6_addr *address, __be16 port)
{
	if (family == AF_INET)
		return (union socket_address){ .v4 = { AF_INET, port, { address->s6_addr32[0] } } };
	return (union socket_address){ .v6 = { AF_INET6, port, .sin6_addr = *address } };
}

static void close_socket(struct socket *socket)
{
	if (!socket)
		return;
	sock_no_linger(socket->sk);
	sock_release(socket);
}

static int open_bound(struct net *net, const struct flow_key *key, __be16 port,
		      struct socket **socket)
{
	union socket_address address = address_of(key->family, &key->source, port);
	const int type = key->protocol == IPPROTO_TCP ? SOCK_STREAM : SOCK_DGRAM;
	int err = sock_create_kern(net, key->family, type, key->protocol, socket);
	struct sock *sk;

	if (err)
		return err;
	sk = (*socket)->sk;
	sk->sk_ipv6only = key->family == AF_INET6;
	/*
	 * Sending sockets may share a port. A listener must not, or another socket could take its
	 * packets unnoticed.
	 */
	if (key->is_written)
		sock_set_reuseaddr(sk);
	else
		sock_set_rcvbuf(sk, RECEIVE_BUFFER_BYTES);
	if (key->dev[0])
		err = sock_setsockopt(*socket, SOL_SOCKET, SO_BINDTODEVICE,
				      KERNEL_SOCKPTR((void *)key->dev), strlen(key->dev));
	return err ?: kernel_bind(*socket, (void *)&address, sizeof(address));
}

static int open_listener(struct run *run, struct listener *listener)
{
	const struct flow_key *key = &listener->key;

	for (u32 i = 0; isolation_net(i); i++) {
		int err = open_bound(isolation_net(i), key, key->destination_port,
				     &listener->sockets[i]);

		if (!err && key->protocol == IPPROTO_TCP)
			err = kernel_listen(listener->sockets[i], 1);
		if (err)
			return connect_fail(run, err, "cannot listen on the packet's port");
	}
	return 0;
}

static int find_listener(struct run *run, struct flow_sockets *flow)
{
	const struct flow_key key = { .destination_port = flow->key.destination_port,
				      .family = flow->key.family,
				      .protocol = flow->key.protocol };

	list_for_each_entry(flow->listener, &listeners, node)
		if (!memcmp(&flow->listener->key, &key, sizeof(key)))
			return 0;
	flow->listener = kzalloc(sizeof(*flow->listener), GFP_KERNEL);
	if (!flow->listener)
		return run_no_memory(run);
	flow->listener->key = key;
	list_add(&flow->listener->node, &listeners);
	return open_listener(run, flow->listener);
}

/* Opens, binds and connects the sending socket, without blocking. For TCP this sends the SYN. */
static int open_writer(struct run *run, struct flow_sockets *flow)
{
	const struct flow_key *key = &flow->key;
	union socket_address to = address_of(key->family, &key->destination, key->destination_port);
	int err = open_bound(run->net, key, key->source_port, &flow->writer);

	if (err)
		return connect_fail(run, err, "cannot bind the socket");
	if (key->protocol == IPPROTO_TCP)
		tcp_sock_set_nodelay(flow->writer->sk);
	err = kernel_connect(flow->writer, (void *)&to, sizeof(to), O_NONBLOCK);
	if (err && err != -EINPROGRESS)
		return connect_fail(run, err, "cannot connect the socket");
	return 0;
}

typedef bool connect_test(struct sockets *sockets, struct flow_sockets *flow);

static bool has_caught_frame(struct sockets *sockets, struct flow_sockets *flow)
{
	return !smp_load_acquire(&sockets->outcome->catch);
}

static bool is_established(struct sockets *sockets, struct flow_sockets *flow)
{
	return READ_ONCE(flow->writer->sk->sk_state) == TCP_ESTABLISHED;
}

static bool has_accepted(struct sockets *sockets, struct flow_sockets *flow)
{
	for (u32 i = 0; !flow->accepted && isolation_net(i); i++)
		if (kernel_accept(flow->listener->sockets[i], &flow->accepted, O_NONBLOCK))
			flow->accepted = NULL;
	return flow->accepted;
}

static int await(struct sockets *sockets, struct flow_sockets *flow, connect_test *is_done,
		 const char *failure)
{
	struct wait wait = {};

	while (!is_done(sockets, flow))
		if (!outcome_pause(sockets->outcome, &wait))
			return run_fail(sockets->traffic->run, -ENOTCONN,
					"TCP's handshake failed: %s", failure);
	return 0;
}

/* Does TCP's handshake from a real sending socket to the module, which answers the SYN. */
static int connect_to_peer(struct sockets *sockets, struct flow_sockets *flow, struct frame *caught)
{
	struct outcome *outcome = sockets->outcome;
	int err;

	err = open_writer(sockets->traffic->run, flow) ?:
		      await(sockets, flow, has_caught_frame, "the SYN left by no sink");
	if (err)
		return err;
	peer_aim(&flow->peer, flow->writer->sk, caught, outcome->caught_in, outcome->caught_on);
	/*
	 * Catch the handshake's last ACK too. If a queue delayed it, it could otherwise be mistaken
	 * for data.
	 */
	outcome->catch = caught;
	return peer_accept(sockets->traffic, &flow->peer, flow->writer->sk) ?:
		       await(sockets, flow, is_established, "the SYN-ACK did not reach the socket") ?:
		       await(sockets, flow, has_caught_frame, "the last ACK left by no sink");
}

/*
 * Does TCP's handshake from the module to a real listening socket. The module's last ACK also
 * carries the frame's payload, so that payload is read and discarded here.
 */
static int connect_from_peer(struct sockets *sockets, struct flow_sockets *flow,
			     struct frame *caught)
{
	struct kvec vector = { sockets->data, SRV6BENCH_MAX_LISTED_FRAME };
	struct traffic *traffic = sockets->traffic;
	struct msghdr message = {};
	const int err =
		peer_send_syn(traffic, &flow->peer) ?:
			await(sockets, flow, has_caught_frame, "no SYN-ACK left by a sink; the packet must be for this host, which needs a route back") ?:
			peer_finish_handshake(traffic, &flow->peer, caught) ?:
			await(sockets, flow, has_accepted, "the listener got no connection");

	if (!err)
		kernel_recvmsg(flow->accepted, &message, &vector, 1, vector.iov_len, MSG_DONTWAIT);
	return err;
}

static int shake_hands(struct sockets *sockets, struct flow_sockets *flow)
{
	struct run *run = sockets->traffic->run;
	struct frame *caught;
	int err;

	if (flow->key.is_written && flow->key.is_read)
		return open_writer(run, flow) ?:
						await(sockets, flow, has_accepted,
						      "the listener got no connection; the destination must be an address of the scenario's namespaces");
	caught = kvzalloc(sizeof(*caught), GFP_KERNEL);
	if (!caught)
		return run_no_memory(run);
	sockets->outcome->catch = caught;
	if (flow->key.is_written)
		err = connect_to_peer(sockets, flow, caught);
	else
		err = connect_from_peer(sockets, flow, caught);
	/*
	 * A sink on another CPU may be about to write to `caught`, so wait for it before freeing.
	 */
	if (xchg(&sockets->outcome->catch, NULL))
		synchronize_net();
	kvfree(caught);
	return err;
}

int connect_flow(struct sockets *sockets, struct flow_sockets *flow)
{
	struct run *run = sockets->traffic->run;
	int err = 0;

	mutex_lock(&connect_lock);
	if (flow->key.is_read)
		err = find_listener(run, flow);
	if (!err && flow->key.protocol == IPPROTO_TCP)
		err = shake_hands(sockets, flow);
	else if (!err && flow->key.is_written)
		err = open_writer(run, flow);
	mutex_unlock(&connect_lock);
	return err;
}

void connect_close(struct flow_sockets *flow)
{
	close_socket(flow->writer);
	close_socket(flow->accepted);
}

void connect_close_listeners(void)
{
	struct listener *listener, *next;

	list_for_each_entry_safe(listener, next, &listeners, node)
	{
		for (size_t i = 0; i < ARRAY_SIZE(listener->sockets); i++)
			close_socket(listener->sockets[i]);
		list_del(&listener->node);
		kfree(listener);
	}
}
