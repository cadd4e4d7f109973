// SPDX-License-Identifier: GPL-2.0-only
/*
 * The `nexthop` object, whose key is its id. When a nexthop is deleted, the kernel deletes the
 * routes that use it and removes it from its groups. A group is deleted with its last member. apply
 * marks its nexthops with the protocol SRV6_OWNER.
 */
#include <errno.h>
#include <srv6/entry.h>
#include <srv6/export.h>
#include <srv6/object.h>

#include "family.h"

static int parse(struct srv6_words *words, const struct srv6_scope *scope,
		 struct srv6_change *change, struct srv6_error *err)
{
	struct srv6_nexthop *nexthop = &change->nexthop;

	if (srv6_nexthop_parse(words, change->verb, scope->family, nexthop, err))
		return -1;
	if (srv6_path_resolve(scope->nl, scope->devices, &nexthop->path, err))
		return -1;
	if (*nexthop->master &&
	    srv6_device_index(scope->devices, nexthop->master, &nexthop->master_ifindex, err))
		return -1;
	if (!scope->family || !nexthop->id || srv6_verb_makes(change->verb))
		return 0;
	return nexthop_check_family(scope->nl, nexthop->id, scope->family, err);
}

static void print(struct srv6_printer *printer, const struct srv6_change *change)
{
	if (change->verb == SRV6_FLUSH)
		srv6_print_nexthop_selector(printer, &change->nexthop);
	else
		srv6_print_nexthop(printer, &change->nexthop);
}

static void label(const struct srv6_change *change, char text[SRV6_LABEL_TEXT])
{
	snprintf(text, SRV6_LABEL_TEXT, "nexthop %u", change->nexthop.id);
}

/* Adapts a visitor of changes to srv6_nexthop_list(), which visits struct srv6_nexthop. */
struct walk {
	srv6_change_visitor *visit;
	void *arg;
};

static int visit_any(const struct srv6_nexthop *nexthop, void *arg, struct srv6_error *err)
{
	const struct walk *walk = arg;
	struct srv6_change found;

	srv6_found_init(&found, &srv6_nexthop_object, nexthop->message);
	found.nexthop = *nexthop;
	return walk->visit(&found, walk->arg, err);
}

static int visit_single(const struct srv6_nexthop *nexthop, void *walk, struct srv6_error *err)
{
	if (nexthop->nmembers)
		return 0;
	return visit_any(nexthop, walk, err);
}

static int visit_group(const struct srv6_nexthop *nexthop, void *walk, struct srv6_error *err)
{
	if (!nexthop->nmembers)
		return 0;
	return visit_any(nexthop, walk, err);
}

/* Visits single nexthops before groups, which is the order in which they must be created. */
static int dump(const struct srv6_scope *scope, srv6_change_visitor *visit, void *arg,
		struct srv6_error *err)
{
	struct walk walk = { visit, arg };

	if (srv6_nexthop_list(scope->nl, NULL, visit_single, &walk, err))
		return -1;
	return srv6_nexthop_list(scope->nl, NULL, visit_group, &walk, err);
}

static int show(const struct srv6_scope *scope, const struct srv6_change *query,
		struct srv6_printer *printer, struct srv6_error *err)
{
	struct walk walk = { srv6_print_found, printer };
	struct srv6_nexthop found;

	if (query->nexthop.buckets)
		return srv6_bucket_list(scope->nl, &query->nexthop, srv6_print_bucket, printer,
					err);
	if (!query->nexthop.id)
		return srv6_nexthop_list(scope->nl, &query->nexthop, visit_any, &walk, err);
	if (srv6_nexthop_get(scope->nl, query->nexthop.id, &found, err))
		return -1;
	return visit_any(&found, &walk, err);
}

static void get_key(const struct srv6_change *change, struct srv6_key *key)
{
	key->number = change->nexthop.id;
}

static bool matches(const struct srv6_change *selector, const struct srv6_change *found)
{
	return srv6_nexthop_matches(&selector->nexthop, &found->nexthop);
}

/*
 * struct srv6_traits has no members for the selectors `groups` and `fdb`, so they are stored in its
 * members `type` and `scope`.
 */
