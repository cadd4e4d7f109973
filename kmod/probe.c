// SPDX-License-Identifier: GPL-2.0-only
/*
 * The steps that are common to every probe. The control line is parsed, and the writing task is
 * pinned to one CPU. For a probe that takes samples, the samples are allocated beforehand and their
 * statistics are computed afterwards. A run that fails leaves no samples, so that nobody can
 * mistake them for a measurement.
 */
#include <linux/cpumask.h>
#include <linux/mm.h>
#include <linux/sched.h>
#include <linux/slab.h>

#include "clock.h"
#include "control.h"
#include "scout.h"

#define PROBE_ROW(name) &name##_probe,
static const struct probe *const probes[] = { FOR_EACH_PROBE(PROBE_ROW) NULL };

static int run_with_samples(struct run *run)
{
	const struct params *params = run->params;
	struct result *result = run->result;
	int err;

	result->samples = kvmalloc_array(params->samples, sizeof(u32), GFP_KERNEL | __GFP_NOWARN);
	if (!result->samples)
		return run_fail(run, -ENOMEM, "no memory for %u samples", params->samples);
	run_detail(run, " cpu=%u overhead=%u step=%u init_on_alloc=%d", params->cpu,
		   clock_overhead(), clock_step(), want_init_on_alloc(0));
	if (clock_khz())
		run_detail(run, " khz=%u", clock_khz());

	result->step = clock_step();
	err = run->probe->run(run);
	if (err) {
		kvfree(result->samples);
		result->samples = NULL;
		return err;
	}
	stats_compute(result->samples, params->samples, result->step, &result->stats);
	return 0;
}

static int pin_to(u32 cpu)
{
	if (!is_online_cpu(cpu))
		return -EINVAL;
	return set_cpus_allowed_ptr(current, cpumask_of(cpu));
}

static int run_pinned(struct run *run)
{
	struct params *params = run->params;
	cpumask_var_t allowed;
	int err;

	if (params->cpu == PARAM_UNSET)
		params->cpu = raw_smp_processor_id();
	if (!alloc_cpumask_var(&allowed, GFP_KERNEL))
		return run_no_memory(run);
	cpumask_copy(allowed, current->cpus_ptr);
	err = pin_to(params->cpu);
	if (err) {
		err = run_fail(run, -EINVAL, "cpu=%u is not online; these are: %*pbl", params->cpu,
			       cpumask_pr_args(cpu_online_mask));
		goto free_mask;
	}

	run_detail(run, "probe=%s", run->probe->name);
	if (run->probe->takes_samples)
		err = run_with_samples(run);
	else
		err = run->probe->run(run);
	scout_finish();
	set_cpus_allowed_ptr(current, allowed);
free_mask:
	free_cpumask_var(allowed);
	return err;
}

int probe_run_line(struct run *run, char *line)
{
	int err = control_parse(run, probes, line);

	if (!err)
		err = run_pinned(run);
	if (!err && run->result->records.len)
		run_detail(run, " records=%zu", run->result->records.len);
	run->result->succeeded = !err;
	kfree(run->params);
	return err;
}
