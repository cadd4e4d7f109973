/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef MICROBENCH_RESULT_ENVIRONMENT_H
#define MICROBENCH_RESULT_ENVIRONMENT_H

#include "lab/machine.h"

/* What a reviewer asks about a machine. */
json_t *environment_describe(const struct machine *machine, const struct machine_options *options);
/* Records that the figures' cycles are ticks of the time-stamp counter, and its rate. */
void environment_set_tsc(json_t *environment, json_int_t khz);

/* For figures in cycles: a sentence, less its full stop, on what a cycle is. */
void environment_append_clock(const json_t *environment, char *text, size_t size);
/* That sentence, and the CPU that was timed. */
void environment_print_cpu(const json_t *environment);

#endif
