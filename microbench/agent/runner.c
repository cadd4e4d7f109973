// SPDX-License-Identifier: GPL-2.0-only
/*
 * The table of runners, and the steps common to all of them: pinning the thread to a CPU, entering
 * the namespace, and describing the clock.
 */
#include <errno.h>

#include "agent/bpf_lookups.h"
#include "agent/clock.h"
#include "agent/control.h"
#include "agent/netns.h"

struct call {
	const struct timing_request *request;
	struct runner_output *output;
};

const struct runner_kind *runner_of(enum scenario_runner runner)
{
	static const struct runner_kind *const kinds[NRUNNERS] = {
		[RUNNER_BPF] = &bpf_lookups_runner,
		[RUNNER_NETLINK] = &control_runner,
	};

	return kinds[runner];
}

static int verify_within(const struct netns *netns, const void *arg, struct srv6_error *err)
{
	const struct call *call = arg;

	return netns->runner->verify(netns->runner_state, call->request, call->output, err);
}

static int time_within(const struct netns *netns, const void *arg, struct srv6_error *err)
{
	const struct call *call = arg;
	struct probe_result *result = call->output->result;
	const uint32_t count = call->request->count;
	uint32_t *samples = calloc(2 * (size_t)count, sizeof(*samples));
	uint32_t pace_before;
	int ret;

	if (!samples)
		return srv6_no_memory(err);
	clock_describe(result);
	pace_before = clock_pace();
	ret = netns->runner->time(netns->runner_state, call->request,
				  (struct runner_samples){ samples, samples + count }, result, err);
	result->pace = (pace_before + clock_pace()) / 2;
	result->count = count;
	fwrite(samples, sizeof(*samples), 2 * (size_t)count, call->output->data);
	free(samples);
	return ret;
}

static int call_pinned(const struct netns *netns, netns_work *work, const struct request *request,
		       struct runner_output *output, struct srv6_error *err)
{
	const struct call call = { &request->timing, output };
	cpu_set_t allowed;
	int ret;

	if (!netns->runner)
		return srv6_refused(
			err, 0, "this scenario must be run by the kernel module, not by the agent");
	if (sched_getaffinity(0, sizeof(allowed), &allowed) || cpu_pin(0, request->cpus.timed))
		return srv6_refused(err, errno, "cannot move to CPU %d", request->cpus.timed);
	ret = netns_call(netns, work, &call, err);
	sched_setaffinity(0, sizeof(allowed), &allowed);
	return ret;
}

int runner_verify(const struct netns *netns, const struct request *request,
		  struct runner_output *output, struct srv6_error *err)
{
	return call_pinned(netns, verify_within, request, output, err);
}

int runner_time(const struct netns *netns, const struct request *request,
		struct runner_output *output, struct srv6_error *err)
{
	return call_pinned(netns, time_within, request, output, err);
}
