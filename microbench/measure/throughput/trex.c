// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <math.h>
#include <nettle/base64.h>
#include <zmq.h>

#include "base/progress.h"
#include "measure/throughput/generator.h"
#include "measure/throughput/trex.h"
#include "result/fields.h"

#define DEFAULT_PORT "4501"
#define TIMEOUT_MS 4000 /* a server that is starting takes two seconds to answer */
#define MAX_REPLY (1 << 20)
#define DRAIN_SECONDS 0.3
#define MACS_FROM_PACKET 3

enum {
	TX,
	RX,
};

struct trex {
	void *context, *socket;
	int id;
	bool silent; /* it did not answer, so is not asked again */
	json_t *api, *handlers[2];
	unsigned int ports[2];
	double gigabits;
};

static json_t *receive(struct trex *trex, struct srv6_error *err)
{
	json_t *reply = NULL;
	json_error_t why;
	zmq_msg_t message;

	zmq_msg_init(&message);
	if (TEMP_FAILURE_RETRY(zmq_msg_recv(&message, trex->socket, 0)) < 0) {
		trex->silent = true;
		srv6_refused(err, 0, "T-Rex does not answer; is 't-rex-64 -i' running there?");
	} else {
		/* One of its errors has a NUL in it. */
		reply = json_loadb(zmq_msg_data(&message), zmq_msg_size(&message), JSON_ALLOW_NUL,
				   &why);
		if (!reply)
			srv6_refused(err, 0, "T-Rex's answer is not JSON: %s", why.text);
	}
	zmq_msg_close(&message);
	return reply;
}

/* Takes params. Returns the result. */
static json_t *call(struct trex *trex, const char *method, json_t *params, struct srv6_error *err)
{
	json_t *request, *reply = NULL, *result, *error;
	char *text;

	json_object_set(params, "api_h", trex->api);
	request = json_pack("{ss si ss so}", "jsonrpc", "2.0", "id", ++trex->id, "method", method,
			    "params", params);
	text = json_dumps(request, JSON_COMPACT);
	json_decref(request);
	if (!text || TEMP_FAILURE_RETRY(zmq_send(trex->socket, text, strlen(text), 0)) < 0)
		srv6_refused(err, errno, "cannot send to T-Rex");
	else
		reply = receive(trex, err);
	free(text);

	result = json_incref(json_object_get(reply, "result"));
	error = json_object_get(reply, "error");
	if (reply && !result)
		srv6_refused(err, 0, "T-Rex refuses %s: %.300s", method,
			     *field_text(error, "specific_err") ?
				     field_text(error, "specific_err") :
				     field_text(error, "message"));
	json_decref(reply);
	return result;
}

static json_t *ask_port(struct trex *trex, const char *method, int side, struct srv6_error *err)
{
	return call(trex, method, json_pack("{si}", "port_id", trex->ports[side]), err);
}

static int command_port(struct trex *trex, const char *method, int side, json_t *params,
			struct srv6_error *err)
{
	json_t *result;

	params = params ?: json_object();
	json_object_update_new(params, json_pack("{si sO}", "port_id", trex->ports[side], "handler",
						 trex->handlers[side]));
	result = call(trex, method, params, err);
	json_decref(result);
	return result ? 0 : -1;
}

static int take_port(struct trex *trex, int side, bool force, struct srv6_error *err)
{
	const json_t *attributes;
	json_t *status;
	bool up;

	trex->handlers[side] = call(trex, "acquire",
				    json_pack("{si ss si sb}", "port_id", trex->ports[side], "user",
					      "srv6bench", "session_id", getpid(), "force", force),
				    err);
	if (!trex->handlers[side]) {
		srv6_context(err, "port %u", trex->ports[side]);
		return strstr(err->text, "already") ? srv6_hint(err, "--force takes it") : -1;
	}
	/* Neither a release nor a forced acquire stops an earlier owner's traffic. */
	status = command_port(trex, "stop_traffic", side, NULL, err) ?
			 NULL :
			 ask_port(trex, "get_port_status", side, err);
	if (!status)
		return -1;
	attributes = json_object_get(status, "attr");
	up = json_is_true(json_object_get(json_object_get(attributes, "link"), "up"));
	if (side == TX)
		trex->gigabits = field_number(attributes, "speed");
	json_decref(status);
	return up && trex->gigabits > 0 ?
		       0 :
		       srv6_refused(err, 0, "the link of T-Rex's port %u is down",
				    trex->ports[side]);
}

static int connect_to(struct trex *trex, const char *address, struct srv6_error *err)
{
	const int timeout = TIMEOUT_MS, no_linger = 0, ipv6 = *address == '[';
	const int64_t most = MAX_REPLY;
	char endpoint[320];
	json_t *result;

	snprintf(endpoint, sizeof(endpoint), "tcp://%.300s%s", address,
		 strchr(strchr(address, ']') ?: address, ':') ? "" : ":" DEFAULT_PORT);
	trex->context = zmq_ctx_new();
	trex->socket = zmq_socket(trex->context, ZMQ_REQ);
	if (!trex->socket)
		return srv6_refused(err, errno, "cannot make a ZeroMQ socket");
	zmq_setsockopt(trex->socket, ZMQ_RCVTIMEO, &timeout, sizeof(timeout));
	zmq_setsockopt(trex->socket, ZMQ_SNDTIMEO, &timeout, sizeof(timeout));
	zmq_setsockopt(trex->socket, ZMQ_LINGER, &no_linger, sizeof(no_linger));
	zmq_setsockopt(trex->socket, ZMQ_IPV6, &ipv6, sizeof(ipv6));
	zmq_setsockopt(trex->socket, ZMQ_MAXMSGSIZE, &most, sizeof(most));
	/* So that after one lost answer we can still ask it to stop. */
	zmq_setsockopt(trex->socket, ZMQ_REQ_RELAXED, &(int){ 1 }, sizeof(int));
	if (zmq_connect(trex->socket, endpoint))
		return srv6_bad_input(err, "'%s' is not HOST or HOST:PORT", address);

	result = call(trex, "api_sync_v2",
		      json_pack("{ss si si}", "name", "STL", "major", 5, "minor", 0), err);
	trex->api = json_incref(json_object_get(result, "api_h"));
	json_decref(result);
	if (!trex->api && !trex->silent)
		return srv6_hint(err, "we need T-Rex v2.88 to v3, in stateless mode");
	return trex->api ? 0 : srv6_context(err, "%s", address);
}

