// SPDX-License-Identifier: GPL-2.0-only
/*
 * Lets a long-running subcommand, such as ping, stop early on a signal and still print its results.
 */
#include "cli.h"

static volatile sig_atomic_t stop;

static void ask_to_stop(int signal)
{
	stop = 1;
}

const volatile sig_atomic_t *catch_stop_signals(void)
{
	static const int signals[] = { SIGINT, SIGTERM, SIGHUP };
	/*
	 * SA_RESETHAND restores the default action, so repeating the signal ends the program at
	 * once.
	 */
	const struct sigaction action = { .sa_handler = ask_to_stop,
					  .sa_flags = SA_RESETHAND | SA_RESTART };

	for (size_t i = 0; i < ARRAY_SIZE(signals); i++)
		sigaction(signals[i], &action, NULL);
	return &stop;
}
