// SPDX-License-Identifier: GPL-2.0-only
/*
 * Parses a `nexthop` command in the syntax of ip-nexthop(8). It reads the keywords first, and then
 * checks that they make a valid group or a valid single nexthop.
 */
#include <linux/lwtunnel.h>
#include <srv6/keywords.h>
#include <srv6/names.h>
#include <srv6/nexthop.h>

/* The sets of commands that accept a keyword, for the `verbs` member of the table below. */
#define NEW SRV6_MAKING_VERBS
#define SELECT (SRV6_VERB(SRV6_LIST) | SRV6_VERB(SRV6_FLUSH))
#define OF_BUCKETS SRV6_VERB(SRV6_NVERBS) /* `nexthop bucket show`, treated as one more verb */

#define MAX_SECONDS (UINT32_MAX / SRV6_USER_HZ)
#define MAX_WEIGHT 65536
#define DEFAULT_IDLE_TIMER 120

const char *const srv6_resilience_names[SRV6_NRESILIENCE] = { "buckets", "idle_timer",
							      "unbalanced_timer" };

/* Parses one member of a group, which is written ID[,WEIGHT]. */
static int parse_member(char *text, struct srv6_nexthop *nexthop, struct srv6_error *err)
{
	struct srv6_member *member = &nexthop->members[nexthop->nmembers];
	const char *id = strsep(&text, ",");

	if (nexthop->nmembers == SRV6_MAX_MEMBERS)
		return srv6_bad_input(err, "a group takes at most %u members", SRV6_MAX_MEMBERS);
	if (srv6_parse_u32(id, "a member's id", 1, UINT32_MAX, &member->id, err))
		return -1;
	if (srv6_parse_u32(text ?: "1", "weight", 1, MAX_WEIGHT, &member->weight, err))
		return -1;
	for (unsigned int i = 0; i < nexthop->nmembers; i++)
		if (nexthop->members[i].id == member->id)
			return srv6_bad_input(err, "nexthop %u is in the group twice", member->id);
	nexthop->nmembers++;
	return 0;
}

static int parse_group(struct srv6_parser *p, const char *word)
{
	struct srv6_nexthop *nexthop = p->model;
	char *copy = strdup(word);
	char *rest = copy;
	int ret = 0;

	if (!copy)
		return srv6_no_memory(p->err);
	while (!ret && rest)
		ret = parse_member(strsep(&rest, "/"), nexthop, p->err);
	free(copy);
	return ret;
}

static int parse_type(struct srv6_parser *p, const char *word)
{
	struct srv6_nexthop *nexthop = p->model;
	static const char *const types[] = { "mpath", "resilient" };

	if (srv6_choose(word, "group type", types, p->err) < 0)
		return -1;
	nexthop->resilient = streq(word, "resilient");
	return 0;
}

static int parse_index(struct srv6_parser *p, const char *word)
{
	struct srv6_nexthop *selector = p->model;
	uint32_t index;

	if (srv6_parse_u32(word, "index", 0, UINT16_MAX, &index, p->err))
		return -1;
	selector->index = (int)index;
	return 0;
}

static int parse_family(struct srv6_parser *p, const char *word)
{
	struct srv6_nexthop *nexthop = p->model;

	return srv6_family_parse(word, &nexthop->family, p->err);
}

static struct srv6_path *path_of(const struct srv6_parser *p)
{
	return &((struct srv6_nexthop *)p->model)->path;
}

static int parse_encap(struct srv6_parser *p, const char *word)
{
	return srv6_path_parse_encap(word, p->words, path_of(p), p->err);
}

/*
 * Parses `segs ...` or `mode ...` as shorthand for `encap seg6 segs ...` or `encap seg6 mode ...`.
 */
static int parse_shorthand(struct srv6_parser *p, const char *word)
{
	srv6_words_put_back(p->words);
	return parse_encap(p, "seg6");
}

static int parse_via(struct srv6_parser *p, const char *word)
{
	return srv6_path_parse_via(word, p->words, path_of(p), p->err);
}

static int parse_onlink(struct srv6_parser *p, const char *word)
{
	path_of(p)->flags |= RTNH_F_ONLINK;
	return 0;
}

#define NUMBER(member, low, high) SRV6_NUMBER(struct srv6_nexthop, member, low, high)

