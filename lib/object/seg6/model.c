// SPDX-License-Identifier: GPL-2.0-only
/*
 * Queries about a seg6 or seg6local encapsulation (struct srv6_seg6): finding a mode by name,
 * comparing, the bytes that it adds to a packet, and the kernel version that it needs.
 */
#include <errno.h>
#include <linux/if_ether.h>
#include <linux/lwtunnel.h>
#include <netinet/ip6.h>
#include <srv6/seg6.h>

#include "srh.h"

const struct srv6_mode *srv6_mode_find(const char *name, bool local, struct srv6_error *err)
{
	char names[256];

	for (const struct srv6_mode *mode = srv6_modes; mode < srv6_modes + srv6_nmodes; mode++)
		if (mode->local == local && !strcasecmp(mode->name, name))
			return mode;
	names[0] = '\0';
	for (const struct srv6_mode *mode = srv6_modes; mode < srv6_modes + srv6_nmodes; mode++)
		if (mode->local == local)
			srv6_append_item(names, sizeof(names), mode->name);
	srv6_bad_input(err, "unknown %s '%s'; expected one of: %s", local ? "action" : "seg6 mode",
		       name, names);
	return NULL;
}

static void append_param(const struct srv6_mode *mode, enum srv6_param param, char *text,
			 size_t size)
{
	const struct srv6_param_info *info = &srv6_params[param];
	const char *separator = "";

	if (param == SRV6_SEGS && mode->local)
		srv6_append(text, size, "srh ");
	srv6_append(text, size, "%s", info->name);
	if (info->usage)
		srv6_append(text, size, " %s", info->usage);
	if (param != SRV6_FLAVORS)
		return;
	for (int flavor = 0; flavor < SRV6_NFLAVORS; flavor++) {
		if (mode->flavors & SRV6_BIT(flavor)) {
			srv6_append(text, size, "%s%s", separator, srv6_flavor_names[flavor]);
			separator = ",";
		}
	}
}

const char *srv6_mode_usage(const struct srv6_mode *mode, char *text, size_t size)
{
	text[0] = '\0';
	for (int param = 0; param < SRV6_NPARAMS; param++) {
		if (!((mode->needs | mode->one_of) & SRV6_BIT(param)))
			continue;
		srv6_append(text, size, "%s", *text ? " | " : "");
		append_param(mode, param, text, size);
	}
	for (int param = 0; param < SRV6_NPARAMS; param++) {
		if (!(mode->takes & SRV6_BIT(param)))
			continue;
		srv6_append(text, size, "%s[", *text ? " " : "");
		append_param(mode, param, text, size);
		srv6_append(text, size, "]");
	}
	return text;
}

uint16_t srv6_mode_encap(const struct srv6_mode *mode)
{
	return mode->local ? LWTUNNEL_ENCAP_SEG6_LOCAL : LWTUNNEL_ENCAP_SEG6;
}

bool srv6_seg6_equal(const struct srv6_seg6 *a, const struct srv6_seg6 *b)
{
	if (!a->mode || a->mode != b->mode)
		return a->mode == b->mode;
	if (a->has != b->has || a->count != b->count)
		return false;
	/* `addr` spans the whole union, and unused bytes are 0, so this compares numbers too. */
	for (unsigned int left = a->has; left;) {
		const enum srv6_param param = srv6_params_take(&left);

		if (!srv6_addr_equal(&a->values[param].addr, &b->values[param].addr))
			return false;
	}
	return !memcmp(a->segments, b->segments, a->count * sizeof(a->segments[0]));
}

static bool uses_feature(const struct srv6_seg6 *seg6, const struct srv6_feature *feature)
{
	if (!srv6_seg6_has(seg6, feature->param))
		return false;
	if (feature->mode && !streq(feature->mode, seg6->mode->name))
		return false;
	return !feature->flavor || (seg6->values[SRV6_FLAVORS].number & SRV6_BIT(feature->flavor));
}

unsigned int srv6_seg6_features(const struct srv6_seg6 *seg6)
{
	unsigned int used = 0;

	if (!seg6->mode)
		return 0;
	for (size_t i = 0; i < srv6_nfeatures; i++)
		if (uses_feature(seg6, &srv6_features[i]))
			used |= SRV6_BIT(i);
	return used;
}

unsigned int srv6_seg6_overhead(const struct srv6_seg6 *seg6)
{
	const struct srv6_mode *mode = seg6->mode;
	const bool hmac = srv6_seg6_has(seg6, SRV6_HMAC);
	size_t slots = seg6->count + mode->inserts;
	size_t bytes = 0;

	if (!seg6->count)
		return 0;
	/*
	 * A reduced SRH omits the first segment. If that is the only segment, the whole SRH is
	 * omitted, unless the SRH must carry an HMAC TLV, in which case the segment stays.
	 */
	if (mode->reduced && (seg6->count > 1 || !hmac))
		slots--;
	if (mode->wraps)
		bytes += sizeof(struct ip6_hdr);
	if (mode->l2)
		bytes += ETH_HLEN;
	if (slots)
		bytes += offsetof(struct srh, body) + slots * sizeof(struct in6_addr);
	if (hmac)
		bytes += sizeof(struct hmac_tlv);
	return bytes;
}

static int name_versions(unsigned int features, struct srv6_error *err)
{
	for (size_t i = 0; i < srv6_nfeatures; i++)
		if (features & SRV6_BIT(i))
			srv6_hint(err, "%s needs Linux %s", srv6_features[i].name,
				  srv6_features[i].since);
	return -1;
}

int srv6_seg6_explain(const struct srv6_seg6 *seg6, struct srv6_error *err)
{
	const unsigned int features = srv6_seg6_features(seg6);
	const bool uses_vrf = srv6_seg6_has(seg6, SRV6_VRFTABLE);

	if (uses_vrf && err->errnum == EPERM && err->has_kernels_words)
		return srv6_hint(err, "run 'sysctl -w net.vrf.strict_mode=1'");
	if (uses_vrf && (err->errnum == ENODEV || err->errnum == EOPNOTSUPP))
		return srv6_hint(err,
				 "vrftable needs a VRF of that table; see 'srv6ctl vrf --help'");
	if (err->errnum == EOPNOTSUPP && !srv6_seg6_has(seg6, SRV6_FLAVORS))
		return srv6_hint(err,
				 "this kernel has no seg6 support (CONFIG_IPV6_SEG6_LWTUNNEL)");
	if (err->errnum != EINVAL && err->errnum != EOPNOTSUPP)
		return -1;
	if (seg6->mode->since)
		srv6_hint(err, "note that %s needs Linux %s", seg6->mode->name, seg6->mode->since);
	return name_versions(features, err);
}

int srv6_features_verify(unsigned int asked, unsigned int installed, struct srv6_error *err)
{
	if (!(asked & ~installed))
		return 0;
	srv6_refused(err, 0, "this kernel silently dropped a part of the encapsulation");
	err->errnum = EOPNOTSUPP;
	return name_versions(asked & ~installed, err);
}
