// SPDX-License-Identifier: GPL-2.0-only
/*
 * Prints the mode and parameters of a seg6 or seg6local encapsulation, as words or in iproute2's
 * JSON format.
 */
#include <srv6/print.h>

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
	bool first = true;

	emit_open(out, "flavors", '[');
	for (int flavor = 0; flavor < SRV6_NFLAVORS; flavor++) {
		if (!(flavors & SRV6_BIT(flavor)) || !srv6_flavor_names[flavor])
			continue;
		emit_item(out, "flavors", ',', first, srv6_flavor_names[flavor]);
		first = false;
	}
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
	case SRV6_VALUE_KEY: /* print_srh() prints the HMAC key with the segments */
		break;
	case SRV6_VALUE_TABLE:
		srv6_print_name(printer, name, name, SRV6_NAMES_TABLE, value->number);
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

void srv6_print_seg6(struct srv6_printer *printer, const struct srv6_seg6 *seg6)
{
	const char *keyword = seg6->mode->local ? "action" : "mode";

	emit_string(&printer->out, keyword, keyword, seg6->mode->name);
	for (unsigned int left = srv6_seg6_is_only_mode(seg6) ? 0 : seg6->has; left;)
		print_param(printer, seg6, srv6_params_take(&left));
}
