// SPDX-License-Identifier: GPL-2.0-only
/*
 * The `neighbour` object: configured ARP and NDP entries, and the addresses for which this host
 * answers as a proxy. A neighbour counts as configured if it is permanent, noarp, managed or
 * extern_learn. Entries that the kernel has learnt are ignored: they are not listed, and apply and
 * an undo overwrite them. apply marks its own neighbours with the protocol SRV6_OWNER.
 */
#include <errno.h>
#include <linux/neighbour.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include <srv6/address.h>
#include <srv6/entry.h>
#include <srv6/export.h>
#include <srv6/keywords.h>
#include <srv6/object.h>

#define SRV6_NDA_PROTOCOL 12 /* missing from kernel headers before 5.0 */
#define SRV6_NDA_FLAGS_EXT 15 /* this and the next are missing from kernel headers before 5.16 */
#define SRV6_NTF_EXT_MANAGED 1
#define DESCRIBED_FLAGS (NTF_PROXY | NTF_ROUTER | NTF_EXT_LEARNED)
#define FIXED_STATES (NUD_PERMANENT | NUD_NOARP)
#define STATE_FLAGS NTF_OFFLOADED

struct neighbour {
	unsigned int ifindex;
	struct srv6_addr addr;
	uint32_t flags; /* the kernel's NTF_* flags, such as NTF_PROXY */
	uint32_t proto;
	uint16_t state; /* NUD_PERMANENT or NUD_NOARP; 0 if the state is dynamic */
	bool is_managed; /* the kernel resolves the entry and keeps it fresh (NTF_EXT_MANAGED) */
	bool has_mac, is_undescribed;
	uint8_t mac[ETH_ALEN];
};

struct parser {
	struct neighbour *neighbour;
	int family;
	char dev[IFNAMSIZ];
};

static int parse_addr(struct srv6_parser *p, const char *word)
{
	const struct parser *parser = p->context;

	return srv6_addr_parse(word, "neighbour", parser->family, &parser->neighbour->addr, p->err);
}

static int parse_dev(struct srv6_parser *p, const char *word)
{
	struct parser *parser = p->context;

	return srv6_link_parse_name(word, parser->dev, p->err);
}

/* Parses a MAC address. As in ip, a byte may be written with a single hexadecimal digit. */
static int parse_lladdr(struct srv6_parser *p, const char *word)
{
	const struct parser *parser = p->context;
	struct nl_addr *parsed = NULL;
	const bool is_valid = !strchr(word, '/') && !nl_addr_parse(word, AF_LLC, &parsed) &&
			      nl_addr_get_len(parsed) == ETH_ALEN;

	if (is_valid)
		memcpy(parser->neighbour->mac, nl_addr_get_binary_addr(parsed), ETH_ALEN);
	nl_addr_put(parsed);
	if (!is_valid)
		return srv6_bad_input(p->err,
				      "'%s' is not a MAC address, such as 02:00:00:00:00:01", word);
	parser->neighbour->has_mac = true;
	return 0;
}

static int parse_nud(struct srv6_parser *p, const char *word)
{
	const struct parser *parser = p->context;

	if (!streq(word, "permanent") && !streq(word, "noarp"))
		return srv6_bad_input(
			p->err,
			"nud must be permanent or noarp, not '%s'; use ip for the other states",
			word);
	parser->neighbour->state = streq(word, "noarp") ? NUD_NOARP : NUD_PERMANENT;
	return 0;
}

static void print_addr(struct srv6_printer *printer, const void *model)
{
	const struct neighbour *neighbour = model;

	srv6_print_addr(&printer->out, "dst", "", &neighbour->addr);
}

static void print_dev(struct srv6_printer *printer, const void *model)
{
	const struct neighbour *neighbour = model;

	if (neighbour->ifindex)
		srv6_print_dev(printer, "dev", neighbour->ifindex);
}

static void print_lladdr(struct srv6_printer *printer, const void *model)
{
	const struct neighbour *neighbour = model;
	char text[SRV6_ADDR_TEXT];

	if (neighbour->has_mac)
		emit_string(&printer->out, "lladdr", "lladdr",
			    srv6_mac_format(neighbour->mac, text));
}

