/* SPDX-License-Identifier: GPL-2.0-only */
/* Declarations that the source files of `srv6ctl testbed` share. */
#ifndef CLI_TESTBED_H
#define CLI_TESTBED_H

#include <srv6/testbed.h>

#include "cli.h"

/*
 * Parses the options of `testbed up`, and checks that the devices and the CPU exist on this
 * machine.
 */
int testbed_parse(struct cli *cli, struct srv6_testbed *testbed);

/*
 * Compares each setting that has a value with the machine's current value, and prints the result.
 * Returns the number of settings that differ, or -1.
 */
int testbed_report(const struct cli *cli, const struct srv6_settings *settings,
		   const struct srv6_hazards *hazards);

#endif
