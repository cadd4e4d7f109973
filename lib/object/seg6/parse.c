// SPDX-License-Identifier: GPL-2.0-only
/*
 * Parses the words after `encap seg6` or `encap seg6local`. The parameters may come in any order,
 * and the mode may come last. So they are all read first, and then checked against the parameters
 * that the mode requires and allows.
 */
#include <srv6/device.h>
#include <srv6/keywords.h>
#include <srv6/seg6.h>

#include "srh.h"

#define DEFAULT_LBLEN 32
#define DEFAULT_NFLEN 16

/* Parses one item of a comma-separated list. `item` has `len` bytes and is not NUL-terminated. */
typedef int item_parser(const char *item, size_t len, struct srv6_seg6 *seg6,
			struct srv6_error *err);

static int parse_list(const char *list, item_parser *parse_item, struct srv6_seg6 *seg6,
		      struct srv6_error *err)
{
	for (;;) {
		const char *end = strchrnul(list, ',');

		if (parse_item(list, end - list, seg6, err))
			return -1;
		if (!*end)
			return 0;
		list = end + 1;
	}
}

static int parse_segment(const char *item, size_t len, struct srv6_seg6 *seg6,
			 struct srv6_error *err)
{
	char word[100];

	if (!len)
		return srv6_bad_input(err, "segment %u is empty; put one comma between segments",
				      seg6->count + 1);
	if (seg6->count == SRV6_MAX_SEGMENTS)
		return srv6_bad_input(err, "too many segments: an SRH holds at most %u",
				      SRV6_MAX_SEGMENTS);
	/*
	 * A word this long cannot be an address, so truncate it; its start is enough for the error.
	 */
	if (len >= sizeof(word))
		len = sizeof(word) - 1;
	memcpy(word, item, len);
	word[len] = '\0';
	if (srv6_addr_parse_unicast6(word, "segment", &seg6->segments[seg6->count], err))
		return -1;
	seg6->count++;
	return 0;
}

static int parse_flavor(const char *item, size_t len, struct srv6_seg6 *seg6,
			struct srv6_error *err)
{
	for (int flavor = 0; flavor < SRV6_NFLAVORS; flavor++) {
		const char *name = srv6_flavor_names[flavor];

		if (name && strlen(name) == len && !strncasecmp(name, item, len)) {
			seg6->values[SRV6_FLAVORS].number |= SRV6_BIT(flavor);
			return 0;
		}
	}
	srv6_bad_input(err, "'%.*s' is none of the kernel's flavors: psp, next-csid", (int)len,
		       item);
	if (len == 3 && !strncasecmp(item, "usd", len))
		return srv6_hint(
			err,
			"to decapsulate, end the path with a SID of End.DT6, End.DT4, End.DT46 or End.DX6");
	return -1;
}

static int parse_table(enum srv6_param param, const char *word, struct srv6_seg6 *seg6,
		       struct srv6_error *err)
{
	uint32_t *table = &seg6->values[param].number;

	/*
	 * Only the parameter `table` may be 0, which means "use the routing rules". ip prints 0 as
	 * `unspec`.
	 */
	if (streq(word, "unspec"))
		word = "0";
	if (srv6_table_parse(word, table, seg6->vrf, err))
		return -1;
	if (!*table && !*seg6->vrf && param != SRV6_TABLE)
		return srv6_bad_input(err, "%s cannot be 0", srv6_params[param].name);
	return 0;
}

static int parse_nh4(const char *word, struct srv6_addr *addr, struct srv6_error *err)
{
	uint32_t value;

	if (srv6_addr_parse(word, "nh4", AF_INET, addr, err))
		return -1;
	memcpy(&value, addr->bytes, sizeof(value));
	value = ntohl(value);
	if (IN_MULTICAST(value) || value == INADDR_BROADCAST ||
	    value >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET)
		return srv6_bad_input(err, "nh4 '%s' can be no neighbour's address", word);
	return 0;
}

