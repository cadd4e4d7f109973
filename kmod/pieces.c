// SPDX-License-Identifier: GPL-2.0-only
/* The large buffer of pieces.h. Each piece is allocated when its first byte is written. */
#include <linux/mm.h>
#include <linux/sched.h>
#include <linux/sizes.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "pieces.h"

static size_t within_piece(size_t offset, size_t len)
{
	return min_t(size_t, len, SZ_1M - offset % SZ_1M);
}

int pieces_append(struct pieces *pieces, const char __user *buf, size_t len)
{
	if (len > ARRAY_SIZE(pieces->pieces) * SZ_1M - pieces->len)
		return -EFBIG;
	while (len) {
		u8 **piece = &pieces->pieces[pieces->len / SZ_1M];
		const size_t part = within_piece(pieces->len, len);

		if (!*piece)
			*piece = kvmalloc(SZ_1M, GFP_KERNEL | __GFP_NOWARN);
		if (!*piece)
			return -ENOMEM;
		if (copy_from_user(*piece + pieces->len % SZ_1M, buf, part))
			return -EFAULT;
		pieces->len += part;
		buf += part;
		len -= part;
		cond_resched();
	}
	return 0;
}

bool pieces_read(const struct pieces *pieces, size_t offset, void *to, size_t len)
{
	if (offset > pieces->len || len > pieces->len - offset)
		return false;
	while (len) {
		const size_t part = within_piece(offset, len);

		memcpy(to, pieces->pieces[offset / SZ_1M] + offset % SZ_1M, part);
		offset += part;
		to += part;
		len -= part;
	}
	return true;
}

void pieces_empty(struct pieces *pieces)
{
	for (size_t i = 0; i < ARRAY_SIZE(pieces->pieces); i++)
		kvfree(pieces->pieces[i]);
	memset(pieces, 0, sizeof(*pieces));
}
