// SPDX-License-Identifier: GPL-2.0-only
/*
 * Implements `srv6ctl trace` for one flow. It first sends a small probe through this host's
 * routing, to capture the flow's headers and to learn whether the target answers. Then it sends
 * probes with copies of those headers, in two phases:
 *
 * - In the underlay, it raises the outer hop limit until an answer is about the inner packet. The
 *   node that decapsulates does not check the outer hop limit, so it is not a hop of this phase.
 * - Beyond the tunnel, it raises the inner hop limit. The node that decapsulates is the first to
 *   answer.
 *
 * Finally it measures the path MTU. If the last probes got no answer, it sends modified probes
 * (struct cross_checks) to tell the possible causes apart.
 */
#include "prober.h"

/*
 * A phase ends after this many consecutive hops that do not answer. The second, higher limit
 * applies if the target is known to answer.
 */
#define SILENT_HOPS 3
#define SILENT_HOPS_BEFORE_TARGET 8

/*
 * How many other flow labels to try. If one of two equal-cost paths is broken, the chance that all
 * 12 take the broken path is 1 in 4096.
 */
#define OTHER_FLOWS 12

struct tracer {
	struct srv6_prober *prober;
	unsigned int flow;
	const struct headers *headers;
	bool is_encapsulated;
	struct srv6_trace *trace;
	/* The indexes of each hop's probes, which are kept because an answer may arrive late. */
	int probes[SRV6_MAX_HOPS][SRV6_PROBES_A_HOP];
	/*
	 * The index of the small probe that starts the trace. If that probe was repeated and a
	 * repetition was answered, this is the index of the repetition.
	 */
	int small;
};

const struct srv6_answer *srv6_hop_answer(const struct srv6_hop *hop)
{
	for (unsigned int i = 0; i < hop->nprobes; i++)
		if (hop->answers[i].kind != SRV6_ANSWER_NONE)
			return &hop->answers[i];
	return NULL;
}

unsigned int trace_hop_of(const struct srv6_trace *trace, const struct srv6_addr *node)
{
	for (unsigned int i = 0; i < trace->nhops; i++) {
		const struct srv6_answer *answer = srv6_hop_answer(&trace->hops[i]);

		if (answer && srv6_addr_equal(&answer->from, node))
			return i + 1;
	}
	return 0;
}

int probe_until_answered(struct srv6_prober *prober, unsigned int flow,
			 const struct headers *headers, const struct probe_shape *shape,
			 struct srv6_answer *answer, struct srv6_error *err)
{
	const int first = (int)utarray_len(&prober->probes);

	*answer = (struct srv6_answer){};
	for (int try = 0; try < TRIES && !answer->kind && !*prober->stop; try++) {
		const int index = probe_replay(prober, flow, headers, shape, err);

		if (index < 0)
			return -1;
		probe_await(prober, index, TRY_SECONDS);
		for (int i = first; i <= index && !answer->kind; i++)
			*answer = probe_at(prober, i)->answer;
	}
	return 0;
}

static const struct srv6_answer *answer_of_small(const struct tracer *tracer)
{
	return &probe_at(tracer->prober, tracer->small)->answer;
}

static void collect_answers(struct tracer *tracer)
{
	for (unsigned int i = 0; i < tracer->trace->nhops; i++) {
		struct srv6_hop *hop = &tracer->trace->hops[i];

		for (unsigned int try = 0; try < hop->nprobes; try++) {
			const struct srv6_probe *probe = probe_at(tracer->prober,
								  tracer->probes[i][try]);

			hop->answers[try] = probe->answer.kind ? probe->answer : probe->arrival;
		}
	}
}

/* Returns true if the answer shows that the probe has left the tunnel. */
static bool is_beyond_tunnel(const struct tracer *tracer, const struct srv6_answer *answer)
{
	return tracer->is_encapsulated && answer && !answer->segment.family;
}

/*
 * Sends the probes for one more hop. In the underlay phase the inner hop limit is 1, so that the
 * far end of the tunnel answers even if the target does not. The second try has a normal inner hop
 * limit, in case only the target answers.
 */
