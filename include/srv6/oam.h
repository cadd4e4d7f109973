/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Ping and traceroute along a segment list, following RFC 9259. A probe is an ICMP echo request
 * with the same SRv6 headers that other traffic would get. A router that drops a probe quotes it in
 * an ICMP error, and the quoted headers show which segment was active at that router.
 */
#ifndef SRV6_OAM_H
#define SRV6_OAM_H

#include <signal.h>
#include <srv6/forwarding.h>
#include <srv6/packet.h>

#define SRV6_MAX_FLOWS 64
#define SRV6_MAX_HOPS 32
#define SRV6_PROBES_A_HOP 3

struct srv6_oam_request {
	struct srv6_addr target;
	struct srv6_addr source; /* the source address of the probes, if the user gave one */
	/*
	 * The segments that the user gave. path.seg6.mode is NULL if the probes follow the
	 * installed route instead.
	 */
	struct srv6_path path;
	char vrf[IFNAMSIZ];
	uint32_t size; /* the size of a probe with its IP header, but without the SRv6 headers */
	uint32_t flows; /* the number of flows; 0 means one flow for each path of the route */
	uint32_t count; /* the number of probes that ping sends in each flow */
	double interval; /* the time between a flow's probes, in seconds */
};

int srv6_oam_parse(struct srv6_words *words, bool is_ping, int family,
		   struct srv6_oam_request *request, struct srv6_error *err);

/*
 * The kinds of answer to a probe. The code relies on their order: every value after
 * SRV6_ANSWER_REPLY is an ICMP error, and the errors after SRV6_ANSWER_TOO_BIG affect packets of
 * any size.
 */
enum srv6_answer_kind {
	SRV6_ANSWER_NONE,
	SRV6_ANSWER_REPLY, /* an echo reply from the target */
	SRV6_ANSWER_EXPIRED, /* Time Exceeded: the hop limit or TTL ran out */
	SRV6_ANSWER_TOO_BIG,
	SRV6_ANSWER_NO_ROUTE,
	SRV6_ANSWER_NO_NEIGHBOUR,
	SRV6_ANSWER_PROHIBITED,
	SRV6_ANSWER_NOT_UNDERSTOOD, /* the probe reached a host that cannot process it */
	SRV6_ANSWER_OTHER_ERROR,
};

struct srv6_answer {
	enum srv6_answer_kind kind;
	/*
	 * The ICMP id and sequence number of the probe. Both are 0 if the error is about a packet
	 * that is not a probe.
	 */
	uint16_t id, sequence;
	struct srv6_addr from;
	uint8_t type, code; /* the ICMP type and code of the answer */
	uint8_t hop_limit; /* the hop limit or TTL with which the answer arrived */
	uint32_t mtu; /* the MTU that SRV6_ANSWER_TOO_BIG reports */
	/* The outer destination of the answer itself, if the answer arrived in an SRv6 tunnel. */
	struct srv6_addr return_sid;
	double seconds; /* the round-trip time */

	/* The remaining members describe the copy of the probe that an ICMP error quotes. */
	uint32_t quoted_size;
	struct srv6_addr quoted_source;
	/* The active segment. It is unset if the probe had no SRv6 headers at that router. */
	struct srv6_addr segment;
	bool has_srh;
	uint8_t segments_left;
};

/*
 * Parses a received IP packet into `answer`. Returns false unless the packet is an echo reply, or
 * an ICMP error about an echo request or an SRv6 packet.
 */
bool srv6_answer_read(const uint8_t *bytes, size_t len, struct srv6_answer *answer);

struct srv6_answer_words {
	const char *name; /* the name of this kind of answer in JSON */
	const char *mark; /* the annotation that traceroute(8) prints for it, or NULL */
	const char *text;
};

extern const struct srv6_answer_words srv6_answer_words[];

/*
 * Returns true if the packet is a "doomed" probe, which trace sends expecting it to be dropped, for
 * example because of a low hop limit.
 */
bool srv6_packet_is_doomed_probe(const struct srv6_packet *packet);

/* A prober holds the sockets and flows of one ping or trace. */
struct srv6_prober;

