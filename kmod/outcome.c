// SPDX-License-Identifier: GPL-2.0-only
/*
 * The sinks call the note_ functions, mostly inside a window. A frame with the sender's mark is the
 * operation's own packet. Without the mark, the kernel has made it: it is a fragment of that packet,
 * a packet from the operation's socket, or an answer. A fragment that goes to the packet's sender is
 * part of an answer.
 */
#include <linux/delay.h>
#include <linux/if_vlan.h>
#include <linux/sched/signal.h>
#include <net/ip.h>
#include <net/ipv6.h>

#include "clock.h"
#include "meter.h"
#include "outcome.h"

/* How long a queue may hold a packet. */
#define PATIENCE_MS 1000
/*
 * A first packet may wait for a neighbour that is still in DAD. We can afford to wait so long while the
 * tracepoints are attached, since a drop then ends the wait at once.
 */
#define LONG_PATIENCE_MS 4000
#define LONG_WAIT_US 200
/* Softirqs and other threads mostly finish a packet at once, so the first pauses only yield. */
#define YIELDS 32

static const char *const words[] = { OUTCOME_WORDS };

enum piece {
	PIECE_WHOLE,
	PIECE_FRAGMENT,
	PIECE_LAST_FRAGMENT,
};

static enum piece piece_of(const struct sk_buff *skb)
{
	const __be16 type = vlan_get_protocol(skb);
	__be16 position = 0;
	bool has_more = false;

	if (type == htons(ETH_P_IP)) {
		position = ip_hdr(skb)->frag_off & htons(IP_MF | IP_OFFSET);
		has_more = position & htons(IP_MF);
	} else if (type == htons(ETH_P_IPV6)) {
		u8 next = ipv6_hdr(skb)->nexthdr;

		ipv6_skip_exthdr(skb, skb_network_offset(skb) + sizeof(struct ipv6hdr), &next,
				 &position);
		has_more = position & htons(IP6_MF);
	}
	if (!position)
		return PIECE_WHOLE;
	return has_more ? PIECE_FRAGMENT : PIECE_LAST_FRAGMENT;
}

static bool has_source(const u8 *ip, const u8 *address, bool is_ipv4)
{
	if (is_ipv4)
		return *ip >> 4 == 4 && !memcmp(&((const struct iphdr *)ip)->saddr, address, 4);
	return *ip >> 4 == 6 && !memcmp(&((const struct ipv6hdr *)ip)->saddr, address, 16);
}

/* The sender is the source of the outermost or of the innermost header of the frame that was sent. */
static bool goes_to_sender(const struct sk_buff *skb, const struct frame *sent)
{
	const __be16 type = vlan_get_protocol(skb);
	const u8 *destination = headers_destination(skb_network_header(skb), type);
	const u8 *packet = sent->bytes + sent->mac_len;
	const bool is_ipv4 = type == htons(ETH_P_IP);

	return has_source(packet, destination, is_ipv4) ||
	       has_source(packet + sent->headers.ip, destination, is_ipv4);
}

static bool is_bare_tcp(const struct sk_buff *skb)
{
	const struct headers headers = headers_find(skb_network_header(skb),
						    skb_headlen(skb) - skb_network_offset(skb),
						    vlan_get_protocol(skb));
	const struct tcphdr *tcp = (const void *)(skb_network_header(skb) + headers.transport);

	return headers.protocol == IPPROTO_TCP && headers.payload == headers.end && !tcp->syn &&
	       !tcp->rst;
}

static void catch_frame(struct outcome *outcome, const struct sk_buff *skb)
{
	struct frame *frame = outcome->catch;

	frame->len = min_t(u32, skb->len, sizeof(frame->bytes));
	skb_copy_bits(skb, 0, frame->bytes, frame->len);
	outcome->caught_in = dev_net(skb->dev);
	outcome->caught_on = skb->dev->ifindex;
	smp_store_release(&outcome->catch, NULL);
}

