// SPDX-License-Identifier: GPL-2.0-only
/* Parses the arguments of `srv6ctl ping` and `srv6ctl trace`. */
#include <srv6/keywords.h>

#include "prober.h"

/* A probe must be large enough for its payload to hold the marker and the cookie. */
#define MIN_SIZE 64
#define MAX_SIZE 65000
#define DEFAULT_COUNT 4
#define MIN_INTERVAL 0.01
#define MAX_INTERVAL 60

/* Flags for the `verbs` member of a keyword, which say which of the two commands accept it. */
enum {
	OF_PING = 1 << 0,
	OF_TRACE = 1 << 1,
};

static int parse_address(struct srv6_parser *p, const char *word)
{
	struct srv6_oam_request *request = p->model;
	const bool is_target = !*p->keyword->name;
	struct srv6_addr *addr = is_target ? &request->target : &request->source;
	const char *what = is_target ? "destination" : "src";
	int *family = p->context;
	struct in6_addr ipv6;
	uint32_t ipv4;

	if (srv6_addr_parse(word, what, *family, addr, p->err))
		return -1;
	*family = addr->family;
	memcpy(&ipv6, addr->bytes, sizeof(ipv6));
	ipv4 = srv6_get32(addr->bytes);
	if (addr->family == AF_INET ?
		    !ipv4 || IN_MULTICAST(ipv4) || ipv4 == INADDR_BROADCAST :
		    IN6_IS_ADDR_UNSPECIFIED(&ipv6) || IN6_IS_ADDR_MULTICAST(&ipv6) ||
			    IN6_IS_ADDR_LINKLOCAL(&ipv6) || IN6_IS_ADDR_V4MAPPED(&ipv6))
		return srv6_bad_input(p->err, "%s '%s' is no routable unicast address", what, word);
	return 0;
}

static int parse_segments(struct srv6_parser *p, const char *word)
{
	struct srv6_oam_request *request = p->model;

	srv6_words_put_back(p->words);
	return srv6_path_parse_encap("seg6", p->words, &request->path, p->err);
}

static int parse_interval(struct srv6_parser *p, const char *word)
{
	struct srv6_oam_request *request = p->model;
	char *end;

	request->interval = strtod(word, &end);
	if (*end || !(request->interval >= MIN_INTERVAL && request->interval <= MAX_INTERVAL))
		return srv6_bad_input(p->err, "interval must be from %g to %d seconds, not '%s'",
				      MIN_INTERVAL, MAX_INTERVAL, word);
	return 0;
}

/*
 * Returns true for a keyword of the seg6 encapsulation. The route parser expects these keywords to
 * be adjacent, so gather_segment_words() puts them together first.
 */
static bool is_about_segments(const char *word)
{
	return streq(word, "segs") || streq(word, "mode") || streq(word, "tunsrc") ||
	       streq(word, "hmac") || streq(word, "lookup");
}

#define NUMBER(member, low, high) SRV6_NUMBER(struct srv6_oam_request, member, low, high)

static const struct srv6_keyword keywords[] = {
	{ "", .parse = parse_address, .bare = true },
	{ "segs", .parse = parse_segments, .aliases = { "mode", "tunsrc" }, .bare = true },
	{ "vrf", SRV6_DEVICE(struct srv6_oam_request, vrf) },
	{ "src", .parse = parse_address, .aliases = { "from" } },
	{ "size", NUMBER(size, MIN_SIZE, MAX_SIZE) },
	{ "flows", NUMBER(flows, 1, SRV6_MAX_FLOWS) },
	{ "count", NUMBER(count, 1, UINT16_MAX), .verbs = OF_PING },
	{ "interval", .parse = parse_interval, .verbs = OF_PING },
	{},
};

/*
 * Copies the words to `gathered`, with the seg6 keywords and their values moved to the end. The
 * other words keep their order.
 */
static void gather_segment_words(const struct srv6_words *words, char **gathered)
{
	for (int pass = 0; pass < 2; pass++) {
		for (size_t i = 0; i < words->left;) {
			const bool is_moved = is_about_segments(words->next[i]);
			size_t len = 1;

			if (is_moved && i + 1 < words->left)
				len = 2;
			/*
			 * Also accept `segs 2 [ A B ]`, which is how ip(8) prints a segment list.
			 */
			if (len == 2 && i + 2 < words->left && streq(words->next[i + 2], "["))
				while (i + len < words->left &&
				       !streq(words->next[i + len - 1], "]"))
					len++;
			for (size_t j = 0; j < len && is_moved == pass; j++)
				*gathered++ = words->next[i + j];
			i += len;
		}
	}
}

static int check_segments(const struct srv6_oam_request *request, struct srv6_error *err)
{
	const struct srv6_seg6 *seg6 = &request->path.seg6;

	if (!seg6->mode)
		return 0;
	if (seg6->mode->l2)
		return srv6_bad_input(
			err,
			"mode %s carries Ethernet frames, and probes are IP packets; use encap, encap.red or inline",
			seg6->mode->name);
	if (srv6_seg6_has(seg6, SRV6_HMAC) || srv6_seg6_has(seg6, SRV6_LOOKUP))
		return srv6_bad_input(
			err,
			"probes get 'hmac' and 'lookup' only from an installed route; install one, and leave out 'segs'");
	return srv6_path_check_family(&request->path, request->target.family, err);
}

int srv6_oam_parse(struct srv6_words *words, bool is_ping, int family,
		   struct srv6_oam_request *request, struct srv6_error *err)
{
	char **gathered = calloc(words->left + 1, sizeof(*gathered));
	struct srv6_words ordered = { gathered, words->left };
	struct srv6_parser parser = { &ordered, keywords, request, is_ping ? OF_PING : OF_TRACE,
				      err,	&family };
	int ret;

	if (!gathered)
		return srv6_no_memory(err);
	*request = (struct srv6_oam_request){ .count = DEFAULT_COUNT, .interval = 1 };
	gather_segment_words(words, gathered);
	ret = srv6_parse_keywords(&parser);
	free(gathered);
	if (ret)
		return -1;
	if (!request->target.family)
		return srv6_bad_input(err, "the destination is missing");
	request->size = request->size ?: usual_size(request->target.family);
	return check_segments(request, err);
}
