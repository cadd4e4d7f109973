// SPDX-License-Identifier: GPL-2.0-only
/* Parses and prints a policy routing rule in the syntax of ip-rule(8). */
#include <srv6/keywords.h>

#include <netdb.h>

#include "rule.h"

static const char *const actions[] = {
	[FR_ACT_NOP] = "nop",
	[FR_ACT_BLACKHOLE] = "blackhole",
	[FR_ACT_UNREACHABLE] = "unreachable",
	[FR_ACT_PROHIBIT] = "prohibit",
};

static struct rule_identity *identity(const struct srv6_parser *p)
{
	return &((struct rule *)p->model)->is;
}

static int parse_priority(struct srv6_parser *p, const char *word)
{
	struct rule *rule = p->model;

	rule->has_priority = true;
	return srv6_parse_u32(word, "priority", 0, UINT32_MAX, &rule->is.priority, p->err);
}

/* The first prefix sets the rule's family, unless -4 or -6 has set it already. */
static int parse_prefix(const char *word, struct rule_identity *is, struct srv6_prefix *prefix,
			struct srv6_error *err)
{
	if (streq(word, "all") || streq(word, "default") || streq(word, "any"))
		return 0;
	if (srv6_prefix_parse(word, (int)is->family, prefix, err))
		return -1;
	is->family = prefix->addr.family;
	if (!prefix->len)
		*prefix = (struct srv6_prefix){};
	return 0;
}

static int parse_from(struct srv6_parser *p, const char *word)
{
	return parse_prefix(word, identity(p), &identity(p)->from, p->err);
}

static int parse_to(struct srv6_parser *p, const char *word)
{
	return parse_prefix(word, identity(p), &identity(p)->to, p->err);
}

/*
 * Parses one number, or two numbers with `separator` between them. If there is only one number,
 * pair[1] is left unchanged.
 */
static int parse_pair(const char *word, const char *what, char separator, uint32_t max,
		      uint32_t pair[2], struct srv6_error *err)
{
	const char *second = strchr(word, separator);
	char first[SRV6_DECIMAL_TEXT];

	snprintf(first, sizeof(first), "%.*s", (int)(second ? second - word : SRV6_NUMBER_TEXT),
		 word);
	if (srv6_parse_u32(first, what, 0, max, &pair[0], err))
		return -1;
	return second ? srv6_parse_u32(second + 1, what, 0, max, &pair[1], err) : 0;
}

/* A non-zero mark that has no mask gets a mask of all ones, as it would in the kernel. */
static int parse_fwmark(struct srv6_parser *p, const char *word)
{
	uint32_t pair[2] = {};

	if (parse_pair(word, "fwmark", '/', UINT32_MAX, pair, p->err))
		return -1;
	identity(p)->mark = pair[0];
	identity(p)->mark_mask = pair[0] && !strchr(word, '/') ? UINT32_MAX : pair[1];
	return 0;
}

static int parse_range(const char *word, const char *what, uint32_t min, uint32_t max,
		       uint32_t range[2], struct srv6_error *err)
{
	if (parse_pair(word, what, '-', max, range, err))
		return -1;
	if (!strchr(word, '-'))
		range[1] = range[0];
	if (range[0] < min || range[0] > range[1])
		return srv6_bad_input(err, "%s must be N or LOW-HIGH, from %u to %u, not '%s'",
				      what, min, max, word);
	return 0;
}

static int parse_uids(struct srv6_parser *p, const char *word)
{
	uint32_t range[2] = {};

	if (parse_range(word, "uidrange", 0, UINT32_MAX - 1, range, p->err))
		return -1;
	identity(p)->has_uids = true;
	identity(p)->uids = (struct fib_rule_uid_range){ range[0], range[1] };
	return 0;
}

static int parse_ports(const char *word, struct fib_rule_port_range *ports, struct srv6_error *err)
{
	uint32_t range[2] = {};

	if (parse_range(word, "a port", 1, UINT16_MAX - 1, range, err))
		return -1;
	*ports = (struct fib_rule_port_range){ range[0], range[1] };
	return 0;
}

static int parse_sport(struct srv6_parser *p, const char *word)
{
	return parse_ports(word, &identity(p)->sports, p->err);
}

static int parse_dport(struct srv6_parser *p, const char *word)
{
	return parse_ports(word, &identity(p)->dports, p->err);
}

