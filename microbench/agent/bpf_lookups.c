// SPDX-License-Identifier: GPL-2.0-only
/*
 * Verifies and times look-ups with bpf_fib_lookup(). The helper returns a gateway but not the
 * prefix that matched. The scenario gives each prefix length its own gateway, so the gateway
 * reveals the prefix. The untimed verification also learns which addresses have a route, so that
 * each timed window (one batch of look-ups) can hold only hits or only misses.
 */
#include <linux/bpf.h>
#include <math.h>

#include <srv6/link.h>
#include <srv6bench/stats.h>

#include "agent/bpf_lookups.h"
#include "agent/bpf_program.h"
#include "agent/clock.h"
#include "agent/meter.h"

/*
 * The fewest windows for one BPF_PROG_TEST_RUN call. Each call waits for RCU, so a short list of
 * addresses is repeated until it fills this many windows.
 */
#define LEAST_WINDOWS 4096
#define EMPTY_WINDOWS 1024
/*
 * The number of look-ups over which deferred work is counted. The system call that runs them queues
 * RCU callbacks of its own, but spread over this many look-ups those add less than one cycle to
 * each.
 */
#define METERED_LOOKUPS 131072

/*
 * The result that the untimed pass found for one address, or for all addresses of a window
 * together.
 */
struct outcome {
	int32_t sum; /* the sum of the look-ups' BPF_FIB_LKUP_RET_ codes */
	bool hits;
};

struct lookups {
	struct fib_timer single; /* for verification: one window for each address, in order */
	struct outcome *outcomes; /* the result of each address in `single` */
	uint32_t batch;

	/* For timing: windows of `batch` addresses, built in the first round. */
	struct fib_timer timed;
	struct outcome *expected; /* the expected result of each window in `timed` */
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

/*
 * Runs `windows` windows under the meter (meter.h), and stores the mean deferred work of one window
 * in `result`.
 */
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

	/*
	 * Run the first look-ups under the meter, so that the module learns how long their deferred
	 * work takes; see kmod/scout.h.
	 */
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

/* The index of a window that is being filled, and how many addresses it has so far. */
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

/*
 * Distributes all addresses over the windows from index `next` on, with hits and misses in separate
 * windows. The last window of hits and the last of misses are padded with addresses from the start
 * of the list. Returns the index of the next free window.
 */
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

/*
 * Derives the timing overhead from empty windows. If their median is 0, the kernel's clock is
 * coarser than the agent's, and the shortest non-zero window gives its step.
 */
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

/*
 * Takes part->count samples. That count must not exceed the number of windows, because a window
 * keeps only the time of its latest run.
 */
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
			return srv6_refused(
				err, 0,
				"a timed look-up gave a different result from the untimed one");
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
	/*
	 * Count deferred work in a separate pass. The samples need no correction for it, because a
	 * window is so short that a callback rarely interrupts one.
	 */
	return run_metered(&lookups->timed, 0,
			   roundup(METERED_LOOKUPS / lookups->batch, lookups->timed.windows),
			   result, err);
}

const struct runner_kind bpf_lookups_runner = { open_lookups, verify_lookups, time_lookups,
						close_lookups };
