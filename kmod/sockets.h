/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The real kernel sockets that send or receive a run's packets. Each socket is opened when a frame
 * first needs it, with the addresses and ports of that frame's innermost packet.
 *
 * Unless both ends of a TCP connection are sockets, the module itself plays the remote end (see
 * peer.h). It takes part in the handshake, numbers the segments that it sends, and acknowledges the
 * segments that it receives.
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
	bool receives_tcp; /* at least one of the flows delivers TCP to a socket */
	struct flow_sockets *chosen; /* the sockets of the current frame; NULL if it needs none */
	u8 *data; /* the buffer for writes to the sockets and reads from them */
	/* What the latest operation has yet to read: bytes for TCP, datagrams for UDP. */
	u32 unread;
};

void sockets_init(struct sockets *sockets, struct traffic *traffic, struct outcome *outcome);
void sockets_close(struct sockets *sockets);

/*
 * An operation calls the next three functions in this order. sockets_choose() finds or opens the
 * sockets for the frame that traffic_choose() selected.
 */
int sockets_choose(struct sockets *sockets);
/* Writes the frame's payload to its socket, and stores the time of the write in *sample. */
int sockets_write(struct sockets *sockets, int index, u32 *sample);
/*
 * If a TCP socket has sent data to the module, this acknowledges the data. Processing the ACK
 * counts as deferred work.
 */
int sockets_acknowledge(struct sockets *sockets);

/*
 * Reads what has been delivered to the receiving socket so far, and compares it with the frame's
 * payload. The read counts as deferred work. Call it only after run_leave_poll().
 */
int sockets_read(struct sockets *sockets);

static inline bool sockets_have_read_all(const struct sockets *sockets)
{
	return !sockets->unread;
}

#endif
