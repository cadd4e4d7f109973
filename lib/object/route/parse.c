// SPDX-License-Identifier: GPL-2.0-only
/*
 * Parses a `route` command in the syntax of ip-route(8). The table of keywords says which commands
 * accept each keyword. As in ip, a word that is not a keyword is the destination, and the first
 * address sets the family. After the last word, the parser fills in the defaults, and refuses a
 * route that could not work as written.
 */
#include <arpa/inet.h>
#include <ctype.h>
#include <netdb.h>

#include <srv6/keywords.h>
#include <srv6/link.h>
#include <srv6/names.h>

#include "metrics.h"
#include "row.h"

/* The sets of commands that accept a keyword, for the `verbs` member of the table below. */
#define NEW SRV6_MAKING_VERBS
#define CHANGE (NEW | SRV6_VERB(SRV6_DEL))
#define LIST (SRV6_VERB(SRV6_LIST) | SRV6_VERB(SRV6_FLUSH))
#define GET SRV6_VERB(SRV6_GET)

#define MAX_FLOWLABEL 0xfffff

/*
 * In this file, p->model is the route, and p->context is a mask of the RTAX_* metrics given so far.
 */
static struct srv6_route *route_of(const struct srv6_parser *p)
{
	return p->model;
}

/* Returns the path that is being parsed, which is the route's last path so far. */
static struct srv6_path *path_of(const struct srv6_parser *p)
{
	return &route_of(p)->paths[route_of(p)->npaths - 1];
}

static bool verb_is(const struct srv6_parser *p, unsigned int verbs)
{
	return verbs & p->verb;
}

/* Parses a shortened IPv4 prefix: as in ip, 10/8 means 10.0.0.0/8. */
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

/* Parses an IPv4 prefix with a netmask, such as 10.0.0.0/255.0.0.0, which ip also accepts. */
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

static int parse_prefix(struct srv6_parser *p, const char *word, struct srv6_prefix *prefix)
{
	char text[SRV6_ADDR_TEXT];
	bool had_host_bits;

	if (means_default(word))
		return 0;
	if (srv6_prefix_parse(word, route_of(p)->family, prefix, p->err) &&
	    parse_short_prefix(word, route_of(p)->family, prefix) &&
	    parse_masked_prefix(word, route_of(p)->family, prefix))
		return -1;
	route_of(p)->family = prefix->addr.family;
	if (verb_is(p, GET) && prefix->len != srv6_family_bits(prefix->addr.family))
		return srv6_bad_input(p->err, "'%s' is a prefix; give one address", word);
	had_host_bits = srv6_prefix_mask(prefix);
	if (!had_host_bits)
		return 0;
	/*
	 * Treat host bits as the kernel does: refuse them for IPv4, and clear them for IPv6, which
	 * scripts rely on.
	 */
	if (prefix->addr.family == AF_INET && verb_is(p, CHANGE))
		return srv6_bad_input(p->err, "'%s' has host bits set; its network is %s", word,
				      srv6_prefix_format(prefix, text));
	route_of(p)->masked = true;
	return 0;
}

static int parse_dst(struct srv6_parser *p, const char *word)
{
	if (route_of(p)->has & SRV6_HAS_DST)
		return srv6_bad_input(p->err, "'%s' is a second destination", word);
	route_of(p)->has |= SRV6_HAS_DST;
	return parse_prefix(p, word, &route_of(p)->dst);
}

/*
 * In a selector, handles `exact`, `root` or `match` before a prefix. If *word is one of those, this
 * sets `match` accordingly and advances *word to the prefix.
 */
static int parse_match_word(struct srv6_parser *p, const char **word, enum srv6_match *match)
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

/* Parses the destination, which is `[TYPE] PREFIX`. */
static int parse_to(struct srv6_parser *p, const char *word)
{
	if (parse_match_word(p, &word, &route_of(p)->match))
		return -1;
	if (verb_is(p, GET) || isdigit((unsigned char)*word))
		return parse_dst(p, word);
	if (!srv6_name_find(SRV6_NAMES_TYPE, word, &route_of(p)->type))
		return parse_dst(p, word);
	route_of(p)->has |= SRV6_HAS_TYPE;
	/* A selector may give a type with no prefix, as in `route show blackhole`. */
	if (verb_is(p, LIST) && !p->words->left)
		return 0;
	word = srv6_words_value(p->words, word, p->err);
	if (!word)
		return -1;
	return parse_dst(p, word);
}

