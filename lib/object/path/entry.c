// SPDX-License-Identifier: GPL-2.0-only
/*
 * Converts the JSON fields of a path (its gateway, encapsulation and realms) into the words of a
 * command; see <srv6/entry.h>.
 */
#include <srv6/entry.h>

static int read_via_family(struct srv6_entry *entry, const char *key, json_t *value,
			   struct srv6_error *err)
{
	if (!json_is_string(value) || !streq(json_string_value(value), "inet6"))
		return srv6_bad_input(err, "the 'family' of 'via' must be inet6");
	return 0;
}

/* The value is either a string, or a JSON object that gives the IPv6 gateway of an IPv4 route. */
int srv6_field_via(struct srv6_entry *entry, const char *key, json_t *value, struct srv6_error *err)
{
	static const struct srv6_field fields[] = {
		{ "host", srv6_field_word, "inet6", SRV6_FIELD_FIRST, .required = true },
		{ "family", read_via_family },
		{},
	};

	if (json_is_string(value))
		return srv6_field_word(entry, key, value, err);
	return srv6_entry_put_fields(entry, key, value, fields, err);
}

static int read_srh(struct srv6_entry *entry, const char *key, json_t *value,
		    struct srv6_error *err)
{
	static const struct srv6_field fields[] = { { "segs", srv6_field_commas, "segs" }, {} };

	return srv6_entry_put_fields(entry, key, value, fields, err);
}

/* Ignores a SID's counters, which a listing shows but a configuration cannot set. */
static int skip_counters(struct srv6_entry *entry, const char *key, json_t *value,
			 struct srv6_error *err)
{
	if (!json_is_object(value))
		return srv6_field_mismatch(key, "an object", value, err);
	return 0;
}

int srv6_field_encap(struct srv6_entry *entry, const char *key, json_t *value,
		     struct srv6_error *err)
{
	static const struct srv6_field fields[] = {
		{ "encap_type", srv6_field_word, NULL, SRV6_FIELD_FIRST, .required = true },
		{ "segs", srv6_field_commas, "segs" },
		{ "flavors", srv6_field_commas, "flavors" },
		{ "count", srv6_field_flag },
		{ "srh", read_srh },
		{ "stats64", skip_counters },
		{},
	};

	return srv6_entry_put_fields(entry, key, value, fields, err);
}

/* Converts realms from JSON to text: {"from": "3", "to": "5"} becomes `3/5`. */
int srv6_field_realms(struct srv6_entry *entry, const char *key, json_t *value,
		      struct srv6_error *err)
{
	json_t *from = json_object_get(value, "from");

	if (!json_is_object(value))
		return srv6_field_mismatch(key, "an object", value, err);
	if (json_object_size(value) > (from ? 2U : 1U))
		return srv6_bad_input(err, "'%s' has only 'from' and 'to'", key);
	srv6_entry_put(entry, "");
	if (from && srv6_entry_join(entry, "", "from", from, err))
		return -1;
	return srv6_entry_join(entry, from ? "/" : "", "to", json_object_get(value, "to"), err);
}
