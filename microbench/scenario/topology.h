/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The devices and addresses of the router that every packet scenario builds. Its IPv6 addresses
 * are those that the SRPerf benchmark uses.
 *
 *   SENDER --> in [ router ] out --> NEXT_HOP --> first segment --> DESTINATION
 */
#ifndef MICROBENCH_SCENARIO_TOPOLOGY_H
#define MICROBENCH_SCENARIO_TOPOLOGY_H

#include <linux/if_ether.h>

#include <srv6/testbed.h>

#define IN_DEV "in"
#define OUT_DEV "out"
#define VLAN_DEV "vlan" /* a VLAN device on top of IN_DEV */

#define SENDER6 "12:1::1"
#define IN6 TESTBED_IN6
#define OUT6 TESTBED_OUT6
#define NEXT_HOP6 TESTBED_NEXT_HOP6
#define LINK_LOCAL_GATEWAY "fe80::1" /* the gateway of the routes of an IPv6 table */
#define DESTINATION6 "b::2"
#define DESTINATION_NET6 "b::/64"

#define SENDER4 "198.18.1.1"
#define IN4 TESTBED_IN4
#define OUT4 TESTBED_OUT4
#define NEXT_HOP4 TESTBED_NEXT_HOP4
#define DESTINATION4 "198.19.0.2"
#define DESTINATION_NET4 "198.19.0.0/16"

#define TUNSRC TESTBED_TUNSRC

/*
 * The decoy device exists only for the untimed test packets of cases.h. Every route except the
 * correct one leads to it.
 */
#define DECOY_DEV "decoy"
#define DECOY6 "12:4::2"
#define DECOY4 "198.18.4.2"
#define VIA_DECOY6 " via 12:4::1 dev " DECOY_DEV
#define VIA_DECOY4 " via 198.18.4.1 dev " DECOY_DEV
/*
 * The test packets of cases.h use flow 1, whose destination is one above DESTINATION4. End.DX4 has
 * DESTINATION4 as its next hop, so this shows whether the kernel routes by that next hop or by the
 * packet's destination.
 */
#define CASE_FLOW 1
#define CASE_DESTINATION4 "198.19.0.3"

/* The segments are f1::, f2::, and so on. */
#define FIRST_SEGMENT 0xf1
#define SEGMENT_NET "f1::/16"
#define SEGMENT_ROUTE SEGMENT_NET " via " NEXT_HOP6 " dev " OUT_DEV

/*
 * This router's own SID. It is in the same locator block as the first segment, f1::. In the
 * containers of compressed SIDs, 0x100 is this router and 0x200 is the next node.
 */
#define SID "f1:0:100::"
#define SID_CONTAINER "f1:0:100:200::"
#define SID_SHIFTED "f1:0:200::"
#define SID_FULL_CONTAINER "f1:0:100:200:300:400:500:601"
#define SID_FULL_SHIFTED "f1:0:200:300:400:500:601:0"
#define SID_TABLE_NUMBER 8986
#define SID_TABLE TEXT_OF(SID_TABLE_NUMBER)
#define VRF_DEV "srv6bench"
#define VRF_LINE "vrf add " VRF_DEV " table " SID_TABLE "\n"

/*
 * When a route has several paths, the last byte of path N's gateway is FIRST_GATEWAY + N. The
 * router's own address has a lower last byte, so no gateway equals it.
 */
#define FIRST_GATEWAY 100
/* The index of the byte in a next hop's MAC address that holds the number of its path. */
#define PATH_BYTE_OF_MAC 3

#define HMAC_KEY 8754
#define HMAC_SECRET "srv6bench"
#define HMAC_KEY_LINE "hmac set " TEXT_OF(HMAC_KEY) " sha256\n"
#define HMAC_OPTION "CONFIG_IPV6_SEG6_HMAC"
#define HMAC_MAX_SEGMENTS 14 /* the most that fit in the kernel's buffer for the HMAC's input */

struct topology_macs {
	uint8_t sender[ETH_ALEN], in[ETH_ALEN], out[ETH_ALEN], next_hop[ETH_ALEN];
};

/* The MAC addresses used in a private network namespace. A real testbed has its own addresses. */
extern const struct topology_macs topology_standard_macs;

/* These three functions parse one of the constants above. They abort if the text is invalid. */
struct srv6_prefix topology_prefix(const char *text);
struct srv6_addr topology_address(const char *text);
struct in6_addr topology_address6(const char *text);
/* Returns the segment at `index`, counting from 0 in the order that a packet visits them. */
struct in6_addr topology_segment(unsigned int index);
/*
 * When a route has several paths, each path has its own gateway. If the route encapsulates, each
 * path also has its own first segment, whose last byte is the path's number.
 */
struct srv6_addr topology_gateway(int family, uint8_t path);
struct in6_addr topology_segment_of_path(unsigned int index, uint8_t path);

#endif
