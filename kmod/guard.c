// SPDX-License-Identifier: GPL-2.0-only
/*
 * The guard probe tests whether a VLAN-tagged frame makes this kernel write outside the frame's
 * buffer.
 *
 * Before Linux commit 87cd6b717e40, a seg6 tunnel reserved headroom for the outgoing link's MAC
 * header, but then rebuilt the incoming MAC header. The incoming header is longer if it comes from
 * a VLAN device with reorder_hdr off. With certain headrooms the header's 16-bit offset then went
 * negative and wrapped, so the header was copied to 64 KB past the start of the buffer.
 *
 * The probe sends from a "guard buffer", which is larger than 64 KB, so that the stray write lands
 * inside it and does no harm. If the kernel reallocates the buffer, the new buffer is just as
 * large.
 */
#include <linux/if_vlan.h>
#include <linux/random.h>

#include "guard.h"
#include "probe.h"

/* The probe tries every headroom up to this many bytes more than the tunnel needs. */
#define SWEEP 256
/*
 * Changes within this many bytes after the frame are not damage, since a tunnel may add padding or
 * a trailer.
 */
#define TAIL_SLACK 256

/*
 * Whether the guard probe has completed on this kernel, and whether any packet has shown the bug.
 * Only one run happens at a time, so these need no lock.
 */
static bool has_been_swept, has_shown_fault;

struct search {
	const u8 *mac;
	bool found;
};

/*
 * Searches the buffer for the frame's source MAC address, around the place to which a wrapped
 * offset would have copied the header.
 */
static void find_stray_header(const struct sk_buff *skb, void *arg)
{
	const u32 end = min_t(u32, BUFFER_WRAP + VLAN_ETH_HLEN, skb_end_offset(skb) - ETH_ALEN);
	struct search *search = arg;

	for (u32 at = BUFFER_WRAP - SWEEP; at < end; at++)
		if (!memcmp(skb->head + at, search->mac, ETH_ALEN))
			search->found = true;
}

/* Sends one packet, and sets *damaged if the kernel wrote to the buffer far outside the frame. */
static int try_once(struct run *run, struct sender *sender, bool *damaged)
{
	const u32 untouched_from = sender->traffic.headroom + sender->traffic.frame.len +
				   TAIL_SLACK;
	u8 *source_mac = sender->traffic.frame.bytes + ETH_ALEN;
	struct search search = { source_mac };
	u8 saved[ETH_ALEN];
	int err;

	/*
	 * Use a random source MAC address, so that bytes left in memory by an earlier packet cannot
	 * match.
	 */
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

/*
 * Switches the sender to a guard buffer and sends a first packet, because the bug appears only once
 * the route's dst_cache is filled.
 */
static int warm_up(struct run *run, struct sender *sender)
{
	bool damaged;

	sender->buffers[0].is_guard = true;
	sender_let_routes_settle();
	return try_once(run, sender, &damaged);
}

/*
 * Returns true if the frame's VLAN device has reorder_hdr off, so that the tunnel sees a MAC header
 * that still contains the tag.
 */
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
	/*
	 * A frame that is not encapsulated cannot trigger the bug, so it must not count as proof
	 * that the kernel is safe.
	 */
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

/* Tests the sender's own packet in a guard buffer, and then switches back to an ordinary buffer. */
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
	 * A patched kernel may have the bug in only one encapsulation mode, so test this run's own
	 * packet as well.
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
