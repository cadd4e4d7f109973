// SPDX-License-Identifier: GPL-2.0-only
/*
 * A first pass over all routes and routing rules, before any check runs. It gathers what the checks
 * of one route need to know about the other routes and about the rules.
 */
#include <errno.h>
#include <linux/fib_rules.h>
#include <srv6/facts.h>
#include <srv6/fib.h>

#include "context.h"

struct table_use *doctor_table_use(struct doctor *doctor, uint32_t table)
{
	struct table_use *use;

	for (use = doctor->tables; use; use = use->next)
		if (use->table == table)
			return use;
	use = malloc(sizeof(*use));
	if (!use) {
		doctor->out_of_memory = true;
		return NULL;
	}
	*use = (struct table_use){ .next = doctor->tables, .table = table };
	doctor->tables = use;
	return use;
}

static void note_side_entrance(struct doctor *doctor, uint32_t table)
{
	struct table_use *use = table ? doctor_table_use(doctor, table) : NULL;

	if (use)
		use->has_side_entrance = true;
}

static void survey_seg6(struct doctor *doctor, uint32_t table, const struct srv6_seg6 *seg6)
{
	const uint32_t inner_table = srv6_seg6_number(seg6, SRV6_VRFTABLE) ?:
					     srv6_seg6_number(seg6, SRV6_TABLE);
	struct table_use *use = doctor_table_use(doctor, inner_table ?: table);

	if (use)
		use->carries_srv6 = true;
	doctor->examination->sids += seg6->mode->local;
	doctor->examination->headends += !seg6->mode->local;
	if (seg6->mode->local && !seg6->mode->decapsulates && !srv6_seg6_has(seg6, SRV6_LBLEN))
		doctor->needs_srh = true;
	if (seg6->mode->decapsulates &&
	    (srv6_seg6_has(seg6, SRV6_NH4) || srv6_seg6_has(seg6, SRV6_NH6)))
		doctor->cross_connects = true;
	doctor->has_seg6_routes = true;
	if (seg6->mode->local)
		doctor->has_sids = true;
	if (srv6_seg6_has(seg6, SRV6_NH4))
		doctor->cross_connects_ipv4 = true;
	note_side_entrance(doctor, srv6_seg6_number(seg6, SRV6_TABLE));
	note_side_entrance(doctor, srv6_seg6_number(seg6, SRV6_LOOKUP));
}

static int note_sid(struct doctor *doctor, const struct srv6_route *route, struct srv6_error *err)
{
	const struct srv6_key key = srv6_prefix_resource(SRV6_SUBNET, 0, route->dst);
	const struct srv6_seg6 *seg6 = &route->paths->seg6;

	if (srv6_seg6_has(seg6, SRV6_NFLEN) && !srv6_seg6_has(seg6, SRV6_NH6)) {
		doctor->node_usids++;
		doctor->node_usid = route->dst;
		doctor->node_usid_bits = srv6_seg6_number(seg6, SRV6_NFLEN);
	}
	doctor->has_adjacency_usid |= srv6_seg6_has(seg6, SRV6_NFLEN) &&
				      srv6_seg6_has(seg6, SRV6_NH6);
	doctor->has_sid_length[route->dst.len] = true;
	return srv6_keymap_put(&doctor->sids, &key, err);
}

bool doctor_may_be_sid(const struct doctor *doctor, const struct srv6_addr *address)
{
	for (size_t len = 0; len < ARRAY_SIZE(doctor->has_sid_length); len++) {
		struct srv6_key key;

		if (!doctor->has_sid_length[len])
			continue;
		key = srv6_prefix_resource(SRV6_SUBNET, 0, (struct srv6_prefix){ *address, len });
		if (srv6_keymap_find(&doctor->sids, &key))
			return true;
	}
	return false;
}

static int survey_route(const struct srv6_route *route, void *arg, struct srv6_error *err)
{
	struct doctor *doctor = arg;
	struct table_use *use = doctor_table_use(doctor, route->table);
	/* Ignore link-local routes, which the kernel adds for every device by itself. */
	const bool leads_somewhere = (route->type == RTN_UNICAST || route->type == RTN_LOCAL) &&
				     !doctor_is_link_local(&route->dst.addr);

	if (use && leads_somewhere && route->family == AF_INET)
		use->has_routes4 = true;
	if (use && leads_somewhere && route->family == AF_INET6)
		use->has_routes6 = true;
	for (unsigned int i = 0; i < route->npaths; i++)
		if (route->paths[i].seg6.mode)
			survey_seg6(doctor, route->table, &route->paths[i].seg6);
	if (route->paths->seg6.mode && route->paths->seg6.mode->local &&
	    note_sid(doctor, route, err))
		return -1;
	if (route->proto != RTPROT_RA)
		return 0;
	return srv6_keymap_put(&doctor->advertised,
			       &(struct srv6_key){ .number = route->paths->ifindex }, err);
}

/*
 * Returns true if our route look-ups take this attribute of a rule into account, or if the
 * attribute is not a match condition at all.
 */
static bool is_plain_rule_attr(int type)
{
	return type == FRA_DST || type == FRA_IIFNAME || type == FRA_TABLE ||
	       type == FRA_PRIORITY || type == FRA_PROTOCOL || type == FRA_SUPPRESS_PREFIXLEN ||
	       type == FRA_PAD;
}

static int survey_rule(const struct nlmsghdr *reply, void *doctor, struct srv6_error *err)
{
	const struct fib_rule_hdr *header = nlmsg_data(reply);
	bool is_plain = !header->tos;
	const struct nlattr *attr;
	uint32_t table = 0;
	int left;

	nlmsg_for_each_attr(attr, reply, sizeof(*header), left) {
		if (nla_type(attr) == FRA_TABLE && nla_len(attr) == sizeof(table))
			table = nla_get_u32(attr);
		if (!is_plain_rule_attr(nla_type(attr)))
			is_plain = false;
	}
	if (!is_plain)
		note_side_entrance(doctor, table);
	return 0;
}

int doctor_survey(struct doctor *doctor, struct srv6_error *err)
{
	const struct fib_rule_hdr header = { AF_INET6 };
	struct nl_msg *request;

	if (srv6_fib_list_all(doctor->nl, AF_UNSPEC, survey_route, doctor, err))
		return -1;
	request = srv6_nl_request(RTM_GETRULE, NLM_F_DUMP, &header, sizeof(header));
	if (!srv6_nl_ask(doctor->nl, request, survey_rule, doctor, err))
		return 0;
	/* It is not an error if the kernel was built without routing rules. */
	return err->errnum == EOPNOTSUPP || err->errnum == EAFNOSUPPORT ? 0 : -1;
}
