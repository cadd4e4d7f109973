// SPDX-License-Identifier: GPL-2.0-only
/*
 * Fuzzes the kernel module's parser of the line that is written to its control file. The real
 * probes compile only in a kernel, so this file has stand-ins, which take all the shared keys and
 * one key of their own. tests/slow/debug.bats runs the same inputs against the real module.
 */
#include "fuzz.h"

#define __user /* NOLINT(bugprone-reserved-identifier): the kernel's name */

#include "../../kmod/control.c" /* NOLINT(bugprone-suspicious-include) */
#include "../../kmod/params.c" /* NOLINT(bugprone-suspicious-include) */

#define MAX_RATE 1000

struct own_params {
	struct params shared;
	u32 rate;
};

static const struct param_key key_rate = NUMBER_KEY("rate", offsetof(struct own_params, rate), 1,
						    MAX_RATE);

static const struct param_key *const keys[] = {
	&key_samples,	   &key_warmup,	    &key_cpu,
	&key_first,	   &key_evict,	    &key_dev,
	&key_real_devices, &key_dst,	    &key_src,
	&key_size,	   &key_vlan,	    &key_headroom,
	&key_flows,	   &key_send_path,  &key_cloned,
	&key_dst_cache,	   &key_free_cpu,   &key_alloc_cpu,
	&key_input,	   &key_csum,	    &key_gso,
	&key_burst,	   &key_rate,	    &key_outcome,
	&key_deferred,	   &key_other_cpus, NULL,
};

static const struct own_params defaults = { .shared = PARAMS_DEFAULTS };

static const struct probe *const stand_ins[] = {
	&(struct probe){ "fib4", keys, &defaults.shared, sizeof(defaults), AF_INET },
	&(struct probe){ "fib6", keys, &defaults.shared, sizeof(defaults), AF_INET6 },
	&(struct probe){ "packet", keys, &defaults.shared, sizeof(defaults), AF_UNSPEC },
	&(struct probe){ "load", keys, &defaults.shared, sizeof(defaults), AF_UNSPEC },
	NULL,
};

int run_fail(struct run *run, int err, const char *format, ...)
{
	va_list args;
	int len;

	va_start(args, format);
	len = vsnprintf(run->result->error, sizeof(run->result->error), format, args);
	va_end(args);
	/* The error message must fit in its buffer without being truncated. */
	require(len < (int)sizeof(run->result->error));
	return err;
}

static void check_limits(const struct run *run)
{
	const struct params *params = run->params;
	const int family = run->probe->family;

	require(params->samples && params->samples <= SRV6BENCH_MAX_SAMPLES);
	require(params->flows && params->size <= ETH_DATA_LEN);
	require(params->headroom >= ETH_HLEN && params->headroom <= SRV6BENCH_MAX_HEADROOM);
	require(params->send_path <= SEND_SOCKET && params->outcome < NOUTCOMES);
	require(params->other_cpus.count < SRV6BENCH_MAX_CPUS);
	require(memchr(params->dev, '\0', sizeof(params->dev)));
	require(!family || !params->dst.family || params->dst.family == family);
	require(((const struct own_params *)params)->rate <= MAX_RATE);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *line = strndup((const char *)data, size);
	struct result result = {};
	struct run run = { .result = &result };
	const int err = control_parse(&run, stand_ins, line);

	if (err)
		require(*result.error);
	else
		check_limits(&run);
	free(run.params);
	free(line);
	return 0;
}