static int traits(const struct srv6_change *change, srv6_traits_visitor *visit, void *arg,
		  struct srv6_error *err)
{
	const struct srv6_nexthop *nexthop = &change->nexthop;
	const struct srv6_traits values = {
		.family = nexthop->family,
		.type = nexthop->groups || nexthop->nmembers,
		.proto = nexthop->proto,
		.scope = nexthop->fdb,
		.nhid = nexthop->id,
		.ifindex = nexthop->path.ifindex,
	};
	const struct srv6_traits mask = {
		.family = values.family ? UINT32_MAX : 0,
		.type = values.type,
		.proto = values.proto ? UINT32_MAX : 0,
		.scope = values.scope,
		.nhid = values.nhid ? UINT32_MAX : 0,
		.ifindex = values.ifindex ? UINT32_MAX : 0,
	};

	return visit(&values, change->verb == SRV6_FLUSH ? &mask : NULL, arg, err);
}

static int send_nexthop(struct srv6_nl *nl, struct srv6_change *change, struct srv6_error *err)
{
	if (change->verb == SRV6_FLUSH)
		return srv6_nexthop_flush(nl, &change->nexthop, err);
	return srv6_nexthop_change(nl, change->verb, &change->nexthop, err);
}

static struct nl_msg *encode(const struct srv6_change *change, struct srv6_error *err)
{
	return srv6_nexthop_encode(&change->nexthop, change->verb, err);
}

static int decode(const struct nlmsghdr *message, struct srv6_change *change,
		  struct srv6_error *err)
{
	return srv6_nexthop_decode(message, &change->nexthop, err);
}

static const struct srv6_seg6 *get_seg6(const struct srv6_change *change, unsigned int index)
{
	const struct srv6_seg6 *seg6 = &change->nexthop.path.seg6;

	return seg6->mode && index == 0 ? seg6 : NULL;
}

static int install(struct srv6_nl *nl, struct srv6_change *change, struct srv6_change *kept,
		   struct srv6_error *err)
{
	srv6_found_init(kept, change->object, NULL);
	return send_nexthop(nl, change, err) ?:
		       srv6_nexthop_get(nl, change->nexthop.id, &kept->nexthop, err);
}

static bool narrow(struct srv6_change *change, srv6_dependency_test *is_usable, void *arg)
{
	struct srv6_nexthop *group = &change->nexthop;
	const unsigned int count = group->nmembers;

	group->nmembers = 0;
	for (unsigned int i = 0; i < count; i++) {
		const struct srv6_key member = { change->object, group->members[i].id };

		if (is_usable(&member, arg))
			group->members[group->nmembers++] = group->members[i];
	}
	if (!group->nmembers)
		group->nmembers = count;
	return group->nmembers < count;
}

/* Converts one member of a group from JSON to text: {"id": 2, "weight": 5} becomes `2,5`. */
static int join_member(struct srv6_entry *entry, const char *separator, json_t *member,
		       struct srv6_error *err)
{
	json_t *weight = json_object_get(member, "weight");
	const size_t known_keys = weight ? 2 : 1;

	if (srv6_entry_join(entry, separator, "id", json_object_get(member, "id"), err))
		return -1;
	if (json_object_size(member) != known_keys)
		return srv6_bad_input(err, "a member of 'group' has only 'id' and 'weight'");
	if (!weight)
		return 0;
	return srv6_entry_join(entry, ",", "weight", weight, err);
}

static int read_group(struct srv6_entry *entry, const char *key, json_t *value,
		      struct srv6_error *err)
{
	json_t *member;
	size_t i;

	if (json_is_string(value) || json_is_integer(value))
		return srv6_field_word(entry, key, value, err);
	if (srv6_field_check_objects(key, value, err))
		return -1;
	srv6_entry_put(entry, "");
	json_array_foreach(value, i, member)
		if (join_member(entry, i ? "/" : "", member, err))
			return -1;
	return 0;
}

static int read_resilience(struct srv6_entry *entry, const char *key, json_t *value,
			   struct srv6_error *err)
{
	return srv6_entry_put_fields(entry, key, value, NULL, err);
}

