/* SPDX-License-Identifier: GPL-2.0-only */
/* Changes to this namespace's file of saved state. The caller holds srv6_testbed_lock(). */
#ifndef LIB_TESTBED_STATE_H
#define LIB_TESTBED_STATE_H

#include <srv6/testbed.h>

/* Replaces the file in one step, so that a kill leaves either the old state or the new. */
int testbed_state_store(const struct srv6_testbed_state *state, struct srv6_error *err);
int testbed_state_remove(struct srv6_error *err);

#endif
