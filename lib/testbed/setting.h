/* SPDX-License-Identifier: GPL-2.0-only */
/* The kinds of setting. */
#ifndef LIB_TESTBED_SETTING_H
#define LIB_TESTBED_SETTING_H

#include <srv6/testbed.h>

struct setting {
	struct srv6_nl *nl;
	const char *dev, *name;
};

typedef int setting_getter(const struct setting *setting, char value[SETTING_TEXT],
			   struct srv6_error *err);
typedef int setting_setter(const struct setting *setting, const char *value,
			   struct srv6_error *err);

setting_getter feature_get, pause_get, channels_get, ring_get, irq_get;
setting_setter feature_set, pause_set, channels_set, ring_set, irq_set;
bool ring_fulfils(const char *actual, const char *wanted);

/* Settings are restored phase by phase, and within a phase in the reverse of their saving. */
enum restore_phase {
	RESTORE_MAC, /* a change of it drops the device's neighbours */
	RESTORE_PLAIN,
	RESTORE_INTERRUPT, /* exists once its channel is back, and only until its link goes down */
	RESTORE_LINK,
	RESTORE_PAUSE, /* which settings a driver takes depends on whether the link is up */
	NRESTORE_PHASES,
};

enum restore_phase setting_phase(const json_t *setting);

#endif
