// SPDX-License-Identifier: GPL-2.0-only
/* libnl builds a rule's message. */
#include <netlink/route/rule.h>
#include <srv6/rule.h>

#include "libnl.h"

int srv6_rule_add(struct srv6_nl *nl, uint32_t priority, const struct srv6_prefix *from,
		  uint32_t table, struct srv6_error *err)
{
	struct nl_addr *source = libnl_addr(&from->addr);
	struct rtnl_rule *rule = rtnl_rule_alloc();
	struct nl_msg *request = NULL;
	int built = -NLE_NOMEM;

	if (source && rule) {
		nl_addr_set_prefixlen(source, from->len);
		rtnl_rule_set_family(rule, from->addr.family);
		if (from->len)
			rtnl_rule_set_src(rule, source);
		rtnl_rule_set_prio(rule, priority);
		rtnl_rule_set_action(rule, FR_ACT_TO_TBL);
		rtnl_rule_set_table(rule, table);
		built = rtnl_rule_build_add_request(rule, NLM_F_CREATE, &request);
	}
	rtnl_rule_put(rule);
	nl_addr_put(source);
	return libnl_send(nl, built, request, err);
}