/* For a frame that the outcome is about. */
static void take_frame(struct outcome *outcome, const struct sk_buff *skb, bool ends_packet)
{
	outcome->seen.bytes += skb->len;
	outcome->traffic->run->owed -= ends_packet;
	if (!READ_ONCE(outcome->inspect))
		return;
	spin_lock(&outcome->inspect_lock);
	if (outcome->inspect)
		outcome->inspect(skb, outcome->inspect_arg);
	spin_unlock(&outcome->inspect_lock);
}

/* This does less than note_own(), to add little to the samples of the catalogue's bursts and GSO. */
static void count_own(const struct sk_buff *skb, void *arg)
{
	struct outcome *outcome = arg;

	outcome->seen.packets++;
	if (outcome->inspect)
		outcome->inspect(skb, outcome->inspect_arg);
}

static void note_own(const struct sk_buff *skb, void *arg)
{
	struct outcome *outcome = arg;

	take_frame(outcome, skb, true);
	outcome->seen.packets++;
}

static void note_other(const struct sk_buff *skb, void *arg)
{
	struct outcome *outcome = arg;
	const struct frame *sent = &outcome->traffic->frame;
	const enum piece piece = piece_of(skb);
	const bool ends_packet = piece != PIECE_FRAGMENT;
	const bool is_own = sent->is_written ? sent->outcome != OUTCOME_REPLY :
					       piece != PIECE_WHOLE && !goes_to_sender(skb, sent);

	if (outcome->catch) {
		catch_frame(outcome, skb);
		return;
	}
	/* A socket that receives TCP may acknowledge late, during another flow's operation. */
	if (sent->outcome != OUTCOME_SOCKET && outcome->sockets->receives_tcp && is_bare_tcp(skb))
		return;
	if (sent->outcome == (is_own ? OUTCOME_FORWARD : OUTCOME_REPLY))
		take_frame(outcome, skb, ends_packet);
	if (is_own)
		outcome->seen.packets += ends_packet;
	else
		outcome->seen.answers += ends_packet;
}

void outcome_watch(struct outcome *outcome, struct traffic *traffic, struct sockets *sockets)
{
	outcome->traffic = traffic;
	outcome->sockets = sockets;
	outcome->arrival = (struct sink_arrival){ .arg = outcome, .inspect_other = note_other };
	spin_lock_init(&outcome->inspect_lock);
	sink_watch(traffic->run->params->cpu, &outcome->arrival);
	if (!traffic->run->leader)
		sink_watch_elsewhere(&outcome->arrival);
}

void outcome_stop_watching(struct outcome *outcome)
{
	const struct run *run = outcome->traffic->run;

	sink_watch(run->params->cpu, NULL);
	if (!run->leader)
		sink_watch_elsewhere(NULL);
}

void outcome_set_inspector(struct outcome *outcome, sink_inspector *inspect, void *arg)
{
	spin_lock_bh(&outcome->inspect_lock);
	outcome->inspect = inspect;
	outcome->inspect_arg = arg;
	spin_unlock_bh(&outcome->inspect_lock);
}

/* How many packets must reach sinks. A GSO packet gets one answer, and so does a burst that GRO merges. */
static u32 packets_due(const struct outcome *outcome)
{
	const struct params *params = outcome->traffic->run->params;
	const struct frame *sent = &outcome->traffic->frame;

	if (sent->outcome == OUTCOME_FORWARD)
		return traffic_train(params) * sent->copies;
	if (sent->outcome != OUTCOME_REPLY)
		return 0;
	return sent->headers.protocol == IPPROTO_TCP ? 1 : params->burst ?: 1;
}

/* A single timed packet is not counted, since that would add to its window. */
static sink_inspector *choose_counter(const struct outcome *outcome)
{
	const struct run *run = outcome->traffic->run;

	if (outcome->inspect || run->is_crowded)
		return note_own;
	if (packets_due(outcome) <= 1)
		return NULL;
	return run->params->input == INPUT_FRAMES ? note_own : count_own;
}