static void print_nud(struct srv6_printer *printer, const void *model)
{
	const struct neighbour *neighbour = model;

	if (neighbour->state == NUD_NOARP)
		emit_string(&printer->out, "nud", "nud", "noarp");
}

static const struct srv6_keyword keywords[] = {
	{ "proxy", SRV6_FLAG_BIT(struct neighbour, flags, NTF_PROXY) },
	{ "", .parse = parse_addr, print_addr, .bare = true },
	{ "to", .parse = parse_addr, .is_variant = true, .is_unlisted = true },
	{ "dev", .parse = parse_dev, print_dev },
	{ "lladdr", .parse = parse_lladdr, print_lladdr, .is_detail = true },
	{ "router", SRV6_FLAG_BIT(struct neighbour, flags, NTF_ROUTER), .is_detail = true },
	{ "nud", .parse = parse_nud, print_nud, .is_detail = true },
	{ "managed", SRV6_FLAG(struct neighbour, is_managed), .is_detail = true },
	{ "extern_learn", SRV6_FLAG_BIT(struct neighbour, flags, NTF_EXT_LEARNED),
	  .is_detail = true },
	{ "proto", SRV6_NAMED(struct neighbour, proto, SRV6_NAMES_PROTO), .aliases = { "protocol" },
	  "protocol", .is_detail = true, .is_mark = true },
	{},
};

static void print(struct srv6_printer *printer, const struct srv6_change *change)
{
	srv6_print_keywords(printer, keywords, srv6_model(change), SRV6_VERB(change->verb));
}

static int check_words(const struct parser *parser, enum srv6_verb verb, struct srv6_error *err)
{
	const struct neighbour *neighbour = parser->neighbour;
	const bool is_proxy = neighbour->flags & NTF_PROXY;

	if (!neighbour->addr.family || !*parser->dev)
		return srv6_bad_input(err, "expected an address, and 'dev' with its device");
	if (is_proxy && neighbour->has_mac)
		return srv6_bad_input(
			err,
			"a proxy has no 'lladdr': the device answers with its own MAC address");
	if (neighbour->is_managed && (is_proxy || neighbour->has_mac || neighbour->state))
		return srv6_bad_input(
			err,
			"the kernel resolves a managed neighbour, so give no 'lladdr', 'nud' or 'proxy'");
	if (is_proxy && neighbour->state == NUD_NOARP)
		return srv6_bad_input(err, "a proxy cannot be 'nud noarp'");
	if (!is_proxy && !neighbour->is_managed && !neighbour->has_mac && verb != SRV6_DEL)
		return srv6_bad_input(err, "a neighbour needs 'lladdr', or 'proxy'");
	return 0;
}

static int parse(struct srv6_words *words, const struct srv6_scope *scope,
		 struct srv6_change *change, struct srv6_error *err)
{
	struct parser parser = { srv6_model(change), scope->family };
	struct srv6_parser reader = { words, keywords, parser.neighbour, SRV6_VERB(change->verb),
				      err,   &parser };

	if (srv6_parse_keywords(&reader))
		return -1;
	if (change->verb != SRV6_LIST && check_words(&parser, change->verb, err))
		return -1;
	if (change->verb != SRV6_LIST && !parser.neighbour->is_managed)
		parser.neighbour->state = parser.neighbour->state ?: NUD_PERMANENT;
	if (!*parser.dev)
		return 0;
	if (srv6_device_index(scope->devices, parser.dev, &parser.neighbour->ifindex, err))
		return -1;
	/* For IPv4, the kernel would store a neighbour on loopback under the address 0.0.0.0. */
	if (parser.neighbour->has_mac && parser.neighbour->ifindex == SRV6_LOOPBACK_IFINDEX)
		return srv6_bad_input(err, "the loopback device has no neighbours");
	return 0;
}

static void label(const struct srv6_change *change, char text[SRV6_LABEL_TEXT])
{
	const struct neighbour *neighbour = srv6_model(change);
	char addr[SRV6_ADDR_TEXT];

	snprintf(text, SRV6_LABEL_TEXT, "%sneighbour %s",
		 neighbour->flags & NTF_PROXY ? "proxy " : "",
		 srv6_addr_format(&neighbour->addr, addr));
}

