// SPDX-License-Identifier: GPL-2.0-only
/*
 * Rules of policy routing. A rule cannot be changed, and several can share a priority, so its key is
 * all that it says. apply marks its rules with the protocol SRV6_OWNER.
 *
 * The kernel puts a new rule behind those of its priority. A delete takes the first rule that has all
 * that it names, which may be a narrower one than was meant. So where the order matters, the rules of
 * a priority are rewritten: the new list is added behind the old, which is then deleted from its
 * front. Packets find one or the other at every moment.
 */
#include <errno.h>
#include <sys/param.h>

#include "rule.h"

#define SRV6_FRA_SPORT_MASK 28 /* not in headers before 6.15 */
#define SRV6_FRA_DPORT_MASK 29
#define NOWHERE UINT32_MAX

/* The attributes whose bytes are a field of the identity. */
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

/* Returns false if words lack it. */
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
	case SRV6_FRA_SPORT_MASK: /* the kernel gives a single port the full mask */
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
	/* Some tools give a table to a rule that looks none up. */
	if (rule->is.action != FR_ACT_TO_TBL)
		rule->is.table = 0;
	/* See number_reply(). */
	rule->position = message->nlmsg_flags & NLM_F_MULTI ? message->nlmsg_seq : NOWHERE;
	rule->twin = message->nlmsg_flags & NLM_F_MULTI ? message->nlmsg_pid : 0;
	return 0;
}

/* A model is small, and a change is not. */
static struct rule rule_of(const struct nlmsghdr *message)
{
	struct srv6_change change;

	decode(message, &change, NULL);
	return *(const struct rule *)srv6_model(&change);
}

static bool are_twins(const struct rule *a, const struct rule *b)
{
	return !memcmp((const void *)&a->is, (const void *)&b->is, sizeof(a->is));
}

/* The rules of a dump, or of one priority. */
struct rules {
	struct srv6_messages messages;
	const struct rule *only_beside; /* if not NULL, only those of its priority are kept */
	size_t priority_offset; /* in the messages, of the first with the priority of the last */
};

/* An undo keeps only a rule's message, so its position and its twins are put in that one's header. */
static int number_reply(const struct nlmsghdr *reply, void *arg, struct srv6_error *err)
{
	struct rules *rules = arg;
	struct srv6_messages *messages = &rules->messages;
	const size_t offset = messages->used;
	const struct nlmsghdr *other;
	struct nlmsghdr *copy;
	struct rule rule;

	if (!recognises(reply))
		return 0;
	rule = rule_of(reply);
	if (rules->only_beside && rules->only_beside->is.priority != rule.is.priority)
		return 0;
	if (srv6_messages_add(reply, messages, err))
		return -1;
	copy = (void *)(messages->bytes + offset);
	copy->nlmsg_seq = 0;
	copy->nlmsg_pid = 0;
	other = (const void *)(messages->bytes + rules->priority_offset);
	for (; other != copy; other = srv6_messages_after(messages, other)) {
		const struct rule earlier = rule_of(other);

		if (earlier.is.priority != rule.is.priority ||
		    earlier.is.family != rule.is.family) {
			rules->priority_offset = offset;
			break;
		}
		copy->nlmsg_seq++;
		copy->nlmsg_pid += are_twins(&earlier, &rule);
	}
	return 0;
}

static int list_rules(struct srv6_nl *nl, int family, struct rules *rules, struct srv6_error *err)
{
	const struct fib_rule_hdr header = { family };
	struct nl_msg *request = srv6_nl_request(RTM_GETRULE, NLM_F_DUMP, &header, sizeof(header));

	if (!srv6_nl_ask(nl, request, number_reply, rules, err))
		return 0;
	/* A kernel that lacks them has none. */
	return err->errnum == EOPNOTSUPP || err->errnum == EAFNOSUPPORT ? 0 : -1;
}

static int dump(const struct srv6_scope *scope, srv6_change_visitor *visit, void *arg,
		struct srv6_error *err)
{
	struct rules rules = {};
	struct srv6_change found;
	int ret = list_rules(scope->nl, scope->family, &rules, err);

	srv6_for_each_message(message, &rules.messages) {
		if (ret)
			break;
		srv6_found_init(&found, &srv6_rule_object, message);
		decode(message, &found, err);
		ret = visit(&found, arg, err);
	}
	srv6_messages_free(&rules.messages);
	return ret;
}

/* To a delete, what is left out is a wildcard. A new message has a page of room. */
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
		return srv6_hint(err, "that rule, or a narrower one like it, exists");
	if (err->errnum == ENOENT)
		return srv6_hint(err, "no such rule");
	if (err->errnum == EOPNOTSUPP || err->errnum == EAFNOSUPPORT)
		return srv6_hint(
			err,
			"this kernel has no rules (CONFIG_IP_MULTIPLE_TABLES, CONFIG_IPV6_MULTIPLE_TABLES)");
	return -1;
}

/* The kernel's message, less its state. It leaves a priority of 0 out, which would mean any. */
static int replay(struct srv6_nl *nl, const struct nlmsghdr *message, int type, uint32_t proto,
		  struct srv6_error *err)
{
	struct nl_msg *request = srv6_nl_request(type, type == RTM_NEWRULE ? NLM_F_CREATE : 0,
						 nlmsg_data(message), nlmsg_datalen(message));

