// SPDX-License-Identifier: GPL-2.0-only
/*
 * Small objects show in the slab's count of pages. Whole pages show only in the count of free ones,
 * which moves in batches of hundreds of KiB, so that has the higher thresholds.
 */
#include <math.h>

#include "measure/leak.h"

/* The smallest object has 8 bytes. */
#define SLAB_BYTES_A_SAMPLE 6
#define PAGE_BYTES_A_SAMPLE 256
#define SLAB_NOISE (96 << 10)
#define PAGE_NOISE (2 << 20)

/* A leak must show in each of so many rounds. */
#define TEST_ROUNDS 4
#define TEST_SAMPLES 30000
/* The rounds of a large leak are shorter, since they take the memory for good. */
#define TEST_BYTES (16 << 20)
#define LEAST_TEST_SAMPLES 1000

/* Returns 0 unless the growth is beyond `noises` times the noise. */
static double bytes_a_sample(const struct growth *growth, int64_t noises)
{
	const double slab = (double)growth->slab / (double)growth->samples;
	const double pages = (double)growth->pages / (double)growth->samples;

	/* The slab takes its pages from the free ones, so the two are not added. */
	if (growth->pages > noises * PAGE_NOISE && pages >= PAGE_BYTES_A_SAMPLE)
		return fmax(pages, slab);
	if (growth->slab > noises * SLAB_NOISE && slab >= SLAB_BYTES_A_SAMPLE)
		return slab;
	return 0;
}

static void add_round(struct growth *growth, const struct round *round)
{
	growth->slab += round->result.slab_growth;
	growth->pages += round->result.page_growth;
	growth->samples += round->count;
}

static uint32_t samples_to_show(double bytes)
{
	return (uint32_t)fmax(fmin(TEST_BYTES / bytes, TEST_SAMPLES), LEAST_TEST_SAMPLES);
}

/* Sets *bytes to what a sample keeps, or to 0 as soon as one round keeps nothing. */
static int take_test_rounds(struct instance *instance, round_taker *take_round, struct round *round,
			    double *bytes, struct srv6_error *err)
{
	for (int i = 0; i < TEST_ROUNDS; i++) {
		struct growth growth = {};

		round->count = samples_to_show(*bytes);
		if (take_round(instance, round, err))
			return -1;
		add_round(&growth, round);
		*bytes = bytes_a_sample(&growth, 1);
		if (*bytes == 0)
			break;
	}
	return 0;
}

static int test_suspicion(struct instance *instance, round_taker *take_round, double bytes,
			  struct srv6_error *err)
{
	const struct job *job = instance->job;
	struct round round = { alloc_or_exit(TEST_SAMPLES, sizeof(uint32_t)), .awaits_rcu = true };
	const int ret = take_test_rounds(instance, take_round, &round, &bytes, err);

	free(round.samples);
	if (ret || bytes == 0)
		return ret;
	return srv6_refused(err, 0, "the kernel leaks: it keeps about %.0f bytes a %s",
			    bytes / spec_batch(&job->spec),
			    job->scenario.flows ? "packet" : "look-up");
}

int leak_watch(struct leak_watch *watch, const struct round *round, struct instance *instance,
	       round_taker *take_round, struct srv6_error *err)
{
	double bytes;

	add_round(&watch->growth, round);
	/* What is freed through RCU always looks suspect, so each false alarm raises the bar. */
	bytes = bytes_a_sample(&watch->growth, (int64_t)1 << (4 * watch->false_alarms));
	if (bytes == 0)
		return 0;
	if (test_suspicion(instance, take_round, bytes, err))
		return -1;
	watch->growth = (struct growth){};
	watch->false_alarms++;
	return 0;
}

int leak_test(struct instance *instance, round_taker *take_round, struct srv6_error *err)
{
	return test_suspicion(instance, take_round, SLAB_BYTES_A_SAMPLE, err);
}
