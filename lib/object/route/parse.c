// SPDX-License-Identifier: GPL-2.0-only
/*
 * Words to a route. The table keywords[] has a row for each keyword, with the verbs that take it.
 * As in ip, a word that is no keyword is the destination, and the first address sets the family.
 * When all are read, the defaults are chosen, and what could not work as written is refused.
 */
#include <arpa/inet.h>
#include <ctype.h>
#include <netdb.h>

#include <srv6/link.h>
#include <srv6/names.h>

#include "metrics.h"

/* Sets of verbs. */
#define NEW SRV6_MAKING_VERBS
#define CHANGE (NEW | SRV6_VERB(SRV6_DEL))
#define LIST (SRV6_VERB(SRV6_LIST) | SRV6_VERB(SRV6_FLUSH))
#define GET SRV6_VERB(SRV6_GET)

#define MAX_FLOWLABEL 0xfffff

struct parser {
	struct srv6_words *words;
	enum srv6_verb verb;
	struct srv6_route *route;
	struct srv6_path *path; /* the one being described */
	uint64_t seen; /* a bit for each row of keywords[] */
	uint32_t seen_metrics; /* and for each RTAX_* */
	struct srv6_error *err;
};

struct keyword {
	const char *name;
	unsigned int verbs;
	int (*parse)(struct parser *p, const char *value);
	uint8_t shortest; /* abbreviation of any of its names; 0 for none */
	const char *aliases[2];
	bool bare; /* has no value, or reads its own */
	bool per_path; /* may come again after each `nexthop` */
};

static bool verb_is(const struct parser *p, unsigned int verbs)
{
	return verbs & SRV6_VERB(p->verb);
}

/* ip takes 10/8 for 10.0.0.0/8. */
static int parse_short_prefix(const char *word, int family, struct srv6_prefix *prefix)
{
	static const char *const paddings[] = { ".0", ".0.0", ".0.0.0" };
	const int len = (int)strspn(word, "0123456789.");
	struct srv6_error unused;
	char text[SRV6_ADDR_TEXT];

	if (word[len] != '/')
		return -1;
	for (size_t i = 0; i < ARRAY_SIZE(paddings); i++) {
		const int needed = snprintf(text, sizeof(text), "%.*s%s%s", len, word, paddings[i],
					    word + len);

		if (needed >= (int)sizeof(text))
			break;
		if (!srv6_prefix_parse(text, family, prefix, &unused))
			return 0;
	}
	return -1;
}

/* And 10.0.0.0/255.0.0.0 too. */
static int parse_masked_prefix(const char *word, int family, struct srv6_prefix *prefix)
{
	const char *slash = strchr(word, '/');
	char text[SRV6_ADDR_TEXT];
	struct srv6_error unused;
	struct in_addr mask;
	uint32_t host_bits;

	if (!slash || slash - word > INET_ADDRSTRLEN || inet_pton(AF_INET, slash + 1, &mask) != 1)
		return -1;
	host_bits = ~ntohl(mask.s_addr);
	if ((host_bits & (host_bits + 1)) || strchr(word, ':'))
		return -1;
	snprintf(text, sizeof(text), "%.*s/%d", (int)(slash - word), word,
		 32 - __builtin_popcount(host_bits));
	if (!srv6_prefix_parse(text, family, prefix, &unused))
		return 0;
	return parse_short_prefix(text, family, prefix);
}

static bool means_default(const char *word)
{
	if (isdigit((unsigned char)*word))
		return false;
	return streq(word, "default") || streq(word, "all") || streq(word, "any");
}

