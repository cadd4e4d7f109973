// SPDX-License-Identifier: GPL-2.0-only
/* Prints a nexthop object, as the words of `nexthop add` or in iproute2's JSON format. */
#include <srv6/print.h>

/* Prints the members of a group as ID[,WEIGHT]/ID[,WEIGHT]... */
static void print_members_as_words(struct emitter *out, const struct srv6_nexthop *group)
{
	for (unsigned int i = 0; i < group->nmembers; i++) {
		const struct srv6_member *member = &group->members[i];
		char text[2 * SRV6_NUMBER_TEXT];

		snprintf(text, sizeof(text), "%u", member->id);
		if (member->weight > 1)
			srv6_append(text, sizeof(text), ",%u", member->weight);
		emit_item(out, "group", '/', i == 0, text);
	}
}

static void print_members_as_json(struct emitter *out, const struct srv6_nexthop *group)
{
	emit_open(out, "group", '[');
	for (unsigned int i = 0; i < group->nmembers; i++) {
		const struct srv6_member *member = &group->members[i];

		emit_open(out, "", '{');
		emit_number(out, "id", NULL, member->id);
		if (member->weight > 1)
			emit_number(out, "weight", NULL, member->weight);
		emit_close(out, '}');
	}
	emit_close(out, ']');
}

static void print_group(struct emitter *out, const struct srv6_nexthop *group)
{
	if (out->json)
		print_members_as_json(out, group);
	else
		print_members_as_words(out, group);
	if (!group->resilient)
		return;
	emit_string(out, "type", "type", "resilient");
	emit_open(out, "resilient_args", '{');
	for (int i = 0; i < SRV6_NRESILIENCE; i++)
		emit_number(out, srv6_resilience_names[i], srv6_resilience_names[i],
			    group->resilience[i]);
	emit_close(out, '}');
}

/*
 * JSON always has the family. Text has it only if the parser could not infer it from other words.
 */
static void print_family(struct emitter *out, const struct srv6_nexthop *nexthop)
{
	const bool ipv6 = nexthop->family == AF_INET6;
	const bool implied = !ipv6 || nexthop->path.via.family ||
			     srv6_path_needs_ipv6(&nexthop->path);

	emit_string(out, "family", implied ? NULL : "family", ipv6 ? "inet6" : "inet");
}

void srv6_print_nexthop(struct srv6_printer *printer, const struct srv6_nexthop *nexthop)
{
	struct emitter *out = &printer->out;

	if (nexthop->id)
		emit_number(out, "id", "id", nexthop->id);
	if (nexthop->family)
		print_family(out, nexthop);
	if (nexthop->nmembers)
		print_group(out, nexthop);
	else if (nexthop->blackhole)
		emit_bool(out, "blackhole", true, "blackhole");
	else if (nexthop->family)
		srv6_print_path(printer, nexthop->family, &nexthop->path, false);
	if (nexthop->fdb)
		emit_bool(out, "fdb", true, "fdb");
	if (nexthop->proto && !printer->configuration)
		srv6_print_name(printer, "protocol", "proto", SRV6_NAMES_PROTO, nexthop->proto);
	if (nexthop->undescribed) {
		emit_string(out, "undescribed", "undescribed",
			    nexthop->nmembers ? "group" : "encap");
		printer->incomplete++;
	}
}

void srv6_print_nexthop_selector(struct srv6_printer *printer, const struct srv6_nexthop *selector)
{
	struct emitter *out = &printer->out;

	if (selector->id)
		emit_number(out, "id", "id", selector->id);
	if (selector->family)
		emit_string(out, "family", NULL, selector->family == AF_INET ? "inet" : "inet6");
	if (selector->path.ifindex)
		srv6_print_dev(printer, "dev", selector->path.ifindex);
	if (selector->master_ifindex)
		srv6_print_dev(printer, "master", selector->master_ifindex);
	if (selector->groups)
		emit_bool(out, "groups", true, "groups");
	if (selector->fdb)
		emit_bool(out, "fdb", true, "fdb");
	if (selector->proto)
		srv6_print_name(printer, "protocol", "proto", SRV6_NAMES_PROTO, selector->proto);
}

int srv6_print_bucket(const struct srv6_bucket *bucket, void *arg, struct srv6_error *err)
{
	struct srv6_printer *printer = arg;
	struct emitter *out = &printer->out;

	srv6_print_item_begin(printer, NULL);
	emit_number(out, "id", "id", bucket->group);
	emit_open(out, "bucket", '{');
	emit_number(out, "index", "index", bucket->index);
	emit_number(out, "idle_time", "idle_time", bucket->idle_time / SRV6_USER_HZ);
	emit_number(out, "nhid", "nhid", bucket->nhid);
	emit_close(out, '}');
	srv6_print_item_end(printer);
	return 0;
}
