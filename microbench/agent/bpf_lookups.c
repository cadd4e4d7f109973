// SPDX-License-Identifier: GPL-2.0-only
/*
 * The helper gives only a gateway. Each length of prefix has its own, so that tells the prefix. The
 * untimed pass also learns which addresses hit, so that a timed window can have hits or misses alone.
 */
#include <linux/bpf.h>
#include <math.h>

#include <srv6/link.h>
#include <srv6bench/stats.h>

#include "agent/bpf_lookups.h"
#include "agent/bpf_program.h"
#include "agent/clock.h"
#include "agent/meter.h"

/* Each system call waits for RCU, so a short list is repeated until one call has so many windows. */
#define LEAST_WINDOWS 4096
#define EMPTY_WINDOWS 1024
/* So many that the callbacks of the system call itself come to less than one cycle for each. */
#define METERED_LOOKUPS 131072

/* What the untimed pass found, of an address or of all in a window. */
struct outcome {
	int32_t sum; /* of BPF_FIB_LKUP_RET_* */
	bool hits;
};

struct lookups {
	struct fib_timer single; /* a window for each address, in their order */
	struct outcome *outcomes; /* of those */
	uint32_t batch;

	struct fib_timer timed; /* made at the first round */
	struct outcome *expected; /* of its windows */
	uint32_t overhead, step;
};

static int open_lookups(struct netns *netns, const struct scenario *scenario, void **state,
			struct srv6_error *err)
{
	const size_t size = srv6_family_bytes(scenario->family);
	struct lookups *lookups = calloc(1, sizeof(*lookups));

	*state = lookups;
	if (!lookups)
		return srv6_no_memory(err);
	lookups->batch = scenario->plan.batch;
	lookups->single = (struct fib_timer){ scenario->family, .batch = 1, scenario->draw.count };
	lookups->outcomes = calloc(scenario->draw.count, sizeof(*lookups->outcomes));
	if (!lookups->outcomes)
		return srv6_no_memory(err);
	if (srv6_link_index(IN_DEV, &lookups->single.ifindex, err) ||
	    fib_timer_load(&lookups->single, err))
		return -1;
	for (size_t i = 0; i < scenario->draw.count; i++)
		memcpy(fib_timer_window(&lookups->single, i)->addresses[0],
		       scenario->draw.addresses + i * size, size);
	return 0;
}

static void close_lookups(void *state)
{
	struct lookups *lookups = state;

	fib_timer_unload(&lookups->single);
	fib_timer_unload(&lookups->timed);
	free(lookups->outcomes);
	free(lookups->expected);
	free(lookups);
}

static int judge(int32_t returned, struct outcome *outcome, struct srv6_error *err)
{
	switch (returned) {
	case BPF_FIB_LKUP_RET_SUCCESS:
	case BPF_FIB_LKUP_RET_NO_NEIGH:
	case BPF_FIB_LKUP_RET_UNSUPP_LWT:
		*outcome = (struct outcome){ returned, .hits = true };
		return 0;
	case BPF_FIB_LKUP_RET_BLACKHOLE:
	case BPF_FIB_LKUP_RET_UNREACHABLE:
	case BPF_FIB_LKUP_RET_PROHIBIT:
	case BPF_FIB_LKUP_RET_NOT_FWDED:
		*outcome = (struct outcome){ returned };
		return 0;
	case BPF_FIB_LKUP_RET_FWD_DISABLED:
		return srv6_refused(err, 0,
				    "bpf_fib_lookup() looks nothing up, since forwarding is off");
	default:
		return srv6_refused(err, 0, "bpf_fib_lookup() returned %d", returned);
	}
}

static struct srv6bench_match match_of(int family, const struct fib_window *window, bool hits)
{
	const size_t size = srv6_family_bytes(family);
	struct srv6_prefix prefix = { srv6_addr_from(family, window->addresses[0]),
				      window->gateway[size - 1] - FIRST_GATEWAY };
	struct srv6bench_match match = { SRV6BENCH_MATCHED, prefix.len };

	if (!hits)
		return (struct srv6bench_match){ SRV6BENCH_MISSED };
	if (prefix.len > srv6_family_bits(family))
		return (struct srv6bench_match){ SRV6BENCH_STRAYED };
	srv6_prefix_mask(&prefix);
	memcpy(match.prefix, prefix.addr.bytes, size);
	return match;
}

/* The result gets the deferred work of one window. */
static int run_metered(const struct fib_timer *timer, uint32_t first, uint32_t windows,
		       struct probe_result *result, struct srv6_error *err)
{
	struct meter meter;
	const bool has_failed = meter_open(&meter, err) || meter_start(&meter, err) ||
				fib_timer_run(timer, first, windows, err) ||
				meter_stop(&meter, err);

	meter.operations = windows;
	meter_close(&meter, 1, result);
	return has_failed ? -1 : 0;
}

static int verify_lookups(void *state, const struct timing_request *request,
			  struct runner_output *output, struct srv6_error *err)
{
	const struct lookups *lookups = state;
	const struct fib_timer *single = &lookups->single;
	const bool is_first = request->first == 0 && !lookups->expected;

	/* The module must see which work the first look-ups defer; see kmod/scout.h. */
	if (is_first ? run_metered(single, 0, request->count, output->result, err) :
		       fib_timer_run(single, request->first, request->count, err))
		return -1;
	for (uint32_t i = request->first; i < request->first + request->count; i++) {
		const struct fib_window *window = fib_timer_window(single, i);
		struct srv6bench_match match;

		if (judge((int32_t)window->outcomes, &lookups->outcomes[i], err))
			return -1;
		match = match_of(single->family, window, lookups->outcomes[i].hits);
		fwrite(&match, srv6bench_match_size(srv6_family_bytes(single->family)), 1,
		       output->data);
	}
	return 0;
}

