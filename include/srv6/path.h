/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A path says where packets are sent: a gateway, a device and an optional encapsulation. A nexthop
 * object has one path, and a route has one or more.
 */
#ifndef SRV6_PATH_H
#define SRV6_PATH_H

#include <linux/rtnetlink.h>
#include <srv6/device.h>
#include <srv6/seg6.h>

#define SRV6_LOOPBACK_IFINDEX 1

struct srv6_path {
	struct srv6_addr via;
	char dev[IFNAMSIZ]; /* the device name from the command; see srv6_path_resolve() */
	unsigned int ifindex;
	uint32_t weight; /* the path's weight in a multipath route, from 1 to 256 */
	uint32_t realms; /* source realm in the upper 16 bits, destination realm in the lower */
	uint8_t flags; /* RTNH_F_* */
	uint16_t encap_type; /* LWTUNNEL_ENCAP_* */
	struct srv6_seg6 seg6;
};

static inline void srv6_path_init(struct srv6_path *path)
{
	memset(path, 0, offsetof(struct srv6_path, seg6.values));
	path->weight = 1;
}

/*
 * Returns true if the path's encapsulation type is seg6 or seg6local, even if it has no parameters.
 */
bool srv6_path_is_srv6(const struct srv6_path *path);
bool srv6_path_is_empty(const struct srv6_path *path);
bool srv6_path_matches(const struct srv6_path *selector, const struct srv6_path *path);
/* Returns true if `path` is what the kernel would install when it is asked for `wanted`. */
bool srv6_path_fulfils(const struct srv6_path *wanted, const struct srv6_path *path);
bool srv6_path_needs_ipv6(const struct srv6_path *path);
/*
 * Returns the address family that ip assumes for this path when nothing else in the command gives a
 * family.
 */
int srv6_path_usual_family(const struct srv6_path *path);
int srv6_path_check_family(const struct srv6_path *path, int family, struct srv6_error *err);

/* Returns the name of an LWTUNNEL_ENCAP_* type, such as "seg6". */
const char *srv6_encap_name(unsigned int type);
int srv6_encap_parse(const char *word, uint16_t *type, struct srv6_error *err);

/*
 * Returns true if the word after `via` is `inet` or `inet6`, in which case the address is the next
 * word.
 */
static inline bool srv6_via_names_family(const char *word)
{
	return *word == 'i' && (streq(word, "inet") || streq(word, "inet6"));
}

/*
 * Parses `[inet|inet6] ADDRESS`. `word` is the first word after `via`, which the caller has already
 * consumed.
 */
int srv6_path_parse_via(const char *word, struct srv6_words *words, struct srv6_path *path,
			struct srv6_error *err);
/* Parses the value of `realms`, which has the form `[FROM/]TO`. */
int srv6_path_parse_realms(const char *word, struct srv6_path *path, struct srv6_error *err);
int srv6_path_parse_encap(const char *word, struct srv6_words *words, struct srv6_path *path,
			  struct srv6_error *err);
/*
 * Converts the device and VRF names in the path to ifindexes and table numbers. If `devices` is
 * NULL, the names are looked up in the kernel. `nl` is used only in that case, and only to find a
 * VRF's table.
 */
int srv6_path_resolve(struct srv6_nl *nl, const struct srv6_devices *devices,
		      struct srv6_path *path, struct srv6_error *err);
/* Sets an error that says that IPv6 is disabled on the named device. Returns -1. */
int srv6_ipv6_is_off(const char *device, struct srv6_error *err);
/* Fails if IPv6 is disabled on the path's device. */
int srv6_path_check_ipv6(const struct srv6_path *path, struct srv6_error *err);
/*
 * Decodes an encapsulation attribute into `path`. Returns false if no srv6ctl command could
 * recreate that encapsulation.
 */
bool srv6_path_decode_encap(uint16_t type, const struct nlattr *body, struct srv6_path *path);

#endif
