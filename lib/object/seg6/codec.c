// SPDX-License-Identifier: GPL-2.0-only
/*
 * Encodes a seg6 or seg6local encapsulation as netlink attributes, and decodes one. The kernel
 * takes and reports a complete SRH, in which the segments are in reverse order of travel. A decoded
 * SRH counts as understood only if encoding the model gives the same bytes again.
 */
#include <srv6/seg6.h>

#include "srh.h"

#define ATTR_MODE 1 /* the number of both SEG6_IPTUNNEL_SRH and SEG6_LOCAL_ACTION */
#define SRH_TYPE 4
#define SRH_FLAG_HMAC 0x08
#define TLV_HMAC 5

enum {
	FLAVOR_OPERATION = 1,
	FLAVOR_LBLEN,
	FLAVOR_NFLEN
};
enum {
	COUNTER_PACKETS = 2,
	COUNTER_BYTES,
	COUNTER_ERRORS
};
enum {
	PROGRAM_ID = 1,
	PROGRAM_NAME
};

/* The kernel's struct seg6_iptunnel_encap. */
struct tunnel {
	int32_t mode;
	struct srh srh;
};

/*
 * Builds the SRH and returns its length in bytes. A mode that inserts the SRH into the packet
 * itself leaves slot 0 of the segment list empty, for the packet's original destination.
 */
static size_t build_srh(const struct srv6_seg6 *seg6, struct srh *srh)
{
	const unsigned int slots = seg6->count + seg6->mode->inserts;
	const uint32_t key = srv6_seg6_number(seg6, SRV6_HMAC);
	size_t len = slots * sizeof(struct in6_addr);

	memset(srh, 0, offsetof(struct srh, body) + sizeof(struct in6_addr));
	srh->type = SRH_TYPE;
	srh->segments_left = slots - 1;
	srh->last_entry = slots - 1;
	for (size_t i = 0; i < seg6->count; i++)
		memcpy(&srh->body[(slots - 1 - i) * 16], &seg6->segments[i], 16);
	if (key) {
		const struct hmac_tlv tlv = { TLV_HMAC, sizeof(tlv) - 2, 0, htonl(key) };

		srh->flags = SRH_FLAG_HMAC;
		memcpy(&srh->body[len], &tlv, sizeof(tlv));
		len += sizeof(tlv);
	}
	srh->hdrlen = len / 8;
	return offsetof(struct srh, body) + len;
}

/* Each put_ function in this file returns 0, or non-zero if the message is full. */
static int put_segments(struct nl_msg *msg, int attr, const struct srv6_seg6 *seg6)
{
	struct tunnel tunnel;
	const size_t len = build_srh(seg6, &tunnel.srh);

	tunnel.mode = seg6->mode->id;
	if (seg6->mode->local)
		return nla_put(msg, attr, (int)len, &tunnel.srh);
	return nla_put(msg, ATTR_MODE, (int)(offsetof(struct tunnel, srh) + len), &tunnel);
}

static int put_counters(struct nl_msg *msg, int attr)
{
	struct nlattr *nest = nla_nest_start(msg, attr);

	if (!nest)
		return -1;
	for (int counter = COUNTER_PACKETS; counter <= COUNTER_ERRORS; counter++)
		if (nla_put_u64(msg, counter, 0))
			return -1;
	return nla_nest_end(msg, nest);
}

static int put_flavors(struct nl_msg *msg, int attr, const struct srv6_seg6 *seg6)
{
	struct nlattr *nest = nla_nest_start(msg, attr);

	if (!nest)
		return -1;
	if (nla_put_u32(msg, FLAVOR_OPERATION, seg6->values[SRV6_FLAVORS].number))
		return -1;
	if (srv6_seg6_has(seg6, SRV6_LBLEN)) {
		if (nla_put_u8(msg, FLAVOR_LBLEN, seg6->values[SRV6_LBLEN].number))
			return -1;
		if (nla_put_u8(msg, FLAVOR_NFLEN, seg6->values[SRV6_NFLEN].number))
			return -1;
	}
	return nla_nest_end(msg, nest);
}

