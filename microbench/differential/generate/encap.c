// SPDX-License-Identifier: GPL-2.0-only
/*
 * Generates seg6 and seg6local encapsulations. The modes and their parameters come from libsrv6's
 * tables, so a mode that is added there is generated automatically. The netlink attributes are
 * built here and not by libsrv6, because libsrv6 rejects many invalid values that the kernel must
 * be tested with.
 */
#include <linux/seg6_iptunnel.h>
#include <linux/seg6_local.h>

#include "differential/generate/encap.h"

#define BIT(param) SRV6_BIT(SRV6_##param)
/* These parameters have no attribute of their own: they go within the SRH or the flavors. */
#define INNER_PARAMS (BIT(HMAC) | BIT(LBLEN) | BIT(NFLEN))

static bool is_allowed(const struct generator *gen, const struct srv6_mode *mode, bool is_local,
		       int family)
{
	return gen->wanted->modes & SRV6_BIT(mode - srv6_modes) && mode->local == is_local &&
	       !(mode->needs & BIT(PROGRAM)) && !(mode->inserts && family == AF_INET);
}

/*
 * Chooses a random mode among those allowed. A mode with flavors is chosen more often, so that each
 * of its flavors is tested enough.
 */
static const struct srv6_mode *choose_mode(struct generator *gen, bool is_local, int family)
{
	const struct srv6_mode *chosen = NULL;
	unsigned int sum = 0;

	for (const struct srv6_mode *mode = srv6_modes; mode < srv6_modes + srv6_nmodes; mode++) {
		const unsigned int weight = 1 + 3 * __builtin_popcount(mode->flavors) / 2;

		if (!is_allowed(gen, mode, is_local, family))
			continue;
		sum += weight;
		if (below(gen, sum) < weight)
			chosen = mode;
	}
	return chosen;
}

static struct srv6_addr choose_next_hop(struct generator *gen, int family)
{
	const enum device device = choose_link(gen);

	if (chance(gen, 55))
		return address_on_link(family, device, PICK(gen, 2, 3));
	return chance(gen, 35) ? (struct srv6_addr){ family } : choose_destination(gen, family);
}

static uint32_t choose_flavors(struct generator *gen, const struct srv6_mode *mode)
{
	if (chance(gen, 8))
		return chance(gen, 50) ? BIT(PSP) | BIT(NEXT_CSID) : below(gen, 64);
	return mode->flavors & BIT(PSP) && chance(gen, 55) ? BIT(PSP) : BIT(NEXT_CSID);
}

static void choose_value(struct generator *gen, struct encap *encap, enum srv6_param param)
{
	union srv6_value *value = &encap->values[param];

	switch (param) {
	case SRV6_SEGS:
		srh_choose(gen, &encap->srh);
		if (chance(gen, 6))
			encap->srh.left = below(gen, encap->srh.count + 2);
		break;
	case SRV6_TUNSRC:
		value->addr = address_source(AF_INET6, below(gen, NSOURCES), 0xee);
		break;
	case SRV6_NH4:
	case SRV6_NH6:
		value->addr = choose_next_hop(gen, param == SRV6_NH4 ? AF_INET : AF_INET6);
		break;
	case SRV6_VRFTABLE:
		value->number = chance(gen, 70) ? VRF_TABLE :
						  PICK(gen, SECOND_VRF_TABLE, SECOND_VRF_TABLE,
						       SECOND_VRF_TABLE, OTHER_TABLE);
		break;
	case SRV6_OIF:
		value->number = chance(gen, 70) ? choose_link(gen) :
						  PICK(gen, DEVICE_LO, DEVICE_P6, DEVICE_MISSING);
		break;
	case SRV6_FLAVORS:
		value->number = choose_flavors(gen, encap->mode);
		break;
	case SRV6_LBLEN:
	case SRV6_NFLEN:
		value->number = PICK(gen, 8, 16, 16, 24, 32, 32, 40, 48, 64, 96, 120, 0, 12);
		break;
	default:
		value->number = PICK(gen, OTHER_TABLE, OTHER_TABLE, OTHER_TABLE, VRF_TABLE,
				     RT_TABLE_MAIN, RT_TABLE_LOCAL, MISSING_TABLE, 0);
	}
}

