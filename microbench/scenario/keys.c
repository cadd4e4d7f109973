// SPDX-License-Identifier: GPL-2.0-only
/*
 * The table of scenario keys, with their defaults and ranges. Two keys may have the same name if no
 * scenario accepts both.
 */
#include <linux/if_ether.h>

#include <srv6/seg6.h>
#include <srv6/words.h>
#include <srv6bench/abi.h>

#include "base/pool.h"
#include "scenario/keys.h"
#include "table/draw.h"
#include "table/order.h"

static const char *const off_on[] = { "off", "on" };
static const char *const paths[] = { [PATH_FORWARD] = "forward", [PATH_LOCAL] = "local" };
static const char *const patterns[] = { [PATTERN_PREFIX] = "prefix",
					[PATTERN_UNIFORM] = "uniform",
					[PATTERN_LINEAR] = "linear",
					[PATTERN_LIST] = "list" };
static const char *const entries[] = { [ENTRY_TABLE] = "table",
				       [ENTRY_OUTPUT] = "output",
				       [ENTRY_INPUT] = "input",
				       [ENTRY_BPF] = "bpf" };
static const char *const warm_cold[] = { [CACHE_WARM] = "warm", [CACHE_COLD] = "cold" };
static const char *const same_other[] = { [FREE_CPU_SAME] = "same", [FREE_CPU_OTHER] = "other" };
static const char *const orders[] = { [ORDER_SORTED] = "sorted",
				      [ORDER_REVERSED] = "reversed",
				      [ORDER_SHUFFLED] = "shuffled",
				      [ORDER_SHORTEST] = "shortest" };
static const char *const transports[] = { [PROTO_UDP] = "udp", [PROTO_TCP] = "tcp" };
static const char *const checksum_states[] = {
	[CSUM_NONE] = "none", [CSUM_PARTIAL] = "partial", [CSUM_COMPLETE] = "complete"
};

const struct key_info key_table[NKEYS] = {
	[KEY_SEGS] = { "segs", "segments in the route", 1, 1, SRV6_MAX_SEGMENTS },
	[KEY_TUNSRC] = { "tunsrc", "whether the outer source is fixed", 1, 0, 1, off_on },
	[KEY_HEADROOM] = { "headroom", "bytes before the network header", SRV6BENCH_IXGBE_HEADROOM,
			   ETH_HLEN, SRV6BENCH_MAX_HEADROOM, .for_module = true },
	[KEY_SIZE] = { "size", "bytes in the IP packet", 64, 48, ETH_DATA_LEN },
	[KEY_CLONED] = { "cloned", "whether a clone shares the buffer", 0, 0, 1, off_on, true },
	[KEY_VLAN] = { "vlan", "the frame's 802.1Q tag; 0 for none", 0, 0, 4094 },
	[KEY_REORDER_HDR] = { "reorder_hdr", "whether the VLAN device removes the tag", 1, 0, 1,
			      off_on },
	[KEY_PATH] = { "path", "a received packet, or this host's own", 0, 0, 1, paths, true },
	[KEY_DST_CACHE] = { "dst_cache", "cold empties the route's cache for each packet", 0, 0, 1,
			    warm_cold, true },
	[KEY_FREE_CPU] = { "free_cpu", "whether one CPU allocates and frees a buffer", 0, 0, 1,
			   same_other, true },
	[KEY_FLOWS] = { "flows", "destinations, taken in turn", 1, 1, SRV6BENCH_MAX_LISTED },
	[KEY_ROUTES] = { "routes", "size of the generated table", 50000, 1, TABLE_MAX_GENERATED },
	[KEY_PATTERN] = { "pattern", "which addresses to look up; list uses --addresses", 0, 0,
			  PATTERN_LIST, patterns },
	[KEY_BATCH] = { "batch", "look-ups or routes averaged in one sample", 1, 1,
			SRV6BENCH_MAX_BATCH, .for_module = true },
	[KEY_ENTRY] = { "path", "the look-up's entry point; IPv6 defaults to output", 0, 0,
			ENTRY_BPF, entries, true },
	[KEY_CACHE] = { "cache", "cold empties the CPU's caches for each sample", 0, 0, 1,
			warm_cold },
	[KEY_ECMP] = { "ecmp", "paths of equal cost", 1, 1, MAX_ECMP_PATHS, .is_rare = true },
	[KEY_NHID] = { "nhid", "whether the paths are nexthop objects", 0, 0, 1, off_on,
		       .is_rare = true },
	[KEY_VRF] = { "vrf", "whether devices and routes are in a VRF", 0, 0, 1, off_on,
		      .is_rare = true },
	[KEY_RULES] = { "rules", "policy rules, of which the last matches", 0, 0, 10000,
			.is_rare = true },
	[KEY_TABLE] = { "table", "a route for each prefix of a table", 0, 0, 1, off_on,
			.is_rare = true },
	[KEY_PROTO] = { "proto", "the innermost protocol", 0, 0, 1, transports, .is_rare = true },
	[KEY_CSUM] = { "csum", "the buffer's ip_summed", 0, 0, CSUM_COMPLETE, checksum_states, true,
		       .is_rare = true },
	[KEY_GSO] = { "gso", "segments in a GSO packet; 0 for none", 0, 0, SRV6BENCH_MAX_TRAIN,
		      .for_module = true, .is_rare = true },
	[KEY_BURST] = { "burst", "packets in a NAPI poll with GRO; 0 for none", 0, 0,
			SRV6BENCH_MAX_TRAIN, .for_module = true, .is_rare = true },
	[KEY_PSP] = { "psp", "whether End takes the SRH off, as the PSP flavor", 0, 0, 1, off_on,
		      .is_rare = true },
	[KEY_ROUTE_SEGS] = { "segs", "segments in a control-plane route; 0 for none", 0, 0,
			     SRV6_MAX_SEGMENTS },
	[KEY_DISTINCT] = { "distinct", "whether each route has different segments", 0, 0, 1,
			   off_on },
	[KEY_ORDER] = { "order", "the order in which routes are sent", 0, 0, ORDER_SHORTEST,
			orders },
	[KEY_CPUS] = { "cpus", "CPUs that run the scenario at once", 1, 1, SRV6BENCH_MAX_CPUS,
		       .is_rare = true },
	[KEY_CHURN] = { "churn", "whether another CPU changes routes during look-ups", 0, 0, 1,
			off_on, .is_rare = true },
};

int key_parse(enum key key, const char *word, uint32_t *value, struct srv6_error *err)
{
	const struct key_info *info = &key_table[key];
	int row;

	if (!info->words)
		return srv6_parse_u32(word, info->name, info->min, info->max, value, err);
	row = srv6_choose_row(word, info->name, info->words, info->max + 1, sizeof(info->words[0]),
			      err);
	if (row < 0)
		return -1;
	*value = row;
	return 0;
}

const char *key_format(enum key key, uint32_t value)
{
	if (key_table[key].words)
		return key_table[key].words[value];
	return pool_printf("%u", value);
}