const struct srv6_keyword srv6_nexthop_keywords[] = {
	{ "id", NUMBER(id, 1, UINT32_MAX) },
	{ "family", .parse = parse_family, .verbs = NEW },
	{ "encap", .parse = parse_encap, .verbs = NEW },
	{ "segs", .parse = parse_shorthand, .aliases = { "mode" }, .verbs = NEW, .bare = true },
	{ "via", .parse = parse_via, .verbs = NEW },
	{ "dev", SRV6_DEVICE(struct srv6_nexthop, path.dev), .verbs = NEW | SELECT | OF_BUCKETS },
	{ "onlink", .parse = parse_onlink, .verbs = NEW, .bare = true },
	{ "blackhole", SRV6_FLAG(struct srv6_nexthop, blackhole), .verbs = NEW },
	{ "fdb", SRV6_FLAG(struct srv6_nexthop, fdb), .verbs = NEW | SELECT },
	{ "group", .parse = parse_group, .verbs = NEW },
	{ "groups", SRV6_FLAG(struct srv6_nexthop, groups), .verbs = SELECT, .shortest = 1 },
	{ "type", .parse = parse_type, .verbs = NEW },
	{ "buckets", NUMBER(resilience[SRV6_BUCKETS], 1, UINT16_MAX), .verbs = NEW },
	{ "idle_timer", NUMBER(resilience[SRV6_IDLE_TIMER], 0, MAX_SECONDS), .verbs = NEW },
	{ "unbalanced_timer", NUMBER(resilience[SRV6_UNBALANCED_TIMER], 0, MAX_SECONDS),
	  .verbs = NEW },
	{ "proto", SRV6_NAMED(struct srv6_nexthop, proto, SRV6_NAMES_PROTO),
	  .aliases = { "protocol" }, .verbs = NEW | SELECT, .shortest = 1 },
	{ "vrf", SRV6_DEVICE(struct srv6_nexthop, master), .aliases = { "master" },
	  .verbs = SELECT | OF_BUCKETS },
	{ "nhid", NUMBER(member, 1, UINT32_MAX), .verbs = OF_BUCKETS },
	{ "index", .parse = parse_index, .verbs = OF_BUCKETS },
	{},
};

/* Consumes `bucket [show|get]` if those are the next words, and returns true if they were. */
static bool take_bucket_command(struct srv6_words *words)
{
	static const char *const commands[] = { "show", "list", "lst", "get" };

	if (!srv6_abbreviates(srv6_words_peek(words) ?: "", "bucket"))
		return false;
	srv6_words_take(words);
	for (size_t i = 0; words->left && i < ARRAY_SIZE(commands); i++) {
		if (srv6_abbreviates(srv6_words_peek(words), commands[i])) {
			srv6_words_take(words);
			break;
		}
	}
	return true;
}

static int check_group(struct srv6_nexthop *nexthop, const struct srv6_parser *parser,
		       struct srv6_error *err)
{
	if (!srv6_path_is_empty(&nexthop->path) || nexthop->blackhole)
		return srv6_bad_input(
			err, "a group takes no via, dev, encap or blackhole; its members do");
	if (nexthop->resilient && !srv6_parser_was_given(parser, "buckets"))
		return srv6_bad_input(err, "a resilient group needs 'buckets'");
	if (nexthop->resilient && !srv6_parser_was_given(parser, "idle_timer"))
		nexthop->resilience[SRV6_IDLE_TIMER] = DEFAULT_IDLE_TIMER;
	nexthop->family = AF_UNSPEC;
	return 0;
}

static int check_single(struct srv6_nexthop *nexthop, struct srv6_error *err)
{
	const struct srv6_path *path = &nexthop->path;

	if (nexthop->blackhole && !srv6_path_is_empty(path))
		return srv6_bad_input(
			err, "a blackhole forwards nothing, so it takes no via, dev or encap");
	if (!nexthop->blackhole && !nexthop->fdb && !path->dev[0])
		return srv6_bad_input(err, "a nexthop needs 'dev', 'group' or 'blackhole'");
	if (!nexthop->family)
		nexthop->family = srv6_path_usual_family(path);
	if (path->via.family && path->via.family != nexthop->family)
		return srv6_bad_input(err, "an %s nexthop cannot go via an %s address",
				      srv6_family_name(nexthop->family),
				      srv6_family_name(path->via.family));
	return srv6_path_check_family(path, nexthop->family, err);
}

static int check_new(struct srv6_nexthop *nexthop, const struct srv6_parser *parser,
		     struct srv6_error *err)
{
	for (int i = 0; !nexthop->resilient && i < SRV6_NRESILIENCE; i++)
		if (srv6_parser_was_given(parser, srv6_resilience_names[i]))
			return srv6_bad_input(err, "buckets and timers need 'type resilient'");
	if (nexthop->nmembers)
		return check_group(nexthop, parser, err);
	if (srv6_parser_was_given(parser, "type"))
		return srv6_bad_input(err, "'type' needs 'group'");
	return check_single(nexthop, err);
}

int srv6_nexthop_parse(struct srv6_words *words, enum srv6_verb verb, int family,
		       struct srv6_nexthop *nexthop, struct srv6_error *err)
{
	struct srv6_parser parser = { words, srv6_nexthop_keywords, nexthop, SRV6_VERB(verb), err };

	srv6_nexthop_init(nexthop, family);
	nexthop->buckets = verb == SRV6_LIST && take_bucket_command(words);
	if (nexthop->buckets)
		parser.verb = OF_BUCKETS;
	if (srv6_parse_keywords(&parser))
		return -1;
	if (SELECT & SRV6_VERB(verb))
		return 0;
	if (!nexthop->id && verb != SRV6_ADD)
		return srv6_bad_input(err, "the nexthop's 'id' is missing");
	if (!srv6_verb_makes(verb))
		return 0;
	return check_new(nexthop, &parser, err);
}