static bool chooses_optional(struct generator *gen, enum srv6_param param)
{
	switch (param) {
	case SRV6_COUNT:
	case SRV6_FLAVORS:
		return chance(gen, 65);
	case SRV6_HMAC:
	case SRV6_LBLEN:
	case SRV6_NFLEN:
		return chance(gen, 25);
	default:
		/* The other parameters are recent, and an older kernel silently ignores them. */
		return !gen->wanted->has_only_packets && chance(gen, 8);
	}
}

void encap_choose(struct generator *gen, bool is_local, int family, struct encap *encap)
{
	const struct srv6_mode *mode = choose_mode(gen, is_local, family);
	unsigned int params;

	encap->mode = mode;
	if (!mode)
		return;
	encap->has = mode->needs;
	/*
	 * The mode needs exactly one of the parameters in `one_of`. Occasionally give it none of
	 * them or all of them, which is invalid.
	 */
	params = mode->one_of;
	if (params && chance(gen, 92))
		encap->has |= chance(gen, 50) ? params & -params : params & (params - 1);
	else if (chance(gen, 50))
		encap->has |= params;
	for (params = mode->takes; params;) {
		const enum srv6_param param = srv6_params_take(&params);

		if (chooses_optional(gen, param))
			encap->has |= SRV6_BIT(param);
	}
	for (params = encap->has; params;)
		choose_value(gen, encap, srv6_params_take(&params));
	/*
	 * When the kernel inserts an SRH, it overwrites the final segment with the packet's own
	 * destination. A list of one segment would lose its only entry, so usually add a second.
	 */
	if (mode->inserts && encap->srh.count == 1 && chance(gen, 80)) {
		encap->srh.segments[encap->srh.count++] = encap->srh.segments[0];
		encap->srh.left++;
	}
}

void encap_vary(struct generator *gen, struct encap *encap)
{
	const unsigned int possible = encap->has | encap->mode->takes;
	enum srv6_param param;

	/* Switch to another mode that needs the same parameters, such as from End.X to End.DX6. */
	if (chance(gen, 25)) {
		const struct srv6_mode *other = choose_mode(gen, encap->mode->local, AF_INET6);

		for (int i = 0; i < 20 && other->needs != encap->mode->needs; i++)
			other = choose_mode(gen, encap->mode->local, AF_INET6);
		if (other->needs == encap->mode->needs)
			encap->mode = other;
		return;
	}
	do
		param = below(gen, SRV6_NPARAMS);
	while (!(possible & SRV6_BIT(param)));
	if (param == SRV6_COUNT) {
		encap->has ^= BIT(COUNT);
	} else if (param == SRV6_SEGS && chance(gen, 60)) {
		encap->srh.segments[below(gen, encap->srh.count)].bytes[14] ^= 1;
	} else {
		encap->has |= SRV6_BIT(param);
		choose_value(gen, encap, param);
	}
}

static void put_srh(struct netlink_request *request, const struct encap *encap)
{
	struct {
		int mode;
		uint8_t srh[MAX_SRH_BYTES];
	} tunnel = { encap->mode->id };
	const size_t len = srh_write(request->gen, &encap->srh, NULL, tunnel.srh);

	SAY(request, " ");
	srh_describe(&encap->srh, request->text);
	if (encap->mode->local)
		PUT(request, SEG6_LOCAL_SRH, tunnel.srh, len);
	else
		PUT(request, SEG6_IPTUNNEL_SRH, &tunnel, sizeof(tunnel.mode) + len);
}

