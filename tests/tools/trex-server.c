// SPDX-License-Identifier: GPL-2.0-only
/*
 * A mock T-Rex server for the tests. It answers requests as T-Rex v3.08 does, with the same error
 * messages, and sends real frames through packet sockets.
 * Usage: trex-server PORT TX_DEVICE RX_DEVICE [SETTING=VALUE...], with the settings below.
 * It prints the method of each request that it receives.
 */
#include <arpa/inet.h>
#include <math.h>
#include <net/if.h>
#include <netpacket/packet.h>
#include <linux/if_ether.h>
#include <zmq.h>

#include <srv6/json.h>

#include "base/progress.h"

enum setting {
	GIGABITS,
	/* The most that the server can send, in pps. A trial at a higher rate takes longer. */
	REACH,
	/*
	 * The most that a simulated router forwards, in pps. The server omits the excess packets.
	 */
	CAPACITY,
	/* The highest rate that the server can receive, in pps; further frames count as ierrors. */
	TESTER_CAPACITY,
	STRAY, /* extra frames counted as received in each trial, though never sent */
	MAJOR,
	TAKEN, /* if set, port 1 starts out owned by another client, and sending */
	LINK,
	MUTE_AT, /* the number of the request whose reply is lost */
	LATE, /* returning frames are counted at only this pps, as if from a long queue */
	SURPLUS_AT, /* the number of the trial in which 500 extra frames are counted as received */
	UNSENT, /* each trial sends this many fewer packets than requested */
	RX_GIGABITS, /* the receiving port's speed; its link drops what it cannot carry */
	NSETTINGS,
};

static const char *const names[NSETTINGS] = {
	"gigabits", "reach",   "capacity", "tester_capacity", "stray",	"major",      "taken",
	"link",	    "mute_at", "late",	   "surplus_at",      "unsent", "rx_gigabits"
};
static double settings[NSETTINGS] = {
	0.001, INFINITY, INFINITY, INFINITY, 0, 5, 0, 1, 0, INFINITY
};

/* If the request lacks the member, these two functions return 0 or an empty string. */
static double field_number(const json_t *object, const char *key)
{
	return json_number_value(json_object_get(object, key));
}

static const char *field_text(const json_t *object, const char *key)
{
	return json_string_value(json_object_get(object, key)) ?: "";
}

static struct port {
	int socket;
	bool owned, has_stream, sending;
	char handler[16];
	double opackets, ipackets, ierrors;
} ports[2];

static struct {
	uint8_t bytes[2048], mac[ETH_ALEN];
	size_t len;
	double start, pps, total, sent, credit, room;
	double link_room, queued, drained_at;
	int trials;
} stream = { .mac = { 2, 0, 0, 0, 0x11, 0x22 } };

static double gigabits_of(const struct port *port)
{
	return port == &ports[1] && settings[RX_GIGABITS] > 0 ? settings[RX_GIGABITS] :
								settings[GIGABITS];
}

static bool link_carries(size_t len, double pps)
{
	const double link_pps = gigabits_of(&ports[1]) * 1e9 / 8 / (double)(len + 24);

	stream.link_room += fmin(link_pps / fmin(pps, settings[CAPACITY]), 1);
	if (stream.link_room < 1)
		return false;
	stream.link_room--;
	return true;
}

static void drain_queue(void)
{
	const double now = srv6_seconds();
	const double drained = fmin(stream.queued, (now - stream.drained_at) * settings[LATE]);

	stream.drained_at = now;
	stream.queued -= drained;
	ports[1].ipackets += drained;
}

