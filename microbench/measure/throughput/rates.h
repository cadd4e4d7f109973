/* SPDX-License-Identifier: GPL-2.0-only */
/* Throughput results. docs/formats.md describes them. */
#ifndef MICROBENCH_MEASURE_THROUGHPUT_RATES_H
#define MICROBENCH_MEASURE_THROUGHPUT_RATES_H

#include "measure/throughput/generator.h"

struct rates_options {
	enum search_method method;
	double seconds; /* of a full trial; 0 for the method's */
	double loss; /* percent */
	uint32_t runs; /* 0 for the method's */
};

struct rate_name {
	const char *key, *mean_key, *title;
};

extern const struct rate_name rate_names[NRATES];

/* Returns the document; after a signal or a failure, with what was measured and *ret set to -1. */
json_t *rates_measure(struct generator *generator, const struct rates_options *options, int *ret,
		      struct srv6_error *err);
int rates_check(const json_t *result, struct srv6_error *err);
void rates_print(const json_t *document);

static inline bool rates_are_in(const json_t *document)
{
	return json_object_get(json_array_get(json_object_get(document, "results"), 0), "trials");
}

#endif