static int parse_root(struct srv6_parser *p, const char *word)
{
	route_of(p)->match = SRV6_MATCH_ROOT;
	return parse_dst(p, word);
}

static int parse_match(struct srv6_parser *p, const char *word)
{
	route_of(p)->match = SRV6_MATCH_COVERING;
	return parse_dst(p, word);
}

static int parse_from(struct srv6_parser *p, const char *word)
{
	if (parse_match_word(p, &word, &route_of(p)->from_match))
		return -1;
	if (parse_prefix(p, word, &route_of(p)->from))
		return -1;
	if (route_of(p)->from.len)
		route_of(p)->has |= SRV6_HAS_FROM;
	return 0;
}

static int parse_src(struct srv6_parser *p, const char *word)
{
	if (verb_is(p, LIST) && strchr(word, '/'))
		return parse_prefix(p, word, &route_of(p)->src_within);
	if (srv6_addr_parse(word, "src", route_of(p)->family, &route_of(p)->src, p->err))
		return -1;
	route_of(p)->family = route_of(p)->src.family;
	return 0;
}

static int parse_via(struct srv6_parser *p, const char *word)
{
	if (verb_is(p, LIST) && strchr(word, '/'))
		return parse_prefix(p, word, &route_of(p)->via_within);
	if (srv6_path_parse_via(word, p->words, path_of(p), p->err))
		return -1;
	/*
	 * `via inet6 ADDRESS` does not set the route's family, since an IPv4 route may use it too.
	 */
	if (!route_of(p)->family && !srv6_via_names_family(word))
		route_of(p)->family = path_of(p)->via.family;
	return 0;
}

static int parse_dev(struct srv6_parser *p, const char *word)
{
	return srv6_link_parse_name(word, path_of(p)->dev, p->err);
}

static int parse_table(struct srv6_parser *p, const char *word)
{
	struct srv6_route *route = route_of(p);

	if (verb_is(p, LIST) && streq(word, "cache")) {
		route->is_cached = true;
		return 0;
	}
	route->has |= SRV6_HAS_TABLE;
	if (verb_is(p, LIST) && streq(word, "all")) {
		route->table = RT_TABLE_UNSPEC;
		return 0;
	}
	if (srv6_table_parse(word, &route->table, route->vrf, p->err))
		return -1;
	if (!route->table && verb_is(p, CHANGE))
		route->table = RT_TABLE_MAIN;
	return 0;
}

static int parse_proto(struct srv6_parser *p, const char *word)
{
	if (verb_is(p, LIST) && streq(word, "all"))
		return 0;
	route_of(p)->has |= SRV6_HAS_PROTO;
	return srv6_name_parse(SRV6_NAMES_PROTO, word, &route_of(p)->proto, p->err);
}

static int parse_scope(struct srv6_parser *p, const char *word)
{
	if (verb_is(p, LIST) && streq(word, "all"))
		return 0;
	route_of(p)->has |= SRV6_HAS_SCOPE;
	return srv6_name_parse(SRV6_NAMES_SCOPE, word, &route_of(p)->scope, p->err);
}

static int parse_pref(struct srv6_parser *p, const char *word)
{
	route_of(p)->has |= SRV6_HAS_PREF;
	if (!srv6_name_find(SRV6_NAMES_PREF, word, &route_of(p)->pref))
		return srv6_bad_input(p->err, "pref must be low, medium or high, not '%s'", word);
	return 0;
}

static int parse_weight(struct srv6_parser *p, const char *word)
{
	if (!route_of(p)->multipath)
		return srv6_bad_input(p->err, "'weight' belongs after 'nexthop'");
	return srv6_parse_u32(word, "weight", 1, 256, &path_of(p)->weight, p->err);
}

