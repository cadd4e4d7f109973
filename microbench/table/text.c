// SPDX-License-Identifier: GPL-2.0-only
/*
 * One route a line: a list, CSV, pfx2as, or what `ip route` or `bgpdump -m` prints. A line with
 * nothing like an address is skipped, and counted. One with a bad address is an error.
 */
#include <ctype.h>
#include <srv6/words.h>

#include "table/reader.h"

#define MAX_LINE 65536
#define MAX_WORDS 64
#define DIGITS "0123456789"

struct line {
	const char *words[MAX_WORDS + 2]; /* two of "" after the last, so that we may look ahead */
	size_t count;
};

static void split(char *text, struct line *line)
{
	text[strcspn(text, "#")] = '\0';
	for (line->count = 0; line->count < MAX_WORDS; line->count++) {
		line->words[line->count] = strtok_r(text, " \t\"',;|", &text);
		if (!line->words[line->count])
			break;
	}
	line->words[line->count] = "";
	line->words[line->count + 1] = "";
}

static bool is_one_of(const char *word, const char *const *list)
{
	while (*list && strcasecmp(word, *list) != 0)
		list++;
	return *list;
}

#define IS_ONE_OF(word, ...) is_one_of(word, (const char *const[]){ __VA_ARGS__, NULL })

/* Loosely, so that a mistyped one is an error and not a skipped line. */
static bool is_like_address(const char *word)
{
	const char *stop = word + strspn(word, DIGITS "abcdefABCDEF");

	return (*stop == '.' && isdigit((unsigned char)*word)) ||
	       (*stop == ':' && strchr(stop + 1, ':'));
}

static const char *const *find_prefix(const char *const *word)
{
	while (**word && !(strchr(*word, '/') && is_like_address(*word)))
		word++;
	return **word ? word : NULL;
}

/* Whether the words after a destination are those of `ip route`, or there are none. */
static bool is_ip_route(const char *const *word)
{
	if (!**word)
		return true;
	while (**word &&
	       !IS_ONE_OF(*word, "dev", "via", "metric", "proto", "table", "nhid", "scope"))
		word++;
	return **word;
}

/* Returns false unless the word is an IPv4 netmask, with its ones all at the front. */
static bool read_netmask(const char *word, struct srv6_prefix *prefix)
{
	struct srv6_error ignored;
	struct srv6_addr mask;
	uint32_t host_bits;

	if (!starts_with(word, "255.") ||
	    srv6_addr_parse(word, "netmask", AF_INET, &mask, &ignored))
		return false;
	host_bits = ~(uint32_t)address_value(&mask);
	if (host_bits & (host_bits + 1))
		return false;
	prefix->len = 32 - __builtin_popcount(host_bits);
	return true;
}

/* A length or a netmask, after an address that has neither. */
static int read_length(const char *const *word, struct srv6_prefix *prefix, struct srv6_error *err)
{
	const char *digits = **word == '/' ? *word + 1 : *word;
	const bool is_number = *digits && strspn(digits, DIGITS) == strlen(digits);
	uint32_t len;

	if (is_number) {
		if (srv6_parse_u32(digits, "prefix length", 0, prefix->len, &len, err))
			return -1;
		prefix->len = len;
		return 0;
	}
	if (prefix->addr.family == AF_INET && read_netmask(*word, prefix))
		return 0;
	if (is_ip_route(word))
		return 0;
	return srv6_bad_input(err, "'%.60s' follows the address, and is no length or netmask",
			      *word);
}

/* ip prints `pref` for every IPv6 route, and `via inet6` for an IPv4 one. */
static int default_family(const char *const *word)
{
	for (; **word; word++)
		if (streq(*word, "pref") || (streq(*word, "via") && strchr(word[1], ':')))
			return AF_INET6;
	return AF_INET;
}

static int read_slashed(const char *const *word, struct srv6_prefix *prefix, struct srv6_error *err)
{
	const char *const *second = find_prefix(word + 1);

	if (second && !streq(second[-1], "from"))
		return srv6_bad_input(err, "'%.60s' is a second prefix; expected one a line",
				      *second);
	return srv6_prefix_parse(*word, AF_UNSPEC, prefix, err);
}

/* A route of ip's that is not unicast, or an update of bgpdump's that is no announcement. */
static bool is_other_than_a_route(const char *const *word)
{
	if (starts_with(*word, "BGP4MP"))
		return !streq(word[2], "A");
	return IS_ONE_OF(*word, "local", "broadcast", "multicast", "anycast") && *word[2] &&
	       is_ip_route(word + 2);
}

/* The prefix keeps a family of 0 if the words hold no route. */
static int find_route(const struct reader *reader, const char *const *word,
		      struct srv6_prefix *prefix, struct srv6_error *err)
{
	const char *const *slashed;

	/* Most lines start with an address, and need none of these comparisons. */
	if (isalpha((unsigned char)**word)) {
		if (is_other_than_a_route(word))
			return 0;
		if (IS_ONE_OF(*word, "unicast", "blackhole", "unreachable", "prohibit", "throw"))
			word++;
		if (IS_ONE_OF(*word, "default") && is_ip_route(word + 1)) {
			prefix->addr.family = default_family(word);
			return 0;
		}
	}

	slashed = find_prefix(word);
	/* A prefix after "from" is a route's source, and not its destination. */
	if (slashed && (slashed == word || !streq(slashed[-1], "from")))
		return read_slashed(slashed, prefix, err);
	if (!is_like_address(*word))
		return 0;
	if (srv6_prefix_parse(*word, AF_UNSPEC, prefix, err))
		return -1;
	if (reader->addresses)
		return 0;
	return read_length(word + 1, prefix, err);
}

static int read_line(struct reader *reader, char *text, struct srv6_error *err)
{
	struct srv6_prefix prefix = {};
	struct line line;
	bool is_indented;

	/* On any line, since files get joined. */
	if (starts_with(text, SRV6_BOM))
		text += strlen(SRV6_BOM);
	is_indented = isblank((unsigned char)*text);
	split(text, &line);
	if (!line.count)
		return 0;
	/* ip continues a route on such lines. */
	if (is_indented && IS_ONE_OF(line.words[0], "nexthop", "cache"))
		return 0;

	if (find_route(reader, line.words, &prefix, err))
		return -1;
	if (prefix.addr.family)
		return reader_add(reader, &prefix, err);
	reader_skip(reader);
	return 0;
}

/* LF, CR and CRLF each end a line, and so does the end of the file. */
static size_t line_ending_len(const char *end)
{
	if (end[0] == '\r' && end[1] == '\n')
		return 2;
	return end[0] ? 1 : 0;
}

int text_read(struct reader *reader, struct srv6_error *err)
{
	for (;;) {
		ssize_t held;
		char *text, *end;

		reader->place++;
		held = reader_fill(reader, MAX_LINE + 2, err);
		if (held <= 0)
			return (int)held;
		*reader->end = '\0';
		text = reader->next;
		end = text + strcspn(text, "\r\n");
		if (end < reader->end && !*end)
			return srv6_bad_input(
				err,
				"a NUL byte: this is neither MRT nor UTF-8 text (UTF-16? save it as UTF-8)");
		if (end - text > MAX_LINE)
			return srv6_bad_input(err, "it is longer than %d bytes", MAX_LINE);

		reader->next = end + line_ending_len(end);
		*end = '\0';
		if (read_line(reader, text, err))
			return -1;
	}
}
