// SPDX-License-Identifier: GPL-2.0-only
/*
 * The `rule` object: policy routing rules. A rule cannot be modified, and several rules can share a
 * priority, so a rule's key is a digest of its whole contents. apply marks its rules with the
 * protocol SRV6_OWNER.
 *
 * The kernel puts a new rule after the existing rules of the same priority. A delete removes the
 * first rule that matches all the fields in the request, which may be a more specific rule than the
 * one that was meant. A change with `is_exact` is sent as it is, since the planner has allowed for
 * both behaviours. For the commands `replace` and `append`, see rewrite().
 */
#include <errno.h>
#include <sys/param.h>

#include "rule.h"

#define SRV6_FRA_SPORT_MASK 28 /* this and the next are missing from kernel headers before 6.15 */
#define SRV6_FRA_DPORT_MASK 29

/* The netlink attributes that are copied byte for byte to and from a member of rule_identity. */
#define FIELD(type, member)                                     \
	{                                                       \
		type, offsetof(struct rule_identity, member),   \
			sizeof((struct rule_identity){}.member) \
	}
static const struct attribute {
	int type;
	size_t offset, size;
} attributes[] = {
	FIELD(FRA_PRIORITY, priority),	FIELD(FRA_TABLE, table),
	FIELD(FRA_GOTO, target),	FIELD(FRA_FWMARK, mark),
	FIELD(FRA_FWMASK, mark_mask),	FIELD(FRA_SUPPRESS_PREFIXLEN, suppress_prefixlength),
	FIELD(FRA_L3MDEV, l3mdev),	FIELD(FRA_UID_RANGE, uids),
	FIELD(FRA_SPORT_RANGE, sports), FIELD(FRA_DPORT_RANGE, dports),
};

static bool recognises(const struct nlmsghdr *message)
{
	const struct fib_rule_hdr *header = nlmsg_data(message);

	return nlmsg_valid_hdr(message, sizeof(*header)) &&
	       (header->family == AF_INET || header->family == AF_INET6);
}

static bool decode_prefix(const struct nlattr *attr, int family, unsigned int len,
			  struct srv6_prefix *prefix)
{
	if ((unsigned int)nla_len(attr) != srv6_family_bytes(family))
		return false;
	*prefix = (struct srv6_prefix){ srv6_addr_from(family, nla_data(attr)), len };
	return true;
}

/* Reads one attribute into the rule. Returns false if srv6ctl's syntax cannot express it. */
static bool decode_attribute(const struct nlattr *attr, const struct fib_rule_hdr *header,
			     struct rule *rule)
{
	const int type = nla_type(attr);

	for (size_t i = 0; i < ARRAY_SIZE(attributes); i++) {
		if (attributes[i].type != type || (size_t)nla_len(attr) != attributes[i].size)
			continue;
		memcpy((char *)&rule->is + attributes[i].offset, nla_data(attr),
		       attributes[i].size);
		rule->is.has_uids |= type == FRA_UID_RANGE;
		return true;
	}
	if (!nla_len(attr))
		return type == FRA_PAD;
	switch (type) {
	case FRA_SRC:
		return decode_prefix(attr, header->family, header->src_len, &rule->is.from);
	case FRA_DST:
		return decode_prefix(attr, header->family, header->dst_len, &rule->is.to);
	case FRA_IIFNAME:
		return nla_strlcpy(rule->is.iif, attr, IFNAMSIZ) < IFNAMSIZ;
	case FRA_OIFNAME:
		return nla_strlcpy(rule->is.oif, attr, IFNAMSIZ) < IFNAMSIZ;
	case FRA_IP_PROTO:
		rule->is.ipproto = nla_get_u8(attr);
		return true;
	case FRA_PROTOCOL:
		rule->proto = nla_get_u8(attr);
		return true;
	case SRV6_FRA_SPORT_MASK: /* the kernel reports a single port with a mask of all ones */
	case SRV6_FRA_DPORT_MASK:
		return nla_len(attr) == sizeof(uint16_t) && nla_get_u16(attr) == UINT16_MAX;
	default:
		return type == FRA_PAD;
	}
}

static void note_undescribed(struct rule_identity *is, const struct nlattr *attr)
{
	struct srv6_key digest;

	srv6_key_digest(&digest, attr, attr->nla_len);
	for (size_t i = 0; i < sizeof(is->undescribed); i++)
		is->undescribed[i] ^= digest.bytes[i];
}

