// SPDX-License-Identifier: GPL-2.0-only
#include <linux/lwtunnel.h>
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

bool srv6_path_is_empty(const struct srv6_path *path)
{
	return !path->via.family && !path->dev[0] && !path->encap_type && !path->flags;
}

bool srv6_path_matches(const struct srv6_path *selector, const struct srv6_path *path)
{
	return (!selector->ifindex || selector->ifindex == path->ifindex) &&
	       (!selector->via.family || srv6_addr_equal(&selector->via, &path->via)) &&
	       (!selector->encap_type || selector->encap_type == path->encap_type) &&
	       (!selector->seg6.mode || srv6_seg6_equal(&selector->seg6, &path->seg6));
}

bool srv6_path_fulfils(const struct srv6_path *wanted, const struct srv6_path *path)
{
	return (!wanted->ifindex || wanted->ifindex == path->ifindex) &&
	       srv6_addr_equal(&wanted->via, &path->via) &&
	       !((wanted->flags ^ path->flags) & RTNH_F_ONLINK) &&
	       wanted->encap_type == path->encap_type &&
	       srv6_seg6_equal(&wanted->seg6, &path->seg6);
}

bool srv6_path_needs_ipv6(const struct srv6_path *path)
{
	return path->seg6.mode && (path->seg6.mode->inserts || path->seg6.mode->local);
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

int srv6_path_parse_via(const char *word, struct srv6_words *words, struct srv6_path *path,
			struct srv6_error *err)
{
	const int family = *word != 'i'		? 0 :
			   streq(word, "inet6") ? AF_INET6 :
			   streq(word, "inet")	? AF_INET :
						  0;

	if (family)
		word = srv6_words_value(words, "via", err);
	return word ? srv6_addr_parse(word, "via", family, &path->via, err) : -1;
}

int srv6_path_parse_encap(const char *word, struct srv6_words *words, struct srv6_path *path,
			  struct srv6_error *err)
{
	const bool local = streq(word, "seg6local");

	if (!local && !streq(word, "seg6"))
		return srv6_bad_input(err, "cannot make encap '%s'; expected seg6 or seg6local",
				      word);
	if (path->encap_type)
		return srv6_bad_input(err, "the encapsulation is given twice");
	path->encap_type = local ? LWTUNNEL_ENCAP_SEG6_LOCAL : LWTUNNEL_ENCAP_SEG6;
	return srv6_seg6_parse(words, local, &path->seg6, err);
}

int srv6_path_resolve(const struct srv6_devices *devices, struct srv6_path *path,
		      struct srv6_error *err)
{
	struct srv6_seg6 *seg6 = &path->seg6;

	if (path->dev[0] && srv6_device_index(devices, path->dev, &path->ifindex, err))
		return -1;
	return srv6_seg6_has(seg6, SRV6_OIF) ?
		       srv6_device_index(devices, seg6->oif, &seg6->values[SRV6_OIF].number, err) :
		       0;
}

bool srv6_path_decode_encap(uint16_t type, const struct nlattr *body, struct srv6_path *path)
{
	const bool local = type == LWTUNNEL_ENCAP_SEG6_LOCAL;

	path->encap_type = type;
	return body && (local || type == LWTUNNEL_ENCAP_SEG6) &&
	       srv6_seg6_decode(body, local, &path->seg6) &&
	       !srv6_seg6_has(&path->seg6, SRV6_PROGRAM);
}
