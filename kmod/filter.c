// SPDX-License-Identifier: GPL-2.0-only
/*
 * The observer's netfilter hooks. The module registers its own hook functions, so the kernel need
 * not run nftables or connection tracking.
 */
#include <linux/netfilter.h>
#include <net/ip.h>
#include <net/ip6_fib.h>
#include <net/lwtunnel.h>

#include "events.h"
#include "filter.h"

#if defined(CONFIG_NETFILTER) && IS_ENABLED(CONFIG_IPV6)
static struct nf_hook_ops hooks[2 * NF_INET_NUMHOOKS];
static struct net *hooked;
static u32 acting_hook, action, new_mark;

/*
 * Returns true if the packet already had conntrack state. Otherwise marks it as untracked, as
 * nftables' `notrack` does, so that later hooks can see whether the state survives. A tunnel must
 * clear that mark, just as it must clear a real connection.
 */
static bool was_tracked(struct sk_buff *skb)
{
	const bool is_tracked = skb_get_nfct(skb);

	if (!is_tracked)
		skb_set_nfct(skb, IP_CT_UNTRACKED);
	return is_tracked;
}

/*
 * Returns true if this hook may remove the packet's route. That is safe only when the SRv6 code
 * itself has called the hook, since other callers expect the route to be there afterwards.
 */
static bool may_lose_route(const struct sk_buff *skb, unsigned int hook)
{
	struct lwtunnel_state *tunnel = skb_dst(skb) ? skb_dst(skb)->lwtstate : NULL;

	if (!tunnel)
		return false;
	if (hook == NF_INET_POST_ROUTING)
		return lwtunnel_output_redirect(tunnel);
	return (hook == NF_INET_PRE_ROUTING || hook == NF_INET_LOCAL_IN) &&
	       tunnel->type == LWTUNNEL_ENCAP_SEG6_LOCAL;
}

/*
 * Returns the ifindex of the port by which the packet entered a VRF, like nftables' `meta sdif`,
 * which is available only in these two hooks. The skb is not const because Linux 5.10's helpers do
 * not accept that.
 */
static int vrf_port(struct sk_buff *skb, const struct nf_hook_state *state)
{
	if (state->hook != NF_INET_LOCAL_IN && state->hook != NF_INET_FORWARD)
		return 0;
	return state->pf == NFPROTO_IPV4 ? inet_sdif(skb) : inet6_sdif(skb);
}

static void change_route(struct sk_buff *skb, const struct nf_hook_state *state)
{
	if (!may_lose_route(skb, state->hook))
		return;
	skb_dst_drop(skb);
	if (action == FILTER_REPLACE_ROUTE)
		skb_dst_set(skb, dst_clone(&state->net->ipv6.ip6_null_entry->dst));
}

static unsigned int on_packet(void *unused, struct sk_buff *skb, const struct nf_hook_state *state)
{
	struct event event = { EVENT_HOOK };

	event.values[HOOK_FAMILY] = state->pf == NFPROTO_IPV4 ? 4 : 6;
	event.values[HOOK_NUMBER] = state->hook;
	event.values[HOOK_IN] = state->in ? state->in->ifindex : 0;
	event.values[HOOK_OUT] = state->out ? state->out->ifindex : 0;
	event.values[HOOK_VRF_PORT] = vrf_port(skb, state);
	event.values[HOOK_LENGTH] = skb->len;
	event.values[HOOK_PROTOCOL] = ntohs(skb->protocol);
	event.values[HOOK_MARK] = skb->mark;
	event.values[HOOK_TRACKED] = was_tracked(skb);
	if (skb_transport_header_was_set(skb))
		event.values[HOOK_TRANSPORT] = skb_transport_offset(skb) - skb_network_offset(skb);
	if (skb_mac_header_was_set(skb))
		event.values[HOOK_MAC] = skb_network_header(skb) - skb_mac_header(skb);
	events_add(&event, NULL);
	if (!skb_network_offset(skb))
		events_judge_sum(skb);

	if (state->hook != acting_hook)
		return NF_ACCEPT;
	if (action == FILTER_SET_MARK)
		skb->mark = new_mark;
	if (action == FILTER_DROP_ROUTE || action == FILTER_REPLACE_ROUTE)
		change_route(skb, state);
	if (action == FILTER_DROP_IN_VRF && state->in && netif_is_l3_master(state->in))
		return NF_DROP;
	return action == FILTER_DROP ? NF_DROP : NF_ACCEPT;
}

int filter_set(struct net *net, const u32 *arguments)
{
	int err;

	acting_hook = arguments[FILTER_HOOK];
	action = arguments[FILTER_ACTION];
	new_mark = arguments[FILTER_MARK];
	if (hooked)
		return hooked == net ? 0 : -EBUSY;
	for (size_t i = 0; i < ARRAY_SIZE(hooks); i++)
		hooks[i] = (struct nf_hook_ops){
			.hook = on_packet,
			.pf = i % 2 ? NFPROTO_IPV6 : NFPROTO_IPV4,
			.hooknum = i / 2,
		};
	err = nf_register_net_hooks(net, hooks, ARRAY_SIZE(hooks));
	if (!err)
		hooked = net;
	return err;
}

void filter_remove(struct net *net)
{
	if (hooked != net)
		return;
	nf_unregister_net_hooks(net, hooks, ARRAY_SIZE(hooks));
	hooked = NULL;
}
#else
int filter_set(struct net *net, const u32 *arguments)
{
	return -EOPNOTSUPP;
}

void filter_remove(struct net *net)
{
}
#endif
