// SPDX-License-Identifier: GPL-2.0-only
/* Words to a nexthop object. */
#include <linux/lwtunnel.h>
#include <srv6/names.h>
#include <srv6/nexthop.h>

#define NEW (SRV6_BIT(SRV6_ADD) | SRV6_BIT(SRV6_REPLACE))
#define SELECT (SRV6_BIT(SRV6_LIST) | SRV6_BIT(SRV6_FLUSH))
#define ANY (NEW | SELECT | SRV6_BIT(SRV6_DEL) | SRV6_BIT(SRV6_GET))
#define MAX_WEIGHT 65536
#define DEFAULT_IDLE_TIMER 120

const char *const srv6_resilience_names[SRV6_NRESILIENCE] = { "buckets", "idle_timer",
							      "unbalanced_timer" };

/* The first three are those of enum srv6_resilience. */
enum keyword {
	BUCKETS,
	IDLE_TIMER,
	UNBALANCED_TIMER,
	ID,
	FAMILY,
	ENCAP,
	SEGS,
	MODE,
	VIA,
	DEV,
	ONLINK,
	BLACKHOLE,
	FDB,
	GROUP,
	GROUPS,
	TYPE,
	PROTO,
	PROTOCOL
};

static const struct {
	const char *name;
	unsigned int verbs;
	bool bare; /* has no value, or reads its own */
} keywords[] = {
	[BUCKETS] = { "buckets", NEW },
	[IDLE_TIMER] = { "idle_timer", NEW },
	[UNBALANCED_TIMER] = { "unbalanced_timer", NEW },
	[ID] = { "id", ANY },
	[FAMILY] = { "family", NEW },
	[ENCAP] = { "encap", NEW },
	[SEGS] = { "segs", NEW, true },
	[MODE] = { "mode", NEW, true },
	[VIA] = { "via", NEW },
	[DEV] = { "dev", NEW | SELECT },
	[ONLINK] = { "onlink", NEW, true },
	[BLACKHOLE] = { "blackhole", NEW, true },
	[FDB] = { "fdb", NEW | SELECT, true },
	[GROUP] = { "group", NEW },
	[GROUPS] = { "groups", SELECT, true },
	[TYPE] = { "type", NEW },
	[PROTO] = { "proto", NEW | SELECT },
	[PROTOCOL] = { "protocol", NEW | SELECT },
};

static int parse_member(char *text, struct srv6_nexthop *nexthop, struct srv6_error *err)
{
	typeof(nexthop->members[0]) *member = &nexthop->members[nexthop->nmembers];
	const char *id = strsep(&text, ",");

	if (nexthop->nmembers == SRV6_MAX_MEMBERS)
		return srv6_bad_input(err, "a group takes at most %u members", SRV6_MAX_MEMBERS);
	if (srv6_parse_u32(id, "a member's id", 1, UINT32_MAX, &member->id, err) ||
	    srv6_parse_u32(text ?: "1", "weight", 1, MAX_WEIGHT, &member->weight, err))
		return -1;
	for (unsigned int i = 0; i < nexthop->nmembers; i++)
		if (nexthop->members[i].id == member->id)
			return srv6_bad_input(err, "nexthop %u is in the group twice", member->id);
	nexthop->nmembers++;
	return 0;
}

static int parse_group(const char *word, struct srv6_nexthop *nexthop, struct srv6_error *err)
{
	char *copy = strdup(word), *rest = copy;
	int ret = copy ? 0 : srv6_no_memory(err);

	while (!ret && rest)
		ret = parse_member(strsep(&rest, "/"), nexthop, err);
	free(copy);
	return ret;
}

static int parse_value(enum keyword keyword, const char *word, struct srv6_words *words,
		       struct srv6_nexthop *nexthop, struct srv6_error *err)
{
	static const char *const families[] = { "inet", "inet6" }, *const types[] = { "mpath",
										      "resilient" };
	int row;

	switch (keyword) {
	case ID:
		return srv6_parse_u32(word, "id", 1, UINT32_MAX, &nexthop->id, err);
	case FAMILY:
		row = srv6_choose(word, "family", families, err);
		nexthop->family = row ? AF_INET6 : AF_INET;
		return row < 0 ? -1 : 0;
	case ENCAP:
		return srv6_path_parse_encap(word, words, &nexthop->path, err);
	case VIA:
		return srv6_path_parse_via(word, words, &nexthop->path, err);
	case DEV:
		return srv6_link_parse_name(word, nexthop->path.dev, err);
	case GROUP:
		return parse_group(word, nexthop, err);
	case TYPE:
		row = srv6_choose(word, "group type", types, err);
		nexthop->resilient = row > 0;
		return row < 0 ? -1 : 0;
	case PROTO:
	case PROTOCOL:
		return srv6_name_parse(SRV6_NAMES_PROTO, word, &nexthop->proto, err);
	default:
		return srv6_parse_u32(word, keywords[keyword].name, keyword == BUCKETS,
				      keyword == BUCKETS ? UINT16_MAX : UINT32_MAX / SRV6_USER_HZ,
				      &nexthop->resilience[keyword], err);
	}
}