static int parse_prefix(struct parser *p, const char *word, struct srv6_prefix *prefix)
{
	char text[SRV6_ADDR_TEXT];
	bool had_host_bits;

	if (means_default(word))
		return 0;
	if (srv6_prefix_parse(word, p->route->family, prefix, p->err) &&
	    parse_short_prefix(word, p->route->family, prefix) &&
	    parse_masked_prefix(word, p->route->family, prefix))
		return -1;
	p->route->family = prefix->addr.family;
	if (verb_is(p, GET) && prefix->len != srv6_family_bits(prefix->addr.family))
		return srv6_bad_input(p->err, "'%s' is a prefix; give one address", word);
	had_host_bits = srv6_prefix_mask(prefix);
	if (!had_host_bits)
		return 0;
	/* The kernel clears IPv6 host bits and refuses IPv4 ones; scripts count on the first. */
	if (prefix->addr.family == AF_INET && verb_is(p, CHANGE))
		return srv6_bad_input(p->err, "'%s' has host bits set; its network is %s", word,
				      srv6_prefix_format(prefix, text));
	p->route->masked = true;
	return 0;
}

static int parse_dst(struct parser *p, const char *word)
{
	if (p->route->has & SRV6_HAS_DST)
		return srv6_bad_input(p->err, "'%s' is a second destination", word);
	p->route->has |= SRV6_HAS_DST;
	return parse_prefix(p, word, &p->route->dst);
}

/* Takes a selector's `exact`, `root` or `match`, if *word is one, and moves on to the prefix. */
static int parse_match_word(struct parser *p, const char **word, enum srv6_match *match)
{
	if (!verb_is(p, LIST))
		return 0;
	if (streq(*word, "root"))
		*match = SRV6_MATCH_ROOT;
	else if (streq(*word, "match"))
		*match = SRV6_MATCH_COVERING;
	else if (!streq(*word, "exact"))
		return 0;
	*word = srv6_words_value(p->words, *word, p->err);
	return *word ? 0 : -1;
}

/* [TYPE] PREFIX */
static int parse_to(struct parser *p, const char *word)
{
	if (parse_match_word(p, &word, &p->route->match))
		return -1;
	if (verb_is(p, GET) || isdigit((unsigned char)*word))
		return parse_dst(p, word);
	if (!srv6_name_find(SRV6_NAMES_TYPE, word, &p->route->type))
		return parse_dst(p, word);
	p->route->has |= SRV6_HAS_TYPE;
	/* A selector may have the type alone, as in `show blackhole`. */
	if (verb_is(p, LIST) && !p->words->left)
		return 0;
	word = srv6_words_value(p->words, word, p->err);
	if (!word)
		return -1;
	return parse_dst(p, word);
}

static int parse_root(struct parser *p, const char *word)
{
	p->route->match = SRV6_MATCH_ROOT;
	return parse_dst(p, word);
}

static int parse_match(struct parser *p, const char *word)
{
	p->route->match = SRV6_MATCH_COVERING;
	return parse_dst(p, word);
}

static int parse_from(struct parser *p, const char *word)
{
	if (parse_match_word(p, &word, &p->route->from_match))
		return -1;
	if (parse_prefix(p, word, &p->route->from))
		return -1;
	if (p->route->from.len)
		p->route->has |= SRV6_HAS_FROM;
	return 0;
}

static int parse_src(struct parser *p, const char *word)
{
	if (verb_is(p, LIST) && strchr(word, '/'))
		return parse_prefix(p, word, &p->route->src_within);
	if (srv6_addr_parse(word, "src", p->route->family, &p->route->src, p->err))
		return -1;
	p->route->family = p->route->src.family;
	return 0;
}

static int parse_via(struct parser *p, const char *word)
{
	if (verb_is(p, LIST) && strchr(word, '/'))
		return parse_prefix(p, word, &p->route->via_within);
	if (srv6_path_parse_via(word, p->words, p->path, p->err))
		return -1;
	/* `via inet6 ADDRESS` is how an IPv4 route names an IPv6 gateway. */
	if (!p->route->family && !srv6_via_names_family(word))
		p->route->family = p->path->via.family;
	return 0;
}

static int parse_dev(struct parser *p, const char *word)
{
	return srv6_link_parse_name(word, p->path->dev, p->err);
}

static int parse_iif(struct parser *p, const char *word)
{
	return srv6_link_parse_name(word, p->route->iif, p->err);
}

static int parse_vrf(struct parser *p, const char *word)
{
	return srv6_link_parse_name(word, p->route->vrf, p->err);
}

