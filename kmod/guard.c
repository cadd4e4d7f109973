// SPDX-License-Identifier: GPL-2.0-only
/*
 * The guard probe: whether a tagged frame makes this kernel write outside its buffer.
 *
 * Before commit 87cd6b717e40, a tunnel kept room for the outgoing link's header but rebuilt the
 * incoming one. That is longer if it is from a VLAN with reorder_hdr off. At some headrooms its
 * 16-bit offset then went below 0, and the header was copied to 64 KB past the buffer's start. The
 * probe sends from a buffer so large that this place is still inside. If the kernel reallocates the
 * buffer, the new one is as large.
 */
#include <linux/if_vlan.h>
#include <linux/random.h>

#include "guard.h"
#include "probe.h"

/* So many headrooms are tried beyond what the tunnel needs. */
#define SWEEP 256
/* The frame's last byte may move: a tunnel can pad it, or put a trailer on it. */
#define TAIL_SLACK 256

/* What is known of the running kernel. Runs exclude each other, so these need no lock. */
static bool has_been_swept, has_shown_fault;

struct search {
	const u8 *mac;
	bool found;
};

/* Looks for the MAC address where a wrapped offset would have put it. */
static void find_stray_header(const struct sk_buff *skb, void *arg)
{
	const u32 end = min_t(u32, BUFFER_WRAP + VLAN_ETH_HLEN, skb_end_offset(skb) - ETH_ALEN);
	struct search *search = arg;

	for (u32 at = BUFFER_WRAP - SWEEP; at < end; at++)
		if (!memcmp(skb->head + at, search->mac, ETH_ALEN))
			search->found = true;
}

/* Sends one packet, and tells whether the kernel wrote where it must not. */
static int try_once(struct run *run, struct sender *sender, bool *damaged)
{
	const u32 untouched_from = sender->traffic.headroom + sender->traffic.frame.len +
				   TAIL_SLACK;
	u8 *source_mac = sender->traffic.frame.bytes + ETH_ALEN;
	struct search search = { source_mac };
	u8 saved[ETH_ALEN];
	int err;

	/* A random source, so that nothing left in memory by an earlier packet can pass for it. */
	memcpy(saved, source_mac, ETH_ALEN);
	get_random_bytes(source_mac + 1, ETH_ALEN - 1);
	err = sender_inspect(run, sender, sender_last_flow(run->params), find_stray_header,
			     &search);
	memcpy(source_mac, saved, ETH_ALEN);
	if (err)
		return err;

	*damaged = search.found || buffer_is_damaged(sender->buffers, untouched_from);
	if (*damaged)
		has_shown_fault = true;
	return 0;
}

/* Changes to a guard buffer, and sends a first packet: the fault needs a warm dst_cache. */
static int warm_up(struct run *run, struct sender *sender)
{
	bool damaged;

	sender->buffers[0].is_guard = true;
	sender_let_routes_settle();
	return try_once(run, sender, &damaged);
}

/* Whether the tunnel is given a MAC header with the tag in it. */
static bool keeps_tag(const struct sender *sender)
{
#if IS_ENABLED(CONFIG_VLAN_8021Q)
	const struct vlan_ethhdr *eth = (const void *)sender->traffic.frame.bytes;
	const struct net_device *vlan;
	bool keeps;

	rcu_read_lock();
	vlan = __vlan_find_dev_deep_rcu(sender->traffic.dev, eth->h_vlan_proto,
					ntohs(eth->h_vlan_TCI) & VLAN_VID_MASK);
	keeps = vlan && !(vlan_dev_priv(vlan)->flags & VLAN_FLAG_REORDER_HDR);
	rcu_read_unlock();
	return keeps;
#else
	return false;
#endif
}

static int sweep(struct run *run, struct sender *sender)
{
	const u32 first = sender->traffic.frame.mac_len;
	u32 last, damaged_count = 0, first_damaged = 0;
	int growth, err;

	if (!frame_is_tagged(&sender->traffic.frame) || !keeps_tag(sender))
		return run_fail(
			run, -EINVAL,
			"guard needs a tagged frame, and its VLAN device with reorder_hdr off");
	err = warm_up(run, sender);
	if (err)
		return err;
	/* A frame that could not show the fault must not clear the kernel. */
	growth = (int)(sender->outcome.arrival.len - sender->traffic.frame.len);
	if (growth < (int)sizeof(struct in6_addr) || growth > SRV6BENCH_MAX_OUTPUT)
		return run_fail(run, -EINVAL, "guard needs a route that encapsulates the frame");

	last = first + growth + SWEEP;
	for (sender->traffic.headroom = first; sender->traffic.headroom <= last;
	     sender->traffic.headroom++) {
		bool damaged;

		err = try_once(run, sender, &damaged);
		if (err)
			return err;
		if (!damaged)
			continue;
		if (!damaged_count)
			first_damaged = sender->traffic.headroom;
		damaged_count++;
	}

	has_been_swept = true;
	run_detail(run, " headrooms=%u damaged=%u first_damaged=%u cleared=%d", last - first + 1,
		   damaged_count, first_damaged, !has_shown_fault);
	return 0;
}

/* Tries the sender's packet in a guard buffer, and goes back to an ordinary one. */
static int try_own_packet(struct run *run, struct sender *sender)
{
	bool damaged;
	int err;

	err = warm_up(run, sender);
	if (err)
		return err;
	err = try_once(run, sender, &damaged);
	if (err)
		return err;
	buffer_release(sender->buffers);
	sender->buffers[0].is_guard = false;
	return 0;
}

int guard_check_cleared(struct run *run)
{
	if (has_shown_fault)
		return run_fail(
			run, -EPERM,
			"a tagged frame can make this kernel write outside the buffer, so none is timed; commit 87cd6b717e40 fixes that");
	if (!has_been_swept)
		return run_fail(run, -EPERM,
				"a tagged frame damages some kernels; run the guard probe first");
	return 0;
}

int guard_permit(struct run *run, struct sender *sender)
{
	if (run->params->input == INPUT_FRAMES || !frame_is_tagged(&sender->traffic.frame))
		return 0;
	/*
	 * A patched kernel may have the fault in one mode only, so this very packet is tried too.
	 */
	if (has_been_swept && !has_shown_fault) {
		const int err = try_own_packet(run, sender);

		if (err)
			return err;
	}
	return guard_check_cleared(run);
}

static int run_guard(struct run *run)
{
	return sender_run(run, sweep);
}

static const struct param_key *const keys[] = {
	&key_cpu,  &key_dst,	&key_dev,	   &key_src, &key_size,
	&key_vlan, &key_cloned, &key_real_devices, NULL,
};

static const struct params defaults = PARAMS_DEFAULTS;

const struct probe guard_probe = {
	.name = "guard",
	.keys = keys,
	.defaults = &defaults,
	.params_size = sizeof(defaults),
	.run = run_guard,
};
