// SPDX-License-Identifier: GPL-2.0-only
/* The control line: `PROBE key=value...`, every value bounded by its row of the table. */
#include <linux/inet.h>
#include <linux/string.h>

#include "run.h"

#define LOOKUP (BIT(PROBE_FIB4) | BIT(PROBE_FIB6))
#define PACKET BIT(PROBE_PACKET)
#define GUARD BIT(PROBE_GUARD)
#define LOAD BIT(PROBE_LOAD)
#define SENDING (PACKET | GUARD | LOAD)

struct param_key {
	const char *name;
	unsigned int probes;
	int (*parse)(struct run *run, const struct param_key *key, const char *word, void *value);
	size_t offset;
	u32 min, max;
	const char *no, *yes; /* a switch's words */
};

static const char *const probe_names[] = {
	[PROBE_FIB4] = "fib4",	 [PROBE_FIB6] = "fib6", [PROBE_PACKET] = "packet",
	[PROBE_GUARD] = "guard", [PROBE_LOAD] = "load",
};

const char *control_probe_name(enum probe probe)
{
	return probe_names[probe];
}

static int parse_number(struct run *run, const struct param_key *key, const char *word, void *value)
{
	u32 *number = value;

	if (kstrtou32(word, 10, number) || *number < key->min || *number > key->max)
		return run_fail(run, -EINVAL, "%s must be a number from %u to %u, not '%.40s'",
				key->name, key->min, key->max, word);
	return 0;
}

static int parse_switch(struct run *run, const struct param_key *key, const char *word, void *value)
{
	bool *on = value;

	*on = !strcmp(word, key->yes);
	if (!*on && strcmp(word, key->no) != 0)
		return run_fail(run, -EINVAL, "%s must be %s or %s, not '%.40s'", key->name,
				key->yes, key->no, word);
	return 0;
}

static int parse_path(struct run *run, const struct param_key *key, const char *word, void *value)
{
	static const char *const names[] = { [PATH_TABLE] = "table",
					     [PATH_OUTPUT] = "output",
					     [PATH_INPUT] = "input",
					     [PATH_FORWARD] = "forward",
					     [PATH_LOCAL] = "local" };
	const int path = match_string(names, ARRAY_SIZE(names), word);
	const bool packet = run->params.probe == PROBE_PACKET;

	if (path < 0 || (path >= PATH_FORWARD) != packet)
		return run_fail(run, -EINVAL, "path must be %s, not '%.40s'",
				packet ? "forward or local" : "table, output or input", word);
	*(enum probe_path *)value = path;
	return 0;
}

static int parse_address(struct run *run, const struct param_key *key, const char *word,
			 void *value)
{
	const enum probe probe = run->params.probe;
	struct address *address = value;

	if (probe != PROBE_FIB6 && in4_pton(word, -1, (u8 *)&address->v4, '\0', NULL))
		address->family = AF_INET;
	else if (probe != PROBE_FIB4 && in6_pton(word, -1, address->v6.s6_addr, '\0', NULL))
		address->family = AF_INET6;
	else
		return run_fail(run, -EINVAL, "%s must be an %s address, not '%.60s'", key->name,
				probe == PROBE_FIB4 ? "IPv4" :
				probe == PROBE_FIB6 ? "IPv6" :
						      "IP",
				word);
	return 0;
}

static int parse_device(struct run *run, const struct param_key *key, const char *word, void *value)
{
	if (strscpy(value, word, IFNAMSIZ) <= 0)
		return run_fail(run, -EINVAL, "%s must name a device, not '%.40s'", key->name,
				word);
	return 0;
}

#define AT(field) offsetof(struct params, field)

