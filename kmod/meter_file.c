// SPDX-License-Identifier: GPL-2.0-only
/*
 * Implements the `meter` file. The meter's totals are in a page that user space can mmap(), so that
 * the agent can read them around a timed window without a system call.
 */
#include <linux/sched.h>
#include <linux/uaccess.h>
#include <linux/vmalloc.h>

#include "meter.h"
#include "meter_file.h"

static struct {
	struct srv6bench_meter *totals;
	const struct task_struct *task;
	int cpu;
	bool is_started;
} opener;

int meter_file_open(void)
{
	int err;

	opener.totals = vmalloc_user(PAGE_SIZE);
	if (!opener.totals)
		return -ENOMEM;
	opener.task = current;
	opener.cpu = raw_smp_processor_id();
	opener.is_started = false;
	err = meter_open(opener.totals, true);
	if (err)
		vfree(opener.totals);
	return err;
}

void meter_file_release(void)
{
	meter_close();
	vfree(opener.totals);
}

ssize_t meter_file_write(struct file *file, const char __user *buf, size_t len, loff_t *pos)
{
	char command;

	if (current != opener.task || raw_smp_processor_id() != opener.cpu)
		return -EPERM;
	if (len != 1 || get_user(command, buf))
		return -EINVAL;
	if (command == SRV6BENCH_METER_START && !opener.is_started) {
		opener.is_started = true;
		meter_settle();
		meter_start();
		return len;
	}
	if (!opener.is_started ||
	    (command != SRV6BENCH_METER_STOP && command != SRV6BENCH_METER_STOP_STRICTLY))
		return -EINVAL;
	opener.is_started = false;
	return meter_stop(command == SRV6BENCH_METER_STOP_STRICTLY) ?: len;
}

int meter_file_mmap(struct file *file, struct vm_area_struct *area)
{
	return remap_vmalloc_range(area, opener.totals, area->vm_pgoff);
}
