// SPDX-License-Identifier: GPL-2.0-only
/*
 * Talks to T-Rex in JSON-RPC over a ZeroMQ socket, one request at a time. T-Rex keeps sending if
 * its client disappears, so trex_close() tries to stop the traffic and release the ports after any
 * failure.
 */
#include <errno.h>
#include <math.h>
#include <nettle/base64.h>
#include <zmq.h>

#include <srv6/json.h>

#include "base/interrupt.h"
#include "base/progress.h"
#include "measure/throughput/search.h"
#include "measure/throughput/trex_client.h"

#define DEFAULT_PORT "4501"
#define TIMEOUT_MS 4000 /* a server that is starting takes two seconds to answer */
#define MAX_REPLY_BYTES (1 << 20)
#define STILL_SECONDS 0.3 /* the initial value of `still_seconds` in struct trex */
#define MAX_STILL_SECONDS 5.0
/* The counters count as unchanged if they have risen by at most this many stray frames. */
#define STILL_FRAMES 2
#define POLL_SECONDS 0.1
#define MAX_DRAIN_SECONDS 60
#define MACS_FROM_PACKET 3 /* the stream flags that make T-Rex keep the frame's MAC addresses */

struct trex {
	void *context, *socket;
	int last_id;
	bool silent; /* the server did not answer the last request */
	json_t *api_handle;
	json_t *port_handles[2]; /* NULL for a port that we do not own */
	unsigned int ports[2];
	double gigabits[2];
	double still_seconds; /* how long the counters must stay unchanged before a trial is over */
};

/* T-Rex cannot reset its port counters, so a trial's counts are the difference of two readings. */
struct counters {
	json_int_t sent, received, lost;
};

static int send_request(struct trex *trex, const char *method, json_t *params,
			struct srv6_error *err)
{
	json_t *request;
	char *text;
	int ret = 0;

	trex->last_id++;
	json_object_set(params, "api_h", trex->api_handle);
	request = json_pack("{ss si ss so}", "jsonrpc", "2.0", "id", trex->last_id, "method",
			    method, "params", params);
	text = json_dumps(request, JSON_COMPACT);
	json_decref(request);
	if (!text)
		return srv6_no_memory(err);
	if (TEMP_FAILURE_RETRY(zmq_send(trex->socket, text, strlen(text), 0)) < 0)
		ret = srv6_refused(err, errno, "cannot send to T-Rex");
	free(text);
	return ret;
}

static json_t *receive_reply(struct trex *trex, struct srv6_error *err)
{
	json_t *reply = NULL;
	json_error_t why;
	zmq_msg_t message;

	zmq_msg_init(&message);
	if (TEMP_FAILURE_RETRY(zmq_msg_recv(&message, trex->socket, 0)) < 0) {
		trex->silent = true;
		srv6_refused(err, 0, "T-Rex does not answer; is 't-rex-64 -i' running there?");
	} else {
		/* One of T-Rex's error messages contains a NUL, so allow that. */
		reply = json_loadb(zmq_msg_data(&message), zmq_msg_size(&message), JSON_ALLOW_NUL,
				   &why);
		if (!reply)
			srv6_refused(err, 0, "T-Rex's answer is not JSON: %s", why.text);
	}
	zmq_msg_close(&message);
	return reply;
}

static const char *reason_in(const json_t *reply)
{
	const json_t *error = json_object_get(reply, "error");
	const char *specific = json_string_value(json_object_get(error, "specific_err"));
	const char *general = json_string_value(json_object_get(error, "message"));

	if (specific && *specific)
		return specific;
	return general ?: "it gives no reason";
}

/*
 * Calls a method, and drops the caller's reference to `params`. Returns a new reference to the
 * reply's "result", or NULL on an error.
 */
static json_t *call(struct trex *trex, const char *method, json_t *params, struct srv6_error *err)
{
	json_t *reply, *result;

	if (send_request(trex, method, params, err))
		return NULL;
	reply = receive_reply(trex, err);
	if (!reply)
		return NULL;
	result = json_incref(json_object_get(reply, "result"));
	if (!result)
		srv6_refused(err, 0, "T-Rex refuses %s: %.300s", method, reason_in(reply));
	json_decref(reply);
	return result;
}

