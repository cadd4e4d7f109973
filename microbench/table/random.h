/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Pseudo-random numbers and hashes that are the same on every machine for a given seed, so that a
 * result can be reproduced.
 */
#ifndef MICROBENCH_TABLE_RANDOM_H
#define MICROBENCH_TABLE_RANDOM_H

#include <srv6/addr.h>

uint64_t random_next(uint64_t *state);
uint64_t random_below(uint64_t *state, uint64_t bound);
/* Randomises the address's bits from bit `first` up to, but not including, bit `end`. */
void random_bits(uint64_t *state, struct srv6_addr *addr, unsigned int first, unsigned int end);

uint64_t hash_bytes(const void *data, size_t len);

/* A set of prefixes, used to detect that a random prefix or address has been drawn before. */
struct prefix_set {
	struct srv6_prefix *slots;
	size_t size;
};

int prefix_set_init(struct prefix_set *set, size_t most, struct srv6_error *err);
/* Adds a prefix to the set. Returns false if it was already in the set. */
bool prefix_set_add(struct prefix_set *set, const struct srv6_prefix *prefix);
void prefix_set_free(struct prefix_set *set);

#endif