static const struct srv6_field fields[] = {
	{ "group", read_group, "group" },
	{ "resilient_args", read_resilience },
	SRV6_PATH_FIELDS,
	{},
};

struct exporter {
	struct srv6_export *export;
	/* The ids of the nexthops to export; filled only with -4 or -6. */
	struct srv6_keymap of_family;
};

static int export_nexthop(const struct srv6_change *found, void *arg, struct srv6_error *err)
{
	const struct exporter *exporter = arg;
	struct srv6_export *export = exporter->export;

	if (!srv6_export_covers(export, found))
		return 0;
	if (export->scope.family && !nexthop_ids_have(&exporter->of_family, found->nexthop.id))
		return 0;
	if (srv6_protocol_is_daemons(found->nexthop.proto)) {
		if (found->nexthop.path.seg6.mode)
			srv6_export_pass_over(export, found, SRV6_DAEMON_MAKES_IT);
	} else if (found->nexthop.undescribed) {
		srv6_export_leave_out(export, found, "words cannot describe it");
	} else {
		srv6_export_print(export, found);
	}
	return 0;
}

static int export_nexthops(struct srv6_export *export, struct srv6_error *err)
{
	const struct srv6_scope *scope = &export->scope;
	struct exporter exporter = { export };
	int ret = 0;

	if (scope->family)
		ret = nexthop_ids_of_family(scope->nl, scope->family, &exporter.of_family, err);
	if (!ret)
		ret = dump(scope, export_nexthop, &exporter, err);
	srv6_keymap_free(&exporter.of_family);
	return ret;
}

static int own(struct srv6_change *wanted, const struct srv6_scope *scope, struct srv6_error *err)
{
	struct srv6_nexthop *nexthop = &wanted->nexthop;

	if (srv6_own_protocol(&nexthop->proto, nexthop->proto != RTPROT_UNSPEC, err))
		return -1;
	if (!nexthop->id)
		return srv6_bad_input(err, "in a configuration, a nexthop needs an 'id'");
	return 0;
}

/*
 * apply marks its nexthops by their protocol, but a replace cannot change a group's protocol. So
 * when --adopt takes over an existing group, the group is entered in the ownership record instead,
 * with the change that deletes it.
 */
static bool earlier_value(struct srv6_change *line, const struct srv6_change *found, bool adopts,
			  const struct srv6_devices *devices)
{
	const uint32_t id = line->nexthop.id;

	if (!adopts || !found || !found->nexthop.nmembers || found->nexthop.proto == SRV6_OWNER)
		return false;
	line->verb = SRV6_DEL;
	srv6_nexthop_init(&line->nexthop, AF_UNSPEC);
	line->nexthop.id = id;
	return true;
}

/*
 * A replace cannot turn a single nexthop into a group or the reverse. Nor can it change a group's
 * type, its number of buckets or its protocol.
 */
static enum srv6_likeness compare(const struct srv6_change *wanted, const struct srv6_change *found)
{
	const struct srv6_nexthop *to = &wanted->nexthop, *from = &found->nexthop;

	if ((from->nmembers > 0) != (to->nmembers > 0) || from->resilient != to->resilient ||
	    from->resilience[SRV6_BUCKETS] != to->resilience[SRV6_BUCKETS])
		return SRV6_INCOMPATIBLE;
	if (wanted->is_exact && to->nmembers && to->proto != from->proto)
		return SRV6_INCOMPATIBLE;
	if (!srv6_nexthop_equal(to, from))
		return SRV6_CHANGEABLE;
	return to->proto == from->proto ? SRV6_IDENTICAL : SRV6_EQUIVALENT;
}