static int put_param(struct nl_msg *msg, enum srv6_param param, const struct srv6_seg6 *seg6)
{
	const union srv6_value *value = &seg6->values[param];
	const int attr = srv6_params[param].attr;

	switch (srv6_params[param].kind) {
	case SRV6_VALUE_SEGMENTS:
		return put_segments(msg, attr, seg6);
	case SRV6_VALUE_TABLE:
	case SRV6_VALUE_DEVICE:
		return nla_put_u32(msg, attr, value->number);
	case SRV6_VALUE_IPV4:
	case SRV6_VALUE_IPV6:
		return nla_put(msg, attr, (int)srv6_family_bytes(value->addr.family),
			       value->addr.bytes);
	case SRV6_VALUE_COUNTERS:
		return put_counters(msg, attr);
	case SRV6_VALUE_FLAVORS:
		return put_flavors(msg, attr, seg6);
	case SRV6_VALUE_KEY: /* encoded in the SRH, with the segments */
	case SRV6_VALUE_BITS: /* encoded in the flavors attribute */
	case SRV6_VALUE_PROGRAM: /* srv6ctl never creates End.BPF */
		break;
	}
	return 0;
}

int srv6_seg6_encode(const struct srv6_seg6 *seg6, int body, int type, struct nl_msg *msg)
{
	struct nlattr *nest = nla_nest_start(msg, body | NLA_F_NESTED);

	if (!nest)
		return -1;
	if (seg6->mode->local && nla_put_u32(msg, ATTR_MODE, seg6->mode->id))
		return -1;
	for (unsigned int left = seg6->has; left;) {
		const enum srv6_param param = srv6_params_take(&left);

		if (put_param(msg, param, seg6))
			return -1;
	}
	if (nla_nest_end(msg, nest))
		return -1;
	return nla_put_u16(msg, type, srv6_mode_encap(seg6->mode));
}

/* Each read_ function below returns false if the model cannot represent what the kernel sent. */
static bool read_srh(const struct srh *srh, size_t len, struct srv6_seg6 *seg6)
{
	struct srh rebuilt;
	size_t slots, body;

	if (len < offsetof(struct srh, body) || len > sizeof(*srh))
		return false;
	body = len - offsetof(struct srh, body);
	slots = srh->last_entry + 1;
	if (slots * 16 > body || slots == seg6->mode->inserts)
		return false;

	seg6->has |= SRV6_BIT(SRV6_SEGS);
	seg6->count = slots - seg6->mode->inserts;
	for (size_t i = 0; i < seg6->count; i++)
		memcpy(&seg6->segments[i], &srh->body[(slots - 1 - i) * 16], 16);
	if (body - slots * 16 == sizeof(struct hmac_tlv)) {
		seg6->has |= SRV6_BIT(SRV6_HMAC);
		seg6->values[SRV6_HMAC].number =
			ntohl(((const struct hmac_tlv *)&srh->body[slots * 16])->key_id);
	}
	/*
	 * The model is complete if it rebuilds the same SRH. nexthdr is ignored, because the kernel
	 * overwrites it.
	 */
	if (build_srh(seg6, &rebuilt) != len)
		return false;
	rebuilt.nexthdr = srh->nexthdr;
	return !memcmp(&rebuilt, srh, len);
}

static bool read_bytes(const struct nlattr *attr, void *value, int len)
{
	if (!attr || nla_len(attr) != len)
		return false;
	memcpy(value, nla_data(attr), len);
	return true;
}

static const struct nlattr *child(const struct nlattr *nest, int type)
{
	return nla_find(nla_data(nest), nla_len(nest), type);
}

static bool read_flavors(const struct nlattr *nest, struct srv6_seg6 *seg6)
{
	uint32_t *flavors = &seg6->values[SRV6_FLAVORS].number;
	uint8_t block, function;

	if (!read_bytes(child(nest, FLAVOR_OPERATION), flavors, sizeof(*flavors)))
		return false;
	if (!*flavors || (*flavors & ~seg6->mode->flavors))
		return false;
	if (!(*flavors & SRV6_BIT(SRV6_NEXT_CSID)))
		return true;
	if (!read_bytes(child(nest, FLAVOR_LBLEN), &block, 1) ||
	    !read_bytes(child(nest, FLAVOR_NFLEN), &function, 1))
		return false;
	seg6->has |= SRV6_BIT(SRV6_LBLEN) | SRV6_BIT(SRV6_NFLEN);
	seg6->values[SRV6_LBLEN].number = block;
	seg6->values[SRV6_NFLEN].number = function;
	return true;
}

