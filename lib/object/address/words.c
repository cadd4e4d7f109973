// SPDX-License-Identifier: GPL-2.0-only
/* An address, from and to the words of ip-address(8). */
#include "address.h"

struct parser {
	struct address *address;
	const struct srv6_scope *scope;
	char dev[IFNAMSIZ];
	struct srv6_prefix peer;
	bool has_scope, derives_broadcast;
};

static int parse_local(const char *word, void *arg, struct srv6_error *err)
{
	const struct parser *parser = arg;

	return srv6_prefix_parse(word, parser->scope->family, &parser->address->local, err);
}

static int parse_peer(const char *word, void *arg, struct srv6_error *err)
{
	struct parser *parser = arg;

	return srv6_prefix_parse(word, parser->scope->family, &parser->peer, err);
}

static int parse_dev(const char *word, void *arg, struct srv6_error *err)
{
	struct parser *parser = arg;

	return srv6_link_parse_name(word, parser->dev, err);
}

static int parse_broadcast(const char *word, void *arg, struct srv6_error *err)
{
	struct parser *parser = arg;

	parser->derives_broadcast = streq(word, "+");
	if (parser->derives_broadcast)
		return 0;
	return srv6_addr_parse(word, "broadcast", AF_INET, &parser->address->broadcast, err);
}

static int parse_label(const char *word, void *arg, struct srv6_error *err)
{
	const struct parser *parser = arg;

	if (!*word || strlen(word) >= IFNAMSIZ || strpbrk(word, " \t\r\n"))
		return srv6_bad_input(err, "a label takes 1 to %d bytes, and no blank",
				      IFNAMSIZ - 1);
	memcpy(parser->address->label, word, strlen(word) + 1);
	return 0;
}

static int parse_scope(const char *word, void *arg, struct srv6_error *err)
{
	struct parser *parser = arg;

	parser->has_scope = true;
	return srv6_name_parse(SRV6_NAMES_SCOPE, word, &parser->address->scope, err);
}

static int parse_metric(const char *word, void *arg, struct srv6_error *err)
{
	const struct parser *parser = arg;

	return srv6_parse_u32(word, "metric", 0, UINT32_MAX, &parser->address->metric, err);
}

static int parse_nodad(const char *word, void *arg, struct srv6_error *err)
{
	const struct parser *parser = arg;

	parser->address->flags |= IFA_F_NODAD;
	return 0;
}

static int parse_noprefixroute(const char *word, void *arg, struct srv6_error *err)
{
	const struct parser *parser = arg;

	parser->address->flags |= IFA_F_NOPREFIXROUTE;
	return 0;
}

static int parse_valid(const char *word, void *arg, struct srv6_error *err)
{
	if (!streq(word, "forever"))
		return srv6_bad_input(err, "an address that expires is ip's to make");
	return 0;
}

/* With 0 the kernel does not choose it as a source. */
static int parse_preferred(const char *word, void *arg, struct srv6_error *err)
{
	const struct parser *parser = arg;

	if (!streq(word, "0"))
		return parse_valid(word, arg, err);
	parser->address->flags |= IFA_F_DEPRECATED;
	return 0;
}

static const struct srv6_keyword keywords[] = {
	{ "", parse_local, .bare = true },
	{ "local", parse_local, .is_alias = true },
	{ "dev", parse_dev },
	{ "peer", parse_peer },
	{ "broadcast", parse_broadcast },
	{ "brd", parse_broadcast, .is_alias = true },
	{ "label", parse_label },
	{ "scope", parse_scope },
	{ "metric", parse_metric },
	{ "nodad", parse_nodad, .bare = true },
	{ "noprefixroute", parse_noprefixroute, .bare = true },
	{ "preferred_lft", parse_preferred },
	{ "valid_lft", parse_valid, .is_alias = true },
	{},
};

/* That which ip gives an IPv4 address. The kernel alone decides that of an IPv6 one. */
static uint32_t usual_scope(const struct address *address)
{
	const struct srv6_addr *addr = &address->local.addr;

	return addr->family == AF_INET && addr->bytes[0] == IN_LOOPBACKNET ? RT_SCOPE_HOST :
									     RT_SCOPE_UNIVERSE;
}

static void derive_broadcast(struct address *address)
{
	uint32_t bits;

	/* A /31 has none. */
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
		return srv6_bad_input(err, "the peer is no %s address",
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
		{ "", parse_dev, .bare = true },
		{ "dev", parse_dev },
		{},
	};
	struct parser parser = { srv6_model(change), scope };
	const bool is_query = change->verb == SRV6_LIST;
	struct srv6_device device;

	if (srv6_parse_keywords(words, is_query ? selector : keywords, &parser, err))
		return -1;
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

static void print_prefix(struct emitter *out, const struct address *address)
{
	char text[SRV6_ADDR_TEXT];

	emit_string(out, "family", NULL, address->local.addr.family == AF_INET ? "inet" : "inet6");
	srv6_print_addr(out, "local", address->peer.family ? "" : NULL, &address->local.addr);
	srv6_print_addr(out, "address", NULL, &address->peer);
	emit_number(out, "prefixlen", NULL, address->local.len);
	srv6_addr_format(address->peer.family ? &address->peer : &address->local.addr, text);
	srv6_append(text, sizeof(text), "/%u", address->local.len);
	emit_string(out, NULL, address->peer.family ? "peer" : "", text);
}

/* After a #, since `address add` does not take these. */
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
	const struct address *address = srv6_model(change);
	struct emitter *out = &printer->out;

	print_prefix(out, address);
	srv6_print_dev(printer, "dev", address->ifindex);
	if (change->verb == SRV6_DEL)
		return;
	srv6_print_addr(out, "broadcast", "broadcast", &address->broadcast);
	if (*address->label &&
	    !streq(address->label, srv6_printer_device_name(printer, address->ifindex)))
		emit_word(out, "label", "label", address->label);
	if (address->scope != usual_scope(address))
		srv6_print_name(printer, "scope", "scope", SRV6_NAMES_SCOPE, address->scope);
	if (address->metric)
		emit_number(out, "metric", "metric", address->metric);
	if (address->flags & IFA_F_NODAD)
		emit_bool(out, "nodad", true, "nodad");
	if (address->flags & IFA_F_NOPREFIXROUTE)
		emit_bool(out, "noprefixroute", true, "noprefixroute");
	if (address->flags & IFA_F_DEPRECATED)
		emit_number(out, "preferred_lft", "preferred_lft", 0);
	if (!printer->configuration)
		print_state(out, address);
}

/* {"local": A, "address": B, "prefixlen": N} gives `A peer B/N`. */
static int read_length(struct srv6_entry *entry, const char *key, json_t *value,
		       struct srv6_error *err)
{
	return srv6_entry_join(entry, "/", key, value, err);
}

const struct srv6_field address_fields[] = {
	{ "local", srv6_field_word, NULL, SRV6_FIELD_FIRST, .required = true },
	{ "address", srv6_field_word, "peer", SRV6_FIELD_FIRST },
	{ "prefixlen", read_length, NULL, SRV6_FIELD_FIRST },
	{ "nodad", srv6_field_flag },
	{ "noprefixroute", srv6_field_flag },
	{},
};
