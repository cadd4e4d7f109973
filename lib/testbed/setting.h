/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The kinds of setting that `srv6ctl testbed` changes and restores, such as an MTU or an offload.
 * Each kind is a struct of callbacks, listed in setting.c, and other code never tests which kind it
 * has.
 *
 * Values are text, and the file of saved state stores them unchanged. So a kind must keep accepting
 * every value that an older version may have saved.
 */
#ifndef LIB_TESTBED_SETTING_H
#define LIB_TESTBED_SETTING_H

#include <srv6/testbed.h>

/* The value of an address, a neighbour or a VLAN that does not exist. */
#define SETTING_NONE "none"

/*
 * The order in which settings are restored. Within a phase, the last one saved is restored first.
 */
enum restore_phase {
	RESTORE_MAC, /* first, since changing the MAC address flushes the device's neighbours */
	RESTORE_PLAIN,
	/*
	 * An interrupt exists only once its channel is restored, and only until RESTORE_LINK takes
	 * the link down.
	 */
	RESTORE_INTERRUPT,
	RESTORE_LINK,
	/* Last, since the pause settings that a driver accepts depend on the link's state. */
	RESTORE_PAUSE,
	NRESTORE_PHASES,
};

struct srv6_setting_kind {
	const char *name;
	/*
	 * An extended regular expression for the values that `get` can return. NULL allows any
	 * value.
	 */
	const char *form;
	/* Reads the machine's present value into `actual`. */
	int (*get)(struct srv6_nl *nl, const struct srv6_setting *setting,
		   char actual[SETTING_TEXT], struct srv6_error *err);
	/* Changes the machine's value to setting->value. */
	int (*set)(struct srv6_nl *nl, const struct srv6_setting *setting, struct srv6_error *err);
	/*
	 * Returns true if the value read is close enough to the wanted one. If NULL, both must be
	 * equal.
	 */
	bool (*fulfils)(const char *actual, const char *wanted);
	/*
	 * The driver reports the value that the link is using, so a change shows only after the
	 * link next comes up.
	 */
	bool follows_link;
	/*
	 * Which settings of this kind exist depends on the other settings, as interrupts depend on
	 * channels. So they are listed again and set in a second round, after all the others.
	 */
	bool is_set_last;
	bool is_optional; /* it is not an error if a driver does not support this setting */
	bool name_is_label; /* messages show only the setting's name, without its device and kind */
	enum restore_phase phase;
};

/* Defined in host.c. */
extern const struct srv6_setting_kind file_setting, link_setting, mtu_setting, mac_setting,
	address_setting, neighbour_setting, tunsrc_setting, vlan_setting;

/* Defined in driver.c. */
extern const struct srv6_setting_kind feature_setting, pause_setting, channels_setting,
	ring_setting;
/* Waits, with a timeout, until both NICs have carrier again after a change of their settings. */
void testbed_await_links(struct srv6_nl *nl, const struct srv6_testbed *testbed);

/* Defined in irq.c. */
extern const struct srv6_setting_kind irq_setting;
/*
 * Adds a setting that pins each of the device's interrupts to `cpu`. A device that is down has no
 * interrupts.
 */
void settings_add_interrupts(struct srv6_settings *settings, const char *dev, uint32_t cpu);

/* The rest are defined in setting.c. */

/* Returns the kind with this name. For an unknown name, returns a kind whose get and set fail. */
const struct srv6_setting_kind *setting_kind_named(const char *name);
/*
 * These two add a setting to the list, and set settings->out_of_memory if they fail. A NULL `value`
 * means that the setting is only saved and restored, and is not set.
 */
void settings_append(struct srv6_settings *settings, const struct srv6_setting *setting);
void settings_add(struct srv6_settings *settings, const struct srv6_setting_kind *kind,
		  const char *dev, const char *name, const char *value);
/* Returns true if the value matches the `form` of its kind, which `set` may take for granted. */
bool setting_is_well_formed(const struct srv6_setting *setting);
/* Returns true if the list has a setting with this kind, device and name, whatever its value. */
bool settings_contain(const struct srv6_settings *settings, const struct srv6_setting_kind *kind,
		      const char *dev, const char *name);
/*
 * Sets the value if the machine's differs, and reads it back to check that it took effect. A kind
 * with `follows_link` is not read back.
 */
int setting_apply(struct srv6_nl *nl, const struct srv6_setting *setting, struct srv6_error *err);

SRV6_PRINTF(2, 3) void setting_format(char text[SETTING_TEXT], const char *format, ...);

static inline const char *on_or_off(bool on)
{
	return on ? "on" : "off";
}

#endif
