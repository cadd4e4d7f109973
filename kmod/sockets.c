// SPDX-License-Identifier: GPL-2.0-only
/* Selects, writes to and reads from the sockets of each operation. connect.c opens the sockets. */
#include <linux/jhash.h>
#include <net/tcp.h>
#include <net/udp.h>

#include "clock.h"
#include "connect.h"
#include "live.h"
#include "meter.h"
#include "outcome.h"
#include "timers.h"
#include "tracing.h"

void sockets_init(struct sockets *sockets, struct traffic *traffic, struct outcome *outcome)
{
	sockets->traffic = traffic;
	sockets->outcome = outcome;
	hash_init(sockets->flows);
}

void sockets_close(struct sockets *sockets)
{
	struct flow_sockets *flow;
	struct hlist_node *next;
	size_t bucket;

	hash_for_each_safe(sockets->flows, bucket, next, flow, node) {
		connect_close(flow);
		kfree(flow);
	}
	if (!sockets->traffic->run->leader) {
		connect_close_listeners();
		timers_ignore_sockets(NULL, NULL);
	}
	kvfree(sockets->data);
}

static u32 train_of(const struct sockets *sockets)
{
	return traffic_train(sockets->traffic->run->params);
}

/*
 * Returns the key of the frame's sockets. With other_cpus= each CPU needs its own TCP connection,
 * so each adds its member number to the source port.
 */
static struct flow_key key_of(const struct run *run, const struct frame *frame)
{
	const struct headers *headers = &frame->headers;
	const u8 *packet = frame->bytes + frame->mac_len;
	const struct udphdr *ports = (const void *)(packet + headers->transport);
	const struct ipv6hdr *ip6 = (const void *)(packet + headers->ip);
	const struct iphdr *ip4 = (const void *)ip6;
	struct flow_key key = { .destination_port = ports->dest,
				.family = headers->is_ipv4 ? AF_INET : AF_INET6,
				.protocol = headers->protocol,
				.is_written = frame->is_written,
				.is_read = frame->outcome == OUTCOME_SOCKET };

	/*
	 * One UDP socket receives all flows to its port, so the key needs no addresses or source
	 * port.
	 */
	if (!key.is_written && key.protocol == IPPROTO_UDP)
		return key;
	key.source_port = htons(ntohs(ports->source) + run->member);
	if (headers->is_ipv4) {
		key.source.s6_addr32[0] = ip4->saddr;
		key.destination.s6_addr32[0] = ip4->daddr;
	} else {
		key.source = ip6->saddr;
		key.destination = ip6->daddr;
	}
	if (key.is_written)
		strscpy(key.dev, frame->dev, sizeof(key.dev));
	return key;
}

static u32 hash_of(const struct flow_key *key)
{
	return jhash(key, sizeof(*key), 0);
}

static struct flow_sockets *find_flow(struct sockets *sockets, const struct flow_key *key)
{
	struct flow_sockets *flow;

	hash_for_each_possible(sockets->flows, flow, node, hash_of(key))
		if (!memcmp(&flow->key, key, sizeof(*key)))
			return flow;
	return NULL;
}

/*
 * Opens the sockets of a new flow, and makes it the chosen flow. It sleeps. A flow that cannot be
 * opened is not remembered, so its next packet tries again.
 */
static int add_flow(struct sockets *sockets, const struct flow_key *key)
{
	struct run *run = sockets->traffic->run;
	struct flow_sockets *flow;
	int err;

	if (sockets->nflows == SRV6BENCH_MAX_SOCKETS)
		return run_fail(run, -EINVAL, "a run opens at most %u sockets",
				SRV6BENCH_MAX_SOCKETS);
	if (!sockets->data)
		sockets->data = kvmalloc_array(train_of(sockets), SRV6BENCH_MAX_LISTED_FRAME,
					       GFP_KERNEL);
	flow = sockets->data ? kzalloc(sizeof(*flow), GFP_KERNEL) : NULL;
	if (!flow)
		return run_no_memory(run);
	flow->key = *key;
	sockets->receives_tcp |= key->is_read && key->protocol == IPPROTO_TCP;
	if (!run->leader)
		timers_ignore_all();
	err = connect_flow(sockets, flow);
	if (err) {
		connect_close(flow);
		kfree(flow);
		return err;
	}
	hash_add(sockets->flows, &flow->node, hash_of(key));
	sockets->nflows++;
	sockets->chosen = flow;
	return 0;
}

static bool is_peer_sender(const struct flow_key *key)
{
	return key->protocol == IPPROTO_TCP && !key->is_written;
}

int sockets_choose(struct sockets *sockets)
{
	struct frame *frame = &sockets->traffic->frame;
	struct run *run = sockets->traffic->run;
	struct flow_key key;
	int err = 0;

	sockets->chosen = NULL;
	sockets->unread = 0;
	if (!frame->is_written && frame->outcome != OUTCOME_SOCKET)
		return 0;
	key = key_of(run, frame);
	if (is_peer_sender(&key) &&
	    (run->params->remote_free || run->params->input != INPUT_FRAMES))
		return run_fail(run, -EINVAL,
				"TCP to a socket needs input=frames, and takes no free_cpu=other");
	if (is_peer_sender(&key))
		headers_set_source_port(&frame->headers, frame->bytes + frame->mac_len,
					key.source_port);
	sockets->chosen = find_flow(sockets, &key);
	if (!sockets->chosen) {
		live_follow(false);
		run_leave_poll();
		err = add_flow(sockets, &key);
		run_enter_poll();
		live_follow(true);
	}
	err = err ?: run_check_stop(run);
	if (err)
		return err;

	if (!run->leader)
		timers_ignore_sockets(sockets->chosen->writer, sockets->chosen->accepted);
	if (is_peer_sender(&key))
		peer_number_frame(&sockets->chosen->peer, frame, train_of(sockets));
	if (key.is_read)
		sockets->unread = train_of(sockets) *
				  (key.protocol == IPPROTO_TCP ? frame_payload_size(frame) : 1);
	return 0;
}