static int parse_ipproto(struct srv6_parser *p, const char *word)
{
	const struct protoent *protocol = getprotobyname(word);

	if (!protocol)
		return srv6_parse_u32(word, "ipproto", 1, UINT8_MAX, &identity(p)->ipproto, p->err);
	identity(p)->ipproto = protocol->p_proto;
	return 0;
}

static int set_action(struct rule_identity *is, uint32_t action, struct srv6_error *err)
{
	if (is->action)
		return srv6_bad_input(err, "a rule has only one action");
	is->action = action;
	return 0;
}

static int parse_table(struct srv6_parser *p, const char *word)
{
	const struct srv6_scope *scope = p->context;
	char vrf[IFNAMSIZ] = "";

	if (srv6_table_parse(word, &identity(p)->table, vrf, p->err) ||
	    srv6_table_resolve(scope->nl, scope->devices, vrf, &identity(p)->table, p->err))
		return -1;
	if (!identity(p)->table && !*vrf)
		return srv6_bad_input(p->err, "a rule's table cannot be 0");
	return set_action(identity(p), FR_ACT_TO_TBL, p->err);
}

static int parse_goto(struct srv6_parser *p, const char *word)
{
	if (srv6_parse_u32(word, "goto", 1, UINT32_MAX, &identity(p)->target, p->err))
		return -1;
	return set_action(identity(p), FR_ACT_GOTO, p->err);
}

static int parse_action(struct srv6_parser *p, const char *word)
{
	for (uint32_t action = 0; action < ARRAY_SIZE(actions); action++)
		if (actions[action] && streq(word, actions[action]))
			return set_action(identity(p), action, p->err);
	return srv6_bad_input(p->err,
			      "type must be blackhole, unreachable, prohibit or nop, not '%s'",
			      word);
}

static void print_priority(struct srv6_printer *printer, const void *model)
{
	const struct rule *rule = model;

	if (rule->has_priority)
		emit_number(&printer->out, "priority", "priority", rule->is.priority);
}

static void print_prefixes(struct srv6_printer *printer, const void *model)
{
	const struct rule_identity *is = model;
	struct emitter *out = &printer->out;
	char text[SRV6_ADDR_TEXT];

	if (is->from.len)
		emit_string(out, "from", "from", srv6_prefix_format(&is->from, text));
	if (is->to.len)
		emit_string(out, "to", "to", srv6_prefix_format(&is->to, text));
	/* A listing does not print -6, so `from ::/0` is what shows that the rule is IPv6. */
	if (is->family == AF_INET6 && !is->from.len && !is->to.len && !printer->configuration)
		emit_string(out, NULL, "from", "::/0");
}

static void print_fwmark(struct srv6_printer *printer, const void *model)
{
	const struct rule_identity *is = model;
	char text[2 * SRV6_NUMBER_TEXT];

	snprintf(text, sizeof(text), is->mark && is->mark_mask == UINT32_MAX ? "%#x" : "%#x/%#x",
		 is->mark, is->mark_mask);
	if (is->mark || is->mark_mask)
		emit_string(&printer->out, "fwmark", "fwmark", text);
}

static void print_range(struct emitter *out, const char *key, uint32_t low, uint32_t high)
{
	char text[2 * SRV6_NUMBER_TEXT];

	snprintf(text, sizeof(text), low == high ? "%u" : "%u-%u", low, high);
	emit_string(out, key, key, text);
}

static void print_uids(struct srv6_printer *printer, const void *model)
{
	const struct rule_identity *is = model;

	if (is->has_uids)
		print_range(&printer->out, "uidrange", is->uids.start, is->uids.end);
}

static void print_ports(struct srv6_printer *printer, const void *model)
{
	const struct rule_identity *is = model;

	if (is->sports.start)
		print_range(&printer->out, "sport", is->sports.start, is->sports.end);
	if (is->dports.start)
		print_range(&printer->out, "dport", is->dports.start, is->dports.end);
}

static void print_action(struct srv6_printer *printer, const void *model)
{
	const struct rule_identity *is = model;

	if (is->action == FR_ACT_TO_TBL && !is->l3mdev)
		srv6_print_name(printer, "table", "lookup", SRV6_NAMES_TABLE, is->table);
	else if (is->action < ARRAY_SIZE(actions) && actions[is->action])
		emit_string(&printer->out, "type", "", actions[is->action]);
}

