// SPDX-License-Identifier: GPL-2.0-only
/* A path and its encapsulation. */
#include <srv6/names.h>
#include <srv6/print.h>

void srv6_print_dev(struct srv6_printer *printer, const char *key, unsigned int ifindex)
{
	typeof(printer->names[0]) *slot = &printer->names[ifindex % ARRAY_SIZE(printer->names)];

	if (slot->ifindex != ifindex) {
		const struct srv6_device *known =
			printer->devices ? srv6_devices_indexed(printer->devices, ifindex) : NULL;

		if (known)
			memcpy(slot->name, known->name, sizeof(slot->name));
		else if (!if_indextoname(ifindex, slot->name))
			snprintf(slot->name, sizeof(slot->name), "if%u", ifindex);
		slot->ifindex = ifindex;
	}
	emit_word(&printer->out, key, key, slot->name);
}

void srv6_print_addr(struct emitter *out, const char *key, const char *keyword,
		     const struct srv6_addr *addr)
{
	char text[SRV6_ADDR_TEXT];

	if (addr->family)
		emit_string(out, key, keyword, srv6_addr_format(addr, text));
}

void srv6_print_name(struct emitter *out, const char *key, const char *keyword,
		     enum srv6_names kind, uint32_t value)
{
	char text[SRV6_NUMBER_TEXT];

	emit_word(out, key, keyword, srv6_name_format(kind, value, text));
}

static void print_srh(struct emitter *out, const struct srv6_seg6 *seg6)
{
	const bool local = seg6->mode->local;

	if (local)
		emit_open(out, "srh", '{');
	emit_open(out, "segs", '[');
	for (unsigned int i = 0; i < seg6->count; i++) {
		const struct srv6_addr segment = srv6_addr_from(AF_INET6, &seg6->segments[i]);
		char text[SRV6_ADDR_TEXT];

		emit_item(out, local ? "srh segs" : "segs", ',', !i,
			  srv6_addr_format(&segment, text));
	}
	emit_close(out, ']');
	if (srv6_seg6_has(seg6, SRV6_HMAC))
		emit_number(out, "hmac", "hmac", seg6->values[SRV6_HMAC].number);
	if (local)
		emit_close(out, '}');
}

static void print_counters(struct srv6_printer *printer, const struct srv6_seg6 *seg6)
{
	struct emitter *out = &printer->out;

	emit_bool(out, "count", true, "count");
	if (!printer->stats)
		return;
	emit_open(out, "stats64", '{');
	emit_number(out, "packets", "packets", seg6->packets);
	emit_number(out, "bytes", "bytes", seg6->bytes);
	emit_number(out, "errors", "errors", seg6->errors);
	emit_close(out, '}');
}

static void print_flavors(struct emitter *out, uint32_t flavors)
{
	emit_open(out, "flavors", '[');
	for (int flavor = 0; flavor < SRV6_NFLAVORS; flavor++)
		if ((flavors & SRV6_BIT(flavor)) && srv6_flavor_names[flavor])
			emit_item(out, "flavors", ',', flavor == __builtin_ctz(flavors),
				  srv6_flavor_names[flavor]);
	emit_close(out, ']');
}

static void print_param(struct srv6_printer *printer, const struct srv6_seg6 *seg6,
			enum srv6_param param)
{
	const union srv6_value *value = &seg6->values[param];
	const char *name = srv6_params[param].name;
	struct emitter *out = &printer->out;

	switch (srv6_params[param].kind) {
	case SRV6_VALUE_SEGMENTS:
		print_srh(out, seg6);
		break;
	case SRV6_VALUE_KEY:
		break;
	case SRV6_VALUE_TABLE:
		srv6_print_name(out, name, name, SRV6_NAMES_TABLE, value->number);
		break;
	case SRV6_VALUE_IPV4:
	case SRV6_VALUE_IPV6:
		srv6_print_addr(out, name, name, &value->addr);
		break;
	case SRV6_VALUE_DEVICE:
		srv6_print_dev(printer, name, value->number);
		break;
	case SRV6_VALUE_PROGRAM:
		emit_word(out, name, name, *seg6->program ? seg6->program : "unnamed");
		break;
	case SRV6_VALUE_COUNTERS:
		print_counters(printer, seg6);
		break;
	case SRV6_VALUE_FLAVORS:
		print_flavors(out, value->number);
		break;
	case SRV6_VALUE_BITS:
		emit_number(out, name, name, value->number);
		break;
	}
}

static void print_encap(struct srv6_printer *printer, const struct srv6_path *path)
{
	const struct srv6_seg6 *seg6 = &path->seg6;
	struct emitter *out = &printer->out;

	emit_open(out, "encap", '{');
	emit_string(out, "encap_type", seg6->mode ? "encap" : NULL,
		    srv6_encap_name(path->encap_type));
	if (seg6->mode) {
		const char *keyword = seg6->mode->local ? "action" : "mode";

		emit_string(out, keyword, keyword, seg6->mode->name);
		for (unsigned int left = seg6->has; left; left &= left - 1)
			print_param(printer, seg6, __builtin_ctz(left));
	}
	emit_close(out, '}');
}

static void print_flags(struct emitter *out, uint8_t flags)
{
	/* Offload state is shown in JSON only: no command sets it. */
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
	if (path->via.family == family) {
		emit_string(out, "gateway", "via", printer->via_text);
	} else if (path->via.family) {
		emit_open(out, "via", '{');
		emit_string(out, "family", "via", "inet6");
		emit_string(out, "host", "", printer->via_text);
		emit_close(out, '}');
	}
	if (path->ifindex)
		srv6_print_dev(printer, "dev", path->ifindex);
	if (weighted)
		emit_number(out, "weight", "weight", path->weight);
	print_flags(out, path->flags & (printer->configuration ? RTNH_F_ONLINK : UINT8_MAX));
}
