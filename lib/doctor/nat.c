// SPDX-License-Identifier: GPL-2.0-only
/*
 * Warns that NAT does not apply to the packets that End.DX4 and End.DX6 decapsulate. By default
 * those packets skip netfilter's prerouting hook, so conntrack never sees them.
 */
#include <linux/netfilter/nf_tables.h>
#include <linux/netfilter/nfnetlink.h>
#include <srv6/lines.h>

#include "context.h"

static int spot_nat_chain(const struct nlmsghdr *reply, void *found, struct srv6_error *err)
{
	const struct nlattr *type = nlmsg_find_attr((struct nlmsghdr *)reply,
						    sizeof(struct nfgenmsg), NFTA_CHAIN_TYPE);

	if (type && !nla_strcmp(type, "nat"))
		*(bool *)found = true;
	return 0;
}

static bool has_nftables_nat(void)
{
	const struct nfgenmsg header = { AF_UNSPEC, NFNETLINK_V0 };
	struct srv6_error unknown;
	struct srv6_nl *nl = srv6_nl_open(NETLINK_NETFILTER, &unknown);
	bool found = false;

	if (nl)
		srv6_nl_ask(nl,
			    srv6_nl_request(NFNL_SUBSYS_NFTABLES << 8 | NFT_MSG_GETCHAIN,
					    NLM_F_DUMP, &header, sizeof(header)),
			    spot_nat_chain, &found, &unknown);
	srv6_nl_close(nl);
	return found;
}

static int spot_nat_table(char *line, void *arg, struct srv6_error *err)
{
	return streq(line, "nat");
}

static bool has_legacy_nat(const char *tables)
{
	struct srv6_error unknown;

	return srv6_file_visit_lines(tables, spot_nat_table, NULL, &unknown) > 0;
}

void doctor_check_nat(struct doctor *doctor)
{
	struct srv6_finding *finding;

	/*
	 * Test for conntrack first: without it there is no NAT, and a query to nftables could make
	 * the kernel load the nftables module.
	 */
	if (!doctor->cross_connects ||
	    doctor_read_number("/proc/sys/net/netfilter/nf_conntrack_count") < 0 ||
	    doctor_read_number("/proc/sys/net/netfilter/nf_hooks_lwtunnel") != 0)
		return;
	if (!has_legacy_nat("/proc/thread-self/net/ip_tables_names") &&
	    !has_legacy_nat("/proc/thread-self/net/ip6_tables_names") && !has_nftables_nat())
		return;
	finding = doctor_note(
		doctor, CHECK_NAT, "",
		"this host has a NAT chain, but NAT skips the packets that End.DX4 and End.DX6 decapsulate, since net.netfilter.nf_hooks_lwtunnel is 0; that sysctl applies to all namespaces, and only a reboot turns it off again");
	doctor_fix(doctor, finding, "sysctl -w net.netfilter.nf_hooks_lwtunnel=1");
}
