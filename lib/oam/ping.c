// SPDX-License-Identifier: GPL-2.0-only
/*
 * Implements `srv6ctl ping`. Each round sends one probe in every flow. Every probe passes through
 * this host's routing, so it follows route changes that happen during the ping.
 */
#include "prober.h"

/*
 * How long to wait for an answer. A router tries to resolve a neighbour for 3 seconds, so we wait
 * longer in order to see its ICMP error about a dead next hop.
 */
#define GIVE_UP_SECONDS 3.5
#define FLOW_SPACING_SECONDS 0.01

struct ping {
	struct srv6_prober *prober;
	srv6_ping_reporter *report;
	void *arg;
	bool *is_reported; /* for each probe, whether it has been passed to report() */
	bool has_loss;
	unsigned int first_open; /* the index of the first probe that has not been reported */
};

static bool is_settled(const struct srv6_probe *probe, double now)
{
	return probe_has_ended(probe) || now >= probe->sent_at + GIVE_UP_SECONDS;
}

static void report_probe(struct ping *ping, int index)
{
	const struct srv6_probe *probe = probe_at(ping->prober, index);

	ping->is_reported[index] = true;
	ping->has_loss |= probe->answer.kind != SRV6_ANSWER_REPLY;
	ping->report(probe, ping->arg);
}

/*
 * Reports the probes that have been answered or have timed out. Returns true if any probe is still
 * waiting for an answer.
 */
static bool report_settled(struct ping *ping)
{
	const unsigned int count = utarray_len(&ping->prober->probes);
	const double now = srv6_seconds();

	for (unsigned int i = ping->first_open; i < count; i++)
		if (!ping->is_reported[i] && is_settled(probe_at(ping->prober, (int)i), now))
			report_probe(ping, (int)i);
	while (ping->first_open < count && ping->is_reported[ping->first_open])
		ping->first_open++;
	return ping->first_open < count;
}

static int send_round(struct srv6_prober *prober, uint32_t round, struct srv6_error *err)
{
	for (unsigned int flow = 0; flow < prober->nflows; flow++) {
		const int index = probe_launch(prober, flow, prober->request->size, err);

		if (index < 0)
			return -1;
		probe_at(prober, index)->round = round;
		/*
		 * Wait for the very first probe to leave, since the other flows may copy its
		 * headers.
		 */
		if (!index && prober->nflows > 1)
			probe_await_departure(prober, index);
		/*
		 * Space the probes out, since a burst of large replies would overflow our sockets.
		 */
		if (prober->nflows > 1)
			probe_await(prober, index,
				    MIN(FLOW_SPACING_SECONDS,
					prober->request->interval / prober->nflows));
	}
	return 0;
}

static int run(struct ping *ping, struct srv6_error *err)
{
	struct srv6_prober *prober = ping->prober;
	const struct srv6_oam_request *request = prober->request;

	for (uint32_t round = 1; round <= request->count && !*prober->stop; round++) {
		const double next = srv6_seconds() + request->interval;

		if (send_round(prober, round, err))
			return -1;
		do
			report_settled(ping);
		while (round < request->count && prober_receive(prober, next));
	}
	while (report_settled(ping) && !*prober->stop)
		prober_receive(prober,
			       probe_at(prober, (int)ping->first_open)->sent_at + GIVE_UP_SECONDS);
	return 0;
}

/*
 * Sets the verdict from the lost probes. If a signal has interrupted the ping, a probe that is
 * still unanswered counts as lost only if it is at least a second old. A second is the default
 * interval of ping(8).
 */
static void judge(struct ping *ping, struct srv6_verdict *verdict)
{
	struct srv6_prober *prober = ping->prober;

	for (unsigned int i = 0; i < utarray_len(&prober->probes); i++) {
		const struct srv6_probe *probe = probe_at(prober, (int)i);

		if (!ping->is_reported[i] && srv6_seconds() - probe->sent_at < 1)
			continue;
		if (!ping->is_reported[i])
			report_probe(ping, (int)i);
		if (probe->answer.kind != SRV6_ANSWER_REPLY && !verdict->broken)
			verdict_of_probe(prober, probe, NULL, verdict);
	}
	if (ping->has_loss && !verdict->broken)
		*verdict = (struct srv6_verdict){
			SRV6_BROKEN_EITHER,
			.text = "No router reported the loss. 'srv6ctl trace' looks for the place and the direction."
		};
}

int srv6_ping(struct srv6_prober *prober, srv6_ping_reporter *report, void *arg,
	      struct srv6_verdict *verdict, struct srv6_error *err)
{
	const size_t count = (size_t)prober->request->count * prober->nflows;
	struct ping ping = { prober, report, arg };
	int ret;

	if (count > UINT16_MAX)
		return srv6_bad_input(err, "count %u in %u flows makes more than %u probes",
				      prober->request->count, prober->nflows, UINT16_MAX);
	ping.is_reported = calloc(count, sizeof(*ping.is_reported));
	if (!ping.is_reported)
		return srv6_no_memory(err);
	*verdict = (struct srv6_verdict){};
	ret = run(&ping, err);
	if (!ret)
		judge(&ping, verdict);
	free(ping.is_reported);
	return ret;
}