static void print_suppress(struct srv6_printer *printer, const void *model)
{
	const struct rule_identity *is = model;

	if (is->suppress_prefixlength != RULE_NO_SUPPRESSION)
		emit_number(&printer->out, "suppress_prefixlength", "suppress_prefixlength",
			    is->suppress_prefixlength);
}

/*
 * struct rule starts with struct rule_identity, so a print callback may treat the model as either.
 */
const struct srv6_keyword rule_keywords[] = {
	{ "priority",
	  .parse = parse_priority,
	  print_priority,
	  { "prio", "pref", "preference", "order" } },
	{ "not", SRV6_FLAG(struct rule, is.is_inverted) },
	{ "from", .parse = parse_from, print_prefixes },
	{ "to", .parse = parse_to },
	{ "iif", SRV6_DEVICE(struct rule, is.iif), .aliases = { "dev" } },
	{ "oif", SRV6_DEVICE(struct rule, is.oif) },
	{ "tos", SRV6_NAMED(struct rule, is.tos, SRV6_NAMES_TOS), .aliases = { "dsfield" } },
	{ "fwmark", .parse = parse_fwmark, print_fwmark },
	{ "uidrange", .parse = parse_uids, print_uids },
	{ "ipproto", SRV6_NUMBER(struct rule, is.ipproto, 1, UINT8_MAX), parse_ipproto },
	{ "sport", .parse = parse_sport, print_ports },
	{ "dport", .parse = parse_dport },
	{ "l3mdev", SRV6_FLAG(struct rule, is.l3mdev) },
	{ "lookup", .parse = parse_table, print_action, { "table" } },
	{ "goto", SRV6_NUMBER(struct rule, is.target, 1, UINT32_MAX), parse_goto },
	{ "blackhole", .parse = parse_action, .aliases = { "unreachable", "prohibit", "nop" },
	  .bare = true },
	{ "type", .parse = parse_action, .is_variant = true, .is_unlisted = true },
	{ "suppress_prefixlength", SRV6_NUMBER(struct rule, is.suppress_prefixlength, 0, 128),
	  .print = print_suppress },
	{ "proto", SRV6_NAMED(struct rule, proto, SRV6_NAMES_PROTO), .aliases = { "protocol" },
	  "protocol", .is_mark = true },
	{},
};

int rule_parse(struct srv6_words *words, const struct srv6_scope *scope, struct srv6_change *change,
	       struct srv6_error *err)
{
	struct rule *rule = srv6_model(change);
	struct srv6_parser parser = { words, rule_keywords, rule, SRV6_VERB(change->verb),
				      err,   (void *)scope };

	rule->is.family = scope->family;
	rule->is.suppress_prefixlength = RULE_NO_SUPPRESSION;
	/* With no selector, the kernel would delete whichever rule comes first. */
	if (change->verb == SRV6_DEL && !words->left)
		return srv6_bad_input(err, "say which rule to delete, as with 'priority N'");
	if (srv6_parse_keywords(&parser))
		return -1;
	if (change->verb == SRV6_LIST)
		return 0;
	if (change->verb != SRV6_ADD && change->verb != SRV6_DEL && !rule->has_priority)
		return srv6_bad_input(err, "'rule %s' needs a 'priority'",
				      srv6_verb_name(change->object, change->verb));
	/* As in ip, the default family is IPv4, and the default action is to look up table main. */
	rule->is.family = rule->is.family ?: AF_INET;
	if (rule->is.l3mdev && rule->is.table)
		return srv6_bad_input(err, "'l3mdev' takes the VRF's table, so give no 'lookup'");
	if (!rule->is.action && change->verb != SRV6_DEL) {
		rule->is.action = FR_ACT_TO_TBL;
		rule->is.table = rule->is.l3mdev ? RT_TABLE_UNSPEC : RT_TABLE_MAIN;
	}
	return 0;
}

bool rule_is_described(const struct rule *rule)
{
	static const uint8_t zeros[sizeof(rule->is.undescribed)];

	return !memcmp(rule->is.undescribed, zeros, sizeof(zeros));
}

void rule_print(struct srv6_printer *printer, const struct srv6_change *change)
{
	const struct rule *rule = srv6_model(change);

	emit_string(&printer->out, "family", NULL, rule->is.family == AF_INET ? "inet" : "inet6");
	srv6_print_keywords(printer, rule_keywords, rule, SRV6_VERB(change->verb));
	if (!rule_is_described(rule))
		emit_bool(&printer->out, "undescribed", true, "undescribed");
}
