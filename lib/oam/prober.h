/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Declarations that the files of `srv6ctl ping` and `srv6ctl trace` share.
 *
 * A probe is sent in one of two ways. To "launch" a probe is to send it through this host's
 * routing, as ping does with every probe. A packet socket, called the "tap", then captures the
 * frame as it leaves. To "replay" a probe is to send a copy of that frame straight to the link, as
 * trace does with various hop limits and sizes.
 *
 * Replayed probes therefore have the outer source, SRH and HMAC that the kernel really uses, even
 * if we lack the privilege to read tunsrc or the key. Replaying also lets us set the outer hop
 * limit, into which Linux does not copy an IPv4 TTL.
 */
#ifndef LIB_OAM_PROBER_H
#define LIB_OAM_PROBER_H

#include <sys/param.h>

#include <srv6/oam.h>

#define ICMP_HEADER_BYTES 8
#define USUAL_HOP_LIMIT 64
#define USUAL_DATA_BYTES 56 /* the default payload size, as in ping(8) */
#define MAX_PACKET_BYTES 65535
#define MAX_HEADER_BYTES 8192
#define MAX_BYSTANDERS 32 /* the size of srv6_prober.bystanders */

/* All the headers of a probe that come before its ICMP message. */
struct headers {
	/* The length of the link-layer header at the start, or 0 if there is none. */
	size_t link_len;
	size_t len; /* the total length, or 0 if the headers are not known yet */
	uint8_t bytes[MAX_HEADER_BYTES];
};

/* The properties that vary between probes with the same headers. */
struct probe_shape {
	uint32_t size; /* the size of the IP packet in bytes, without its SRv6 headers */
	uint8_t outer_limit; /* the outermost header's hop limit */
	uint8_t inner_limit; /* the innermost header's hop limit, if the probe is encapsulated */
	/*
	 * We expect the probe to be dropped, so it gets a marker that tells `doctor --live` not to
	 * report the drop.
	 */
	bool is_doomed;
};

/* How a probe is handed to this host's routing. */
enum launch {
	LAUNCH_BY_ROUTE, /* we send a plain echo request, and the kernel adds any segments */
	LAUNCH_BUILT, /* we add the headers, and the kernel routes the first segment */
	/* Like LAUNCH_BUILT, but routed in the VRF, as forwarded packets are. */
	LAUNCH_BUILT_IN_VRF,
	LAUNCH_BY_LOOPBACK, /* we add the headers and inject on lo, so that local SIDs run */
};

/* A series of probes that share their headers, and so take the same path through the network. */
struct flow {
	const struct srv6_path *path;
	/* How this node is expected to forward a probe. It is set only if the path has segments. */
	struct srv6_forwarding way;
	enum launch launch;
	struct headers launched;
	struct headers seen; /* the headers that the tap captured as a launched probe left */
	unsigned int ifindex; /* the device by which the captured probe left */
};

struct srv6_prober {
	const struct srv6_oam_request *request;
	const volatile sig_atomic_t *stop;
	struct srv6_lookups lookups;
	const struct srv6_device *vrf;
	struct srv6_route route; /* the installed route to the target */
	struct srv6_addr source, guessed_source;
	struct flow *flows;
	unsigned int nflows;

	int icmp, raw, tap; /* the three sockets that sockets.c describes */
	uint8_t *ring; /* the tap's memory-mapped receive ring */
	unsigned int frames_read;
	uint16_t id;
	/* A random number at the end of each probe, for the tap's filter to match. */
	uint32_t cookie;
	UT_array probes; /* struct srv6_probe; a probe's ICMP sequence number is its index plus 1 */
	/*
	 * A ring of the latest ICMP errors about SRv6 packets that are not our probes. In these
	 * entries, `seconds` is the time of arrival and not a round-trip time.
	 */
	struct srv6_answer bystanders[MAX_BYSTANDERS];
	unsigned int nbystanders;
	uint8_t buffer[MAX_HEADER_BYTES + MAX_PACKET_BYTES];
};

static inline uint32_t ip_header_bytes(int family)
{
	return family == AF_INET ? 20 : 40;
}