struct trex *trex_open(const char *address, const unsigned int ports[2], bool force,
		       struct srv6_error *err)
{
	struct trex *trex = calloc(1, sizeof(*trex));

	if (!trex) {
		srv6_no_memory(err);
		return NULL;
	}
	memcpy(trex->ports, ports, sizeof(trex->ports));
	if (!connect_to(trex, address, err) && !take_port(trex, TX, force, err) &&
	    !take_port(trex, RX, force, err))
		return trex;
	trex_close(trex);
	return NULL;
}

void trex_close(struct trex *trex)
{
	struct srv6_error ignored;

	trex->silent = false;
	for (int side = TX; side <= RX; side++) {
		if (trex->handlers[side] && !trex->silent)
			command_port(trex, "stop_traffic", side, NULL, &ignored);
		if (trex->handlers[side] && !trex->silent)
			command_port(trex, "release", side, NULL, &ignored);
		json_decref(trex->handlers[side]);
	}
	json_decref(trex->api);
	zmq_close(trex->socket);
	zmq_ctx_term(trex->context);
	free(trex);
}

double trex_gigabits(const struct trex *trex)
{
	return trex->gigabits;
}

static int set_stream(struct trex *trex, const struct frame *frame, struct srv6_error *err)
{
	char packet[BASE64_ENCODE_RAW_LENGTH(sizeof(frame->bytes)) + 1] = "";

	base64_encode_raw(packet, frame->len, frame->bytes);
	if (command_port(trex, "remove_all_streams", TX, NULL, err))
		return -1;
	return command_port(
		trex, "add_stream", TX,
		json_pack("{si s{sb sb sf si si si s{ss s{ss sf}} s{ss ss} s{s[]} s{sb}}}",
			  "stream_id", 1, "stream", "enabled", true, "self_start", true, "isg", 0.0,
			  "next_stream_id", -1, "flags", MACS_FROM_PACKET, "action_count", 0,
			  "mode", "type", "continuous", "rate", "type", "pps", "value", 1.0,
			  "packet", "binary", packet, "meta", "", "vm", "instructions",
			  "flow_stats", "enabled", false),
		err);
}

struct counters {
	json_int_t sent, received, lost;
};

/* They cannot be cleared, so a trial is the difference of two readings. */
static int read_counters(struct trex *trex, const struct counters *least, struct counters *now,
			 struct srv6_error *err)
{
	json_t *tx = ask_port(trex, "get_port_stats", TX, err),
	       *rx = tx ? ask_port(trex, "get_port_stats", RX, err) : NULL;
	int ret = rx ? 0 : -1;

	*now = (struct counters){};
	if (!ret && (json_unpack(tx, "{sI}", "opackets", &now->sent) ||
		     json_unpack(rx, "{sI sI}", "ipackets", &now->received, "ierrors", &now->lost)))
		ret = srv6_refused(err, 0, "T-Rex's answer lacks a counter");
	if (!ret &&
	    (now->sent < least->sent || now->received < least->received || now->lost < least->lost))
		ret = srv6_refused(err, 0, "a counter of T-Rex went backwards; was it restarted?");
	json_decref(tx);
	json_decref(rx);
	return ret;
}

static void wait_until(double deadline)
{
	double left;

	while (!interrupted && (left = deadline - seconds_now()) > 0)
		usleep((useconds_t)(fmin(left, 0.05) * 1e6));
}

int trex_offer(struct trex *trex, const struct frame *frame, struct offer *offer,
	       struct srv6_error *err)
{
	struct counters before, after;
	double start, late;

	if (set_stream(trex, frame, err) ||
	    read_counters(trex, &(struct counters){}, &before, err) ||
	    command_port(trex, "start_traffic", TX,
			 json_pack("{s{ss ss sf} sf sb}", "mul", "type", "pps", "op", "abs",
				   "value", offer->pps, "duration", offer->seconds, "force", false),
			 err))
		return -1;
	/* It would stretch a trial whose rate it cannot reach, with no error. */
	start = seconds_now();
	wait_until(start + offer->seconds * 1.005 + 0.002);
	if (command_port(trex, "stop_traffic", TX, NULL, err))
		return -1;
	late = seconds_now() - start - offer->seconds;
	wait_until(seconds_now() + DRAIN_SECONDS);

	offer->offered = (uint64_t)(offer->pps * offer->seconds);
	if (read_counters(trex, &before, &after, err))
		return -1;
	offer->sent = after.sent - before.sent;
	offer->received = after.received - before.received;
	offer->tester_lost = after.lost - before.lost;
	/* If it was still sending when stopped, it had that much more time. */
	if (offer->sent + 1 < offer->offered && late > 0) {
		offer->sent =
			(uint64_t)((double)offer->sent * offer->seconds / (offer->seconds + late));
		offer->received = (uint64_t)((double)offer->received * offer->seconds /
					     (offer->seconds + late)) +
				  1;
	}
	return 0;
}
