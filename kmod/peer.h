/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A minimal TCP endpoint, the "peer", with which the module plays the remote end of a real socket's
 * connection. It assumes that no segment is lost, so it has no timers.
 */
#ifndef KMOD_PEER_H
#define KMOD_PEER_H

#include <net/sock.h>

#include "traffic.h"

struct peer {
	u32 seq, ack; /* the sequence and acknowledgement numbers of the peer's next segment */
	/*
	 * For a peer that receives data: the namespace and device on which its ACKs are injected,
	 * and the ACKs' destination MAC address.
	 */
	struct net *net;
	int ifindex;
	u8 mac[ETH_ALEN];
};

/*
 * The next three functions are for a peer that sends data to a listening socket. The peer makes
 * each segment from the traffic's frame, including any tunnel headers. Call the first two functions
 * outside run_enter_poll(). `answer` is the listener's SYN-ACK.
 */
int peer_send_syn(struct traffic *traffic, struct peer *peer);
int peer_finish_handshake(struct traffic *traffic, struct peer *peer, struct frame *answer);
/*
 * Gives the frame the connection's next sequence number, and advances that number by `segments`
 * payloads of the frame's size.
 */
void peer_number_frame(struct peer *peer, struct frame *frame, u32 segments);

/*
 * The remaining functions are for a peer that receives data from a socket. peer_aim() makes the
 * peer inject its answers on the device by which the socket's SYN left, given as `net` and
 * `ifindex`.
 */
void peer_aim(struct peer *peer, const struct sock *sk, const struct frame *syn, struct net *net,
	      int ifindex);
/* Sends the SYN-ACK. Call it outside run_enter_poll(). */
int peer_accept(struct traffic *traffic, struct peer *peer, const struct sock *sk);
/* Acknowledges everything that the socket has sent. Call it inside run_enter_poll(). */
int peer_acknowledge(struct traffic *traffic, struct peer *peer, struct sock *sk);

#endif