static int parse_address6(enum srv6_param param, const char *word, struct srv6_addr *addr,
			  struct srv6_error *err)
{
	const char *name = srv6_params[param].name;
	struct in6_addr parsed;

	/* `nh6 ::` tells the kernel to use the packet's own destination as the next hop. */
	if (param == SRV6_NH6 && streq(word, "::"))
		return srv6_addr_parse(word, name, AF_INET6, addr, err);
	if (srv6_addr_parse_unicast6(word, name, &parsed, err))
		return -1;
	*addr = srv6_addr_from(AF_INET6, &parsed);
	if (param != SRV6_NH6)
		return 0;
	if (IN6_IS_ADDR_V4MAPPED(&parsed))
		return srv6_bad_input(
			err,
			"nh6 '%s' is a mapped IPv4 address, which the kernel looks up as an IPv6 one; give the neighbour's IPv6 address",
			word);
	if (IN6_IS_ADDR_LOOPBACK(&parsed))
		return srv6_bad_input(err, "nh6 '%s' can be no neighbour's address", word);
	return 0;
}

static int refuse_program(struct srv6_error *err)
{
	return srv6_bad_input(
		err,
		"End.BPF is shown but not made by srv6ctl; use ip to create the SID and load its program");
}

static int parse_value(enum srv6_param param, const char *word, struct srv6_seg6 *seg6,
		       struct srv6_error *err)
{
	const struct srv6_param_info *info = &srv6_params[param];
	union srv6_value *value = &seg6->values[param];

	switch (info->kind) {
	case SRV6_VALUE_SEGMENTS:
		return parse_list(word, parse_segment, seg6, err);
	case SRV6_VALUE_KEY:
		return srv6_parse_u32(word, "hmac key id", 1, UINT32_MAX, &value->number, err);
	case SRV6_VALUE_TABLE:
		return parse_table(param, word, seg6, err);
	case SRV6_VALUE_IPV4:
		return parse_nh4(word, &value->addr, err);
	case SRV6_VALUE_IPV6:
		return parse_address6(param, word, &value->addr, err);
	case SRV6_VALUE_DEVICE:
		return srv6_link_parse_name(word, seg6->oif, err);
	case SRV6_VALUE_FLAVORS:
		return parse_list(word, parse_flavor, seg6, err);
	case SRV6_VALUE_BITS:
		if (srv6_parse_u32(word, info->name, 8, 120, &value->number, err))
			return -1;
		if (value->number % 8)
			return srv6_bad_input(err, "%s must be a multiple of 8", info->name);
		break;
	case SRV6_VALUE_PROGRAM:
		return refuse_program(err);
	case SRV6_VALUE_COUNTERS: /* `count` takes no value */
		break;
	}
	return 0;
}

static int check_params(const struct srv6_seg6 *seg6, struct srv6_error *err)
{
	const struct srv6_mode *mode = seg6->mode;
	const unsigned int extra = seg6->has & ~(mode->needs | mode->takes | mode->one_of);
	const unsigned int missing = mode->needs & ~seg6->has;
	char usage[128];

	if (missing & SRV6_BIT(SRV6_PROGRAM))
		return refuse_program(err);
	if (extra)
		srv6_bad_input(err, "%s takes no '%s'", mode->name,
			       srv6_params[__builtin_ctz(extra)].name);
	else if (missing)
		srv6_bad_input(err, "%s needs '%s'", mode->name,
			       srv6_params[__builtin_ctz(missing)].name);
	else if (mode->one_of && __builtin_popcount(seg6->has & mode->one_of) != 1)
		srv6_bad_input(err, "%s needs exactly one of its two parameters", mode->name);
	else if (srv6_seg6_number(seg6, SRV6_FLAVORS) & ~mode->flavors)
		srv6_bad_input(err, "%s lacks support for one of the given flavors", mode->name);
	else
		return 0;
	srv6_hint(err, "it takes %s", srv6_mode_usage(mode, usage, sizeof(usage)));
	if (extra & SRV6_BIT(SRV6_TABLE))
		return srv6_hint(err, "the route's own table goes after 'dev'");
	return -1;
}

