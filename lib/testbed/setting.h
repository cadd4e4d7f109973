/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The kinds of setting. Each is a row of operations, listed in setting.c; code outside a row never
 * asks which kind it has. Values are text, and the saved state stores them as they are, so a kind
 * must go on taking every text that it has ever given.
 */
#ifndef LIB_TESTBED_SETTING_H
#define LIB_TESTBED_SETTING_H

#include <srv6/testbed.h>

/* The value of an address, a neighbour or a VLAN that does not exist. */
#define SETTING_NONE "none"

/* Settings are restored phase by phase, and within a phase in the reverse of their saving. */
enum restore_phase {
	RESTORE_MAC, /* a change of it drops the device's neighbours */
	RESTORE_PLAIN,
	RESTORE_INTERRUPT, /* exists once its channel is back, and only until its link goes down */
	RESTORE_LINK,
	RESTORE_PAUSE, /* which settings a driver takes depends on whether the link is up */
	NRESTORE_PHASES,
};

struct srv6_setting_kind {
	const char *name;
	/* The values that `get` can give, as an extended regular expression. NULL stands for any. */
	const char *form;
	/* Reads what the machine has now. */
	int (*get)(struct srv6_nl *nl, const struct srv6_setting *setting,
		   char actual[SETTING_TEXT], struct srv6_error *err);
	/* Gives the machine setting->value. */
	int (*set)(struct srv6_nl *nl, const struct srv6_setting *setting, struct srv6_error *err);
	/* Whether a value that was read will do for the one wanted. NULL asks for the same text. */
	bool (*fulfils)(const char *actual, const char *wanted);
	/* The driver reports what the link has, which follows a change only at the next link-up. */
	bool follows_link;
	/* Which ones exist depends on the other settings, so they are listed again after those. */
	bool is_set_last;
	bool is_optional; /* a driver may lack it */
	bool name_is_label; /* the name says all, without the kind's */
	enum restore_phase phase;
};

/* host.c */
extern const struct srv6_setting_kind file_setting, link_setting, mtu_setting, mac_setting,
	address_setting, neighbour_setting, tunsrc_setting, vlan_setting;

/* driver.c */
extern const struct srv6_setting_kind feature_setting, pause_setting, channels_setting,
	ring_setting;
/* Waits, up to a limit, until each NIC has its link back after a change of its settings. */
void testbed_await_links(struct srv6_nl *nl, const struct srv6_testbed *testbed);

/* irq.c */
extern const struct srv6_setting_kind irq_setting;
/* Adds a setting for each of the device's interrupts. It has none while it is down. */
void settings_add_interrupts(struct srv6_settings *settings, const char *dev, uint32_t cpu);

/* setting.c */

/* An unknown name gives a kind that fails whenever it is read or set. */
const struct srv6_setting_kind *setting_kind_named(const char *name);
/*
 * These two set settings->out_of_memory if they fail. A NULL value is for one that is only saved.
 */
void settings_append(struct srv6_settings *settings, const struct srv6_setting *setting);
void settings_add(struct srv6_settings *settings, const struct srv6_setting_kind *kind,
		  const char *dev, const char *name, const char *value);
/* Whether its value has the form of its kind. `set` may assume that. */
bool setting_is_well_formed(const struct srv6_setting *setting);
/* Whether the list has that setting, with whatever value. */
bool settings_contain(const struct srv6_settings *settings, const struct srv6_setting_kind *kind,
		      const char *dev, const char *name);
/*
 * Sets it if it differs, and makes sure that it took, unless that shows only once the link is up.
 */
int setting_apply(struct srv6_nl *nl, const struct srv6_setting *setting, struct srv6_error *err);

SRV6_PRINTF(2, 3) void setting_format(char text[SETTING_TEXT], const char *format, ...);

static inline const char *on_or_off(bool on)
{
	return on ? "on" : "off";
}

#endif