/* As in ip, a number after `tos` is hexadecimal, with or without 0x. */
static int parse_tos(struct srv6_parser *p, const char *word)
{
	char hexadecimal[8];

	route_of(p)->has |= SRV6_HAS_TOS;
	if (srv6_name_find(SRV6_NAMES_TOS, word, &route_of(p)->tos))
		return 0;
	if (*word && strlen(word) <= 2 && strspn(word, "0123456789abcdefABCDEF") == strlen(word)) {
		snprintf(hexadecimal, sizeof(hexadecimal), "0x%.2s", word);
		word = hexadecimal;
	}
	return srv6_name_parse(SRV6_NAMES_TOS, word, &route_of(p)->tos, p->err);
}

static int parse_realms(struct srv6_parser *p, const char *word)
{
	return srv6_path_parse_realms(word, path_of(p), p->err);
}

static int parse_ipproto(struct srv6_parser *p, const char *word)
{
	const struct protoent *protocol = getprotobyname(word);

	if (!protocol)
		return srv6_parse_u32(word, "ipproto", 1, UINT8_MAX, &route_of(p)->ipproto, p->err);
	route_of(p)->ipproto = protocol->p_proto;
	return 0;
}

/*
 * Returns true if a delete gives only the type of encapsulation: `encap seg6` with no `segs`, or
 * `encap seg6local` with no `action`.
 */
static bool names_only_encap(const char *encap, const struct srv6_words *words)
{
	const bool local = streq(encap, "seg6local");

	for (size_t i = 0; i < words->left; i++)
		if (streq(words->next[i], local ? "action" : "segs"))
			return false;
	return local || streq(encap, "seg6");
}

static int parse_bare_encap(struct srv6_parser *p, const char *encap)
{
	struct srv6_path *path = path_of(p);
	const char *mode;

	if (srv6_encap_parse(encap, &path->encap_type, p->err))
		return -1;
	if (!streq(encap, "seg6") || !srv6_words_accept(p->words, "mode"))
		return 0;
	mode = srv6_words_value(p->words, "mode", p->err);
	srv6_seg6_init(&path->seg6);
	path->seg6.mode = mode ? srv6_mode_find(mode, false, p->err) : NULL;
	path->seg6.has = SRV6_BIT(SRV6_SEGS);
	path->seg6.segments[path->seg6.count++] = in6addr_any;
	return path->seg6.mode ? 0 : -1;
}

static int parse_encap(struct srv6_parser *p, const char *word)
{
	if (verb_is(p, LIST))
		return srv6_encap_parse(word, &path_of(p)->encap_type, p->err);
	if (p->verb == SRV6_VERB(SRV6_DEL) && names_only_encap(word, p->words))
		return parse_bare_encap(p, word);
	return srv6_path_parse_encap(word, p->words, path_of(p), p->err);
}

/*
 * Parses `segs ...` or `mode ...` as shorthand for the same words after `encap seg6`. The keyword
 * is put back, so that the encapsulation's parser reads it.
 */
static int parse_shorthand(struct srv6_parser *p, const char *word)
{
	srv6_words_put_back(p->words);
	return srv6_path_parse_encap("seg6", p->words, path_of(p), p->err);
}

static int parse_onlink(struct srv6_parser *p, const char *word)
{
	path_of(p)->flags |= RTNH_F_ONLINK;
	return 0;
}

static int parse_undescribed(struct srv6_parser *p, const char *word)
{
	return srv6_bad_input(
		p->err,
		"this route was listed without its %s, so it cannot be made again from these words",
		word);
}

static int parse_nexthop(struct srv6_parser *p, const char *word)
{
	if (!route_of(p)->multipath && !srv6_path_is_empty(path_of(p)))
		return srv6_bad_input(p->err, "via, dev and encap belong after 'nexthop'");
	if (route_of(p)->multipath && !srv6_route_add_path(route_of(p)))
		return srv6_bad_input(p->err, "more than %u next hops", SRV6_MAX_PATHS);
	route_of(p)->multipath = true;
	for (size_t row = 0; p->keywords[row].name; row++)
		if (p->keywords[row].is_per_path)
			p->given[row] = NULL;
	return 0;
}