static inline uint32_t usual_size(int family)
{
	return ip_header_bytes(family) + ICMP_HEADER_BYTES + USUAL_DATA_BYTES;
}

/* headers.c */

/* Appends an IP header for an echo request. */
void headers_add_ip(struct headers *headers, const struct srv6_addr *src,
		    const struct srv6_addr *dst);
/* Builds the headers that a route with these segments would put on an echo request. */
void headers_build(struct headers *headers, const struct srv6_seg6 *seg6,
		   const struct srv6_addr *outer_source, const struct srv6_addr *src,
		   const struct srv6_addr *dst);
void headers_read(const struct headers *headers, struct srv6_packet *packet);
uint32_t headers_flowlabel(const struct headers *headers);
/* These two functions change the outermost IPv6 header. */
void headers_set_flowlabel(struct headers *headers, uint32_t label);
void headers_set_source(struct headers *headers, const struct srv6_addr *source);
/*
 * Changes the function part of the last segment to a value that is probably unused, so that the
 * probe goes to the same node but misses its SID. Returns false if the segment seems to have no
 * function part.
 */
bool headers_miss_last_segment(struct headers *headers);
/* Replaces the inner IP header with a new IPv6 header. */
void headers_replace_inner(struct headers *headers, const struct srv6_addr *src,
			   const struct srv6_addr *dst);
/*
 * Returns true if `segment` is one of the segments that the probe has yet to visit, or results from
 * shifting some uSIDs out of one of them.
 */
bool headers_lead_to(const struct headers *headers, const struct srv6_addr *segment);
/* Writes a whole probe into the prober's buffer, and returns its length. */
size_t probe_compose(struct srv6_prober *prober, const struct headers *headers,
		     const struct probe_shape *shape, uint16_t sequence);
/* Returns true if the packet is an echo request, and then sets *id and *sequence. */
bool packet_is_request(const struct srv6_packet *packet, uint16_t *id, uint16_t *sequence);

/* flows.c */

/*
 * Returns the SID of this host that matches the address, or NULL if there is none. The result
 * points into `route`, which the function fills in.
 */
const struct srv6_seg6 *find_own_sid(struct srv6_prober *prober, const struct srv6_addr *address,
				     struct srv6_route *route);

int flows_prepare(struct srv6_prober *prober, struct srv6_error *err);
/*
 * Prepares `flow` to be sent with a flow label of its own. This applies to every flow but the first
 * whose probes the kernel would encapsulate (LAUNCH_BY_ROUTE). The flow gets a copy of the first
 * flow's headers with another label, so nothing happens until the tap has captured those headers.
 */
void flow_derive(struct srv6_prober *prober, unsigned int flow);
/*
 * Returns the source address that the kernel would choose for an ordinary packet to `dst`. The
 * result's family is 0 if there is no such address.
 */
struct srv6_addr kernel_source(struct srv6_prober *prober, const struct srv6_addr *dst,
			       unsigned int oif);

/* tap.c */

struct tapped_frame {
	unsigned int ifindex;
	bool is_outgoing;
	size_t link_len, len;
};

/* Starts capturing. On failure, returns -1 with errno set. */
int tap_start(struct srv6_prober *prober);
void tap_stop(struct srv6_prober *prober);
/* Copies the next frame into the prober's buffer. Returns false if there is none. */
bool tap_read(struct srv6_prober *prober, struct tapped_frame *frame);

/* sockets.c */

int sockets_open(struct srv6_prober *prober, struct srv6_error *err);
/*
 * These two functions send a probe, and return its index or -1. If the kernel refuses to send the
 * probe, they still succeed, and set the probe's errnum.
 */
int probe_launch(struct srv6_prober *prober, unsigned int flow, uint32_t size,
		 struct srv6_error *err);
int probe_replay(struct srv6_prober *prober, unsigned int flow, const struct headers *headers,
		 const struct probe_shape *shape, struct srv6_error *err);
/*
 * Waits for one packet, and records the answer or the departing probe that it contains. Returns
 * false at the deadline, which is a time on the clock of srv6_seconds(), or after a signal.
 */
