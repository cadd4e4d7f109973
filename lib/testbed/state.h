/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Writes and removes the file that holds this namespace's settings from before `testbed up`. The
 * caller must hold srv6_testbed_lock().
 */
#ifndef LIB_TESTBED_STATE_H
#define LIB_TESTBED_STATE_H

#include <srv6/testbed.h>

/* Replaces the file atomically, so that a killed process leaves either the old or the new state. */
int testbed_state_store(const struct srv6_testbed_state *state, struct srv6_error *err);
int testbed_state_remove(struct srv6_error *err);

#endif
