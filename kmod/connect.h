/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Opens and connects the kernel sockets that send or receive one flow. sockets.c then writes to
 * those sockets and reads from them.
 */
#ifndef KMOD_CONNECT_H
#define KMOD_CONNECT_H

#include <linux/net.h>

#include "isolation.h"
#include "peer.h"

/*
 * Identifies the sockets of a flow. The struct is hashed and compared as bytes, so it must have no
 * padding. An IPv4 address is stored in the first word of its in6_addr.
 */
struct flow_key {
	struct in6_addr source, destination;
	__be16 source_port, destination_port;
	u8 family, protocol;
	bool is_written, is_read;
	char dev[IFNAMSIZ]; /* the device that the sending socket is bound to; may be empty */
};

/*
 * The sockets that listen on one port. A packet may be delivered in any of the run's namespaces, so
 * there is one socket in each namespace.
 */
struct listener {
	struct list_head node;
	struct flow_key key; /* only the family, protocol and destination port are set */
	struct socket *sockets[ISOLATION_MAX_NETS];
};

struct flow_sockets {
	struct hlist_node node;
	struct flow_key key;
	struct socket *writer;
	/* Shared by all of the run's flows and CPUs that use this port. */
	struct listener *listener;
	struct socket *accepted; /* for TCP, the connection that the listener has accepted */
	/*
	 * If only one end of a TCP connection is a real socket, the module plays the other end, and
	 * this is that end's state.
	 */
	struct peer peer;
};

struct sockets;

/*
 * Opens the flow's sockets for the frame that traffic_choose() selected. It sleeps. Call
 * connect_close() afterwards, even if this fails.
 */
int connect_flow(struct sockets *sockets, struct flow_sockets *flow);
void connect_close(struct flow_sockets *flow);
/*
 * Like run_fail(), for the socket error `err`: records `what` with an explanation of the error, and
 * returns -EIO.
 */
int connect_fail(struct run *run, int err, const char *what);
/* Closes all listening sockets. Call this at the end of a run. */
void connect_close_listeners(void);

#endif