bool prober_receive(struct srv6_prober *prober, double deadline);
/* Waits until the probe is answered, or until `seconds` have passed since it was sent. */
void probe_await(struct srv6_prober *prober, int index, double seconds);
/*
 * Waits until the tap has captured a probe of this probe's flow as it leaves. The wait also ends if
 * the probe is answered, could not be sent, or times out.
 */
void probe_await_departure(struct srv6_prober *prober, int index);

static inline bool probe_has_ended(const struct srv6_probe *probe)
{
	return probe->errnum || probe->answer.kind != SRV6_ANSWER_NONE;
}

/* Returns the probe with this index. The pointer is valid only until the next probe is sent. */
static inline struct srv6_probe *probe_at(const struct srv6_prober *prober, int index)
{
	return (struct srv6_probe *)srv6_items(&prober->probes) + index;
}

/* trace.c */

/*
 * How many times a probe is sent, and how long each try waits for an answer. The tries span more
 * than a second, so even a router that limits its ICMP errors to one a second answers one of them.
 */
#define TRIES 3
#define TRY_SECONDS 0.55

/* Returns the number, from 1, of the first hop that answered from `node`, or 0 if none did. */
unsigned int trace_hop_of(const struct srv6_trace *trace, const struct srv6_addr *node);
/*
 * Replays a probe until it is answered, at most TRIES times. If no answer comes, answer->kind is
 * SRV6_ANSWER_NONE.
 */
int probe_until_answered(struct srv6_prober *prober, unsigned int flow,
			 const struct headers *headers, const struct probe_shape *shape,
			 struct srv6_answer *answer, struct srv6_error *err);

/* mtu.c */

/*
 * Finds the path MTU, and stores it in trace->mtu. `reply` is the answer to a small probe for the
 * target, and may also be an ICMP error or SRV6_ANSWER_NONE.
 */
int mtu_discover(struct srv6_prober *prober, unsigned int flow, const struct srv6_answer *reply,
		 struct srv6_trace *trace, struct srv6_error *err);

/* verdict.c */

/*
 * When a trace ends with no answer, it sends modified probes to tell the possible causes apart.
 * These are their answers, each of which may be of the kind SRV6_ANSWER_NONE.
 */
struct cross_checks {
	struct srv6_answer other_flow; /* the answer to probes with other flow labels */
	/*
	 * The answer to a probe whose inner packet is IPv6, with hop limit 1 and our outer source
	 * as its source. The node that decapsulates can answer it without a return tunnel.
	 */
	struct srv6_answer decapsulated;
	/*
	 * The answer to a probe whose last segment was changed to an unused SID of the same node.
	 */
	struct srv6_answer missed_sid;
	/* The answer to a probe whose outer source was the address of our outgoing link. */
	struct srv6_answer other_source;
};

/*
 * Sets the verdict for a probe to which the target has not replied. Returns false if nothing shows
 * what happened to the probe. In this function and the next, `received` is the segment that was
 * active when the probe reached the node that dropped it, or NULL if that is unknown.
 */
bool verdict_of_probe(struct srv6_prober *prober, const struct srv6_probe *probe,
		      const struct srv6_addr *received, struct srv6_verdict *verdict);
void verdict_of_error(const struct srv6_answer *error, const struct srv6_addr *received,
		      struct srv6_verdict *verdict);
/* Sets the verdict for a routing loop, in which the last hop repeats trace->hops[first]. */
void verdict_of_loop(const struct srv6_prober *prober, unsigned int first,
		     struct srv6_trace *trace);
/* For a trace that has reached its target, sets trace->remark if real traffic may still be lost. */
void remark_on_success(const struct srv6_prober *prober, const struct srv6_probe *probe,
		       struct srv6_trace *trace);
void verdict_of_silence(const struct srv6_prober *prober, unsigned int flow,
			const struct cross_checks *checks, struct srv6_trace *trace);
/* Sets the verdict for a target that answers some probes and not others. */
void verdict_of_random_loss(struct srv6_verdict *verdict);
/*
 * Sets the verdict only if the path MTU causes a loss: either the requested size does not pass
 * (is_size_lost), or packets of up to 1500 bytes are dropped and their senders are not told.
 */
void verdict_of_mtu(const struct srv6_prober *prober, bool is_size_lost, struct srv6_trace *trace);

#endif
