/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The seg6 and seg6local encapsulations. Three tables describe them: srv6_modes lists the seg6
 * modes and seg6local behaviours, srv6_params lists their parameters, and srv6_features lists the
 * combinations that only newer kernels support.
 */
#ifndef SRV6_SEG6_H
#define SRV6_SEG6_H

#include <net/if.h>
#include <srv6/addr.h>
#include <srv6/netlink.h>
#include <srv6/words.h>

/* This limit comes from the SRH's length field, which is one byte and counts units of 8 bytes. */
#define SRV6_MAX_SEGMENTS 127

/* The parameters of an encapsulation, in the order in which they are printed. */
enum srv6_param {
	SRV6_TUNSRC,
	SRV6_SEGS,
	SRV6_HMAC,
	SRV6_LOOKUP,
	SRV6_TABLE,
	SRV6_VRFTABLE,
	SRV6_NH4,
	SRV6_NH6,
	SRV6_OIF,
	SRV6_PROGRAM,
	SRV6_COUNT,
	SRV6_FLAVORS,
	SRV6_LBLEN,
	SRV6_NFLEN,
	SRV6_NPARAMS,
};

#define SRV6_BIT(number) (1U << (number))

/*
 * Removes the lowest parameter from a bit mask of parameters, and returns it. The mask must not be
 * empty.
 */
static inline enum srv6_param srv6_params_take(unsigned int *set)
{
	const enum srv6_param param = __builtin_ctz(*set);

	*set &= ~SRV6_BIT(param);
	return param;
}

enum srv6_value_kind {
	SRV6_VALUE_SEGMENTS,
	SRV6_VALUE_KEY,
	SRV6_VALUE_TABLE,
	SRV6_VALUE_IPV4,
	SRV6_VALUE_IPV6,
	SRV6_VALUE_DEVICE,
	SRV6_VALUE_PROGRAM,
	SRV6_VALUE_COUNTERS,
	SRV6_VALUE_FLAVORS,
	SRV6_VALUE_BITS,
};

struct srv6_param_info {
	const char *name;
	const char *usage; /* the value's placeholder in --help; NULL if there is no value */
	enum srv6_value_kind kind;
	uint16_t attr; /* the netlink attribute type; 0 if the value is inside another attribute */
};

/* The seg6local flavors. The values are the kernel's SEG6_LOCAL_FLV_OP_* numbers. */
enum srv6_flavor {
	SRV6_PSP = 1,
	SRV6_NEXT_CSID = 4,
	SRV6_NFLAVORS,
};

/* Describes one seg6 mode, such as encap, or one seg6local behaviour, such as End.X. */
struct srv6_mode {
	const char *name;
	int id; /* the kernel's SEG6_IPTUN_MODE_* or SEG6_LOCAL_ACTION_* */
	bool local;
	/*
	 * Masks of enum srv6_param: the required parameters, the optional parameters, and a set
	 * from which exactly one is required.
	 */
	unsigned int needs, takes, one_of;
	unsigned int flavors; /* the allowed flavors, as a mask of enum srv6_flavor bits */
	bool inserts; /* inserts an SRH into the existing packet */
	bool wraps; /* adds an outer IPv6 header */
	bool decapsulates; /* removes the outer header, and so must be the last segment */
	bool reduced; /* leaves the first segment out of the SRH */
	bool l2; /* encapsulates the Ethernet header too */
	bool sends4, sends6; /* the packet that is forwarded afterwards can be IPv4, or IPv6 */
	const char *since; /* the first Linux version with this mode; NULL for old modes */
};

/*
 * A combination of a mode and a parameter that older kernels either reject, or accept and silently
 * ignore.
 */
struct srv6_feature {
	const char *mode; /* the name of the mode, or NULL for any mode */
	enum srv6_param param;
	enum srv6_flavor flavor; /* the flavor, or 0 for any flavor */
	const char *name, *since;
	/*
	 * The feature builds on the one in the previous row of the table, so it is worth testing
	 * only if the kernel supports that earlier feature.
	 */
	bool is_supplement;
};

extern const struct srv6_mode srv6_modes[];
extern const struct srv6_param_info srv6_params[SRV6_NPARAMS];
extern const char *const srv6_flavor_names[SRV6_NFLAVORS];
extern const struct srv6_feature srv6_features[];
extern const size_t srv6_nmodes, srv6_nfeatures;

