// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reads a routing table in JSON: the output of `ip -j route`, the output of FRR's commands with
 * `json`, or any document whose routes are strings in an array, or objects with one prefix each. A
 * file may hold several JSON documents in a row.
 */
#include <ctype.h>
#include <srv6/file.h>
#include <srv6/json.h>
#include <srv6/words.h>

#include "table/line.h"

#define MAX_BYTES ((size_t)SRV6_MAX_DOCUMENT_MIB << 20)

struct source {
	struct reader *reader;
	struct srv6_error *err;
	size_t bytes;
	bool failed;
};

static const char *after_blanks(const char *text, const char *end)
{
	while (text < end && isspace((unsigned char)*text))
		text++;
	return text;
}

bool json_recognise(const char *start, size_t len)
{
	const char *end = start + len;

	if (len >= strlen(SRV6_BOM) && !memcmp(start, SRV6_BOM, strlen(SRV6_BOM)))
		start += strlen(SRV6_BOM);
	start = after_blanks(start, end);
	if (start == end || (*start != '[' && *start != '{'))
		return false;
	start = after_blanks(start + 1, end);
	return start == end || (*start && strchr("\"[]{}", *start));
}

static const char *text_at(const json_t *object, const char *key)
{
	return json_string_value(json_object_get(object, key)) ?: "";
}

static int add_route(struct reader *reader, const char *text, struct srv6_error *err)
{
	struct srv6_prefix prefix;

	reader->place++;
	if (srv6_prefix_parse(text, AF_UNSPEC, &prefix, err))
		return -1;
	return reader_add(reader, &prefix, err);
}

/*
 * Reads one route of `ip -j route`. The destination "default" does not show its family, but ip
 * gives every IPv6 route a "pref" member.
 */
static int read_ip_route(struct reader *reader, const json_t *route, struct srv6_error *err)
{
	const char *destination = text_at(route, "dst");
	const bool is_ipv6 = json_object_get(route, "pref") ||
			     strchr(text_at(route, "gateway"), ':');

	if (IS_ONE_OF(text_at(route, "type"), "local", "broadcast", "multicast", "anycast")) {
		reader->place++;
		reader_skip(reader);
		return 0;
	}
	if (streq(destination, "default"))
		destination = is_ipv6 ? "::/0" : "0.0.0.0/0";
	return add_route(reader, destination, err);
}

/* NOLINTBEGIN(misc-no-recursion): jansson limits the depth */
static int read_value(struct reader *reader, const json_t *value, struct srv6_error *err);

/*
 * Returns a prefix other than `own` that occurs in `value` at any depth, as a key or as a string.
 * Returns NULL if there is none.
 */
static const char *find_other_prefix(const json_t *value, const char *own)
{
	const char *key, *found = json_string_value(value);
	json_t *member;

	if (found)
		return word_is_like_prefix(found) && !streq(found, own) ? found : NULL;
	for (size_t i = 0; !found && i < json_array_size(value); i++)
		found = find_other_prefix(json_array_get(value, i), own);
	json_object_foreach((json_t *)value, key, member) {
		if (word_is_like_prefix(key) && !streq(key, own))
			return key;
		found = found ?: find_other_prefix(member, own);
	}
	return found;
}

/* Returns the key of the object's first member whose value looks like a prefix, or NULL. */
static const char *find_prefix_key(const json_t *object)
{
	const char *key;
	json_t *member;

	json_object_foreach((json_t *)object, key, member)
		if (word_is_like_prefix(json_string_value(member) ?: ""))
			return key;
	return NULL;
}

static int refuse(struct reader *reader, const char *text, const char *why, struct srv6_error *err)
{
	reader->place++;
	srv6_bad_input(err, "'%.60s' %s", text, why);
	return reader_suggest_list(reader, err);
}

static bool lacks_length(const char *text)
{
	return streq(text, "default") || (word_is_like_address(text) && !strchr(text, '/'));
}

/*
 * If some of an object's keys are prefixes, returns another key that looks like a route but has no
 * prefix length. Otherwise returns NULL.
 */
static const char *find_bare_key(const json_t *object)
{
	const char *key, *bare = NULL;
	bool has_prefix = false;
	json_t *member;

	json_object_foreach((json_t *)object, key, member) {
		has_prefix |= word_is_like_prefix(key);
		if (lacks_length(key))
			bare = key;
	}
	return has_prefix ? bare : NULL;
}