#define NUMBER(member, low, high) SRV6_NUMBER(struct srv6_route, member, low, high)

/* If an abbreviation matches several keywords, it means the first of them in this table. */
const struct srv6_keyword srv6_route_keywords[] = {
	{ "via", .parse = parse_via, .verbs = CHANGE | LIST, .is_per_path = true },
	{ "dev", .parse = parse_dev, .aliases = { "oif" }, .is_per_path = true },
	{ "encap", .parse = parse_encap, .verbs = CHANGE | LIST, .is_per_path = true },
	{ "segs", .parse = parse_shorthand, .aliases = { "mode" }, .verbs = CHANGE, .bare = true,
	  .is_per_path = true },
	{ "nhid", NUMBER(nhid, 1, UINT32_MAX), .verbs = CHANGE | LIST },
	{ "table", .parse = parse_table, .verbs = CHANGE | LIST, .shortest = 1 },
	{ "vrf", SRV6_DEVICE(struct srv6_route, vrf), .shortest = 1 },
	{ "pref", .parse = parse_pref, .verbs = CHANGE, .shortest = 3 },
	{ "proto", .parse = parse_proto, .aliases = { "protocol" }, .verbs = CHANGE | LIST,
	  .shortest = 3 },
	{ "metric", NUMBER(metric, 0, UINT32_MAX), .aliases = { "priority", "preference" },
	  .verbs = CHANGE | LIST, SRV6_HAS_METRIC, .shortest = 1 },
	{ "to", .parse = parse_to },
	{ "exact", .parse = parse_dst, .verbs = LIST, .shortest = 1 },
	{ "root", .parse = parse_root, .verbs = LIST, .shortest = 1 },
	{ "match", .parse = parse_match, .verbs = LIST, .shortest = 2 },
	{ "from", .parse = parse_from, .shortest = 1 },
	{ "onlink", .parse = parse_onlink, .verbs = CHANGE, .bare = true, .is_per_path = true },
	{ "nexthop", .parse = parse_nexthop, .verbs = CHANGE, .bare = true, .is_per_path = true },
	{ "weight", .parse = parse_weight, .verbs = CHANGE, .is_per_path = true },
	{ "type", SRV6_NAMED(struct srv6_route, type, SRV6_NAMES_TYPE), .verbs = LIST,
	  SRV6_HAS_TYPE, .shortest = 2 },
	{ "scope", .parse = parse_scope, .verbs = CHANGE | LIST, .shortest = 2 },
	{ "src", .parse = parse_src, .verbs = CHANGE | LIST },
	{ "expires", NUMBER(expires, 0, INT32_MAX), .verbs = CHANGE, SRV6_HAS_EXPIRES },
	{ "tos", .parse = parse_tos, .aliases = { "dsfield" }, .shortest = 3 },
	{ "realms", .parse = parse_realms, .verbs = CHANGE | LIST, .shortest = 3,
	  .is_per_path = true },
	{ "cache", SRV6_FLAG(struct srv6_route, is_cached), .aliases = { "cached", "cloned" },
	  .verbs = LIST, .shortest = 2 },
	{ "mark", NUMBER(mark, 0, UINT32_MAX), .verbs = GET, .shortest = 2 },
	{ "uid", NUMBER(uid, 0, UINT32_MAX), .verbs = GET, SRV6_HAS_UID },
	{ "ipproto", .parse = parse_ipproto, .verbs = GET, .shortest = 2 },
	{ "sport", NUMBER(sport, 0, UINT16_MAX), .verbs = GET, .shortest = 2 },
	{ "dport", NUMBER(dport, 0, UINT16_MAX), .verbs = GET, .shortest = 2 },
	{ "flowlabel", NUMBER(flowlabel, 0, MAX_FLOWLABEL), .verbs = GET },
	{ "iif", SRV6_DEVICE(struct srv6_route, iif), .verbs = GET, .shortest = 1 },
	{ "fibmatch", SRV6_FLAG(struct srv6_route, fibmatch), .verbs = GET, .shortest = 2 },
	/*
	 * `route show` prints these status flags. They are accepted and ignored, so that its output
	 * can be used as the words of a command.
	 */
	{ "linkdown", .verbs = CHANGE, .bare = true, .is_unlisted = true, .is_per_path = true },
	{ "dead", .verbs = CHANGE, .bare = true, .is_unlisted = true, .is_per_path = true },
	{ "undescribed", .parse = parse_undescribed, .verbs = CHANGE, .is_unlisted = true },
	{},
};