static int decode(const struct nlmsghdr *message, struct srv6_change *change,
		  struct srv6_error *err)
{
	const struct fib_rule_hdr *header = nlmsg_data(message);
	struct rule *rule = srv6_model(change);
	const struct nlattr *attr;
	int left;

	memset(rule, 0, sizeof(*rule));
	rule->has_priority = true;
	rule->is.family = header->family;
	rule->is.action = header->action;
	rule->is.tos = header->tos;
	rule->is.is_inverted = header->flags & FIB_RULE_INVERT;
	rule->is.suppress_prefixlength = RULE_NO_SUPPRESSION;
	nlmsg_for_each_attr(attr, message, sizeof(*header), left)
		if (!decode_attribute(attr, header, rule))
			note_undescribed(&rule->is, attr);
	/* Some tools set a table even in a rule whose action is not a table look-up. Ignore it. */
	if (rule->is.action != FR_ACT_TO_TBL)
		rule->is.table = 0;
	return 0;
}

/* Decodes a message and returns only the rule, which is much smaller than a struct srv6_change. */
static struct rule rule_of(const struct nlmsghdr *message)
{
	struct srv6_change change;

	decode(message, &change, NULL);
	return *(const struct rule *)srv6_model(&change);
}

static int dump(const struct srv6_scope *scope, srv6_change_visitor *visit, void *arg,
		struct srv6_error *err)
{
	const struct fib_rule_hdr header = { scope->family };
	struct nl_msg *request = srv6_nl_request(RTM_GETRULE, NLM_F_DUMP, &header, sizeof(header));

	if (!srv6_object_ask(scope->nl, &srv6_rule_object, request, visit, arg, err))
		return 0;
	/* A kernel without policy routing gives an empty list. */
	return err->errnum == EOPNOTSUPP || err->errnum == EAFNOSUPPORT ? 0 : -1;
}

/*
 * Adds the attributes that the rule has. In a delete, the kernel treats a missing attribute as a
 * wildcard. nla_put() cannot fail here, since a new message has a page of room.
 */
static void put_attributes(struct nl_msg *request, const struct rule *rule)
{
	const struct rule_identity *is = &rule->is;
	const int len = (int)srv6_family_bytes((int)is->family);
	static const uint8_t zeros[sizeof(is->uids)];

	for (size_t i = 0; i < ARRAY_SIZE(attributes); i++) {
		const struct attribute *attribute = &attributes[i];
		const void *value = (const char *)is + attribute->offset;
		const bool is_given = (attribute->type == FRA_PRIORITY && rule->has_priority) ||
				      (attribute->type == FRA_UID_RANGE && is->has_uids) ||
				      (attribute->type == FRA_FWMASK && is->mark) ||
				      attribute->type == FRA_SUPPRESS_PREFIXLEN;

		if (is_given || memcmp(value, zeros, attribute->size) != 0)
			nla_put(request, attribute->type, (int)attribute->size, value);
	}
	if (is->from.len)
		nla_put(request, FRA_SRC, len, is->from.addr.bytes);
	if (is->to.len)
		nla_put(request, FRA_DST, len, is->to.addr.bytes);
	if (*is->iif)
		nla_put_string(request, FRA_IIFNAME, is->iif);
	if (*is->oif)
		nla_put_string(request, FRA_OIFNAME, is->oif);
	if (is->ipproto)
		nla_put_u8(request, FRA_IP_PROTO, is->ipproto);
	if (rule->proto)
		nla_put_u8(request, FRA_PROTOCOL, rule->proto);
}

static int keep_priority(const struct nlmsghdr *echo, void *arg, struct srv6_error *err)
{
	struct rule *rule = arg;

	rule->is.priority = rule_of(echo).is.priority;
	rule->has_priority = true;
	return 0;
}

static int ask(struct srv6_nl *nl, struct rule *rule, int type, int flags, struct srv6_error *err)
{
	const struct rule_identity *is = &rule->is;
	const struct fib_rule_hdr header = {
		is->family, is->to.len,		  is->from.len,
		is->tos,    .action = is->action, .flags = is->is_inverted ? FIB_RULE_INVERT : 0
	};
	struct nl_msg *request = srv6_nl_request(type, flags, &header, sizeof(header));

	if (request)
		put_attributes(request, rule);
	if (!srv6_nl_ask(nl, request, keep_priority, rule, err))
		return 0;
	if (err->errnum == EEXIST)
		return srv6_hint(
			err, "that rule exists, or a more specific one that has all its selectors");
	if (err->errnum == ENOENT)
		return srv6_hint(err, "no such rule");
	if (err->errnum == EOPNOTSUPP || err->errnum == EAFNOSUPPORT)
		return srv6_hint(
			err,
			"this kernel has no rules (CONFIG_IP_MULTIPLE_TABLES, CONFIG_IPV6_MULTIPLE_TABLES)");
	return -1;
}