static bool is_managed(const struct nlmsghdr *message)
{
	const uint32_t *flags = srv6_message_value(message, sizeof(struct ndmsg),
						   SRV6_NDA_FLAGS_EXT, sizeof(*flags));

	return flags && (*flags & SRV6_NTF_EXT_MANAGED);
}

static bool resolves_neighbours(unsigned int ifindex)
{
	const int fd = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
	struct ifreq request = { .ifr_ifindex = (int)ifindex };
	bool is_known;

	if (fd < 0)
		return false;
	is_known = !ioctl(fd, SIOCGIFNAME, &request) && !ioctl(fd, SIOCGIFFLAGS, &request);
	close(fd);
	return is_known && !(request.ifr_flags & (IFF_NOARP | IFF_LOOPBACK | IFF_POINTOPOINT));
}

/*
 * Returns true if somebody configured this noarp entry. The kernel creates noarp entries itself for
 * broadcast and multicast addresses, and on devices that do not use ARP.
 */
static bool is_configured_noarp(const struct nlmsghdr *message)
{
	const struct ndmsg *header = nlmsg_data(message);

	return header->ndm_state == NUD_NOARP && header->ndm_type != RTN_MULTICAST &&
	       header->ndm_type != RTN_BROADCAST && resolves_neighbours(header->ndm_ifindex);
}

static bool recognises(const struct nlmsghdr *message)
{
	const struct ndmsg *header = nlmsg_data(message);

	if (!nlmsg_valid_hdr(message, sizeof(*header)) ||
	    (header->ndm_family != AF_INET && header->ndm_family != AF_INET6))
		return false;
	/* Accept every delete, since a deleted entry no longer has the state that it had. */
	return message->nlmsg_type == RTM_DELNEIGH || header->ndm_state == NUD_PERMANENT ||
	       (header->ndm_flags & (NTF_PROXY | NTF_EXT_LEARNED)) || is_managed(message) ||
	       is_configured_noarp(message);
}

static int decode(const struct nlmsghdr *message, struct srv6_change *change,
		  struct srv6_error *err)
{
	const struct ndmsg *header = nlmsg_data(message);
	const uint8_t *mac = srv6_message_value(message, sizeof(*header), NDA_LLADDR, ETH_ALEN);
	const uint8_t *proto = srv6_message_value(message, sizeof(*header), SRV6_NDA_PROTOCOL, 1);
	struct neighbour *neighbour = srv6_model(change);

	memset(neighbour, 0, sizeof(*neighbour));
	neighbour->ifindex = header->ndm_ifindex;
	neighbour->addr = srv6_message_addr(message, sizeof(*header), NDA_DST, header->ndm_family);
	neighbour->flags = header->ndm_flags & DESCRIBED_FLAGS;
	neighbour->proto = proto ? *proto : 0;
	neighbour->is_managed = is_managed(message);
	neighbour->is_undescribed = (header->ndm_flags & ~(DESCRIBED_FLAGS | STATE_FLAGS)) ||
				    !neighbour->ifindex;
	if (neighbour->is_managed)
		return 0;
	neighbour->state = neighbour->flags & NTF_PROXY ? NUD_PERMANENT :
							  header->ndm_state & FIXED_STATES;
	neighbour->has_mac = mac != NULL;
	if (mac)
		memcpy(neighbour->mac, mac, ETH_ALEN);
	neighbour->is_undescribed |= !neighbour->state || !(mac || (neighbour->flags & NTF_PROXY));
	return 0;
}

bool srv6_notification_read_learnt_neighbour(const struct nlmsghdr *message,
					     struct srv6_change *notification)
{
	struct srv6_error unused;

	if (message->nlmsg_type != RTM_NEWNEIGH || !nlmsg_valid_hdr(message, sizeof(struct ndmsg)))
		return false;
	srv6_found_init(notification, &srv6_neighbour_object, message);
	notification->verb = SRV6_DEL;
	return !decode(message, notification, &unused);
}

static int dump(const struct srv6_scope *scope, srv6_change_visitor *visit, void *arg,
		struct srv6_error *err)
{
	const struct ndmsg headers[] = { { scope->family },
					 { scope->family, .ndm_flags = NTF_PROXY } };

