/* SPDX-License-Identifier: GPL-2.0-only */
/* Generates the seg6 and seg6local encapsulations of routes. */
#ifndef DIFFERENTIAL_GENERATE_ENCAP_H
#define DIFFERENTIAL_GENERATE_ENCAP_H

#include "differential/generate/request.h"

/*
 * Chooses a random encapsulation: seg6local if `is_local` is true, and otherwise seg6. Leaves
 * encap->mode NULL if this run allows no suitable mode.
 */
void encap_choose(struct generator *gen, bool is_local, int family, struct encap *encap);
/* Changes one of the encapsulation's parameters at random, or occasionally its mode. */
void encap_vary(struct generator *gen, struct encap *encap);
/*
 * Adds the encapsulation's type attribute and its nested body attribute to a request. Does nothing
 * if encap->mode is NULL.
 */
void encap_put(struct netlink_request *request, const struct encap *encap, int type_attribute,
	       int body_attribute);

#endif
