// SPDX-License-Identifier: GPL-2.0-only
/*
 * Printing code that all kinds of object share: listings, dry runs, the labels that name an object
 * in messages, and common fields such as devices and addresses.
 */
#include <srv6/object.h>

const char *srv6_printer_device_name(struct srv6_printer *printer, unsigned int ifindex)
{
	struct srv6_cached_name *slot = &printer->names[ifindex % ARRAY_SIZE(printer->names)];
	const struct srv6_device *known = NULL;

	if (slot->ifindex != ifindex) {
		if (printer->devices)
			known = srv6_devices_indexed(printer->devices, ifindex);
		if (known)
			memcpy(slot->name, known->name, sizeof(slot->name));
		else if (!if_indextoname(ifindex, slot->name))
			snprintf(slot->name, sizeof(slot->name), "if%u", ifindex);
		slot->ifindex = ifindex;
	}
	return slot->name;
}

void srv6_print_dev(struct srv6_printer *printer, const char *key, unsigned int ifindex)
{
	emit_word(&printer->out, key, key, srv6_printer_device_name(printer, ifindex));
}

void srv6_print_addr(struct emitter *out, const char *key, const char *keyword,
		     const struct srv6_addr *addr)
{
	char text[SRV6_ADDR_TEXT];

	if (addr->family)
		emit_string(out, key, keyword, srv6_addr_format(addr, text));
}

void srv6_print_name(struct srv6_printer *printer, const char *key, const char *keyword,
		     enum srv6_names kind, uint32_t value)
{
	char text[SRV6_DECIMAL_TEXT];
	const char *name = text;

	/*
	 * As in ip, a route preference is printed by name even in numeric output, and a tos that is
	 * printed as a number is in hexadecimal.
	 */
	if (printer->numeric && kind != SRV6_NAMES_PREF)
		srv6_decimal(text, value);
	else
		name = srv6_name_format(kind, value, text);
	if (name == text && kind == SRV6_NAMES_TOS)
		snprintf(text, sizeof(text), "0x%02x", value);
	emit_word(&printer->out, key, keyword, name);
}

void srv6_print_change(struct srv6_printer *printer, const struct srv6_change *change)
{
	const int family = srv6_change_unsaid_family(change);

	if (family)
		emit_string(&printer->out, NULL, "", family == AF_INET ? "-4" : "-6");
	emit_string(&printer->out, "object", "", change->object->name);
	emit_string(&printer->out, "action", "", srv6_verb_name(change->object, change->verb));
	change->object->print(printer, change);
}

static void open_list(struct emitter *out)
{
	if (!out->depth)
		emit_open(out, "", '[');
}

void srv6_print_item_begin(struct srv6_printer *printer, const char *action)
{
	open_list(&printer->out);
	emit_open(&printer->out, "", '{');
	if (action)
		emit_string(&printer->out, "action", "would", action);
}

void srv6_print_item_end(struct srv6_printer *printer)
{
	emit_close(&printer->out, '}');
	emit_end_line(&printer->out);
}

void srv6_print_item(struct srv6_printer *printer, const char *action,
		     const struct srv6_change *change)
{
	srv6_print_item_begin(printer, action);
	change->object->print(printer, change);
	srv6_print_item_end(printer);
}

void srv6_print_list_end(struct srv6_printer *printer)
{
	open_list(&printer->out);
	emit_close(&printer->out, ']');
}

int srv6_print_found(const struct srv6_change *found, void *printer, struct srv6_error *err)
{
	srv6_print_item(printer, ((const struct srv6_printer *)printer)->action, found);
	return 0;
}

struct listing {
	const struct srv6_change *selector;
	struct srv6_printer *printer;
};

static int print_if_selected(const struct srv6_change *found, void *arg, struct srv6_error *err)
{
	const struct listing *listing = arg;

	if (srv6_change_matches(listing->selector, found))
		srv6_print_item(listing->printer, NULL, found);
	return 0;
}

int srv6_change_show(const struct srv6_scope *scope, const struct srv6_change *query,
		     struct srv6_printer *printer, struct srv6_error *err)
{
	struct listing listing = { query, printer };

	if (query->object->show)
		return query->object->show(scope, query, printer, err);
	return query->object->dump(scope, print_if_selected, &listing, err);
}

const char *srv6_change_label(const struct srv6_change *change, char text[SRV6_LABEL_TEXT])
{
	struct srv6_printer printer = { .configuration = true };

	if (change->object->label) {
		change->object->label(change, text);
		return text;
	}
	snprintf(text, SRV6_LABEL_TEXT, "%s ", change->object->name);
	printer.out.file = fmemopen(text, SRV6_LABEL_TEXT, "a");
	if (printer.out.file) {
		change->object->print(&printer, change);
		fclose(printer.out.file);
	}
	return text;
}
