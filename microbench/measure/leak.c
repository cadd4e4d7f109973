// SPDX-License-Identifier: GPL-2.0-only
#include <inttypes.h>
#include <sys/param.h>

#include "lab/backtrace.h"
#include "measure/leak.h"

#define SHORTEST_LEAK_TEST 1024

uint32_t leak_test_length(uint32_t samples)
{
	return MIN(MAX(samples, SHORTEST_LEAK_TEST), LONGEST_LEAK_TEST);
}

static const char *operation_name(const struct job *job)
{
	return job->scenario.flows ? "packet" : "look-up";
}

int leak_judge(const struct instance *instance, const struct round *round, struct srv6_error *err)
{
	const struct probe_result *result = &round->result;
	const uint64_t operations = result->leak_tested * spec_batch(&instance->job->spec);
	const char *name = operation_name(instance->job);

	if (!result->leaked_objects)
		return 0;
	srv6_refused(err, 0,
		     "the kernel leaks: it keeps about %.4g bytes a %s (%" PRIu64
		     " objects in %" PRIu64 " %ss)",
		     (double)result->leaked_bytes / (double)operations, name,
		     result->leaked_objects, operations, name);
	if (*result->leaked_by)
		srv6_append(err->text, sizeof(err->text), ", allocated in %s",
			    backtrace_annotate(&instance->machine->code, result->leaked_by));
	return -1;
}

void leak_list_verified(const struct job *job, uint64_t tested, struct texts *verified)
{
	if (tested)
		texts_add(verified, "no leak of memory in %" PRIu64 " %ss",
			  tested * spec_batch(&job->spec), operation_name(job));
}
