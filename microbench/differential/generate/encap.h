/* SPDX-License-Identifier: GPL-2.0-only */
/* The seg6 and seg6local encapsulations of generated routes. */
#ifndef DIFFERENTIAL_GENERATE_ENCAP_H
#define DIFFERENTIAL_GENERATE_ENCAP_H

#include "differential/generate/request.h"

/* Leaves it without a mode if the run is limited to others. */
void encap_choose(struct generator *gen, bool is_local, int family, struct encap *encap);
/* Draws one of its parameters again, or now and then the mode. */
void encap_vary(struct generator *gen, struct encap *encap);
/* Adds the two attributes, if there is a mode. */
void encap_put(struct netlink_request *request, const struct encap *encap, int type_attribute,
	       int body_attribute);

#endif
