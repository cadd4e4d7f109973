// SPDX-License-Identifier: GPL-2.0-only
/* A rule, from and to the words of ip-rule(8). */
#include <netdb.h>

#include "rule.h"

static const char *const actions[] = {
	[FR_ACT_NOP] = "nop",
	[FR_ACT_BLACKHOLE] = "blackhole",
	[FR_ACT_UNREACHABLE] = "unreachable",
	[FR_ACT_PROHIBIT] = "prohibit",
};

static struct rule_identity *identity(void *rule)
{
	return &((struct rule *)rule)->is;
}

static int parse_priority(const char *word, void *model, struct srv6_error *err)
{
	struct rule *rule = model;

	rule->has_priority = true;
	return srv6_parse_u32(word, "priority", 0, UINT32_MAX, &rule->is.priority, err);
}

static int parse_not(const char *word, void *rule, struct srv6_error *err)
{
	identity(rule)->is_inverted = true;
	return 0;
}

/* The first prefix decides the family, unless -4 or -6 has. */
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

static int parse_from(const char *word, void *rule, struct srv6_error *err)
{
	return parse_prefix(word, identity(rule), &identity(rule)->from, err);
}

static int parse_to(const char *word, void *rule, struct srv6_error *err)
{
	return parse_prefix(word, identity(rule), &identity(rule)->to, err);
}

static int parse_iif(const char *word, void *rule, struct srv6_error *err)
{
	return srv6_link_parse_name(word, identity(rule)->iif, err);
}

static int parse_oif(const char *word, void *rule, struct srv6_error *err)
{
	return srv6_link_parse_name(word, identity(rule)->oif, err);
}

static int parse_tos(const char *word, void *rule, struct srv6_error *err)
{
	return srv6_name_parse(SRV6_NAMES_TOS, word, &identity(rule)->tos, err);
}

/* One number, or two around the separator. The second stays as it is if there is none. */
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