static int probe_hop(struct tracer *tracer, uint8_t limit, bool in_underlay, struct srv6_error *err)
{
	struct srv6_prober *prober = tracer->prober;
	const unsigned int number = tracer->trace->nhops++;
	struct srv6_hop *hop = &tracer->trace->hops[number];

	for (hop->nprobes = 0; hop->nprobes < SRV6_PROBES_A_HOP && !*prober->stop;) {
		struct probe_shape shape = { prober->request->size, USUAL_HOP_LIMIT, limit, true };
		const struct srv6_answer *answer;
		int index;

		if (in_underlay) {
			shape.outer_limit = limit;
			shape.inner_limit = hop->nprobes == 1 ? USUAL_HOP_LIMIT : 1;
		}
		index = probe_replay(prober, tracer->flow, tracer->headers, &shape, err);
		if (index < 0)
			return -1;
		tracer->probes[number][hop->nprobes++] = index;
		probe_await(prober, index, TRY_SECONDS);
		collect_answers(tracer);
		answer = srv6_hop_answer(hop);
		/*
		 * One answer is enough if there are several flows, which would otherwise exhaust
		 * the routers' ICMP rate limits, or if the answer ends the underlay phase.
		 */
		if (answer &&
		    (prober->nflows > 1 || (in_underlay && is_beyond_tunnel(tracer, answer))))
			break;
	}
	return 0;
}

/*
 * Detects a loop. Returns the index of an earlier hop at which the same router answered with the
 * same active segment and Segments Left, or -1.
 */
static int find_repeated_hop(const struct srv6_trace *trace, unsigned int index)
{
	const struct srv6_answer *answer = srv6_hop_answer(&trace->hops[index]);

	for (unsigned int i = 0; i < index; i++) {
		const struct srv6_answer *earlier = srv6_hop_answer(&trace->hops[i]);

		if (earlier && srv6_addr_equal(&earlier->from, &answer->from) &&
		    srv6_addr_equal(&earlier->segment, &answer->segment) &&
		    earlier->segments_left == answer->segments_left)
			return (int)i;
	}
	return -1;
}

enum phase_end {
	PHASE_GOES_ON,
	PHASE_LEFT_TUNNEL,
	PHASE_ANSWERED, /* the target replied, or an error or a loop ends the path */
	PHASE_SILENT,
};

/*
 * Decides whether the phase has ended, from its hops, which start at the index `first`. If it has,
 * the hops beyond its end are removed from the trace.
 */
static enum phase_end judge_phase(struct tracer *tracer, unsigned int first, bool in_underlay)
{
	const bool target_answers = answer_of_small(tracer)->kind == SRV6_ANSWER_REPLY;
	const unsigned int patience = target_answers ? SILENT_HOPS_BEFORE_TARGET : SILENT_HOPS;
	struct srv6_trace *trace = tracer->trace;
	unsigned int answered = first;

	for (unsigned int i = first; i < trace->nhops; i++) {
		const struct srv6_answer *answer = srv6_hop_answer(&trace->hops[i]);

		if (!answer)
			continue;
		if (in_underlay && is_beyond_tunnel(tracer, answer)) {
			trace->nhops = i;
			return PHASE_LEFT_TUNNEL;
		}
		if (answer->kind != SRV6_ANSWER_EXPIRED ||
		    (!target_answers && find_repeated_hop(trace, i) >= 0)) {
			trace->nhops = i + 1;
			return PHASE_ANSWERED;
		}
		answered = i + 1;
	}
	if (trace->nhops - answered < patience && trace->nhops < SRV6_MAX_HOPS &&
	    !*tracer->prober->stop)
		return PHASE_GOES_ON;
	trace->nhops = MIN(trace->nhops, answered + 1);
	return PHASE_SILENT;
}

/* Returns an enum phase_end, or -1. */
static int run_phase(struct tracer *tracer, bool in_underlay, struct srv6_error *err)
{
	const unsigned int first = tracer->trace->nhops;
	enum phase_end end;

	while ((end = judge_phase(tracer, first, in_underlay)) == PHASE_GOES_ON)
		if (probe_hop(tracer, tracer->trace->nhops - first + 1, in_underlay, err))
			return -1;
	return end;
}

