/* SPDX-License-Identifier: GPL-2.0-only */
/* The messages between srv6bench and its agent: a type, then JSON and bytes, both optional. */
#ifndef MICROBENCH_PROTOCOL_WIRE_H
#define MICROBENCH_PROTOCOL_WIRE_H

#include <srv6/error.h>
#include <srv6/json.h>

enum wire_type {
	WIRE_EOF, /* never sent: the peer has gone */
	WIRE_HELLO, /* from the agent, at its start and after a reset: what the machine is */
	WIRE_RESET, /* to the agent: end the command, and drop every scenario */
	WIRE_REQUEST,
	WIRE_REPLY,
	WIRE_ERROR, /* in place of a reply or a hello */
	WIRE_BEAT, /* from a busy agent: the machine is alive */
	WIRE_WANT_INPUT, /* the command can take one more WIRE_STDIN */
	WIRE_STDIN, /* empty at the end of input */
	WIRE_STDOUT,
	WIRE_STDERR,
};

struct message {
	enum wire_type type;
	json_t *body;
	void *data; /* in a received message, followed by a NUL */
	size_t len;
};

/*
 * UML's serial driver never listens again once its terminal has been full. So there the agent
 * sends receipts on a second line, and the sender keeps less than a terminal's 4096 bytes unread.
 */
struct wire_pace {
	int receipts; /* -1 on a channel that needs none */
	size_t unread;
};

/* For all that this process receives from now on. */
void wire_give_receipts(int fd);
int wire_send_paced(int fd, struct wire_pace *pace, const struct message *message,
		    struct srv6_error *err);

/* Safe from several threads. */
int wire_send(int fd, const struct message *message, struct srv6_error *err);
int wire_send_data(int fd, enum wire_type type, const void *data, size_t len,
		   struct srv6_error *err);
int wire_send_error(int fd, const struct srv6_error *error);

/* Fails with ETIMEDOUT after so much silence; -1 waits for ever. */
int wire_receive(int fd, int timeout_ms, struct message *message, struct srv6_error *err);
/* Turns a WIRE_ERROR back into the error, and returns -1. */
int wire_take_error(const struct message *message, struct srv6_error *err);
void wire_release(struct message *message);

#endif
