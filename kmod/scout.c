// SPDX-License-Identifier: GPL-2.0-only
#include <linux/sched.h>

#include "scout.h"
#include "timers.h"

static bool is_watching;
static const struct task_struct *operating;

static bool is_in_operation(void)
{
	return current == READ_ONCE(operating);
}

void scout_begin_operation(struct run *run)
{
	static const struct timer_watcher watcher = { is_in_operation };

	if (run->leader)
		return;
	if (!*run->is_scouted) {
		*run->is_scouted = true;
		is_watching = !timers_watch(&watcher);
	}
	WRITE_ONCE(operating, current);
}

void scout_end_operation(const struct run *run)
{
	if (!run->leader)
		WRITE_ONCE(operating, NULL);
}

void scout_finish(void)
{
	if (is_watching)
		timers_unwatch();
	is_watching = false;
}