static int find_hops(struct tracer *tracer, struct srv6_error *err)
{
	const int end = run_phase(tracer, true, err);
	const struct srv6_answer *small = answer_of_small(tracer);

	/*
	 * Also probe beyond the tunnel if no router in it answered, but the small probe's answer
	 * shows that packets get through.
	 */
	if (end == PHASE_LEFT_TUNNEL ||
	    (end == PHASE_SILENT && small->kind && is_beyond_tunnel(tracer, small)))
		return run_phase(tracer, false, err) < 0 ? -1 : 0;
	return end < 0 ? -1 : 0;
}

static const struct srv6_answer *last_answer(const struct srv6_trace *trace, unsigned int before)
{
	while (before--)
		if (srv6_hop_answer(&trace->hops[before]))
			return srv6_hop_answer(&trace->hops[before]);
	return NULL;
}

/*
 * Sends probes with other flow labels, and sets *answer if one of them gets through the tunnel.
 *
 * This cross-check must come first. The others change fields that routers hash for ECMP, so their
 * probes might take a working path by chance. Their answers therefore prove something only if no
 * other flow gets through.
 */
static int try_other_flows(struct tracer *tracer, struct srv6_answer *answer,
			   struct srv6_error *err)
{
	struct srv6_prober *prober = tracer->prober;
	const int first = (int)utarray_len(&prober->probes);
	struct headers changed = *tracer->headers;
	int index = first;

	for (uint32_t i = 1; i <= OTHER_FLOWS; i++) {
		const struct probe_shape shape = { usual_size(prober->source.family),
						   USUAL_HOP_LIMIT, 1, true };

		headers_set_flowlabel(&changed, tracer->trace->flowlabel + i);
		index = probe_replay(prober, tracer->flow, &changed, &shape, err);
		if (index < 0)
			return -1;
	}
	probe_await(prober, index, TRY_SECONDS);
	for (int i = first; i <= index; i++)
		if (probe_at(prober, i)->answer.kind &&
		    is_beyond_tunnel(tracer, &probe_at(prober, i)->answer))
			*answer = probe_at(prober, i)->answer;
	return 0;
}

/*
 * Sends the modified probes that struct cross_checks describes. Their hop limits are so low that
 * none of them can reach a customer.
 */
static int cross_check(struct tracer *tracer, struct cross_checks *checks, struct srv6_error *err)
{
	struct srv6_prober *prober = tracer->prober;
	const struct srv6_trace *trace = tracer->trace;
	const struct srv6_addr *target = &prober->request->target;
	const struct srv6_addr link_source = kernel_source(prober, &trace->first_segment,
							   trace->ifindex);
	struct probe_shape shape = { usual_size(target->family), trace->nhops, 1, true };
	struct headers changed = *tracer->headers;

	if (!tracer->is_encapsulated || is_beyond_tunnel(tracer, last_answer(trace, trace->nhops)))
		return 0;
	if (try_other_flows(tracer, &checks->other_flow, err))
		return -1;
	if (checks->other_flow.kind)
		return 0;
	if (headers_miss_last_segment(&changed) &&
	    probe_until_answered(prober, tracer->flow, &changed, &shape, &checks->missed_sid, err))
		return -1;

	changed = *tracer->headers;
	if (!checks->missed_sid.kind && link_source.family &&
	    !srv6_addr_equal(&link_source, &trace->outer_source)) {
		headers_set_source(&changed, &link_source);
		if (probe_until_answered(prober, tracer->flow, &changed, &shape,
					 &checks->other_source, err))
			return -1;
	}

	changed = *tracer->headers;
	/*
	 * The inner packet needs an IPv6 destination. For an IPv4 target we know none at the far
	 * site, but any address will do, so we use our own outer source.
	 */
	headers_replace_inner(&changed, &trace->outer_source,
			      target->family == AF_INET6 ? target : &trace->outer_source);
	shape.outer_limit = USUAL_HOP_LIMIT;
	return probe_until_answered(prober, tracer->flow, &changed, &shape, &checks->decapsulated,
				    err);
}

