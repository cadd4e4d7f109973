/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Builds a netlink request together with its description in words. It can also damage one attribute
 * of the request on purpose, to test the kernel's validation.
 */
#ifndef DIFFERENTIAL_GENERATE_REQUEST_H
#define DIFFERENTIAL_GENERATE_REQUEST_H

#include <libmnl/libmnl.h>
#include <linux/rtnetlink.h>

#include "differential/generate/generator.h"

#define REPLACE (NLM_F_CREATE | NLM_F_REPLACE)

struct netlink_request {
	struct generator *gen;
	enum step_operation operation;
	/*
	 * The chance, in percent, that each attribute added from here on is damaged. At most one
	 * attribute of a request is damaged.
	 */
	unsigned int risk;
	char text[STEP_TEXT], damage[128];
	union {
		struct nlmsghdr header;
		uint8_t bytes[OBSERVER_MAX_DATA];
	};
};

/*
 * Starts an rtnetlink request. `head` is the struct that follows the netlink header, such as a
 * struct rtmsg.
 */
void request_begin(struct netlink_request *request, struct generator *gen, int type, int flags,
		   const void *head, size_t len);
void request_begin_seg6(struct netlink_request *request, struct generator *gen, uint8_t command,
			int flags);
/* Finishes the request, and adds it to the sequence as a step, or to the generator's open batch. */
void request_end(struct netlink_request *request);

#define SAY(request, ...) srv6_append((request)->text, sizeof((request)->text), __VA_ARGS__)

void request_put(struct netlink_request *request, const char *name, int type, const void *data,
		 size_t len);
void request_end_nest(struct netlink_request *request, const char *name, struct nlattr *nest);

#define PUT(request, type, data, len) request_put(request, #type, type, data, len)
#define PUT_U8(request, type, value) request_put(request, #type, type, &(uint8_t){ value }, 1)
#define PUT_U16(request, type, value) request_put(request, #type, type, &(uint16_t){ value }, 2)
#define PUT_U32(request, type, value) request_put(request, #type, type, &(uint32_t){ value }, 4)
#define PUT_TEXT(request, type, text) request_put(request, #type, type, text, strlen(text) + 1)
#define PUT_ADDRESS(request, type, address) \
	request_put(request, #type, type, (address)->bytes, srv6_family_bytes((address)->family))
#define NEST(request, type) mnl_attr_nest_start(&(request)->header, type)

#endif