static void move_traffic(void)
{
	const double pps = fmin(stream.pps, settings[REACH]);
	uint8_t frame[4096];

	while (ports->sending &&
	       stream.sent < fmin((srv6_seconds() - stream.start) * pps, stream.total)) {
		stream.sent++;
		ports->opackets++;
		stream.credit += fmin(settings[CAPACITY] / pps, 1);
		if (stream.credit >= 1 && send(ports->socket, stream.bytes, stream.len, 0) > 0)
			stream.credit--;
	}
	ports->sending &= stream.sent < stream.total;

	for (;;) {
		const ssize_t len = recv(ports[1].socket, frame, sizeof(frame), MSG_DONTWAIT);

		if (len <= 0)
			break;
		if (memcmp(frame, stream.mac, ETH_ALEN) != 0)
			continue;
		if (settings[RX_GIGABITS] > 0 && !link_carries(len, pps))
			continue;
		stream.room += fmin(settings[TESTER_CAPACITY] / pps, 1);
		stream.queued += stream.room >= 1;
		ports[1].ierrors += stream.room < 1;
		stream.room -= stream.room >= 1;
	}
	drain_queue();
}

static json_t *refuse(const char *text, size_t len)
{
	return json_pack("{s{si ss ss%}}", "error", "code", -32000, "message",
			 "Failed To Execute Method", "specific_err", text, len);
}

#define REFUSE(text) refuse(text, sizeof(text) - 1)

static json_t *answer(json_t *result)
{
	return json_pack("{so}", "result", result ?: json_object());
}

static void decode(const char *text)
{
	static const char digits[] =
		"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
	unsigned int bits = 0, held = 0;

	for (stream.len = 0; *text && *text != '='; text++) {
		bits = bits << 6 | (unsigned int)(strchr(digits, *text) - digits);
		held += 6;
		if (held >= 8) {
			held -= 8;
			stream.bytes[stream.len++] = bits >> held;
		}
	}
}

static json_t *start(struct port *port, const json_t *params)
{
	const double pps = field_number(json_object_get(params, "mul"), "value"),
		     seconds = field_number(params, "duration");

	if (!port->has_stream || port->sending)
		return REFUSE("command 'start' cannot be executed on current state");
	if (!settings[LINK])
		return REFUSE("Link state is DOWN.");
	if (pps * 8 * (double)(stream.len + 24) > settings[GIGABITS] * 1e9)
		return REFUSE("Expected L1 B/W exceeds port line rate");
	stream.start = srv6_seconds();
	stream.pps = pps;
	stream.total = seconds > 0 ? floor(pps * seconds) + 1 - settings[UNSENT] : INFINITY;
	stream.sent = 0;
	port->sending = true;
	ports[1].ipackets += settings[STRAY];
	stream.trials++;
	if (stream.trials == settings[SURPLUS_AT])
		ports[1].ipackets += 500;
	return answer(json_pack("{sf}", "multiplier", pps));
}

static json_t *change_port(struct port *port, const char *method, const json_t *params)
{
	if (!port->owned || !streq(field_text(params, "handler"), port->handler))
		return REFUSE("port is not owned by you or your current executing session");
	if (streq(method, "start_traffic"))
		return start(port, params);

	if (streq(method, "release")) {
		port->owned = false;
	} else if (streq(method, "stop_traffic")) {
		port->sending = false;
	} else if (port->sending) {
		return REFUSE("command cannot be executed on current state: 'TX on profile_id(_).");
	} else if (streq(method, "remove_all_streams")) {
		port->has_stream = false;
	} else if (!streq(method, "add_stream")) {
		return json_pack("{s{si ss}}", "error", "code", -32601, "message",
				 "Method not registered");
	} else if (port->has_stream) {
		return REFUSE("stream 1 already exists in profile_id(_)");
	} else {
		decode(field_text(json_object_get(json_object_get(params, "stream"), "packet"),
				  "binary"));
		port->has_stream = true;
	}
	return answer(NULL);
}

