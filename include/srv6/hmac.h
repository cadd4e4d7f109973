/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The HMAC keys with which the kernel signs and verifies a segment routing header. Even listing
 * them needs CAP_NET_ADMIN.
 */
#ifndef SRV6_HMAC_H
#define SRV6_HMAC_H

#include <srv6/words.h>

struct srv6_hmac {
	uint32_t id;
	uint8_t algorithm; /* the kernel's SEG6_HMAC_ALGO_* */
	uint8_t len; /* the length of `secret`, in bytes */
	uint8_t secret[64];
};

/*
 * Reads the key with this id from the kernel. If there is no such key, the call succeeds and sets
 * key->len to 0.
 */
int srv6_hmac_get(uint32_t id, struct srv6_hmac *key, struct srv6_error *err);

#endif