/*
 * Sends a rule's message from the kernel back as an add or a delete, without its status flags. The
 * kernel's message omits a priority of 0, so the priority is always added. Without it, a delete
 * would match any priority, and an add would get one that the kernel chooses.
 */
static int replay(struct srv6_nl *nl, const struct nlmsghdr *message, int type,
		  struct srv6_error *err)
{
	struct nl_msg *request = srv6_message_replay(message, type,
						     type == RTM_NEWRULE ? NLM_F_CREATE : 0);

	if (request) {
		struct fib_rule_hdr *header = nlmsg_data(nlmsg_hdr(request));

		header->flags &= FIB_RULE_INVERT;
		nla_put_u32(request, FRA_PRIORITY, rule_of(message).is.priority);
	}
	return srv6_nl_ask(nl, request, NULL, NULL, err);
}

static bool is_zero(const void *bytes, size_t size)
{
	static const uint8_t zeros[sizeof(struct srv6_prefix)];

	return !memcmp(bytes, zeros, size);
}

static bool is_unasked_or_equal(const void *asked, const void *value, size_t size)
{
	return is_zero(asked, size) || !memcmp(asked, value, size);
}

/*
 * A field that is zero in the selector matches any value. For a delete, `not` is ignored, because
 * the kernel ignores it too.
 */
static bool matches(const struct srv6_change *selector, const struct srv6_change *found)
{
	const struct rule *wanted = srv6_model(selector), *rule = srv6_model(found);
	const struct rule_identity *a = &wanted->is, *b = &rule->is;

	for (const struct attribute *at = attributes; at < attributes + ARRAY_SIZE(attributes);
	     at++)
		if (at->type != FRA_SUPPRESS_PREFIXLEN &&
		    !is_unasked_or_equal((const char *)a + at->offset, (const char *)b + at->offset,
					 at->size))
			return false;
	return (!a->family || a->family == b->family) && (!a->action || a->action == b->action) &&
	       (!wanted->has_priority || a->priority == b->priority) &&
	       (!wanted->proto || wanted->proto == rule->proto) &&
	       is_unasked_or_equal(&a->from, &b->from, sizeof(a->from)) &&
	       is_unasked_or_equal(&a->to, &b->to, sizeof(a->to)) &&
	       (!*a->iif || streq(a->iif, b->iif)) && (!*a->oif || streq(a->oif, b->oif)) &&
	       (!a->tos || a->tos == b->tos) && (!a->ipproto || a->ipproto == b->ipproto) &&
	       (selector->verb == SRV6_DEL || a->is_inverted <= b->is_inverted);
}

static int traits(const struct srv6_change *change, srv6_traits_visitor *visit, void *arg,
		  struct srv6_error *err)
{
	const struct rule_identity *is = &((const struct rule *)srv6_model(change))->is;
	struct srv6_traits values = { .table = is->table,
				      .metric = is->mark,
				      .type = is->sports.start,
				      .scope = is->dports.start,
				      .nhid = is->uids.start };
	struct srv6_traits mask = { .table = values.table ? UINT32_MAX : 0,
				    .metric = values.metric ? UINT32_MAX : 0,
				    .type = values.type ? UINT32_MAX : 0,
				    .scope = values.scope ? UINT32_MAX : 0,
				    .nhid = values.nhid ? UINT32_MAX : 0 };

	memcpy(values.from, is->from.addr.bytes, sizeof(values.from));
	memcpy(values.dst, is->to.addr.bytes, sizeof(values.dst));
	memcpy(values.src, is->iif, sizeof(values.src));
	memcpy(values.via, is->oif, sizeof(values.via));
	srv6_traits_mask(mask.from, is->from.len ? 128 : 0);
	srv6_traits_mask(mask.dst, is->to.len ? 128 : 0);
	srv6_traits_mask(mask.src, *is->iif ? 128 : 0);
	srv6_traits_mask(mask.via, *is->oif ? 128 : 0);
	return visit(&values, &mask, arg, err);
}