static int check_length(const struct srv6_seg6 *seg6, struct srv6_error *err)
{
	const bool hmac = srv6_seg6_has(seg6, SRV6_HMAC);
	const size_t room = sizeof(((struct srh *)0)->body) - (hmac ? sizeof(struct hmac_tlv) : 0);
	const size_t max = room / sizeof(struct in6_addr) - seg6->mode->inserts;

	if (seg6->count > max)
		return srv6_bad_input(err, "too many segments: %s%s holds at most %zu, not %u",
				      seg6->mode->name, hmac ? " with hmac" : "", max, seg6->count);
	return 0;
}

/*
 * Checks lblen and nflen, and fills in their defaults for next-csid. The kernel reports both
 * lengths even if they were not given, so the model needs them in order to compare equal.
 */
static int complete_csid(struct srv6_seg6 *seg6, struct srv6_error *err)
{
	const unsigned int lengths = SRV6_BIT(SRV6_LBLEN) | SRV6_BIT(SRV6_NFLEN);
	uint32_t *block = &seg6->values[SRV6_LBLEN].number;
	uint32_t *function = &seg6->values[SRV6_NFLEN].number;

	if (!(srv6_seg6_number(seg6, SRV6_FLAVORS) & SRV6_BIT(SRV6_NEXT_CSID))) {
		if (seg6->has & lengths)
			return srv6_bad_input(err, "lblen and nflen need 'flavors next-csid'");
		return 0;
	}
	seg6->has |= lengths;
	*block = *block ?: DEFAULT_LBLEN;
	*function = *function ?: DEFAULT_NFLEN;
	if (*block + *function > 128)
		return srv6_bad_input(err, "lblen %u and nflen %u exceed 128 bits", *block,
				      *function);
	return 0;
}

/* In this file's table of keywords, `verbs` says which encapsulations accept a keyword. */
enum {
	OF_SEG6 = 1 << 0,
	OF_SEG6LOCAL = 1 << 1,
};

static int parse_mode(struct srv6_parser *p, const char *word)
{
	struct srv6_seg6 *seg6 = p->model;

	seg6->mode = srv6_mode_find(word, p->verb == OF_SEG6LOCAL, p->err);
	return seg6->mode ? 0 : -1;
}

/*
 * Parses the `hmac` that follows a segment list in ip's output format; see parse_listing(). ip
 * prints the key id in hexadecimal, without 0x.
 */
static int parse_listed_hmac(struct srv6_parser *p)
{
	struct srv6_seg6 *seg6 = p->model;
	const char *word = srv6_words_value(p->words, "hmac", p->err);
	char hexadecimal[24];

	if (!word)
		return -1;
	if (seg6->has & SRV6_BIT(SRV6_HMAC))
		return srv6_bad_input(p->err, "'hmac' is given twice");
	seg6->has |= SRV6_BIT(SRV6_HMAC);
	snprintf(hexadecimal, sizeof(hexadecimal), "%s%.20s", starts_with(word, "0x") ? "" : "0x",
		 word);
	return parse_value(SRV6_HMAC, hexadecimal, seg6, p->err);
}

/*
 * Parses a segment list in the form that `ip route show` prints: `segs 2 [ A B ]`. The caller has
 * consumed the count and the opening bracket. For a mode that inserts the SRH, ip prints an extra
 * last segment, ::, which is the slot for the packet's own destination and is skipped here.
 */
