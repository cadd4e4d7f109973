// SPDX-License-Identifier: GPL-2.0-only
/*
 * Converts addresses and prefixes to and from text. A word that contains a colon is parsed as IPv6.
 */
#include <arpa/inet.h>

#include <srv6/addr.h>
#include <srv6/words.h>

int srv6_family_parse(const char *word, int *family, struct srv6_error *err)
{
	static const struct {
		const char *name;
		int family;
	} families[] = { { "inet", AF_INET }, { "inet6", AF_INET6 } };
	const int row = srv6_choose(word, "family", families, err);

	if (row < 0)
		return -1;
	*family = families[row].family;
	return 0;
}

/*
 * Parses `word` into `addr`. Returns false unless it is an address of the given family. AF_UNSPEC
 * accepts either family.
 */
static bool convert(const char *word, int family, struct srv6_addr *addr)
{
	*addr = (struct srv6_addr){ .family = strchr(word, ':') ? AF_INET6 : AF_INET };
	if (family && addr->family != family)
		return false;
	return inet_pton(addr->family, word, addr->bytes) == 1;
}

static const char *wanted(int family)
{
	return family ? srv6_family_name(family) : "IPv6 or IPv4";
}

int srv6_addr_parse(const char *word, const char *what, int family, struct srv6_addr *addr,
		    struct srv6_error *err)
{
	if (!convert(word, family, addr))
		return srv6_bad_input(err, "%s '%s' is not an %s address", what, word,
				      wanted(family));
	return 0;
}

int srv6_addr_parse_unicast6(const char *word, const char *what, struct in6_addr *addr,
			     struct srv6_error *err)
{
	struct srv6_addr parsed;

	if (srv6_addr_parse(word, what, AF_INET6, &parsed, err))
		return -1;
	memcpy(addr, parsed.bytes, sizeof(*addr));
	if (IN6_IS_ADDR_MULTICAST(addr) || IN6_IS_ADDR_UNSPECIFIED(addr))
		return srv6_bad_input(err, "%s '%s' is %s; it must be a unicast address", what,
				      word,
				      IN6_IS_ADDR_MULTICAST(addr) ? "multicast" : "unspecified");
	return 0;
}

struct srv6_addr srv6_addr_from(int family, const void *bytes)
{
	struct srv6_addr addr = { .family = family };

	memcpy(addr.bytes, bytes, srv6_family_bytes(family));
	return addr;
}

const char *srv6_addr_format(const struct srv6_addr *addr, char text[SRV6_ADDR_TEXT])
{
	return inet_ntop(addr->family, addr->bytes, text, SRV6_ADDR_TEXT);
}

int srv6_prefix_parse(const char *word, int family, struct srv6_prefix *prefix,
		      struct srv6_error *err)
{
	const size_t addr_len = strcspn(word, "/");
	char text[INET6_ADDRSTRLEN] = "";
	uint32_t len;

	if (addr_len < sizeof(text))
		memcpy(text, word, addr_len);
	if (!convert(text, family, &prefix->addr))
		return srv6_bad_input(err, "'%.100s' is not an %s prefix", word, wanted(family));

	len = srv6_family_bits(prefix->addr.family);
	if (word[addr_len] &&
	    srv6_parse_u32(word + addr_len + 1, "prefix length", 0, len, &len, err))
		return -1;
	prefix->len = len;
	return 0;
}

bool srv6_prefix_mask(struct srv6_prefix *prefix)
{
	/* A mask of the network bits in the byte where the prefix ends. */
	uint8_t keep = 0xff00 >> (prefix->len % 8);
	bool changed = false;

	for (size_t i = prefix->len / 8; i < sizeof(prefix->addr.bytes); i++) {
		changed |= (prefix->addr.bytes[i] & ~keep) != 0;
		prefix->addr.bytes[i] &= keep;
		keep = 0;
	}
	return changed;
}

bool srv6_prefix_contains(const struct srv6_prefix *outer, const struct srv6_prefix *inner)
{
	struct srv6_prefix cut = { .addr = inner->addr, .len = outer->len };

	srv6_prefix_mask(&cut);
	return outer->len <= inner->len && srv6_addr_equal(&cut.addr, &outer->addr);
}

const char *srv6_prefix_format(const struct srv6_prefix *prefix, char text[SRV6_ADDR_TEXT])
{
	char *end = text + strlen(srv6_addr_format(&prefix->addr, text));

	if (prefix->len != srv6_family_bits(prefix->addr.family)) {
		*end = '/';
		srv6_decimal(end + 1, prefix->len);
	}
	return text;
}
