// SPDX-License-Identifier: GPL-2.0-only
/*
 * The entry points of srv6bench.ko, which times FIB look-ups and packet forwarding. srv6bench(4)
 * describes its interface. To follow a run through the code, start at control_write() in files.c,
 * then read probe.c and the file of the probe itself.
 */
#include <linux/module.h>

#include "clock.h"
#include "emulator.h"
#include "files.h"
#include "isolation.h"
#include "observer.h"
#include "sink.h"

static int __init srv6bench_init(void)
{
	int err;

	err = clock_init();
	if (err)
		return err;
	err = isolation_init();
	if (err)
		return err;
	err = sink_init();
	if (err)
		goto exit_isolation;
	err = bench_files_init();
	if (err)
		goto exit_sink;
	err = observer_init();
	if (err)
		goto exit_files;
	emulator_init();
	return 0;

exit_files:
	bench_files_exit();
exit_sink:
	sink_exit();
exit_isolation:
	isolation_exit();
	return err;
}

static void __exit srv6bench_exit(void)
{
	observer_exit();
	bench_files_exit();
	sink_exit();
	isolation_exit();
	emulator_exit();
}

module_init(srv6bench_init);
module_exit(srv6bench_exit);

MODULE_DESCRIPTION("Times FIB look-ups and packet forwarding");
MODULE_LICENSE("GPL");
MODULE_VERSION(SRV6BENCH_MODULE_VERSION);
