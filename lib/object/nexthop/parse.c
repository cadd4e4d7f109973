// SPDX-License-Identifier: GPL-2.0-only
/* Words to a nexthop object: each keyword in turn, and then the checks of a group or a single one. */
#include <linux/lwtunnel.h>
#include <srv6/names.h>
#include <srv6/nexthop.h>

/* Sets of verbs. */
#define NEW SRV6_MAKING_VERBS
#define SELECT (SRV6_VERB(SRV6_LIST) | SRV6_VERB(SRV6_FLUSH))
#define ANY (NEW | SELECT | SRV6_VERB(SRV6_DEL) | SRV6_VERB(SRV6_GET))
#define OF_BUCKETS SRV6_VERB(SRV6_NVERBS) /* a listing of buckets, as if it were one more */

#define MAX_SECONDS (UINT32_MAX / SRV6_USER_HZ)
#define MAX_WEIGHT 65536
#define DEFAULT_IDLE_TIMER 120

const char *const srv6_resilience_names[SRV6_NRESILIENCE] = { "buckets", "idle_timer",
							      "unbalanced_timer" };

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
	PROTOCOL,
	VRF,
	MASTER,
	NHID,
	INDEX
};

static const struct {
	const char *name;
	unsigned int verbs;
	bool bare; /* has no value */
	bool abbreviable;
} keywords[] = {
	[BUCKETS] = { "buckets", NEW },
	[IDLE_TIMER] = { "idle_timer", NEW },
	[UNBALANCED_TIMER] = { "unbalanced_timer", NEW },
	[ID] = { "id", ANY | OF_BUCKETS },
	[FAMILY] = { "family", NEW },
	[ENCAP] = { "encap", NEW },
	[SEGS] = { "segs", NEW },
	[MODE] = { "mode", NEW },
	[VIA] = { "via", NEW },
	[DEV] = { "dev", NEW | SELECT | OF_BUCKETS },
	[ONLINK] = { "onlink", NEW, true },
	[BLACKHOLE] = { "blackhole", NEW, true },
	[FDB] = { "fdb", NEW | SELECT, true },
	[GROUP] = { "group", NEW },
	[GROUPS] = { "groups", SELECT, true, .abbreviable = true },
	[TYPE] = { "type", NEW },
	[PROTO] = { "proto", NEW | SELECT },
	[PROTOCOL] = { "protocol", NEW | SELECT, .abbreviable = true },
	[VRF] = { "vrf", SELECT | OF_BUCKETS },
	[MASTER] = { "master", SELECT | OF_BUCKETS },
	[NHID] = { "nhid", OF_BUCKETS },
	[INDEX] = { "index", OF_BUCKETS },
};

/* ID[,WEIGHT] */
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

static int parse_group(const char *word, struct srv6_nexthop *nexthop, struct srv6_error *err)
{
	char *copy = strdup(word);
	char *rest = copy;
	int ret = 0;

	if (!copy)
		return srv6_no_memory(err);
	while (!ret && rest)
		ret = parse_member(strsep(&rest, "/"), nexthop, err);
	free(copy);
	return ret;
}

static int parse_type(const char *word, struct srv6_nexthop *nexthop, struct srv6_error *err)
{
	static const char *const types[] = { "mpath", "resilient" };

	if (srv6_choose(word, "group type", types, err) < 0)
		return -1;
	nexthop->resilient = streq(word, "resilient");
	return 0;
}

static int parse_index(const char *word, struct srv6_nexthop *selector, struct srv6_error *err)
{
	uint32_t index;

	if (srv6_parse_u32(word, "index", 0, UINT16_MAX, &index, err))
		return -1;
	selector->index = (int)index;
	return 0;
}

/* Takes `bucket [show|get]`, if that is next. */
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

/* The keyword is the next word. */
static int parse_keyword(enum keyword keyword, struct srv6_words *words,
			 struct srv6_nexthop *nexthop, struct srv6_error *err)
{
	const char *name = keywords[keyword].name;
	uint32_t *resilience = nexthop->resilience;
	const char *word;

	/* These need no `encap seg6` before them, and are left for its parser. */
	if (keyword == SEGS || keyword == MODE)
		return srv6_path_parse_encap("seg6", words, &nexthop->path, err);
	word = srv6_words_take(words);
	if (!keywords[keyword].bare)
		word = srv6_words_value(words, word, err);
	if (!word)
		return -1;

