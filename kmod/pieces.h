/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A long run of bytes, kept in pieces of 1 MiB. UML maps each page of one large buffer by itself,
 * and runs out of mappings.
 */
#ifndef KMOD_PIECES_H
#define KMOD_PIECES_H

#include <linux/types.h>

#include <srv6bench/abi.h>

/* Zeroes are an empty one. */
struct pieces {
	u8 *pieces[SRV6BENCH_MAX_LIST_MIB];
	size_t len;
};

int pieces_append(struct pieces *pieces, const char __user *buf, size_t len);
/* Returns false if those bytes are not all there. */
bool pieces_read(const struct pieces *pieces, size_t offset, void *to, size_t len);
void pieces_empty(struct pieces *pieces);

#endif
