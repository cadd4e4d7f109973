// SPDX-License-Identifier: GPL-2.0-only
/*
 * Finds what the walk in forwarding.c needs to know apart from the routes: the outer source address
 * that an encapsulated packet gets, and whether its next hop answers ARP or neighbour discovery.
 */
#include <errno.h>
#include <linux/neighbour.h>
#include <srv6/address.h>
#include <srv6/fib.h>
#include <srv6/forwarding.h>
#include <srv6/tunsrc.h>

/* The kernel solicits a neighbour once a second by default, so this allows for one lost request. */
#define NEIGHBOUR_WAIT_SECONDS 1.2
/*
 * A FAILED neighbour entry that is older than this proves nothing: the kernel may keep it for ever,
 * even after the neighbour has come back.
 */
#define RECENT_SECONDS 60
#define NEIGHBOUR_POLL_MICROSECONDS 50000

struct known_neighbour {
	struct srv6_keyed keyed;
	enum srv6_silence silence;
};

static int note_address(unsigned int ifindex, const struct srv6_addr *addr, bool global,
			void *addresses, struct srv6_error *err)
{
	const struct srv6_host_address address = { ifindex, *addr };

	return global ? srv6_push(addresses, address, err) : 0;
}

int srv6_lookups_load(struct srv6_lookups *lookups, struct srv6_error *err)
{
	if (lookups->is_loaded)
		return 0;
	lookups->is_loaded = true;
	lookups->knows_tunsrc = !srv6_tunsrc_get(&lookups->tunsrc, err);
	if (!lookups->knows_tunsrc && err->errnum != EPERM)
		return -1;
	return srv6_devices_load(lookups->nl, &lookups->devices, err) ?:
		       srv6_address_list(lookups->nl, AF_INET6, note_address, &lookups->addresses,
					 err);
}

void srv6_lookups_free(struct srv6_lookups *lookups)
{
	srv6_devices_free(&lookups->devices);
	srv6_array_free(&lookups->addresses);
	srv6_keymap_free(&lookups->neighbours);
}

/*
 * Asks the kernel which of several source addresses it would choose. Returns an unset address if
 * that cannot be known. A route look-up reveals the choice only if the first segment is routed to
 * the seg6 route's own device, and only if the segment's route has no preferred source.
 */
static struct srv6_addr ask_for_source(struct srv6_nl *nl, const struct srv6_path *path)
{
	const struct srv6_addr segment = srv6_addr_from(AF_INET6, path->seg6.segments);
	const struct srv6_addr unknown = {};
	struct srv6_error ignored;
	struct srv6_route answer;

	if (srv6_fib_match(nl, &segment, 0, &answer, &ignored))
		return unknown;
	if (answer.src.family)
		return unknown;
	srv6_route_init(&answer, AF_INET6);
	answer.dst.addr = segment;
	if (srv6_fib_lookup(nl, &answer, srv6_route_keep, &answer, &ignored))
		return unknown;
	return answer.paths[0].ifindex == path->ifindex ? answer.src : unknown;
}

/*
 * Predicts the outer source when tunsrc is unset. The kernel then prefers the addresses of the seg6
 * route's own device, and otherwise follows RFC 6724.
 */
static void search_source(const struct srv6_lookups *lookups, const struct srv6_path *path,
			  struct srv6_forwarding *forwarding)
{
	const size_t anywhere = utarray_len(&lookups->addresses);
	struct srv6_addr best = {};
	size_t on_device = 0;

	srv6_for_each_item(struct srv6_host_address, address, &lookups->addresses) {
		if (address->ifindex == path->ifindex || !on_device)
			best = address->addr;
		on_device += address->ifindex == path->ifindex;
	}
	forwarding->source_kind = anywhere ? SRV6_SOURCE_SEARCHED : SRV6_SOURCE_NONE;
	if (on_device == 1 || anywhere == 1)
		forwarding->source = best;
	else if (anywhere)
		forwarding->source = ask_for_source(lookups->nl, path);
}

