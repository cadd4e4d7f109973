// SPDX-License-Identifier: GPL-2.0-only
/*
 * Runs a scenario file's configuration and commands in the order of the file, so that each step can
 * rely on the earlier ones.
 */
#include <signal.h>

#include "measure/setup.h"

static int run_command(const struct instance *instance, const struct setup_step *step,
		       struct srv6_error *err)
{
	/*
	 * Mount a new sysfs, as `ip netns exec` does, so that /sys shows this namespace's devices.
	 */
	static const char script[] =
		"mount -t sysfs sysfs /sys && cd -- \"$0\" && exec sh -c \"$1\"";
	const char *const argv[] = { "unshare", "-m",	"--propagation=unchanged", "sh",
				     "-c",	script, step->directory,	   step->text,
				     NULL };
	const int status = machine_exec(instance->machine, instance->netns, argv, err);

	if (status > 0)
		srv6_refused(err, 0, "the command failed with status %d", status);
	if (status == 128 + SIGSEGV && instance->machine->kind->kills_processes)
		srv6_hint(err, "%s", instance->machine->kind->kills_processes);
	return status ? srv6_context(err, "%s", step->name) : 0;
}

static int run_batch(const struct instance *instance, const struct setup_step *step,
		     struct srv6_error *err)
{
	const struct request request = { REQUEST_CONFIGURE, instance->netns };
	char *data;
	const int len = asprintf(&data, "%s%c%s%c%s", step->directory, '\0', step->name, '\0',
				 step->text);
	int ret;

	if (len < 0)
		return srv6_no_memory(err);
	ret = machine_call(instance->machine, &request, data, len, NULL, err);
	free(data);
	return ret;
}

int setup_frames(const struct instance *instance, const struct frame_list *frames,
		 struct srv6_error *err)
{
	const struct request request = { REQUEST_SET_FRAMES, instance->netns };
	void *packed = frame_list_pack(frames);
	int ret;

	if (!packed)
		return srv6_no_memory(err);
	ret = machine_call(instance->machine, &request, packed, frame_list_packed_size(frames),
			   NULL, err);
	free(packed);
	return ret;
}

static bool may_be_answered(const struct frame_list *frames)
{
	for (size_t i = 0; i < frames->count; i++)
		if (frames->frames[i].fate.outcome == OUTCOME_REPLY ||
		    frames->frames[i].fate.outcome == OUTCOME_DROP)
			return true;
	return false;
}

int setup_file(const struct instance *instance, struct srv6_error *err)
{
	const struct request way_back = { REQUEST_WAY_BACK, instance->netns };
	const struct scenario_file *file = instance->job->scenario.file;

	list_for_each(step, &file->steps) {
		if (step->is_shell ? run_command(instance, step, err) :
				     run_batch(instance, step, err)) {
			/*
			 * We do not know which kernel features a file needs. Clear errnum, so that
			 * EOPNOTSUPP fails the scenario and does not skip it.
			 */
			err->errnum = 0;
			return -1;
		}
	}
	if (may_be_answered(&file->frames) &&
	    machine_call(instance->machine, &way_back, NULL, 0, NULL, err))
		return -1;
	return file->frames.count ? setup_frames(instance, &file->frames, err) : 0;
}
