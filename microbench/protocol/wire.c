// SPDX-License-Identifier: GPL-2.0-only
/*
 * Sends and receives messages. On the stream, a message is a header with its type and two lengths,
 * then its body, then its data.
 */
#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <sys/param.h>

#include "base/io.h"
#include "protocol/wire.h"

#define MAX_PART_BYTES ((uint32_t)1 << 30)

#define SMALL_MESSAGE_BYTES 16384
/* A receipt (see struct wire_pace) is a single byte that acknowledges this many bytes. */
#define BYTES_A_RECEIPT 1024
#define MAX_UNREAD (3UL * BYTES_A_RECEIPT)

struct header {
	uint32_t type, body_len, data_len;
};

/* The body of a WIRE_ERROR message. The message's data is the error's text. */
struct error_body {
	enum srv6_status status;
	int errnum;
};

static int own_receipts = -1;
static size_t unreceipted;

void wire_give_receipts(int fd)
{
	own_receipts = fd;
}

static void give_receipts(size_t bytes_read)
{
	if (own_receipts < 0)
		return;
	unreceipted += bytes_read;
	while (unreceipted >= BYTES_A_RECEIPT) {
		write_all(own_receipts, "r", 1);
		unreceipted -= BYTES_A_RECEIPT;
	}
}

/*
 * Waits for at least one receipt. On failure this returns -1 and sets errno, as write_paced() does
 * too.
 */
static int await_receipts(struct wire_pace *pace)
{
	char receipts[MAX_UNREAD / BYTES_A_RECEIPT];
	const ssize_t count = TEMP_FAILURE_RETRY(read(pace->receipts, receipts, sizeof(receipts)));

	if (count == 0)
		errno = EPIPE;
	if (count <= 0)
		return -1;
	pace->unread -= count * BYTES_A_RECEIPT;
	return 0;
}

static int write_paced(int fd, struct wire_pace *pace, const char *data, size_t len)
{
	if (pace->receipts < 0)
		return write_all(fd, data, len);

	while (len) {
		size_t part;

		if (pace->unread == MAX_UNREAD && await_receipts(pace))
			return -1;
		part = MIN(len, MAX_UNREAD - pace->unread);
		if (write_all(fd, data, part))
			return -1;
		pace->unread += part;
		data += part;
		len -= part;
	}
	return 0;
}

/*
 * A small message is sent in a single write, because each write wakes the other end and is slow in
 * a guest.
 */
static int write_message(int fd, struct wire_pace *pace, const struct message *message)
{
	const struct header header = { message->type, message->body_len, message->len };
	char whole[SMALL_MESSAGE_BYTES], *end = whole;

	if (sizeof(header) + message->body_len + message->len > sizeof(whole))
		return write_paced(fd, pace, (const char *)&header, sizeof(header)) ||
		       write_paced(fd, pace, message->body, message->body_len) ||
		       write_paced(fd, pace, message->data, message->len);
	end = mempcpy(end, &header, sizeof(header));
	if (message->body_len)
		end = mempcpy(end, message->body, message->body_len);
	if (message->len)
		end = mempcpy(end, message->data, message->len);
	return write_paced(fd, pace, whole, end - whole);
}

int wire_send_paced(int fd, struct wire_pace *pace, const struct message *message,
		    struct srv6_error *err)
{
	static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
	int ret = 0;

	pthread_mutex_lock(&lock);
	if (write_message(fd, pace, message))
		ret = srv6_refused(err, errno, "cannot send to the machine");
	pthread_mutex_unlock(&lock);
	return ret;
}

int wire_send(int fd, const struct message *message, struct srv6_error *err)
{
	struct wire_pace unpaced = { .receipts = -1 };

	return wire_send_paced(fd, &unpaced, message, err);
}

int wire_send_data(int fd, enum wire_type type, const void *data, size_t len,
		   struct srv6_error *err)
{
	const struct message message = { type, .data = data, .len = len };

	return wire_send(fd, &message, err);
}

int wire_send_error(int fd, const struct srv6_error *error)
{
	const struct error_body body = { error->status, error->errnum };
	const struct message message = { WIRE_ERROR, &body, sizeof(body), error->text,
					 strlen(error->text) };
	struct srv6_error ignored;

	return wire_send(fd, &message, &ignored);
}

int wire_take_body(const struct message *message, void *body, size_t size, struct srv6_error *err)
{
	if (message->body_len != size)
		return srv6_refused(err, 0, "the other end is another version of srv6bench");
	memcpy(body, message->body, size);
	return 0;
}

int wire_take_error(const struct message *message, struct srv6_error *err)
{
	struct error_body body;

	if (wire_take_body(message, &body, sizeof(body), err))
		return -1;
	/* Set errnum afterwards, because the text already includes the errno's description. */
	srv6_error_set(err, body.status, 0, "%s", (const char *)message->data);
	err->errnum = body.errnum;
	return -1;
}

/*
 * Reads exactly `len` bytes. Returns 0 or a positive errno, which is EPIPE at the end of the
 * stream. read_part() and read_message() return the same values.
 */
static int read_exactly(int fd, int timeout_ms, char *buffer, size_t len)
{
	while (len) {
		struct pollfd ready = { fd, POLLIN };
		ssize_t got;

		if (timeout_ms != WIRE_FOREVER &&
		    TEMP_FAILURE_RETRY(poll(&ready, 1, timeout_ms)) == 0)
			return ETIMEDOUT;
		got = TEMP_FAILURE_RETRY(read(fd, buffer, len));
		if (got == 0 || (got < 0 && errno == ECONNRESET))
			return EPIPE;
		if (got < 0)
			return errno;
		give_receipts(got);
		buffer += got;
		len -= got;
	}
	return 0;
}

static int read_part(int fd, int timeout_ms, size_t len, const void **part)
{
	char *buffer;

	if (len > MAX_PART_BYTES)
		return EPROTO;
	buffer = calloc(1, len + 1);
	if (!buffer)
		return ENOMEM;
	*part = buffer;
	return read_exactly(fd, timeout_ms, buffer, len);
}

static int read_message(int fd, int timeout_ms, struct message *message)
{
	struct header header;
	int errnum;

	errnum = read_exactly(fd, timeout_ms, (char *)&header, sizeof(header));
	if (errnum)
		return errnum;
	if (header.type > WIRE_STDERR)
		return EPROTO;
	message->type = header.type;
	message->body_len = header.body_len;
	message->len = header.data_len;

	errnum = read_part(fd, timeout_ms, message->body_len, &message->body);
	if (errnum)
		return errnum;
	return read_part(fd, timeout_ms, message->len, &message->data);
}

int wire_receive(int fd, int timeout_ms, struct message *message, struct srv6_error *err)
{
	int errnum;

	*message = (struct message){ WIRE_EOF };
	errnum = read_message(fd, timeout_ms, message);
	if (!errnum)
		return 0;
	wire_release(message);
	if (errnum == EPIPE)
		return 0;
	return srv6_refused(err, errnum, "cannot receive from the machine");
}

void wire_release(struct message *message)
{
	free((void *)message->body);
	free((void *)message->data);
	*message = (struct message){ WIRE_EOF };
}
