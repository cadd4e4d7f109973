// SPDX-License-Identifier: GPL-2.0-only
/* A configuration in JSON, turned into the words of its lines, so that one parser checks both. */
#include <srv6/file.h>
#include <srv6/json.h>

#include "plan.h"

/* Any other key is itself the keyword for its value. */
static const struct {
	const char *key;
	const char *keyword; /* NULL: read elsewhere, or says nothing new */
} spellings[] = {
	{ "gateway", "via" }, { "prefsrc", "src" }, { "ifname" },   { "family" }, { "dst" },
	{ "encap_type" },     { "encap" },	    { "nexthops" }, { "locked" }, { "stats64" },
};

static const char *keyword_of(const char *key)
{
	for (size_t i = 0; i < ARRAY_SIZE(spellings); i++)
		if (streq(key, spellings[i].key))
			return spellings[i].keyword;
	return key;
}

/* A value of the wrong type becomes a word that the parser will refuse. */
static json_t *word_of(const json_t *value)
{
	if (json_is_integer(value))
		return json_sprintf("%" JSON_INTEGER_FORMAT, json_integer_value(value));
	return json_string(json_string_value(value) ?: "(neither text nor a whole number)");
}

static void put(json_t *words, const char *word)
{
	json_array_append_new(words, json_string(word));
}

static void put_value(json_t *words, const json_t *value)
{
	json_array_append_new(words, word_of(value));
}

static json_t *join(json_t *left, const char *separator, json_t *right)
{
	json_t *both = json_sprintf("%s%s%s", json_string_value(left) ?: "", left ? separator : "",
				    json_string_value(right) ?: "");

	json_decref(left);
	json_decref(right);
	return both;
}

/* SID,SID or ID,WEIGHT/ID,WEIGHT */
static void put_list(json_t *words, const json_t *list)
{
	json_t *word = NULL, *item;
	size_t i;

	json_array_foreach(list, i, item) {
		const json_t *id = json_object_get(item, "id"),
			     *weight = json_object_get(item, "weight");

		word = join(word, id ? "/" : ",", word_of(id ?: item));
		if (weight)
			word = join(word, ",", word_of(weight));
	}
	json_array_append_new(words, word ?: json_string(""));
}

static void put_metrics(json_t *words, json_t *metrics)
{
	json_t *value, *locked;
	const char *name;
	size_t i;

	json_object_foreach(metrics, name, value) {
		if (!keyword_of(name))
			continue;
		put(words, name);
		json_array_foreach(json_object_get(metrics, "locked"), i, locked)
			if (streq(json_string_value(locked) ?: "", name))
				put(words, "lock");
		put_value(words, value);
	}
}

static void put_field(json_t *words, const char *key, json_t *value)
{
	json_t *item;
	size_t i;

	if (streq(key, "flags") && json_is_array(value)) {
		json_array_foreach(value, i, item)
			put_value(words, item);
	} else if (streq(key, "metrics") && json_is_array(value)) {
		json_array_foreach(value, i, item)
			put_metrics(words, item);
	} else if (streq(key, "up") && json_is_boolean(value)) {
		put(words, json_is_true(value) ? "up" : "down");
	} else if (json_is_object(value)) {
		put(words, key);
		if (streq(key, "via")) {
			put(words, "inet6");
			put_value(words, json_object_get(value, "host"));
		}
	} else {
		put(words, key);
		if (json_is_array(value))
			put_list(words, value);
		else if (streq(key, "reorder_hdr") && json_is_boolean(value))
			put(words, json_is_true(value) ? "on" : "off");
		else if (!json_is_true(value))
			put_value(words, value);
	}
}

static void put_fields(json_t *words, json_t *object, const char *except)
{
	json_t *value, *inner;
	const char *key, *name;

	json_object_foreach(object, key, value) {
		if (json_is_object(value) && (streq(key, "srh") || streq(key, "resilient_args"))) {
			json_object_foreach(value, name, inner)
				put_field(words, name, inner);
		} else if (keyword_of(key) && !streq(key, except)) {
			put_field(words, keyword_of(key), value);
		}
	}
}

/* The encap comes last, or it would take the route's `table` for its own. */
static void put_path(json_t *words, json_t *path, const char *except)
{
	json_t *encap = json_object_get(path, "encap");

	put_fields(words, path, except);
	if (!encap)
		return;
	put(words, "encap");
	put_value(words, json_object_get(encap, "encap_type"));
	put_fields(words, encap, "");
}

