/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A flush, and an IPv6 delete that names an encap or a type, must search a listing of the kernel's
 * objects. To list them for each such line would make a file's cost grow with the square of its
 * length. So they are listed once, into a mirror, which notifications then keep true.
 */
#ifndef LIB_TRANSACTION_MIRROR_H
#define LIB_TRANSACTION_MIRROR_H

#include "selectors.h"
#include "state.h"
#include "transaction.h"

/* Set the first member, and leave the rest zero. */
struct mirror {
	struct srv6_transaction *transaction;
	size_t searches_left; /* 0 if there are too few to be worth a mirror */
	struct srv6_journal *journal; /* NULL unless it has listed them */
	struct steps state;
	struct selectors selectors; /* each selection lists its steps of the state */
	uint32_t last_listed; /* the tag of the newest step that they have been offered */
};

void mirror_plan(struct mirror *mirror);
/* Carries out a STEP_SEARCH, while any are left. All earlier steps must have been sent. */
int mirror_search(struct mirror *mirror, const struct srv6_change *selector,
		  struct srv6_error *err);
/* To be called every hundred changes or so, lest notifications be lost. */
int mirror_catch_up(struct mirror *mirror, struct srv6_error *err);
/* Frees it all. The next search lists the kernel's objects again. */
void mirror_forget(struct mirror *mirror);

#endif