/*
 * Opens a prober. `request` must stay valid until the prober is closed. Once `*stop` is set, for
 * example by a signal handler, the prober's functions stop waiting for answers.
 */
struct srv6_prober *srv6_prober_open(struct srv6_nl *nl, const struct srv6_oam_request *request,
				     const volatile sig_atomic_t *stop, struct srv6_error *err);
void srv6_prober_close(struct srv6_prober *prober);
unsigned int srv6_prober_flows(const struct srv6_prober *prober);
const struct srv6_addr *srv6_prober_source(const struct srv6_prober *prober);
/*
 * Returns the encapsulation that a flow's probes get. Its `mode` is NULL if the route adds no
 * segments.
 */
const struct srv6_seg6 *srv6_prober_segments(const struct srv6_prober *prober, unsigned int flow);
/*
 * Returns the outer source address that the prober chose because it lacks the privilege to read
 * tunsrc. Returns NULL if it did not have to choose.
 */
const struct srv6_addr *srv6_prober_guessed_source(const struct srv6_prober *prober);

enum srv6_direction {
	SRV6_NOT_BROKEN,
	SRV6_BROKEN_FORWARD,
	SRV6_BROKEN_RETURN,
	SRV6_BROKEN_EITHER, /* the answers do not show which direction is broken */
};

/* The diagnosis of a ping or trace: where packets are lost, and what the user should do next. */
struct srv6_verdict {
	enum srv6_direction broken;
	struct srv6_addr node; /* the node to investigate next; unset if that is this host */
	char text[1024]; /* the explanation for the user, with one sentence on each line */
};

struct srv6_probe {
	unsigned int flow;
	uint32_t round; /* the number of the ping round that sent the probe, from 1 */
	double sent_at;
	int errnum; /* the errno if the probe could not be sent, or 0 */
	/* An ICMP error, or an echo reply that this host's IP stack delivered to our socket. */
	struct srv6_answer answer;
	/*
	 * The echo reply as it was captured on the incoming link. If this is set but `answer` is
	 * not, this host dropped the reply.
	 */
	struct srv6_answer arrival;
};

/* A callback that ping calls once for each probe, when the probe is answered or has timed out. */
typedef void srv6_ping_reporter(const struct srv6_probe *probe, void *arg);

/* Runs a ping. `verdict` is set to the diagnosis for the first probe that was lost. */
int srv6_ping(struct srv6_prober *prober, srv6_ping_reporter *report, void *arg,
	      struct srv6_verdict *verdict, struct srv6_error *err);

struct srv6_hop {
	struct srv6_answer answers[SRV6_PROBES_A_HOP]; /* one answer for each probe that was sent */
	unsigned int nprobes; /* less than SRV6_PROBES_A_HOP if several flows are traced */
};

/* Returns the first answer from the hop, or NULL if the hop answered no probe. */
const struct srv6_answer *srv6_hop_answer(const struct srv6_hop *hop);

struct srv6_path_mtu {
	/* The size of the largest packet that gets through, without SRv6 headers. 0 if unknown. */
	uint32_t size;
	bool is_upper_bound; /* the target does not answer, so the real limit may be lower */
	bool is_silent; /* larger packets are dropped without any ICMP error */
	bool is_in_tunnel; /* the limit is on a link where the packet has SRv6 headers */
	uint32_t link_mtu; /* the MTU of the limiting link; unknown if `is_silent` */
	struct srv6_addr node; /* the node that sends on the limiting link; unset for this host */
	unsigned int hop; /* the hop number of `node`, or 0 */
};

struct srv6_trace {
	/*
	 * These members describe how the probes left this host. `ifindex` is 0 if no probe left it.
	 */
	unsigned int ifindex;
	struct srv6_addr outer_source, first_segment; /* unset if the probes had no segments */
	uint32_t flowlabel;

	struct srv6_hop hops[SRV6_MAX_HOPS];
	unsigned int nhops;
	struct srv6_path_mtu mtu;
	struct srv6_verdict verdict;
	/*
	 * A warning that says why other traffic may be lost although the probes get through, or
	 * NULL.
	 */
	const char *remark;
};

int srv6_trace(struct srv6_prober *prober, unsigned int flow, struct srv6_trace *trace,
	       struct srv6_error *err);

#endif
