// SPDX-License-Identifier: GPL-2.0-only
/*
 * Tests whether the kernel corrupts memory on VLAN-tagged frames. The test runs in a separate
 * namespace, with a scenario that is known to trigger the bug.
 */
#include "measure/guard.h"
#include "measure/kind.h"

int guard_probe(const struct instance *instance, struct probe_result *result,
		struct srv6_error *err)
{
	char line[CONTROL_LINE_BYTES];
	struct answer answer;

	snprintf(line, sizeof(line), "guard dev=" IN_DEV " cloned=%s cpu=%d",
		 spec_value_text(&instance->job->spec, KEY_CLONED), instance->machine->cpus.timed);
	if (instance_probe(instance, line, &answer, err))
		return -1;
	*result = answer.reply.probe;
	wire_release(&answer.message);
	return 0;
}

/*
 * A VLAN-tagged frame makes some kernels corrupt memory. So the module refuses to time such frames
 * until its guard probe has run, and keeps refusing if the probe found the bug.
 */
static int guard_machine(struct machine *machine, struct srv6_error *err)
{
	struct job job;
	struct instance instance = { machine, &job };
	struct probe_result result;
	struct spec spec;

	if (spec_parse("encap:vlan=1,reorder_hdr=off", all_catalogues, &spec, err) ||
	    job_make(&spec, &job, err))
		return -1;
	if (instance_install(&instance, NULL, err) || guard_probe(&instance, &result, err))
		return srv6_context(err, "cannot find out whether tagged frames are safe");
	machine->guarded = true;
	return instance_remove(&instance, err);
}

int guard_before_tags(const struct instance *instance, struct srv6_error *err)
{
	const struct job *job = instance->job;
	const bool has_tags = job->scenario.file ? job->scenario.file->has_tags :
						   job->spec.values[KEY_VLAN];

	if (!has_tags || instance->machine->guarded)
		return 0;
	return guard_machine(instance->machine, err);
}