void outcome_begin(struct outcome *outcome)
{
	struct counters *counters = outcome->counters;

	outcome->seen = (struct sightings){};
	outcome->arrival.len = 0;
	outcome->arrival.inspect = choose_counter(outcome);
	outcome->traffic->run->owed += packets_due(outcome);
	if (counters) {
		counters->dropped_in = NULL;
		counters->takes_any_drop = outcome->traffic->frame.is_written;
	}
	counters_follow(counters);
}

static bool has_uncounted_packet(const struct outcome *outcome)
{
	return !outcome->arrival.inspect && READ_ONCE(outcome->arrival.len);
}

static u32 own_packets(const struct outcome *outcome)
{
	return READ_ONCE(outcome->seen.packets) + has_uncounted_packet(outcome);
}

u32 outcome_bytes(const struct outcome *outcome)
{
	return outcome->seen.bytes + (has_uncounted_packet(outcome) ? outcome->arrival.len : 0);
}

static bool has_been_dropped(const struct outcome *outcome)
{
	return outcome->counters && READ_ONCE(outcome->counters->dropped_in);
}

static bool has_come_about(const struct outcome *outcome)
{
	const enum packet_outcome wanted = outcome->traffic->frame.outcome;
	const u32 answers = READ_ONCE(outcome->seen.answers);

	if (wanted == OUTCOME_SOCKET)
		return sockets_have_read_all(outcome->sockets);
	/* Any CPU may take a packet from a queue, so a crowd is judged by its totals; see crowd.h. */
	if (outcome->traffic->run->is_crowded && wanted != OUTCOME_DROP)
		return true;
	if (wanted == OUTCOME_FORWARD)
		return own_packets(outcome) >= packets_due(outcome);
	if (wanted == OUTCOME_REPLY)
		return answers >= packets_due(outcome) && !own_packets(outcome);
	return !answers && !own_packets(outcome) &&
	       (!outcome->counters || has_been_dropped(outcome));
}

/* A packet that is answered is mostly dropped too, and its answer may still be in a queue. */
static bool has_gone_astray(const struct outcome *outcome)
{
	const enum packet_outcome wanted = outcome->traffic->frame.outcome;

	if (wanted != OUTCOME_FORWARD && own_packets(outcome))
		return true;
	if (wanted == OUTCOME_DROP)
		return READ_ONCE(outcome->seen.answers);
	return wanted != OUTCOME_REPLY && has_been_dropped(outcome);
}

/* In real time this spins, since the next packet would be slow on a CPU that has been idle. */
bool outcome_pause(struct outcome *outcome, struct wait *wait)
{
	struct run *run = outcome->traffic->run;
	const s64 patience = outcome->counters ? LONG_PATIENCE_MS : PATIENCE_MS;

	run->waits++;
	if (!wait->pauses++)
		wait->since = ktime_get();
	if (wait->pauses > YIELDS) {
		if (outcome->is_impatient || signal_pending(current) ||
		    ktime_ms_delta(ktime_get(), wait->since) > patience)
			return false;
		if (!clock_khz())
			usleep_range(LONG_WAIT_US, 2 * LONG_WAIT_US);
		if (!wait->is_long && ktime_us_delta(ktime_get(), wait->since) >= LONG_WAIT_US) {
			wait->is_long = true;
			run->delays++;
		}
	}
	yield();
	/* This runs the softirqs that have been left to ksoftirqd. */
	local_bh_disable();
	local_bh_enable();
	return true;
}

/* It may sleep, so it is called after run_leave_poll(). */
static int await_outcome(struct outcome *outcome)
{
	struct wait wait = {};
	int err;

	for (;;) {
		err = sockets_read(outcome->sockets);
		if (err || has_come_about(outcome) || has_gone_astray(outcome))
			break;
		if (wait.pauses == YIELDS)
			meter_set_paused(true);
		if (!outcome_pause(outcome, &wait)) {
			/* The rest of a list would take as long for each such packet. */
			outcome->is_impatient = true;
			err = run_check_stop(outcome->traffic->run);
			break;
		}
	}
	meter_set_paused(false);
	return err;
}