static json_t *ask_port(struct trex *trex, const char *method, enum trex_port port,
			struct srv6_error *err)
{
	return call(trex, method, json_pack("{si}", "port_id", trex->ports[port]), err);
}

/* Calls a method on a port that we have acquired. `params` may be NULL. */
static int command_port(struct trex *trex, const char *method, enum trex_port port, json_t *params,
			struct srv6_error *err)
{
	json_t *result;

	if (!params)
		params = json_object();
	json_object_set_new(params, "port_id", json_integer(trex->ports[port]));
	json_object_set(params, "handler", trex->port_handles[port]);
	result = call(trex, method, params, err);
	json_decref(result);
	return result ? 0 : -1;
}

static int acquire_port(struct trex *trex, enum trex_port port, bool force, struct srv6_error *err)
{
	json_t *params = json_pack("{si ss si sb}", "port_id", trex->ports[port], "user",
				   "srv6bench", "session_id", getpid(), "force", force);

	trex->port_handles[port] = call(trex, "acquire", params, err);
	if (trex->port_handles[port])
		return 0;
	if (!force)
		srv6_hint(err, "--force takes it, if another user has it");
	return srv6_context(err, "port %u", trex->ports[port]);
}

static int check_link(struct trex *trex, enum trex_port port, struct srv6_error *err)
{
	json_t *status = ask_port(trex, "get_port_status", port, err);
	double gigabits = 0;
	int is_up = false;

	if (!status)
		return -1;
	json_unpack(status, "{s{s{sb}}}", "attr", "link", "up", &is_up);
	json_unpack(status, "{s{sF}}", "attr", "speed", &gigabits);
	json_decref(status);
	trex->gigabits[port] = gigabits;
	if (!is_up || gigabits <= 0)
		return srv6_refused(err, 0, "the link of T-Rex's port %u is down",
				    trex->ports[port]);
	return 0;
}

static int take_port(struct trex *trex, enum trex_port port, bool force, struct srv6_error *err)
{
	if (acquire_port(trex, port, force, err))
		return -1;
	/*
	 * An earlier owner's traffic may still be running, since T-Rex stops it neither when a port
	 * is released nor when it is taken by force.
	 */
	if (command_port(trex, "stop_traffic", port, NULL, err))
		return -1;
	return check_link(trex, port, err);
}

static void set_option(const struct trex *trex, int option, int value)
{
	zmq_setsockopt(trex->socket, option, &value, sizeof(value));
}

static int connect_to(struct trex *trex, const char *address, struct srv6_error *err)
{
	const int64_t max_reply = MAX_REPLY_BYTES;
	/*
	 * An IPv6 address is in brackets and contains colons, so look for the port after the
	 * brackets.
	 */
	const char *after_brackets = strchr(address, ']') ?: address;
	const bool has_port = strchr(after_brackets, ':');
	char endpoint[320];

	trex->context = zmq_ctx_new();
	trex->socket = zmq_socket(trex->context, ZMQ_REQ);
	if (!trex->socket)
		return srv6_refused(err, errno, "cannot make a ZeroMQ socket");
	set_option(trex, ZMQ_RCVTIMEO, TIMEOUT_MS);
	set_option(trex, ZMQ_SNDTIMEO, TIMEOUT_MS);
	set_option(trex, ZMQ_LINGER, 0);
	set_option(trex, ZMQ_IPV6, *address == '[');
	/* Allow a new request after a lost answer, so that we can still ask T-Rex to stop. */
	set_option(trex, ZMQ_REQ_RELAXED, true);
	zmq_setsockopt(trex->socket, ZMQ_MAXMSGSIZE, &max_reply, sizeof(max_reply));

	snprintf(endpoint, sizeof(endpoint), "tcp://%.300s%s", address,
		 has_port ? "" : ":" DEFAULT_PORT);
	if (zmq_connect(trex->socket, endpoint))
		return srv6_bad_input(err, "'%s' is not HOST or HOST:PORT", address);
	return 0;
}