	for (size_t i = 0; i < ARRAY_SIZE(headers); i++) {
		struct nl_msg *request = srv6_nl_request(RTM_GETNEIGH, NLM_F_DUMP, &headers[i],
							 sizeof(headers[i]));

		if (srv6_object_ask(scope->nl, &srv6_neighbour_object, request, visit, arg, err))
			return -1;
	}
	return 0;
}

/* Builds the request, or returns NULL. nla_put() cannot fail: a new message has a page of room. */
static struct nl_msg *request_for(const struct neighbour *neighbour, enum srv6_verb verb)
{
	const struct ndmsg header = { neighbour->addr.family,
				      .ndm_ifindex = (int)neighbour->ifindex,
				      .ndm_state = neighbour->state,
				      .ndm_flags = neighbour->flags };
	struct nl_msg *request = srv6_nl_request(verb == SRV6_DEL ? RTM_DELNEIGH : RTM_NEWNEIGH,
						 srv6_verb_flags(verb), &header, sizeof(header));

	if (!request)
		return NULL;
	nla_put(request, NDA_DST, (int)srv6_family_bytes(header.ndm_family), neighbour->addr.bytes);
	if (neighbour->has_mac)
		nla_put(request, NDA_LLADDR, ETH_ALEN, neighbour->mac);
	if (neighbour->proto)
		nla_put_u8(request, SRV6_NDA_PROTOCOL, neighbour->proto);
	if (neighbour->is_managed && verb != SRV6_DEL)
		nla_put_u32(request, SRV6_NDA_FLAGS_EXT, SRV6_NTF_EXT_MANAGED);
	return request;
}

static int send_neighbour(struct srv6_nl *nl, struct srv6_change *change, struct srv6_error *err)
{
	const struct neighbour *neighbour = srv6_model(change);
	const bool overwrites = change->verb != SRV6_DEL &&
				(change->is_exact || neighbour->proto == SRV6_OWNER);
	struct nl_msg *request;

	if (overwrites && change->message && !neighbour->is_managed)
		request = srv6_message_replay(change->message, RTM_NEWNEIGH,
					      srv6_verb_flags(SRV6_REPLACE));
	else
		request = request_for(neighbour, overwrites ? SRV6_REPLACE : change->verb);
	if (!srv6_nl_ask(nl, request, NULL, NULL, err))
		return 0;
	if (err->errnum == EEXIST)
		return srv6_hint(
			err,
			"the kernel has an entry for it, perhaps a learnt one: use 'neighbour replace'");
	if (err->errnum == ENOENT)
		return srv6_hint(err, "no such neighbour");
	return -1;
}

const uint8_t *srv6_neighbour_permanent_mac(const struct srv6_change *found)
{
	const struct neighbour *neighbour = srv6_model(found);

	return neighbour->state == NUD_PERMANENT && neighbour->has_mac ? neighbour->mac : NULL;
}

static void get_key(const struct srv6_change *change, struct srv6_key *key)
{
	const struct neighbour *neighbour = srv6_model(change);

	key->number = neighbour->ifindex;
	key->metric = neighbour->flags & NTF_PROXY;
	key->family = neighbour->addr.family;
	memcpy(key->bytes, neighbour->addr.bytes, sizeof(key->bytes));
}

static bool matches(const struct srv6_change *selector, const struct srv6_change *found)
{
	const struct neighbour *wanted = srv6_model(selector), *neighbour = srv6_model(found);

	return (!wanted->ifindex || wanted->ifindex == neighbour->ifindex) &&
	       (!wanted->addr.family || srv6_addr_equal(&wanted->addr, &neighbour->addr)) &&
	       (!wanted->has_mac || !memcmp(wanted->mac, neighbour->mac, ETH_ALEN)) &&
	       (!wanted->proto || wanted->proto == neighbour->proto) &&
	       (!wanted->state || wanted->state == neighbour->state) &&
	       wanted->is_managed <= neighbour->is_managed && !(wanted->flags & ~neighbour->flags);
}

static const struct srv6_field fields[] = {
	{ "dst", srv6_field_word, NULL, SRV6_FIELD_FIRST, .required = true },
	{},
};

static int export_neighbour(const struct srv6_change *found, void *export, struct srv6_error *err)
{
	const struct neighbour *neighbour = srv6_model(found);

	if (!srv6_export_covers(export, found) || srv6_protocol_is_daemons(neighbour->proto))
		return 0;
	if (neighbour->is_undescribed)
		srv6_export_leave_out(export, found, "words cannot describe it");
	else
		srv6_export_print(export, found);
	return 0;
}

