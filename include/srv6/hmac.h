/* SPDX-License-Identifier: GPL-2.0-only */
/* The keys that sign and check an SRH. Even listing them needs CAP_NET_ADMIN. */
#ifndef SRV6_HMAC_H
#define SRV6_HMAC_H

#include <srv6/words.h>

struct srv6_hmac {
	uint32_t id;
	uint8_t algorithm; /* the kernel's SEG6_HMAC_ALGO_* */
	uint8_t len; /* of the secret */
	uint8_t secret[64];
};

/* If there is no such key, it succeeds with a length of 0. */
int srv6_hmac_get(uint32_t id, struct srv6_hmac *key, struct srv6_error *err);

#endif