static int agree_on_version(struct trex *trex, const char *address, struct srv6_error *err)
{
	json_t *params = json_pack("{ss si si}", "name", "STL", "major", 5, "minor", 0);
	json_t *result = call(trex, "api_sync_v2", params, err);

	trex->api_handle = json_incref(json_object_get(result, "api_h"));
	if (result && !trex->api_handle)
		srv6_refused(err, 0, "T-Rex's answer lacks 'api_h'");
	json_decref(result);
	if (trex->api_handle)
		return 0;
	if (trex->silent)
		return srv6_context(err, "%s", address);
	return srv6_hint(err, "we need T-Rex v2.88 to v3, in stateless mode");
}

struct trex *trex_open(const char *address, const unsigned int ports[2], bool force,
		       struct srv6_error *err)
{
	struct trex *trex = calloc(1, sizeof(*trex));

	if (!trex) {
		srv6_no_memory(err);
		return NULL;
	}
	trex->still_seconds = STILL_SECONDS;
	memcpy(trex->ports, ports, sizeof(trex->ports));
	if (connect_to(trex, address, err) || agree_on_version(trex, address, err) ||
	    take_port(trex, TREX_TX, force, err) || take_port(trex, TREX_RX, force, err)) {
		trex_close(trex);
		return NULL;
	}
	return trex;
}

static void give_up_port(struct trex *trex, enum trex_port port)
{
	struct srv6_error ignored;

	if (!trex->port_handles[port])
		return;
	if (!trex->silent)
		command_port(trex, "stop_traffic", port, NULL, &ignored);
	if (!trex->silent)
		command_port(trex, "release", port, NULL, &ignored);
	json_decref(trex->port_handles[port]);
}

void trex_close(struct trex *trex)
{
	/*
	 * Try once more even if the server did not answer before. If it stays silent, the remaining
	 * requests are skipped.
	 */
	trex->silent = false;
	give_up_port(trex, TREX_TX);
	give_up_port(trex, TREX_RX);
	json_decref(trex->api_handle);
	zmq_close(trex->socket);
	zmq_ctx_term(trex->context);
	free(trex);
}

double trex_gigabits(const struct trex *trex, enum trex_port port)
{
	return trex->gigabits[port];
}

/*
 * Configures one continuous stream of the frame at 1 pps. start_traffic scales that to the trial's
 * rate.
 */
static int set_stream(struct trex *trex, const struct frame *frame, struct srv6_error *err)
{
	char base64[BASE64_ENCODE_RAW_LENGTH(sizeof(frame->bytes)) + 1] = "";
	json_t *stream;

	if (command_port(trex, "remove_all_streams", TREX_TX, NULL, err))
		return -1;
	base64_encode_raw(base64, frame->len, frame->bytes);
	stream = json_pack("{sb sb sf si si si}", "enabled", true, "self_start", true, "isg", 0.0,
			   "next_stream_id", -1, "flags", MACS_FROM_PACKET, "action_count", 0);
	json_object_set_new(stream, "mode",
			    json_pack("{ss s{ss sf}}", "type", "continuous", "rate", "type", "pps",
				      "value", 1.0));
	json_object_set_new(stream, "packet", json_pack("{ss ss}", "binary", base64, "meta", ""));
	json_object_set_new(stream, "vm", json_pack("{s[]}", "instructions"));
	json_object_set_new(stream, "flow_stats", json_pack("{sb}", "enabled", false));
	return command_port(trex, "add_stream", TREX_TX,
			    json_pack("{si so}", "stream_id", 1, "stream", stream), err);
}

/* Reads the port counters into *now. Fails if any counter is below its value in `least`. */
static int read_counters(struct trex *trex, const struct counters *least, struct counters *now,
			 struct srv6_error *err)
{
	json_t *tx, *rx;
	bool is_whole;

	tx = ask_port(trex, "get_port_stats", TREX_TX, err);
	if (!tx)
		return -1;
	rx = ask_port(trex, "get_port_stats", TREX_RX, err);
	is_whole = json_unpack(tx, "{sI}", "opackets", &now->sent) == 0 &&
		   json_unpack(rx, "{sI sI}", "ipackets", &now->received, "ierrors", &now->lost) ==
			   0;
	json_decref(tx);
	if (!rx)
		return -1;
	json_decref(rx);

