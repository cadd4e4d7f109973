/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The router that every packet scenario builds. Its IPv6 addresses are SRPerf's.
 *
 *   SENDER --> in [ router ] out --> NEXT_HOP --> first segment --> DESTINATION
 */
#ifndef MICROBENCH_SCENARIO_TOPOLOGY_H
#define MICROBENCH_SCENARIO_TOPOLOGY_H

#include <linux/if_ether.h>

#include <srv6/testbed.h>

#define IN_DEV "in"
#define OUT_DEV "out"
#define VLAN_DEV "vlan" /* on IN_DEV */

#define SENDER6 "12:1::1"
#define IN6 TESTBED_IN6
#define OUT6 TESTBED_OUT6
#define NEXT_HOP6 TESTBED_NEXT_HOP6
#define LINK_LOCAL_GATEWAY "fe80::1" /* of a table's routes */
#define DESTINATION6 "b::2"
#define DESTINATION_NET6 "b::/64"

#define SENDER4 "198.18.1.1"
#define IN4 TESTBED_IN4
#define OUT4 TESTBED_OUT4
#define NEXT_HOP4 TESTBED_NEXT_HOP4
#define DESTINATION4 "198.19.0.2"
#define DESTINATION_NET4 "198.19.0.0/16"

#define TUNSRC TESTBED_TUNSRC

/* Only the untimed cases have this device. Every route but the right one leads to it. */
#define DECOY_DEV "decoy"
#define DECOY6 "12:4::2"
#define DECOY4 "198.18.4.2"
#define VIA_DECOY6 " via 12:4::1 dev " DECOY_DEV
#define VIA_DECOY4 " via 198.18.4.1 dev " DECOY_DEV
/* The cases send this flow, so that their destination is not the one that a behaviour names. */
#define CASE_FLOW 1
#define CASE_DESTINATION4 "198.19.0.3"

/* The segments are f1::, f2::, and so on. */
#define FIRST_SEGMENT 0xf1
#define SEGMENT_NET "f1::/16"
#define SEGMENT_ROUTE SEGMENT_NET " via " NEXT_HOP6 " dev " OUT_DEV

/* This router's own SID. Its block is the first segment's, and 0x200 is the next node in it. */
#define SID "f1:0:100::"
#define SID_CONTAINER "f1:0:100:200::"
#define SID_SHIFTED "f1:0:200::"
#define SID_FULL_CONTAINER "f1:0:100:200:300:400:500:601"
#define SID_FULL_SHIFTED "f1:0:200:300:400:500:601:0"
#define SID_TABLE_NUMBER 8986
#define SID_TABLE TEXT_OF(SID_TABLE_NUMBER)
#define VRF_DEV "srv6bench"
#define VRF_LINE "vrf add " VRF_DEV " table " SID_TABLE "\n"

/* The last byte of the gateway of path 0, where there are several. It is above the router's. */
#define FIRST_GATEWAY 100
/* The byte of a next hop's MAC address that has the number of its path. */
#define PATH_BYTE_OF_MAC 3

#define HMAC_KEY 8754
#define HMAC_SECRET "srv6bench"
#define HMAC_KEY_LINE "hmac set " TEXT_OF(HMAC_KEY) " sha256\n"
#define HMAC_OPTION "CONFIG_IPV6_SEG6_HMAC"
#define HMAC_MAX_SEGMENTS 14 /* what the kernel's buffer for the signed text holds */

struct topology_macs {
	uint8_t sender[ETH_ALEN], in[ETH_ALEN], out[ETH_ALEN], next_hop[ETH_ALEN];
};

/* Those of a private namespace. A real testbed has its own. */
extern const struct topology_macs topology_standard_macs;

/* These take one of the constants above. */
struct srv6_prefix topology_prefix(const char *text);
struct srv6_addr topology_address(const char *text);
struct in6_addr topology_address6(const char *text);
/* Counting from 0, in travel order. */
struct in6_addr topology_segment(unsigned int index);
/* Where a route has several paths, each has its own gateway, or else its own first segment. */
struct srv6_addr topology_gateway(int family, uint8_t path);
struct in6_addr topology_segment_of_path(unsigned int index, uint8_t path);

#endif
