// SPDX-License-Identifier: GPL-2.0-only
/*
 * Fuzzes the client of the T-Rex traffic generator. Each line of the input is one reply from the
 * server. The functions below replace those of libzmq, so no socket is opened.
 */
#include <errno.h>
#include <math.h>
#include <zmq.h>

#include "base/interrupt.h"
#include "fuzz.h"
#include "measure/throughput/trex_client.h"

static char *replies, *reply;

void *zmq_ctx_new(void)
{
	return &replies;
}

void *zmq_socket(void *context, int type)
{
	return context;
}

int zmq_setsockopt(void *socket, int option, const void *value, size_t len)
{
	return 0;
}

int zmq_connect(void *socket, const char *address)
{
	return 0;
}

int zmq_send(void *socket, const void *data, size_t len, int flags)
{
	return (int)len;
}

int zmq_msg_recv(zmq_msg_t *message, void *socket, int flags)
{
	reply = strsep(&replies, "\n");
	errno = EAGAIN;
	return reply ? zmq_msg_init_data(message, reply, strlen(reply), NULL, NULL) : -1;
}

int zmq_close(void *socket)
{
	return 0;
}

int zmq_ctx_term(void *context)
{
	return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const struct frame frame = { .len = 78 };
	char *text = strndup((const char *)data, size);
	struct trial trial = { 1000, 1 };
	struct srv6_error err = {};
	struct trex *trex;

	replies = text;
	interrupted = 1; /* pretend that a signal has arrived, so that a trial does not wait */
	trex = trex_open("tester", (unsigned int[]){ 0, 1 }, false, &err);
	if (trex) {
		require(trex_gigabits(trex, TREX_TX) > 0 && isfinite(trex_gigabits(trex, TREX_TX)));
		require(trex_run_trial(trex, &frame, &trial, &err) ?
				*err.text :
				trial.sent <= INT64_MAX && trial.received <= INT64_MAX);
		trex_close(trex);
	}
	free(text);
	return 0;
}