static int parse_cache(struct parser *p, const char *word)
{
	p->route->is_cached = true;
	return 0;
}

static int parse_table(struct parser *p, const char *word)
{
	struct srv6_route *route = p->route;

	if (verb_is(p, LIST) && streq(word, "cache"))
		return parse_cache(p, word);
	route->has |= SRV6_HAS_TABLE;
	if (verb_is(p, LIST) && streq(word, "all")) {
		route->table = RT_TABLE_UNSPEC;
		return 0;
	}
	if (srv6_name_parse(SRV6_NAMES_TABLE, word, &route->table, p->err))
		return -1;
	if (!route->table && verb_is(p, CHANGE))
		route->table = RT_TABLE_MAIN;
	return 0;
}

static int parse_type(struct parser *p, const char *word)
{
	p->route->has |= SRV6_HAS_TYPE;
	return srv6_name_parse(SRV6_NAMES_TYPE, word, &p->route->type, p->err);
}

static int parse_proto(struct parser *p, const char *word)
{
	if (verb_is(p, LIST) && streq(word, "all"))
		return 0;
	p->route->has |= SRV6_HAS_PROTO;
	return srv6_name_parse(SRV6_NAMES_PROTO, word, &p->route->proto, p->err);
}

static int parse_scope(struct parser *p, const char *word)
{
	if (verb_is(p, LIST) && streq(word, "all"))
		return 0;
	p->route->has |= SRV6_HAS_SCOPE;
	return srv6_name_parse(SRV6_NAMES_SCOPE, word, &p->route->scope, p->err);
}

static int parse_pref(struct parser *p, const char *word)
{
	p->route->has |= SRV6_HAS_PREF;
	if (!srv6_name_find(SRV6_NAMES_PREF, word, &p->route->pref))
		return srv6_bad_input(p->err, "pref must be low, medium or high, not '%s'", word);
	return 0;
}

static int parse_metric(struct parser *p, const char *word)
{
	p->route->has |= SRV6_HAS_METRIC;
	return srv6_parse_u32(word, "metric", 0, UINT32_MAX, &p->route->metric, p->err);
}

static int parse_expires(struct parser *p, const char *word)
{
	p->route->has |= SRV6_HAS_EXPIRES;
	return srv6_parse_u32(word, "expires", 0, INT32_MAX, &p->route->expires, p->err);
}

static int parse_nhid(struct parser *p, const char *word)
{
	return srv6_parse_u32(word, "nhid", 1, UINT32_MAX, &p->route->nhid, p->err);
}

static int parse_weight(struct parser *p, const char *word)
{
	if (!p->route->multipath)
		return srv6_bad_input(p->err, "'weight' belongs after 'nexthop'");
	return srv6_parse_u32(word, "weight", 1, 256, &p->path->weight, p->err);
}

/* ip reads a number here as hexadecimal, with or without 0x. */
static int parse_tos(struct parser *p, const char *word)
{
	char hexadecimal[8];

	p->route->has |= SRV6_HAS_TOS;
	if (srv6_name_find(SRV6_NAMES_TOS, word, &p->route->tos))
		return 0;
	if (*word && strlen(word) <= 2 && strspn(word, "0123456789abcdefABCDEF") == strlen(word)) {
		snprintf(hexadecimal, sizeof(hexadecimal), "0x%.2s", word);
		word = hexadecimal;
	}
	return srv6_name_parse(SRV6_NAMES_TOS, word, &p->route->tos, p->err);
}

static int parse_realms(struct parser *p, const char *word)
{
	return srv6_path_parse_realms(word, p->path, p->err);
}

static int parse_mark(struct parser *p, const char *word)
{
	return srv6_parse_u32(word, "mark", 0, UINT32_MAX, &p->route->mark, p->err);
}

static int parse_uid(struct parser *p, const char *word)
{
	p->route->has |= SRV6_HAS_UID;
	return srv6_parse_u32(word, "uid", 0, UINT32_MAX, &p->route->uid, p->err);
}

