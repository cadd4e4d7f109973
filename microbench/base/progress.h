/* SPDX-License-Identifier: GPL-2.0-only */
/* What srv6bench tells on stderr while it works. */
#ifndef MICROBENCH_BASE_PROGRESS_H
#define MICROBENCH_BASE_PROGRESS_H

#include <srv6/util.h>

/* A line that the next one overwrites; shown on a terminal only. */
SRV6_PRINTF(1, 2) void progress(const char *format, ...);
void progress_clear(void);
/* A line that stays. */
SRV6_PRINTF(1, 2) void note(const char *format, ...);

#endif