static int judge(const struct outcome *outcome)
{
	struct run *run = outcome->traffic->run;
	const u32 due = packets_due(outcome), packets = own_packets(outcome);

	if (outcome->traffic->frame.outcome != OUTCOME_FORWARD || run->is_crowded || !packets)
		return has_come_about(outcome) ? 0 : -ENOLINK;
	if (packets > due && outcome->traffic->frame.is_written)
		return run_fail(
			run, -EPROTO,
			"the write left as %u packets, not %u; TCP's size must fit the path's MTU",
			packets, due);
	if (packets != due && due == 1)
		return run_fail(run, -EPROTO, "a packet came out more than once");
	if (packets != due)
		return run_fail(run, -EPROTO, "packets came out wrong: %u frames, not %u", packets,
				due);
	if (outcome->seen.dropped_in && run->params->input == INPUT_FRAMES)
		return run_fail(
			run, -EPROTO,
			"a packet was dropped in %ps(), and only a copy of it reached a sink",
			outcome->seen.dropped_in);
	return 0;
}

int outcome_end(struct outcome *outcome, int err)
{
	const struct frame *sent = &outcome->traffic->frame;

	/* That nothing leaves is known only once the packet's softirqs have run. */
	if (!err && (!has_come_about(outcome) || sent->outcome == OUTCOME_DROP)) {
		run_leave_poll();
		err = await_outcome(outcome);
		run_enter_poll();
	}
	counters_follow(NULL);
	if (has_been_dropped(outcome)) {
		outcome->seen.dropped_in = outcome->counters->dropped_in;
		outcome->seen.drop_reason = outcome->counters->drop_reason;
	}
	return err ?: judge(outcome) ?: sockets_acknowledge(outcome->sockets);
}

void outcome_name(const struct outcome *outcome, char *text, size_t size)
{
	const enum packet_outcome wanted = outcome->traffic->frame.outcome;
	const struct sightings *seen = &outcome->seen;

	if (wanted == OUTCOME_DROP && seen->dropped_in)
		snprintf(text, size, "%s %s %ps", words[wanted], seen->drop_reason ?: "-",
			 seen->dropped_in);
	else
		strscpy(text, words[wanted], size);
}

void outcome_describe(const struct outcome *outcome, char *text, size_t size)
{
	static const char *const failures[] = {
		[OUTCOME_FORWARD] = "",
		[OUTCOME_SOCKET] = "no socket received the payload: ",
		[OUTCOME_REPLY] = "the answer is missing: ",
		[OUTCOME_DROP] = "the drop is missing: ",
	};
	const enum packet_outcome wanted = outcome->traffic->frame.outcome;
	const struct sightings *seen = &outcome->seen;
	char where[80];
	size_t len = 0;

	/* A kernel that has been linked again has no names, and an address would tell nothing. */
	snprintf(where, sizeof(where), ", in %ps()", seen->dropped_in);
	if (strstr(where, " 0x"))
		*where = '\0';
	if (wanted != OUTCOME_DROP || !seen->dropped_in)
		len = scnprintf(text, size, "%s", failures[wanted]);

	if (own_packets(outcome))
		len += scnprintf(text + len, size - len, "packets were forwarded");
	else if (seen->dropped_in)
		len += scnprintf(text + len, size - len, "packets were dropped%s%s%s", where,
				 seen->drop_reason ? ", for the reason " : "",
				 seen->drop_reason ?: "");
	else
		len += scnprintf(
			text + len, size - len,
			"packets were dropped unseen, taken by this host or held for too long");
	if (seen->answers)
		scnprintf(text + len, size - len, ", and %u answer%s left by a sink", seen->answers,
			  seen->answers == 1 ? "" : "s");
}