static bool read_program(const struct nlattr *nest, struct srv6_seg6 *seg6)
{
	const struct nlattr *name = child(nest, PROGRAM_NAME);

	if (name)
		snprintf(seg6->program, sizeof(seg6->program), "%.*s", nla_len(name),
			 (const char *)nla_data(name));
	return read_bytes(child(nest, PROGRAM_ID), &seg6->values[SRV6_PROGRAM].number,
			  sizeof(uint32_t));
}

static bool read_param(const struct nlattr *attr, enum srv6_param param, struct srv6_seg6 *seg6)
{
	const enum srv6_value_kind kind = srv6_params[param].kind;
	union srv6_value *value = &seg6->values[param];

	seg6->has |= SRV6_BIT(param);
	switch (kind) {
	case SRV6_VALUE_SEGMENTS:
		return read_srh(nla_data(attr), nla_len(attr), seg6);
	case SRV6_VALUE_IPV4:
	case SRV6_VALUE_IPV6:
		value->addr.family = kind == SRV6_VALUE_IPV4 ? AF_INET : AF_INET6;
		return read_bytes(attr, value->addr.bytes,
				  (int)srv6_family_bytes(value->addr.family));
	case SRV6_VALUE_COUNTERS:
		return read_bytes(child(attr, COUNTER_PACKETS), &seg6->packets, sizeof(uint64_t)) &&
		       read_bytes(child(attr, COUNTER_BYTES), &seg6->bytes, sizeof(uint64_t)) &&
		       read_bytes(child(attr, COUNTER_ERRORS), &seg6->errors, sizeof(uint64_t));
	case SRV6_VALUE_FLAVORS:
		return read_flavors(attr, seg6);
	case SRV6_VALUE_PROGRAM:
		return read_program(attr, seg6);
	case SRV6_VALUE_TABLE:
	case SRV6_VALUE_DEVICE:
		return read_bytes(attr, &value->number, sizeof(value->number));
	case SRV6_VALUE_KEY: /* these two kinds have no netlink attribute of their own */
	case SRV6_VALUE_BITS:
		break;
	}
	return false;
}

static bool read_attr(const struct nlattr *attr, struct srv6_seg6 *seg6)
{
	const struct srv6_mode *mode = seg6->mode;
	const unsigned int allowed = mode->needs | mode->takes | mode->one_of;
	const struct tunnel *tunnel = nla_data(attr);

	/* The caller has read the mode already. For seg6, the same attribute also holds the SRH. */
	if (nla_type(attr) == ATTR_MODE) {
		if (mode->local)
			return true;
		if (nla_len(attr) <= (int)sizeof(tunnel->mode))
			return false;
		return read_srh(&tunnel->srh, nla_len(attr) - sizeof(tunnel->mode), seg6);
	}
	/*
	 * seg6 and seg6local use the same attribute numbers for different parameters, so consider
	 * only the parameters that this mode allows.
	 */
	for (int param = 0; param < SRV6_NPARAMS; param++)
		if (srv6_params[param].attr && srv6_params[param].attr == nla_type(attr) &&
		    (allowed & SRV6_BIT(param)))
			return read_param(attr, param, seg6);
	return false;
}

static const struct srv6_mode *read_mode(const struct nlattr *attr, bool local)
{
	if (!attr || nla_len(attr) < (int)sizeof(int32_t))
		return NULL;
	for (size_t i = 0; i < srv6_nmodes; i++)
		if (srv6_modes[i].local == local && srv6_modes[i].id == nla_get_s32(attr))
			return &srv6_modes[i];
	return NULL;
}

bool srv6_seg6_decode(const struct nlattr *body, bool local, struct srv6_seg6 *seg6)
{
	const struct nlattr *attr;
	bool whole = true;
	int left;

	srv6_seg6_init(seg6);
	seg6->mode = read_mode(child(body, ATTR_MODE), local);
	if (!seg6->mode)
		return false;
	nla_for_each_nested(attr, body, left)
		if (!read_attr(attr, seg6))
			whole = false;
	if (seg6->mode->needs & ~seg6->has) {
		seg6->mode = NULL;
		return false;
	}
	return whole;
}