void srv6_forwarding_find_source(const struct srv6_lookups *lookups, const struct srv6_path *path,
				 struct srv6_forwarding *forwarding)
{
	if (srv6_seg6_has(&path->seg6, SRV6_TUNSRC)) {
		forwarding->source_kind = SRV6_SOURCE_ROUTE;
		forwarding->source = path->seg6.values[SRV6_TUNSRC].addr;
	} else if (!lookups->knows_tunsrc) {
		forwarding->source_kind = SRV6_SOURCE_UNKNOWN;
	} else if (IN6_IS_ADDR_UNSPECIFIED(&lookups->tunsrc)) {
		search_source(lookups, path, forwarding);
	} else {
		forwarding->source_kind = SRV6_SOURCE_TUNSRC;
		forwarding->source = srv6_addr_from(AF_INET6, &lookups->tunsrc);
	}
}

struct neighbour_state {
	uint16_t state; /* the neighbour entry's state, a NUD_* value */
	uint32_t age; /* seconds since the entry was last updated */
};

static int read_state(const struct nlmsghdr *reply, void *arg, struct srv6_error *err)
{
	const struct ndmsg *header = nlmsg_data(reply);
	const struct nlattr *times = nlmsg_find_attr((struct nlmsghdr *)reply, sizeof(*header),
						     NDA_CACHEINFO);
	struct nda_cacheinfo info = {};

	if (times)
		nla_memcpy(&info, times, sizeof(info));
	*(struct neighbour_state *)arg =
		(struct neighbour_state){ header->ndm_state, info.ndm_updated / SRV6_USER_HZ };
	return 0;
}

static struct neighbour_state state_of(struct srv6_nl *nl, const struct srv6_addr *neighbour,
				       unsigned int ifindex)
{
	const struct ndmsg header = { neighbour->family, .ndm_ifindex = (int)ifindex };
	struct nl_msg *request = srv6_nl_request(RTM_GETNEIGH, 0, &header, sizeof(header));
	struct neighbour_state state = { NUD_NONE };
	struct srv6_error unknown;

	if (request)
		nla_put(request, NDA_DST, (int)srv6_family_bytes(neighbour->family),
			neighbour->bytes);
	srv6_nl_ask(nl, request, read_state, &state, &unknown);
	return state;
}

/*
 * Finds out whether a neighbour answers. Under steady traffic a dead neighbour is rarely in state
 * FAILED, since each packet makes it INCOMPLETE again. So an entry that stays INCOMPLETE counts as
 * dead too.
 */
static enum srv6_silence find_silence(struct srv6_nl *nl, const struct srv6_addr *neighbour,
				      unsigned int ifindex)
{
	const double deadline = srv6_seconds() + NEIGHBOUR_WAIT_SECONDS;
	struct neighbour_state now;

	while ((now = state_of(nl, neighbour, ifindex)).state == NUD_INCOMPLETE &&
	       srv6_seconds() < deadline)
		usleep(NEIGHBOUR_POLL_MICROSECONDS);
	if (!(now.state & (NUD_INCOMPLETE | NUD_FAILED)))
		return SRV6_NOT_SILENT;
	return now.state == NUD_FAILED && now.age > RECENT_SECONDS ? SRV6_WAS_SILENT :
								     SRV6_IS_SILENT;
}

enum srv6_silence srv6_neighbour_silence(struct srv6_lookups *lookups,
					 const struct srv6_addr *neighbour, unsigned int ifindex)
{
	struct srv6_key key = { .number = ifindex, .family = neighbour->family };
	struct known_neighbour *known;
	struct srv6_error not_kept;
	enum srv6_silence silence;

	memcpy(key.bytes, neighbour->bytes, sizeof(key.bytes));
	known = srv6_keymap_find(&lookups->neighbours, &key);
	if (known)
		return known->silence;
	silence = find_silence(lookups->nl, neighbour, ifindex);
	known = srv6_keymap_add(&lookups->neighbours, &key, sizeof(*known), &not_kept);
	if (known)
		known->silence = silence;
	return silence;
}