/* The existing rules that have the same priority as the rule of a `replace` or an `append`. */
struct siblings {
	struct srv6_change *change;
	struct srv6_messages messages;
	/* `position` is where the command's rule is among them, from 1; 0 if it does not exist. */
	size_t count, position;
	uint32_t proto; /* the protocol of the existing copy of the command's rule */
	bool is_shadowed; /* a delete of the command's rule could match an earlier rule instead */
};

static int note_sibling(const struct srv6_change *found, void *arg, struct srv6_error *err)
{
	struct siblings *siblings = arg;
	const struct rule *wanted = srv6_model(siblings->change), *rule = srv6_model(found);
	struct srv6_change delete;

	if (rule->is.priority != wanted->is.priority)
		return 0;
	siblings->count++;
	if (!siblings->position &&
	    !memcmp((const void *)&rule->is, (const void *)&wanted->is, sizeof(rule->is))) {
		siblings->position = siblings->count;
		siblings->proto = rule->proto;
	}
	delete.verb = SRV6_DEL;
	memcpy(delete.model, wanted, sizeof(*wanted));
	siblings->is_shadowed |= !siblings->position && matches(&delete, found);
	return srv6_messages_add(found->message, &siblings->messages, err);
}

/*
 * Recreates all the rules of one priority, to change the protocol of the command's rule or to move
 * that rule to the end. The kernel can add a rule only after the others of its priority, and a
 * delete removes the first rule that matches. So the new list is added after the old one, and the
 * old rules are then deleted from first to last.
 */
static int rewrite(struct srv6_nl *nl, const struct siblings *siblings, struct srv6_error *err)
{
	struct rule *rule = srv6_model(siblings->change);
	const bool goes_last = siblings->change->verb == SRV6_APPEND;
	size_t position = 0;
	int ret = 0;

	srv6_for_each_message(message, &siblings->messages) {
		if (++position != siblings->position)
			ret = ret ?: replay(nl, message, RTM_NEWRULE, err);
		else if (!goes_last)
			ret = ret ?: ask(nl, rule, RTM_NEWRULE, NLM_F_CREATE, err);
	}
	if (goes_last)
		ret = ret ?: ask(nl, rule, RTM_NEWRULE, NLM_F_CREATE, err);
	srv6_for_each_message(message, &siblings->messages)
		ret = ret ?: replay(nl, message, RTM_DELRULE, err);
	return ret;
}

static int replace_or_append(struct srv6_nl *nl, const struct siblings *siblings,
			     struct srv6_error *err)
{
	struct rule *rule = srv6_model(siblings->change);
	const bool moves = siblings->change->verb == SRV6_APPEND &&
			   siblings->position < siblings->count;

	if (!siblings->position)
		return ask(nl, rule, RTM_NEWRULE, NLM_F_CREATE, err);
	if (siblings->proto != rule->proto || (moves && siblings->is_shadowed))
		return rewrite(nl, siblings, err);
	if (!moves)
		return 0;
	return ask(nl, rule, RTM_NEWRULE, NLM_F_CREATE, err) ?: ask(nl, rule, RTM_DELRULE, 0, err);
}

static int send_rule(struct srv6_nl *nl, struct srv6_change *change, struct srv6_error *err)
{
	struct rule *rule = srv6_model(change);
	const struct srv6_scope scope = { nl, (int)rule->is.family };
	struct siblings siblings = { change };
	int ret;

	if (change->is_exact && change->message)
		return replay(nl, change->message,
			      change->verb == SRV6_DEL ? RTM_DELRULE : RTM_NEWRULE, err);
	if (change->verb == SRV6_DEL)
		return ask(nl, rule, RTM_DELRULE, 0, err);
	/* Omit NLM_F_EXCL, with which the kernel also refuses if a more specific rule exists. */
	if (change->is_exact)
		return ask(nl, rule, RTM_NEWRULE, NLM_F_CREATE, err);
	/* Ask for an echo of the new rule, to learn the priority that the kernel chose. */
	if (change->verb == SRV6_ADD)
		return ask(nl, rule, RTM_NEWRULE,
			   NLM_F_CREATE | NLM_F_ECHO | (rule->proto == SRV6_OWNER ? 0 : NLM_F_EXCL),
			   err);
	ret = dump(&scope, note_sibling, &siblings, err) ?: replace_or_append(nl, &siblings, err);
	srv6_messages_free(&siblings.messages);
	return ret;
}