static int parse_listing(struct srv6_parser *p, const char *count_word)
{
	struct srv6_seg6 *seg6 = p->model;
	uint32_t count, found = 0;
	const char *word;

	if (srv6_parse_u32(count_word, "the number of segments", 1, SRV6_MAX_SEGMENTS, &count,
			   p->err))
		return -1;
	while ((word = srv6_words_take(p->words)) && !streq(word, "]")) {
		const bool is_slot = ++found == count && found > 1 && streq(word, "::") &&
				     seg6->mode && seg6->mode->inserts;

		if (!is_slot && parse_segment(word, strlen(word), seg6, p->err))
			return found > count ?
				       srv6_hint(p->err, "the ']' after the segments is missing") :
				       -1;
	}
	if (!word)
		return srv6_bad_input(p->err, "the ']' after the segments is missing");
	if (found != count)
		return srv6_bad_input(p->err, "'segs %u' is followed by %u segments", count, found);
	return srv6_words_accept(p->words, "hmac") ? parse_listed_hmac(p) : 0;
}

static int parse_param(struct srv6_parser *p, const char *word)
{
	const enum srv6_param param = __builtin_ctz(p->keyword->has);

	if (param == SRV6_SEGS && srv6_words_accept(p->words, "["))
		return parse_listing(p, word);
	if (param == SRV6_HMAC && ((struct srv6_seg6 *)p->model)->values[SRV6_HMAC].number)
		return srv6_bad_input(p->err, "'hmac' is given twice");
	return parse_value(param, word, p->model, p->err);
}

/*
 * Ends the encapsulation at the first word that is not one of its keywords, and leaves that word
 * for the route's parser. After `encap seg6`, `table` and `oif` are such words.
 */
static int stop(struct srv6_parser *p, const char *word)
{
	return 1;
}

/*
 * Returns the table of keywords. The first call generates the rows of the parameters from
 * srv6_params[], which also drives their printing and encoding.
 */
static const struct srv6_keyword *keywords(void)
{
	enum {
		FIRST_PARAM = 6
	};
	const unsigned int of_seg6 = SRV6_BIT(SRV6_TUNSRC) | SRV6_BIT(SRV6_SEGS) |
				     SRV6_BIT(SRV6_HMAC) | SRV6_BIT(SRV6_LOOKUP);
	static struct srv6_keyword rows[FIRST_PARAM + SRV6_NPARAMS + 1] = {
		{ "mode", .parse = parse_mode, .verbs = OF_SEG6 },
		{ "action", .parse = parse_mode, .verbs = OF_SEG6LOCAL },
		/* ip's syntax has the word `srh` before `segs`. It is accepted and ignored. */
		{ "srh", .verbs = OF_SEG6LOCAL, .bare = true },
		/*
		 * `ip -s` prints these three in place of `count`. They are accepted, and their
		 * values are ignored.
		 */
		{ "packets", .verbs = OF_SEG6LOCAL, .has = SRV6_BIT(SRV6_COUNT) },
		{ "bytes", .verbs = OF_SEG6LOCAL },
		{ "errors", .verbs = OF_SEG6LOCAL },
	};

	if (rows[FIRST_PARAM].name)
		return rows;
	for (enum srv6_param param = 0; param < SRV6_NPARAMS; param++)
		rows[FIRST_PARAM + param] = (struct srv6_keyword){
			srv6_params[param].name, .parse = parse_param,
			.verbs = of_seg6 & SRV6_BIT(param) ? 0 : OF_SEG6LOCAL,
			.has = SRV6_BIT(param), .bare = !srv6_params[param].usage
		};
	return rows;
}

int srv6_seg6_parse(struct srv6_words *words, bool local, struct srv6_seg6 *seg6,
		    struct srv6_error *err)
{
	struct srv6_parser parser = { words, keywords(),
				      seg6,  local ? OF_SEG6LOCAL : OF_SEG6,
				      err,   .has = &seg6->has,
				      stop };

	srv6_seg6_init(seg6);
	if (srv6_parse_keywords(&parser))
		return -1;
	if (!seg6->mode && local)
		return srv6_bad_input(err, "seg6local needs 'action'");
	if (!seg6->mode)
		seg6->mode = srv6_mode_find("encap", false, err);
	if (check_params(seg6, err))
		return -1;
	if (check_length(seg6, err))
		return -1;
	return complete_csid(seg6, err);
}
