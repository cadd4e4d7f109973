// SPDX-License-Identifier: GPL-2.0-only
/*
 * Fuzzes the parser of scenario names and their keys, such as encap:segs=2. For a packet scenario
 * that is accepted, building its frame must succeed.
 */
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
	/*
	 * Skip the scenarios that need a routing table, which takes seconds to generate. That
	 * includes those with more than SRV6BENCH_MAX_FLOWS flows.
	 */
	if (spec->catalogue == &packet_catalogue && !spec->values[KEY_TABLE] &&
	    spec->values[KEY_FLOWS] <= SRV6BENCH_MAX_FLOWS) {
		const struct frame *frame = &job.scenario.frame;

		require(job_make(spec, &job, err) == 0);
		require(frame->len > 0 && frame->len <= sizeof(frame->bytes));
		/* In every scenario, the expected output differs from the input frame. */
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

	/* A name with a slash is a scenario file, which scenario-file.c fuzzes. */
	if (!strchr(text, '/'))
		require(spec_expand(text, all_catalogues, use, &count, &err) ? *err.text :
									       count > 0);
	free(text);
	pool_release();
	return 0;
}
