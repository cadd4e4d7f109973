/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The testbed: this machine, set up to forward a tester's packets from one NIC to another on one
 * CPU. The set-up is a list of settings, each of which can be read, set and restored. Before any is
 * changed its value is saved in a file, so a set-up that failed or was killed can be undone too.
 */
#ifndef SRV6_TESTBED_H
#define SRV6_TESTBED_H

#include <limits.h>

#include <srv6/json.h>
#include <srv6/link.h>

/* The addresses of the two links. The IPv6 ones are those that SRPerf uses. */
#define TESTBED_IN6 "12:1::2"
#define TESTBED_OUT6 "12:2::2"
#define TESTBED_NEXT_HOP6 "12:2::1"
#define TESTBED_IN4 "198.18.1.2"
#define TESTBED_OUT4 "198.18.2.2"
#define TESTBED_NEXT_HOP4 "198.18.2.1"
/* On no device, so that a source that the kernel chose cannot pass for it. */
#define TESTBED_TUNSRC "12:3::2"
#define TESTBED_VLAN_DEV "testbed-vlan"

/* What SRPerf's tester expects besides. */
#define SRPERF_IN_MAC "00:00:00:00:22:11"
#define SRPERF_OUT_MAC "00:00:00:00:22:22"
#define SRPERF_PEER_MAC "00:00:00:00:11:22"
#define SRPERF_IN4 "10.10.1.2"
#define SRPERF_OUT4 "10.10.2.2"
#define SRPERF_NEXT_HOP4 "10.10.2.1"

/* Of the output: room for 1500 bytes under the longest SRH. */
#define TESTBED_MTU 4000

/* The options of `srv6ctl testbed up`. */
struct srv6_testbed {
	char in[IFNAMSIZ], out[IFNAMSIZ];
	char peer_mac[18]; /* of the tester's receiving port */
	uint32_t cpu, ring;
	uint32_t vlan; /* on the input; 0 for none */
	bool reorder_hdr;
	bool srperf;
	bool has_mtu; /* otherwise the output's is left alone */
	uint32_t mtu;
};

#define SETTING_TEXT 1024
/* Room for a device's name with every byte spelled \xNN, as the saved state may have it. */
#define SETTING_WORD (4 * IFNAMSIZ)

struct srv6_setting_kind;

/* kind_name, dev and name tell one setting from another. The last two may be empty. */
struct srv6_setting {
	const struct srv6_setting_kind *kind;
	char kind_name
		[SETTING_WORD]; /* a saved state may name a kind that only a newer srv6ctl has */
	char dev[SETTING_WORD];
	char name[SETTING_TEXT];
	bool has_value; /* otherwise it is only saved, because another setting changes it */
	char value[SETTING_TEXT];
};

struct srv6_settings {
	struct srv6_setting *all;
	size_t count;
	bool out_of_memory; /* some could not be added */
};

void srv6_settings_free(struct srv6_settings *settings);

enum srv6_setting_state {
	SRV6_SETTING_OK,
	SRV6_SETTING_DIFFERS,
	SRV6_SETTING_LACKING, /* this machine or driver has no such setting */
	SRV6_SETTING_UNKNOWN, /* we may not read it */
	SRV6_SETTING_PENDING, /* it reads otherwise, but cannot be known until the link is up */
};

/* Reads the setting into `actual`, and compares that with its value. */
enum srv6_setting_state srv6_setting_check(struct srv6_nl *nl, const struct srv6_setting *setting,
					   char actual[SETTING_TEXT]);
/* What a message calls it, such as "eth0 feature rx-gro". */
const char *srv6_setting_label(const struct srv6_setting *setting, char text[PATH_MAX]);
/* {kind, dev, name, value}, of a setting that has a value. NULL without memory. */
json_t *srv6_setting_to_json(const struct srv6_setting *setting);

/* The settings that the testbed needs, in the order in which they are set. */
int srv6_testbed_wanted(const struct srv6_testbed *testbed, struct srv6_settings *wanted,
			struct srv6_error *err);

#define SRV6_MAX_HAZARDS 16

/* Sentences on what would spoil a result, and is not ours to change. */
struct srv6_hazards {
	char texts[SRV6_MAX_HAZARDS][256];
	size_t count;
};

void srv6_testbed_hazards(struct srv6_nl *nl, const struct srv6_testbed *testbed,
			  struct srv6_hazards *hazards);
/* Fails if the set-up could cut the machine off. */
int srv6_testbed_check_safe(struct srv6_nl *nl, const struct srv6_testbed *testbed,
			    struct srv6_error *err);

/* What `up` keeps for `down`. There is one for each network namespace. */
struct srv6_testbed_state {
	struct srv6_testbed testbed;
	struct srv6_settings saved; /* with their earlier values; for the caller to free */
};

/* Returns 1 and this namespace's state, 0 if its testbed is not up, or -1. */
int srv6_testbed_load(struct srv6_testbed_state *state, struct srv6_error *err);
/* The state in any file. */
int srv6_testbed_read(const char *path, struct srv6_testbed_state *state, struct srv6_error *err);

/* Excludes any other `up` or `down`, until the process ends. The next two need it. */
int srv6_testbed_lock(struct srv6_error *err);

typedef void srv6_setting_failure(const struct srv6_setting *setting, const struct srv6_error *why);

/*
 * Saves, sets, and waits for the links to come back. It may be repeated, and keeps the values that
 * it saved first. A setting that cannot be set does not fail it, but is passed to `on_failure`.
 */
int srv6_testbed_up(struct srv6_nl *nl, const struct srv6_testbed *testbed,
		    srv6_setting_failure *on_failure, struct srv6_error *err);
/* Goes on after a failure, and keeps the saved state unless all is restored. */
int srv6_testbed_restore(struct srv6_nl *nl, const struct srv6_settings *saved,
			 struct srv6_error *err);

#endif
