/* SPDX-License-Identifier: GPL-2.0-only */
/* A spec is a scenario as the user names it: an entry of a catalogue and its keys' values. */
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
	uint32_t values[NKEYS]; /* 0 for a key that the entry does not take */
	unsigned int given; /* a KEY_BIT() for each key in the name */
	const struct topology_macs *macs; /* the standard ones, until a testbed puts in its own */
};

typedef int spec_visitor(const struct spec *spec, void *arg, struct srv6_error *err);

/* The length of the part before the keys: an entry's name, or a file's path. */
size_t spec_name_length(const char *text);
/* Whether that has a / in it, or ends in SCENARIO_SUFFIX. */
bool spec_names_a_file(const char *text);

int spec_parse(const char *text, catalogue_table *catalogues, struct spec *spec,
	       struct srv6_error *err);
/* Like spec_parse(), but a key may have a list or a range of values. Visits each combination. */
int spec_expand(const char *text, catalogue_table *catalogues, spec_visitor *visit, void *arg,
		struct srv6_error *err);
/* Gives a key a value, as if its name had. */
int spec_set(struct spec *spec, enum key key, uint32_t value, struct srv6_error *err);
/* The entry's baseline, which it must have, with the keys that both take. */
int spec_baseline(const struct spec *spec, catalogue_table *catalogues, struct spec *baseline,
		  struct srv6_error *err);
/* Whether they ask for the same, however they are spelled. */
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

/* How many frames come of one timed operation. */
static inline uint32_t spec_train(const struct spec *spec)
{
	return MAX(MAX(spec->values[KEY_GSO], spec->values[KEY_BURST]), 1);
}

/* How many CPUs it keeps busy while it is timed. */
static inline uint32_t spec_cpus(const struct spec *spec)
{
	return MAX(spec->values[KEY_CPUS], 1) + spec->values[KEY_CHURN];
}

/* How many look-ups or packets a sample is the mean of. */
static inline uint32_t spec_batch(const struct spec *spec)
{
	return MAX(MAX(spec->values[KEY_BATCH], spec->values[KEY_BURST]), 1);
}

#endif