/*
 * Examines an array of objects that give their prefixes in the same member. Returns a value of that
 * member which lacks a prefix length, or NULL if there is none.
 */
static const char *find_bare_member(const json_t *array)
{
	const char *key = NULL;

	for (size_t i = 0; !key && i < json_array_size(array); i++)
		key = find_prefix_key(json_array_get(array, i));
	/*
	 * ip's "dst" has no length for a host route or the default route, and that is not an error.
	 */
	if (!key || streq(key, "dst"))
		return NULL;
	for (size_t i = 0; i < json_array_size(array); i++)
		if (lacks_length(text_at(json_array_get(array, i), key)))
			return text_at(json_array_get(array, i), key);
	return NULL;
}

static int read_object(struct reader *reader, const json_t *object, struct srv6_error *err)
{
	const char *key = find_prefix_key(object);
	json_t *member;

	if (json_object_get(object, "dst"))
		return read_ip_route(reader, object, err);
	if (key) {
		const char *other = find_other_prefix(object, text_at(object, key));

		if (other)
			return refuse(reader, other,
				      "is a second prefix; expected only one in each object", err);
		return add_route(reader, text_at(object, key), err);
	}
	json_object_foreach((json_t *)object, key, member) {
		int ret = 0;

		/*
		 * FRR uses each route's prefix as a key, whose value is the list of the route's
		 * paths.
		 */
		if (word_is_like_prefix(key))
			ret = add_route(reader, key, err);
		else if (!json_is_string(member))
			ret = read_value(reader, member, err);
		if (ret)
			return -1;
	}
	return 0;
}

static int read_value(struct reader *reader, const json_t *value, struct srv6_error *err)
{
	const char *text = json_string_value(value) ?: "";
	const char *bare = find_bare_key(value) ?: find_bare_member(value);

	if (bare)
		return refuse(reader, bare, "has no length, unlike the routes beside it", err);
	if (json_is_object(value))
		return read_object(reader, value, err);
	if (word_is_like_prefix(text) || word_is_address(text))
		return add_route(reader, text, err);
	for (size_t i = 0; i < json_array_size(value); i++)
		if (read_value(reader, json_array_get(value, i), err))
			return -1;
	return 0;
}
/* NOLINTEND(misc-no-recursion) */

/*
 * jansson's read callback. It supplies one byte at a time, because jansson would discard whatever
 * it had read beyond the end of a document, and another document may follow.
 */
static size_t give_byte(void *buffer, size_t size, void *arg)
{
	struct source *source = arg;
	const ssize_t held = reader_fill(source->reader, 1, source->err);

	source->bytes++;
	if (source->bytes > MAX_BYTES)
		srv6_bad_input(source->err, "it is larger than %u MiB", SRV6_MAX_DOCUMENT_MIB);
	source->failed = held < 0 || source->bytes > MAX_BYTES;
	if (source->failed)
		return (size_t)-1;
	if (held == 0)
		return 0;
	*(char *)buffer = *source->reader->next++;
	return 1;
}

/*
 * Skips white space and byte-order marks. Returns 1 if a document follows, 0 at the end of the
 * file, or -1 on error.
 */
static int find_document(struct source *source)
{
	struct reader *reader = source->reader;

	for (;;) {
		const ssize_t held = reader_fill(reader, strlen(SRV6_BOM), source->err);
		char unused;

		if (held <= 0)
			return (int)held;
		if ((size_t)held >= strlen(SRV6_BOM) &&
		    !memcmp(reader->next, SRV6_BOM, strlen(SRV6_BOM)))
			reader->next += strlen(SRV6_BOM);
		else if (!isspace((unsigned char)*reader->next))
			return 1;
		else if (give_byte(&unused, 1, source) != 1)
			return -1;
	}
}

static int read_document(struct source *source)
{
	json_error_t why;
	json_t *document = json_load_callback(give_byte, source, JSON_DISABLE_EOF_CHECK, &why);
	int ret;

	if (!document) {
		source->reader->notes->place = "line";
		source->reader->place = why.line;
		return source->failed ? -1 : srv6_bad_input(source->err, "bad JSON: %s", why.text);
	}
	ret = read_value(source->reader, document, source->err);
	json_decref(document);
	return ret;
}

int json_read(struct reader *reader, struct srv6_error *err)
{
	struct source source = { reader, err };

	for (;;) {
		const int found = find_document(&source);

		if (found <= 0)
			return found;
		if (read_document(&source))
			return -1;
	}
}