static void describe(const struct srv6_change *change, struct srv6_facts *facts)
{
	const struct srv6_nexthop *nexthop = &change->nexthop;
	const bool is_flush = change->verb == SRV6_FLUSH;

	facts->maker = nexthop->proto == SRV6_OWNER ? SRV6_MADE_BY_APPLY : SRV6_MADE_BY_OTHER;
	facts->phase = nexthop->nmembers ? SRV6_PHASE_GROUPS : SRV6_PHASE_NEXTHOPS;
	facts->unsaid_family = is_flush ? nexthop->family : AF_UNSPEC;
	/*
	 * A flush by id or by VRF need not search our own dump of all nexthops, since the kernel
	 * can select by id and by VRF.
	 */
	facts->is_search = is_flush && !nexthop->id && !nexthop->master_ifindex;
	facts->is_incomplete = !nexthop->id;
	facts->is_irrecoverable = nexthop->undescribed;
	facts->needs_ipv6 = nexthop->family == AF_INET6;
	/* A replace cannot change a group's protocol, which is how apply marks what it owns. */
	facts->cannot_take_mark = nexthop->nmembers;
	facts->is_transient = !nexthop->nmembers || srv6_protocol_is_daemons(nexthop->proto);
	facts->loss_with_dependency = facts->loss_by_change = "would be lost or changed";

	srv6_facts_depend_on_device(facts, nexthop->path.ifindex, SRV6_REQUIRES_CARRIER, SRV6_DOWN);
	/*
	 * The kernel deletes a nexthop whose device loses carrier. But it notices up to a second
	 * late, and not at all if the carrier is back by then, so the delete is not certain.
	 */
	if (facts->ndependencies)
		facts->dependencies[0].endangered_by = SRV6_CARRIER_LOST;
	srv6_facts_depend_on_path(facts, &nexthop->path);
	for (unsigned int i = 0; i < nexthop->nmembers; i++) {
		const struct srv6_dependency member = { { change->object, nexthop->members[i].id },
							SRV6_REQUIRES_PRESENCE,
							.changed_by = SRV6_GONE };

		srv6_facts_depend(facts, member);
	}
}

static const struct srv6_command commands[] = {
	{ "add", SRV6_ADD },
	{ "replace", SRV6_REPLACE },
	{ "delete", SRV6_DEL },
	SRV6_SHOW_COMMANDS,
	{ "get", SRV6_GET },
	{ "flush", SRV6_FLUSH },
	{ "bucket", SRV6_LIST, .is_keyword = true },
	{},
};

const struct srv6_object srv6_nexthop_object = {
	.name = "nexthop",
	.shortest = 3, /* `n` and `ne` mean neighbour, as in ip */
	.commands = commands,
	.summary = "nexthop objects and groups, which routes share",
	.help = "Usage: srv6ctl nexthop add|replace id ID NEXTHOP [proto ID]\n"
		"       srv6ctl nexthop del|get id ID\n"
		"       srv6ctl nexthop show|flush [id ID] [dev DEV] [vrf NAME] [groups] [proto ID]\n"
		"       srv6ctl nexthop bucket show [id ID] [nhid ID] [index N] [dev DEV] [vrf NAME]\n"
		"\n"
		"NEXTHOP   [family inet|inet6] [ENCAP | segs SID,...] [via ADDRESS] dev DEV [onlink]\n"
		"          | group ID[,WEIGHT]/... [type resilient buckets N] | blackhole\n"
		"\n"
		"With no gateway a nexthop is IPv4, as with ip; IPv6 routes need -6 or 'family inet6'.\n"
		"Deleting a nexthop deletes the routes that use it.\n"
		"\n"
		"Examples:\n"
		"  srv6ctl -6 nexthop add id 1 segs f1:: dev eth1\n"
		"  srv6ctl nexthop add id 9 group 1/2,3\n"
		"  srv6ctl route add fd00:b::/64 nhid 9",
	.lists_modes = true,
	.has_ipv4 = true,
	.has_ipv6 = true,
	.has_counters = true,
	.keywords = srv6_nexthop_keywords,
	.parse = parse,
	.print = print,
	.label = label,
	.show = show,

	.model_size = sizeof(struct srv6_nexthop),
	.key = get_key,
	.compare = compare,
	.describe = describe,
	.matches = matches,
	.traits = traits,

	.dump = dump,
	.send = send_nexthop,
	.encode = encode,
	.decode = decode,
	.notification = SRV6_RTM_NEWNEXTHOP,

	.seg6 = get_seg6,
	.install = install,

	.has_dependents = true,
	.narrow = narrow,

	.section = "nexthops",
	.fields = fields,
	.export = export_nexthops,
	.own = own,
	.earlier_value = earlier_value,

};
