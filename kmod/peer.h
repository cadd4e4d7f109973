/* SPDX-License-Identifier: GPL-2.0-only */
/* The module's end of a TCP connection with a real socket. It loses nothing, so it needs no timers. */
#ifndef KMOD_PEER_H
#define KMOD_PEER_H

#include <net/sock.h>

#include "traffic.h"

struct peer {
	u32 seq, ack; /* of its next segment */
	/* If it receives the data: where its acknowledgements enter, and their destination. */
	struct net *net;
	int ifindex;
	u8 mac[ETH_ALEN];
};

/*
 * As the sender of data, it makes each segment from the traffic's frame, with any tunnel around that.
 * The first two are called outside the poll. `answer` is the SYN-ACK.
 */
int peer_send_syn(struct traffic *traffic, struct peer *peer);
int peer_finish_handshake(struct traffic *traffic, struct peer *peer, struct frame *answer);
/* Makes the frame the next segment. So many like it will be sent. */
void peer_number_frame(struct peer *peer, struct frame *frame, u32 segments);

/* As the receiver of data, it answers by the way that the socket's SYN left. */
void peer_aim(struct peer *peer, const struct sock *sk, const struct frame *syn, struct net *net,
	      int ifindex);
/* Outside the poll: sends the SYN-ACK. */
int peer_accept(struct traffic *traffic, struct peer *peer, const struct sock *sk);
/* Within the poll: acknowledges all that the socket has sent. */
int peer_acknowledge(struct traffic *traffic, struct peer *peer, struct sock *sk);

#endif
