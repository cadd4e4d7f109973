/* SPDX-License-Identifier: GPL-2.0-only */
/* The parts of `srv6ctl testbed`. */
#ifndef CLI_TESTBED_H
#define CLI_TESTBED_H

#include <srv6/testbed.h>

#include "cli.h"

/* Reads the options of `up`, and checks them against this machine. */
int testbed_parse(struct cli *cli, struct srv6_testbed *testbed);

/* Checks and prints the settings that have a value. Returns how many of them differ, or -1. */
int testbed_report(const struct cli *cli, const struct srv6_settings *settings,
		   const struct srv6_hazards *hazards);

#endif
