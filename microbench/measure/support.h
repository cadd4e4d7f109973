/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Decides whether a kernel that rejects a scenario simply lacks a feature, so that the scenario can
 * be skipped. Only the kernel's version or configuration counts as evidence. The errno proves
 * nothing, since a broken kernel may return any errno.
 */
#ifndef MEASURE_SUPPORT_H
#define MEASURE_SUPPORT_H

#include "lab/machine.h"
#include "scenario/scenario.h"

/*
 * Returns the kernel's usable configuration options as text in the pool, or NULL on an error. As a
 * side effect, it loads the kernel module.
 */
const char *support_read_config(struct machine *machine, struct srv6_error *err);
bool support_has_option(const char *config, const char *option);
/*
 * `err` holds the error with which the kernel rejected a scenario. This makes err->errnum
 * EOPNOTSUPP if, and only if, the kernel does not meet the requirements. Always returns -1.
 */
int support_judge_refusal(struct machine *machine, const struct requirements *requirements,
			  struct srv6_error *err);

#endif
