// SPDX-License-Identifier: GPL-2.0-only
/* Drives the module's `meter` file, whose commands <srv6bench/abi.h> describes. */
#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>

#include "agent/meter.h"
#include "agent/module.h"

int meter_open(struct meter *meter, struct srv6_error *err)
{
	void *totals;

	*meter = (struct meter){};
	if (!module_is_held())
		return 0;
	meter->file = open("/proc/net/" SRV6BENCH_NAME "/meter", O_RDWR | O_CLOEXEC);
	if (meter->file < 0)
		return errno == EOPNOTSUPP ?
			       0 :
			       srv6_refused(err, errno, "cannot open the module's meter");
	totals = mmap(NULL, sizeof(*meter->totals), PROT_READ, MAP_SHARED | MAP_POPULATE,
		      meter->file, 0);
	if (totals == MAP_FAILED) {
		srv6_refused(err, errno, "cannot map the module's meter");
		close(meter->file);
		return -1;
	}
	meter->totals = totals;
	return 0;
}

static int send_command(struct meter *meter, char command, struct srv6_error *err)
{
	const bool is_started = command == SRV6BENCH_METER_START;

	if (!meter->totals || meter->is_started == is_started)
		return 0;
	meter->is_started = is_started;
	if (write(meter->file, &command, 1) == 1)
		return 0;
	if (errno == EAGAIN)
		return 1;
	if (errno == EOVERFLOW)
		return srv6_refused(err, 0, SRV6BENCH_TOO_MUCH_WORK);
	return srv6_refused(err, errno, "cannot count the deferred work");
}

int meter_start(struct meter *meter, struct srv6_error *err)
{
	return send_command(meter, SRV6BENCH_METER_START, err);
}

int meter_stop(struct meter *meter, struct srv6_error *err)
{
	return send_command(meter, SRV6BENCH_METER_STOP, err);
}

int meter_stop_strictly(struct meter *meter, struct srv6_error *err)
{
	return send_command(meter, SRV6BENCH_METER_STOP_STRICTLY, err);
}

void meter_close(struct meter *meter, uint32_t batch, struct probe_result *result)
{
	if (!meter->totals)
		return;
	/*
	 * The total includes a little of RCU's own work, which should not be reported. Divide
	 * before multiplying, so that less than one clock unit per operation is rounded down to 0.
	 */
	if (meter->operations)
		result->deferred = meter->totals->total / meter->operations * batch;
	result->deferred_of = meter->operations;
	munmap((void *)meter->totals, sizeof(*meter->totals));
	close(meter->file);
	*meter = (struct meter){};
}