/* The kernel gives a mark other than 0 the full mask. */
static int parse_fwmark(const char *word, void *rule, struct srv6_error *err)
{
	uint32_t pair[2] = {};

	if (parse_pair(word, "fwmark", '/', UINT32_MAX, pair, err))
		return -1;
	identity(rule)->mark = pair[0];
	identity(rule)->mark_mask = pair[0] && !strchr(word, '/') ? UINT32_MAX : pair[1];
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

static int parse_uids(const char *word, void *rule, struct srv6_error *err)
{
	uint32_t range[2] = {};

	if (parse_range(word, "uidrange", 0, UINT32_MAX - 1, range, err))
		return -1;
	identity(rule)->has_uids = true;
	identity(rule)->uids = (struct fib_rule_uid_range){ range[0], range[1] };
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

static int parse_sport(const char *word, void *rule, struct srv6_error *err)
{
	return parse_ports(word, &identity(rule)->sports, err);
}

static int parse_dport(const char *word, void *rule, struct srv6_error *err)
{
	return parse_ports(word, &identity(rule)->dports, err);
}

static int parse_ipproto(const char *word, void *rule, struct srv6_error *err)
{
	const struct protoent *protocol = getprotobyname(word);

	if (!protocol)
		return srv6_parse_u32(word, "ipproto", 1, UINT8_MAX, &identity(rule)->ipproto, err);
	identity(rule)->ipproto = protocol->p_proto;
	return 0;
}

static int set_action(struct rule_identity *is, uint32_t action, struct srv6_error *err)
{
	if (is->action)
		return srv6_bad_input(err, "a rule has only one action");
	is->action = action;
	return 0;
}

static int parse_table(const char *word, void *rule, struct srv6_error *err)
{
	if (srv6_name_parse(SRV6_NAMES_TABLE, word, &identity(rule)->table, err))
		return -1;
	if (!identity(rule)->table)
		return srv6_bad_input(err, "a rule's table cannot be 0");
	return set_action(identity(rule), FR_ACT_TO_TBL, err);
}

static int parse_l3mdev(const char *word, void *rule, struct srv6_error *err)
{
	identity(rule)->l3mdev = true;
	return 0;
}

static int parse_goto(const char *word, void *rule, struct srv6_error *err)
{
	if (srv6_parse_u32(word, "goto", 1, UINT32_MAX, &identity(rule)->target, err))
		return -1;
	return set_action(identity(rule), FR_ACT_GOTO, err);
}

static int parse_action(const char *word, void *rule, struct srv6_error *err)
{
	for (uint32_t action = 0; action < ARRAY_SIZE(actions); action++)
		if (actions[action] && streq(word, actions[action]))
			return set_action(identity(rule), action, err);
	return srv6_bad_input(err, "type must be blackhole, unreachable, prohibit or nop, not '%s'",
			      word);
}

static int parse_suppress(const char *word, void *rule, struct srv6_error *err)
{
	return srv6_parse_u32(word, "suppress_prefixlength", 0, 128,
			      &identity(rule)->suppress_prefixlength, err);
}

static int parse_proto(const char *word, void *model, struct srv6_error *err)
{
	struct rule *rule = model;

	return srv6_name_parse(SRV6_NAMES_PROTO, word, &rule->proto, err);
}

static const struct srv6_keyword keywords[] = {
	{ "priority", parse_priority },
	{ "prio", parse_priority, .is_alias = true },
	{ "pref", parse_priority, .is_alias = true },
	{ "preference", parse_priority, .is_alias = true },
	{ "order", parse_priority, .is_alias = true },
	{ "not", parse_not, .bare = true },
	{ "from", parse_from },
	{ "to", parse_to },
	{ "iif", parse_iif },
	{ "dev", parse_iif, .is_alias = true },
	{ "oif", parse_oif },
	{ "tos", parse_tos },
	{ "dsfield", parse_tos, .is_alias = true },
	{ "fwmark", parse_fwmark },
	{ "uidrange", parse_uids },
	{ "ipproto", parse_ipproto },
	{ "sport", parse_sport },
	{ "dport", parse_dport },
	{ "lookup", parse_table },
	{ "table", parse_table, .is_alias = true },
	{ "l3mdev", parse_l3mdev, .bare = true },
	{ "goto", parse_goto },
	{ "type", parse_action, .is_alias = true },
	{ "blackhole", parse_action, .bare = true },
	{ "unreachable", parse_action, .bare = true },
	{ "prohibit", parse_action, .bare = true },
	{ "nop", parse_action, .bare = true },
	{ "suppress_prefixlength", parse_suppress },
	{ "proto", parse_proto },
	{ "protocol", parse_proto, .is_alias = true },
	{},
};

int rule_parse(struct srv6_words *words, const struct srv6_scope *scope, struct srv6_change *change,
	       struct srv6_error *err)
{
	struct rule *rule = srv6_model(change);

	rule->is.family = scope->family;
	rule->is.suppress_prefixlength = RULE_NO_SUPPRESSION;
	/* The kernel would take the first rule of all. */
	if (change->verb == SRV6_DEL && !words->left)
		return srv6_bad_input(err, "say which rule to delete, as with 'priority N'");
	if (srv6_parse_keywords(words, keywords, rule, err))
		return -1;
	if (change->verb == SRV6_LIST)
		return 0;
	if (change->verb != SRV6_ADD && change->verb != SRV6_DEL && !rule->has_priority)
		return srv6_bad_input(err, "'rule %s' needs a 'priority'",
				      srv6_verb_name(change->object, change->verb));
	/* Both as with ip. */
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

static void print_range(struct emitter *out, const char *key, uint32_t low, uint32_t high)
{
	char text[2 * SRV6_NUMBER_TEXT];

	snprintf(text, sizeof(text), low == high ? "%u" : "%u-%u", low, high);
	emit_string(out, key, key, text);
}

static void print_prefixes(struct srv6_printer *printer, const struct rule_identity *is)
{
	struct emitter *out = &printer->out;
	char text[SRV6_ADDR_TEXT];

	if (is->from.len)
		emit_string(out, "from", "from", srv6_prefix_format(&is->from, text));
	if (is->to.len)
		emit_string(out, "to", "to", srv6_prefix_format(&is->to, text));
	/* A line of a listing has no -6. */
	if (is->family == AF_INET6 && !is->from.len && !is->to.len && !printer->configuration)
		emit_string(out, NULL, "from", "::/0");
}

static void print_selectors(struct srv6_printer *printer, const struct rule_identity *is)
{
	struct emitter *out = &printer->out;
	char text[2 * SRV6_NUMBER_TEXT];

	if (is->is_inverted)
		emit_bool(out, "not", true, "not");
	print_prefixes(printer, is);
	if (*is->iif)
		emit_word(out, "iif", "iif", is->iif);
	if (*is->oif)
		emit_word(out, "oif", "oif", is->oif);
	if (is->tos)
		srv6_print_name(printer, "tos", "tos", SRV6_NAMES_TOS, is->tos);
	snprintf(text, sizeof(text), is->mark && is->mark_mask == UINT32_MAX ? "%#x" : "%#x/%#x",
		 is->mark, is->mark_mask);
	if (is->mark || is->mark_mask)
		emit_string(out, "fwmark", "fwmark", text);
	if (is->has_uids)
		print_range(out, "uidrange", is->uids.start, is->uids.end);
	if (is->ipproto)
		emit_number(out, "ipproto", "ipproto", is->ipproto);
	if (is->sports.start)
		print_range(out, "sport", is->sports.start, is->sports.end);
	if (is->dports.start)
		print_range(out, "dport", is->dports.start, is->dports.end);
}

static void print_action(struct srv6_printer *printer, const struct rule_identity *is)
{
	struct emitter *out = &printer->out;

	if (is->l3mdev)
		emit_bool(out, "l3mdev", true, "l3mdev");
	if (is->action == FR_ACT_TO_TBL && !is->l3mdev)
		srv6_print_name(printer, "table", "lookup", SRV6_NAMES_TABLE, is->table);
	else if (is->action == FR_ACT_GOTO)
		emit_number(out, "goto", "goto", is->target);
	else if (is->action < ARRAY_SIZE(actions) && actions[is->action])
		emit_string(out, "type", "", actions[is->action]);
	if (is->suppress_prefixlength != RULE_NO_SUPPRESSION)
		emit_number(out, "suppress_prefixlength", "suppress_prefixlength",
			    is->suppress_prefixlength);
}

void rule_print(struct srv6_printer *printer, const struct srv6_change *change)
{
	const struct rule *rule = srv6_model(change);
	struct emitter *out = &printer->out;

	emit_string(out, "family", NULL, rule->is.family == AF_INET ? "inet" : "inet6");
	if (rule->has_priority)
		emit_number(out, "priority", "priority", rule->is.priority);
	print_selectors(printer, &rule->is);
	print_action(printer, &rule->is);
	if (rule->proto && !printer->configuration)
		srv6_print_name(printer, "protocol", "proto", SRV6_NAMES_PROTO, rule->proto);
	if (!rule_is_described(rule))
		emit_bool(out, "undescribed", true, "undescribed");
}

const struct srv6_field rule_fields[] = {
	{ "not", srv6_field_flag },
	{ "l3mdev", srv6_field_flag },
	{},
};
