/* SPDX-License-Identifier: GPL-2.0-only */
/* Folded stacks: a JSON object from "outer;inner" to its number of samples. */
#ifndef MICROBENCH_ANALYSIS_STACKS_H
#define MICROBENCH_ANALYSIS_STACKS_H

#include <srv6/error.h>
#include <srv6/json.h>

/* From `perf script -F ip,sym`, which it cuts up. */
json_t *stacks_fold(char *script);
json_t *stacks_load(const char *path, struct srv6_error *err);
int stacks_save(const json_t *stacks, const char *path, struct srv6_error *err);

json_int_t stacks_total(const json_t *stacks);
/* From each function to the percentage of samples that it is anywhere in. */
json_t *stacks_shares(const json_t *stacks);

int flame_draw(const json_t *stacks, const char *title, const char *path, struct srv6_error *err);

#endif
