// SPDX-License-Identifier: GPL-2.0-only
/*
 * Parses, checks, resolves, compares and decodes a path: a gateway, a device and an encapsulation.
 * Routes and nexthop objects share this code.
 */
#include <linux/lwtunnel.h>
#include <srv6/names.h>
#include <srv6/netns.h>
#include <srv6/path.h>

static const char *const encap_names[] = {
	"none", "mpls", "ip", "ila", "ip6", "seg6", "bpf", "seg6local", "rpl", "ioam6", "xfrm",
};

const char *srv6_encap_name(unsigned int type)
{
	return type < ARRAY_SIZE(encap_names) ? encap_names[type] : "unknown";
}

int srv6_encap_parse(const char *word, uint16_t *type, struct srv6_error *err)
{
	const int row = srv6_choose_row(word, "encap", encap_names + 1, ARRAY_SIZE(encap_names) - 1,
					sizeof(encap_names[0]), err);

	if (row < 0)
		return -1;
	*type = row + 1;
	return 0;
}

bool srv6_path_is_srv6(const struct srv6_path *path)
{
	return path->encap_type == LWTUNNEL_ENCAP_SEG6 ||
	       path->encap_type == LWTUNNEL_ENCAP_SEG6_LOCAL;
}

bool srv6_path_is_empty(const struct srv6_path *path)
{
	return !path->via.family && !path->dev[0] && !path->encap_type && !path->flags;
}

bool srv6_path_matches(const struct srv6_path *selector, const struct srv6_path *path)
{
	if (selector->ifindex && selector->ifindex != path->ifindex)
		return false;
	if (selector->via.family && !srv6_addr_equal(&selector->via, &path->via))
		return false;
	if (selector->realms >> 16 && selector->realms >> 16 != path->realms >> 16)
		return false;
	if ((uint16_t)selector->realms && (uint16_t)selector->realms != (uint16_t)path->realms)
		return false;
	if (selector->encap_type && selector->encap_type != path->encap_type)
		return false;
	if (srv6_seg6_is_only_mode(&selector->seg6))
		return selector->seg6.mode == path->seg6.mode;
	return !selector->seg6.mode || srv6_seg6_equal(&selector->seg6, &path->seg6);
}

bool srv6_path_fulfils(const struct srv6_path *wanted, const struct srv6_path *path)
{
	/* If `wanted` names no device, the kernel chooses one, so any device matches. */
	if (wanted->ifindex && wanted->ifindex != path->ifindex)
		return false;
	if ((wanted->flags & RTNH_F_ONLINK) != (path->flags & RTNH_F_ONLINK))
		return false;
	return srv6_addr_equal(&wanted->via, &path->via) && wanted->realms == path->realms &&
	       wanted->encap_type == path->encap_type &&
	       srv6_seg6_equal(&wanted->seg6, &path->seg6);
}

bool srv6_path_needs_ipv6(const struct srv6_path *path)
{
	return path->seg6.mode && (path->seg6.mode->inserts || path->seg6.mode->local);
}

int srv6_path_usual_family(const struct srv6_path *path)
{
	if (path->via.family)
		return path->via.family;
	return srv6_path_needs_ipv6(path) ? AF_INET6 : AF_INET;
}

int srv6_path_check_family(const struct srv6_path *path, int family, struct srv6_error *err)
{
	if (family == AF_INET6 && path->via.family == AF_INET)
		return srv6_bad_input(err, "an IPv6 route cannot go via an IPv4 address");
	if (family == AF_INET6 || !srv6_path_needs_ipv6(path))
		return 0;
	if (path->seg6.mode->local)
		return srv6_bad_input(err, "seg6local is for a SID, which is an IPv6 address");
	return srv6_bad_input(
		err, "mode inline puts an SRH into an IPv6 packet; for IPv4, use mode encap");
}

/* Parses what follows `via`, which is `[inet|inet6] ADDRESS`. */
int srv6_path_parse_via(const char *word, struct srv6_words *words, struct srv6_path *path,
			struct srv6_error *err)
{
	int family = AF_UNSPEC;

	if (srv6_via_names_family(word)) {
		family = streq(word, "inet") ? AF_INET : AF_INET6;
		word = srv6_words_value(words, "via", err);
		if (!word)
			return -1;
	}
	return srv6_addr_parse(word, "via", family, &path->via, err);
}

int srv6_path_parse_realms(const char *word, struct srv6_path *path, struct srv6_error *err)
{
	const char *slash = strchr(word, '/');
	uint32_t from = 0, to;
	char text[64];

	if (slash) {
		snprintf(text, sizeof(text), "%.*s", (int)(slash - word), word);
		if (srv6_name_parse(SRV6_NAMES_REALM, text, &from, err))
			return -1;
	}
	if (srv6_name_parse(SRV6_NAMES_REALM, slash ? slash + 1 : word, &to, err))
		return -1;
	path->realms = from << 16 | to;
	return 0;
}

int srv6_path_parse_encap(const char *word, struct srv6_words *words, struct srv6_path *path,
			  struct srv6_error *err)
{
	const bool local = streq(word, "seg6local");

	if (!local && !streq(word, "seg6"))
		return srv6_bad_input(
			err,
			"cannot make encap '%s'; expected seg6 or seg6local; the others are left to ip",
			word);
	if (path->encap_type)
		return srv6_bad_input(err, "the encapsulation is given twice");
	path->encap_type = local ? LWTUNNEL_ENCAP_SEG6_LOCAL : LWTUNNEL_ENCAP_SEG6;
	return srv6_seg6_parse(words, local, &path->seg6, err);
}

int srv6_path_resolve(struct srv6_nl *nl, const struct srv6_devices *devices,
		      struct srv6_path *path, struct srv6_error *err)
{
	struct srv6_seg6 *seg6 = &path->seg6;

	if (path->dev[0] && srv6_device_index(devices, path->dev, &path->ifindex, err))
		return -1;
	for (unsigned int left = seg6->mode ? seg6->has : 0; left;) {
		const enum srv6_param param = srv6_params_take(&left);

		if (srv6_params[param].kind == SRV6_VALUE_TABLE &&
		    srv6_table_resolve(nl, devices, seg6->vrf, &seg6->values[param].number, err))
			return -1;
	}
	if (!srv6_seg6_has(seg6, SRV6_OIF))
		return 0;
	return srv6_device_index(devices, seg6->oif, &seg6->values[SRV6_OIF].number, err);
}

int srv6_ipv6_is_off(const char *device, struct srv6_error *err)
{
	char sysctl[SRV6_SYSCTL_TEXT];

	return srv6_refused(err, 0, "IPv6 is off on %s: %s is 1", device,
			    srv6_conf_name("ipv6", device, "disable_ipv6", sysctl));
}

int srv6_path_check_ipv6(const struct srv6_path *path, struct srv6_error *err)
{
	char name[IFNAMSIZ];

	if (!if_indextoname(path->ifindex, name) ||
	    srv6_conf_get("ipv6", name, "disable_ipv6") <= 0)
		return 0;
	return srv6_ipv6_is_off(name, err);
}

bool srv6_path_decode_encap(uint16_t type, const struct nlattr *body, struct srv6_path *path)
{
	const bool local = type == LWTUNNEL_ENCAP_SEG6_LOCAL;

	path->encap_type = type;
	if (!body || (!local && type != LWTUNNEL_ENCAP_SEG6))
		return false;
	if (!srv6_seg6_decode(body, local, &path->seg6))
		return false;
	return !srv6_seg6_has(&path->seg6, SRV6_PROGRAM);
}