static noinline u32 time_write(struct socket *socket, struct msghdr *message, int *written)
{
	const u64 start = clock_read();

	*written = sock_sendmsg(socket, message);
	return clock_since(start);
}

/*
 * Lets one write send `train` segments at once: for TCP by enlarging the congestion window, and for
 * UDP by setting the segment size, as UDP_SEGMENT does.
 */
static void allow_train(struct sock *sk, u32 train, u32 size)
{
	if (sk->sk_protocol == IPPROTO_TCP)
		tcp_sk(sk)->snd_cwnd = max(tcp_sk(sk)->snd_cwnd, 2 * train);
	else if (train > 1)
		udp_sk(sk)->gso_size = size;
}

int sockets_write(struct sockets *sockets, int index, u32 *sample)
{
	struct frame *frame = &sockets->traffic->frame;
	struct run *run = sockets->traffic->run;
	struct socket *socket = sockets->chosen->writer;
	const u32 size = frame_payload_size(frame), train = train_of(sockets);
	const struct kvec vector = { sockets->data, (size_t)train * size };
	struct msghdr message = { .msg_flags = MSG_DONTWAIT | MSG_NOSIGNAL };
	int written = 0, cookie, err;

	for (u32 i = 0; i < train; i++)
		memcpy(sockets->data + i * size, frame_payload(frame), size);
	iov_iter_kvec(&message.msg_iter, WRITE, &vector, 1, vector.iov_len);
	allow_train(socket->sk, train, size);

	run_leave_poll();
	cookie = isolation_begin_write();
	err = run_check_stop(run);
	if (!err) {
		meter_hold();
		tracing_announce(index);
		*sample = time_write(socket, &message, &written);
		meter_release();
	}
	isolation_end_write(cookie);
	run_enter_poll();

	/*
	 * The write returns EPERM if the local firewall drops the packet, and ENOMEM if
	 * segmentation fails. Both are drops rather than errors, so outcome_end() decides whether
	 * they were expected.
	 */
	if (err || written == vector.iov_len || written == -EPERM || written == -ENOMEM)
		return err;
	if (written < 0)
		return connect_fail(run, written, "the write to the socket failed");
	return run_fail(run, -EIO, "the socket took %d bytes of %zu", written, vector.iov_len);
}

int sockets_acknowledge(struct sockets *sockets)
{
	struct flow_sockets *flow = sockets->chosen;

	if (!flow || flow->key.protocol != IPPROTO_TCP || flow->key.is_read)
		return 0;
	return peer_acknowledge(sockets->traffic, &flow->peer, flow->writer->sk);
}

/*
 * Returns true if the socket has data queued. It is tested before each read, because the cost of a
 * read that finds nothing should not be charged to the packet.
 */
static bool has_data(const struct socket *socket)
{
	struct sock *sk = socket->sk;

	return !skb_queue_empty_lockless(&sk->sk_receive_queue) ||
	       (sk->sk_protocol == IPPROTO_UDP &&
		!skb_queue_empty_lockless(&udp_sk(sk)->reader_queue));
}

/*
 * Returns true if the `len` bytes just read are the expected payload. A TCP read may start and end
 * anywhere within a payload.
 */
static bool is_payload(struct sockets *sockets, u32 len)
{
	struct frame *frame = &sockets->traffic->frame;
	const u32 size = frame_payload_size(frame);
	u32 offset = 0;

	if (sockets->chosen->key.protocol == IPPROTO_UDP)
		/*
		 * With other_cpus= the CPUs share the socket and may read each other's datagrams,
		 * so skip the check.
		 */
		return sockets->traffic->run->is_crowded ||
		       (len == size && !memcmp(sockets->data, frame_payload(frame), size));
	if (len > sockets->unread)
		return false;
	offset = train_of(sockets) * size - sockets->unread;
	for (u32 i = 0; i < len; i++)
		if (sockets->data[i] != frame_payload(frame)[(offset + i) % size])
			return false;
	return true;
}

static int read_socket(struct sockets *sockets, struct socket *socket)
{
	struct kvec vector = { sockets->data,
			       (size_t)train_of(sockets) * SRV6BENCH_MAX_LISTED_FRAME };
	struct run *run = sockets->traffic->run;

	while (sockets->unread && has_data(socket)) {
		struct msghdr message = {};
		int len;

		meter_begin_own();
		len = kernel_recvmsg(socket, &message, &vector, 1, vector.iov_len, MSG_DONTWAIT);
		meter_end_own();
		if (len == -EAGAIN)
			return 0;
		if (len < 0)
			return connect_fail(run, len, "the read of the socket failed");
		if (!is_payload(sockets, len) || (!len && socket->type == SOCK_STREAM))
			return run_fail(run, -EPROTO,
					"the %d bytes that the socket received are not the payload",
					len);
		sockets->unread -= socket->type == SOCK_STREAM ? len : 1;
	}
	if (has_data(socket) && !run->is_crowded)
		return run_fail(run, -EPROTO, "the socket received the payload more than once");
	return 0;
}

int sockets_read(struct sockets *sockets)
{
	const struct flow_sockets *flow = sockets->chosen;
	int err = 0;

	if (!sockets->unread)
		return 0;
	if (flow->accepted)
		return read_socket(sockets, flow->accepted);
	for (u32 i = 0; !err && isolation_net(i); i++)
		err = read_socket(sockets, flow->listener->sockets[i]);
	return err;
}
