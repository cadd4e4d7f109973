/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The state and the functions shared by the files of the step generator. The generator remembers
 * what it has asked the kernel to configure, but only so that later packets and requests can target
 * it. It never predicts the kernel's answers, so it does no harm if its memory is wrong.
 */
#ifndef DIFFERENTIAL_GENERATE_GENERATOR_H
#define DIFFERENTIAL_GENERATE_GENERATOR_H

#include <srv6/seg6.h>

#include "differential/generate.h"
#include "differential/network.h"
#include "table/random.h"

#define STEP_TEXT 1024
#define NSECRETS 3
#define UNKNOWN_KEY 9
#define MAX_PATHS 3
#define MAX_RULES 8
#define MAX_SRH_BYTES 2048

struct secret {
	uint8_t algorithm; /* one of the SEG6_HMAC_ALGO_ values */
	/* Longer than the kernel's limit of 64 bytes, to test that limit. */
	uint8_t secret[72], len;
};

struct srh {
	/* In the SRH's order: the last segment first. */
	struct srv6_addr segments[SRV6_MAX_SEGMENTS];
	uint8_t count, left, flags;
	uint16_t tag;
	uint8_t tlv_bytes; /* the size of the TLVs before any HMAC TLV; a multiple of 8 */
	uint32_t key_id; /* 0 for no HMAC */
};

struct encap {
	const struct srv6_mode *mode; /* NULL for no encapsulation */
	unsigned int has; /* the parameters that are present, as bits of enum srv6_param */
	union srv6_value values[SRV6_NPARAMS];
	struct srh srh;
};

struct path {
	enum device device;
	struct srv6_addr gateway; /* its family is 0 if the path has no gateway */
	uint8_t weight;
	struct encap encap;
};

struct route {
	struct srv6_prefix destination, source;
	uint8_t table, type;
	uint32_t mtu, hop_limit; /* 0 if not set */
	/*
	 * The id of the nexthop object that holds the paths, or 0 if the route holds them itself.
	 */
	uint32_t nexthop;
	struct path paths[MAX_PATHS];
	size_t npaths;
};

struct batch {
	uint8_t bytes[OBSERVER_MAX_DATA];
	size_t len;
};

struct generator {
	const struct generation *wanted;
	struct sequence *sequence;
	uint64_t dice;
	bool is_setup; /* the steps that are being added belong to the set-up */
	/*
	 * A sequence may use multipath routes or seg6_flowlabel=1, but never both. That sysctl can
	 * produce a random flow label, which would make the choice of path random too.
	 */
	bool has_multipath, may_hash_labels;
	struct secret keys[NSECRETS + 1]; /* the HMAC keys, indexed by key id */
	/* The seg6 routes: row 0 for IPv6, and row 1 for IPv4. */
	struct route policies[2][NPOLICIES];
	struct route sids[NSIDS];
	uint32_t last_nexthop;
	/* If not NULL, requests are appended to this batch instead of each becoming a step. */
	struct batch *batch;
};

static inline uint32_t below(struct generator *gen, uint32_t bound)
{
	return random_below(&gen->dice, bound);
}

static inline bool chance(struct generator *gen, unsigned int percent)
{
	return below(gen, 100) < percent;
}

/* Picks one of the listed numbers at random. A number that is listed twice is twice as likely. */
#define PICK(gen, ...)       \
	((const uint32_t[]){ \
		__VA_ARGS__ }[below(gen, ARRAY_SIZE(((const uint32_t[]){ __VA_ARGS__ })))])

static inline int choose_family(struct generator *gen)
{
	return chance(gen, 65) ? AF_INET6 : AF_INET;
}

/*
 * One row of a table from which choose_and_do() picks an action at random, in proportion to its
 * weight.
 */
struct choice {
	unsigned int weight;
	void (*add)(struct generator *gen);
};

/* Defined in generate.c. */
void choose_and_do(struct generator *gen, const struct choice *choices, size_t count);
SRV6_PRINTF(4, 5)
void add_step(struct generator *gen, const struct packed_step *head, const void *data,
	      const char *format, ...);
struct srv6_addr choose_destination(struct generator *gen, int family);
struct srv6_addr choose_source(struct generator *gen, int family);
/* Returns a random device that has IPv6 and is not in the VRF. */
enum device choose_link(struct generator *gen);

/* Defined in setup.c. */
void add_setup(struct generator *gen);
SRV6_PRINTF(2, 3) void add_sysctl(struct generator *gen, const char *format, ...);

/* Defined in links.c. */
void add_links(struct generator *gen);
void change_link(struct generator *gen);
/* Adds a disruptive change, such as deleting a device, after which many routes stop working. */
void add_harsh_change(struct generator *gen);

/* Defined in srh.c. */
struct srv6_addr choose_segment(struct generator *gen);
/* Chooses a random SRH whose first segment is the active one. */
void srh_choose(struct generator *gen, struct srh *srh);
/*
 * Writes the SRH to `bytes`, and returns its length. If `source` is NULL, any HMAC digest is left
 * for the kernel to compute.
 */
size_t srh_write(const struct generator *gen, const struct srh *srh, const struct srv6_addr *source,
		 uint8_t bytes[MAX_SRH_BYTES]);
void srh_describe(const struct srh *srh, char text[STEP_TEXT]);

/* Defined in routes.c. */
void add_first_routes(struct generator *gen);
void change_plain_route(struct generator *gen);
void change_seg6_route(struct generator *gen);
void add_similar_route(struct generator *gen);
void add_damaged_route(struct generator *gen);
void add_many_routes(struct generator *gen);
void add_wide_route(struct generator *gen);
void add_routes_on(struct generator *gen, enum device device);

/* Defined in changes.c and queries.c. */
void add_first_settings(struct generator *gen);
void add_change(struct generator *gen);
void change_filter(struct generator *gen);
void reset_filter(struct generator *gen);
void add_damaged_setting(struct generator *gen);
void add_query(struct generator *gen);
void add_last_queries(struct generator *gen);

/* Defined in traffic.c and sockets.c. */
void receive_for_policy(struct generator *gen, int family, unsigned int policy);
void receive_for_sid(struct generator *gen, unsigned int sid);
void receive_for_us(struct generator *gen);
void receive_for_anyone(struct generator *gen);
void add_listeners(struct generator *gen);
void add_capture(struct generator *gen);
void send_locally(struct generator *gen, struct srv6_addr destination);

#endif
