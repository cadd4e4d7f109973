// SPDX-License-Identifier: GPL-2.0-only
/*
 * Defines the keys that set the members of struct params, with their limits. Each probe lists the
 * keys that it accepts.
 */
#include "params.h"

#define AT(field) offsetof(struct params, field)

static const char *const send_paths[] = {
	[SEND_FORWARD] = "forward", [SEND_LOCAL] = "local", [SEND_SOCKET] = "socket", NULL
};
static const char *const outcomes[] = { OUTCOME_WORDS, NULL };

static const char *const inputs[] = {
	[INPUT_FRAME] = "frame", [INPUT_FRAMES] = "frames", [INPUT_ADDRESSES] = "addresses", NULL
};
static const char *const checksum_states[] = {
	[SUM_NONE] = "none", [SUM_PARTIAL] = "partial", [SUM_COMPLETE] = "complete", NULL
};

const struct param_key key_samples = NUMBER_KEY("samples", AT(samples), 1, SRV6BENCH_MAX_SAMPLES);
const struct param_key key_warmup = NUMBER_KEY("warmup", AT(warmup), 0, SRV6BENCH_MAX_SAMPLES);
const struct param_key key_cpu = NUMBER_KEY("cpu", AT(cpu), 0, PARAM_MAX_CPU);
const struct param_key key_first = NUMBER_KEY("first", AT(first), 0, SRV6BENCH_MAX_ADDRESSES - 1);
const struct param_key key_evict = NUMBER_KEY("evict", AT(evict_mib), 0, SRV6BENCH_MAX_EVICT_MIB);

const struct param_key key_rcu = SWITCH_KEY("rcu", AT(awaits_rcu), "off", "wait");
const struct param_key key_leak_test = NUMBER_KEY("leak_test", AT(leak_test), 0,
						  SRV6BENCH_MAX_SAMPLES);
const struct param_key key_deferred = NUMBER_KEY("deferred", AT(deferred), 0,
						 SRV6BENCH_MAX_SAMPLES);
const struct param_key key_other_cpus = CPUS_KEY("other_cpus", AT(other_cpus));

const struct param_key key_dev = DEVICE_KEY("dev", AT(dev));
const struct param_key key_real_devices = SWITCH_KEY("real_devices", AT(real_devices), "off", "on");

const struct param_key key_dst = ADDRESS_KEY("dst", AT(dst));
const struct param_key key_src = ADDRESS_KEY("src", AT(src));
const struct param_key key_size = NUMBER_KEY("size", AT(size), 48, ETH_DATA_LEN);
const struct param_key key_vlan = NUMBER_KEY("vlan", AT(vlan), 1, 4094);

const struct param_key key_input = CHOICE_KEY("input", AT(input), inputs);
const struct param_key key_outcome = CHOICE_KEY("outcome", AT(outcome), outcomes);
const struct param_key key_flows = NUMBER_KEY("flows", AT(flows), 1, SRV6BENCH_MAX_LISTED);
const struct param_key key_csum = CHOICE_KEY("csum", AT(csum), checksum_states);
const struct param_key key_gso = NUMBER_KEY("gso", AT(gso), 0, SRV6BENCH_MAX_TRAIN);

const struct param_key key_headroom = NUMBER_KEY("headroom", AT(headroom), ETH_HLEN,
						 SRV6BENCH_MAX_HEADROOM);
const struct param_key key_burst = NUMBER_KEY("burst", AT(burst), 0, SRV6BENCH_MAX_TRAIN);
const struct param_key key_send_path = CHOICE_KEY("path", AT(send_path), send_paths);
const struct param_key key_cloned = SWITCH_KEY("cloned", AT(cloned), "off", "on");
const struct param_key key_dst_cache = SWITCH_KEY("dst_cache", AT(cold_dst_cache), "warm", "cold");
const struct param_key key_free_cpu = SWITCH_KEY("free_cpu", AT(remote_free), "same", "other");
const struct param_key key_alloc_cpu = NUMBER_KEY("alloc_cpu", AT(alloc_cpu), 0, PARAM_MAX_CPU);
