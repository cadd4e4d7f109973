/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A spec is a scenario as the user names it, such as `encap:segs=8`: an entry of a catalogue, and a
 * value for each of its keys.
 */
#ifndef SCENARIO_SPEC_H
#define SCENARIO_SPEC_H

#include <sys/param.h>

#include "scenario/catalogue.h"
#include "scenario/keys.h"
#include "scenario/topology.h"

#define SPEC_TEXT 1024
#define SCENARIO_SUFFIX ".scenario"

struct spec {
	char name[SPEC_TEXT]; /* as the user wrote it, such as encap:segs=8,tunsrc=off */
	const struct catalogue *catalogue;
	const struct catalogue_entry *entry;
	uint32_t values[NKEYS]; /* 0 for a key that the entry does not accept */
	unsigned int given; /* a KEY_BIT() for each key that the user gave explicitly */
	/* topology_standard_macs, unless a testbed replaces them with its real addresses. */
	const struct topology_macs *macs;
};

typedef int spec_visitor(const struct spec *spec, void *arg, struct srv6_error *err);

/* Returns the length of the part of `text` before the keys: an entry's name, or a file's path. */
size_t spec_name_length(const char *text);
/* Returns true if the part of `text` before the keys contains a / or ends in SCENARIO_SUFFIX. */
bool spec_names_a_file(const char *text);

int spec_parse(const char *text, catalogue_table *catalogues, struct spec *spec,
	       struct srv6_error *err);
/*
 * Works like spec_parse(), but a key may have a list or a range of values. Calls `visit` for each
 * combination of values.
 */
int spec_expand(const char *text, catalogue_table *catalogues, spec_visitor *visit, void *arg,
		struct srv6_error *err);
/* Sets a key as if the user had given it, and checks the keys again. spec->name is not changed. */
int spec_set(struct spec *spec, enum key key, uint32_t value, struct srv6_error *err);
/*
 * Makes the spec of the entry's baseline scenario; the entry must have a baseline. Keys that the
 * user gave for `spec` are passed on if the baseline accepts them and does not set them itself.
 */
int spec_baseline(const struct spec *spec, catalogue_table *catalogues, struct spec *baseline,
		  struct srv6_error *err);
/* Returns true if both specs have the same entry and key values, however they were spelled. */
bool spec_equal(const struct spec *a, const struct spec *b);

static inline bool spec_takes(const struct spec *spec, enum key key)
{
	return spec->entry->keys & KEY_BIT(key);
}

static inline bool spec_is_given(const struct spec *spec, enum key key)
{
	return spec->given & KEY_BIT(key);
}

static inline const char *spec_value_text(const struct spec *spec, enum key key)
{
	return key_format(key, spec->values[key]);
}

/*
 * Returns the number of frames in one timed operation: the GSO segments, the packets of a burst, or
 * else 1. Such a group of frames is called a train.
 */
static inline uint32_t spec_train(const struct spec *spec)
{
	return MAX(MAX(spec->values[KEY_GSO], spec->values[KEY_BURST]), 1);
}

/* Returns the number of CPUs that the scenario keeps busy while it is timed. */
static inline uint32_t spec_cpus(const struct spec *spec)
{
	return MAX(spec->values[KEY_CPUS], 1) + spec->values[KEY_CHURN];
}

/* Returns the number of operations, such as look-ups or packets, that one sample averages. */
static inline uint32_t spec_batch(const struct spec *spec)
{
	return MAX(MAX(spec->values[KEY_BATCH], spec->values[KEY_BURST]), 1);
}

#endif