static int parse_ipproto(struct parser *p, const char *word)
{
	const struct protoent *protocol = getprotobyname(word);

	if (!protocol)
		return srv6_parse_u32(word, "ipproto", 1, UINT8_MAX, &p->route->ipproto, p->err);
	p->route->ipproto = protocol->p_proto;
	return 0;
}

static int parse_sport(struct parser *p, const char *word)
{
	return srv6_parse_u32(word, "sport", 0, UINT16_MAX, &p->route->sport, p->err);
}

static int parse_dport(struct parser *p, const char *word)
{
	return srv6_parse_u32(word, "dport", 0, UINT16_MAX, &p->route->dport, p->err);
}

static int parse_flowlabel(struct parser *p, const char *word)
{
	return srv6_parse_u32(word, "flowlabel", 0, MAX_FLOWLABEL, &p->route->flowlabel, p->err);
}

static int parse_encap(struct parser *p, const char *word)
{
	if (verb_is(p, LIST))
		return srv6_encap_parse(word, &p->path->encap_type, p->err);
	return srv6_path_parse_encap(word, p->words, p->path, p->err);
}

/* `segs ...` or `mode ...` with no `encap seg6` before it. The keyword is put back, to be read again. */
static int parse_shorthand(struct parser *p, const char *word)
{
	p->words->next--;
	p->words->left++;
	return srv6_path_parse_encap("seg6", p->words, p->path, p->err);
}

static int parse_onlink(struct parser *p, const char *word)
{
	p->path->flags |= RTNH_F_ONLINK;
	return 0;
}

static int parse_fibmatch(struct parser *p, const char *word)
{
	p->route->fibmatch = true;
	return 0;
}

/* A listing shows the state of a path, which is no part of its configuration. */
static int parse_state(struct parser *p, const char *word)
{
	return 0;
}

static int parse_undescribed(struct parser *p, const char *word)
{
	return srv6_bad_input(
		p->err,
		"this route was listed without its %s, so it cannot be made again from these words",
		word);
}

static int parse_nexthop(struct parser *p, const char *word);

static const struct keyword keywords[] = {
	{ "via", CHANGE | LIST, parse_via, .per_path = true },
	{ "dev", CHANGE | LIST | GET, parse_dev, 0, { "oif" }, .per_path = true },
	{ "encap", CHANGE | LIST, parse_encap, .per_path = true },
	{ "segs", CHANGE, parse_shorthand, 0, { "mode" }, .bare = true, .per_path = true },
	{ "nhid", CHANGE | LIST, parse_nhid },
	{ "table", CHANGE | LIST, parse_table, 1 },
	{ "vrf", CHANGE | LIST | GET, parse_vrf, 1 },
	{ "pref", CHANGE, parse_pref, 3 },
	{ "proto", CHANGE | LIST, parse_proto, 3, { "protocol" } },
	{ "metric", CHANGE | LIST, parse_metric, 1, { "priority", "preference" } },
	{ "to", CHANGE | LIST | GET, parse_to },
	{ "exact", LIST, parse_dst, 1 },
	{ "root", LIST, parse_root, 1 },
	{ "match", LIST, parse_match, 2 },
	{ "from", CHANGE | LIST | GET, parse_from, 1 },
	{ "onlink", CHANGE, parse_onlink, .bare = true, .per_path = true },
	{ "nexthop", CHANGE, parse_nexthop, .bare = true, .per_path = true },
	{ "weight", CHANGE, parse_weight, .per_path = true },
	{ "type", LIST, parse_type, 2 },
	{ "scope", CHANGE | LIST, parse_scope, 2 },
	{ "src", CHANGE | LIST, parse_src },
	{ "expires", CHANGE, parse_expires },
	{ "tos", CHANGE | LIST | GET, parse_tos, 3, { "dsfield" } },
	{ "realms", CHANGE | LIST, parse_realms, 3, .per_path = true },
	{ "cache", LIST, parse_cache, 2, { "cached", "cloned" }, .bare = true },
	{ "mark", GET, parse_mark, 2 },
	{ "uid", GET, parse_uid },
	{ "ipproto", GET, parse_ipproto, 2 },
	{ "sport", GET, parse_sport, 2 },
	{ "dport", GET, parse_dport, 2 },
	{ "flowlabel", GET, parse_flowlabel },
	{ "iif", GET, parse_iif, 1 },
	{ "fibmatch", GET, parse_fibmatch, 2, .bare = true },
	{ "linkdown", CHANGE, parse_state, .bare = true, .per_path = true },
	{ "dead", CHANGE, parse_state, .bare = true, .per_path = true },
	{ "undescribed", CHANGE, parse_undescribed },
};

