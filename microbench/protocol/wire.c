// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <sys/param.h>

#include "base/io.h"
#include "protocol/wire.h"

#define MAX_PART ((uint32_t)1 << 30)

#define RECEIPT_BYTES 1024 /* read, for each byte of receipt */
#define MAX_UNREAD (3UL * RECEIPT_BYTES)

static struct wire_pace own_pace = { -1 };

struct header {
	uint32_t type, json_len, data_len;
};

void wire_give_receipts(int fd)
{
	own_pace.receipts = fd;
}

static void give_receipts(size_t len)
{
	if (own_pace.receipts < 0)
		return;
	for (own_pace.unread += len; own_pace.unread >= RECEIPT_BYTES;
	     own_pace.unread -= RECEIPT_BYTES)
		write_all(own_pace.receipts, "r", 1);
}

static int write_paced(int fd, struct wire_pace *pace, const void *data, size_t len)
{
	if (pace->receipts < 0)
		return write_all(fd, data, len);

	for (const char *at = data; len;) {
		const size_t part = MIN(len, MAX_UNREAD - pace->unread);
		char receipts[MAX_UNREAD / RECEIPT_BYTES];
		ssize_t got = 0;

		errno = EPIPE;
		if (part ? write_all(fd, at, part) :
			   (got = TEMP_FAILURE_RETRY(
				    read(pace->receipts, receipts, sizeof(receipts)))) <= 0)
			return -1;
		pace->unread += part - got * RECEIPT_BYTES;
		at += part;
		len -= part;
	}
	return 0;
}

int wire_send_paced(int fd, struct wire_pace *pace, const struct message *message,
		    struct srv6_error *err)
{
	static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
	char *json = message->body ? json_dumps(message->body, JSON_COMPACT) : NULL;
	const struct header header = { message->type, json ? strlen(json) : 0, message->len };
	int ret = 0;

	if (message->body && !json)
		return srv6_no_memory(err);
	pthread_mutex_lock(&lock);
	if (write_paced(fd, pace, &header, sizeof(header)) ||
	    write_paced(fd, pace, json, header.json_len) ||
	    write_paced(fd, pace, message->data, message->len))
		ret = srv6_refused(err, errno, "cannot send to the machine");
	pthread_mutex_unlock(&lock);
	free(json);
	return ret;
}

int wire_send(int fd, const struct message *message, struct srv6_error *err)
{
	return wire_send_paced(fd, &(struct wire_pace){ -1 }, message, err);
}

int wire_send_data(int fd, enum wire_type type, const void *data, size_t len,
		   struct srv6_error *err)
{
	return wire_send(fd, &(struct message){ type, NULL, (void *)data, len }, err);
}

int wire_send_error(int fd, const struct srv6_error *error)
{
	const struct message message = {
		WIRE_ERROR, json_pack("{si si}", "status", error->status, "errno", error->errnum),
		(void *)error->text, strlen(error->text)
	};
	struct srv6_error ignored;
	const int ret = wire_send(fd, &message, &ignored);

	json_decref(message.body);
	return ret;
}

int wire_take_error(const struct message *message, struct srv6_error *err)
{
	const bool input = json_integer_value(json_object_get(message->body, "status")) ==
			   SRV6_BAD_INPUT;

	srv6_error_set(err, input ? SRV6_BAD_INPUT : SRV6_REFUSED, 0, "%s",
		       (const char *)message->data);
	err->errnum = (int)json_integer_value(json_object_get(message->body, "errno"));
	return -1;
}

/* Returns 0 or an errno; EPIPE at the end of the stream. */
static int read_exactly(int fd, int timeout_ms, void *buffer, size_t len)
{
	for (char *at = buffer; len;) {
		struct pollfd ready = { fd, POLLIN };
		ssize_t got;

		if (!TEMP_FAILURE_RETRY(poll(&ready, 1, timeout_ms)))
			return ETIMEDOUT;
		got = TEMP_FAILURE_RETRY(read(fd, at, len));
		if (got <= 0)
			return !got || errno == ECONNRESET ? EPIPE : errno;
		give_receipts(got);
		at += got;
		len -= got;
	}
	return 0;
}

static int read_parts(int fd, int timeout_ms, const struct header *header, struct message *message)
{
	char *json;
	int errnum;

	if (header->type > WIRE_STDERR || header->json_len > MAX_PART ||
	    header->data_len > MAX_PART)
		return EPROTO;
	message->type = header->type;
	message->len = header->data_len;
	message->data = calloc(1, message->len + 1);
	json = malloc(header->json_len + 1);
	errnum = json && message->data ? read_exactly(fd, timeout_ms, json, header->json_len) :
					 ENOMEM;
	if (!errnum && header->json_len) {
		message->body = json_loadb(json, header->json_len, 0, NULL);
		errnum = message->body ? 0 : EPROTO;
	}
	free(json);
	return errnum ?: read_exactly(fd, timeout_ms, message->data, message->len);
}

int wire_receive(int fd, int timeout_ms, struct message *message, struct srv6_error *err)
{
	struct header header;
	int errnum;

	*message = (struct message){};
	errnum = read_exactly(fd, timeout_ms, &header, sizeof(header)) ?:
			 read_parts(fd, timeout_ms, &header, message);
	if (errnum)
		wire_release(message);
	return errnum && errnum != EPIPE ? srv6_refused(err, errnum, "cannot hear the machine") : 0;
}

void wire_release(struct message *message)
{
	json_decref(message->body);
	free(message->data);
	*message = (struct message){};
}