static int parse_keyword(enum keyword keyword, struct srv6_words *words,
			 struct srv6_nexthop *nexthop, struct srv6_error *err)
{
	const char *word;

	if (keyword == SEGS || keyword == MODE)
		return srv6_path_parse_encap("seg6", words, &nexthop->path, err);
	word = srv6_words_take(words);
	nexthop->blackhole |= keyword == BLACKHOLE;
	nexthop->fdb |= keyword == FDB;
	nexthop->groups |= keyword == GROUPS;
	nexthop->path.flags |= keyword == ONLINK ? RTNH_F_ONLINK : 0;
	if (keywords[keyword].bare)
		return 0;
	word = srv6_words_value(words, word, err);
	return word ? parse_value(keyword, word, words, nexthop, err) : -1;
}

static int find_keyword(const char *word, enum srv6_verb verb, struct srv6_error *err)
{
	char names[256] = "";

	for (size_t row = 0; row < ARRAY_SIZE(keywords); row++)
		if ((keywords[row].verbs & SRV6_BIT(verb)) && streq(word, keywords[row].name))
			return (int)row;
	for (size_t row = 0; row < ARRAY_SIZE(keywords); row++) {
		if (!(keywords[row].verbs & SRV6_BIT(verb)))
			continue;
		if ((row == GROUPS || row == PROTOCOL) &&
		    srv6_abbreviates(word, keywords[row].name))
			return (int)row;
		srv6_append_item(names, sizeof(names), keywords[row].name);
	}
	return srv6_bad_input(err, "unknown word '%s'; expected one of: %s", word, names);
}

static int check_group(struct srv6_nexthop *nexthop, unsigned int seen, struct srv6_error *err)
{
	const unsigned int resilience = SRV6_BIT(SRV6_NRESILIENCE) - 1;

	if (!nexthop->resilient && (seen & resilience))
		return srv6_bad_input(err, "buckets and timers need 'type resilient'");
	if (!nexthop->nmembers)
		return seen & SRV6_BIT(TYPE) ? srv6_bad_input(err, "'type' needs 'group'") : 0;
	if (!srv6_path_is_empty(&nexthop->path) || nexthop->blackhole)
		return srv6_bad_input(
			err, "a group takes no via, dev, encap or blackhole; its members do");
	if (nexthop->resilient && !(seen & SRV6_BIT(BUCKETS)))
		return srv6_bad_input(err, "a resilient group needs 'buckets'");
	if (nexthop->resilient && !(seen & SRV6_BIT(IDLE_TIMER)))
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
	nexthop->family = nexthop->family		     ?:
				  path->via.family	     ?:
				  srv6_path_needs_ipv6(path) ? AF_INET6 :
							       AF_INET;
	if (path->via.family && path->via.family != nexthop->family)
		return srv6_bad_input(err, "an %s nexthop cannot go via an %s address",
				      srv6_family_name(nexthop->family),
				      srv6_family_name(path->via.family));
	return srv6_path_check_family(path, nexthop->family, err);
}

int srv6_nexthop_parse(struct srv6_words *words, enum srv6_verb verb, int family,
		       struct srv6_nexthop *nexthop, struct srv6_error *err)
{
	unsigned int seen = 0;

	srv6_nexthop_init(nexthop, family);
	while (words->left) {
		const int row = find_keyword(*words->next, verb, err);

		if (row >= 0 && (seen & SRV6_BIT(row)))
			return srv6_bad_input(err, "'%s' is given twice", *words->next);
		if (row < 0 || parse_keyword(row, words, nexthop, err))
			return -1;
		seen |= SRV6_BIT(row);
	}
	if (SELECT & SRV6_BIT(verb))
		return 0;
	if (!nexthop->id && verb != SRV6_ADD)
		return srv6_bad_input(err, "the nexthop's 'id' is missing");
	if (!(NEW & SRV6_BIT(verb)))
		return 0;
	return check_group(nexthop, seen, err) ?:
		       nexthop->nmembers       ? 0 :
						 check_single(nexthop, err);
}
