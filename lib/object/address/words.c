// SPDX-License-Identifier: GPL-2.0-only
/* Parses and prints an address in the syntax of ip-address(8). */
#include <srv6/keywords.h>

#include "address.h"

struct parser {
	struct address *address;
	const struct srv6_scope *scope;
	char dev[IFNAMSIZ];
	struct srv6_prefix peer;
	bool has_scope, derives_broadcast;
};

static int parse_local(struct srv6_parser *p, const char *word)
{
	const struct parser *parser = p->context;

	return srv6_prefix_parse(word, parser->scope->family, &parser->address->local, p->err);
}

static int parse_peer(struct srv6_parser *p, const char *word)
{
	struct parser *parser = p->context;

	return srv6_prefix_parse(word, parser->scope->family, &parser->peer, p->err);
}

static int parse_dev(struct srv6_parser *p, const char *word)
{
	struct parser *parser = p->context;

	return srv6_link_parse_name(word, parser->dev, p->err);
}

static int parse_broadcast(struct srv6_parser *p, const char *word)
{
	struct parser *parser = p->context;

	parser->derives_broadcast = streq(word, "+");
	if (parser->derives_broadcast)
		return 0;
	return srv6_addr_parse(word, "broadcast", AF_INET, &parser->address->broadcast, p->err);
}

static int parse_label(struct srv6_parser *p, const char *word)
{
	const struct parser *parser = p->context;

	if (!*word || strlen(word) >= IFNAMSIZ || strpbrk(word, " \t\r\n"))
		return srv6_bad_input(p->err, "a label takes 1 to %d bytes, and no blank",
				      IFNAMSIZ - 1);
	memcpy(parser->address->label, word, strlen(word) + 1);
	return 0;
}

static int parse_valid(struct srv6_parser *p, const char *word)
{
	if (!streq(word, "forever"))
		return srv6_bad_input(
			p->err,
			"an address that expires is ip's to make; srv6ctl adds only permanent addresses");
	return 0;
}

/* `preferred_lft 0` deprecates the address, so that the kernel avoids it as a source address. */
static int parse_preferred(struct srv6_parser *p, const char *word)
{
	const struct parser *parser = p->context;

	if (!streq(word, "0"))
		return parse_valid(p, word);
	parser->address->flags |= IFA_F_DEPRECATED;
	return 0;
}

/*
 * Returns the default scope, which for an IPv4 address is the one that ip chooses. The kernel alone
 * decides the scope of an IPv6 address, so the model always has RT_SCOPE_UNIVERSE for IPv6.
 */
static uint32_t usual_scope(const struct address *address)
{
	const struct srv6_addr *addr = &address->local.addr;

	return addr->family == AF_INET && addr->bytes[0] == IN_LOOPBACKNET ? RT_SCOPE_HOST :
									     RT_SCOPE_UNIVERSE;
}

static void print_prefix(struct srv6_printer *printer, const void *model)
{
	const struct address *address = model;
	struct emitter *out = &printer->out;
	char text[SRV6_ADDR_TEXT];

	emit_string(out, "family", NULL, address->local.addr.family == AF_INET ? "inet" : "inet6");
	srv6_print_addr(out, "local", address->peer.family ? "" : NULL, &address->local.addr);
	srv6_print_addr(out, "address", NULL, &address->peer);
	emit_number(out, "prefixlen", NULL, address->local.len);
	srv6_addr_format(address->peer.family ? &address->peer : &address->local.addr, text);
	srv6_append(text, sizeof(text), "/%u", address->local.len);
	emit_string(out, NULL, address->peer.family ? "peer" : "", text);
}

static void print_dev(struct srv6_printer *printer, const void *model)
{
	const struct address *address = model;

	srv6_print_dev(printer, "dev", address->ifindex);
}

static void print_broadcast(struct srv6_printer *printer, const void *model)
{
	const struct address *address = model;

	srv6_print_addr(&printer->out, "broadcast", "broadcast", &address->broadcast);
}

static void print_label(struct srv6_printer *printer, const void *model)
{
	const struct address *address = model;

	if (*address->label &&
	    !streq(address->label, srv6_printer_device_name(printer, address->ifindex)))
		emit_word(&printer->out, "label", "label", address->label);
}

static void print_scope(struct srv6_printer *printer, const void *model)
{
	const struct address *address = model;

	if (address->scope != usual_scope(address))
		srv6_print_name(printer, "scope", "scope", SRV6_NAMES_SCOPE, address->scope);
}

static void print_preferred(struct srv6_printer *printer, const void *model)
{
	const struct address *address = model;

	if (address->flags & IFA_F_DEPRECATED)
		emit_number(&printer->out, "preferred_lft", "preferred_lft", 0);
}

const struct srv6_keyword address_keywords[] = {
	{ "", .parse = parse_local, print_prefix, .bare = true },
	{ "local", .parse = parse_local, .is_variant = true, .is_unlisted = true },
	{ "dev", .parse = parse_dev, print_dev },
	{ "peer", .parse = parse_peer },
	{ "broadcast", .parse = parse_broadcast, print_broadcast, { "brd" }, .is_detail = true },
	{ "label", .parse = parse_label, print_label, .is_detail = true },
	{ "scope", SRV6_NAMED(struct address, scope, SRV6_NAMES_SCOPE), .print = print_scope,
	  .is_detail = true },
	{ "metric", SRV6_NUMBER(struct address, metric, 0, UINT32_MAX), .is_detail = true },
	{ "nodad", SRV6_FLAG_BIT(struct address, flags, IFA_F_NODAD), .is_detail = true },
	{ "noprefixroute", SRV6_FLAG_BIT(struct address, flags, IFA_F_NOPREFIXROUTE),
	  .is_detail = true },
	{ "preferred_lft", .parse = parse_preferred, print_preferred, .is_detail = true },
	{ "valid_lft", .parse = parse_valid, .is_unlisted = true },
	{},
};

