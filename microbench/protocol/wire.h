/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The messages between srv6bench and its agent, on a stream of bytes. A message has a type, a body
 * and data, and the last two may be empty. A body is a struct of protocol/messages.h, as it lies in
 * memory: both ends are the same program.
 */
#ifndef PROTOCOL_WIRE_H
#define PROTOCOL_WIRE_H

#include <srv6/error.h>

#define WIRE_FOREVER (-1)

enum wire_type {
	WIRE_EOF, /* never sent: the peer has gone */
	WIRE_HELLO, /* from the agent: at its start with a description, and after a reset without */
	WIRE_RESET, /* to the agent: end the command, and remove every scenario */
	WIRE_REQUEST,
	WIRE_REPLY,
	WIRE_ERROR, /* in place of a reply or a hello */
	WIRE_HEARTBEAT, /* from an agent that is at work: the machine is alive */
	WIRE_WANT_INPUT, /* the command can take one more WIRE_STDIN */
	WIRE_STDIN, /* empty at the end of input */
	WIRE_STDOUT,
	WIRE_STDERR,
};

/* One that was received owns its parts, and each is followed by a NUL. */
struct message {
	enum wire_type type;
	const void *body;
	size_t body_len;
	const void *data;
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

/* Sends receipts there for all that this process receives from now on. */
void wire_give_receipts(int fd);

/* All four are safe from several threads. */
int wire_send_paced(int fd, struct wire_pace *pace, const struct message *message,
		    struct srv6_error *err);
int wire_send(int fd, const struct message *message, struct srv6_error *err);
int wire_send_data(int fd, enum wire_type type, const void *data, size_t len,
		   struct srv6_error *err);
int wire_send_error(int fd, const struct srv6_error *error);

/* Fails with ETIMEDOUT after a silence of timeout_ms, unless that is WIRE_FOREVER. */
int wire_receive(int fd, int timeout_ms, struct message *message, struct srv6_error *err);
/* Copies the body out. One of another size is from another version of srv6bench. */
int wire_take_body(const struct message *message, void *body, size_t size, struct srv6_error *err);
/* Turns a WIRE_ERROR back into the error, and returns -1. */
int wire_take_error(const struct message *message, struct srv6_error *err);
void wire_release(struct message *message);

#endif
