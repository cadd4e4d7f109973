// SPDX-License-Identifier: GPL-2.0-only
/*
 * perf must run on the kernel that forwards the packets. So the machine's agent runs perf, or this
 * process runs it if the generator has no machine.
 */
#include "agent/record.h"
#include "analysis/profile.h"
#include "base/interrupt.h"
#include "base/progress.h"

static int start_recording(const struct generator *generator, struct srv6_error *err)
{
	const struct request request = { REQUEST_RECORD_START, NO_NETNS,
					 .cpus.timed = generator->cpu };

	if (!generator->machine)
		return record_start(generator->cpu, err);
	return machine_call(generator->machine, &request, NULL, 0, NULL, err);
}

/*
 * Stops perf, and returns the output of `perf script`, which the caller frees. Returns NULL on
 * failure.
 */
static char *stop_recording(const struct generator *generator, struct srv6_error *err)
{
	const struct request request = { REQUEST_RECORD_STOP, NO_NETNS };
	struct answer answer;
	char *script;

	if (!generator->machine)
		return record_stop(err);
	if (machine_call(generator->machine, &request, NULL, 0, &answer, err))
		return NULL;
	script = strdup(answer.message.data);
	wire_release(&answer.message);
	if (!script)
		srv6_no_memory(err);
	return script;
}

int profile_trial(struct generator *generator, struct trial *trial, struct stacks *stacks,
		  struct srv6_error *err)
{
	char *script;
	int ret;

	progress("starting perf");
	if (start_recording(generator, err))
		return -1;
	progress("recording for %g s", trial->seconds);
	ret = generator->kind->run_trial(generator, 0, trial, err);
	if (!ret && interrupted)
		ret = srv6_refused(err, 0, "interrupted");
	if (ret) {
		/*
		 * This stops perf only if this process has started it. If the agent has, the agent
		 * stops perf when it is reset.
		 */
		record_abandon();
		return -1;
	}

	progress("reading the recording");
	script = stop_recording(generator, err);
	if (!script)
		return -1;
	*stacks = stacks_fold(script);
	free(script);
	if (!stacks->count)
		return srv6_refused(err, 0, "perf took no sample");
	return 0;
}
