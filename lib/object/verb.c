// SPDX-License-Identifier: GPL-2.0-only
/* Maps each verb, such as add or replace, to the NLM_F_* flags of its netlink request. */
#include <linux/netlink.h>
#include <srv6/verb.h>

int srv6_verb_flags(enum srv6_verb verb)
{
	static const int flags[SRV6_NVERBS] = {
		[SRV6_ADD] = NLM_F_CREATE | NLM_F_EXCL,
		[SRV6_REPLACE] = NLM_F_CREATE | NLM_F_REPLACE,
		[SRV6_CHANGE] = NLM_F_REPLACE,
		[SRV6_APPEND] = NLM_F_CREATE | NLM_F_APPEND,
		[SRV6_PREPEND] = NLM_F_CREATE,
		[SRV6_LIST] = NLM_F_DUMP,
	};

	return flags[verb];
}