static json_t *serve(const char *method, const json_t *params)
{
	const json_int_t id = json_integer_value(json_object_get(params, "port_id"));
	struct port *port = &ports[id & 1];
	static int acquisitions;

	if (!json_is_object(params))
		return REFUSE("JSON-RPC2 params should be object in TRex case ");
	if (streq(method, "api_sync_v2"))
		return field_number(params, "major") == settings[MAJOR] ?
			       answer(json_pack("{ss}", "api_h", "api")) :
			       REFUSE("RPC version mismatch: a newer client version is required");
	if (!streq(field_text(params, "api_h"), "api"))
		return REFUSE(
			"API verification failed - API handler provided mismatch for class: 'common'");
	if (id > 1)
		return REFUSE("invalid port id - should be: \x01 \0");

	if (streq(method, "get_port_stats"))
		return answer(json_pack("{sI sI sI}", "opackets", (json_int_t)port->opackets,
					"ipackets", (json_int_t)round(port->ipackets), "ierrors",
					(json_int_t)port->ierrors));
	if (streq(method, "get_port_status"))
		return answer(json_pack("{s{s{sb} sf} ss}", "attr", "link", "up",
					settings[LINK] != 0, "speed", gigabits_of(port), "state",
					port->sending	 ? "TX" :
					port->has_stream ? "STREAMS" :
							   "IDLE"));
	if (!streq(method, "acquire"))
		return change_port(port, method, params);
	if (port->owned && !json_is_true(json_object_get(params, "force")))
		return REFUSE("port is already taken by 'other'");
	port->owned = true;
	snprintf(port->handler, sizeof(port->handler), "h%d", ++acquisitions);
	return answer(json_string(port->handler));
}

static void take_request(void *socket)
{
	char identity[256], text[16384];
	const int identity_len = zmq_recv(socket, identity, sizeof(identity), 0);
	const int len = zmq_recv(socket, text, 0, 0) < 0 ? 0 :
							   zmq_recv(socket, text, sizeof(text), 0);
	json_t *request = json_loadb(text, len, 0, NULL),
	       *reply = serve(field_text(request, "method"), json_object_get(request, "params"));
	static int requests;

	json_object_set(reply, "id", json_object_get(request, "id"));
	printf("%s owned=%d%d sending=%d%d\n", field_text(request, "method"), ports[0].owned,
	       ports[1].owned, ports[0].sending, ports[1].sending);
	fflush(stdout);
	if (++requests != settings[MUTE_AT]) {
		zmq_send(socket, identity, identity_len, ZMQ_SNDMORE);
		zmq_send(socket, "", 0, ZMQ_SNDMORE);
		zmq_send(socket, text, json_dumpb(reply, text, sizeof(text), 0), 0);
	}
	json_decref(request);
	json_decref(reply);
}

int main(int argc, char **argv)
{
	/* A ROUTER socket looks like T-Rex's REP socket to a client, but lets us omit a reply. */
	zmq_pollitem_t requests = { zmq_socket(zmq_ctx_new(), ZMQ_ROUTER), 0, ZMQ_POLLIN };
	const int room = 1 << 24;
	char endpoint[64];

	for (int i = 4; i < argc; i++) {
		const char *name = strsep(&argv[i], "=");

		for (int setting = 0; argv[i] && setting < NSETTINGS; setting++)
			if (streq(name, names[setting]))
				settings[setting] = strtod(argv[i], NULL);
	}
	for (int i = 0; i < 2; i++) {
		const struct sockaddr_ll device = { AF_PACKET, i ? htons(ETH_P_ALL) : 0,
						    (int)if_nametoindex(argv[2 + i]) };

		ports[i].socket = socket(AF_PACKET, SOCK_RAW, 0);
		setsockopt(ports[i].socket, SOL_SOCKET, SO_RCVBUFFORCE, &room, sizeof(room));
		if (bind(ports[i].socket, (const void *)&device, sizeof(device)))
			return 1;
	}
	ports[1].owned = ports[1].sending = settings[TAKEN] != 0;
	snprintf(endpoint, sizeof(endpoint), "tcp://127.0.0.1:%s", argv[1]);
	if (zmq_bind(requests.socket, endpoint))
		return 1;
	puts("ready");
	fflush(stdout);

	for (;;) {
		const int asked = zmq_poll(&requests, 1, ports->sending ? 2 : 50);

		move_traffic();
		if (asked > 0)
			take_request(requests.socket);
	}
}