static void derive_broadcast(struct address *address)
{
	uint32_t bits;

	/* A /31 or a /32 has no broadcast address. */
	if (address->local.len > 30)
		return;
	memcpy(&bits, address->local.addr.bytes, sizeof(bits));
	bits |= htonl(UINT32_MAX >> address->local.len);
	address->broadcast = srv6_addr_from(AF_INET, &bits);
}

static int complete(struct parser *parser, struct srv6_error *err)
{
	static const uint8_t zeros[16];
	struct address *address = parser->address;
	const struct srv6_addr *addr = &address->local.addr;
	const bool is_ipv4 = addr->family == AF_INET;

	if (!addr->family || !*parser->dev)
		return srv6_bad_input(err, "expected an address, and 'dev' with its device");
	if (!memcmp(addr->bytes, zeros, sizeof(zeros)) ||
	    (is_ipv4 ? addr->bytes[0] >> 4 == 0xe : addr->bytes[0] == 0xff))
		return srv6_bad_input(err, "a device's address must be a unicast address");
	if (parser->peer.addr.family && parser->peer.addr.family != addr->family)
		return srv6_bad_input(err, "the peer is not an %s address",
				      srv6_family_name(addr->family));
	if (!is_ipv4 && (address->broadcast.family || parser->derives_broadcast || *address->label))
		return srv6_bad_input(err,
				      "only an IPv4 address has a broadcast address or a label");
	if (is_ipv4 && (address->flags & IFA_F_NODAD))
		return srv6_bad_input(err, "'nodad' is for an IPv6 address");

	if (parser->peer.addr.family)
		address->local.len = parser->peer.len;
	if (!srv6_addr_equal(&parser->peer.addr, addr))
		address->peer = parser->peer.addr;
	if (parser->derives_broadcast)
		derive_broadcast(address);
	if (!parser->has_scope || !is_ipv4)
		address->scope = usual_scope(address);
	return 0;
}

int address_parse(struct srv6_words *words, const struct srv6_scope *scope,
		  struct srv6_change *change, struct srv6_error *err)
{
	static const struct srv6_keyword selector[] = {
		{ "", .parse = parse_dev, .bare = true },
		{ "dev", .parse = parse_dev, .is_variant = true },
		{},
	};
	struct parser parser = { srv6_model(change), scope };
	const bool is_query = change->verb == SRV6_LIST;
	struct srv6_parser reader = { words,
				      is_query ? selector : address_keywords,
				      parser.address,
				      SRV6_VERB(change->verb),
				      err,
				      &parser };
	struct srv6_device device;

	if (srv6_parse_keywords(&reader))
		return -1;
	parser.has_scope = srv6_parser_was_given(&reader, "scope");
	if (!is_query && complete(&parser, err))
		return -1;
	parser.address->flags |= IFA_F_PERMANENT;
	if (!*parser.dev)
		return 0;
	if (srv6_device_get(scope->nl, scope->devices, parser.dev, SRV6_DEVICE_OTHER, &device, err))
		return -1;
	parser.address->ifindex = device.facts.ifindex;
	if (parser.address->local.addr.family == AF_INET && !*parser.address->label)
		memcpy(parser.address->label, device.name, strlen(device.name));
	return 0;
}

/*
 * Prints flags such as `tentative` after a #, as a comment, since `address add` does not take them.
 */
static void print_state(struct emitter *out, const struct address *address)
{
	const bool is_ipv4 = address->local.addr.family == AF_INET;
	const struct {
		const char *name;
		bool holds;
	} states[] = {
		{ "dynamic", !(address->flags & IFA_F_PERMANENT) },
		{ "secondary", is_ipv4 && (address->flags & IFA_F_SECONDARY) },
		{ "tentative", address->flags & IFA_F_TENTATIVE },
		{ "dadfailed", address->flags & IFA_F_DADFAILED },
	};
	const char *mark = "#";

	for (size_t i = 0; i < ARRAY_SIZE(states); i++) {
		if (!states[i].holds)
			continue;
		if (mark)
			emit_string(out, NULL, "", mark);
		emit_bool(out, states[i].name, true, states[i].name);
		mark = NULL;
	}
}

void address_print(struct srv6_printer *printer, const struct srv6_change *change)
{
	srv6_print_keywords(printer, address_keywords, srv6_model(change), SRV6_VERB(change->verb));
	if (change->verb != SRV6_DEL && !printer->configuration)
		print_state(&printer->out, srv6_model(change));
}

/*
 * Appends "/N" to the previous word, so that {"local": A, "address": B, "prefixlen": N} becomes `A
 * peer B/N`.
 */
static int read_length(struct srv6_entry *entry, const char *key, json_t *value,
		       struct srv6_error *err)
{
	return srv6_entry_join(entry, "/", key, value, err);
}

const struct srv6_field address_fields[] = {
	{ "local", srv6_field_word, NULL, SRV6_FIELD_FIRST, .required = true },
	{ "address", srv6_field_word, "peer", SRV6_FIELD_FIRST },
	{ "prefixlen", read_length, NULL, SRV6_FIELD_FIRST },
	{},
};
