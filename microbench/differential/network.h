/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The devices and addresses that every generated router has. docs/checking.md shows them. The
 * generator also marks its own values, so that those which the kernel draws at random can be told.
 */
#ifndef DIFFERENTIAL_NETWORK_H
#define DIFFERENTIAL_NETWORK_H

#include <arpa/inet.h>

#include <srv6/addr.h>

/* By their indexes. Link N has the index 10 + N. */
enum device {
	DEVICE_LO = 1,
	DEVICE_P1 = 11,
	DEVICE_P2,
	DEVICE_P3, /* has offloads */
	DEVICE_P4, /* is in the VRF */
	DEVICE_VLAN, /* on p1 */
	DEVICE_P6, /* has too small an MTU for IPv6 */
	DEVICE_VRF = 20,
	DEVICE_SECOND_VRF, /* has no port */
	DEVICE_MISSING = 99,
};

/* As the kernel's NF_INET_ numbers. */
enum hook {
	HOOK_PREROUTING,
	HOOK_INPUT,
	HOOK_FORWARD,
	HOOK_OUTPUT,
	HOOK_POSTROUTING,
	NHOOKS,
};

extern const char *const hook_names[NHOOKS];

#define VLAN_ID 100
#define VRF_TABLE 100
#define SECOND_VRF_TABLE 101
#define OTHER_TABLE 200
#define MISSING_TABLE 250
#define LISTENING_PORT 7000
#define SENDING_PORT 7001
#define CONNECTED_PORT 7002 /* of a UDP socket from fd01::1 to port 7000 of fd02::2 */

#define NREMOTES 4
#define NPOLICIES 6
#define NSIDS 8
#define NSOURCES 3

/* Each is the first of OWN_VALUES values. They are few, so that a random value is seldom one of them. */
#define OWN_VALUES 8
#define OWN_LABELS 0xabc10U
#define HASHED_LABELS 0xdef20U /* that seg6_flowlabel=1 makes of the generator's flow hashes */
#define OWN_FRAGMENT_IDS 0x5b5b5b00U
#define OWN_IPV4_IDS 0x5b00U
#define OWN_TCP_WINDOW 0x5b5b

/* A prefix's text, or for a whole address the address's. It lasts until the end of the block. */
#define PREFIX_TEXT(prefix) srv6_prefix_format(prefix, (char[SRV6_ADDR_TEXT]){})
#define ADDRESS_TEXT(address) srv6_addr_format(address, (char[SRV6_ADDR_TEXT]){})

static inline bool is_own_value(uint32_t value, uint32_t first)
{
	return value - first < OWN_VALUES;
}

const char *device_name(uint32_t index);

/* In each of these, `number` counts from 0. Host 0 gives the prefix, which network_of() completes. */
struct srv6_addr address_on_link(int family, enum device device, uint8_t host); /* host 1 is ours */
struct srv6_addr address_remote(int family, unsigned int number, uint8_t host);
struct srv6_addr address_steered(int family, unsigned int number, uint8_t host);
struct srv6_addr address_source(int family, unsigned int number, uint8_t host);
struct srv6_addr address_sid(unsigned int number);
/* The /24 or /48 around an address. */
struct srv6_prefix network_of(struct srv6_addr address);
/* Whether it is one of the IPv4 addresses that other hosts send from. */
bool address_is_of_other_host(const uint8_t bytes[4]);

void mac_on_link(enum device device, uint8_t host, uint8_t mac[6]);

#endif
