/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Frames the messages between srv6bench and its agent on a byte stream. A message has a type, a
 * body and data; the body and the data may be empty. A body is a struct from protocol/messages.h,
 * sent in its in-memory layout, which works because both ends are the same program.
 */
#ifndef PROTOCOL_WIRE_H
#define PROTOCOL_WIRE_H

#include <srv6/error.h>

#define WIRE_FOREVER (-1)

enum wire_type {
	WIRE_EOF, /* never sent; wire_receive() returns it when the other end has closed */
	/* From the agent: at its start (with a machine_description), and after a reset. */
	WIRE_HELLO,
	WIRE_RESET, /* to the agent: kill any running command, and remove every scenario */
	WIRE_REQUEST,
	WIRE_REPLY,
	WIRE_ERROR, /* sent instead of WIRE_REPLY or WIRE_HELLO after a failure */
	WIRE_HEARTBEAT, /* sent regularly by a busy agent, to show that the machine is alive */
	WIRE_WANT_INPUT, /* from the agent: the running command is ready for one more WIRE_STDIN */
	WIRE_STDIN, /* input for the running command; an empty message means end of input */
	WIRE_STDOUT,
	WIRE_STDERR,
};

/*
 * A received message owns its body and data, which wire_release() frees. Each of the two is
 * followed by a NUL byte that its length does not include.
 */
struct message {
	enum wire_type type;
	const void *body;
	size_t body_len;
	const void *data;
	size_t len;
};

/*
 * Flow control for User Mode Linux, whose serial driver stops reading permanently if its terminal
 * buffer of 4096 bytes ever fills up. The agent acknowledges what it has read by sending "receipts"
 * on a second serial line. The sender waits for receipts whenever that is needed to keep the buffer
 * from filling.
 */
struct wire_pace {
	/* The descriptor on which receipts arrive; -1 if the channel needs no flow control. */
	int receipts;
	size_t unread;
};

/* Makes this process send receipts to `fd` for everything that it receives from now on. */
void wire_give_receipts(int fd);

/* The four wire_send functions may be called from several threads at once. */
int wire_send_paced(int fd, struct wire_pace *pace, const struct message *message,
		    struct srv6_error *err);
int wire_send(int fd, const struct message *message, struct srv6_error *err);
int wire_send_data(int fd, enum wire_type type, const void *data, size_t len,
		   struct srv6_error *err);
int wire_send_error(int fd, const struct srv6_error *error);

/*
 * Receives one message. Fails with ETIMEDOUT if nothing arrives for timeout_ms, unless that is
 * WIRE_FOREVER.
 */
int wire_receive(int fd, int timeout_ms, struct message *message, struct srv6_error *err);
/*
 * Copies the message's body to `body`. Fails if the size differs, which means that the other end is
 * another version of srv6bench.
 */
int wire_take_body(const struct message *message, void *body, size_t size, struct srv6_error *err);
/* Fills `err` from a WIRE_ERROR message, and returns -1. */
int wire_take_error(const struct message *message, struct srv6_error *err);
void wire_release(struct message *message);

#endif
