// SPDX-License-Identifier: GPL-2.0-only
#include "meter.h"
#include "scout.h"

static bool is_watching;

void scout_begin_operation(struct run *run)
{
	static struct srv6bench_meter unused_totals;

	if (run->leader)
		return;
	if (!*run->is_scouted) {
		*run->is_scouted = true;
		is_watching = !meter_open(&unused_totals, false);
		if (is_watching)
			meter_start();
	}
	if (is_watching)
		meter_set_paused(false);
}

void scout_end_operation(const struct run *run)
{
	if (!run->leader && is_watching)
		meter_set_paused(true);
}

void scout_finish(void)
{
	if (!is_watching)
		return;
	is_watching = false;
	/* Ignore errors. If there is too much work to track, the real count will report that. */
	meter_stop(false);
	meter_close();
}

void scout_dismiss(struct run *run)
{
	*run->is_scouted = true;
	scout_finish();
}
