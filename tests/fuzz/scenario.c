// SPDX-License-Identifier: GPL-2.0-only
/* A scenario's name and keys. Whatever is accepted must have a frame. */
#include "fuzz.h"
#include "measure/kind.h"
#include "measure/suite.h"

static int use(const struct spec *spec, void *arg, struct srv6_error *err)
{
	size_t *count = arg;
	struct spec again;
	struct job job;

	require(spec_parse(spec->name, all_catalogues, &again, err) == 0);
	require(spec_equal(spec, &again));
	/* A table would take seconds to make, and so many flows need one. */
	if (spec->catalogue == &packet_catalogue && !spec->values[KEY_TABLE] &&
	    spec->values[KEY_FLOWS] <= SRV6BENCH_MAX_FLOWS) {
		const struct frame *frame = &job.scenario.frame;

		require(job_make(spec, &job, err) == 0);
		require(frame->len > 0 && frame->len <= sizeof(frame->bytes));
		/* No scenario leaves a packet as it came. */
		require(frame_verify(&job.scenario.expected, frame->bytes, frame->len, err) != 0);
	}
	++*count;
	return *count > MAX_SCENARIOS ? srv6_bad_input(err, "too many") : 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *text = strndup((const char *)data, size);
	struct srv6_error err = {};
	size_t count = 0;

	/* Files have a harness of their own. */
	if (!strchr(text, '/'))
		require(spec_expand(text, all_catalogues, use, &count, &err) ? *err.text :
									       count > 0);
	free(text);
	pool_release();
	return 0;
}