	if (!is_whole)
		return srv6_refused(err, 0, "T-Rex's answer lacks a counter");
	if (now->sent < least->sent || now->received < least->received || now->lost < least->lost)
		return srv6_refused(err, 0, "a counter of T-Rex went backwards; was it restarted?");
	return 0;
}

/* Sleeps in short steps, so that it can return soon after a signal. */
static void wait_for(double seconds)
{
	const double deadline = srv6_seconds() + seconds;

	while (!interrupted) {
		const double left = deadline - srv6_seconds();

		if (left <= 0)
			return;
		usleep((useconds_t)(fmin(left, 0.05) * 1e6));
	}
}

static int ask_if_sending(struct trex *trex, bool *is_sending, struct srv6_error *err)
{
	json_t *status = ask_port(trex, "get_port_status", TREX_TX, err);

	if (!status)
		return -1;
	*is_sending = streq(json_string_value(json_object_get(status, "state")) ?: "", "TX");
	json_decref(status);
	return 0;
}

/*
 * Sends the trial's traffic. If T-Rex cannot reach the rate, it silently sends for longer instead.
 * So we stop it ourselves when the time is up.
 */
static int send_traffic(struct trex *trex, struct trial *trial, struct srv6_error *err)
{
	json_t *params = json_pack("{s{ss ss sf} sf sb}", "mul", "type", "pps", "op", "abs",
				   "value", trial->pps, "duration", trial->seconds, "force", false);
	bool is_sending;
	double start;

	if (command_port(trex, "start_traffic", TREX_TX, params, err))
		return -1;
	start = srv6_seconds();
	wait_for(trial->seconds * 1.005 + 0.002);
	if (ask_if_sending(trex, &is_sending, err))
		return -1;
	if (command_port(trex, "stop_traffic", TREX_TX, NULL, err))
		return -1;
	if (is_sending)
		trial->stopped_after = srv6_seconds() - start;
	return 0;
}

static json_int_t frames_between(const struct counters *earlier, const struct counters *later)
{
	return later->received - earlier->received + later->lost - earlier->lost;
}

/*
 * Waits until frames have stopped arriving, and reads the counters. A slow forwarder may hold
 * packets for seconds, and if they were counted in the next trial they would hide its loss.
 */
static int read_still_counters(struct trex *trex, const struct counters *before,
			       struct counters *now, struct srv6_error *err)
{
	const double start = srv6_seconds();
	struct counters moved = *before;
	double moved_at = start;

	while (!interrupted) {
		if (read_counters(trex, &moved, now, err))
			return -1;
		if (frames_between(&moved, now) > STILL_FRAMES) {
			moved = *now;
			moved_at = srv6_seconds();
		}
		if (srv6_seconds() - moved_at >= trex->still_seconds)
			break;
		if (srv6_seconds() - start > MAX_DRAIN_SECONDS)
			return srv6_refused(
				err, 0,
				"T-Rex still receives frames %d s after a trial; is other traffic reaching its port %u?",
				MAX_DRAIN_SECONDS, trex->ports[TREX_RX]);
		wait_for(POLL_SECONDS);
	}
	return 0;
}

int trex_run_trial(struct trex *trex, const struct frame *frame, struct trial *trial,
		   struct srv6_error *err)
{
	static const struct counters zero;
	struct counters before = {}, after;

	if (set_stream(trex, frame, err) || read_counters(trex, &zero, &before, err))
		return -1;
	after = before;
	if (send_traffic(trex, trial, err) || read_still_counters(trex, &before, &after, err))
		return -1;
	trial->offered = (uint64_t)(trial->pps * trial->seconds);
	trial->sent = after.sent - before.sent;
	trial->received = after.received - before.received;
	trial->tester_lost = after.lost - before.lost;
	/*
	 * Packets of an earlier trial arrived after we had stopped waiting, so wait longer in
	 * future.
	 */
	if (trial_has_surplus(trial))
		trex->still_seconds = fmin(3 * trex->still_seconds, MAX_STILL_SECONDS);
	return 0;
}
