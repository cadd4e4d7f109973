// SPDX-License-Identifier: GPL-2.0-only
/*
 * Generates the steps that only read the kernel's state: dumps, which include the SIDs' counters,
 * route look-ups, and reads of the SNMP counters.
 */
#include <linux/nexthop.h>
#include <linux/seg6_genl.h>

#include "differential/generate/request.h"

static void dump_routes(struct generator *gen, int family)
{
	const struct rtmsg head = { family };
	struct netlink_request request;

	request_begin(&request, gen, RTM_GETROUTE, NLM_F_DUMP, &head, sizeof(head));
	SAY(&request, "%s route show table all", srv6_family_name(family));
	request_end(&request);
}

static void dump_ipv6_routes(struct generator *gen)
{
	dump_routes(gen, AF_INET6);
}

static void dump_nexthops(struct generator *gen)
{
	struct netlink_request request;

	request_begin(&request, gen, RTM_GETNEXTHOP, NLM_F_DUMP, &(struct nhmsg){},
		      sizeof(struct nhmsg));
	SAY(&request, "nexthop show");
	request_end(&request);
}

static void get_route(struct generator *gen)
{
	const int family = choose_family(gen);
	const struct srv6_addr address = family == AF_INET6 && chance(gen, 60) ?
						 address_sid(below(gen, NSIDS)) :
						 address_steered(family, below(gen, NPOLICIES), 1);
	const struct rtmsg head = { family, srv6_family_bits(family) };
	struct netlink_request request;

	request_begin(&request, gen, RTM_GETROUTE, 0, &head, sizeof(head));
	SAY(&request, "route get %s", ADDRESS_TEXT(&address));
	PUT_ADDRESS(&request, RTA_DST, &address);
	request_end(&request);
}

static void show_settings(struct generator *gen)
{
	struct netlink_request request;

	request_begin_seg6(&request, gen, SEG6_CMD_DUMPHMAC, NLM_F_DUMP);
	/*
	 * This request has no attribute to damage, but a non-zero risk also lets request_end() send
	 * it without CAP_NET_ADMIN.
	 */
	request.risk = 1;
	SAY(&request, "hmac show");
	request_end(&request);
	request_begin_seg6(&request, gen, SEG6_CMD_GET_TUNSRC, 0);
	request.risk = 1;
	SAY(&request, "tunsrc show");
	request_end(&request);
}

static void read_counters(struct generator *gen, const char *file)
{
	add_step(gen, &(struct packed_step){ STEP_COUNTERS, .len = strlen(file) }, file,
		 "read /proc/net/%s", file);
}

void add_query(struct generator *gen)
{
	static const struct choice choices[] = {
		{ 2, dump_ipv6_routes },
		{ 1, dump_nexthops },
		{ 6, get_route },
		{ 3, show_settings },
	};

	choose_and_do(gen, choices, ARRAY_SIZE(choices));
}

void add_last_queries(struct generator *gen)
{
	static const char *const files[] = { "snmp",	     "snmp6",	     "dev_snmp6/lo",
					     "dev_snmp6/p1", "dev_snmp6/p2", "dev_snmp6/p4",
					     "dev_snmp6/red" };

	add_many_routes(gen);
	dump_routes(gen, AF_INET6);
	dump_routes(gen, AF_INET);
	dump_nexthops(gen);
	show_settings(gen);
	for (size_t i = 0; i < ARRAY_SIZE(files); i++)
		read_counters(gen, files[i]);
	for (int i = 0; i < 3; i++)
		add_wide_route(gen);
}