static int parse_nexthop(struct parser *p, const char *word)
{
	if (p->route->multipath)
		p->path = srv6_route_add_path(p->route);
	else if (!srv6_path_is_empty(p->path))
		return srv6_bad_input(p->err, "via, dev and encap belong after 'nexthop'");
	if (!p->path)
		return srv6_bad_input(p->err, "more than %u next hops", SRV6_MAX_PATHS);
	p->route->multipath = true;
	for (size_t i = 0; i < ARRAY_SIZE(keywords); i++)
		if (keywords[i].per_path)
			p->seen &= ~(1ULL << i);
	return 0;
}

static int unknown_word(struct parser *p, const char *word)
{
	char names[640] = "";

	for (size_t i = 0; i < ARRAY_SIZE(keywords); i++)
		if (verb_is(p, keywords[i].verbs) && keywords[i].parse != parse_state &&
		    keywords[i].parse != parse_undescribed)
			srv6_append_item(names, sizeof(names), keywords[i].name);
	for (size_t i = 0; verb_is(p, CHANGE) && i < srv6_nmetrics; i++)
		srv6_append_item(names, sizeof(names), srv6_metrics[i].name);
	return srv6_bad_input(p->err, "unknown word '%s'; expected one of: %s", word, names);
}

static bool is_named(const struct keyword *row, const char *word, const char *name)
{
	if (!name || *word != *name)
		return false;
	return streq(word, name) ||
	       (row->shortest && strlen(word) >= row->shortest && srv6_abbreviates(word, name));
}

static const struct keyword *find_keyword(const struct parser *p, const char *word)
{
	if (isdigit((unsigned char)*word))
		return NULL;
	for (const struct keyword *row = keywords; row < keywords + ARRAY_SIZE(keywords); row++)
		if (verb_is(p, row->verbs) &&
		    (is_named(row, word, row->name) || is_named(row, word, row->aliases[0]) ||
		     is_named(row, word, row->aliases[1])))
			return row;
	return NULL;
}

static int parse_metric_word(struct parser *p, const struct srv6_metric *metric)
{
	if (p->seen_metrics & SRV6_BIT(metric->id))
		return srv6_bad_input(p->err, "'%s' is given twice", metric->name);
	p->seen_metrics |= SRV6_BIT(metric->id);
	return metric_parse(metric, p->words, p->route, p->err);
}

/* A word that is no keyword. */
static int parse_other_word(struct parser *p, const char *word)
{
	static const char *const left_out[] = { "as",  "ttl-propagate", "connected", "notify",
						"iif", "mark",		NULL };
	const struct srv6_metric *metric;

	if (!isdigit((unsigned char)*word)) {
		metric = verb_is(p, CHANGE) ? metric_find(word) : NULL;
		if (metric)
			return parse_metric_word(p, metric);
		if (srv6_refuse_left_out(word, left_out, p->err))
			return -1;
	}
	/* A listing ends a route's line with the paths of its nexthop object, as a comment. */
	if (streq(word, "#")) {
		p->words->left = 0;
		return 0;
	}
	if (p->route->has & SRV6_HAS_DST)
		return unknown_word(p, word);
	return parse_to(p, word);
}

static int parse_word(struct parser *p)
{
	const char *word = srv6_words_take(p->words);
	const struct keyword *row = find_keyword(p, word);
	const char *value;
	uint64_t bit;

	if (!row)
		return parse_other_word(p, word);
	bit = 1ULL << (row - keywords);
	if (p->seen & bit)
		return srv6_bad_input(p->err, "'%s' is given twice", word);
	p->seen |= bit;
	if (row->bare)
		return row->parse(p, NULL);
	value = srv6_words_value(p->words, word, p->err);
	if (!value)
		return -1;
	return row->parse(p, value);
}

