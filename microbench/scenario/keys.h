/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The keys that vary a scenario, such as segs in `encap:segs=8`. Every value is stored as a number,
 * even if the user writes it as a word.
 */
#ifndef SCENARIO_KEYS_H
#define SCENARIO_KEYS_H

#include <srv6/error.h>

enum key {
	KEY_SEGS,
	KEY_TUNSRC,
	KEY_HEADROOM,
	KEY_SIZE,
	KEY_CLONED,
	KEY_VLAN,
	KEY_REORDER_HDR,
	KEY_PATH,
	KEY_DST_CACHE,
	KEY_FREE_CPU,
	KEY_FLOWS,
	KEY_ROUTES,
	KEY_PATTERN,
	KEY_BATCH,
	KEY_ENTRY,
	KEY_CACHE,
	KEY_ECMP,
	KEY_NHID,
	KEY_VRF,
	KEY_RULES,
	KEY_TABLE,
	KEY_PROTO,
	KEY_CSUM,
	KEY_GSO,
	KEY_BURST,
	KEY_PSP,
	KEY_ROUTE_SEGS,
	KEY_DISTINCT,
	KEY_ORDER,
	KEY_CPUS,
	KEY_CHURN,
	NKEYS,
};

#define KEY_BIT(key) (1U << (key))
_Static_assert(NKEYS <= 32, "a set of keys is an unsigned int");

enum packet_path {
	PATH_FORWARD,
	PATH_LOCAL,
};

enum lookup_entry {
	ENTRY_TABLE,
	ENTRY_OUTPUT,
	ENTRY_INPUT,
	ENTRY_BPF,
};

enum cache_state {
	CACHE_WARM,
	CACHE_COLD,
};

enum free_cpu {
	FREE_CPU_SAME,
	FREE_CPU_OTHER,
};

enum transport {
	PROTO_UDP,
	PROTO_TCP,
};

enum checksum_state {
	CSUM_NONE,
	CSUM_PARTIAL,
	CSUM_COMPLETE,
};

#define MAX_ECMP_PATHS 32

struct key_info {
	const char *name;
	const char *summary;
	uint32_t standard, min, max;
	const char *const *words; /* the names of the values 0 to max; NULL for a numeric key */
	/*
	 * If true, the key and its value are passed on to the kernel module, in its control line.
	 */
	bool for_module;
	/*
	 * True for a seldom-used key. `srv6bench list` shows such keys in a separate group, and
	 * shell completion offers one only after its first letter has been typed.
	 */
	bool is_rare;
};

extern const struct key_info key_table[NKEYS];

int key_parse(enum key key, const char *word, uint32_t *value, struct srv6_error *err);
/* Returns a key's value as text: its name if it has one, or else the number. Do not free it. */
const char *key_format(enum key key, uint32_t value);

#endif