static const struct param_key keys[] = {
	{ "samples", LOOKUP | PACKET, parse_number, AT(samples), 1, SRV6BENCH_MAX_SAMPLES },
	{ "warmup", LOOKUP | PACKET, parse_number, AT(warmup), 0, SRV6BENCH_MAX_SAMPLES },
	{ "cpu", LOOKUP | SENDING, parse_number, AT(cpu), 0, 65535 },
	{ "dst", LOOKUP | SENDING, parse_address, AT(dst) },
	{ "count", LOOKUP, parse_number, AT(count), 1, SRV6BENCH_MAX_ADDRESSES },
	{ "step", LOOKUP, parse_address, AT(step) },
	{ "first", LOOKUP | PACKET, parse_number, AT(first), 0, SRV6BENCH_MAX_ADDRESSES - 1 },
	{ "batch", LOOKUP, parse_number, AT(batch), 1, SRV6BENCH_MAX_BATCH },
	{ "evict", LOOKUP, parse_number, AT(evict), 0, SRV6BENCH_MAX_EVICT_MIB },
	{ "dev", LOOKUP | SENDING, parse_device, AT(dev) },
	{ "src", SENDING, parse_address, AT(src) },
	{ "size", SENDING, parse_number, AT(size), 48, ETH_DATA_LEN },
	{ "vlan", SENDING, parse_number, AT(vlan), 1, 4094 },
	{ "headroom", PACKET | LOAD, parse_number, AT(headroom), ETH_HLEN, SRV6BENCH_MAX_HEADROOM },
	{ "flows", PACKET | LOAD, parse_number, AT(flows), 1, SRV6BENCH_MAX_FLOWS },
	{ "rate", LOAD, parse_number, AT(rate), 1, 20000000 },
	{ "ms", LOAD, parse_number, AT(ms), 1, 600000 },
	{ "forward_cpu", LOAD, parse_number, AT(forward_cpu), 0, 65535 },
	{ "cloned", GUARD | PACKET, parse_switch, AT(cloned), .no = "off", "on" },
	{ "path", LOOKUP | PACKET, parse_path, AT(path) },
	{ "dst_cache", PACKET, parse_switch, AT(cold), .no = "warm", "cold" },
	{ "free_cpu", PACKET, parse_switch, AT(remote), .no = "same", "other" },
	{ "alloc_cpu", PACKET, parse_number, AT(alloc_cpu), 0, 65535 },
	{ "counters", PACKET, parse_switch, AT(counters), .no = "off", "on" },
	{ "real_devices", SENDING, parse_switch, AT(real_devices), .no = "off", "on" },
};

static int unknown_key(struct run *run, const char *word)
{
	char names[170];
	size_t used = 0;

	for (size_t i = 0; i < ARRAY_SIZE(keys); i++)
		if (keys[i].probes & BIT(run->params.probe))
			used += scnprintf(names + used, sizeof(names) - used, " %s=", keys[i].name);
	return run_fail(run, -EINVAL, "unknown parameter '%.40s'; %s takes:%s", word,
			probe_names[run->params.probe], names);
}

static int parse_pair(struct run *run, char *pair, u32 *seen)
{
	const char *name = strsep(&pair, "=");

	for (size_t i = 0; i < ARRAY_SIZE(keys); i++) {
		const struct param_key *key = &keys[i];

		if (strcmp(name, key->name) != 0 || !(key->probes & BIT(run->params.probe)))
			continue;
		if (*seen & BIT(i))
			return run_fail(run, -EINVAL, "%s is given twice", name);
		*seen |= BIT(i);
		return key->parse(run, key, pair ?: "", (char *)&run->params + key->offset);
	}
	return unknown_key(run, name);
}

static char *next_word(char **line)
{
	char *word;

	do
		word = strsep(line, " \t\r\n");
	while (word && !*word);
	return word;
}

int control_parse(struct run *run, char *line)
{
	const char *name = next_word(&line) ?: "";
	const int probe = match_string(probe_names, ARRAY_SIZE(probe_names), name);
	u32 seen = 0;
	int err = 0;
	char *pair;

	if (probe < 0)
		return run_fail(run, -EINVAL,
				"unknown probe '%.40s'; expected fib4, fib6, packet, guard or load",
				name);
	run->params = (struct params){
		.probe = probe,
		.samples = 10000,
		.warmup = RUN_UNSET,
		.cpu = RUN_UNSET,
		.headroom = SRV6BENCH_IXGBE_HEADROOM,
		.path = probe == PROBE_FIB4 ? PATH_TABLE :
			probe == PROBE_FIB6 ? PATH_OUTPUT :
					      PATH_FORWARD,
		.batch = 1,
		.flows = 1,
		.ms = 1000,
		.forward_cpu = RUN_UNSET,
		.alloc_cpu = RUN_UNSET,
		.counters = true,
	};
	while (!err && (pair = next_word(&line)))
		err = parse_pair(run, pair, &seen);
	return err;
}