static void label(const struct srv6_change *change, char text[SRV6_LABEL_TEXT])
{
	const struct rule *rule = srv6_model(change);

	snprintf(text, SRV6_LABEL_TEXT, "%s rule %u", srv6_family_name((int)rule->is.family),
		 rule->is.priority);
}

static void get_key(const struct srv6_change *change, struct srv6_key *key)
{
	const struct rule *rule = srv6_model(change);

	srv6_key_digest(key, &rule->is, sizeof(rule->is));
}

static int own(struct srv6_change *wanted, const struct srv6_scope *scope, struct srv6_error *err)
{
	struct rule *rule = srv6_model(wanted);

	if (!rule->has_priority)
		return srv6_bad_input(
			err,
			"in a configuration, a rule needs a 'priority': the kernel's choice depends on the rules that came before");
	return srv6_own_protocol(&rule->proto, rule->proto != RTPROT_UNSPEC, err);
}

/* Rules with the same key can differ only in their protocol. */
static enum srv6_likeness compare(const struct srv6_change *wanted, const struct srv6_change *found)
{
	const struct rule *a = srv6_model(wanted), *b = srv6_model(found);

	return a->proto == b->proto ? SRV6_IDENTICAL : SRV6_EQUIVALENT;
}

static void describe(const struct srv6_change *change, struct srv6_facts *facts)
{
	const struct rule *rule = srv6_model(change);
	const struct rule_identity *is = &rule->is;
	const struct srv6_dependency routes = { srv6_resource(SRV6_ROUTES_OF_TABLE, is->table,
							      (int)is->family) };

	facts->maker = srv6_protocol_maker(rule->proto);
	facts->phase = SRV6_PHASE_RULES;
	facts->unsaid_family = is->family == AF_INET6 ? AF_INET6 : AF_UNSPEC;
	facts->list = (struct srv6_key){ change->object, is->priority, .family = is->family,
					 .aspect = SRV6_ORDERED_LIST };
	/*
	 * Any new rule of the family may take over an old rule's job, whatever its priority and
	 * selector.
	 */
	facts->role = srv6_resource(SRV6_RULES_OF_FAMILY, 0, (int)is->family);
	facts->is_incomplete = !rule->has_priority;
	srv6_facts_provide(facts, facts->role);
	if (is->table)
		srv6_facts_depend(facts, routes);
}

static const struct srv6_command commands[] = {
	{ "add", SRV6_ADD },	{ "replace", SRV6_REPLACE }, { "append", SRV6_APPEND },
	{ "delete", SRV6_DEL }, SRV6_SHOW_COMMANDS,	     {},
};

const struct srv6_object srv6_rule_object = {
	.name = "rule",
	.commands = commands,
	.left_out = (const char *const[]){ "flush", "save", "restore", NULL },
	.summary = "the rules that choose a routing table",
	.help = "Usage: srv6ctl [-6] rule add|replace|append|del [priority N] [not] SELECTOR ACTION [proto ID]\n"
		"       srv6ctl rule show [priority N] [SELECTOR] [ACTION]\n"
		"\n"
		"SELECTOR  [from PREFIX] [to PREFIX] [iif DEV] [oif DEV] [tos N] [fwmark N[/MASK]]\n"
		"          [uidrange N-M] [ipproto NAME] [sport N[-M]] [dport N[-M]]\n"
		"ACTION    lookup TABLE [suppress_prefixlength N] | l3mdev | goto N\n"
		"          | blackhole | unreachable | prohibit | nop\n"
		"\n"
		"With no prefix and no -6, a rule is IPv4. The rule that serves all VRFs has priority\n"
		"1000. 'replace' adds a rule unless it exists already. 'append' does the same, and\n"
		"also moves the rule after the other rules of its priority.\n"
		"\n"
		"Example:\n"
		"  srv6ctl -6 rule add priority 900 to fc00:b::/32 lookup 100",
	.has_ipv4 = true,
	.has_ipv6 = true,
	.keywords = rule_keywords,
	.parse = rule_parse,
	.print = rule_print,
	.label = label,

	.model_size = sizeof(struct rule),
	.key = get_key,
	.shares_keys = true,
	.is_ordered = true,
	.compare = compare,
	.describe = describe,
	.matches = matches,
	.traits = traits,

	.dump = dump,
	.send = send_rule,
	.decode = decode,
	.recognises = recognises,
	.notification = RTM_NEWRULE,

	.section = "rules",
	.is_of_node = true,
	.is_named_by_any_export = true,
	.export = rule_export,
	.own = own,

	.is_saved_whole = true,
};