	if (request) {
		struct fib_rule_hdr *header = nlmsg_data(nlmsg_hdr(request));

		header->flags &= FIB_RULE_INVERT;
		nla_put_u32(request, FRA_PRIORITY, rule_of(message).is.priority);
		nla_put_u8(request, FRA_PROTOCOL, proto);
	}
	return srv6_nl_ask(nl, request, NULL, NULL, err);
}

/* What a rewrite changes in the rules of a priority. */
struct edit {
	const struct nlmsghdr *removed, *inserted; /* each may be NULL */
	uint32_t position, proto; /* of the inserted one */
};

static int append_edited(struct srv6_nl *nl, const struct srv6_messages *old, struct edit edit,
			 struct srv6_error *err)
{
	uint32_t position = 0;

	srv6_for_each_message(message, old) {
		if (message == edit.removed)
			continue;
		if (edit.inserted && position++ == edit.position) {
			if (replay(nl, edit.inserted, RTM_NEWRULE, edit.proto, err))
				return -1;
			edit.inserted = NULL;
		}
		if (replay(nl, message, RTM_NEWRULE, rule_of(message).proto, err))
			return -1;
	}
	return edit.inserted ? replay(nl, edit.inserted, RTM_NEWRULE, edit.proto, err) : 0;
}

static int rewrite(struct srv6_nl *nl, const struct srv6_messages *old, struct edit edit,
		   struct srv6_error *err)
{
	if (append_edited(nl, old, edit, err))
		return -1;
	srv6_for_each_message(message, old)
		if (replay(nl, message, RTM_DELRULE, rule_of(message).proto, err))
			return -1;
	return 0;
}

/* Whether a delete of `meant` could take `other`. It errs towards yes. */
static bool could_take(const struct rule *meant, const struct rule *other)
{
	const struct rule_identity *a = &meant->is, *b = &other->is;

	return a->action == b->action && (!a->table || a->table == b->table) &&
	       (!meant->proto || meant->proto == other->proto) &&
	       (!a->from.len || !memcmp(&a->from, &b->from, sizeof(a->from))) &&
	       (!a->to.len || !memcmp(&a->to, &b->to, sizeof(a->to))) &&
	       (!*a->iif || streq(a->iif, b->iif)) && (!a->mark || a->mark == b->mark);
}

static int delete_exactly(struct srv6_nl *nl, const struct srv6_messages *old,
			  const struct rule *rule, struct srv6_error *err)
{
	bool is_behind_another = false;

	srv6_for_each_message(message, old) {
		const struct rule other = rule_of(message);

		if (are_twins(&other, rule) && other.proto == rule->proto) {
			if (is_behind_another)
				return rewrite(nl, old, (struct edit){ message }, err);
			return replay(nl, message, RTM_DELRULE, rule->proto, err);
		}
		is_behind_another |= could_take(rule, &other);
	}
	return srv6_refused(err, ENOENT, "no such rule");
}

/* The copy is there before the old one goes. */
static int move_to_end(struct srv6_nl *nl, const struct srv6_messages *old,
		       const struct nlmsghdr *message, uint32_t proto, struct srv6_error *err)
{
	const struct rule rule = rule_of(message);

	if (proto != rule.proto)
		return rewrite(nl, old, (struct edit){ message, message, NOWHERE, proto }, err);
	srv6_for_each_message(earlier, old) {
		const struct rule other = rule_of(earlier);

		if (earlier == message)
			break;
		if (could_take(&rule, &other))
			return rewrite(nl, old, (struct edit){ message, message, NOWHERE, proto },
				       err);
	}
	if (replay(nl, message, RTM_NEWRULE, proto, err))
		return -1;
	return replay(nl, message, RTM_DELRULE, proto, err);
}

/* Gives the rule its protocol and position if it is there, and else makes it: from its message, if any. */
static int put_in_place(struct srv6_nl *nl, const struct srv6_messages *old,
			struct srv6_change *change, struct srv6_error *err)
{
	struct rule *rule = srv6_model(change);
	const uint32_t position = change->message ? rule->position : NOWHERE;
	uint32_t count = 0;

	srv6_for_each_message(message, old) {
		const struct rule other = rule_of(message);
		const struct edit edit = { message, message, MIN(count, position), rule->proto };

		count++;
		if (!are_twins(&other, rule) || other.twin != rule->twin)
			continue;
		if (change->verb == SRV6_APPEND)
			return move_to_end(nl, old, message, rule->proto, err);
		if (other.proto == rule->proto && other.position <= position)
			return 0;
		return rewrite(nl, old, edit, err);
	}
	if (!change->message)
		return ask(nl, rule, RTM_NEWRULE, NLM_F_CREATE, err);
	if (rule->position >= count)
		return replay(nl, change->message, RTM_NEWRULE, rule->proto, err);
	return rewrite(nl, old, (struct edit){ NULL, change->message, rule->position, rule->proto },
		       err);
}

