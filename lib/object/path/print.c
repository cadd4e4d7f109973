// SPDX-License-Identifier: GPL-2.0-only
/*
 * Prints one path of a route or a nexthop, as words or in iproute2's JSON format: its
 * encapsulation, gateway, device, weight and flags.
 */
#include <srv6/print.h>

static void print_encap(struct srv6_printer *printer, const struct srv6_path *path)
{
	const bool described = path->seg6.mode != NULL;
	struct emitter *out = &printer->out;

	emit_open(out, "encap", '{');
	emit_string(out, "encap_type", srv6_path_is_srv6(path) ? "encap" : NULL,
		    srv6_encap_name(path->encap_type));
	if (described)
		srv6_print_seg6(printer, &path->seg6);
	emit_close(out, '}');
}

static void print_flags(struct emitter *out, uint8_t flags)
{
	/* The flag `offload` is printed in JSON only, since no command accepts it. */
	static const struct {
		uint8_t bit;
		const char *name, *keyword;
	} names[] = {
		{ RTNH_F_DEAD, "dead", "" },
		{ RTNH_F_ONLINK, "onlink", "" },
		{ RTNH_F_OFFLOAD, "offload", NULL },
		{ RTNH_F_LINKDOWN, "linkdown", "" },
	};

	emit_open(out, "flags", '[');
	for (size_t i = 0; flags && i < ARRAY_SIZE(names); i++)
		if (flags & names[i].bit)
			emit_string(out, "", names[i].keyword, names[i].name);
	emit_close(out, ']');
}

static void print_realms(struct srv6_printer *printer, uint32_t realms)
{
	char from[SRV6_NUMBER_TEXT], to[SRV6_NUMBER_TEXT], both[160];
	struct emitter *out = &printer->out;

	if (!out->json && realms >> 16) {
		snprintf(both, sizeof(both), "%s/%s",
			 srv6_name_format(SRV6_NAMES_REALM, realms >> 16, from),
			 srv6_name_format(SRV6_NAMES_REALM, (uint16_t)realms, to));
		emit_word(out, NULL, "realms", both);
		return;
	}
	emit_open(out, "flow", '{');
	if (realms >> 16)
		srv6_print_name(printer, "from", NULL, SRV6_NAMES_REALM, realms >> 16);
	srv6_print_name(printer, "to", "realm", SRV6_NAMES_REALM, (uint16_t)realms);
	emit_close(out, '}');
}

void srv6_print_path(struct srv6_printer *printer, int family, const struct srv6_path *path,
		     bool weighted)
{
	struct emitter *out = &printer->out;

	if (path->encap_type)
		print_encap(printer, path);
	if (path->via.family && !srv6_addr_equal(&path->via, &printer->via)) {
		printer->via = path->via;
		srv6_addr_format(&path->via, printer->via_text);
	}
	if (path->via.family && path->via.family == family) {
		emit_string(out, "gateway", "via", printer->via_text);
	} else if (path->via.family) {
		emit_open(out, "via", '{');
		emit_string(out, "family", "via", "inet6");
		emit_string(out, "host", "", printer->via_text);
		emit_close(out, '}');
	}
	if (path->ifindex)
		srv6_print_dev(printer, "dev", path->ifindex);
	if (path->realms)
		print_realms(printer, path->realms);
	if (weighted)
		emit_number(out, "weight", "weight", path->weight);
	/* A configuration has only `onlink`. The other flags are status that the kernel sets. */
	print_flags(out, printer->configuration ? path->flags & RTNH_F_ONLINK : path->flags);
}