static int judge(struct tracer *tracer, struct srv6_error *err)
{
	struct srv6_trace *trace = tracer->trace;
	const struct srv6_answer *last = trace->nhops ?
						 srv6_hop_answer(&trace->hops[trace->nhops - 1]) :
						 NULL;
	const struct srv6_answer *before = trace->nhops ? last_answer(trace, trace->nhops - 1) :
							  NULL;
	const struct srv6_addr *received = before ? &before->segment : &trace->first_segment;
	const struct srv6_answer small = *answer_of_small(tracer);
	struct cross_checks checks = {};

	if (mtu_discover(tracer->prober, tracer->flow, &small, trace, err))
		return -1;
	if (small.kind == SRV6_ANSWER_REPLY) {
		remark_on_success(tracer->prober, probe_at(tracer->prober, tracer->small), trace);
		verdict_of_mtu(tracer->prober,
			       trace->mtu.size && trace->mtu.size < tracer->prober->request->size,
			       trace);
		return 0;
	}
	if (last && last->kind == SRV6_ANSWER_EXPIRED &&
	    find_repeated_hop(trace, trace->nhops - 1) >= 0) {
		verdict_of_loop(tracer->prober, find_repeated_hop(trace, trace->nhops - 1), trace);
		return 0;
	}
	if (last && last->kind > SRV6_ANSWER_EXPIRED) {
		verdict_of_error(last, received, &trace->verdict);
		return 0;
	}
	if (verdict_of_probe(tracer->prober, probe_at(tracer->prober, tracer->small), received,
			     &trace->verdict))
		return 0;
	if (last && last->kind == SRV6_ANSWER_REPLY) {
		verdict_of_random_loss(&trace->verdict);
		return 0;
	}
	if (cross_check(tracer, &checks, err))
		return -1;
	verdict_of_silence(tracer->prober, tracer->flow, &checks, trace);
	return 0;
}

/*
 * Sends small probes through this host's routing, until one is answered or TRIES have been sent. It
 * gives up at once if the first probe does not leave this host.
 */
static int launch(struct tracer *tracer, struct srv6_error *err)
{
	struct srv6_prober *prober = tracer->prober;
	const int first = (int)utarray_len(&prober->probes);

	tracer->small = first;
	for (int try = 0; try < TRIES; try++) {
		const int index = probe_launch(prober, tracer->flow,
					       usual_size(prober->source.family), err);

		if (index < 0)
			return -1;
		probe_await_departure(prober, index);
		if (!tracer->headers->len)
			break;
		probe_await(prober, index, TRY_SECONDS);
		for (int i = first; i <= index; i++)
			if (probe_at(prober, i)->answer.kind)
				tracer->small = i;
		if (answer_of_small(tracer)->kind)
			break;
	}
	return 0;
}

int srv6_trace(struct srv6_prober *prober, unsigned int flow, struct srv6_trace *trace,
	       struct srv6_error *err)
{
	struct tracer tracer = { prober, flow, &prober->flows[flow].seen, .trace = trace };
	struct srv6_packet packet;

	memset(trace, 0, sizeof(*trace));
	if (launch(&tracer, err))
		return -1;
	/*
	 * The tap saw no probe leave, so either the target is this host or the probe was dropped
	 * here.
	 */
	if (!tracer.headers->len) {
		trace->hops[0] = (struct srv6_hop){ { *answer_of_small(&tracer) }, 1 };
		trace->nhops = trace->hops->answers->kind == SRV6_ANSWER_REPLY;
		if (!trace->nhops)
			verdict_of_probe(prober, probe_at(prober, tracer.small), NULL,
					 &trace->verdict);
		return 0;
	}
	headers_read(tracer.headers, &packet);
	tracer.is_encapsulated = packet.nlayers > 1;
	trace->ifindex = prober->flows[flow].ifindex;
	if (srv6_packet_is_tunnelled(&packet)) {
		trace->outer_source = packet.layers->src;
		trace->first_segment = packet.layers->dst;
		trace->flowlabel = headers_flowlabel(tracer.headers);
	}
	return find_hops(&tracer, err) ?: judge(&tracer, err);
}
