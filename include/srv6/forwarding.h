/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Predicts how this node forwards a packet. It follows the packet through the seg6 routes that
 * encapsulate it and the SIDs that process it, until the packet leaves or is dropped. `route get`,
 * the doctor, ping and trace all use this code.
 */
#ifndef SRV6_FORWARDING_H
#define SRV6_FORWARDING_H

#include <srv6/array.h>
#include <srv6/device.h>
#include <srv6/keymap.h>
#include <srv6/route.h>

/* The recursion limit of the kernel's lightweight tunnels. Beyond it, the packet is dropped. */
#define SRV6_MAX_STEPS 8

/* Where the source address of the outer IPv6 header comes from. */
enum srv6_source {
	SRV6_SOURCE_OWN, /* no outer header is added, so the packet keeps its source */
	SRV6_SOURCE_ROUTE, /* the `tunsrc` parameter of the route */
	/* The `tunsrc` setting of the namespace. */
	SRV6_SOURCE_TUNSRC,
	/*
	 * The kernel selects a source address for each packet. srv6_forwarding.source is unset if
	 * its choice cannot be predicted.
	 */
	SRV6_SOURCE_SEARCHED,
	SRV6_SOURCE_NONE, /* the kernel must select a source, but has no global address */
	SRV6_SOURCE_UNKNOWN, /* we lack the privilege to read the namespace's tunsrc */
};

/* What finally happens to the packet on this node. */
enum srv6_fate {
	SRV6_SENT,
	SRV6_DELIVERED, /* the packet is delivered to this host */
	SRV6_NO_ROUTE,
	SRV6_LOOP,
	/*
	 * A SID forwards the packet to one of this host's own addresses, and the kernel then drops
	 * it.
	 */
	SRV6_UNDELIVERABLE,
	/* The SID of the last step is not valid at that position in the segment list. */
	SRV6_MISPLACED,
	SRV6_DECAPSULATED, /* the SID of the last step decapsulates the packet */
	SRV6_UNFORESEEN, /* the outcome depends on parts of the packet that we do not know */
};

/*
 * One step of the packet's way: a local SID that processes the packet, or a seg6 route that
 * encapsulates it again.
 */
struct srv6_step {
	const struct srv6_mode *mode;
	struct srv6_prefix route;
	bool is_usid; /* the SID has the flavor next-csid */
	/*
	 * The SID takes the next segment by shifting the uSIDs in the destination address, and not
	 * from the SRH.
	 */
	bool shifts;
	struct srv6_addr address; /* the packet's destination after this step, if known */
	uint32_t table; /* the table of the next look-up; 0 if the routing rules choose it */
	struct srv6_addr next_hop; /* the SID's nh4 or nh6 parameter */
};

struct srv6_forwarding {
	enum srv6_source source_kind;
	struct srv6_addr source;
	struct srv6_step steps[SRV6_MAX_STEPS];
	unsigned int nsteps;
	uint32_t overhead;

	enum srv6_fate fate;
	struct srv6_addr segment; /* the last address that was looked up in the routing tables */
	struct srv6_prefix match; /* the prefix of the route that the last look-up found */
	uint32_t table; /* the routing table that contains `match` */

	/* The remaining members are set only if `fate` is SRV6_SENT. */
	struct srv6_addr via;
	unsigned int ifindex;
	bool lacks_carrier;
	/*
	 * A next hop that does not answer neighbour discovery or ARP, if there is such a next hop.
	 */
	struct srv6_addr silent_neighbour;
	/*
	 * The packet may get through despite `silent_neighbour`, because another next hop works, or
	 * because the last failure to resolve that neighbour was over a minute ago.
	 */
	bool may_pass;
	uint32_t mtu;
};

/* Returns the size of the largest packet that still fits the MTU after encapsulation, or 0. */
static inline uint32_t srv6_forwarding_room(const struct srv6_forwarding *forwarding)
{
	return forwarding->mtu > forwarding->overhead ? forwarding->mtu - forwarding->overhead : 0;
}