static bool discards(uint32_t type)
{
	return type == RTN_BLACKHOLE || type == RTN_UNREACHABLE || type == RTN_PROHIBIT ||
	       type == RTN_THROW;
}

static int check_path(const struct parser *p, const struct srv6_path *path)
{
	const struct srv6_route *route = p->route;

	if (srv6_path_check_family(path, route->family, p->err))
		return -1;
	if (path->realms && (route->family == AF_INET6 || route->nhid))
		return srv6_bad_input(p->err, "'realms' is for IPv4 routes without 'nhid'");
	if (!verb_is(p, NEW))
		return 0;
	if (route->nhid && (route->multipath || !srv6_path_is_empty(path)))
		return srv6_bad_input(
			p->err, "'nhid' stands for via, dev and encap; give one or the other");
	if (discards(route->type) && (path->via.family || path->encap_type))
		return srv6_bad_input(
			p->err,
			"a route of this type forwards nothing, so it takes no via or encap");
	if (!discards(route->type) && !route->nhid && !path->dev[0] && !path->via.family)
		return srv6_bad_input(p->err, "the route needs 'dev' or 'via'");
	return 0;
}

/* The kernel would take these and drop them. */
static int check_family(const struct parser *p)
{
	const struct srv6_route *route = p->route;

	if (route->family == AF_INET && route->flowlabel)
		return srv6_bad_input(p->err, "an IPv4 packet has no 'flowlabel'");
	if (!verb_is(p, CHANGE))
		return 0;
	if (route->family == AF_INET6 && route->tos)
		return srv6_bad_input(p->err, "an IPv6 route has no 'tos'; a routing rule can");
	if (route->family == AF_INET6 && route->scope != RT_SCOPE_UNIVERSE)
		return srv6_bad_input(p->err, "an IPv6 route has no 'scope'");
	if (route->family == AF_INET &&
	    (route->from.len || (route->has & (SRV6_HAS_PREF | SRV6_HAS_EXPIRES))))
		return srv6_bad_input(p->err,
				      "'from', 'pref' and 'expires' are for IPv6 routes only");
	return 0;
}

/* As ip chooses them. */
static void choose_defaults(const struct parser *p)
{
	struct srv6_route *route = p->route;

	if (!route->family)
		route->family = srv6_path_usual_family(&route->paths[0]);
	route->dst.addr.family = route->family;
	if (!(route->has & SRV6_HAS_TABLE))
		route->table = srv6_route_usual_table(route);
	if (!(route->has & SRV6_HAS_SCOPE))
		route->scope = srv6_route_usual_scope(route);
}

int srv6_route_parse(struct srv6_words *words, enum srv6_verb verb, int family,
		     struct srv6_route *route, struct srv6_error *err)
{
	struct parser p = { words, verb, route, route->paths, .err = err };

	if (verb == SRV6_FLUSH && !words->left)
		return srv6_bad_input(
			err, "flush needs a selector, such as 'encap seg6' or 'table 100'");
	srv6_route_init(route, family);
	while (words->left)
		if (parse_word(&p))
			return -1;

	if (route->vrf[0] && (route->has & SRV6_HAS_TABLE))
		return srv6_bad_input(err, "'vrf' names a table; give it or 'table', not both");
	/* The cache is not kept by table. */
	if (route->is_cached && !(route->has & SRV6_HAS_TABLE))
		route->table = RT_TABLE_UNSPEC;
	if (verb_is(&p, LIST))
		return 0;
	if (!(route->has & SRV6_HAS_DST))
		return srv6_bad_input(err, "the destination is missing");
	choose_defaults(&p);
	for (unsigned int i = 0; i < route->npaths; i++)
		if (check_path(&p, &route->paths[i]))
			return -1;
	return check_family(&p);
}