static int send_rule(struct srv6_nl *nl, struct srv6_change *change, struct srv6_error *err)
{
	struct rule *rule = srv6_model(change);
	struct rules rules = { .only_beside = rule };
	/* NLM_F_EXCL also refuses a rule behind a narrower one, and apply knows that this one is new. */
	const int exclusive = rule->proto == SRV6_OWNER ? 0 : NLM_F_EXCL;
	int ret;

	/* The echo tells which priority the kernel chose. */
	if (change->verb == SRV6_ADD)
		return ask(nl, rule, RTM_NEWRULE, NLM_F_CREATE | NLM_F_ECHO | exclusive, err);
	if (change->verb == SRV6_DEL && !rule->is_exact)
		return ask(nl, rule, RTM_DELRULE, 0, err);

	ret = list_rules(nl, (int)rule->is.family, &rules, err);
	if (!ret && change->verb == SRV6_DEL)
		ret = delete_exactly(nl, &rules.messages, rule, err);
	else if (!ret)
		ret = put_in_place(nl, &rules.messages, change, err);
	srv6_messages_free(&rules.messages);
	return ret;
}

static void to_delete(struct srv6_change *change)
{
	struct rule *rule = srv6_model(change);

	rule->is_exact = true;
}

static int unsaid_family(const struct srv6_change *change)
{
	const struct rule *rule = srv6_model(change);

	return rule->is.family == AF_INET6 ? AF_INET6 : AF_UNSPEC;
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

	key->number = rule->twin;
	srv6_key_digest(key, &rule->is, sizeof(rule->is));
}

/* A selector has zeros for what it does not ask. */
static bool matches(const struct srv6_change *selector, const struct srv6_change *found)
{
	const struct rule *wanted = srv6_model(selector), *rule = srv6_model(found);
	const struct rule_identity *a = &wanted->is, *b = &rule->is;
	struct rule loose = *wanted;

	loose.is.action = a->action ?: b->action;
	for (size_t i = 0; i < ARRAY_SIZE(attributes); i++) {
		static const uint8_t zeros[sizeof(a->uids)];
		const size_t offset = attributes[i].offset, size = attributes[i].size;

		if (attributes[i].type != FRA_SUPPRESS_PREFIXLEN &&
		    memcmp((const char *)a + offset, zeros, size) != 0 &&
		    memcmp((const char *)a + offset, (const char *)b + offset, size) != 0)
			return false;
	}
	return could_take(&loose, rule) && (!a->family || a->family == b->family) &&
	       (!wanted->has_priority || a->priority == b->priority) &&
	       (!*a->oif || streq(a->oif, b->oif)) && (!a->tos || a->tos == b->tos) &&
	       (!a->ipproto || a->ipproto == b->ipproto) && a->is_inverted <= b->is_inverted;
}

/* The key is all of it. */
static bool fulfils(const struct srv6_change *wanted, const struct srv6_change *found)
{
	return true;
}

static enum srv6_phase phase(const struct srv6_change *wanted)
{
	return SRV6_PHASE_RULES;
}

static void rivals(const struct srv6_change *change, struct srv6_key *key)
{
	const struct rule *rule = srv6_model(change);

	key->family = rule->is.family;
	key->metric = rule->is.priority;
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

static enum srv6_maker maker(const struct srv6_change *found)
{
	const struct rule *rule = srv6_model(found);

	if (rule->proto == SRV6_OWNER)
		return SRV6_MADE_BY_APPLY;
	return rule->proto == RTPROT_KERNEL ? SRV6_MADE_BY_KERNEL : SRV6_MADE_BY_OTHER;
}

static bool is_restored(const struct srv6_change *was, const struct srv6_change *now)
{
	const struct rule *a = srv6_model(was), *b = srv6_model(now);

	/* It is further forward if another program has deleted one. */
	return a->proto == b->proto && b->position <= a->position;
}

/* The key is all that a rule says, apart from its protocol. */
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
	/* A new rule can take over from an old one with another priority and another selector. */
	facts->role = srv6_resource(SRV6_RULES_OF_FAMILY, 0, (int)is->family);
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
		"1000. 'replace' adds a rule unless it is there; 'append' also puts it behind the\n"
		"others of its priority.\n"
		"\n"
		"Example:\n"
		"  srv6ctl -6 rule add priority 900 to fc00:b::/32 lookup 100",
	.has_ipv4 = true,
	.has_ipv6 = true,
	.parse = rule_parse,
	.print = rule_print,
	.unsaid_family = unsaid_family,
	.label = label,

	.model_size = sizeof(struct rule),
	.key = get_key,
	.compare = compare,
	.describe = describe,
	.matches = matches,

	.dump = dump,
	.send = send_rule,
	.to_delete = to_delete,
	.decode = decode,
	.recognises = recognises,
	.notification = RTM_NEWRULE,

	.section = "rules",
	.is_of_node = true,
	.is_named_by_any_export = true,
	.fields = rule_fields,
	.export = rule_export,
	.fulfils = fulfils,
	.phase = phase,
	.rivals = rivals,
	.own = own,
	.maker = maker,

	.is_saved_whole = true,
	.is_restored = is_restored,
};
