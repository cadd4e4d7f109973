/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The library behind `srv6ctl testbed`. It sets this machine up to forward a traffic generator's
 * packets from one NIC to another on a single CPU. The set-up is a list of settings, each of which
 * can be read, set and restored. The old values are saved in a file before anything is changed, so
 * even a set-up that failed or was killed can be undone.
 */
#ifndef SRV6_TESTBED_H
#define SRV6_TESTBED_H

#include <limits.h>

#include <srv6/json.h>
#include <srv6/link.h>

/*
 * The addresses on the input link and the output link. The IPv6 addresses are the same as SRPerf's.
 */
#define TESTBED_IN6 "12:1::2"
#define TESTBED_OUT6 "12:2::2"
#define TESTBED_NEXT_HOP6 "12:2::1"
#define TESTBED_IN4 "198.18.1.2"
#define TESTBED_OUT4 "198.18.2.2"
#define TESTBED_NEXT_HOP4 "198.18.2.1"
/*
 * The outer source address. No device has this address, so a packet can carry it only if the kernel
 * has used tunsrc, and has not selected a source by itself.
 */
#define TESTBED_TUNSRC "12:3::2"
#define TESTBED_VLAN_DEV "testbed-vlan"

/* The additional addresses that SRPerf's traffic generator expects. */
#define SRPERF_IN_MAC "00:00:00:00:22:11"
#define SRPERF_OUT_MAC "00:00:00:00:22:22"
#define SRPERF_PEER_MAC "00:00:00:00:11:22"
#define SRPERF_IN4 "10.10.1.2"
#define SRPERF_OUT4 "10.10.2.2"
#define SRPERF_NEXT_HOP4 "10.10.2.1"

/*
 * The MTU of the output device. It has room for a 1500-byte packet with the longest possible SRH.
 */
#define TESTBED_MTU 4000

/* The options of `srv6ctl testbed up`. */
struct srv6_testbed {
	char in[IFNAMSIZ], out[IFNAMSIZ];
	char peer_mac[18]; /* the MAC address of the traffic generator's receiving port */
	uint32_t cpu, ring;
	uint32_t vlan; /* the VLAN id on the input device; 0 for no VLAN */
	bool reorder_hdr;
	bool srperf;
	bool has_mtu; /* if false, the MTU of the output device is not changed */
	uint32_t mtu;
};

#define SETTING_TEXT 1024
/*
 * The buffer size for a device name in which every byte is escaped as \xNN, as it may be in the
 * saved state.
 */
#define SETTING_WORD (4 * IFNAMSIZ)

struct srv6_setting_kind;

/*
 * One setting of the machine. `kind_name`, `dev` and `name` together identify it, and `dev` and
 * `name` may be empty.
 */
struct srv6_setting {
	const struct srv6_setting_kind *kind;
	/*
	 * The kind is also stored by name, because a saved state may have a kind that only a newer
	 * srv6ctl knows.
	 */
	char kind_name[SETTING_WORD];
	char dev[SETTING_WORD];
	char name[SETTING_TEXT];
	/*
	 * If false, the testbed has no value for this setting. The setting is only saved and
	 * restored, because changing another setting affects it.
	 */
	bool has_value;
	char value[SETTING_TEXT];
};

struct srv6_settings {
	struct srv6_setting *all;
	size_t count;
	bool out_of_memory; /* some settings could not be added to the list */
};

void srv6_settings_free(struct srv6_settings *settings);

enum srv6_setting_state {
	SRV6_SETTING_OK,
	SRV6_SETTING_DIFFERS,
	SRV6_SETTING_LACKING, /* this machine or driver does not have the setting */
	SRV6_SETTING_UNKNOWN, /* we lack the permission to read the setting */
	/* The value differs, but it may be stale, because the link is not up. */
	SRV6_SETTING_PENDING,
};

/* Reads the machine's current value into `actual`, and compares it with setting->value. */
enum srv6_setting_state srv6_setting_check(struct srv6_nl *nl, const struct srv6_setting *setting,
					   char actual[SETTING_TEXT]);
/* Formats the setting's name for use in messages, such as "eth0 feature rx-gro". */
const char *srv6_setting_label(const struct srv6_setting *setting, char text[PATH_MAX]);
/*
 * Returns a new JSON object {kind, dev, name, value} for a setting that has a value. Returns NULL
 * if memory runs out.
 */
json_t *srv6_setting_to_json(const struct srv6_setting *setting);

/*
 * Fills `wanted` with the settings that the testbed needs, in the order in which they must be set.
 */
int srv6_testbed_wanted(const struct srv6_testbed *testbed, struct srv6_settings *wanted,
			struct srv6_error *err);

#define SRV6_MAX_HAZARDS 16

/* Warnings about conditions that would distort a measurement, but that srv6ctl does not change. */
struct srv6_hazards {
	char texts[SRV6_MAX_HAZARDS][256];
	size_t count;
};

void srv6_testbed_hazards(struct srv6_nl *nl, const struct srv6_testbed *testbed,
			  struct srv6_hazards *hazards);
/*
 * Fails if the set-up could cut off access to the machine, because a default route or an SSH
 * session uses an affected device.
 */
int srv6_testbed_check_safe(struct srv6_nl *nl, const struct srv6_testbed *testbed,
			    struct srv6_error *err);

/*
 * The state that `testbed up` saves for `testbed down`. Each network namespace has its own state.
 */
struct srv6_testbed_state {
	struct srv6_testbed testbed;
	struct srv6_settings saved; /* the settings' original values; the caller frees them */
};

/*
 * Loads this namespace's saved state. Returns 1 on success, 0 if no testbed is up, or -1 on an
 * error.
 */
int srv6_testbed_load(struct srv6_testbed_state *state, struct srv6_error *err);
/* Loads a saved state from the file at `path`. */
int srv6_testbed_read(const char *path, struct srv6_testbed_state *state, struct srv6_error *err);

/*
 * Takes a lock that excludes any other `testbed up` or `testbed down` until this process ends. Call
 * it before srv6_testbed_up() or srv6_testbed_restore().
 */
int srv6_testbed_lock(struct srv6_error *err);

typedef void srv6_setting_failure(const struct srv6_setting *setting, const struct srv6_error *why);

/*
 * Saves the current settings, applies the testbed's settings, and waits for the links to come back
 * up. A repeated call keeps the values that the first call saved. A setting that cannot be applied
 * is passed to `on_failure`, and does not make the call fail.
 */
int srv6_testbed_up(struct srv6_nl *nl, const struct srv6_testbed *testbed,
		    srv6_setting_failure *on_failure, struct srv6_error *err);
/*
 * Restores the saved settings, and continues past any that fail. The saved state is deleted only if
 * every setting was restored.
 */
int srv6_testbed_restore(struct srv6_nl *nl, const struct srv6_settings *saved,
			 struct srv6_error *err);

#endif
