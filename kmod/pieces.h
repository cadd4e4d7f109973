/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A large byte buffer that is stored in separate pieces of 1 MiB. A single allocation would not
 * work under User Mode Linux, which maps each page of a large buffer separately and runs out of
 * mappings.
 */
#ifndef KMOD_PIECES_H
#define KMOD_PIECES_H

#include <linux/types.h>

#include <srv6bench/abi.h>

/* A zeroed struct is an empty buffer. */
struct pieces {
	u8 *pieces[SRV6BENCH_MAX_LIST_MIB];
	size_t len;
};

int pieces_append(struct pieces *pieces, const char __user *buf, size_t len);
/*
 * Copies `len` bytes from `offset` to `to`. Returns false if the range goes beyond the end of the
 * buffer.
 */
bool pieces_read(const struct pieces *pieces, size_t offset, void *to, size_t len);
void pieces_empty(struct pieces *pieces);

#endif
