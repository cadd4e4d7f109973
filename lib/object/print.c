// SPDX-License-Identifier: GPL-2.0-only
/* Nexthops, devices, keys, and a change of any object. */
#include <srv6/print.h>

static void print_group(struct emitter *out, const struct srv6_nexthop *nexthop)
{
	emit_open(out, "group", '[');
	for (unsigned int i = 0; i < nexthop->nmembers; i++) {
		const uint32_t id = nexthop->members[i].id, weight = nexthop->members[i].weight;
		char text[24];

		snprintf(text, sizeof(text), "%u", id);
		if (weight > 1)
			srv6_append(text, sizeof(text), ",%u", weight);
		if (!out->json)
			emit_item(out, "group", '/', !i, text);
		emit_open(out, "", '{');
		emit_number(out, "id", NULL, id);
		if (weight > 1)
			emit_number(out, "weight", NULL, weight);
		emit_close(out, '}');
	}
	emit_close(out, ']');
	if (!nexthop->resilient)
		return;
	emit_string(out, "type", "type", "resilient");
	emit_open(out, "resilient_args", '{');
	for (int i = 0; i < SRV6_NRESILIENCE; i++)
		emit_number(out, srv6_resilience_names[i], srv6_resilience_names[i],
			    nexthop->resilience[i]);
	emit_close(out, '}');
}

void srv6_print_nexthop(struct srv6_printer *printer, const struct srv6_nexthop *nexthop)
{
	const bool ipv6 = nexthop->family == AF_INET6;
	struct emitter *out = &printer->out;

	if (nexthop->id)
		emit_number(out, "id", "id", nexthop->id);
	/* Words need it only where nothing else tells. */
	if (nexthop->family)
		emit_string(out, "family",
			    ipv6 && !nexthop->path.via.family &&
					    !srv6_path_needs_ipv6(&nexthop->path) ?
				    "family" :
				    NULL,
			    ipv6 ? "inet6" : "inet");
	if (nexthop->nmembers)
		print_group(out, nexthop);
	else if (nexthop->blackhole)
		emit_bool(out, "blackhole", true, "blackhole");
	else if (nexthop->family)
		srv6_print_path(printer, nexthop->family, &nexthop->path, false);
	if (nexthop->fdb)
		emit_bool(out, "fdb", true, "fdb");
	if (nexthop->proto && !printer->configuration)
		srv6_print_name(out, "protocol", "proto", SRV6_NAMES_PROTO, nexthop->proto);
	if (nexthop->undescribed) {
		emit_string(out, "undescribed", "undescribed",
			    nexthop->nmembers ? "group" : "encap");
		printer->incomplete++;
	}
}

void srv6_print_device(struct srv6_printer *printer, const struct srv6_device *device)
{
	struct emitter *out = &printer->out;

	emit_word(out, "ifname", "", device->name);
	if (device->kind == SRV6_DEVICE_VRF) {
		emit_number(out, "table", "table", device->table);
	} else {
		if (*device->link)
			emit_word(out, "link", "link", device->link);
		else
			emit_string(out, NULL, "", "(link in another namespace)");
		emit_number(out, "id", "id", device->id);
		emit_string(out, "protocol", "protocol", srv6_vlan_protocol_name(device->protocol));
		emit_bool(out, "reorder_hdr", device->reorder_hdr,
			  device->reorder_hdr ? "reorder_hdr on" : "reorder_hdr off");
	}
	emit_bool(out, "up", device->facts.up, device->facts.up ? "up" : "down");
}

void srv6_print_key(struct srv6_printer *printer, const struct srv6_hmac *key)
{
	struct emitter *out = &printer->out;
	char text[4 * sizeof(key->secret) + 1] = "";

	emit_number(out, "hmac", "", key->id);
	if (!key->len)
		return;
	emit_string(out, "algo", "", srv6_hmac_algorithm_name(key->algorithm));
	for (unsigned int i = 0; i < key->len; i++) {
		const uint8_t byte = key->secret[i];

		srv6_append(text, sizeof(text),
			    byte > ' ' && byte <= '~' && byte != '\\' ? "%c" : "\\x%02x", byte);
	}
	if (printer->secrets)
		emit_word(out, "secret", "secret", text);
}

/* Words for a delete name only what it needs. */
static void print_body(struct srv6_printer *printer, const struct srv6_change *change)
{
	const bool brief = !printer->out.json && change->verb != SRV6_ADD;
	struct emitter *out = &printer->out;
	struct srv6_addr tunsrc;

	switch (change->object) {
	case SRV6_OBJECT_ROUTE:
		if (change->verb == SRV6_FLUSH)
			emit_string(out, NULL, "", "...");
		else
			srv6_print_route(printer, &change->route);
		break;
	case SRV6_OBJECT_NEXTHOP:
		srv6_print_nexthop(printer, &change->nexthop);
		break;
	case SRV6_OBJECT_TUNSRC:
		tunsrc = srv6_addr_from(AF_INET6, &change->tunsrc);
		srv6_print_addr(out, "tunsrc", change->verb == SRV6_DEL ? NULL : "", &tunsrc);
		break;
	case SRV6_OBJECT_HMAC:
		srv6_print_key(printer, &change->key);
		break;
	default:
		if (!brief) {
			srv6_print_device(printer, &change->device);
			break;
		}
		emit_word(out, NULL, "", change->device.name);
		if (change->verb == SRV6_CHANGE && change->object == SRV6_OBJECT_VLAN)
			emit_string(out, NULL, "reorder_hdr",
				    change->device.reorder_hdr ? "on" : "off");
		if (change->verb == SRV6_CHANGE)
			emit_string(out, NULL, "", change->device.facts.up ? "up" : "down");
	}
}

void srv6_print_change(struct srv6_printer *printer, const struct srv6_change *change)
{
	emit_string(&printer->out, "object", "", srv6_object_name(change->object));
	emit_string(&printer->out, "action", "", srv6_verb_name(change->object, change->verb));
	print_body(printer, change);
}
