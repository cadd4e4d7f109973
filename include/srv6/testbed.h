/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The machine under test, as a list of settings: each can be read, set, saved and restored.
 * In JSON a setting is {kind, dev, name, value}, all strings.
 */
#ifndef SRV6_TESTBED_H
#define SRV6_TESTBED_H

#include <srv6/json.h>
#include <srv6/link.h>

/* The IPv6 ones are SRPerf's. */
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

#define SETTING_TEXT 1024

struct srv6_testbed {
	char in[IFNAMSIZ], out[IFNAMSIZ];
	char peer_mac[18];
	uint32_t cpu, ring, vlan;
	uint32_t mtu; /* of the output; 0 leaves it alone */
	bool reorder_hdr;
	bool srperf;
};

const char *srv6_setting_text(const json_t *setting, const char *key);
/* What is absent reads as "none". */
int srv6_setting_get(struct srv6_nl *nl, const json_t *setting, char value[SETTING_TEXT],
		     struct srv6_error *err);
/* To its value, and makes sure that it took, unless that shows only once the link is up. */
int srv6_setting_set(struct srv6_nl *nl, const json_t *setting, struct srv6_error *err);

enum srv6_setting_state {
	SRV6_SETTING_OK,
	SRV6_SETTING_DIFFERS,
	SRV6_SETTING_LACKING, /* this machine or driver has no such setting */
	SRV6_SETTING_UNKNOWN, /* we may not read it */
	SRV6_SETTING_PENDING, /* it reads otherwise, but cannot be known until the link is up */
};

/* Reads the setting, and compares it with its value. */
enum srv6_setting_state srv6_setting_check(struct srv6_nl *nl, const json_t *setting,
					   char actual[SETTING_TEXT]);
/* Appends the names of a device's interrupts. It has none while it is down. */
void srv6_list_interrupts(const char *dev, json_t *names);

/* The settings wanted, in order. One without a value is only to be saved, since another changes it. */
json_t *srv6_testbed_plan(const struct srv6_testbed *testbed);
/* Waits, up to a limit, until each NIC has its link back after a change of its settings. */
void srv6_testbed_await_links(struct srv6_nl *nl, const struct srv6_testbed *testbed);
/* Sentences on what would spoil a result. */
json_t *srv6_testbed_hazards(struct srv6_nl *nl, const struct srv6_testbed *testbed);
/* Fails if the set-up could cut the machine off. */
int srv6_testbed_check_safe(struct srv6_nl *nl, const struct srv6_testbed *testbed,
			    struct srv6_error *err);

/* The saved state of this network namespace: {format, testbed, saved}. */
int srv6_testbed_lock(struct srv6_error *err);
/* Returns 1 and a new array of saved settings, 0 if the testbed is not up, or -1. */
int srv6_testbed_load(struct srv6_testbed *testbed, json_t **saved, struct srv6_error *err);
/* Adds to `saved` the present value of each planned setting that it lacks, and stores it. */
int srv6_testbed_save(struct srv6_nl *nl, const struct srv6_testbed *testbed, const json_t *plan,
		      json_t *saved, struct srv6_error *err);
/* Goes on after a failure, and keeps the saved state unless all is restored. */
int srv6_testbed_restore(struct srv6_nl *nl, const json_t *saved, struct srv6_error *err);

#endif