static json_t *to_words(enum srv6_object object, json_t *entry)
{
	const char *family = json_string_value(json_object_get(entry, "family"));
	json_t *words = json_array(), *leg;
	size_t i;

	if (family)
		put(words, streq(family, "inet6") ? "-6" : streq(family, "inet") ? "-4" : family);
	put(words, srv6_object_name(object));
	put(words, object == SRV6_OBJECT_TUNSRC ? "set" : "add");
	if (object == SRV6_OBJECT_TUNSRC)
		put_value(words, entry);
	if (object == SRV6_OBJECT_ROUTE && json_object_get(entry, "type"))
		put_value(words, json_object_get(entry, "type"));
	if (object == SRV6_OBJECT_ROUTE || srv6_object_is_device(object))
		put_value(words,
			  json_object_get(entry, object == SRV6_OBJECT_ROUTE ? "dst" : "ifname"));
	put_path(words, entry, object == SRV6_OBJECT_ROUTE ? "type" : "");
	json_array_foreach(json_object_get(entry, "nexthops"), i, leg) {
		put(words, "nexthop");
		put_path(words, leg, "");
	}
	return words;
}

struct reader {
	struct srv6_plan *plan;
	line_handler *handle;
	void *arg;
	uint32_t entry;
};

static int read_entry(struct reader *reader, enum srv6_object object, json_t *entry,
		      struct srv6_error *err)
{
	json_t *words = to_words(object, entry);
	const size_t count = json_array_size(words);
	char **argv = calloc(count + 1, sizeof(*argv));
	int ret;

	for (size_t i = 0; argv && i < count; i++)
		argv[i] = (char *)json_string_value(json_array_get(words, i));
	reader->entry++;
	ret = argv ? reader->handle(&(struct srv6_words){ argv, count }, reader->entry, reader->arg,
				    err) :
		     srv6_no_memory(err);
	free(argv);
	json_decref(words);
	return plan_outcome(reader->plan, ret, reader->entry, err);
}

static int read_sections(struct reader *reader, json_t *root, struct srv6_error *err)
{
	json_t *sections[SRV6_NOBJECTS] = {}, *entry;
	json_error_t why;
	int format;
	size_t i;

	if (json_integer_value(json_object_get(root, "format")) > SRV6_EXPORT_FORMAT)
		return srv6_bad_input(err, "this format is from a newer srv6ctl");
	if (json_unpack_ex(root, &why, JSON_STRICT, "{si s?o s?o s?o s?o s?o}", "format", &format,
			   "tunsrc", &sections[SRV6_OBJECT_TUNSRC], "vlans",
			   &sections[SRV6_OBJECT_VLAN], "vrfs", &sections[SRV6_OBJECT_VRF],
			   "nexthops", &sections[SRV6_OBJECT_NEXTHOP], "routes",
			   &sections[SRV6_OBJECT_ROUTE]))
		return srv6_bad_input(err, "this is no configuration: %s", why.text);
	/* In the order of an export, so that the entries can be counted in it. */
	for (int object = SRV6_NOBJECTS; object--;) {
		if (object == SRV6_OBJECT_TUNSRC || !sections[object])
			continue;
		if (!json_is_array(sections[object]))
			return srv6_bad_input(err, "'%ss' must be a list",
					      srv6_object_name(object));
		json_array_foreach(sections[object], i, entry)
			if (read_entry(reader, object, entry, err))
				return -1;
	}
	entry = sections[SRV6_OBJECT_TUNSRC];
	return entry ? read_entry(reader, SRV6_OBJECT_TUNSRC, entry, err) : 0;
}

int entries_read(struct srv6_plan *plan, FILE *file, line_handler *handle, void *arg,
		 struct srv6_error *err)
{
	char *text = srv6_read_document(file, err);
	json_error_t why;
	json_t *root;
	int ret;

	if (!text)
		return plan_locate(plan, 0, err);
	root = json_loads(text, JSON_REJECT_DUPLICATES, &why);
	free(text);

	if (!root) {
		srv6_bad_input(err, "%s", why.text);
		return plan_locate(plan, why.line > 0 ? why.line : 0, err);
	}
	plan->unit = "entry";
	ret = read_sections(&(struct reader){ plan, handle, arg }, root, err);
	json_decref(root);
	return ret ? plan_locate(plan, 0, err) : 0;
}