/*
 * Returns true if any step is a local SID. That matters because Linux runs a SID only for packets
 * that arrive on a device, and never for packets that the host itself sends.
 */
bool srv6_forwarding_uses_sid(const struct srv6_forwarding *forwarding);

struct srv6_host_address {
	unsigned int ifindex;
	struct srv6_addr addr;
};

/*
 * A cache of the kernel state that forwarding look-ups need, so that it is read only once. The
 * caller sets `nl`, and leaves the rest zero.
 */
struct srv6_lookups {
	struct srv6_nl *nl;
	bool is_loaded, knows_tunsrc;
	struct in6_addr tunsrc;
	struct srv6_devices devices;
	UT_array addresses; /* the host's global IPv6 addresses, as struct srv6_host_address */
	struct srv6_keymap neighbours;
};

/*
 * Fills the cache on the first call. srv6_forwarding_find() and srv6_forwarding_from_sid() call
 * this function themselves.
 */
int srv6_lookups_load(struct srv6_lookups *lookups, struct srv6_error *err);
void srv6_lookups_free(struct srv6_lookups *lookups);

/*
 * Sets `source` and `source_kind` in `forwarding` to the outer source address that an encapsulating
 * path gives a packet. srv6_lookups_load() must have been called.
 */
void srv6_forwarding_find_source(const struct srv6_lookups *lookups, const struct srv6_path *path,
				 struct srv6_forwarding *forwarding);

enum srv6_silence {
	SRV6_NOT_SILENT, /* the neighbour answers, or the kernel has not tried to resolve it */
	SRV6_WAS_SILENT, /* it did not answer the last attempt, which was over a minute ago */
	SRV6_IS_SILENT,
};

/*
 * Reports whether neighbour discovery or ARP has failed for this neighbour. The kernel tries to
 * resolve a neighbour only when it has a packet to send. If it is trying now, this function waits a
 * little over a second for the answer.
 */
enum srv6_silence srv6_neighbour_silence(struct srv6_lookups *lookups,
					 const struct srv6_addr *neighbour, unsigned int ifindex);

static inline bool srv6_neighbour_is_silent(struct srv6_lookups *lookups,
					    const struct srv6_addr *neighbour, unsigned int ifindex)
{
	return srv6_neighbour_silence(lookups, neighbour, ifindex) == SRV6_IS_SILENT;
}

/*
 * Follows a packet that `path` has just encapsulated, and fills `forwarding`. `iifindex` is the
 * device on which the packet arrived, or 0 for a packet that this host sends.
 */
int srv6_forwarding_find(struct srv6_lookups *lookups, const struct srv6_path *path,
			 unsigned int iifindex, struct srv6_forwarding *forwarding,
			 struct srv6_error *err);
/*
 * Follows a packet from the local SID that it matches, when only its destination `dst` and its
 * source `from` are known. `from` may have the family AF_UNSPEC.
 */
int srv6_forwarding_from_sid(struct srv6_lookups *lookups, const struct srv6_route *sid,
			     const struct srv6_addr *dst, const struct srv6_addr *from,
			     unsigned int iifindex, struct srv6_forwarding *forwarding,
			     struct srv6_error *err);

/*
 * Returns a phrase that says where in a segment list the behaviour must be, such as "must be the
 * last segment".
 */
const char *srv6_misplacement(const struct srv6_mode *behaviour);

#define SRV6_LOSS_TEXT 256
/*
 * Returns a phrase that says why the packet is lost, such as "there is no route to f1::". Returns
 * NULL if the packet is not known to be lost.
 */
const char *srv6_forwarding_loss(const struct srv6_lookups *lookups,
				 const struct srv6_forwarding *forwarding,
				 char text[SRV6_LOSS_TEXT]);

#endif