static int export_neighbours(struct srv6_export *export, struct srv6_error *err)
{
	return dump(&export->scope, export_neighbour, export, err);
}

static int own(struct srv6_change *wanted, const struct srv6_scope *scope, struct srv6_error *err)
{
	struct neighbour *neighbour = srv6_model(wanted);

	return srv6_own_protocol(&neighbour->proto, neighbour->proto != RTPROT_UNSPEC, err);
}

static enum srv6_likeness compare(const struct srv6_change *wanted, const struct srv6_change *found)
{
	const struct neighbour *a = srv6_model(wanted), *b = srv6_model(found);

	/* A replace can neither remove the protocol nor turn a static entry into a managed one. */
	if ((b->proto && !a->proto) || a->is_managed != b->is_managed)
		return SRV6_INCOMPATIBLE;
	if (a->state != b->state || ((a->flags ^ b->flags) & NTF_EXT_LEARNED) ||
	    (a->state && ((a->flags & ~b->flags) || memcmp(a->mac, b->mac, ETH_ALEN) != 0)))
		return SRV6_CHANGEABLE;
	/* The router flag may differ, since the kernel sets it when an advertisement arrives. */
	if (a->proto != b->proto || (a->state && a->flags != b->flags))
		return SRV6_EQUIVALENT;
	return SRV6_IDENTICAL;
}

static void describe(const struct srv6_change *change, struct srv6_facts *facts)
{
	const struct neighbour *neighbour = srv6_model(change);

	facts->maker = neighbour->proto == SRV6_OWNER ? SRV6_MADE_BY_APPLY : SRV6_MADE_BY_OTHER;
	facts->needs_ipv6 = neighbour->addr.family == AF_INET6;
	/*
	 * loss_with_dependency stays NULL: a neighbour is useless without its device, so apply may
	 * delete the two together.
	 */
	facts->loss_by_change = "would go with a change to its device";
	srv6_facts_depend_on_device(facts, neighbour->ifindex, SRV6_REQUIRES_PRESENCE,
				    SRV6_DOWN | srv6_family_off(neighbour->addr.family));
	if (facts->ndependencies && neighbour->state != NUD_PERMANENT)
		facts->dependencies[0].endangered_by = SRV6_CARRIER_LOST;
}

static const struct srv6_command commands[] = {
	{ "add", SRV6_ADD },
	{ "replace", SRV6_REPLACE },
	{ "delete", SRV6_DEL },
	SRV6_SHOW_COMMANDS,
	{},
};

const struct srv6_object srv6_neighbour_object = {
	.name = "neighbour",
	.alias = "neighbor",
	.commands = commands,
	.left_out = (const char *const[]){ "change", "flush", "get", NULL },
	.summary = "static and proxy neighbours",
	.help = "Usage: srv6ctl neighbour add|replace ADDRESS lladdr MAC dev DEV [router] [nud permanent|noarp]\n"
		"                   [extern_learn] [proto ID]\n"
		"       srv6ctl neighbour add|replace ADDRESS dev DEV managed\n"
		"       srv6ctl neighbour add|replace proxy ADDRESS dev DEV\n"
		"       srv6ctl neighbour del [proxy] ADDRESS dev DEV\n"
		"       srv6ctl neighbour show [proxy] [ADDRESS] [dev DEV]\n"
		"\n"
		"Neighbours that the kernel has learnt are not listed.\n"
		"\n"
		"Example:\n"
		"  srv6ctl neighbour add fd00:1::2 lladdr 02:00:00:00:00:02 dev eth1",
	.has_ipv4 = true,
	.has_ipv6 = true,
	.keywords = keywords,
	.parse = parse,
	.print = print,
	.label = label,

	.model_size = sizeof(struct neighbour),
	.key = get_key,
	.is_saved_whole = true,
	.compare = compare,
	.describe = describe,
	.matches = matches,

	.dump = dump,
	.send = send_neighbour,
	.decode = decode,
	.recognises = recognises,
	.notification = RTM_NEWNEIGH,

	.section = "neighbours",
	.is_of_node = true,
	.fields = fields,
	.export = export_neighbours,
	.own = own,

};