_Static_assert(ARRAY_SIZE(srv6_route_keywords) <= SRV6_MAX_KEYWORDS, "a parser notes each row");

static int unknown_word(struct srv6_parser *p, const char *word)
{
	srv6_parser_refuse(p, word);
	for (size_t i = 0; verb_is(p, CHANGE) && i < srv6_nmetrics; i++)
		srv6_append(p->err->text, sizeof(p->err->text), ", %s", srv6_metrics[i].name);
	return -1;
}

static int parse_metric_word(struct srv6_parser *p, const struct srv6_metric *metric)
{
	uint32_t *given = p->context;

	if (*given & SRV6_BIT(metric->id))
		return srv6_bad_input(p->err, "'%s' is given twice", metric->name);
	*given |= SRV6_BIT(metric->id);
	return metric_parse(metric, p->words, route_of(p), p->err);
}

/* Handles a word that is not in the table of keywords: a metric, a comment, or the destination. */
static int parse_other_word(struct srv6_parser *p, const char *word)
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
	/*
	 * Skip a comment. A listing may end a route's line with its nexthop object's paths after a
	 * #.
	 */
	if (streq(word, "#")) {
		p->words->left = 0;
		return 0;
	}
	if (route_of(p)->has & SRV6_HAS_DST)
		return unknown_word(p, word);
	return parse_to(p, word);
}

static bool discards(uint32_t type)
{
	return type == RTN_BLACKHOLE || type == RTN_UNREACHABLE || type == RTN_PROHIBIT ||
	       type == RTN_THROW;
}

static int check_path(const struct srv6_parser *p, const struct srv6_path *path)
{
	const struct srv6_route *route = route_of(p);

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

/*
 * Refuses fields that do not apply to the route's family, which the kernel would silently ignore.
 */
static int check_family(const struct srv6_parser *p)
{
	const struct srv6_route *route = route_of(p);

	if (route->family == AF_INET && route->flowlabel)
		return srv6_bad_input(p->err, "an IPv4 packet has no 'flowlabel'");
	if (!verb_is(p, CHANGE))
		return 0;
	if (route->family == AF_INET6 && route->tos)
		return srv6_bad_input(
			p->err, "an IPv6 route has no 'tos'; use a routing rule to match on it");
	if (route->family == AF_INET6 && route->scope != RT_SCOPE_UNIVERSE)
		return srv6_bad_input(p->err, "an IPv6 route has no 'scope'");
	if (route->family == AF_INET &&
	    (route->from.len || (route->has & (SRV6_HAS_PREF | SRV6_HAS_EXPIRES))))
		return srv6_bad_input(p->err,
				      "'from', 'pref' and 'expires' are for IPv6 routes only");
	return 0;
}

/* Fills in the family, table and scope if they were not given, with the same defaults as ip. */
static void choose_defaults(const struct srv6_parser *p)
{
	struct srv6_route *route = route_of(p);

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
	uint32_t given_metrics = 0;
	struct srv6_parser p = { words, srv6_route_keywords, route,	  SRV6_VERB(verb),
				 err,	&given_metrics,	     &route->has, parse_other_word };

	if (verb == SRV6_FLUSH && !words->left)
		return srv6_bad_input(
			err, "flush needs a selector, such as 'encap seg6' or 'table 100'");
	srv6_route_init(route, family);
	if (srv6_parse_keywords(&p))
		return -1;

	if (route->vrf[0] && (route->has & SRV6_HAS_TABLE) && srv6_parser_was_given(&p, "vrf"))
		return srv6_bad_input(err, "'vrf' names a table; give it or 'table', not both");
	/* Unless a table is given, `cache` selects the cached routes of every table. */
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
