/* SPDX-License-Identifier: GPL-2.0-only */
/* Opens the sockets of one flow, for sockets.c. */
#ifndef KMOD_CONNECT_H
#define KMOD_CONNECT_H

#include <linux/net.h>

#include "isolation.h"
#include "peer.h"

/* It is hashed and compared as bytes, so it has no padding. IPv4 addresses fill their first word. */
struct flow_key {
	struct in6_addr source, destination;
	__be16 source_port, destination_port;
	u8 family, protocol;
	bool is_written, is_read;
	char dev[IFNAMSIZ]; /* that the writer is bound to */
};

/* A packet may be delivered in any of the run's namespaces, so each of them has a socket. */
struct listener {
	struct list_head node;
	struct flow_key key; /* with only the family, the protocol and the destination port */
	struct socket *sockets[ISOLATION_MAX_NETS];
};

struct flow_sockets {
	struct hlist_node node;
	struct flow_key key;
	struct socket *writer;
	struct listener *listener; /* which all flows and CPUs of the run share */
	struct socket *accepted; /* from a listener of TCP */
	struct peer peer; /* of TCP, if only one end is a socket */
};

struct sockets;

/* For the frame that has been chosen. It sleeps. connect_close() must follow, also after a failure. */
int connect_flow(struct sockets *sockets, struct flow_sockets *flow);
void connect_close(struct flow_sockets *flow);
/* As run_fail(), for an error of a socket. */
int connect_fail(struct run *run, int err, const char *what);
/* At the end of a run. */
void connect_close_listeners(void);

#endif