/* A window that is being filled. */
struct filling {
	uint32_t window, addresses;
};

static void put_address(struct lookups *lookups, struct filling *filling, uint32_t index)
{
	memcpy(fib_timer_window(&lookups->timed, filling->window)->addresses[filling->addresses],
	       fib_timer_window(&lookups->single, index)->addresses[0], BPF_ADDRESS_BYTES);
	lookups->expected[filling->window].sum += lookups->outcomes[index].sum;
	lookups->expected[filling->window].hits = lookups->outcomes[index].hits;
	filling->addresses = (filling->addresses + 1) % lookups->batch;
}

/* Puts each address into a window, from `next` on. The last of each sort is filled up from the start. */
static uint32_t fill_windows(struct lookups *lookups, uint32_t next)
{
	const uint32_t count = lookups->single.windows;
	struct filling by_hit[2] = {};

	for (uint32_t i = 0; i < count || by_hit[0].addresses || by_hit[1].addresses; i++) {
		struct filling *filling = &by_hit[lookups->outcomes[i % count].hits];

		if (!filling->addresses && i >= count)
			continue;
		if (!filling->addresses)
			filling->window = next++;
		put_address(lookups, filling, i % count);
	}
	return next;
}

static int group_addresses(struct lookups *lookups, struct srv6_error *err)
{
	const uint32_t count = lookups->single.windows;
	uint32_t hits = 0, windows;

	for (uint32_t i = 0; i < count; i++)
		hits += lookups->outcomes[i].hits;
	windows = howmany(hits, lookups->batch) + howmany(count - hits, lookups->batch);
	lookups->timed = (struct fib_timer){ lookups->single.family, lookups->single.ifindex,
					     lookups->batch,
					     roundup(LEAST_WINDOWS, MAX(windows, 1)) };
	lookups->expected = calloc(lookups->timed.windows, sizeof(*lookups->expected));
	if (!lookups->expected)
		return srv6_no_memory(err);
	if (fib_timer_load(&lookups->timed, err))
		return -1;
	for (uint32_t next = 0; next < lookups->timed.windows;)
		next = fill_windows(lookups, next);
	return 0;
}

static uint32_t sample_of(const struct fib_window *window, uint32_t batch)
{
	return (uint32_t)fmin(round(clock_from_nanoseconds((double)window->nanoseconds) / batch),
			      SRV6BENCH_SAMPLE_MAX);
}

/* The kernel's clock may be coarser than ours. Then even empty windows differ by whole steps of it. */
static void judge_empty_windows(struct lookups *lookups, const struct fib_timer *empty)
{
	uint32_t windows[EMPTY_WINDOWS];

	for (uint32_t i = 0; i < EMPTY_WINDOWS; i++)
		windows[i] = sample_of(fib_timer_window(empty, i), 1);
	lookups->overhead = stats_median(windows, EMPTY_WINDOWS);
	if (lookups->overhead)
		return;
	for (uint32_t i = 0; i < EMPTY_WINDOWS; i++)
		if (windows[i] && (!lookups->step || windows[i] < lookups->step))
			lookups->step = windows[i];
}

static int time_empty_windows(struct lookups *lookups, struct srv6_error *err)
{
	struct fib_timer empty = { .windows = EMPTY_WINDOWS };
	int ret = fib_timer_load(&empty, err);

	if (!ret)
		ret = fib_timer_run(&empty, 0, 2 * EMPTY_WINDOWS, err);
	if (!ret)
		judge_empty_windows(lookups, &empty);
	fib_timer_unload(&empty);
	return ret;
}

/* No more than there are windows, so that each still holds its timed visit at the end. */
static int time_windows(const struct lookups *lookups, const struct timing_request *part,
			uint32_t *samples, struct srv6_error *err)
{
	const uint32_t windows = lookups->timed.windows;
	const uint32_t start = (part->first % windows + windows - part->warmup % windows) % windows;

	if (fib_timer_run(&lookups->timed, start, part->warmup + part->count, err))
		return -1;
	for (uint32_t i = 0; i < part->count; i++) {
		const uint32_t index = (part->first + i) % windows;
		const struct fib_window *window = fib_timer_window(&lookups->timed, index);

		if ((int32_t)window->outcomes != lookups->expected[index].sum)
			return srv6_refused(err, 0,
					    "a timed look-up did not end as the untimed one did");
		samples[i] = sample_of(window, lookups->batch);
		if (!lookups->expected[index].hits)
			samples[i] |= SRV6BENCH_SAMPLE_MISS;
	}
	return 0;
}

static int time_lookups(void *state, const struct timing_request *request,
			struct runner_samples round, struct probe_result *result,
			struct srv6_error *err)
{
	struct lookups *lookups = state;

	if (!lookups->expected &&
	    (group_addresses(lookups, err) || time_empty_windows(lookups, err)))
		return -1;
	result->overhead = lookups->overhead;
	result->step = MAX(result->step, lookups->step);
	for (uint32_t done = 0; done < request->count; done += lookups->timed.windows) {
		const struct timing_request part = {
			request->first + done, MIN(request->count - done, lookups->timed.windows),
			request->warmup
		};

		if (time_windows(lookups, &part, round.samples + done, err))
			return -1;
	}
	if (!request->counts_deferred)
		return 0;
	/* A window is too short for a callback to fall into it often, so this is a pass of its own. */
	return run_metered(&lookups->timed, 0,
			   roundup(METERED_LOOKUPS / lookups->batch, lookups->timed.windows),
			   result, err);
}

const struct runner_kind bpf_lookups_runner = { open_lookups, verify_lookups, time_lookups,
						close_lookups };