union srv6_value {
	uint32_t number;
	struct srv6_addr addr;
};

struct srv6_seg6 {
	/* NULL if there is no encapsulation. The other members then have no meaning. */
	const struct srv6_mode *mode;
	unsigned int has; /* the parameters that are present, as a mask of enum srv6_param bits */
	unsigned int count;
	union srv6_value values[SRV6_NPARAMS];
	char oif[IFNAMSIZ]; /* the name of the output device, as the command gave it */
	char vrf[IFNAMSIZ]; /* the VRF's name, if the command gave a VRF instead of a table */
	char program[64];
	uint64_t packets, bytes, errors;
	/* The `count` segments, in the order in which the packet visits them. */
	struct in6_addr segments[SRV6_MAX_SEGMENTS];
};

static inline bool srv6_seg6_has(const struct srv6_seg6 *seg6, enum srv6_param param)
{
	return seg6->mode && (seg6->has & SRV6_BIT(param));
}

/* Returns the value of a numeric parameter, or 0 if the parameter is absent. */
static inline uint32_t srv6_seg6_number(const struct srv6_seg6 *seg6, enum srv6_param param)
{
	return srv6_seg6_has(seg6, param) ? seg6->values[param].number : 0;
}

/*
 * Returns true if the encapsulation has a mode but no real segments, which a delete command allows.
 * That case is stored as the single segment ::, which no real route can have.
 */
static inline bool srv6_seg6_is_only_mode(const struct srv6_seg6 *seg6)
{
	return seg6->mode && seg6->count == 1 &&
	       !memcmp(seg6->segments, &in6addr_any, sizeof(in6addr_any));
}

static inline void srv6_seg6_init(struct srv6_seg6 *seg6)
{
	memset(seg6, 0, offsetof(struct srv6_seg6, segments));
}

const struct srv6_mode *srv6_mode_find(const char *name, bool local, struct srv6_error *err);
/* Formats the mode's parameters for a usage line in --help. Returns `text`. */
const char *srv6_mode_usage(const struct srv6_mode *mode, char *text, size_t size);
/* Returns the mode's encapsulation type: LWTUNNEL_ENCAP_SEG6 or LWTUNNEL_ENCAP_SEG6_LOCAL. */
uint16_t srv6_mode_encap(const struct srv6_mode *mode);

bool srv6_seg6_equal(const struct srv6_seg6 *a, const struct srv6_seg6 *b);
/* Returns a mask with a bit for each row of srv6_features[] that the encapsulation uses. */
unsigned int srv6_seg6_features(const struct srv6_seg6 *seg6);
/* Returns the number of bytes that the encapsulation adds to a packet. */
unsigned int srv6_seg6_overhead(const struct srv6_seg6 *seg6);
/*
 * Appends the likely cause to the error with which the kernel refused the encapsulation. Returns
 * -1.
 */
int srv6_seg6_explain(const struct srv6_seg6 *seg6, struct srv6_error *err);
/*
 * Compares two masks from srv6_seg6_features(). If a feature was requested but not installed, it
 * fails with an error that names the Linux version that the feature needs.
 */
int srv6_features_verify(unsigned int asked, unsigned int installed, struct srv6_error *err);

/*
 * Parses the parameters after `encap seg6` or `encap seg6local`, which may come in any order. It
 * stops at the first word that is not such a parameter.
 */
int srv6_seg6_parse(struct srv6_words *words, bool local, struct srv6_seg6 *seg6,
		    struct srv6_error *err);
/*
 * Appends two attributes to `msg`: the encapsulation as attribute number `body`, and its
 * LWTUNNEL_ENCAP_* value as attribute number `type`. Returns 0 unless `msg` is full.
 */
int srv6_seg6_encode(const struct srv6_seg6 *seg6, int body, int type, struct nl_msg *msg);
/*
 * Decodes an encapsulation attribute. Returns false if it contains anything that struct srv6_seg6
 * cannot hold.
 */
bool srv6_seg6_decode(const struct nlattr *body, bool local, struct srv6_seg6 *seg6);

#endif