	switch (keyword) {
	case BUCKETS:
		return srv6_parse_u32(word, name, 1, UINT16_MAX, &resilience[SRV6_BUCKETS], err);
	case IDLE_TIMER:
		return srv6_parse_u32(word, name, 0, MAX_SECONDS, &resilience[SRV6_IDLE_TIMER],
				      err);
	case UNBALANCED_TIMER:
		return srv6_parse_u32(word, name, 0, MAX_SECONDS,
				      &resilience[SRV6_UNBALANCED_TIMER], err);
	case ID:
		return srv6_parse_u32(word, name, 1, UINT32_MAX, &nexthop->id, err);
	case FAMILY:
		return srv6_family_parse(word, &nexthop->family, err);
	case ENCAP:
		return srv6_path_parse_encap(word, words, &nexthop->path, err);
	case VIA:
		return srv6_path_parse_via(word, words, &nexthop->path, err);
	case DEV:
		return srv6_link_parse_name(word, nexthop->path.dev, err);
	case GROUP:
		return parse_group(word, nexthop, err);
	case TYPE:
		return parse_type(word, nexthop, err);
	case PROTO:
	case PROTOCOL:
		return srv6_name_parse(SRV6_NAMES_PROTO, word, &nexthop->proto, err);
	case VRF:
	case MASTER:
		return srv6_link_parse_name(word, nexthop->master, err);
	case NHID:
		return srv6_parse_u32(word, name, 1, UINT32_MAX, &nexthop->member, err);
	case INDEX:
		return parse_index(word, nexthop, err);
	case ONLINK:
		nexthop->path.flags |= RTNH_F_ONLINK;
		break;
	case BLACKHOLE:
		nexthop->blackhole = true;
		break;
	case FDB:
		nexthop->fdb = true;
		break;
	case GROUPS:
		nexthop->groups = true;
		break;
	case SEGS:
	case MODE:
		break;
	}
	return 0;
}

/* `verb` is a set with one. */
static int find_keyword(const char *word, unsigned int verb, struct srv6_error *err)
{
	char names[256] = "";

	for (size_t row = 0; row < ARRAY_SIZE(keywords); row++)
		if ((keywords[row].verbs & verb) && streq(word, keywords[row].name))
			return (int)row;
	for (size_t row = 0; row < ARRAY_SIZE(keywords); row++) {
		if (!(keywords[row].verbs & verb))
			continue;
		if (keywords[row].abbreviable && srv6_abbreviates(word, keywords[row].name))
			return (int)row;
		srv6_append_item(names, sizeof(names), keywords[row].name);
	}
	return srv6_bad_input(err, "unknown word '%s'; expected one of: %s", word, names);
}

static int check_group(struct srv6_nexthop *nexthop, unsigned int seen, struct srv6_error *err)
{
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
	if (!nexthop->family)
		nexthop->family = srv6_path_usual_family(path);
	if (path->via.family && path->via.family != nexthop->family)
		return srv6_bad_input(err, "an %s nexthop cannot go via an %s address",
				      srv6_family_name(nexthop->family),
				      srv6_family_name(path->via.family));
	return srv6_path_check_family(path, nexthop->family, err);
}

/* `seen` has a bit for each keyword that was given. */
static int check_new(struct srv6_nexthop *nexthop, unsigned int seen, struct srv6_error *err)
{
	const unsigned int resilience = SRV6_BIT(BUCKETS) | SRV6_BIT(IDLE_TIMER) |
					SRV6_BIT(UNBALANCED_TIMER);

	if (!nexthop->resilient && (seen & resilience))
		return srv6_bad_input(err, "buckets and timers need 'type resilient'");
	if (nexthop->nmembers)
		return check_group(nexthop, seen, err);
	if (seen & SRV6_BIT(TYPE))
		return srv6_bad_input(err, "'type' needs 'group'");
	return check_single(nexthop, err);
}

int srv6_nexthop_parse(struct srv6_words *words, enum srv6_verb verb, int family,
		       struct srv6_nexthop *nexthop, struct srv6_error *err)
{
	unsigned int seen = 0;

	srv6_nexthop_init(nexthop, family);
	nexthop->buckets = verb == SRV6_LIST && take_bucket_command(words);
	while (words->left) {
		const char *word = srv6_words_peek(words);
		const int row = find_keyword(word, nexthop->buckets ? OF_BUCKETS : SRV6_VERB(verb),
					     err);

		if (row < 0)
			return -1;
		if (seen & SRV6_BIT(row))
			return srv6_bad_input(err, "'%s' is given twice", word);
		seen |= SRV6_BIT(row);
		if (parse_keyword(row, words, nexthop, err))
			return -1;
	}
	if (SELECT & SRV6_VERB(verb))
		return 0;
	if (!nexthop->id && verb != SRV6_ADD)
		return srv6_bad_input(err, "the nexthop's 'id' is missing");
	if (!srv6_verb_makes(verb))
		return 0;
	return check_new(nexthop, seen, err);
}
