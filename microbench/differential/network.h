/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The devices and addresses that every generated router has; docs/checking.md shows them. This
 * header also defines the values that the generator uses for flow labels and ids, so that they can
 * be told from values that the kernel chooses at random.
 */
#ifndef DIFFERENTIAL_NETWORK_H
#define DIFFERENTIAL_NETWORK_H

#include <arpa/inet.h>

#include <srv6/addr.h>

/* The values are the devices' interface indexes. Link N (p1, p2 and so on) has the index 10 + N. */
enum device {
	DEVICE_LO = 1,
	DEVICE_P1 = 11,
	DEVICE_P2,
	DEVICE_P3, /* a device with the offloads of a modern NIC */
	DEVICE_P4, /* a port of DEVICE_VRF */
	DEVICE_VLAN, /* a VLAN on top of p1 */
	DEVICE_P6, /* a device whose MTU is too small for IPv6 */
	DEVICE_VRF = 20,
	DEVICE_SECOND_VRF, /* a VRF with no ports */
	DEVICE_MISSING = 99,
};

/* The netfilter hooks, numbered like the kernel's NF_INET_ constants. */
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
/* The local port of a UDP socket on fd01::1 that is connected to port 7000 of fd02::2. */
#define CONNECTED_PORT 7002

#define NREMOTES 4
#define NPOLICIES 6
#define NSIDS 8
#define NSOURCES 3

/*
 * The generator takes each flow label or id from a range of OWN_VALUES values, which starts at one
 * of the constants below. The ranges are small, so that a value which the kernel chooses at random
 * seldom falls within them. Its TCP segments all have the window OWN_TCP_WINDOW.
 */
#define OWN_VALUES 8
#define OWN_LABELS 0xabc10U
/* The flow labels that seg6_flowlabel=1 derives from the generator's flow hashes. */
#define HASHED_LABELS 0xdef20U
#define OWN_FRAGMENT_IDS 0x5b5b5b00U
#define OWN_IPV4_IDS 0x5b00U
#define OWN_TCP_WINDOW 0x5b5b

/*
 * These macros format a prefix or an address as text. The text is valid until the end of the
 * enclosing block.
 */
#define PREFIX_TEXT(prefix) srv6_prefix_format(prefix, (char[SRV6_ADDR_TEXT]){})
#define ADDRESS_TEXT(address) srv6_addr_format(address, (char[SRV6_ADDR_TEXT]){})

static inline bool is_own_value(uint32_t value, uint32_t first)
{
	return value - first < OWN_VALUES;
}

const char *device_name(uint32_t index);

/*
 * These functions return the address of `host` in one of the test's networks. In their order, the
 * networks are: a directly connected link; a remote network behind a plain route; a network whose
 * traffic a seg6 route steers into SRv6; and a network that packets come from. address_sid()
 * returns one of the router's SIDs. `number` selects the network or the SID, and counts from 0.
 * Host 0 is the network's own address, and on a link host 1 is the router.
 */
struct srv6_addr address_on_link(int family, enum device device, uint8_t host);
struct srv6_addr address_remote(int family, unsigned int number, uint8_t host);
struct srv6_addr address_steered(int family, unsigned int number, uint8_t host);
struct srv6_addr address_source(int family, unsigned int number, uint8_t host);
struct srv6_addr address_sid(unsigned int number);
/* Returns the /24 (IPv4) or /48 (IPv6) that contains the address. */
struct srv6_prefix network_of(struct srv6_addr address);
/* Returns true if the IPv4 address is in 198.18.0.0/16, where the simulated remote hosts are. */
bool address_is_of_other_host(const uint8_t bytes[4]);

void mac_on_link(enum device device, uint8_t host, uint8_t mac[6]);

#endif
