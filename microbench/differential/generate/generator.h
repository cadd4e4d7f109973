/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What the parts of the generator share. It remembers what it has asked the kernel for, but only to
 * aim later steps: it never knows what the kernel should answer, and may be wrong without harm.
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
	uint8_t algorithm; /* SEG6_HMAC_ALGO_ */
	uint8_t secret[72], len; /* the kernel takes 64 bytes at most */
};

struct srh {
	struct srv6_addr segments[SRV6_MAX_SEGMENTS]; /* as on the wire: the last one first */
	uint8_t count, left, flags;
	uint16_t tag;
	uint8_t tlv_bytes; /* of TLVs before any HMAC; a multiple of 8 */
	uint32_t key_id; /* 0 for no HMAC */
};

struct encap {
	const struct srv6_mode *mode; /* NULL if there is none */
	unsigned int has; /* bits of enum srv6_param */
	union srv6_value values[SRV6_NPARAMS];
	struct srh srh;
};

struct path {
	enum device device;
	struct srv6_addr gateway; /* may be absent */
	uint8_t weight;
	struct encap encap;
};

struct route {
	struct srv6_prefix destination, source;
	uint8_t table, type;
	uint32_t mtu, hop_limit; /* 0 if not set */
	uint32_t nexthop; /* the id of an object that has the paths, or 0 */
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
	bool is_setup; /* of the steps that it now adds */
	/* seg6_flowlabel=1 can give a random label, which must not choose among paths. */
	bool has_multipath, may_hash_labels;
	struct secret keys[NSECRETS + 1]; /* by id */
	struct route policies[2][NPOLICIES]; /* IPv6's, and then IPv4's */
	struct route sids[NSIDS];
	uint32_t last_nexthop;
	struct batch *batch; /* if it is set, requests go there and not into steps of their own */
};

static inline uint32_t below(struct generator *gen, uint32_t bound)
{
	return random_below(&gen->dice, bound);
}

static inline bool chance(struct generator *gen, unsigned int percent)
{
	return below(gen, 100) < percent;
}

/* One of the numbers. A number that is listed twice is twice as likely. */
#define PICK(gen, ...)       \
	((const uint32_t[]){ \
		__VA_ARGS__ }[below(gen, ARRAY_SIZE(((const uint32_t[]){ __VA_ARGS__ })))])

static inline int choose_family(struct generator *gen)
{
	return chance(gen, 65) ? AF_INET6 : AF_INET;
}

/* A row of a table from which choose_and_do() draws. */
struct choice {
	unsigned int weight;
	void (*add)(struct generator *gen);
};

/* generate.c */
void choose_and_do(struct generator *gen, const struct choice *choices, size_t count);
SRV6_PRINTF(4, 5)
void add_step(struct generator *gen, const struct packed_step *head, const void *data,
	      const char *format, ...);
struct srv6_addr choose_destination(struct generator *gen, int family);
struct srv6_addr choose_source(struct generator *gen, int family);
/* One with IPv6, outside the VRF. */
enum device choose_link(struct generator *gen);

/* setup.c */
void add_setup(struct generator *gen);
SRV6_PRINTF(2, 3) void add_sysctl(struct generator *gen, const char *format, ...);

/* links.c */
void add_links(struct generator *gen);
void change_link(struct generator *gen);
/* One after which much no longer works. */
void add_harsh_change(struct generator *gen);

/* srh.c */
struct srv6_addr choose_segment(struct generator *gen);
/* With all segments left. */
void srh_choose(struct generator *gen, struct srh *srh);
/* Returns its length. Without a source, any HMAC is left for the kernel to fill in. */
size_t srh_write(const struct generator *gen, const struct srh *srh, const struct srv6_addr *source,
		 uint8_t bytes[MAX_SRH_BYTES]);
void srh_describe(const struct srh *srh, char text[STEP_TEXT]);

/* routes.c */
void add_first_routes(struct generator *gen);
void change_plain_route(struct generator *gen);
void change_seg6_route(struct generator *gen);
void add_similar_route(struct generator *gen);
void add_damaged_route(struct generator *gen);
void add_many_routes(struct generator *gen);
void add_wide_route(struct generator *gen);
void add_routes_on(struct generator *gen, enum device device);

/* changes.c and queries.c */
void add_first_settings(struct generator *gen);
void add_change(struct generator *gen);
void change_filter(struct generator *gen);
void reset_filter(struct generator *gen);
void add_damaged_setting(struct generator *gen);
void add_query(struct generator *gen);
void add_last_queries(struct generator *gen);

/* traffic.c and sockets.c */
void receive_for_policy(struct generator *gen, int family, unsigned int policy);
void receive_for_sid(struct generator *gen, unsigned int sid);
void receive_for_us(struct generator *gen);
void receive_for_anyone(struct generator *gen);
void add_listeners(struct generator *gen);
void add_capture(struct generator *gen);
void send_locally(struct generator *gen, struct srv6_addr destination);

#endif