static void put_counters(struct netlink_request *request)
{
	struct nlattr *nest = NEST(request, SEG6_LOCAL_COUNTERS);
	const uint64_t zero = 0;

	SAY(request, " count");
	PUT(request, SEG6_LOCAL_CNT_PACKETS, &zero, sizeof(zero));
	PUT(request, SEG6_LOCAL_CNT_BYTES, &zero, sizeof(zero));
	PUT(request, SEG6_LOCAL_CNT_ERRORS, &zero, sizeof(zero));
	request_end_nest(request, "SEG6_LOCAL_COUNTERS", nest);
}

static void put_flavors(struct netlink_request *request, const struct encap *encap)
{
	const uint32_t flavors = encap->values[SRV6_FLAVORS].number;
	struct nlattr *nest = NEST(request, SEG6_LOCAL_FLAVORS);

	if (flavors == BIT(PSP) || flavors == BIT(NEXT_CSID))
		SAY(request, " flavors %s", srv6_flavor_names[__builtin_ctz(flavors)]);
	else
		SAY(request, " flavors %#x", flavors);
	PUT_U32(request, SEG6_LOCAL_FLV_OPERATION, flavors);
	if (encap->has & BIT(LBLEN)) {
		SAY(request, " lblen %u", encap->values[SRV6_LBLEN].number);
		PUT_U8(request, SEG6_LOCAL_FLV_LCBLOCK_BITS, encap->values[SRV6_LBLEN].number);
	}
	if (encap->has & BIT(NFLEN)) {
		SAY(request, " nflen %u", encap->values[SRV6_NFLEN].number);
		PUT_U8(request, SEG6_LOCAL_FLV_LCNODE_FN_BITS, encap->values[SRV6_NFLEN].number);
	}
	request_end_nest(request, "SEG6_LOCAL_FLAVORS", nest);
}

static void put_param(struct netlink_request *request, const struct encap *encap,
		      enum srv6_param param)
{
	const struct srv6_param_info *info = &srv6_params[param];
	const union srv6_value *value = &encap->values[param];

	switch (info->kind) {
	case SRV6_VALUE_SEGMENTS:
		put_srh(request, encap);
		break;
	case SRV6_VALUE_COUNTERS:
		put_counters(request);
		break;
	case SRV6_VALUE_FLAVORS:
		put_flavors(request, encap);
		break;
	case SRV6_VALUE_IPV4:
	case SRV6_VALUE_IPV6:
		SAY(request, " %s %s", info->name, ADDRESS_TEXT(&value->addr));
		request_put(request, info->name, info->attr, value->addr.bytes,
			    srv6_family_bytes(value->addr.family));
		break;
	default:
		if (info->kind == SRV6_VALUE_DEVICE)
			SAY(request, " %s %s", info->name, device_name(value->number));
		else
			SAY(request, " %s %u", info->name, value->number);
		request_put(request, info->name, info->attr, &value->number, sizeof(uint32_t));
	}
}

void encap_put(struct netlink_request *request, const struct encap *encap, int type_attribute,
	       int body_attribute)
{
	const struct srv6_mode *mode = encap->mode;
	const unsigned int risk = request->risk;
	struct nlattr *nest;

	if (!mode)
		return;
	SAY(request, " encap %s %s", mode->local ? "seg6local action" : "seg6 mode", mode->name);
	request_put(request, "the encapsulation's type", type_attribute,
		    &(uint16_t){ srv6_mode_encap(mode) }, sizeof(uint16_t));
	nest = NEST(request, body_attribute);
	/* Raise the chance of damage here, so that most of it hits SRv6's own attributes. */
	request->risk *= mode->local ? 4 : 16;
	if (mode->local)
		PUT_U32(request, SEG6_LOCAL_ACTION, mode->id);
	request->risk *= 2;
	for (unsigned int params = encap->has & ~INNER_PARAMS; params;)
		put_param(request, encap, srv6_params_take(&params));
	request->risk = risk;
	request_end_nest(request, "the encapsulation", nest);
}
