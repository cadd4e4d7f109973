/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The real sockets at which a run's packets start or end. Each is opened when a frame first needs it,
 * from the addresses and ports of that frame's innermost packet.
 *
 * The far end of a TCP connection is the module itself, unless both ends are sockets. It takes part
 * in the handshake, numbers the segments that it sends, and acknowledges those that it gets.
 */
#ifndef KMOD_SOCKETS_H
#define KMOD_SOCKETS_H

#include <linux/hashtable.h>

#include "traffic.h"

struct flow_sockets;
struct outcome;

struct sockets {
	struct traffic *traffic;
	struct outcome *outcome;
	DECLARE_HASHTABLE(flows, 8);
	u32 nflows;
	bool receives_tcp; /* one of them does */
	struct flow_sockets *chosen; /* NULL if the chosen frame needs no socket */
	u8 *data; /* that is written or read */
	u32 unread; /* of the latest operation: TCP's bytes, or UDP's datagrams */
};

void sockets_init(struct sockets *sockets, struct traffic *traffic, struct outcome *outcome);
void sockets_close(struct sockets *sockets);

/* These three are called within an operation, in this order. The first follows traffic_choose(). */
int sockets_choose(struct sockets *sockets);
/* The window of a frame that is written. */
int sockets_write(struct sockets *sockets, int index, u32 *sample);
/* If a TCP socket has sent data to the module, this acknowledges it. That counts as deferred work. */
int sockets_acknowledge(struct sockets *sockets);

/*
 * Outside the poll: reads what has been delivered so far, and compares it with the frame's payload.
 * The read counts as deferred work.
 */
int sockets_read(struct sockets *sockets);

static inline bool sockets_have_read_all(const struct sockets *sockets)
{
	return !sockets->unread;
}

#endif
