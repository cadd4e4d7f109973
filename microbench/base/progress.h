/* SPDX-License-Identifier: GPL-2.0-only */
/* What srv6bench tells on stderr while it works. */
#ifndef MICROBENCH_BASE_PROGRESS_H
#define MICROBENCH_BASE_PROGRESS_H

#include <srv6/util.h>

/* A line that the next one overwrites; shown on a terminal only. */
SRV6_PRINTF(1, 2) void progress(const char *format, ...);
void progress_clear(void);
/* So much of a long step is done. Progress lines then end with the time left, until the total is 0. */
void progress_count(size_t done, size_t total);
/* What progress lines start with. Once it is set, a log gets one of them now and then too. */
void progress_set_prefix(const char *prefix);
/* Such as "about 3 min". */
const char *duration_text(double seconds, char text[32]);
/* A line that stays. */
SRV6_PRINTF(1, 2) void note(const char *format, ...);

#endif
